#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>

#include "cel/device.h"
#include "cel/expression.h"

namespace stowage::cel {

/// The parts of a device on which an expression's result can depend.
struct Reads {
  /// Of attributes, or of capacities.
  struct Section {
    bool all_values = false;
    bool all_names = false;
    std::set<std::string, std::less<>> values;  ///< Names without their domains.

    bool ReadsValueOf(std::string_view name) const { return all_values || values.contains(name); }
    bool empty() const { return !all_values && !all_names && values.empty(); }
  };

  bool driver = false;
  bool allow_multiple_allocations = false;
  Section attributes;
  Section capacity;

  static Reads Everything() { return {true, true, {.all_values = true}, {.all_values = true}}; }
  /// `expression` has one variable, the device.
  static Reads Of(const Expression& expression);
};

/// The variable `device`, with no more in it than is read.
Result<Value> DeviceValue(const Device& device, const Reads& reads);

/// Equal for two devices only if their `DeviceValue`s are.
std::string DeviceKey(const Device& device, const Reads& reads);

}  // namespace stowage::cel
