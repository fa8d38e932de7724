#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "consolidator/consolidator.h"
#include "consolidator/mirror.h"
#include "consolidator/order.h"
#include "consolidator/steering.h"
#include "model/model.h"
#include "moves/mobility.h"

namespace stowage::consolidator {

/// What goes wrong with one call.
struct Fault {
  std::optional<Error> error;
  /// With an error: when the write lands all the same.
  std::optional<Duration> lands_after;
};

/// What a test chooses and reads of all the processes that it starts.
struct Wiring {
  moves::Policy policy;
  engine::PriceList prices;
  bool has_webhook = false;
  DrainOrder* order = nullptr;  ///< Makes the process a `stowage drain`.
  std::function<Fault(std::string_view call)> fault;
  std::function<void(engine::Pod&)> distort;  ///< What the watch makes of a pod.
  /// Repairs to put before the drains of a plan of the whole cluster.
  std::function<std::vector<planner::Move>(engine::Cluster&, moves::Mobility&)> repairs;
  std::vector<PodName> unwatched_pods;  ///< The server lists these on every node.
  bool prices_blockers = true;          ///< That serves only the metrics.
  bool fresh = true;
  bool binds_in_flight = false;
  Instant watches_stall_until;
  std::optional<Pause> pause;
  std::map<std::string_view, std::string> documents;  ///< By name.

  /// Such as "evict web-0" and "mark a Draining"; a mark is noted when its phase changes, and
  /// tolerations are left out.
  std::vector<std::string> calls;
  std::vector<Event> events;
  std::vector<std::string> told;  ///< By `stowage drain`.
  std::vector<std::string> marked_unschedulable;
  std::vector<std::string> overfilled;
};

/// One run of Stowage as the leader, until it is destroyed as if by SIGKILL: the real consolidator,
/// planner, engine and holds, behind watches that lag, with a plain loop for a scheduler.
class Process final : private scheduler::Host, private World {
 public:
  Process(Timeline& timeline, Model& model, Wiring& wiring);
  ~Process() override;

  void SetPolicy() { consolidator_.SetPolicy(wiring_.policy); }
  /// Has it see the pause, and what the last leader stored.
  void ReadStatusLease();
  /// As the guard's webhook.
  bool Guards(const EvictionRequest& request);
  int Placeholders() const;
  std::string RenderMetrics() const { return metrics_.Render(); }

 private:
  scheduler::Poster poster() const override { return {}; }
  const Client& client() const override { throw std::logic_error("the world makes the calls"); }
  EventRecorder& events() override { throw std::logic_error("the world records events"); }
  Metrics& metrics() override { return metrics_; }
  void After(Duration delay, scheduler::Task task) override;
  engine::Cluster& cluster() override { return cluster_; }
  const engine::Profiles& profiles() const override { return profiles_; }
  Result<engine::Profiles> BuildProfilesFor(engine::Cluster& cluster) const override;
  scheduler::Holds& holds() override { return holds_; }
  bool leading() const override { return true; }
  bool fresh() const override { return wiring_.fresh; }
  std::string MissingFor(const engine::Pod& /*pod*/) const override { return {}; }
  bool HasBindsInFlight(engine::NodeIndex /*node*/) const override {
    return wiring_.binds_in_flight;
  }

  Time WallTime() const override { return timeline_.wall(); }
  Instant Now() const override { return timeline_.now(); }
  void Record(Event event) override { wiring_.events.push_back(std::move(event)); }
  void Load(const Document& document, std::function<void(Result<std::string>)> done) override;
  void Store(const Document& document, std::string text,
             std::function<void(Result<>)> done) override;
  void Send(Call call, std::weak_ptr<void> term, std::function<void(Answer)> done) override;
  void Plan(moves::Policy policy, planner::Request request,
            std::function<void(advice::Plan)> done) override;

  /// Each kind's watch keeps its own order, and lags by its own `lag`.
  void Watch(Duration lag, scheduler::Task show);
  void ShowPod(engine::PodPtr pod, bool gone);
  void ShowNode(const engine::NodePtr& node, bool gone);
  void ScheduleSoon();
  void Schedule(engine::PodId id);
  bool Steers(const engine::Pod& pod);

  Timeline& timeline_;
  Model& model_;
  Wiring& wiring_;
  const std::shared_ptr<void> life_ = std::make_shared<int>();
  engine::Cluster cluster_;
  engine::Cluster mirror_;
  engine::Profiles profiles_;
  engine::Profiles mirror_profiles_;
  TableVersions copied_{};
  scheduler::Holds holds_{cluster_};
  Metrics metrics_;
  Steering steering_{"stowage"};
  Consolidator consolidator_;
  std::map<std::string, std::string> last_marks_;
  bool will_schedule_ = false;
};

/// A move that stands alone, if the rules let the pod move.
std::optional<planner::Move> RepairOf(const engine::Cluster& cluster, moves::Mobility& mobility,
                                      engine::PodId pod, const std::string& to);

/// "Draining", "Returned: <reason>", or nothing.
std::string PhaseText(const std::optional<Mark>& mark);

}  // namespace stowage::consolidator
