#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <boost/json/object.hpp>

#include <stowage/plugin.h>
#include <stowage/result.h>

namespace stowage {

class Client;
class EventRecorder;
class Metrics;

/// What the running scheduler lends to plugins, and keeps for as long as they live. All three are
/// thread-safe.
struct PluginHandle {
  const Client& client;  ///< Its calls block, and its writes fail unless this process leads.
  EventRecorder& events;
  Metrics& metrics;  ///< Served at /metrics.
};

/// The plugins that a program adds to the built-in ones. A plain value.
class Registry {
 public:
  /// Makes a plugin from the `args` of its `pluginConfig` entry, empty if there is none.
  using Factory = std::function<Result<std::unique_ptr<Plugin>>(const boost::json::object& args)>;

  /// `handle` is null where no cluster is being scheduled: in `simulate`, `explain`, `plan` and
  /// `check`, and while `run` validates its configuration.
  using HandleFactory = std::function<Result<std::unique_ptr<Plugin>>(
      const boost::json::object& args, const PluginHandle* handle)>;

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

  /// Adds a plugin that uses the cluster's client, events or metrics.
  Registry& AddWithHandle(std::string name, HandleFactory make) {
    takes_handle_.emplace_back(entries_.size(), make);
    return Add(std::move(name), Bind(std::move(make), nullptr));
  }

  /// A copy whose factories are given `handle`, which is borrowed.
  Registry With(const PluginHandle& handle) const {
    Registry live = *this;
    for (const auto& [index, make] : takes_handle_) live.entries_[index].make = Bind(make, &handle);
    return live;
  }

  const std::vector<Entry>& entries() const { return entries_; }

 private:
  static Factory Bind(HandleFactory make, const PluginHandle* handle) {
    return [make = std::move(make), handle](const boost::json::object& args) {
      return make(args, handle);
    };
  }

  std::vector<Entry> entries_;
  std::vector<std::pair<std::size_t, HandleFactory>> takes_handle_;  // By index in `entries_`.
};

}  // namespace stowage
