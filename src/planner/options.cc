#include "planner/options.h"

#include <utility>

#include <fmt/format.h>

namespace stowage::planner {

Option PlanOption(const Setting& setting, const moves::Policy& wider,
                  std::vector<Option::Field> fields) {
  Request request = setting.request;
  request.price_blockers = request.offer_options = request.try_zone_loss = false;
  const Plan plan = MakePlan(setting.cluster, setting.profiles, wider, request);
  return {"", std::move(fields), plan.nodes_after, plan.evictions, plan.hourly_cost_after};
}

std::vector<Option> FindOptions(const Setting& setting, const Plan& plan) {
  using moves::Policy;
  if (setting.policy.preset == Policy::Preset::kRecommended) return {};
  const Policy recommended = WithPreset(setting.policy, Policy::Preset::kRecommended);
  std::vector<Option> options = {PlanOption(setting, recommended, {{"preset", "Recommended"}})};
  options[0].name = "Recommended";
  const auto saves_over = [](const Option& option, double cost) {
    return option.hourly_cost_after < cost * (1 - kPriceTolerance);
  };
  if (!saves_over(options[0], plan.hourly_cost_after)) return {};
  if (plan.evictions + options[0].evictions > kMostMovesToPlanAgain) return options;

  Policy step = setting.policy;
  std::vector<Option::Field> fields;
  double cost = plan.hourly_cost_after;
  for (const moves::PresetField& field : moves::PresetFields()) {
    if (!saves_over(options[0], cost)) break;
    if (!field.copy(recommended, step)) continue;
    fields.push_back({field.name, field.recommended});
    Option option = PlanOption(setting, step, fields);
    if (!saves_over(option, cost)) continue;
    cost = option.hourly_cost_after;
    for (const auto& [name, value] : fields)
      option.name += fmt::format("{}{}: {}", option.name.empty() ? "" : ", ", name, value);
    options.push_back(std::move(option));
  }
  return options;
}

}  // namespace stowage::planner
