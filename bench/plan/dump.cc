#include "dump.h"

#include <algorithm>
#include <initializer_list>
#include <map>
#include <random>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <boost/json/value.hpp>
#include <fmt/format.h>

#include "api/json.h"

namespace stowage::bench {
namespace {

constexpr std::size_t kZones = 3;
constexpr int kDaemonSets = 3;
constexpr int kPodsPerNode = 110;

constexpr const char* kAntiAffinity =
    R"({"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [{)"
    R"("labelSelector": {"matchLabels": {"app": "$app"}}, "topologyKey": "kubernetes.io/hostname"}]}})";
constexpr const char* kZoneSpread =
    R"([{"labelSelector": {"matchLabels": {"app": "$app"}}, "maxSkew": 1, )"
    R"("topologyKey": "topology.kubernetes.io/zone", "whenUnsatisfiable": "DoNotSchedule"}])";
constexpr const char* kDaemonAffinity =
    R"({"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [)"
    R"({"matchFields": [{"key": "metadata.name", "operator": "In", "values": ["$node"]}]}]}}})";
constexpr const char* kClaimVolume =
    R"({"name": "data", "persistentVolumeClaim": {"claimName": "data-$name"}})";
constexpr const char* kConfigVolume = R"({"configMap": {"name": "$app"}, "name": "config"})";

using Words = std::map<std::string, std::string>;

struct Machine {
  std::string name;
  int cpu = 0;  // Millicores and mebibytes.
  int memory = 0;
  int free_cpu = 0;
  int free_memory = 0;
  int pods = 0;
};

struct App {
  std::string kind;
  std::string name;
  int cpu = 0;
  int memory = 0;
  std::size_t replicas = 0;
  Words words;  // For its templates.
};

// Indented as an item of kubectl's list.
std::string AsItem(const boost::json::value& object) {
  std::string item;
  const std::string pretty = api::ToPrettyJson(object);
  for (const absl::string_view line : absl::StrSplit(pretty, '\n', absl::SkipEmpty())) {
    item.append(1, '\n')
        .append(8 + line.find_first_not_of(' '), ' ')
        .append(line.data(), line.size());
  }
  return item;
}

class DumpWriter {
 public:
  DumpWriter(const boost::json::object& templates, const DumpSize& size, std::ostream& out)
      : size_(size), out_(out), random_(size.seed) {
    for (const auto& entry : templates) templates_[entry.key()] = AsItem(entry.value());
  }

  void Write() {
    out_ << "{\n    \"apiVersion\": \"v1\",\n    \"items\": [";
    for (std::size_t i = 0; i < size_.nodes; ++i) AddNode(i);
    for (int i = 0; i < kDaemonSets; ++i) AddDaemonSet(i);
    for (int i = 0; pods_ < size_.pods; ++i) AddApp(i);
    out_ << "\n    ],\n    \"kind\": \"List\"\n}\n";
  }

 private:
  // The standard's distributions differ between libraries; the generator does not.
  std::size_t Below(std::size_t limit) { return random_() % limit; }
  bool Chance(std::size_t percent) { return Below(100) < percent; }
  int OneOf(std::initializer_list<int> values) { return *(values.begin() + Below(values.size())); }
  static std::string ZoneOf(std::size_t node) { return fmt::format("north-{}", node % kZones); }

  void Emit(const std::string& text, Words words) {
    words["$serial"] = fmt::format("{:012}", ++serial_);
    out_ << (serial_ > 1 ? "," : "") << absl::StrReplaceAll(text, words);
  }

  void AddNode(std::size_t index) {
    const int cpus = OneOf({8, 16, 16, 32, 32, 64});
    const int gibibytes = cpus * OneOf({2, 4, 4, 8});
    const Machine& machine =
        machines_.emplace_back(Machine{fmt::format("node-{:05}", index), cpus * 1000,
                                       gibibytes * 1024, cpus * 1000, gibibytes * 1024});
    Emit(templates_["node"], {{"$name", machine.name},
                              {"$zone", ZoneOf(index)},
                              {"$type", fmt::format("standard-{}-{}", cpus, gibibytes)},
                              {"$cpu", std::to_string(cpus)},
                              {"$memory", fmt::format("{}Gi", gibibytes)}});
  }

  void AddDaemonSet(int index) {
    App app{"DaemonSet", fmt::format("agent-{}", index), 50 * (index + 1), 128};
    Describe(app, "kube-system", "null", "null");
    EmitWorkload(app, app.kind, app.name, "null");
    app.words[R"("#affinity")"] = kDaemonAffinity;
    const std::string pod = PodTemplateOf(app);
    for (Machine& machine : machines_)
      AddPod(app, pod, fmt::format("{}-{}", app.name, machine.name), machine);
  }

  // Most workloads are small and a few are large.
  void AddApp(int index) {
    const bool stateful = Chance(5);
    const int cpu = OneOf({50, 100, 100, 200, 250, 250, 500, 500, 1000, 2000});
    const std::size_t replicas = Chance(10)   ? 1
                                 : Chance(75) ? 2 + Below(9)
                                 : Chance(90) ? 10 + Below(40)
                                              : 50 + Below(250);
    App app{stateful ? "StatefulSet" : "ReplicaSet", fmt::format("app-{}", index), cpu,
            cpu * OneOf({1, 2, 4, 4, 6}),
            std::min({replicas, size_.pods - pods_, std::max<std::size_t>(size_.nodes / 10, 1)})};
    Describe(app, fmt::format("team-{}", Below(200)), Chance(15) ? kAntiAffinity : "null",
             Chance(25) ? kZoneSpread : "null");
    if (!stateful) EmitWorkload(app, "Deployment", app.name, "null");
    EmitWorkload(
        app, app.kind, app.words["$owner"],
        stateful
            ? "null"
            : fmt::format(
                  R"([{{"apiVersion": "apps/v1", "controller": true, "kind": "Deployment", "name": "{0}", "uid": "{0}"}}])",
                  app.name));
    if (app.replicas > 1 && Chance(40)) Emit(templates_["budget"], app.words);

    const std::string pod = PodTemplateOf(app);
    const std::size_t first_zone = Below(kZones);
    std::set<std::size_t> used;
    for (std::size_t i = 0; i < app.replicas; ++i) {
      const std::size_t node = *used.insert(ChooseNode(app, (first_zone + i) % kZones, used)).first;
      const std::string name = fmt::format("{}-{}", app.words["$owner"], i);
      AddPod(app, pod, name, machines_[node]);
      if (!stateful) continue;
      const Words words = {
          {"$name", name}, {"$namespace", app.words["$namespace"]}, {"$zone", ZoneOf(node)}};
      Emit(templates_["claim"] + ',' + templates_["volume"], words);
    }
  }

  static void Describe(App& app, const std::string& namespace_name, const char* affinity,
                       const char* spread) {
    const auto named = [&](const char* json) {
      return absl::StrReplaceAll(json, {{"$app", app.name}});
    };
    app.words = {{"$app", app.name},
                 {"$namespace", namespace_name},
                 {"$kind", app.kind},
                 {"$owner", app.kind == "ReplicaSet" ? app.name + "-7d4b9c8f6" : app.name},
                 {"$cpu", fmt::format("{}m", app.cpu)},
                 {"$memory", fmt::format("{}Mi", app.memory)},
                 {R"("#replicas")", std::to_string(app.replicas == 0 ? 1 : app.replicas)},
                 {R"("#healthy")", std::to_string(app.replicas - 1)},
                 {R"("#affinity")", named(affinity)},
                 {R"("#spread")", named(spread)},
                 {R"("#volume")", named(app.kind == "StatefulSet" ? kClaimVolume : kConfigVolume)}};
  }

  void EmitWorkload(const App& app, const std::string& kind, const std::string& name,
                    const std::string& owners) {
    Words words = app.words;
    words["$kind"] = kind;
    words["$name"] = name;
    words[R"("#owners")"] = owners;
    Emit(templates_["workload"], words);
  }

  std::string PodTemplateOf(const App& app) {
    return absl::StrReplaceAll(templates_["pod"], app.words);
  }

  // The emptiest of a few, much as LeastAllocated would choose.
  std::size_t ChooseNode(const App& app, std::size_t zone, const std::set<std::size_t>& used) {
    std::vector<std::size_t> fitting;
    for (int attempt = 0; attempt < 10'000 && fitting.size() < 3; ++attempt) {
      const std::size_t node = Below(machines_.size());
      const Machine& machine = machines_[node];
      if (node % kZones == zone && !used.contains(node) && machine.pods < kPodsPerNode &&
          machine.free_cpu >= app.cpu && machine.free_memory >= app.memory) {
        fitting.push_back(node);
      }
    }
    if (fitting.empty()) throw std::runtime_error("the pods do not fit; ask for more nodes");
    return std::ranges::max(fitting, {}, [&](std::size_t node) {
      const Machine& machine = machines_[node];
      return 1.0 * machine.free_cpu / machine.cpu + 1.0 * machine.free_memory / machine.memory;
    });
  }

  void AddPod(const App& app, const std::string& text, const std::string& name, Machine& machine) {
    machine.free_cpu -= app.cpu;
    machine.free_memory -= app.memory;
    ++machine.pods;
    ++pods_;
    Emit(text, {{"$name", name}, {"$node", machine.name}});
  }

  const DumpSize size_;
  std::ostream& out_;
  std::mt19937_64 random_;
  std::map<std::string, std::string> templates_;
  std::vector<Machine> machines_;
  std::size_t pods_ = 0;
  std::size_t serial_ = 0;
};

}  // namespace

void WriteDump(const boost::json::object& templates, const DumpSize& size, std::ostream& out) {
  DumpWriter(templates, size, out).Write();
}

}  // namespace stowage::bench
