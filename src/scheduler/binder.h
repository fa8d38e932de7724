#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "scheduler/claim_writer.h"
#include "scheduler/core.h"
#include "scheduler/throttle.h"

namespace stowage::scheduler {

/// Takes each pod from its reservation through Permit, its volumes, its devices and PreBind to the
/// bind, and keeps its room until the watch shows the outcome. The API server never checks
/// capacity, so room is given up only when it is certain that no bind of the pod can still land.
/// Used on the engine's thread.
class Binder {
 public:
  /// `binds` is borrowed, and its connection carries nothing else. `may_write` fences the binds
  /// that plugins and extenders make.
  Binder(const Core& core, Api& binds, std::function<bool()> may_write);
  ~Binder();

  /// Pods are decided only when their bind can go at once, and so on the newest state.
  bool CanSend(Instant now) const { return !saturated() && now >= throttle_.ready_at(); }
  bool saturated() const;
  /// How long a bind has lately taken.
  Clock::duration latency() const { return latency_; }
  Instant throttled_until() const { return throttle_.ready_at(); }
  int in_flight() const { return in_flight_ + claims_.in_flight(); }
  bool has_waiting() const { return !ready_.empty(); }
  std::size_t size() const { return bindings_.size(); }
  bool Has(engine::PodId id) const { return bindings_.contains(id); }

  /// For a pod that has just been reserved on `node`.
  void Start(Cycle cycle, engine::NodeIndex node);
  /// Sends the binds that wait, as far as it can.
  void Pump();

  /// The watch shows the pod on `node`, or gone if that is empty. Call it before the Cluster is
  /// told.
  void Settle(engine::PodId id, std::string_view node);
  /// Takes back a reservation if its bind has not been sent, and returns whether it did.
  bool Withdraw(engine::PodId id);
  void WithdrawAll();
  /// The node changed, or another scheduler's pod landed on it.
  void Reconsider(engine::NodeIndex node);
  void OnStorageChanged();
  void OnDevicesChanged();
  ClaimWriter& claims() { return claims_; }

  // A gang's member is held just before its bind, until it is let go or withdrawn.

  enum class Progress { kPreparing, kHeld, kLetGo };
  /// A pod without a binding counts as let go.
  Progress ProgressOf(engine::PodId id) const;
  void LetGo(engine::PodId id);
  /// The gangs of which a member has come to be held, or has lost its place, since the last call.
  std::set<engine::ObjectName> TakeStirredGangs() { return std::exchange(stirred_gangs_, {}); }

 private:
  struct Binding;
  using BindingPtr = std::shared_ptr<Binding>;
  using Step = std::function<void(const BindingPtr&)>;

  /// A task that runs `step` only if the binding is then still at the stage that it is at now.
  static Task IfUnchanged(const BindingPtr& binding, Step step);

  void Permit(const BindingPtr& binding);
  void OnPermitAnswer(const BindingPtr& binding, std::size_t plugin, const Verdict& verdict);
  void BindVolumes(const BindingPtr& binding);
  void CheckVolumes(const BindingPtr& binding);
  void ClaimDevices(const BindingPtr& binding);
  void CheckDevices(const BindingPtr& binding);
  void MapExtendedResources(const BindingPtr& binding);
  void PreBind(const BindingPtr& binding);
  void AwaitGang(const BindingPtr& binding);
  void Enqueue(const BindingPtr& binding);
  void Send(const BindingPtr& binding);
  void OnAnswer(const BindingPtr& binding, const Result<>& answer);
  void Doubt(const BindingPtr& binding, const Error& error);
  void ResolveDoubt(const BindingPtr& binding);
  void Succeed(Binding& binding);
  void PostBind(const Binding& binding);

  bool MayStillLand(const Binding& binding) const;
  bool StillFits(Binding& binding);
  void Release(const BindingPtr& binding);
  void Fail(const BindingPtr& binding, std::string error);

  const Core& core_;
  const std::function<bool()> may_write_;
  Api& binds_;
  Throttle throttle_;
  absl::flat_hash_map<engine::PodId, BindingPtr> bindings_;
  std::deque<BindingPtr> ready_;
  std::vector<BindingPtr> awaiting_volumes_;
  ClaimWriter claims_;
  std::vector<BindingPtr> awaiting_devices_;
  std::set<engine::ObjectName> stirred_gangs_;
  int in_flight_ = 0;
  Clock::duration latency_{};
};

}  // namespace stowage::scheduler
