#pragma once

#include "e2e/node/dataset_fixture.h"

namespace stowage::test {

class AlluxioOnNode : public DatasetOnNode {
 protected:
  static void SetUpTestSuite() {
    SharedNode({"images", "alluxio"}).ImportReleased("stowage-alluxio");
    DatasetOnNode::SetUpTestSuite();
  }

  /// Each mount takes a JVM, and so do the master, the worker and the fuse pod, one after another.
  bool AlluxioServesApp() {
    return Eventually([&] { return Status("datasets/hbase", "phase") == "Bound"; },
                      std::chrono::minutes(8)) &&
           AppRuns();
  }

  /// What the kernel would do with a connection from the worker to a link-local address. Nothing is
  /// sent.
  static Result<std::string> WorkersRouteToLinkLocal() {
    return ChildProcess::Run({"sh", "-c", R"(for process in /proc/[0-9]*; do
      grep -qa 'dataset-agent.worker.$' $process/cmdline &&
        exec nsenter --net=$process/ns/net ip route get 169.254.0.9 ipproto tcp
    done)"});
  }

  std::string Md5PastPageCache(const std::string& path) {
    return Must(InApp("dd bs=1M iflag=direct if=" + path + " | md5sum")).substr(0, 32);
  }
};

}  // namespace stowage::test
