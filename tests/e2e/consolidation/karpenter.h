#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include <stowage/testing.h>

namespace stowage::test {

/// Plays Karpenter under `WhenEmpty`, with no wait: it gives each NodeClaim a Node of its name, and
/// removes a pool's empty nodes unless the Node is protected. Its CRDs hold only what Karpenter
/// demands. A type is named "m1.<CPUs>x<GiB>", and all of that is allocatable. Thread-safe.
class Karpenter {
 public:
  /// How far it takes a claim.
  enum class Reach { kSoldOut, kNothing, kRegistered, kInitialized };

  Karpenter(ControlPlane& plane, std::string pods_path);
  /// Deletes all NodePools and NodeClaims.
  ~Karpenter();

  /// For the claims of a capacity type, or with none for all.
  void SetReach(Reach reach, const std::string& capacity_type = {});
  /// Nodes of that type get only so many CPUs.
  void Shrink(const std::string& type, std::string cpus);

  /// Each claim as it was created, in order.
  std::vector<boost::json::value> Created() const;
  /// The values of one of the claim's requirements, separated by commas.
  static std::string Required(const boost::json::value& claim, std::string_view key);
  /// "{cpu: .., memory: .., pods: ..}".
  static boost::json::object SizeOf(const std::string& type);

 private:
  void Advance(const boost::json::value& claim);
  void RemoveNodes(const boost::json::array& claims);

  const Client client_;
  const std::string pods_path_;
  mutable std::mutex mutex_;
  std::map<std::string, Reach> reach_ = {{"", Reach::kInitialized}};
  std::map<std::string, std::string> shrunk_;
  std::vector<boost::json::value> created_;
  std::jthread thread_;
};

}  // namespace stowage::test
