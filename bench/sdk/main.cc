// Measures an informer and a controller against a real API server: sdk_bench [OBJECTS]

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <mutex>
#include <semaphore>
#include <string>

#include <fmt/format.h>
#include <unistd.h>

#include <stowage/generated/core_v1.h>
#include <stowage/manager.h>
#include <stowage/testing.h>

namespace {

using stowage::Action;
using stowage::Client;
using stowage::Result;
using stowage::k8s::core::v1::ConfigMap;

class Stopwatch {
 public:
  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }
  double cpu_seconds() const { return static_cast<double>(std::clock() - cpu_) / CLOCKS_PER_SEC; }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::clock_t cpu_ = std::clock();
};

double ResidentMib() {
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / (1 << 20);
}

Result<> CreateObjects(const Client& client, int count) {
  constexpr int kInFlight = 100;
  std::counting_semaphore<kInFlight> slots(kInFlight);
  std::atomic<int> failures = 0;
  const Stopwatch watch;
  for (int i = 0; i < count; ++i) {
    slots.acquire();
    const std::string body = fmt::format(
        R"({{"metadata": {{"name": "object-{}", "labels": {{"app": "bench", "shard": "{}"}}}}, "data": {{"text": "{:x<200}"}}}})",
        i, i % 100, "");
    client.SendAsync({"POST", "/api/v1/namespaces/default/configmaps", body},
                     [&](const Result<std::string>& result) {
                       failures += !result;
                       slots.release();
                     });
  }
  for (int i = 0; i < kInFlight; ++i) slots.acquire();
  fmt::print("create     {} objects, {:.0f} a second, {:.0f} us of CPU each\n", count,
             count / watch.seconds(), watch.cpu_seconds() / count * 1e6);
  if (failures > 0)
    return stowage::Failure(fmt::format("{} objects were not created", failures.load()));
  return {};
}

void MeasureSync(const Client& client) {
  const double before = ResidentMib();
  const Stopwatch watch;
  const stowage::Informer<ConfigMap> informer(client, {"default"});
  informer.Start();
  informer.WaitForSync();
  fmt::print("sync       {:.2f} s, {:.2f} s of CPU, {:.0f} MiB", watch.seconds(),
             watch.cpu_seconds(), ResidentMib() - before);
  fmt::print(" for {} objects\n", informer.List().size());
}

/// Times the first `count` reconciles, from when the cache is full.
Result<> MeasureReconciles(const Client& client, int count, int workers, bool write) {
  stowage::Manager manager(client, {.name = "bench", .watch_namespace = "default"});
  const stowage::Api<ConfigMap> api(manager.client());
  std::stop_source stop;
  std::atomic<int> done = 0;
  Stopwatch watch;
  std::once_flag first;
  manager.For<ConfigMap>().Workers(workers).Reconcile(
      [&](const ConfigMap& object) -> Result<Action> {
        std::call_once(first, [&] { watch = {}; });
        if (write) {
          ConfigMap changed = object;
          changed.data["seen"] = "true";
          STOWAGE_TRY(api.Update(changed));
        }
        if (++done == count) {
          fmt::print("reconcile  {:.0f} a second, {} workers, {}\n", count / watch.seconds(),
                     workers, write ? "one update each" : "reading the cache");
          stop.request_stop();
        }
        return Action::AwaitChange();
      });
  return manager.Run(stop.get_token());
}

Result<> Run(int count) {
  if (count <= 0) return stowage::Invalid("usage: sdk_bench [OBJECTS]");
  const auto plane = STOWAGE_TRY(stowage::ControlPlane::Start());
  STOWAGE_TRY(CreateObjects(plane->client(), count));
  MeasureSync(plane->client());
  STOWAGE_TRY(MeasureReconciles(plane->client(), count, 2, false));
  return MeasureReconciles(plane->client(), (count + 9) / 10, 16, true);
}

}  // namespace

int main(int argc, char** argv) {
  const Result<> done = Run(argc > 1 ? std::atoi(argv[1]) : 50'000);
  if (!done) fmt::print(stderr, "{}\n", done.error().message);
  return done ? 0 : 1;
}
