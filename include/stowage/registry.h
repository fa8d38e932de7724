#pragma once

#include <concepts>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <boost/json/object.hpp>

#include <stowage/plugin.h>
#include <stowage/result.h>

namespace stowage {

/// The plugins that a program adds to the built-in ones. A plain value.
class Registry {
 public:
  /// Makes a plugin from the `args` of its `pluginConfig` entry, empty if there is none.
  using Factory = std::function<Result<std::unique_ptr<Plugin>>(const boost::json::object& args)>;

  struct Entry {
    std::string name;
    Factory make;
  };

  /// A name that is already taken is reported when the program starts.
  Registry& Add(std::string name, Factory make) {
    entries_.push_back({std::move(name), std::move(make)});
    return *this;
  }

  /// Adds a plugin that takes no arguments.
  template <std::derived_from<Plugin> P>
  Registry& Add(std::string name) {
    return Add(std::move(name), [](const boost::json::object& args) {
      using Made = Result<std::unique_ptr<Plugin>>;
      return args.empty() ? Made(std::make_unique<P>()) : Made(Invalid("takes no arguments"));
    });
  }

  const std::vector<Entry>& entries() const { return entries_; }

 private:
  std::vector<Entry> entries_;
};

}  // namespace stowage
