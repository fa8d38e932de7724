#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>

#include <stowage/quantity.h>

namespace stowage::cel {

/// A semantic version.
struct Version {
  std::string text;

  bool operator==(const Version&) const = default;
};

using Attribute = std::variant<std::int64_t, bool, std::string, Version>;

/// What a selector sees of a device. A name without a domain has the driver's. A plain value.
struct Device {
  std::string driver;
  std::map<std::string, Attribute> attributes;
  std::map<std::string, Quantity> capacity;
  bool allow_multiple_allocations = false;

  bool operator==(const Device&) const = default;
};

}  // namespace stowage::cel
