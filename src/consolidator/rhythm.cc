#include "consolidator/rhythm.h"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <span>

namespace stowage::consolidator {
namespace {

using Minutes = Rhythm::Minutes;

constexpr Minutes kHour = 60;
constexpr Minutes kWeek = 7 * Rhythm::kDay;
/// A period is judged by so many minutes, spread over its repetition so far.
constexpr Minutes kSamples = 61;
/// It must leave at most this share of how far demand has strayed from its mean meanwhile.
constexpr double kMostUnexplained = 0.5;

/// A smaller change is noise.
constexpr double kNoticeable = 0.025;
/// The gaps between pods take a smaller rise.
constexpr double kRise = 0.05;

/// The part of a steady change that falls in the nearer half of its span, and in its nearest
/// quarter.
constexpr double kLeastNearer = 0.3;
constexpr double kMostNearer = 0.8;
constexpr double kLeastNearest = 0.1;

/// The change in a minute, over the shortest span in which `change(minutes)` is more than noise and
/// both halves have their part in it.
double SlopeOf(Minutes known, double noise, auto change) {
  for (Minutes span = 4; span <= std::min(known, 2 * kHour); span += span / 4 * 2) {
    const double whole = change(span);
    const double nearer = std::abs(whole) > noise ? change(span / 2) / whole : 0;
    if (nearer > kLeastNearer && nearer < kMostNearer && change(span / 4) / whole > kLeastNearest)
      return whole / static_cast<double>(span);
    // So large a change would have shown as steady, if it were not a step.
    if (std::abs(whole) > 3 * noise) break;
  }
  return 0;
}

}  // namespace

void Rhythm::Add(double demand) {
  if (Known() >= 2 * kWeek + kHour) past_.erase(past_.begin(), past_.begin() + kHour);
  past_.push_back(demand);
}

void Rhythm::Recall(const std::vector<double>& hours) {
  assert(!empty());
  std::vector<double> minutes;
  for (Minutes minute = kHour / 2; minute < std::ssize(hours) * kHour; ++minute) {
    const auto [hour, past_middle] = std::div(minute - kHour / 2, kHour);
    const double share = static_cast<double>(past_middle) / kHour;
    minutes.push_back(hour + 1 < std::ssize(hours)
                          ? std::lerp(hours[hour], hours[hour + 1], share)
                          : std::lerp(hours[hour], past_.front(), 2 * share));
  }
  past_.insert(past_.begin(), minutes.begin(), minutes.end());
}

// From one day or week to the next, demand may also have grown.
double Rhythm::Unexplained(Minutes period) const {
  const Minutes span = std::min(period < kDay ? kDay : kWeek, Known() - period);
  if (span < std::min(period / 8, kHour)) return 1;
  const auto mean = [&](auto of) {
    double sum = 0;
    for (Minutes i = 0; i < kSamples; ++i) sum += of(i * span / kSamples);
    return sum / kSamples;
  };
  const auto change = [&](Minutes ago) { return Ago(ago) - Ago(ago + period); };
  const double usual = mean([&](Minutes ago) { return Ago(ago); });
  const double strays = mean([&](Minutes ago) { return std::abs(Ago(ago) - usual); });
  const double growth = period < kDay ? 0 : mean(change);
  const double error = mean([&](Minutes ago) { return std::abs(change(ago) - growth); });
  return strays > kNoticeable / 2 * usual ? error / strays : 1;
}

std::optional<Minutes> Rhythm::FindPeriod() const {
  std::optional<Minutes> best;
  double least = kMostUnexplained;
  const auto consider = [&](Minutes period) {
    // Any slow change is much like itself a little earlier, and more so the shorter that is.
    if (const double unexplained = Unexplained(period);
        unexplained < least && Unexplained(period / 2) > 2 * unexplained) {
      least = unexplained;
      best = period;
    }
  };
  consider(kDay);
  consider(kWeek);
  if (best) return best;
  for (Minutes period = kHour; period < kDay; period += 1 + period / 200) consider(period);
  return best;
}

Rhythm::Forecast Rhythm::Foresee() const {
  assert(!empty());
  const auto [trough, peak] =
      std::ranges::minmax(std::span(past_).last(static_cast<std::size_t>(std::min(Known(), kDay))));
  const double now = Ago(0);
  const std::optional<Minutes> period = FindPeriod();
  const double trend =
      SlopeOf(Known() - 1, kNoticeable * now, [&](Minutes ago) { return now - Ago(ago); });
  const auto change = [&](Minutes ahead) {
    return period ? Ago(*period - ahead % *period) - Ago(*period)
                  : trend * static_cast<double>(ahead);
  };

  Forecast forecast = {.slope = period ? SlopeOf(*period - 1, kNoticeable * now, change) : trend,
                       .rise = period ? 0 : now - trough,
                       .risen = now - trough,
                       .swing = peak > 0 ? 1 - trough / peak : 0};
  double fallen = 0;
  for (Minutes ahead = 0; ahead < kDay; ++ahead) {
    if (change(ahead) > kRise * now) forecast.until_rise = std::min(forecast.until_rise, ahead);
    if (period) forecast.rise = std::max(forecast.rise, change(ahead));
    const double mirrored = period ? 0 : now - Ago(std::min(ahead, Known() - 1));
    if (now > trough)
      fallen = std::max(fallen, std::max(-change(ahead), mirrored) / (now - trough));
    forecast.fallen.push_back(fallen);
  }
  return forecast;
}

Minutes Rhythm::Forecast::UntilFallen(double share) const {
  return std::ranges::lower_bound(fallen, share) - fallen.begin();
}

}  // namespace stowage::consolidator
