#pragma once

#include <functional>
#include <string>

#include <stowage/client.h>
#include <stowage/result.h>

namespace stowage::bench {

inline constexpr const char* kSchedulerName = "racer";
inline constexpr int kGpusPerNode = 8;
inline constexpr int kReplicasUnderBudget = 15;

/// Of 16 CPUs and 64 GiB, in one of three zones.
Request CreateNode(int index);
/// Pending, asking for 100m and 128Mi. A constrained pod is one of an app's 50 replicas, which must
/// spread over zones and never share a host.
Request CreatePod(int index, bool constrained);
/// Pending, with 100 KB of environment.
Request CreateBulkyPod(int index);
/// Pending, and too large for any node. No two ask for the same.
Request CreateHugePod(int index);
/// Already on a node, with the labels, probes, environment and volumes of a real service.
Request CreateBoundPod(int index, int node);
/// On a node. Its app is of one of several sizes.
Request CreateReplica(int index, int node);
Request MarkReplicaReady(int index);
/// For an app of those replicas; it allows one disruption.
Request CreateBudget(int app);
Request ReportBudget(int app);
/// A node's eight GPUs, their class, a claim for one, and a pending pod that names that claim.
Request CreateGpuSlice(int node);
Request CreateGpuClass();
Request CreateGpuClaim(int index);
Request CreateGpuPod(int index);
/// The two writes that a scheduler must make to a claim before it binds the pod.
Request ProtectGpuClaim(int index);
Request AllocateGpuClaim(int index);
Request BindPod(int index, int node);
/// A constrained pod that is an app of its own.
Request CreateUniquePod(int index);
Request DeleteNode(int index);
Request DeleteAllPods();

/// Sends `count` requests, 64 at a time and no faster than `per_second` if that is not 0.
Result<> SendAll(const Client& client, int count, const std::function<Request(int)>& request,
                 double per_second = 0);

}  // namespace stowage::bench
