#include "race.h"

#include <algorithm>
#include <chrono>
#include <fstream>
#include <memory>
#include <sstream>
#include <thread>
#include <utility>

#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <unistd.h>

#include <stowage/testing.h>

#include "client/list.h"
#include "workload.h"

namespace stowage::bench {
namespace {

constexpr std::chrono::minutes kLongestRace(30);

double Seconds(Duration duration) { return std::chrono::duration<double>(duration).count(); }

double CpuSeconds(int pid) {
  std::ifstream file(fmt::format("/proc/{}/stat", pid));
  std::string line;
  std::getline(file, line);
  std::istringstream fields(line.substr(line.rfind(')') + 1));
  std::string skipped;
  for (int field = 3; field < 14; ++field) fields >> skipped;
  double user = 0;
  double system = 0;
  fields >> user >> system;
  return (user + system) / static_cast<double>(sysconf(_SC_CLK_TCK));
}

double Mebibytes(int pid, std::string_view field) {
  std::ifstream file(fmt::format("/proc/{}/status", pid));
  std::string word;
  while (file >> word && word != field) {
  }
  double kibibytes = 0;
  file >> kibibytes;
  return kibibytes / 1024;
}

Result<double> CountEvents(const ControlPlane& plane) {
  double events = 0;
  STOWAGE_TRY(client::List(
      plane.client(),
      {.path = "/api/v1/events", .field_selector = "reason=Scheduled", .metadata_only = true},
      [&](std::string_view) { ++events; }, [&] { events = 0; }));
  return events;
}

std::ifstream OpenAuditLog(const ControlPlane& plane) {
  return {plane.folder().path() / "audit.log"};
}

// Reads on in the log as it grows, which costs the API server nothing.
Result<> AwaitBinds(std::ifstream& log, int count, ChildProcess& scheduler) {
  const auto deadline = std::chrono::steady_clock::now() + kLongestRace;
  std::string line;
  for (int bound = 0; bound < count;) {
    std::string piece;
    std::getline(log, piece);
    line += piece;
    if (log.good()) {
      const bool bind = line.find(R"("subresource":"binding")") != std::string::npos;
      if (bind && line.find(R"("code":201)") != std::string::npos) ++bound;
      line.clear();
      continue;
    }
    log.clear();
    std::this_thread::sleep_for(std::chrono::milliseconds(250));
    if (scheduler.Wait({}) || std::chrono::steady_clock::now() > deadline) {
      return Failure(
          fmt::format("only {} of {} pods were bound:\n{}", bound, count, scheduler.Errors()));
    }
  }
  return {};
}

// When each pod's creation was asked for, and when its bind was accepted.
struct Timeline {
  std::map<std::string, Time> created;
  std::map<std::string, Time> bound;
};

Result<Timeline> ReadTimeline(const ControlPlane& plane) {
  Timeline timeline;
  for (const boost::json::value& event : plane.AuditLog()) {
    if (event.at("responseStatus").at("code") != 201) continue;
    const boost::json::object& target = event.at("objectRef").as_object();
    const bool bind = target.contains("subresource");
    const Time at = STOWAGE_TRY(
        ParseTime(event.at(bind ? "stageTimestamp" : "requestReceivedTimestamp").as_string()));
    (bind ? timeline.bound : timeline.created)[target.at("name").as_string().c_str()] = at;
  }
  if (timeline.bound.empty()) return Failure("the audit log shows no bind");
  return timeline;
}

double RateOf(const Timeline& timeline) {
  const auto [first, last] =
      std::ranges::minmax_element(timeline.bound, {}, &std::pair<const std::string, Time>::second);
  return static_cast<double>(timeline.bound.size() - 1) / Seconds(last->second - first->second);
}

Result<std::unique_ptr<ChildProcess>> StartContender(const Settings& settings,
                                                     const ControlPlane& plane,
                                                     const std::string& contender,
                                                     const std::vector<std::string>& flags = {}) {
  std::vector<std::string> command = {settings.program, "run"};
  command.insert(command.end(), flags.begin(), flags.end());
  if (contender == "kube-scheduler") command = {contender};
  command.insert(command.end(), {"--leader-elect=false", "--secure-port=0"});
  if (contender == "stowage-pack") {
    command.insert(command.end(),
                   {"--scheduler-name", kSchedulerName, "--kubeconfig", plane.kubeconfig()});
    return ChildProcess::Start(command);
  }
  const std::string config = fmt::format(
      "apiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration\n"
      "clientConnection: {{kubeconfig: '{}', qps: 100000, burst: 100000}}\n"
      "profiles: [{{schedulerName: {}}}]\n",
      plane.kubeconfig().string(), kSchedulerName);
  command.insert(command.end(), {"--config", plane.folder().Write("racer.yaml", config)});
  return ChildProcess::Start(command);
}

// A scheduler goes on writing events after its last bind, and that counts. It may also drop some.
Result<> AddCosts(const ControlPlane& plane, const ChildProcess& scheduler, int pods,
                  Figures& figures) {
  double& events = figures[Figure::kEvents];
  for (double before = -1; events < pods && events > before;) {
    std::this_thread::sleep_for(std::chrono::seconds(5));
    before = std::exchange(events, STOWAGE_TRY(CountEvents(plane)));
  }
  figures[Figure::kCpu] = CpuSeconds(scheduler.pid());
  figures[Figure::kMemory] = Mebibytes(scheduler.pid(), "VmHWM:");
  return {};
}

Result<Figures> RaceBacklog(const Settings& settings, const ControlPlane& plane,
                            const std::string& contender,
                            const std::function<Request(int)>& create) {
  STOWAGE_TRY(SendAll(plane.client(), settings.pods, create));
  Figures figures;
  if (contender == "bind-only") {
    STOWAGE_TRY(SendAll(plane.client(), settings.pods,
                        [&](int i) { return BindPod(i, i % settings.nodes); }));
  } else {
    const auto scheduler = STOWAGE_TRY(StartContender(settings, plane, contender));
    std::ifstream log = OpenAuditLog(plane);
    STOWAGE_TRY(AwaitBinds(log, settings.pods, *scheduler));
    STOWAGE_TRY(AddCosts(plane, *scheduler, settings.pods, figures));
  }
  figures[Figure::kRate] = RateOf(STOWAGE_TRY(ReadTimeline(plane)));
  return figures;
}

Result<Figures> RaceClaims(const Settings& settings, const ControlPlane& plane,
                           const std::string& contender) {
  if (settings.pods > settings.nodes * kGpusPerNode)
    return Invalid("there are more pods than GPUs");
  STOWAGE_TRY(plane.client().Send(CreateGpuClass()));
  STOWAGE_TRY(SendAll(plane.client(), settings.nodes, CreateGpuSlice));
  STOWAGE_TRY(SendAll(plane.client(), settings.pods, CreateGpuClaim));
  if (contender != "bind-only") return RaceBacklog(settings, plane, contender, CreateGpuPod);

  STOWAGE_TRY(SendAll(plane.client(), settings.pods, CreateGpuPod));
  const auto start = std::chrono::steady_clock::now();
  STOWAGE_TRY(SendAll(plane.client(), settings.pods, ProtectGpuClaim));
  STOWAGE_TRY(SendAll(plane.client(), settings.pods, AllocateGpuClaim));
  STOWAGE_TRY(
      SendAll(plane.client(), settings.pods, [](int i) { return BindPod(i, i / kGpusPerNode); }));
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  return Figures{{Figure::kRate, settings.pods / elapsed.count()}};
}

Result<Figures> RaceSteady(const Settings& settings, const ControlPlane& plane,
                           const std::string& contender, int huge_pods,
                           const std::vector<std::string>& flags = {}) {
  // One pod shows that the scheduler has started, and is left out of the figures.
  const auto scheduler = STOWAGE_TRY(StartContender(settings, plane, contender, flags));
  STOWAGE_TRY(plane.client().Send(CreatePod(0, false)));
  std::ifstream log = OpenAuditLog(plane);
  STOWAGE_TRY(AwaitBinds(log, 1, *scheduler));
  STOWAGE_TRY(SendAll(plane.client(), huge_pods, CreateHugePod));
  STOWAGE_TRY(SendAll(
      plane.client(), settings.steady_pods, [](int i) { return CreatePod(i + 1, false); },
      settings.steady_rate));
  STOWAGE_TRY(AwaitBinds(log, settings.steady_pods, *scheduler));

  Figures figures;
  const std::vector<std::string> plans = absl::StrSplit(scheduler->Errors(), " Planned ");
  if (plans.size() > 1) figures[Figure::kPlans] = static_cast<double>(plans.size() - 1);
  STOWAGE_TRY(AddCosts(plane, *scheduler, settings.steady_pods + 1, figures));
  Timeline timeline = STOWAGE_TRY(ReadTimeline(plane));
  timeline.bound.erase(timeline.bound.begin());
  std::vector<double> waits;
  waits.reserve(timeline.bound.size());
  for (const auto& [pod, at] : timeline.bound) {
    waits.push_back(1000 * Seconds(at - timeline.created.at(pod)));
  }
  std::ranges::sort(waits);
  figures[Figure::kMedianLatency] = waits[waits.size() / 2];
  figures[Figure::kTailLatency] = waits[(waits.size() - 1) * 99 / 100];
  figures[Figure::kLongestLatency] = waits.back();
  return figures;
}

Result<Figures> RacePlanning(const Settings& settings, const ControlPlane& plane,
                             const std::string& contender) {
  const int replicas = settings.nodes * kReplicasUnderBudget;
  STOWAGE_TRY(SendAll(plane.client(), replicas,
                      [&](int i) { return CreateReplica(i, i % settings.nodes); }));
  STOWAGE_TRY(SendAll(plane.client(), replicas, MarkReplicaReady));
  STOWAGE_TRY(SendAll(plane.client(), settings.nodes, CreateBudget));
  STOWAGE_TRY(SendAll(plane.client(), settings.nodes, ReportBudget));
  const std::string policy =
      plane.folder().Write("policy.yaml",
                           "{apiVersion: stowage.dev/v1, kind: ConsolidationPolicy, spec: {mode: "
                           "Observe, interval: 3s}}");
  return RaceSteady(settings, plane, contender, 0, {"-v=2", "--policy", policy});
}

Result<Figures> RaceStartUp(const Settings& settings, const ControlPlane& plane,
                            const std::string& contender) {
  STOWAGE_TRY(SendAll(plane.client(), settings.bound_pods,
                      [&](int i) { return CreateBoundPod(i, i % settings.nodes); }));
  STOWAGE_TRY(plane.client().Send(CreatePod(0, false)));
  const Time start = std::chrono::floor<Duration>(std::chrono::system_clock::now());
  const auto scheduler = STOWAGE_TRY(StartContender(settings, plane, contender));
  std::ifstream log = OpenAuditLog(plane);
  STOWAGE_TRY(AwaitBinds(log, 1, *scheduler));

  Figures figures;
  STOWAGE_TRY(AddCosts(plane, *scheduler, 1, figures));
  figures[Figure::kFirstBind] =
      Seconds(STOWAGE_TRY(ReadTimeline(plane)).bound.begin()->second - start);
  return figures;
}

Result<Figures> RaceChurn(const Settings& settings, const ControlPlane& plane,
                          const std::string& contender) {
  constexpr int kPodsPerRound = 200;
  const auto scheduler = STOWAGE_TRY(StartContender(settings, plane, contender));
  std::ifstream log = OpenAuditLog(plane);
  const auto start = std::chrono::steady_clock::now();
  Figures figures;
  for (int round = 0;; ++round) {
    STOWAGE_TRY(SendAll(plane.client(), kPodsPerRound,
                        [&](int i) { return CreateUniquePod(round * kPodsPerRound + i); }));
    STOWAGE_TRY(AwaitBinds(log, kPodsPerRound, *scheduler));
    STOWAGE_TRY(plane.client().Send(DeleteAllPods()));
    STOWAGE_TRY(plane.client().Send(CreateNode(settings.nodes + round)));
    STOWAGE_TRY(plane.client().Send(DeleteNode(round)));

    const auto elapsed = std::chrono::steady_clock::now() - start;
    figures[Figure::kChurned] += kPodsPerRound;
    figures[Figure::kLateMemory] = Mebibytes(scheduler->pid(), "VmRSS:");
    if (elapsed * 2 >= settings.churn_length)
      figures.emplace(Figure::kEarlyMemory, figures[Figure::kLateMemory]);
    if (elapsed >= settings.churn_length) return figures;
  }
}

}  // namespace

Result<Figures> Race(const Settings& settings, const std::string& workload,
                     const std::string& contender) {
  ControlPlaneOptions options{.audited = {"pods/binding"}};
  const bool arriving = workload == "steady" || workload == "blocked";
  if (arriving || workload == "planning") options.audited.emplace_back("pods");
  const auto plane = STOWAGE_TRY(ControlPlane::Start(options));
  STOWAGE_TRY(SendAll(plane->client(), settings.nodes, CreateNode));
  if (arriving) {
    return RaceSteady(settings, *plane, contender, workload == "blocked" ? settings.huge_pods : 0);
  }
  if (workload == "planning") return RacePlanning(settings, *plane, contender);
  if (workload == "bulky") return RaceBacklog(settings, *plane, contender, CreateBulkyPod);
  if (workload == "claims") return RaceClaims(settings, *plane, contender);
  if (workload == "churn") return RaceChurn(settings, *plane, contender);
  if (workload == "start-up") return RaceStartUp(settings, *plane, contender);
  return RaceBacklog(settings, *plane, contender,
                     [&](int i) { return CreatePod(i, workload == "constrained"); });
}

}  // namespace stowage::bench
