#include <algorithm>

#include <fmt/format.h>

#include "config/profile_draft.h"
#include "plugins/builtins.h"

namespace stowage::config {
namespace {

using plugins::Point;
using plugins::ProfileSpec;

bool RunsAt(const ProfileSpec& spec, Point point, std::string_view plugin) {
  return std::ranges::count(spec.at(point), plugin, &plugins::PluginRef::name) != 0;
}

bool PrefersFullNodes(const plugins::FitArgs& fit) {
  using Strategy = plugins::FitArgs::Strategy;
  if (fit.strategy != Strategy::kRequestedToCapacityRatio) {
    return fit.strategy == Strategy::kMostAllocated;
  }
  return !fit.shape.empty() && fit.shape.back().score > fit.shape.front().score;
}

void AdviseOnPacking(const ProfileDraft& draft, const ProfileSpec& spec) {
  const bool pack = RunsAt(spec, Point::kScore, "Pack");
  const bool fit = RunsAt(spec, Point::kScore, "NodeResourcesFit");
  const bool most = PrefersFullNodes(spec.fit);
  const PluginArgs* fit_args = draft.ArgsOf("NodeResourcesFit");
  const Field origin = fit_args != nullptr ? fit_args->origin : draft.origin;

  if (most && !fit) origin.Warn("the strategy has no effect: NodeResourcesFit is off at score");
  if (pack && fit && !most) {
    origin.Warn("NodeResourcesFit prefers empty nodes, against Pack; disable it at score");
  }
  if ((pack || (fit && most)) && spec.spread.system_defaults &&
      RunsAt(spec, Point::kScore, "PodTopologySpread")) {
    origin.Warn(fmt::format(
        "{} is outweighed by implicit spreading, which puts a Deployment's replicas on different "
        "nodes; give PodTopologySpread the args {{defaultingType: List}} to turn that off",
        pack ? "Pack" : "MostAllocated scoring"));
  }
}

void AdviseOnPreparation(const ProfileDraft& draft, const ProfileSpec& spec, Point before,
                         Point point) {
  Words unprepared;
  for (const plugins::BuiltinInfo& builtin : plugins::Builtins()) {
    if (std::ranges::count(builtin.points, before) != 0 && RunsAt(spec, point, builtin.name) &&
        !RunsAt(spec, before, builtin.name)) {
      unprepared.push_back(builtin.name);
    }
  }
  if (unprepared.empty()) return;
  draft.origin["plugins"][kPointNames[static_cast<std::size_t>(before)]].Warn(
      fmt::format("{0} still run at {1}, and prepare themselves; to switch one off, disable it at "
                  "{1} too",
                  fmt::join(unprepared, ", "), kPointNames[static_cast<std::size_t>(point)]));
}

}  // namespace

void AdviseOnProfile(const ProfileDraft& draft, const ProfileSpec& spec) {
  AdviseOnPacking(draft, spec);
  AdviseOnPreparation(draft, spec, Point::kPreFilter, Point::kFilter);
  AdviseOnPreparation(draft, spec, Point::kPreScore, Point::kScore);
  if (!RunsAt(spec, Point::kFilter, "NodeResourcesFit")) {
    draft.origin["plugins"].Warn("NodeResourcesFit is off at filter, so nodes can be overfilled");
  }
}

}  // namespace stowage::config
