#pragma once

#include <map>
#include <memory>
#include <stop_token>
#include <string>

#include <boost/json/value.hpp>

#include <stowage/result.h>

#include "datasets/agent/origin/source.h"

namespace stowage::datasets {

/// Remotes and passwords reach rclone in its environment, which others cannot list.
using Environment = std::map<std::string, std::string>;

/// A running `rclone rcd` on loopback, which is killed at destruction. It caches nothing. Errors
/// have the codes of `Source`, and hold no secret. Thread-safe, but for `Check`.
class Rclone {
 public:
  /// Returns once it answers. `silence` is how long it waits for a byte from an origin.
  static Result<std::unique_ptr<Rclone>> Start(Environment environment, Duration silence,
                                               const std::stop_token& stop);

  Rclone() = default;
  Rclone(const Rclone&) = delete;
  Rclone& operator=(const Rclone&) = delete;
  ~Rclone();

  /// Fails once it has ended.
  Result<> Check();
  /// Calls a method of its remote control, such as "operations/list".
  Result<boost::json::value> Call(const std::string& method, const boost::json::value& arguments,
                                  const Limits& limits) const;
  Result<OriginStream> Open(const std::string& remote, const std::string& path, std::int64_t offset,
                            std::int64_t length, const Limits& limits) const;

 private:
  Result<> Spawn(const Environment& environment);

  int pid_ = 0;  ///< 0 unless it runs.
  std::string url_;
  std::string authorization_;
};

}  // namespace stowage::datasets
