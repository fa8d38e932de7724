// The search works on two levels. This one proposes another set of bins, which costs less and in
// sum has the room. Squeeze then finds out whether the items really fit.
#include "fleet/optimise.h"

#include <cmath>
#include <limits>
#include <numeric>
#include <optional>

#include "fleet/bound.h"
#include "fleet/squeeze.h"

namespace stowage::fleet {
namespace {

/// This close to the bound, it only looks briefly for a way with fewer evictions.
constexpr double kNearEnough = 0.004;
constexpr std::size_t kBriefly = 1'000'000;
/// It stops after this much work without a gain, for each pair of items.
constexpr std::size_t kPatience = 500;
/// How far one step may typically lead uphill, in prices of an average bin.
constexpr double kLeeway = 0.02;
/// How much of a bin's value counts against its price, in most attempts.
constexpr double kCredit = 0.7;
/// Bins may give way to ones that are this much dearer, if those are of better value.
constexpr double kMostDearer = 1.3;
constexpr std::size_t kEffortOfAnAttempt = 200'000;
constexpr std::size_t kEffortForAnItem = 300;
/// An attempt is the best of up to this many proposals, each of which changes a few bins.
constexpr double kMostProposals = 128;
constexpr std::size_t kMostBins = 4;

struct Proposal {
  std::vector<Index> closed_bins;
  std::vector<Index> opened_sites;
  double merit = 0;
};

class Optimiser {
 public:
  Optimiser(const Model& model, std::size_t effort)
      : model_(model), effort_(effort), failures_(model.sites.size()) {
    std::iota(by_value_.begin(), by_value_.end(), 0);
    std::ranges::stable_sort(by_value_, std::greater(), [&](Index site) { return ValueOf(site); });
  }

  Solution Run() {
    PlaceTheRest();
    Keep();
    std::size_t last_gain = Work();
    while (Work() < std::min(effort_, last_gain + Patience()) && !closable_.empty()) {
      const double before = best_cost_;
      const std::optional<Proposal> proposal = Choose();
      const bool too_bold = proposal && !Attempt(*proposal);
      boldness_ = std::clamp(boldness_ * (too_bold ? 0.9 : 1.3), 0.05, 1.0);
      if (best_cost_ < before) last_gain = Work();
    }
    return best_;
  }

 private:
  std::size_t Work() const { return work_ + squeeze_.work(); }
  std::size_t Patience() const {
    const std::size_t items = model_.items.size() + 32;
    const bool near = best_price_ <= appraisal_.bound * (1 + kNearEnough);
    return std::min(kPatience * items * items, near ? kBriefly : effort_);
  }
  const Site& SiteOf(Index bin) const { return model_.sites[packing_.bin(bin).site]; }

  /// Gives a bin to each item that has none, opening the best value for what is left.
  void PlaceTheRest() {
    std::vector<Index> items;
    Amounts left{};
    for (Index item = 0; item < std::ssize(model_.items); ++item) {
      if (packing_.BinOf(item) != kNone) continue;
      items.push_back(item);
      left = left + model_.items[item].size;
    }
    squeeze_.SortLargestFirst(items);
    for (const Index item : items) {
      if (!squeeze_.Drop(item, false)) {
        if (const Index site = BestValue(item, left); site != kNone)
          packing_.Move(item, packing_.Open(site));
      }
      left = left - model_.items[item].size;
    }
  }

  Index BestValue(Index item, const Amounts& demand) const {
    Index best = kNone;
    double least = std::numeric_limits<double>::max();
    for (Index site = packing_.existing(); site < std::ssize(model_.sites); ++site) {
      const Amounts& room = packing_.RoomOf(site);
      if (!packing_.Admits(item, site) || !Covers(room, model_.items[item].size) ||
          !KeepsToLimits({{}, {site}}))
        continue;
      double share = 1;
      for (std::size_t r = 0; r < kResources; ++r) {
        if (demand[r] > 0 && room[r] > 0) share = std::min(share, room[r] / demand[r]);
      }
      if (model_.sites[site].price / share < least)
        std::tie(best, least) = std::pair(site, model_.sites[site].price / share);
    }
    return best;
  }

  void Keep() {
    packing_.Commit();
    closable_.clear();
    spare_.clear();
    for (const Index bin : packing_.open_bins()) {
      if (!SiteOf(bin).required) closable_.push_back(bin);
    }
    for (const Index site : by_value_) {
      if (site >= packing_.existing() || !packing_.bin(site).open) spare_.push_back(site);
    }
    work_ += model_.sites.size();
    if (packing_.cost() > best_cost_ * (1 - 1e-9)) return;
    best_cost_ = packing_.cost();
    best_price_ = packing_.price();
    best_ = packing_.ToSolution();
  }

  /// What the search lowers from step to step. Prices alone are too steep a landscape, since a bin
  /// of better value gains nothing until another can go. So part of each bin's value is taken off.
  double BurdenOf(Index site) const {
    return model_.sites[site].price - credit_ * appraisal_.sites[site];
  }
  double Burden() const {
    double burden = packing_.cost();
    for (const Index bin : packing_.open_bins())
      burden -= credit_ * appraisal_.sites[packing_.bin(bin).site];
    return burden;
  }

  /// For one bin at random: the cheapest site that takes just its items, if that pays.
  std::optional<Proposal> PlainSwap() {
    const Index index = dice_.Among(closable_);
    const Packing::Bin& bin = packing_.bin(index);
    const Amounts load = packing_.RoomOf(bin.site) + bin.excess;
    double least = SiteOf(index).price * (1 - kLeeway);
    for (const Index item : bin.items)
      least -= model_.items[item].home == index ? model_.eviction_cost : 0;
    std::optional<Proposal> best;
    work_ += spare_.size() / 4;
    for (const Index site : spare_) {
      const Amounts& room = packing_.RoomOf(site);
      const auto admits = [&](Index item) { return model_.admits[model_.items[item].kind][site]; };
      if (model_.sites[site].price >= least || !Covers(room, load) ||
          !std::ranges::all_of(bin.items, admits))
        continue;
      Proposal swap = {{index}, {site}};
      if (!KeepsToLimits(swap) ||
          !KeepsSpare(swap, packing_.free_room() + room - packing_.RoomOf(bin.site)))
        continue;
      least = model_.sites[site].price;
      best = std::move(swap);
    }
    credit_ = leeway_ = 0;
    return best;
  }

  /// The best of a few proposals at random.
  std::optional<Proposal> Choose() {
    if (auto plain = dice_.Chance(0.25) ? PlainSwap() : std::nullopt) return plain;
    // Room elsewhere is of no use to an item that may not go there, as in another zone.
    must_open_ = !spare_.empty() && dice_.Chance(0.3);
    credit_ = dice_.Chance(0.75) ? kCredit : 0;
    leeway_ = -std::log(dice_.Share()) * kLeeway * packing_.price() /
              static_cast<double>(closable_.size());
    const Amounts reserve = Reserve();
    std::optional<Proposal> best;
    auto left = static_cast<std::size_t>(std::pow(kMostProposals, dice_.Share()));
    for (std::size_t tries = 40 * std::min(left, closable_.size()); left > 0 && tries > 0;
         --tries) {
      std::optional<Proposal> proposal = Propose(reserve);
      if (!proposal) continue;
      --left;
      if (!best || proposal->merit > best->merit) best = std::move(proposal);
    }
    return best;
  }

  /// The free room that a proposal must leave. No packing is perfect, and the more attempts fail,
  /// the more is left of the scarcest resource, and as many items' worth of the others.
  Amounts Reserve() {
    const Amounts& weights = squeeze_.weights();
    double items = std::numeric_limits<double>::max();
    for (std::size_t r = 0; r < kResources; ++r) {
      if (weights[r] > 0) items = std::min(items, packing_.free_room()[r] * weights[r]);
    }
    items *= dice_.Chance(0.4) ? 0 : 1.1 * (1 - boldness_ * dice_.Share());
    Amounts reserve{};
    for (std::size_t r = 0; r < kResources; ++r)
      reserve[r] = weights[r] > 0 ? items / weights[r] : 0;
    return reserve;
  }

  std::optional<Proposal> Propose(const Amounts& reserve) {
    work_ += 20;
    Proposal proposal;
    Amounts room = packing_.free_room();
    double budget = leeway_;
    double gain = leeway_;
    double failures = 0;
    for (std::size_t count = 1 + dice_.Below(1 + dice_.Below(kMostBins)); count > 0; --count) {
      const Index bin = PickWasteful();
      if (std::ranges::count(proposal.closed_bins, bin) > 0) continue;
      proposal.closed_bins.push_back(bin);
      room = room - packing_.RoomOf(packing_.bin(bin).site);
      budget += SiteOf(bin).price * kMostDearer;
      gain += BurdenOf(packing_.bin(bin).site);
      failures += failures_[packing_.bin(bin).site];
      for (const Index item : packing_.bin(bin).items) {
        if (model_.items[item].home == bin) gain -= model_.eviction_cost;
      }
    }
    while (!Covers(room, reserve) || (must_open_ && proposal.opened_sites.empty())) {
      const Index site = PickSite(proposal, reserve - room, budget);
      const auto site_of = [&](Index bin) { return packing_.bin(bin).site; };
      if (site == kNone || proposal.opened_sites.size() == kMostBins ||
          std::ranges::count(proposal.closed_bins, site, site_of) > 0)
        return std::nullopt;
      proposal.opened_sites.push_back(site);
      room = room + packing_.RoomOf(site);
      budget -= model_.sites[site].price;
      gain -= BurdenOf(site);
      failures += failures_[site];
    }
    if (gain < 0 || !KeepsToLimits(proposal) || !KeepsSpare(proposal, room)) return std::nullopt;
    proposal.merit = gain / (1 + failures * failures);
    return proposal;
  }

  Index PickWasteful() {
    const auto waste = [&](Index bin) {
      double held = 0;
      for (const Index item : packing_.bin(bin).items) held += appraisal_.items[item];
      return 1 - held / (SiteOf(bin).price + 1e-12);
    };
    Index best = dice_.Among(closable_);
    for (std::size_t rivals = dice_.Below(1 + closable_.size() / 32); rivals > 0; --rivals) {
      const Index rival = dice_.Among(closable_);
      ++work_;
      if (waste(rival) > waste(best)) best = rival;
    }
    return best;
  }

  /// Of a few sites, mostly of good value: the cheapest that makes up for all that is lacking, or
  /// else the best value. Half the time, they must admit one of the displaced items.
  Index PickSite(const Proposal& proposal, const Amounts& lacking, double budget) {
    const std::vector<Index>& displaced = packing_.bin(dice_.Among(proposal.closed_bins)).items;
    if (spare_.empty() || displaced.empty()) return kNone;
    const Index item = dice_.Among(displaced);
    const bool direct = (must_open_ && proposal.opened_sites.empty()) || dice_.Chance(0.5);
    Index any = kNone;
    Index cheapest = kNone;
    for (std::size_t tries = 1 + dice_.Below(48); tries > 0; --tries, ++work_) {
      const Index site = spare_[dice_.Below(1 + dice_.Below(spare_.size()))];
      const double price = model_.sites[site].price;
      if (price > budget || (direct && !packing_.Admits(item, site)) ||
          (site < packing_.existing() && std::ranges::count(proposal.opened_sites, site) > 0))
        continue;
      if (direct && !Covers(packing_.RoomOf(site), model_.items[item].size)) continue;
      if (any == kNone || ValueOf(site) > ValueOf(any)) any = site;
      if (Covers(packing_.RoomOf(site), lacking) &&
          (cheapest == kNone || price < model_.sites[cheapest].price))
        cheapest = site;
    }
    return cheapest != kNone && dice_.Chance(0.7) ? cheapest : any;
  }

  double ValueOf(Index site) const {
    return appraisal_.sites[site] / (model_.sites[site].price + 1e-12);
  }

  bool KeepsToLimits(const Proposal& proposal) const {
    for (std::size_t i = 0; i < model_.limits.size(); ++i) {
      double change = 0;
      for (const Index bin : proposal.closed_bins) change -= SiteOf(bin).usage[i];
      for (const Index site : proposal.opened_sites) change += model_.sites[site].usage[i];
      if (change > 0 && packing_.usage()[i] + change > model_.limits[i]) return false;
    }
    return true;
  }

  bool KeepsSpare(const Proposal& proposal, const Amounts& room) {
    if (!model_.keep_spare) return true;
    work_ += packing_.open_bins().size();
    const auto covered = [&](Index site) { return Covers(room, packing_.RoomOf(site)); };
    return std::ranges::all_of(proposal.opened_sites, covered) &&
           std::ranges::all_of(packing_.open_bins(), [&](Index bin) {
             return std::ranges::count(proposal.closed_bins, bin) > 0 ||
                    covered(packing_.bin(bin).site);
           });
  }

  /// Returns whether the items fitted.
  bool Attempt(const Proposal& proposal) {
    const double ceiling = Burden() + leeway_;
    std::vector<Index> displaced;
    std::vector<Index> sites;
    for (const Index bin : proposal.closed_bins) {
      sites.push_back(packing_.bin(bin).site);
      while (!packing_.bin(bin).items.empty())
        packing_.Move(displaced.emplace_back(packing_.bin(bin).items.back()), kNone);
      packing_.Close(bin);
    }
    for (const Index site : proposal.opened_sites) packing_.Open(site);
    const std::size_t effort =
        std::min(kEffortOfAnAttempt, kEffortForAnItem * (model_.items.size() + 4));
    const bool fitted = squeeze_.Insert(displaced, effort);
    if (fitted) {
      squeeze_.SendHome();
      if (CloseEmptyBins(displaced) && Burden() <= ceiling) {
        for (double& failures : failures_) failures *= 0.9;
        for (const Index site : proposal.opened_sites) failures_[site] /= 2;
        Keep();
        return true;
      }
    }
    packing_.RollBack(0);
    for (const Index site : sites) {
      if (site < packing_.existing()) ++failures_[site];
    }
    for (const Index site : proposal.opened_sites) failures_[site] += 0.5;
    return fitted;
  }

  /// A bin that the limits need stays open. If it is for sale it needs an item, since nothing is
  /// bought only to stand empty. Returns whether all have one.
  bool CloseEmptyBins(const std::vector<Index>& displaced) {
    const std::vector<Index> open(packing_.open_bins().begin(), packing_.open_bins().end());
    return std::ranges::all_of(open, [&](Index bin) {
      if (!packing_.bin(bin).items.empty() || SiteOf(bin).required) return true;
      const Index site = packing_.bin(bin).site;
      if (KeepsToLimits({{bin}}) &&
          KeepsSpare({{bin}}, packing_.free_room() - packing_.RoomOf(site))) {
        packing_.Close(bin);
        return true;
      }
      const auto lodger = std::ranges::find_if(displaced, [&](Index item) {
        return packing_.bin(packing_.BinOf(item)).items.size() > 1 && packing_.Admits(item, site) &&
               Covers(packing_.RoomOf(site), model_.items[item].size);
      });
      if (!SiteOf(bin).for_sale || lodger == displaced.end()) return !SiteOf(bin).for_sale;
      packing_.Move(*lodger, bin);
      return true;
    });
  }

  const Model& model_;
  const std::size_t effort_;
  const Appraisal appraisal_ = Appraise(model_);
  Dice dice_;
  Packing packing_{model_};
  Squeeze squeeze_{model_, packing_, dice_};
  std::vector<Index> by_value_ = std::vector<Index>(model_.sites.size());
  std::vector<Index> closable_;
  std::vector<Index> spare_;      ///< The sites that can be opened.
  std::vector<double> failures_;  ///< By site: how often attempts with it have lately failed.
  double boldness_ = 1;
  // Of the attempt at hand.
  bool must_open_ = false;
  double credit_ = 0;
  double leeway_ = 0;
  std::size_t work_ = 0;
  Solution best_;
  double best_cost_ = std::numeric_limits<double>::max();
  double best_price_ = 0;
};

}  // namespace

Solution Optimise(const Model& model, std::size_t effort) { return Optimiser(model, effort).Run(); }

}  // namespace stowage::fleet
