#include <ctime>
#include <fstream>

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>
#include <unistd.h>

#include <stowage/metrics.h>

namespace stowage {
namespace {

std::vector<prometheus::MetricFamily> ProcessMetrics() {
  prometheus::ClientMetric cpu;
  cpu.counter.value = static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
  double size = 0;
  double resident_pages = 0;
  std::ifstream("/proc/self/statm") >> size >> resident_pages;
  prometheus::ClientMetric memory;
  memory.gauge.value = resident_pages * static_cast<double>(sysconf(_SC_PAGESIZE));
  return {{"process_cpu_seconds_total", "CPU time used.", prometheus::MetricType::Counter, {cpu}},
          {"process_resident_memory_bytes",
           "Resident memory.",
           prometheus::MetricType::Gauge,
           {memory}}};
}

}  // namespace

void Counter::Add(double amount) const {
  static_cast<prometheus::Counter*>(series_)->Increment(amount);
}
void Gauge::Set(double value) const { static_cast<prometheus::Gauge*>(series_)->Set(value); }
void Gauge::Add(double amount) const {
  static_cast<prometheus::Gauge*>(series_)->Increment(amount);
}
void Histogram::Observe(double value) const {
  static_cast<prometheus::Histogram*>(series_)->Observe(value);
}

struct Metrics::State {
  prometheus::Registry registry;
};

Metrics::Metrics() : state_(std::make_unique<State>()) {}
Metrics::~Metrics() = default;

Counter Metrics::GetCounter(const std::string& name, const std::string& help,
                            const LabelValues& labels) {
  return Counter(
      &prometheus::BuildCounter().Name(name).Help(help).Register(state_->registry).Add(labels));
}

Gauge Metrics::GetGauge(const std::string& name, const std::string& help,
                        const LabelValues& labels) {
  return Gauge(
      &prometheus::BuildGauge().Name(name).Help(help).Register(state_->registry).Add(labels));
}

Histogram Metrics::GetHistogram(const std::string& name, const std::string& help,
                                const std::vector<double>& buckets, const LabelValues& labels) {
  auto& family = prometheus::BuildHistogram().Name(name).Help(help).Register(state_->registry);
  return Histogram(&family.Add(labels, buckets));
}

std::string Metrics::Render() const {
  const prometheus::TextSerializer serializer;
  return serializer.Serialize(state_->registry.Collect()) + serializer.Serialize(ProcessMetrics());
}

std::vector<double> ExponentialBuckets(double first, double factor, int count) {
  std::vector<double> bounds;
  for (int i = 0; i < count; ++i, first *= factor) bounds.push_back(first);
  return bounds;
}

}  // namespace stowage
