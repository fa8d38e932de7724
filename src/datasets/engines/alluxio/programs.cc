#include "datasets/engines/alluxio/programs.h"

#include <algorithm>
#include <csignal>
#include <fstream>

#include <fmt/format.h>

#include "api/json.h"
#include "api/text.h"
#include "datasets/agent/address_rule.h"
#include "datasets/agent/agent.h"
#include "datasets/agent/descriptor.h"
#include "datasets/agent/fetch.h"
#include "datasets/engines/alluxio/properties.h"

namespace stowage::datasets::alluxio {
namespace {

constexpr const char* kLogging = R"(log4j.rootLogger=WARN, errors
log4j.appender.errors=org.apache.log4j.ConsoleAppender
log4j.appender.errors.Target=System.err
log4j.appender.errors.layout=org.apache.log4j.PatternLayout
log4j.appender.errors.layout.ConversionPattern=%d{ISO8601} %p %c{1}: %m%n
)";

Result<> WriteConf(const std::string& name, const std::string& text) {
  const std::string path = fmt::format("{}/{}", kConfFolder, name);
  return std::ofstream(path) << text << std::flush ? Result<>() : SystemFailure("write " + path);
}

}  // namespace

std::string SecretProperty(std::size_t index, const std::string& option) {
  return fmt::format("alluxio.master.mount.table.m{}.option.{}", index, option);
}

Result<Programs> Programs::Configure(const AgentConfig& config, const std::string& master_ip,
                                     TextMap more) {
  more["alluxio.master.hostname"] = master_ip;
  more["alluxio.worker.hostname"] = more["alluxio.user.hostname"] = config.listen_address;
  more["alluxio.master.web.bind.host"] = more["alluxio.worker.web.bind.host"] = kFencedLoopback;
  // A client prefers the worker that names the same node.
  more["alluxio.locality.node"] = Variable(kNodeVariable);
  for (std::size_t i = 0; i < config.origins.size(); ++i) {
    for (const auto& [option, variable] : config.origins[i].secret_options)
      more[SecretProperty(i, option)] = api::Trimmed(Variable(variable));
  }
  more.insert(config.alluxio->properties.begin(), config.alluxio->properties.end());
  STOWAGE_TRY(WriteConf("alluxio-site.properties", PropertiesFile(more)));
  STOWAGE_TRY(WriteConf("log4j.properties", kLogging));

  Programs programs;
  programs.options_.env = {
      {"ALLUXIO_JAVA_OPTS", fmt::to_string(fmt::join(config.alluxio->jvm_options, " "))},
      {"LC_ALL", "C.UTF-8"}};
  if (std::ranges::none_of(config.origins, &Origin::UsesCloudRole))
    programs.options_.env["AWS_EC2_METADATA_DISABLED"] = "true";
  return programs;
}

Result<> Programs::Start(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "/entrypoint.sh");
  server_ = STOWAGE_TRY(process::Process::Start(std::move(arguments), options_));
  return {};
}

Result<> Programs::Check(Duration wait) const {
  const std::optional<int> code = server_->Wait(wait);
  return code ? Failure(fmt::format("Alluxio exited with code {}", *code)) : Result<>();
}

Result<std::string> Programs::Shell(std::vector<std::string> arguments,
                                    const std::stop_token& stop) const {
  const auto output = STOWAGE_TRY(process::MemoryFile::Create());
  process::Options options = options_;
  options.output = output->fd();
  // The heap that a runtime gives its servers is not for a command beside them.
  options.env["ALLUXIO_JAVA_OPTS"] += " -Xms16m -XX:TieredStopAtLevel=1";
  arguments.insert(arguments.begin(), {"/opt/alluxio/bin/alluxio", "fs"});
  const auto command = STOWAGE_TRY(process::Process::Start(std::move(arguments), options));
  const std::stop_callback end(stop, [&] { command->Signal(SIGKILL); });
  const int code = command->Wait();
  const std::string text(api::Trimmed(output->Read()));
  std::string last = WithoutSecrets(text.substr(text.rfind('\n') + 1));
  if (code == 0) return last;
  return Failure(last.empty() ? fmt::format("alluxio fs exited with code {}", code) : last);
}

Result<boost::json::value> InfoOf(std::string_view role, const std::stop_token& stop) {
  const WholeResponse response = STOWAGE_TRY(FetchWhole(
      fmt::format("http://{}:{}", kFencedLoopback, role == "master" ? 19999 : 30000),
      {.target = fmt::format("/api/v1/{}/info", role), .reach = {.source = kFencedLoopback}},
      {.stop = stop}));
  if (response.head.status != 200)
    return Failure(fmt::format("Alluxio answered with status {}", response.head.status));
  return api::ParseJson(response.body);
}

}  // namespace stowage::datasets::alluxio
