#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>

#include <boost/json/value.hpp>

#include <stowage/testing.h>

namespace stowage::test {

/// What kube-scheduler logged of its first attempt at one pod.
struct UpstreamVerdict {
  std::map<std::string, std::map<std::string, std::int64_t>> scores;  ///< By node and plugin.
  std::string message;                                                ///< If no node fitted.
  std::string node;  ///< Where it put the pod in the end.
};

/// The real kube-scheduler at -v=10, and the API server that it works on.
class Upstream {
 public:
  explicit Upstream(std::string_view feature_gates = "");

  const Client& client() const { return plane_->client(); }

  /// Creates an object with its status, and returns it as stored.
  boost::json::value Create(const boost::json::value& object);
  /// `kind` is in the plural. Null if there is no such object.
  boost::json::value Get(const std::string& kind, const std::string& space,
                         const std::string& name) const;
  void DeletePod(const std::string& space, const std::string& name) const;
  /// Without start times, kube-scheduler orders victims by when it happens to read the clock.
  boost::json::value MarkStarted(const std::string& space, const std::string& name);

  /// Scores are always logged. A `verbosity` of 4 or more also tells of volumes.
  void StartScheduler(const std::string& config, int verbosity = 10);
  /// By the pod's name, which must be unique across namespaces.
  UpstreamVerdict VerdictOn(const std::string& pod);
  /// Stops the scheduler and deletes everything.
  void Reset();

 private:
  void ReadLog();
  void RemoveFinalizers(const std::string& collection) const;

  const std::string gates_flag_;
  std::unique_ptr<ControlPlane> plane_;
  std::unique_ptr<ChildProcess> scheduler_;
  std::map<std::string, UpstreamVerdict> verdicts_;
  std::set<std::string> collections_;
  std::size_t log_read_ = 0;
  int started_ = 0;
};

}  // namespace stowage::test
