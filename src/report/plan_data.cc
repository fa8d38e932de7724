#include "report/plan_data.h"

#include <utility>

#include "report/wording.h"

namespace stowage::report {
namespace {

const char* NameOfMethod(const planner::Move& move) {
  return move.method == moves::Method::kSurge ? "Surge" : "Evict";
}

void AddDrains(const planner::Plan& plan, boost::json::object& data) {
  boost::json::array drains;
  boost::json::array rearrangements;
  for (const planner::Drain& drain : planner::DrainsOf(plan.actions)) {
    boost::json::array moves;
    for (const planner::Move& move : drain.moves) {
      if (move.IsRearrangement()) {
        rearrangements.push_back({{"pod", move.pod->Key()},
                                  {"from", move.pod->node_name},
                                  {"to", move.to},
                                  {"method", NameOfMethod(move)},
                                  {"before", move.drain}});
      } else {
        moves.push_back({{"pod", move.pod->Key()},
                         {"to", move.to},
                         {"steered", move.steered},
                         {"method", NameOfMethod(move)}});
      }
    }
    drains.push_back({{"node", drain.node->name},
                      {"hourlyCost", RoundedDollars(drain.hourly_cost)},
                      {"moves", std::move(moves)}});
  }
  data["drains"] = std::move(drains);
  data["rearrangements"] = std::move(rearrangements);
}

boost::json::value KeptData(const planner::Kept& kept) {
  boost::json::object entry = {{"node", kept.node->name}, {"reason", kept.why.reason->code}};
  if (kept.why.pod) entry["pod"] = kept.why.pod->Key();
  entry["message"] = kept.why.message;
  entry["blocked"] = kept.blocked;
  return entry;
}

boost::json::value BlockerData(const planner::Blocker& blocker) {
  boost::json::array reasons;
  for (const moves::Reason* reason : blocker.reasons) reasons.emplace_back(reason->code);
  return {{"reason", blocker.code()},
          {"reasons", std::move(reasons)},
          {"culprits", JsonStrings(blocker.culprits)},
          {"nodes", blocker.nodes},
          {"hourlyCost", RoundedDollars(blocker.hourly_cost)},
          {"subject", blocker.subject},
          {"remedy", blocker.remedy},
          {"estimated", blocker.estimated}};
}

boost::json::value OptionData(const planner::Option& option) {
  boost::json::object policy;
  for (const auto& [name, value] : option.fields) {
    policy[name] = value;
    if (value == "true") policy[name] = true;
  }
  return {{"name", option.name},
          {"policy", std::move(policy)},
          {"nodesAfter", option.nodes_after},
          {"evictions", option.evictions},
          {"hourlyCostAfter", RoundedDollars(option.hourly_cost_after)}};
}

template <typename T>
boost::json::array ListOf(const std::vector<T>& items, boost::json::value (*convert)(const T&)) {
  boost::json::array list;
  for (const T& item : items) list.push_back(convert(item));
  return list;
}

}  // namespace

boost::json::value PlanData(const planner::Plan& plan, bool prices_estimated,
                            std::span<const std::string> notes) {
  boost::json::object data;
  AddDrains(plan, data);
  data["kept"] = ListOf(plan.kept, KeptData);
  data["blockers"] = ListOf(plan.blockers, BlockerData);
  data["options"] = ListOf(plan.options, OptionData);
  data["summary"] = {{"nodes", plan.nodes},
                     {"nodesAfter", plan.nodes_after},
                     {"evictions", plan.evictions},
                     {"hourlyCost", RoundedDollars(plan.hourly_cost)},
                     {"hourlyCostAfter", RoundedDollars(plan.hourly_cost_after)},
                     {"hourlyCostBound", RoundedDollars(plan.hourly_cost_bound)},
                     {"pricesEstimated", prices_estimated}};
  data["notes"] = JsonStrings(notes);
  return data;
}

}  // namespace stowage::report
