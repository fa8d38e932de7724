#include "config/profile_draft.h"

#include <algorithm>
#include <utility>

#include <boost/json/array.hpp>
#include <fmt/format.h>

namespace stowage::config {
namespace {

// Scores are summed in 32 bits.
constexpr std::int32_t kMaxPluginWeight = 100'000;

std::vector<PluginEntry> ReadPluginEntries(const Field& list) {
  std::vector<PluginEntry> entries;
  for (const Field& item : list.Items()) {
    if (item && item.json().is_string()) {
      item.Fail(fmt::format("must be a mapping; write \"- name: '{}'\"", item.Text()));
    }
    item.Allow({"name", "weight"});
    entries.push_back(
        {item["name"].RequiredText(), item["weight"].Int(0, 0, kMaxPluginWeight), item["name"]});
  }
  return entries;
}

PluginSet ReadPluginSet(const Field& field) {
  field.Allow({"enabled", "disabled"});
  PluginSet set{ReadPluginEntries(field["enabled"]), ReadPluginEntries(field["disabled"])};
  for (const PluginEntry& entry : set.enabled) {
    if (set.Enables(entry.name) != &entry) {
      entry.origin.Fail(fmt::format("{} is enabled twice here; remove one", entry.name));
    }
  }
  return set;
}

PluginArgs ReadPluginArgs(const Field& item) {
  item.Allow({"name", "args"});
  boost::json::object args;
  for (const auto& [key, value] : item["args"].Entries()) {
    if (value && key != "apiVersion" && key != "kind") args[key] = value.json();
  }
  return {item["name"].RequiredText(), std::move(args), item};
}

void AddPluginSet(boost::json::object& sets, std::string_view point, const PluginSet& set) {
  const auto add = [&](std::string_view key, const std::vector<PluginEntry>& entries) {
    if (entries.empty()) return;
    if (!sets.contains(point)) sets[point].emplace_object();
    boost::json::array& list = sets[point].get_object()[key].emplace_array();
    for (const PluginEntry& entry : entries) {
      boost::json::object item = {{"name", entry.name}};
      if (entry.weight != 0) item["weight"] = entry.weight;
      list.emplace_back(std::move(item));
    }
  };
  add("enabled", set.enabled);
  add("disabled", set.disabled);
}

}  // namespace

const PluginEntry* PluginSet::Enables(std::string_view name) const {
  const auto found = std::ranges::find(enabled, name, &PluginEntry::name);
  return found == enabled.end() ? nullptr : &*found;
}

bool PluginSet::Disables(std::string_view name) const {
  return std::ranges::any_of(
      disabled, [&](const PluginEntry& entry) { return entry.name == name || entry.name == "*"; });
}

const PluginArgs* ProfileDraft::ArgsOf(std::string_view plugin) const {
  const auto found = std::ranges::find(args, plugin, &PluginArgs::name);
  return found == args.end() ? nullptr : &*found;
}

ProfileDraft ReadProfileDraft(const Field& profile) {
  if (profile["name"]) profile["name"].Fail("unknown field; write schedulerName in place of name");
  profile.Allow({"schedulerName", "percentageOfNodesToScore", "plugins", "pluginConfig"});
  profile["percentageOfNodesToScore"].Int(0, 0, 100);
  profile["percentageOfNodesToScore"].Ignore("every node is scored");

  ProfileDraft draft{.origin = profile, .name = profile["schedulerName"].Text()};
  const Field sets = profile["plugins"];
  Words points(kPointNames.begin(), kPointNames.end());
  points.emplace_back("multiPoint");
  for (const std::string_view point :
       {"placementGenerate", "placementScore", "placementFeasible", "podGroupPostFilter"}) {
    points.push_back(point);
    sets[point].Ignore("a gang's members are placed by the filters and scores of single pods");
  }
  sets.Allow(points);
  draft.multi_point = ReadPluginSet(sets["multiPoint"]);
  for (std::size_t i = 0; i < kPointNames.size(); ++i) {
    draft.points[i] = ReadPluginSet(sets[kPointNames[i]]);
  }

  for (const Field& item : profile["pluginConfig"].Items()) {
    PluginArgs entry = ReadPluginArgs(item);
    if (draft.ArgsOf(entry.name) != nullptr) {
      item["name"].Fail(fmt::format("{} is configured twice; merge the two", entry.name));
    }
    draft.args.push_back(std::move(entry));
  }
  return draft;
}

boost::json::object ToDocument(const ProfileDraft& draft) {
  boost::json::object profile = {{"schedulerName", draft.name}};
  boost::json::object sets;
  AddPluginSet(sets, "multiPoint", draft.multi_point);
  for (std::size_t i = 0; i < kPointNames.size(); ++i) {
    AddPluginSet(sets, kPointNames[i], draft.points[i]);
  }
  if (!sets.empty()) profile["plugins"] = std::move(sets);

  boost::json::array args;
  for (const PluginArgs& entry : draft.args) {
    args.emplace_back(boost::json::object{{"name", entry.name}, {"args", entry.args}});
  }
  if (!args.empty()) profile["pluginConfig"] = std::move(args);
  return profile;
}

}  // namespace stowage::config
