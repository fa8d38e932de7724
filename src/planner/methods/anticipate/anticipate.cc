#include "planner/methods/anticipate/anticipate.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <string_view>
#include <tuple>
#include <vector>

#include "packing/search.h"
#include "planner/payback.h"

namespace stowage::planner {
namespace {

using packing::Index;

/// Room is kept for what the rise brings in so many times the lead of a purchase.
constexpr double kLeadsKept = 3;
/// The pods of a swing stay about so many times as long as it takes to rise and to fall.
constexpr double kStayOfASwing = 1;

class Anticipation {
 public:
  Anticipation(Problem& problem, const Translation& translation)
      : problem_(problem), translation_(translation), rise_(problem.request.outlook->rise) {
    for (TenantId pod = 0; pod < std::ssize(problem.tenants); ++pod) {
      if (problem.tenants[pod].passing) samples_.push_back(pod);
    }
    std::ranges::stable_sort(samples_, std::greater(), [&](TenantId pod) {
      return problem.tenants[pod].subject.pod->created;
    });
  }

  std::optional<Purchase> Run() {
    if (samples_.empty()) return std::nullopt;
    const std::vector<Index> seats = Seat(Count(rise_.soon * kLeadsKept));
    const bool is_short = std::ranges::count(seats, packing::kNone) > 0;
    engine::NodeSet needed = is_short ? Reach() : engine::NodeSet();
    for (const Index seat : seats) {
      if (seat != packing::kNone) needed.Add(seat);
    }
    for (const engine::NodeIndex node : needed &= problem_.candidates) {
      if (GoesAnyway(problem_, node)) continue;
      problem_.candidates.Remove(node);
      problem_.hindered[node] = {&kRisingDemand, "has room that rising demand is about to take"};
    }
    if (!is_short || !problem_.policy.buy_ahead) return std::nullopt;
    const std::vector<Index> first = Seat(Count(rise_.soon));
    const auto unseated = std::ranges::find(first, packing::kNone);
    if (unseated == first.end()) return std::nullopt;
    return Choose(SampleAt(static_cast<std::size_t>(unseated - first.begin())));
  }

 private:
  TenantId SampleAt(std::size_t position) const { return samples_[position % samples_.size()]; }
  double SizeOf(TenantId pod) const {
    return problem_.cluster.prices().Of(problem_.tenants[pod].subject.replacement->requests);
  }
  double MeanSize() const {
    double size = 1e-9;
    for (const TenantId pod : samples_) size += SizeOf(pod);
    return size / static_cast<double>(samples_.size());
  }
  std::size_t Count(double demand) const {
    return std::min(static_cast<std::size_t>(demand / MeanSize()) + 1, problem_.tenants.size());
  }

  /// The nodes on which any of the swing's pods may run.
  engine::NodeSet Reach() const {
    engine::NodeSet nodes;
    for (const TenantId pod : samples_) {
      const engine::PodId like = problem_.tenants[pod].replacement.id();
      if (const auto eligible = problem_.ProfileOf(like).Eligible(like)) nodes |= **eligible;
    }
    return nodes;
  }

  /// The demand that one node should take. Each node leaves a gap for as long as the pods stay,
  /// and a larger one stands part empty while it fills and again while it empties.
  double Lot() const {
    return std::min(std::sqrt(kStayOfASwing * MeanSize() * rise_.whole), rise_.left);
  }

  /// The node that each of so many further replicas would get, like the latest that came.
  std::vector<Index> Seat(std::size_t count) const {
    packing::Model model = translation_.model;
    model.types.resize(translation_.slots);
    const auto known = std::ssize(model.items);
    for (packing::Item& item : model.items) {
      if (item.home != packing::kNone) item.freedom = packing::Item::Freedom::kFixed;
    }
    for (std::size_t i = 0; i < count; ++i) {
      const packing::Item& sample = translation_.model.items[SampleAt(i)];
      packing::TypeSet admits = model.type_sets[sample.admits];
      if (problem_.receivers.Has(sample.home)) admits.Add(sample.home);
      model.items.push_back(
          {sample.size, packing::kNone, static_cast<Index>(model.type_sets.size())});
      model.type_sets.push_back(std::move(admits));
    }
    const packing::Solution solution = packing::Optimise(model, 0);
    return {solution.bin_of_item.begin() + known, solution.bin_of_item.end()};
  }

  /// The offering for that pod and those that follow it, in the zone that has had the fewest.
  std::optional<Purchase> Choose(TenantId first) const {
    const packing::Model& model = translation_.model;
    packing::Amounts mean{};
    std::map<std::string_view, double> by_zone;
    const auto zone_of = [](const engine::Node& node) {
      return node.labels.Get(engine::kZoneLabel).value_or("");
    };
    for (const TenantId pod : samples_) {
      mean = mean + model.items[pod].size;
      by_zone[zone_of(problem_.cluster.node(problem_.tenants[pod].subject.source))] += SizeOf(pod);
    }
    for (double& amount : mean) amount /= static_cast<double>(samples_.size());

    const double most = std::max(std::min(rise_.soon, rise_.left), Lot()) / MeanSize();
    const pricing::Offering* best = nullptr;
    std::tuple<std::int32_t, double, double> least;
    for (std::size_t i = 0; i < translation_.offerings.size(); ++i) {
      const auto type = static_cast<Index>(translation_.slots + i);
      const packing::Amounts& room = model.types[type].room;
      if (!model.type_sets[model.items[first].admits].Has(type) ||
          !Covers(room, model.items[first].size))
        continue;
      double pods = most;
      for (std::size_t r = 0; r < packing::kResources; ++r)
        pods = mean[r] > 0 ? std::min(pods, std::max(room[r] / mean[r] - 0.5, 0.5)) : pods;
      const pricing::Offering& offering = *translation_.offerings[i];
      const std::tuple key(-offering.weight, offering.price / pods,
                           by_zone[zone_of(*offering.node)]);
      if (best == nullptr || key < least) std::tie(best, least) = std::pair(&offering, key);
    }
    if (best == nullptr) return std::nullopt;
    return Purchase{best->Named("ahead"), best->pool, best->price,
                    problem_.tenants[first].subject.replacement->requests, best->alternatives};
  }

  Problem& problem_;
  const Translation& translation_;
  const Outlook::Rise& rise_;
  std::vector<TenantId> samples_;  // The pods of the swing so far, the youngest first.
};

}  // namespace

std::optional<Purchase> Anticipate(Problem& problem, const Translation& translation) {
  if (!problem.request.outlook ||
      std::min(problem.request.outlook->rise.soon, problem.request.outlook->rise.left) <= 0)
    return std::nullopt;
  return Anticipation(problem, translation).Run();
}

}  // namespace stowage::planner
