#include <algorithm>
#include <array>
#include <cstdio>

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <stowage/operator.h>

#include "api/text.h"
#include "api/yaml.h"
#include "client/config.h"
#include "flags/parse.h"
#include "runtime/guarded_call.h"
#include "runtime/signals.h"

namespace stowage {
namespace {

struct OperatorArguments {
  std::string command;
  ClientOptions cluster;
  ManagerOptions manager{.secure_port = 9443};
  std::string certificate_file, key_file;
  std::vector<std::string> watch_namespaces;
  std::string webhook_url;
  std::string logging_format = "text";
  int verbosity = 0;
};

std::vector<OperatorFlag> CommonFlags(OperatorArguments& to) {
  return {{"kubeconfig", &to.cluster.kubeconfig,
           "Else $KUBECONFIG, ~/.kube/config or the pod's account"},
          {"context", &to.cluster.context, "The kubeconfig's context"},
          {"namespace", &to.manager.namespace_,
           "Where the operator lives, with its Lease and certificate"},
          {"watch-namespace", &to.watch_namespaces,
           "Act only in these namespaces, a,b; for manifests, grant only those"},
          {"leader-elect", &to.manager.leader_elect, "Run controllers in one replica at a time"},
          {"secure-port", &to.manager.secure_port,
           "For webhooks, health and metrics; 0 serves nothing"},
          {"bind-address", &to.manager.bind_address, "The IP address to listen on"},
          {"tls-cert-file", &to.certificate_file, "Else the operator issues its own certificate"},
          {"tls-private-key-file", &to.key_file, "The certificate's key"},
          {"webhook-url", &to.webhook_url,
           "For manifests: call the webhooks here, not through a Service"},
          {"logging-format", &to.logging_format, "text or json"},
          {"v", &to.verbosity, "Verbosity"}};
}

Result<flags::Command> OperatorCommand(const std::string& name, std::vector<OperatorFlag> all,
                                       OperatorArguments& to) {
  constexpr std::array kValueNames = {"", "NUMBER", "NUMBER", "TEXT", "DURATION", "TEXT..."};
  flags::Command command = {
      .name = name,
      .details =
          "Commands:\n"
          "  run        Run the operator\n"
          "  crd        Print its CustomResourceDefinitions\n"
          "  manifests  Print those, its RBAC and its webhook configurations",
      .flags = {{"COMMAND", &to.command, "See below", "", {"run", "crd", "manifests"}, true}},
      .run = [](const flags::Context&) { return flags::Exit::kDone; }};
  std::ranges::copy(CommonFlags(to), std::back_inserter(all));
  for (const OperatorFlag& flag : all) {
    if (flag.name.empty() || flag.name.starts_with('-') || flag.name == "help" ||
        std::ranges::count(all, flag.name, &OperatorFlag::name) > 1) {
      return Failure(fmt::format("a flag needs a name of its own, without dashes, which {} is not",
                                 api::Quoted(flag.name)));
    }
    const bool is_short = flag.name.size() == 1 && flag.name != "h";
    command.flags.push_back(
        {(is_short ? "-" + flag.name + ",--" : "--") + flag.name,
         std::visit([](auto* target) { return flags::Flag::Target(target); }, flag.target),
         flag.help, kValueNames.at(flag.target.index())});
  }
  return command;
}

Result<> Settle(OperatorArguments& arguments, const std::string& name) {
  arguments.cluster.user_agent = arguments.manager.name = name;
  arguments.manager.certificate_file = arguments.certificate_file;
  arguments.manager.key_file = arguments.key_file;
  std::vector<std::string>& watched = arguments.manager.watch_namespaces;
  watched = absl::StrSplit(absl::StrJoin(arguments.watch_namespaces, ","), ',', absl::SkipEmpty());
  if (watched.size() == 1) arguments.manager.watch_namespace = watched.front();
  if (arguments.certificate_file.empty() != arguments.key_file.empty())
    return Invalid("--tls-cert-file and --tls-private-key-file go together");
  if (arguments.manager.secure_port < 0 || arguments.manager.secure_port > 65535)
    return Invalid("--secure-port must be a number from 0 to 65535");
  return {};
}

Result<> PrintToStdout(const std::string& text) {
  if (std::fputs(text.c_str(), stdout) >= 0 && std::fflush(stdout) == 0) return {};
  return Failure("cannot write to stdout");
}

Result<> PrintManifests(const Manager& manager, const OperatorArguments& arguments) {
  std::vector<boost::json::value> manifests =
      STOWAGE_TRY(manager.CrdManifests(arguments.webhook_url));
  if (arguments.command == "manifests") {
    for (const auto& more :
         {manager.RbacManifests(), manager.WebhookManifests(arguments.webhook_url)}) {
      manifests.insert(manifests.end(), more.begin(), more.end());
    }
  }
  std::string text;
  for (const auto& manifest : manifests)
    text.append(text.empty() ? "" : "---\n").append(api::ToYaml(manifest));
  return PrintToStdout(text);
}

Result<> RunOperator(int argc, char** argv, const std::string& name,
                     const std::function<void(Manager&)>& set_up,
                     const std::vector<OperatorFlag>& own) {
  OperatorArguments arguments;
  const flags::Command command = STOWAGE_TRY(OperatorCommand(name, own, arguments));
  const std::vector<std::string> words(argv + std::min(argc, 1), argv + argc);
  const flags::Invocation invocation = STOWAGE_TRY(flags::ParseArguments(command, words));
  if (invocation.command == nullptr) return PrintToStdout(invocation.text);
  STOWAGE_TRY(Settle(arguments, name));
  if (arguments.command == "crd" || arguments.command == "manifests") {
    // Nothing is sent before `Run`, so these need no cluster.
    Manager manager(Client(client::Config{}), arguments.manager);
    set_up(manager);
    return PrintManifests(manager, arguments);
  }

  const std::string& format = arguments.logging_format;
  if (format != "text" && format != "json") return Invalid("--logging-format must be text or json");
  if (arguments.verbosity < 0) return Invalid("-v must be 0 or more");
  ConfigureLogging(format == "json" ? LogFormat::kJson : LogFormat::kText, arguments.verbosity);
  const std::stop_token stop = runtime::StopOnSignal();
  Manager manager(STOWAGE_TRY(Client::Connect(arguments.cluster)), arguments.manager);
  set_up(manager);
  return manager.Run(stop);
}

}  // namespace

int OperatorMain(int argc, char** argv, const std::string& name,
                 const std::function<void(Manager&)>& set_up,
                 const std::vector<OperatorFlag>& flags) {
  const Result<> done =
      runtime::GuardedCall([&] { return RunOperator(argc, argv, name, set_up, flags); });
  if (done) return 0;
  fmt::print(stderr, "error: {}\n", api::Printable(done.error().message));
  return done.error().code == ErrorCode::kInvalid ? 2 : 1;
}

}  // namespace stowage
