#include <algorithm>
#include <exception>
#include <map>
#include <memory>
#include <set>

#include <fmt/format.h>

#include "api/spelling.h"
#include "config/profile_draft.h"
#include "plugins/builtins.h"

namespace stowage::config {
namespace {

using plugins::Point;

constexpr std::string_view kCoscheduling = "Coscheduling";

class ProfileResolver {
 public:
  ProfileResolver(const ProfileDraft& draft, const Registry& registry)
      : draft_(draft), registry_(registry) {
    for (const plugins::BuiltinInfo& builtin : plugins::Builtins()) names_.push_back(builtin.name);
    for (const Registry::Entry& entry : registry.entries()) {
      names_.push_back(entry.name);
      if (plugins::YieldsItsName(entry.name)) overridden_.insert(entry.name);
    }
  }

  plugins::ProfileSpec Resolve() {
    plugins::ProfileSpec spec{.name = draft_.name, .overridden = overridden_};
    CheckNames(draft_.multi_point);
    for (const PluginSet& set : draft_.points) CheckNames(set);
    const std::vector<PluginEntry> everywhere = MergeMultiPoint();
    for (std::size_t i = 0; i < plugins::kPointCount; ++i) {
      spec.points[i] = Expand(static_cast<Point>(i), everywhere);
    }
    for (const PluginArgs& entry : draft_.args) ReadArgs(entry, spec);

    SettleGangs(spec);

    const Field sets = draft_.origin["plugins"];
    if (spec.at(Point::kQueueSort).size() != 1) {
      sets["queueSort"].Fail(spec.at(Point::kQueueSort).empty()
                                 ? "no plugin sorts the queue; enable PrioritySort"
                                 : "only one plugin can sort the queue; disable PrioritySort");
    }
    if (spec.at(Point::kBind).empty()) sets["bind"].Fail("no plugin binds; enable DefaultBinder");
    return spec;
  }

 private:
  const plugins::BuiltinInfo* FindBuiltin(std::string_view name) const {
    const auto builtins = plugins::Builtins();
    const auto found = std::ranges::find(builtins, name, &plugins::BuiltinInfo::name);
    return found == builtins.end() || overridden_.contains(name) ? nullptr : &*found;
  }

  void SettleGangs(plugins::ProfileSpec& spec) const {
    const auto is_coscheduling = [](const auto& entry) { return entry.name == kCoscheduling; };
    const bool listed = std::ranges::any_of(spec.points, [&](const auto& point) {
      return std::ranges::any_of(point, is_coscheduling);
    });
    if (listed && overridden_.contains(kCoscheduling)) {
      spec.gangs.enabled = false;
      return;
    }
    spec.gangs.enabled =
        listed || std::ranges::none_of(draft_.multi_point.disabled, is_coscheduling);
    // It sorts by priority too, and so can stand beside PrioritySort.
    if (spec.at(Point::kQueueSort).size() > 1)
      std::erase_if(spec.at(Point::kQueueSort), is_coscheduling);
  }

  bool Known(std::string_view name) const {
    return std::ranges::find(names_, name) != names_.end();
  }

  std::string Unknown(std::string_view name) const {
    if (const auto nearest = api::NearestWord(name, names_)) {
      return fmt::format("unknown plugin \"{}\"; did you mean {}?", name, *nearest);
    }
    return fmt::format(
        "unknown plugin \"{}\"; remove it, or run a program that registers it "
        "(see `stowage new plugin`)",
        name);
  }

  void CheckNames(const PluginSet& set) const {
    for (const PluginEntry& entry : set.enabled) {
      if (!Known(entry.name)) entry.origin.Fail(Unknown(entry.name));
    }
    for (const PluginEntry& entry : set.disabled) {
      if (entry.name != "*" && !Known(entry.name)) entry.origin.Warn(Unknown(entry.name));
    }
  }

  // A default that is listed again keeps its place, and takes the new entry's weight.
  std::vector<PluginEntry> MergeMultiPoint() const {
    const PluginSet& custom = draft_.multi_point;
    std::vector<PluginEntry> merged;
    for (const plugins::BuiltinInfo& builtin : plugins::Builtins()) {
      if (!builtin.upstream_default || custom.Disables(builtin.name) ||
          overridden_.contains(builtin.name))
        continue;
      const PluginEntry* again = custom.Enables(builtin.name);
      merged.push_back(again != nullptr
                           ? *again
                           : PluginEntry{std::string(builtin.name), builtin.weight, draft_.origin});
    }
    for (const PluginEntry& entry : custom.enabled) {
      if (std::ranges::count(merged, entry.name, &PluginEntry::name) == 0) merged.push_back(entry);
    }
    return merged;
  }

  // First the point's own entries that override multiPoint's, then the rest of multiPoint's, then
  // the rest of its own.
  std::vector<plugins::PluginRef> Expand(Point point, const std::vector<PluginEntry>& everywhere) {
    const PluginSet& own = draft_.points[static_cast<std::size_t>(point)];
    std::vector<const PluginEntry*> inherited;
    for (const PluginEntry& entry : everywhere) {
      if (!own.Disables(entry.name) && Extends(entry, point)) inherited.push_back(&entry);
    }
    const auto overrides = [&](const PluginEntry& entry) {
      return std::ranges::any_of(inherited, [&](auto* other) { return other->name == entry.name; });
    };

    std::vector<plugins::PluginRef> plugins;
    const auto add = [&](const PluginEntry& entry) {
      plugins.push_back({entry.name, std::max(entry.weight, 1)});
    };
    for (const PluginEntry& entry : own.enabled) {
      if (overrides(entry)) add(entry);
    }
    for (const PluginEntry* entry : inherited) {
      if (own.Enables(entry->name) == nullptr) add(*entry);
    }
    for (const PluginEntry& entry : own.enabled) {
      if (overrides(entry)) continue;
      if (Extends(entry, point)) {
        add(entry);
      } else {
        RefuseAtPoint(entry, point);
      }
    }
    return plugins;
  }

  void RefuseAtPoint(const PluginEntry& entry, Point point) {
    Words points;
    for (const Point other : PointsOf(entry)) {
      points.push_back(kPointNames[static_cast<std::size_t>(other)]);
    }
    entry.origin.Fail(fmt::format("{} is not a {} plugin; enable it at {} or multiPoint",
                                  entry.name, kPointNames[static_cast<std::size_t>(point)],
                                  fmt::join(points, ", ")));
  }

  bool Extends(const PluginEntry& entry, Point point) {
    return std::ranges::count(PointsOf(entry), point) != 0;
  }

  const std::vector<Point>& PointsOf(const PluginEntry& entry) {
    const auto [known, added] = points_.try_emplace(entry.name);
    if (!added) return known->second;
    if (const plugins::BuiltinInfo* builtin = FindBuiltin(entry.name)) {
      known->second = builtin->points;
    } else if (const std::unique_ptr<Plugin> plugin = Make(entry)) {
      known->second = plugins::PointsOf(*plugin);
    }
    return known->second;
  }

  std::unique_ptr<Plugin> Make(const PluginEntry& entry) const {
    const auto found = std::ranges::find(registry_.entries(), entry.name, &Registry::Entry::name);
    if (found == registry_.entries().end()) return nullptr;
    const PluginArgs* args = draft_.ArgsOf(entry.name);
    std::string fault;
    try {
      auto made = found->make(args != nullptr ? args->args.get_object() : boost::json::object{});
      if (made && *made) return *std::move(made);
      fault = made ? "its factory made nothing" : made.error().message;
    } catch (const std::exception& exception) {
      fault = exception.what();
    }
    (args != nullptr ? args->field() : entry.origin).Fail(fmt::format("{}: {}", entry.name, fault));
    return nullptr;
  }

  void ReadArgs(const PluginArgs& entry, plugins::ProfileSpec& spec) const {
    if (FindBuiltin(entry.name) != nullptr) {
      ReadBuiltinArgs(entry, spec);
    } else if (Known(entry.name)) {
      spec.custom_args[entry.name] = entry.args.get_object();
    } else if (api::NearestWord(entry.name, names_)) {
      entry.origin["name"].Fail(Unknown(entry.name));
    } else {
      entry.origin["name"].Warn(Unknown(entry.name));
    }
  }

  const ProfileDraft& draft_;
  const Registry& registry_;
  Words names_;
  std::set<std::string, std::less<>> overridden_;
  std::map<std::string, std::vector<Point>> points_;
};

}  // namespace

plugins::ProfileSpec ResolveProfile(const ProfileDraft& draft, const Registry& registry) {
  return ProfileResolver(draft, registry).Resolve();
}

}  // namespace stowage::config
