#include "report/wording.h"

#include <algorithm>
#include <cmath>

#include <boost/json/value.hpp>
#include <fmt/format.h>

#include "api/text.h"

namespace stowage::report {

std::string Dollars(double amount) {
  if (amount >= 99.995)
    return '$' + api::WithCommas(static_cast<std::size_t>(std::min(amount + 0.5, 1e18)));
  const bool whole_cents = std::abs(amount * 100 - std::round(amount * 100)) < 0.05;
  return fmt::format("${:.{}f}", std::max(amount, 0.0), amount < 1 && !whole_cents ? 3 : 2);
}

std::string MonthlyDollars(double hourly) {
  const double monthly = hourly * engine::kHoursPerMonth;
  return monthly < 10
             ? Dollars(monthly)
             : '$' + api::WithCommas(static_cast<std::size_t>(std::min(monthly + 0.5, 1e18)));
}

double RoundedDollars(double amount) { return std::round(amount * 1e9) / 1e9; }

std::string Percent(double part, double whole) {
  return whole > 0 ? fmt::format("{:.0f}%", 100 * part / whole) : "-";
}

std::string Listed(std::span<const std::string> names, std::size_t most) {
  if (names.empty()) return {};
  if (names.size() == 1) return names.front();
  const bool all = names.size() - 1 <= most;
  const std::size_t leading = all ? names.size() - 1 : most;
  return fmt::format("{} and {}", fmt::join(names.first(leading), ", "),
                     all ? names.back() : api::WithCommas(names.size() - leading) + " more");
}

boost::json::array JsonStrings(std::span<const std::string> strings) {
  boost::json::array array;
  for (const std::string& text : strings) array.emplace_back(text);
  return array;
}

bool IsGpu(std::string_view resource) { return resource.ends_with("/gpu"); }

std::string TypeOf(const engine::Node& node) {
  for (const char* label :
       {"node.kubernetes.io/instance-type", "beta.kubernetes.io/instance-type"}) {
    if (const auto type = node.labels.Get(label)) return std::string(*type);
  }
  std::string size =
      fmt::format("{:g} CPU, {:.0f}Gi", static_cast<double>(node.capacity.Get(engine::kCpu)) / 1000,
                  static_cast<double>(node.capacity.Get(engine::kMemory)) / 0x1p30);
  for (const auto& [resource, amount] : node.capacity) {
    if (IsGpu(resource) && amount > 0) size += fmt::format(", {} GPU", amount);
  }
  return size;
}

std::string WorkloadOf(const engine::Cluster& cluster, const engine::Pod& pod) {
  if (!pod.traits->controller) return pod.Key();
  const engine::Controller* workload = cluster.ControllerOf(pod);
  const engine::Owner& owner =
      workload != nullptr && workload->controller ? *workload->controller : *pod.traits->controller;
  return pod.namespace_name() + '/' + owner.name;
}

bool NoteEstimates(const engine::Cluster& cluster, const engine::NodeSet& nodes,
                   std::vector<std::string>& notes) {
  std::size_t all = 0;
  std::vector<std::string> types;
  for (const engine::NodeIndex node : cluster.NodesByName()) {
    if (!nodes.Has(node)) continue;
    ++all;
    if (cluster.PriceOf(node).estimated) types.push_back(TypeOf(cluster.node(node)));
  }
  const std::size_t estimated = types.size();
  if (estimated == 0) return false;
  std::ranges::sort(types);
  types.erase(std::unique(types.begin(), types.end()), types.end());
  notes.push_back(
      estimated == all
          ? "Prices are estimates, from OpenCost's default rates. Give your own with --prices."
          : fmt::format(
                "The price of {} is an estimate, from OpenCost's default rates: --prices lacks {}.",
                api::Counted(estimated, "node"), Listed(types, 3)));
  return true;
}

}  // namespace stowage::report
