#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "consolidator/calls.h"
#include "consolidator/state.h"
#include "engine/framework/profile.h"
#include "engine/objects/pod_parts.h"
#include "engine/state/cluster.h"
#include "model/timeline.h"

namespace stowage::consolidator {

/// A workload of the model, in the namespace "default". Its pods have the label app=<name>.
struct App {
  enum class Kind { kDeployment, kStatefulSet, kWorkflow };

  std::string name;
  Kind kind = Kind::kDeployment;
  int replicas = 0;
  engine::PodShape shape;
  Labels annotations;
  Duration min_ready{};
  std::optional<int> max_unavailable;  ///< Gives it a disruption budget.
  bool may_surge = true;
  Duration startup_allowance{};
  Duration termination_grace{};

  // Faults.
  bool pods_start = true;
  bool pods_are_admitted = true;
  bool pods_last = true;  ///< If not, a new pod crashes once, three seconds after it is Ready.
  engine::Resources admission_adds;  ///< To a new pod's requests.

  int revision = 1;
  std::map<int, int> wanted;  ///< By revision.
  int made = 0;
  std::optional<Duration> length;  ///< As `Model::Run` has it.

  /// A new pod's shape.
  engine::PodShape Admitted() const;
  bool operator==(const App&) const = default;
};

/// A small cluster as its API server has it, with the controllers, the kubelets, the default
/// scheduler and the Eviction API. The tests on the real ones hold it to the truth.
class Model {
 public:
  /// Told of each change.
  struct Watchers {
    std::function<void(engine::PodPtr pod, bool gone)> pod;
    std::function<void(engine::NodePtr node, bool gone)> node;
    std::function<void(engine::Object object, bool gone)> object;
  };

  explicit Model(Timeline& timeline);

  void AddNode(const std::string& name, int cpus, const Labels& labels = {},
               const std::vector<engine::Taint>& taints = {});
  void AddNode(engine::Node node);
  void EditNode(const std::string& name, const std::function<void(engine::Node&)>& edit);
  /// Its pods go with it.
  void RemoveNode(const std::string& name);
  /// Its pods are named "<app>-0" and so on, and are Ready on `nodes`, or pending for an empty
  /// name. `running` is their shape, if it is not the template's.
  App& AddApp(App app, const std::vector<std::string>& nodes,
              const engine::PodShape* running = nullptr);
  /// Makes the one pod of a kWorkflow, which ends when it has been Ready for that long.
  void Run(App app, Duration length);
  void EditPod(const std::string& name, const std::function<void(engine::Pod&)>& edit);
  void DeletePod(const std::string& name);
  /// Its container restarts, and is Ready again after `start_time`.
  void Crash(const std::string& pod);
  void Bind(const std::string& pod, const std::string& node);
  void SetObject(engine::Object object);
  /// Has the controllers look again, as after a change of an app.
  void Nudge();

  Answer Perform(const Call& call);

  const engine::Node* FindNode(const std::string& name) const;
  const engine::Pod* FindPod(const std::string& name) const;
  /// Without those that are terminating.
  std::vector<engine::PodPtr> PodsOf(const std::string& app) const;
  int ReadyPodsOf(const std::string& app) const;
  bool IsWhole(const App& app) const;
  /// Whether one of its pods has yet to crash.
  bool IsDoomed(const App& app) const;
  /// Differs after each change of a pod.
  int version() const { return versions_; }

  engine::Cluster cluster;
  engine::Profiles profiles;  ///< The default scheduler's.
  std::map<std::string, App> apps;
  Watchers watchers;
  /// The steering webhook: whether a new pod is given to Stowage.
  std::function<bool(const engine::Pod&)> steers;
  /// In place of the default scheduler's choice; an empty name leaves the pod pending.
  std::function<std::string(const engine::Pod&)> lands_on;
  std::map<std::string, Instant> last_foreign_bind;  ///< By node.
  Duration start_time = 5s;
  Duration stop_time = 1s;
  /// How far the cloud gets with a new machine.
  enum class Launch { kWorks, kSoldOut, kHangs, kNeverInitializes, kTooSmall, kOtherType };
  std::function<Launch(const pricing::OfferingName&)> launch = [](auto&) { return Launch::kWorks; };
  Duration boot_time = 30s;
  std::map<std::string, engine::NodePtr> ordered;  ///< What each delivered node was to be.
  /// The same for each claim whose node is on its way, and is meant for any pod.
  std::map<std::string, engine::NodePtr> launching;
  int other_cpus = 8;  ///< Of the type "m.<CPUs>" that it then delivers.
  /// A deleted claim's Node stays, terminating, until the test removes it.
  bool stops_slowly = false;

 private:
  static std::string AppOf(const engine::Pod& pod);
  void SetPod(engine::Pod pod);
  void ErasePod(const std::string& name);
  engine::Pod MakePod(App& app, int revision, std::string name);
  void CreatePod(App& app, int revision, std::string name = "");
  void Reconcile();
  void RollOut(App& app);
  void ScaleReplicaSet(App& app, int revision);
  void PublishControllers(const App& app);
  void UpdateBudget(const App& app);
  void Schedule();

  Answer SetMark(const call::SetMark& call);
  Answer SetMovesMark(const call::SetMovesMark& call);
  Answer Cordon(const call::Cordon& call);
  Answer SetGuardMark(const call::SetGuardMark& call);
  Answer TryReplacement(const call::TryReplacement& call);
  Answer Evict(const call::Evict& call);
  Answer SetAttached(const PodName& name, const Detachment& detachment, bool attached);

  /// The planned node, or what the outcome makes of it. It is not initialized.
  void Deliver(const std::string& name, const engine::Node& planned, Launch outcome);
  void Initialize(const std::string& node);

  // Cluster Autoscaler.
  Answer PerformOnGroup(const call::CreateMachine& call);
  Answer PerformOnGroup(const call::ClaimNode& call);
  Answer PerformOnGroup(const call::ReleaseMachine& call);
  Answer PerformOnGroup(const call::DeleteMachine& call);

  // Karpenter.
  Answer PerformOnClaim(const call::CreateMachine& call);
  Answer PerformOnClaim(const call::ReleaseMachine& call);
  Answer PerformOnClaim(const call::DeleteMachine& call);
  void EditClaimAfter(Duration delay, const std::string& name,
                      std::function<void(engine::NodeClaim&)> edit);
  void EraseClaim(const std::string& name);

  Timeline& timeline_;
  engine::PodParts parts_;
  std::set<std::string> doomed_;  // UIDs.
  bool nudged_ = false;
  int versions_ = 0;
  std::map<std::string, std::set<engine::PodId>, std::less<>> pods_by_app_;
  std::map<std::string, App> settled_;  // Whole apps as they were, until one of their pods changes.
};

}  // namespace stowage::consolidator
