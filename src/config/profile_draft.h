#pragma once

// A profile on its way from a document to a ProfileSpec: read, upgraded to v1, then resolved.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <boost/json/object.hpp>

#include <stowage/registry.h>

#include "config/field.h"
#include "plugins/profile_spec.h"

namespace stowage::config {

enum class ConfigVersion { kV1beta1, kV1beta2, kV1beta3, kV1 };

/// In the order of `plugins::Point`.
inline constexpr std::array<std::string_view, plugins::kPointCount> kPointNames = {
    "preEnqueue", "queueSort", "preFilter", "filter",  "postFilter", "preScore",
    "score",      "reserve",   "permit",    "preBind", "bind",       "postBind"};

struct PluginEntry {
  std::string name;
  std::int32_t weight = 0;  ///< 0 if not given.
  Field origin;
};

struct PluginSet {
  std::vector<PluginEntry> enabled;
  std::vector<PluginEntry> disabled;

  const PluginEntry* Enables(std::string_view name) const;
  /// By name or with "*".
  bool Disables(std::string_view name) const;
};

struct PluginArgs {
  std::string name;
  boost::json::value args;  ///< An object.
  Field origin;             ///< The pluginConfig entry.

  Field field() const { return origin["args"].Holding(args); }
};

/// A profile as it is written. Borrows its Source.
struct ProfileDraft {
  Field origin;
  std::string name;
  PluginSet multi_point;
  std::array<PluginSet, plugins::kPointCount> points;
  std::vector<PluginArgs> args;

  PluginSet& at(plugins::Point point) { return points[static_cast<std::size_t>(point)]; }
  const PluginArgs* ArgsOf(std::string_view plugin) const;
};

ProfileDraft ReadProfileDraft(const Field& profile);
boost::json::object ToDocument(const ProfileDraft& draft);

/// Rewrites the plugins and defaults that v1 no longer has into those that it does.
void UpgradeToV1(ProfileDraft& draft, ConfigVersion version);

/// Merges the draft with the default plugins as kube-scheduler does.
plugins::ProfileSpec ResolveProfile(const ProfileDraft& draft, const Registry& registry);

/// Reads a built-in plugin's arguments into `spec`.
void ReadBuiltinArgs(const PluginArgs& entry, plugins::ProfileSpec& spec);

/// Warns of what is legal, but unlikely to do what its author meant.
void AdviseOnProfile(const ProfileDraft& draft, const plugins::ProfileSpec& spec);

}  // namespace stowage::config
