#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <stowage/result.h>

#include "cel/device.h"

namespace stowage::cel {

/// The CEL expression of a DeviceClass or a request. Immutable, and cheap to copy.
class DeviceSelector {
 public:
  /// An expression beyond the subset in docs/cel.md gives an error that names the function.
  static Result<DeviceSelector> Compile(std::string_view expression);

  /// Fails if the expression does, as on an attribute that the device lacks, or costs too much.
  Result<bool> Matches(const Device& device) const;

  /// Devices of one kind get the same answer from `Matches`, errors included. What the expression
  /// does not read, such as a UUID, has no part in the kind.
  std::string KindOf(const Device& device) const;

 private:
  struct Program;

  explicit DeviceSelector(std::shared_ptr<const Program> program) : program_(std::move(program)) {}

  std::shared_ptr<const Program> program_;
};

}  // namespace stowage::cel
