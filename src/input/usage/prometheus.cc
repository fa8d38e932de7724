// The store sums up each hour, so that a container's two weeks come as a thousand figures.

#include "input/usage/prometheus.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <optional>
#include <set>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <fmt/format.h>

#include "api/json.h"
#include "api/text.h"
#include "client/json_access.h"
#include "client/url.h"
#include "usage/sampler.h"

namespace stowage::input {
namespace {

using usage::Hour;
using usage::HourIndex;

/// How many figures an answer should hold, which bounds the memory at both ends.
constexpr std::size_t kFiguresInPiece = 100'000;
constexpr HourIndex kLongestPiece = 2 * usage::kDay;
constexpr std::int64_t kSecondsInHour = 3600;

enum class Measure { kCpuNow, kCpuPeak, kCpuMean, kMemory, kOomKill };

/// Each label as a matcher, with a comma before it.
Result<std::string> MatchersOf(const std::vector<std::string>& labels) {
  std::string matchers;
  for (const std::string& label : labels) {
    const std::string name = label.substr(0, label.find('='));
    if (name.empty() || name == label || absl::ascii_isdigit(name.front()) ||
        !std::ranges::all_of(name, [](char c) { return absl::ascii_isalnum(c) || c == '_'; })) {
      return Invalid(fmt::format("--usage-label takes NAME=VALUE, not {}", api::Quoted(label)));
    }
    matchers += fmt::format(",{}=", name);
    api::AppendJsonString(matchers, label.substr(name.size() + 1));
  }
  return matchers;
}

// A restart leaves two series for a while, as does a second scraper, so they are never summed. The
// container "" is the pod's total, and "POD" its sandbox.
std::string QueryFor(Measure measure, std::string_view matchers, std::int64_t seconds) {
  constexpr std::string_view kMax = "max by (namespace, pod, container) ";
  const std::string of = fmt::format(R"(container!="",container!="POD"{})", matchers);
  if (measure == Measure::kMemory) {
    return fmt::format("{}(max_over_time(container_memory_working_set_bytes{{{}}}[{}s]))", kMax, of,
                       seconds);
  }
  if (measure == Measure::kOomKill) {
    // The reason stays for as long as the pod does. It is old if it was there before, and no
    // restart has followed. The last sample before a range may be five minutes older.
    const std::string reason = fmt::format(
        R"(kube_pod_container_status_last_terminated_reason{{reason="OOMKilled",{}}})", of);
    return fmt::format(
        "{0}(max_over_time({1}[{3}s])) > 0 unless ({0}({1} offset {3}s) > 0 and "
        "{0}(changes(kube_pod_container_status_restarts_total{{{2}}}[{4}s])) == 0)",
        kMax, reason, of, seconds, seconds + 300);
  }
  // irate serves where five minutes hold fewer than two samples. Before Prometheus 3 a range holds
  // both of its ends, so it is a second short.
  const std::string counter = fmt::format("container_cpu_usage_seconds_total{{{}}}", of);
  std::string rate = fmt::format("{0}(rate({1}[5m]) or irate({1}[15m]))", kMax, counter);
  if (measure == Measure::kCpuNow) return rate;
  return fmt::format("{}_over_time(({})[{}s:5m])", measure == Measure::kCpuPeak ? "max" : "avg",
                     rate, std::max<std::int64_t>(seconds - 1, 1));
}

std::int64_t SecondsOf(Time time) {
  return std::chrono::floor<std::chrono::seconds>(time.time_since_epoch()).count();
}

/// Whole hours, or what has passed of one.
struct Piece {
  HourIndex first = 0;
  HourIndex last = 0;
  std::int64_t seconds = kSecondsInHour;
};

struct Point {
  HourIndex hour = 0;
  double value = 0;
};

std::vector<Point> PointsOf(const boost::json::value& series, const Piece& piece) {
  std::vector<Point> points;
  for (const boost::json::value& entry : client::ArrayAt(series, {"values"})) {
    const boost::json::array& pair = client::ArrayAt(entry);
    if (pair.size() != 2 || !pair[0].is_number() || !pair[1].is_string()) continue;
    const double hour = std::ceil(pair[0].to_number<double>() / kSecondsInHour) - 1;
    const boost::json::string& text = pair[1].get_string();
    double value = 0;
    if (hour >= static_cast<double>(piece.first) && hour <= static_cast<double>(piece.last) &&
        absl::SimpleAtod({text.data(), text.size()}, &value))
      points.push_back({static_cast<HourIndex>(hour), value});
  }
  return points;
}

class PrometheusSource final : public UsageSource {
 public:
  PrometheusSource(PrometheusClient client, std::string matchers)
      : client_(std::move(client)), matchers_(std::move(matchers)) {}

  Result<> Read(const usage::Owners& owners, Time now, usage::Usage& usage,
                const std::stop_token& stop) override {
    const Reading reading = {owners, usage, stop};
    const HourIndex current = SecondsOf(now) / kSecondsInHour;
    // The last whole hour is read again, for the samples that came late.
    const HourIndex first = std::max(current - usage::kTwoWeeks, read_until_.value_or(0) - 1);
    // The latest hour goes first and alone, to learn how many series there are.
    HourIndex hours = 1;
    for (HourIndex last = current - 1; last >= first;) {
      const Piece piece = {std::max(last - hours + 1, first), last};
      const std::size_t series = STOWAGE_TRY(ReadPiece(piece, reading));
      const auto fitting =
          static_cast<HourIndex>(kFiguresInPiece / std::max<std::size_t>(series, 1));
      hours = std::clamp<HourIndex>(fitting, 1, std::min(4 * hours, kLongestPiece));
      last = piece.first - 1;
    }
    if (const Piece begun = {current, current, SecondsOf(now) % kSecondsInHour};
        begun.seconds > 0) {
      STOWAGE_TRY(ReadPiece(begun, reading));
      STOWAGE_TRY(ReadPresent(begun, now, reading));
    }
    read_until_ = current;
    return {};
  }

  void Restart() override { read_until_.reset(); }
  Kind kind() const override { return Kind::kHistory; }

 private:
  struct Reading {
    const usage::Owners& owners;
    usage::Usage& usage;
    const std::stop_token& stop;
  };

  Result<boost::json::array> Ask(Measure measure, const Piece& piece, const Reading& reading) {
    return client_.QueryRange(
        fmt::format("query={}&start={}&end={}&step={}",
                    client::Escape(QueryFor(measure, matchers_, piece.seconds)),
                    piece.first * kSecondsInHour + piece.seconds,
                    piece.last * kSecondsInHour + piece.seconds, kSecondsInHour),
        reading.stop);
  }

  /// Calls `visit(recorder, points, pod)` for each series that is some workload's.
  template <typename Visit>
  static void ForEachSeries(const boost::json::array& answer, const Piece& piece,
                            const Reading& reading, Visit visit) {
    for (const boost::json::value& series : answer) {
      const auto label = [&](std::string_view name) {
        return client::TextAt(series, {"metric", name});
      };
      const usage::Owners::Match match = reading.owners.Find(label("namespace"), label("pod"));
      if (match.workload == nullptr) continue;
      usage::Recorder recorder(reading.usage, match, label("container"));
      visit(recorder, PointsOf(series, piece), match.pod);
    }
  }

  /// Returns the most series that an answer had.
  Result<std::size_t> ReadPiece(const Piece& piece, const Reading& reading) {
    std::size_t most = STOWAGE_TRY(ReadPeaks(piece, reading));
    for (const Measure measure : {Measure::kCpuMean, Measure::kMemory, Measure::kOomKill}) {
      if (measure == Measure::kCpuMean && piece.seconds < kSecondsInHour) continue;
      const boost::json::array answer = STOWAGE_TRY(Ask(measure, piece, reading));
      most = std::max(most, answer.size());
      ForEachSeries(answer, piece, reading, [&](auto& recorder, const auto& points, const auto*) {
        for (const auto& [hour, value] : points) {
          if (measure == Measure::kCpuMean)
            recorder.Add(hour, {.cpu_mean = Hour::Millicores(value)});
          if (measure == Measure::kMemory) recorder.Add(hour, {.memory = Hour::Mebibytes(value)});
          if (measure == Measure::kOomKill) recorder.AddOomKill(hour);
        }
      });
    }
    return most;
  }

  // A pod started in an hour if it says so, or if the store has others and not it in the hour
  // before. So that hour is read too.
  Result<std::size_t> ReadPeaks(const Piece& piece, const Reading& reading) {
    const Piece wider = {piece.first - (piece.seconds == kSecondsInHour ? 1 : 0), piece.last,
                         piece.seconds};
    const boost::json::array answer = STOWAGE_TRY(Ask(Measure::kCpuPeak, wider, reading));
    std::set<HourIndex> covered;
    for (const boost::json::value& series : answer) {
      if (std::ssize(covered) > wider.last - wider.first) break;
      for (const Point& point : PointsOf(series, wider)) covered.insert(point.hour);
    }
    ForEachSeries(
        answer, wider, reading, [&](auto& recorder, const auto& points, const engine::Pod* pod) {
          const bool tells = pod != nullptr && pod->started;
          for (std::size_t i = 0; i < points.size(); ++i) {
            const auto [hour, value] = points[i];
            if (hour < piece.first) continue;
            const bool is_new = i == 0 || points[i - 1].hour != hour - 1;
            const std::int32_t peak = Hour::Millicores(value);
            // A start that runs on into the next hour is still one start.
            if (tells && *pod->started < usage::EndOf(hour) &&
                usage::IsStarting(*pod, usage::EndOf(hour - 1))) {
              recorder.Add(usage::HourOf(*pod->started + Duration(1)), {.cpu_start = peak});
            } else if (is_new && covered.contains(hour - 1)) {
              recorder.Add(hour, {.cpu_start = peak});
            } else {
              recorder.Add(hour, {.cpu_peak = peak});
            }
          }
        });
    return answer.size();
  }

  // After a rollout every pod is in its first hour, and a rise must not wait for that to end.
  Result<> ReadPresent(const Piece& piece, Time now, const Reading& reading) {
    ForEachSeries(STOWAGE_TRY(Ask(Measure::kCpuNow, piece, reading)), piece, reading,
                  [&](auto& recorder, const auto& points, const engine::Pod* pod) {
                    if (pod == nullptr || usage::IsStarting(*pod, now)) return;
                    for (const auto& [hour, value] : points)
                      recorder.Add(hour, {.cpu_peak = Hour::Millicores(value)});
                  });
    return {};
  }

  PrometheusClient client_;
  const std::string matchers_;
  std::optional<HourIndex> read_until_;
};

}  // namespace

Result<std::unique_ptr<UsageSource>> OpenPrometheus(const PrometheusOptions& options) {
  std::string matchers = STOWAGE_TRY(MatchersOf(options.labels));
  return std::make_unique<PrometheusSource>(STOWAGE_TRY(PrometheusClient::Make(options)),
                                            std::move(matchers));
}

}  // namespace stowage::input
