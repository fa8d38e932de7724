#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <stowage/testing.h>

namespace stowage::test {

/// What cAdvisor reported of one container. Times are in seconds from the `Prometheus`'s start.
struct Series {
  std::string namespace_name = "default";
  std::string pod;
  std::string container = "app";
  std::int64_t from = -8 * 86400;
  std::int64_t to = 0;
  std::int64_t step = 300;
  std::function<double(std::int64_t)> cores = [](std::int64_t) { return 0.1; };
  double mebibytes = 400;
  std::string labels;  ///< More of them, each with a comma before it.
  /// The times of its restarts, each after an OOM kill.
  std::vector<std::int64_t> oom_kills;
};

/// A real Prometheus on loopback, with a past that promtool has filled in. Throws on failure.
class Prometheus {
 public:
  explicit Prometheus(const std::vector<Series>& series);

  /// It restarts for this, on the same port.
  void Add(const std::vector<Series>& series);
  std::string url() const { return "http://127.0.0.1:" + std::to_string(port_); }
  Time start() const { return Time(std::chrono::seconds(start_)); }

 private:
  TempDir folder_;
  const int port_ = FreePort();
  const std::int64_t start_;
  int series_count_ = 0;
  std::unique_ptr<ChildProcess> server_;
};

}  // namespace stowage::test
