#pragma once

#include <memory>
#include <string>
#include <vector>

#include <boost/json/array.hpp>

#include "e2e/support/real_node.h"

namespace stowage::test {

/// A web server's only replica, Ready on a second real node that is named "source". Both are
/// deleted at destruction. Make it while its scheduler does not run, unless that is the default.
class LoneServer {
 public:
  LoneServer(RealNode& node, const std::string& scheduler);
  ~LoneServer();

  const std::string& first_pod() const { return first_pod_; }
  boost::json::array Pods() const;
  bool IsServed() const;
  /// Polls it while the command drains its node, and counts the polls with no answer.
  int MissesThrough(std::vector<std::string> command) const;

 private:
  ControlPlane& plane_;
  std::unique_ptr<ChildProcess> source_;
  std::string first_pod_;
};

}  // namespace stowage::test
