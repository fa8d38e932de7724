#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace stowage {

/// Handles to one time series each. They are cheap to copy and to use, thread-safe, and valid
/// for as long as their `Metrics`.
class Counter {
 public:
  void Add(double amount = 1) const;

 private:
  friend class Metrics;
  explicit Counter(void* series) : series_(series) {}
  void* series_;
};

class Gauge {
 public:
  void Set(double value) const;
  void Add(double amount) const;

 private:
  friend class Metrics;
  explicit Gauge(void* series) : series_(series) {}
  void* series_;
};

class Histogram {
 public:
  void Observe(double value) const;

 private:
  friend class Metrics;
  explicit Histogram(void* series) : series_(series) {}
  void* series_;
};

/// A set of Prometheus metrics. Asking twice for the same name and labels gives the same series.
/// A malformed name, or one name for two types, throws `std::invalid_argument`. Thread-safe.
class Metrics {
 public:
  using LabelValues = std::map<std::string, std::string>;

  Metrics();
  ~Metrics();

  Counter GetCounter(const std::string& name, const std::string& help,
                     const LabelValues& labels = {});
  Gauge GetGauge(const std::string& name, const std::string& help, const LabelValues& labels = {});
  Histogram GetHistogram(const std::string& name, const std::string& help,
                         const std::vector<double>& buckets, const LabelValues& labels = {});

  /// In Prometheus's text format, with the process's CPU time and resident memory.
  std::string Render() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// `count` bucket bounds, from `first`, each `factor` times the one before.
std::vector<double> ExponentialBuckets(double first, double factor, int count);

}  // namespace stowage
