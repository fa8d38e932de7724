#include "origin/agents.h"

#include <algorithm>
#include <csignal>
#include <fstream>
#include <ranges>
#include <stdexcept>

#include <fmt/format.h>
#include <sys/mount.h>
#include <unistd.h>

#include "api/file.h"
#include "api/json.h"
#include "client/url.h"
#include "datasets/agent/fetch.h"
#include "support/paths.h"
#include "support/results.h"

namespace stowage::test {
namespace {

constexpr const char* kFarAddress = "fd00:214::2";  // So that both families are in use.

constexpr const char* kPrepareNodes = R"(
mount -t tmpfs tmpfs /run
ip link set lo up
ip netns add far
ip link add near type veth peer name far netns far
ip address add 10.214.0.1/24 dev near
ip address add fd00:214::1/64 dev near nodad
ip link set near up
ip -n far address add 10.214.0.2/24 dev far
ip -n far address add fd00:214::2/64 dev far nodad
ip -n far link set far up
ip -n far link set lo up
)";

ProcessOptions AgentOptions(const datasets::AgentConfig& config) {
  return {.env = {{datasets::kConfigVariable, api::ToJson(ToJson(config))},
                  {datasets::kPasswordVariable, Agents::kPassword},
                  {datasets::kPodUidVariable, "pod"}}};
}

Result<datasets::WholeResponse> AskAgent(const datasets::AgentConfig& config, const char* path) {
  return datasets::FetchWhole(
      "http://" + client::JoinHostPort(config.listen_address, std::to_string(config.report_port)),
      {.target = path}, {});
}

void Launch(Agents::Running& agent) {
  ProcessOptions options = AgentOptions(agent.config);
  options.env.insert(agent.variables.begin(), agent.variables.end());
  agent.process = Must(ChildProcess::Start(agent.command, options));
  const bool settled = Eventually([&] {
    if (agent.command.back() == "keeper")
      return std::filesystem::exists(agent.config.state_folder + "/keeper");
    return agent.process->Wait({}) || (AskAgent(agent.config, "/readyz") &&
                                       agent.Report().problem != datasets::Report::kStarting);
  });
  if (!settled || agent.process->Wait({}))
    throw std::runtime_error("the " + agent.command.back() +
                             " did not start: " + agent.process->Errors());
}

}  // namespace

void PrepareNodes() {
  if (getpid() != 1) throw std::logic_error("this would change the host; call Isolate first");
  Must(ChildProcess::Run({"sh", "-ec", kPrepareNodes}));
}

datasets::Report Agents::Running::Report() const {
  return Must(FromJson<datasets::Report>(
      Must(api::ParseJson(Must(AskAgent(config, "/report?pod=pod")).body))));
}

Agents::Agents(datasets::AgentConfig config) : config_(std::move(config)) {
  config_.id = "test";
  config_.workers_file = folder_.Write("workers", "[]");
  config_.socket_folder = folder_.path() / datasets::kSocketFolder;
  std::filesystem::create_directory(config_.socket_folder);
}

Agents::~Agents() {
  for (const auto& agent : std::views::reverse(running_)) {
    agent->process->Signal(SIGTERM);
    agent->process->Wait(std::chrono::seconds(15));
    agent->process.reset();
    while (umount2((agent->config.folder + "/" + config_.id).c_str(), MNT_DETACH) == 0) {
    }
  }
}

Agents::Running& Agents::Start(const std::string& role, Node node, datasets::AgentConfig config) {
  static int last_port = 9000;
  config.data_port = ++last_port;
  config.report_port = ++last_port;
  config.listen_address = node == Node::kFar ? kFarAddress : kNearAddress;
  if (config.folder.empty()) config.folder = folder_.path() / std::to_string(running_.size());
  std::filesystem::create_directory(config.folder);
  std::vector<std::string> command = {BuildPath("stowage"), "dataset-agent", role};
  if (node == Node::kFar) {
    command.insert(command.begin(), {"ip", "netns", "exec", "far"});
    config.socket_folder = folder_.path();
  }
  Running& agent = *running_.emplace_back(std::make_unique<Running>(config, command));
  Launch(agent);
  return agent;
}

Agents::Running& Agents::AddWorker(Node node, const std::filesystem::path& tier) {
  datasets::AgentConfig config = config_;
  config.folder = tier;
  Running& worker = Start("worker", node, config);
  workers_.push_back({.ip = worker.config.listen_address,
                      .data_port = worker.config.data_port,
                      .name = fmt::format("test-worker-{}", workers_.size())});
  std::filesystem::rename(folder_.Write("next", api::ToJson(ToJson(workers_))),
                          config_.workers_file);
  return worker;
}

void Agents::Kill(Running& agent) {
  agent.process->Signal(SIGKILL);
  agent.process->Wait();
}

void Agents::Restart(Running& agent) {
  Kill(agent);
  Launch(agent);
}

Agents::Running& Agents::AddMaster() { return Start("master", Node::kNear, config_); }

void Agents::StartFusePod(const std::string& mount_root) {
  datasets::AgentConfig config = config_;
  config.state_folder = folder_.path() / fmt::format("state-{}", running_.size());
  std::filesystem::create_directory(config.state_folder);
  keeper_ = &Start("keeper", Node::kNear, config);
  config.folder = mount_root;
  fuse_ = &Start("fuse", Node::kNear, config);
}

std::string Agents::Mount() {
  StartFusePod({});
  return fmt::format("{}/{}/{}", fuse_->config.folder, config_.id, datasets::kDataFolder);
}

void Agents::ReplaceFusePod() {
  for (const Running* container : {keeper_, fuse_}) container->process->Signal(SIGTERM);
  StartFusePod(fuse_->config.folder);
}

Result<std::string> Agents::Load(std::vector<datasets::LoadTarget> targets, bool load_metadata) {
  datasets::AgentConfig config = config_;
  config.targets = std::move(targets);
  config.load_metadata = load_metadata;
  return ChildProcess::Run({BuildPath("stowage"), "dataset-agent", "loader"}, AgentOptions(config));
}

std::string Agents::Logs() const {
  std::string logs;
  for (const auto& agent : running_) {
    const std::string log = agent->process->Errors();
    logs += "---\n" + log.substr(log.size() - std::min<std::size_t>(log.size(), 3000));
  }
  return logs;
}

RcloneMount::RcloneMount(const std::string& remote, std::vector<std::string> flags) {
  flags.insert(flags.begin(), {"rclone", "mount", remote, path(), "--read-only", "--config="});
  process_ = Must(ChildProcess::Start(flags));
  const bool settled = Eventually([&] {
    return process_->Wait({}) ||
           Must(api::ReadFile("/proc/self/mounts")).find(path()) != std::string::npos;
  });
  if (!settled || process_->Wait({}))
    throw std::runtime_error("rclone mounted nothing: " + process_->Errors());
}

RcloneMount::~RcloneMount() { umount2(path().c_str(), MNT_DETACH); }

}  // namespace stowage::test
