#include "report/purchases.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "api/text.h"
#include "report/wording.h"

namespace stowage::report {
namespace {

/// "2 m5.large and 1 c5.xlarge".
std::string CountedTypes(const std::map<std::string, std::size_t>& counts) {
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [type, count] : counts) parts.push_back(api::WithCommas(count) + ' ' + type);
  return parts.empty() ? "-" : Listed(parts, parts.size());
}

std::string OrDash(std::string_view text) { return std::string(text.empty() ? "-" : text); }

/// Whether a commitment pays for some of it.
bool IsPartlyPrepaid(const planner::Purchase& purchase) {
  return RoundedDollars(purchase.invoiced) < RoundedDollars(purchase.hourly_cost);
}

}  // namespace

PurchaseList::PurchaseList(const engine::Cluster& cluster,
                           const std::vector<planner::Drain>& drains, bool grows_groups)
    : cluster_(cluster), grows_groups_(grows_groups) {
  for (const planner::Drain& drain : drains) {
    purchases_.insert(purchases_.end(), drain.purchases.begin(), drain.purchases.end());
    before_.resize(purchases_.size(), drain.node->name);
  }
}

PurchaseList::PurchaseList(const engine::Cluster& cluster,
                           const std::vector<engine::NodePtr>& nodes)
    : cluster_(cluster) {
  for (const engine::NodePtr& node : nodes)
    purchases_.push_back(
        {node, std::string(engine::PoolOf(*node)), cluster.prices().Of(*node).hourly});
}

bool PurchaseList::IsAdvice(const planner::Purchase& purchase) const {
  return !grows_groups_ && cluster_.table<engine::NodePool>().Find(purchase.pool) == nullptr;
}

boost::json::array PurchaseList::Data() const {
  boost::json::array list;
  for (const planner::Purchase& purchase : purchases_) {
    const auto offering = pricing::OfferingName::Of(*purchase.node);
    boost::json::object entry = {
        {"node", purchase.node->name}, {"instanceType", offering.instance_type},
        {"zone", offering.zone},       {"capacityType", NameOf(offering.capacity_type)},
        {"nodePool", purchase.pool},   {"hourlyCost", RoundedDollars(purchase.hourly_cost)}};
    if (!before_.empty()) {
      if (IsPartlyPrepaid(purchase))
        entry["hourlyCostInvoiced"] = RoundedDollars(purchase.invoiced);
      entry["before"] = before_[list.size()];
      entry["alternatives"] = JsonStrings(purchase.alternatives);
      entry["advice"] = IsAdvice(purchase);
    }
    list.emplace_back(std::move(entry));
  }
  return list;
}

Section PurchaseList::List(bool wide) const {
  std::vector<std::vector<const planner::Purchase*>> groups;
  std::map<std::pair<pricing::OfferingName, std::string>, std::size_t> positions;
  for (const planner::Purchase& purchase : purchases_) {
    const auto [known, added] = positions.try_emplace(
        {pricing::OfferingName::Of(*purchase.node), purchase.pool}, groups.size());
    (added || wide ? groups.emplace_back() : groups[known->second]).push_back(&purchase);
  }
  Section section{
      .title = before_.empty() ? "Buy" : "Buy, each before the first drain that needs it",
      .columns =
          {{"TYPE"}, {"ZONE"}, {"CAPACITY"}, {"POOL"}, {"COUNT", true}, {"A MONTH", true}, {"AS"}},
      .urgent = true,
      .unfiltered = true};
  // Drains are shown by what they take off the invoice, so list prices alone would not add up.
  const bool prepaid = !before_.empty() && std::ranges::any_of(purchases_, IsPartlyPrepaid);
  if (prepaid) section.columns.insert(section.columns.end() - 1, {"INVOICED", true});
  for (const auto& group : groups) {
    std::vector<std::string> names;
    double hourly = 0;
    double invoiced = 0;
    for (const planner::Purchase* purchase : group) {
      names.push_back(purchase->node->name);
      hourly += purchase->hourly_cost;
      invoiced += purchase->invoiced;
    }
    const auto offering = pricing::OfferingName::Of(*group[0]->node);
    section.rows.push_back({offering.instance_type, OrDash(offering.zone),
                            std::string(NameOf(offering.capacity_type)), OrDash(group[0]->pool),
                            api::WithCommas(group.size()), MonthlyDollars(hourly),
                            Listed(names, 2)});
    std::vector<std::string>& row = section.rows.back();
    if (prepaid) row.insert(row.end() - 1, MonthlyDollars(invoiced));
  }
  return section;
}

Figure PurchaseList::Total() const {
  double hourly = 0;
  for (const planner::Purchase& purchase : purchases_) hourly += purchase.hourly_cost;
  return {"To buy", MonthlyDollars(hourly) + " a month",
          fmt::format("{} an hour, {}", Dollars(hourly), api::Counted(purchases_.size(), "node"))};
}

Section PurchaseList::Advice(const std::vector<planner::Drain>& drains) const {
  struct Change {
    std::map<std::string, std::size_t> added;
    std::map<std::string, std::size_t> removed;
  };
  std::map<std::string, Change> groups;
  for (const planner::Purchase& purchase : purchases_) {
    if (IsAdvice(purchase)) ++groups[purchase.pool].added[TypeOf(*purchase.node)];
  }
  Section section{.title = "Advice by node group",
                  .columns = {{"GROUP"}, {"ADD"}, {"THEN REMOVE"}},
                  .urgent = true,
                  .unfiltered = true};
  if (groups.empty()) return section;
  for (const planner::Drain& drain : drains) {
    const std::string group(engine::PoolOf(*drain.node));
    if (cluster_.table<engine::NodePool>().Find(group) == nullptr)
      ++groups[group].removed[TypeOf(*drain.node)];
  }
  for (const auto& [name, change] : groups)
    section.rows.push_back(
        {OrDash(name), CountedTypes(change.added), CountedTypes(change.removed)});
  return section;
}

bool PurchaseList::NoteAssumptions(std::vector<std::string>& notes) const {
  const auto assumed = std::ranges::count_if(purchases_, [&](const planner::Purchase& purchase) {
    return engine::CapacityTypeOf(*purchase.node) == engine::CapacityType::kSpot &&
           cluster_.prices().Of(*purchase.node).assumed;
  });
  if (assumed == 0) return false;
  notes.push_back(fmt::format(
      "{} assumed to cost {} of the on-demand price. Give --node-types a column `spot_price`.",
      api::Counted(assumed, "spot node to buy is", "spot nodes to buy are"),
      Percent(cluster_.prices().spot_share, 1)));
  return true;
}

void PurchaseList::AddTo(View& view, bool wide) const {
  if (purchases_.empty()) return;
  const Figure total = Total();
  view.headline += fmt::format(" That takes {}, for {}.",
                               api::Counted(purchases_.size(), "new node"), total.value);
  view.figures.insert(view.figures.begin(), total);
  view.sections.insert(view.sections.begin(), List(wide));
}

void PurchaseList::MarkIn(Drawing& drawing) const {
  for (Drawing::Node& drawn : drawing.nodes) {
    drawn.bought = cluster_.node(drawn.index).for_sale;
    if (drawn.bought) drawn.status = "Bought";
  }
}

}  // namespace stowage::report
