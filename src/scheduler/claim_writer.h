#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "scheduler/core.h"

namespace stowage::scheduler {

/// Brings resource claims to the state that was chosen for them, one write at a time. Each write is
/// conditional on the version of the claim that the watch shows, and is repeated until the watch
/// shows another: by then it has landed, or never can. The API server would accept one device in
/// two claims, so the devices stay pinned for that long, even if the pod goes. Used on the engine's
/// thread.
class ClaimWriter {
 public:
  /// `on_refusal` is called when `Advance` has an error to give that no watch will announce.
  ClaimWriter(const Core& core, std::function<void()> on_refusal)
      : core_(core), on_refusal_(std::move(on_refusal)) {}

  /// Takes the next step for a pod that has its place. Returns whether its claims are allocated,
  /// reserved for it and ready; an error if they will not be.
  Result<bool> Advance(engine::PodId id);

  enum class Scope { kReserved, kUnreservedToo };
  /// Gives up what the claims of a pod that has no place hold for it alone.
  void Release(const engine::Pod& pod, Scope scope = Scope::kReserved);
  /// Ends the writes that the watch has overtaken.
  void CatchUp();
  int in_flight() const { return in_flight_; }

 private:
  struct Write {
    engine::ObjectName claim;
    std::string version;  // Empty if the claim is to be created.
    Request request;
    engine::AllocationPtr pinned;
    int sends = 0;
    std::optional<Instant> may_land_until;  // Set by an unknown outcome.
    std::optional<Error> refusal;
  };
  using WritePtr = std::shared_ptr<Write>;

  Result<bool> Advance(const engine::Pod& pod, const engine::DeviceChoice& choice);
  const engine::ResourceClaim* Find(const engine::ObjectName& id) const;
  std::string VersionOf(const engine::ObjectName& id) const;
  void Begin(const engine::ObjectName& claim, Request request, engine::AllocationPtr pin = {});
  void Send(const WritePtr& write);
  void OnAnswer(const WritePtr& write, const Result<std::string>& answer);
  bool IsOpen(const WritePtr& write) const;
  void Unpin(Write& write);
  void End(const WritePtr& write);

  const Core& core_;
  const std::function<void()> on_refusal_;
  std::map<engine::ObjectName, WritePtr> writes_;
  int in_flight_ = 0;
};

/// The name of a claim of the pod's that cannot be used yet, since it is missing, is being deleted
/// or is a namesake's. It is empty if the pod's status has yet to name it.
std::optional<std::string> AwaitedClaim(const engine::Cluster& cluster, const engine::Pod& pod);

}  // namespace stowage::scheduler
