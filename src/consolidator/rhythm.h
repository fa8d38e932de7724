#pragma once

#include <cstddef>
#include <optional>
#include <vector>

namespace stowage::consolidator {

/// A cluster's demand, minute by minute, and what follows from it for the coming day. The unit of
/// demand is the caller's.
class Rhythm {
 public:
  using Minutes = std::ptrdiff_t;
  static constexpr Minutes kDay = Minutes{24} * 60;

  /// For the minute that has just passed. Two weeks are kept.
  void Add(double demand);
  /// What came before the first minute: the mean of each hour, the earliest first.
  void Recall(const std::vector<double>& hours);
  bool empty() const { return past_.empty(); }
  Minutes Known() const { return std::ssize(past_); }

  /// What is expected, from now on.
  struct Forecast {
    double slope = 0;           ///< The change in a minute, if that is more than noise.
    double rise = 0;            ///< From now to the next peak.
    double risen = 0;           ///< From the last day's trough to now.
    double swing = 0;           ///< The share of the last day's peak that was above its trough.
    Minutes until_rise = kDay;  ///< By enough that spare room would be needed.
    /// For each minute, the share of the way down to that trough that demand has gone by then. It
    /// never falls.
    std::vector<double> fallen;

    /// Until demand has gone that share of the way.
    Minutes UntilFallen(double share) const;
  };
  /// From what followed a week, a day or a shorter cycle ago, where that has been a good guide.
  /// Otherwise from the trend, and demand is taken to go on for as long again as it has so far.
  Forecast Foresee() const;

 private:
  double Ago(Minutes minutes) const { return past_.rbegin()[minutes]; }
  double Unexplained(Minutes period) const;
  std::optional<Minutes> FindPeriod() const;

  std::vector<double> past_;
};

}  // namespace stowage::consolidator
