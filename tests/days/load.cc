#include "days/load.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <random>
#include <vector>

#include <fmt/format.h>

namespace stowage::consolidator {
namespace {

/// How long a HorizontalPodAutoscaler waits before it scales down.
constexpr std::size_t kStabilizationMinutes = 5;
constexpr Duration kBetweenJobs = 8min;
constexpr int kWaves = 6;

class Player {
 public:
  Player(const Load& load, Duration setup, Timeline& timeline, Model& model)
      : load_(load), setup_(setup), timeline_(timeline), model_(model), random_(load.seed) {}

  void Run() {
    std::vector<std::string> rolled;
    for (int i = 0; i < load_.services; ++i) {
      const bool scales = i % 2 == 0 && load_.shape != Load::Shape::kFlat;
      const bool rolls = load_.churns && i % 4 != 3;
      const int cpu = Among({500, 750, 1000, 1500, 2000});
      const int replicas = Among({2, 3, 3, 4, 6});
      App app = Sized(fmt::format("{}-{}", scales || rolls ? "service" : "steady", i), cpu,
                      cpu * Among({2, 3, 4}), replicas);
      if (i % 3 == 0) Spread(app);
      if (Share() < 0.5) app.max_unavailable = 1;
      if (scales) Scale(app);
      if (rolls) rolled.push_back(app.name);
      Deploy(std::move(app));
    }
    for (int i = 0; i < load_.services * 7 / 4; ++i)
      Deploy(Sized(fmt::format("steady-tool-{}", i), Among({50, 100, 200}), 256, 1));
    for (int i = 0; i < load_.services / 6; ++i) {
      App pinned = Sized(fmt::format("steady-pinned-{}", i), Among({200, 500}), 1024, 1);
      pinned.annotations.Set("karpenter.sh/do-not-disrupt", "true");
      Deploy(std::move(pinned));
    }
    for (int i = 0; i < load_.services / 12; ++i) {
      App store = Sized(fmt::format("steady-store-{}", i), Among({1000, 2000}), 7168, 3);
      store.kind = App::Kind::kStatefulSet;
      store.max_unavailable = 1;
      Spread(store);
      Deploy(std::move(store));
    }
    if (load_.churns) Churn(rolled);
  }

 private:
  // The standard's distributions differ between libraries. So does the order of a call's arguments
  // between compilers, so no call draws twice.
  double Share() { return static_cast<double>(random_()) * 0x1p-32; }
  double Between(double least, double most) { return least + (most - least) * Share(); }
  std::size_t Below(std::size_t limit) { return random_() % limit; }
  int Among(std::initializer_list<int> values) { return values.begin()[Below(values.size())]; }
  static Duration Part(Duration whole, double share) {
    return std::chrono::duration_cast<Duration>(whole * share);
  }
  double DaysAt(Duration time) const { return Seconds(time) / Seconds(load_.day); }

  static App Sized(std::string name, int cpu, std::int64_t mib, int replicas) {
    App app = {.name = std::move(name), .replicas = replicas};
    app.shape.requests = {{"cpu", cpu}, {"memory", mib << 20}};
    app.shape.scoring_cpu = cpu;
    app.shape.scoring_memory = mib << 20;
    return app;
  }

  static void Spread(App& app) {
    app.shape.spread = {{.topology_key = std::string(engine::kZoneLabel),
                         .selector = Selector::Of({{"app", app.name}})}};
  }

  void Deploy(App app) {
    const Duration at = setup_ * static_cast<int>(Below(kWaves)) / (kWaves + 1);
    timeline_.After(at, [&model = model_, app = std::move(app)] {
      model.AddApp(app, std::vector<std::string>(static_cast<std::size_t>(app.replicas)));
    });
  }

  void Scale(const App& app) {
    const double shift = Between(-0.04, 0.04);
    const double height = Between(0.8, 1.1);
    double noise = 0;
    Duration burst_until{};
    std::deque<int> wishes;
    int replicas = app.replicas;
    for (Duration time{}; time < load_.length; time += 1min) {
      const double phase = std::fmod(DaysAt(time) + shift + 1, 1);
      const double busy = std::clamp(std::min((phase - 0.12) / 0.15, (0.72 - phase) / 0.2), 0., 1.);
      noise = 0.9 * noise + Between(-0.06, 0.06);
      if (Share() < 1.0 / 240) burst_until = time + Part(1min, Between(5, 45));
      double extra = busy * (height + noise);
      if (load_.shape == Load::Shape::kGrowing) extra = DaysAt(time) / 7 + extra / 4;
      if (load_.shape == Load::Shape::kSpiky) extra = time < burst_until ? 1.5 * height : 0;
      wishes.push_back(static_cast<int>(std::ceil(app.replicas * (1 + std::max(extra, 0.)) - 0.1)));
      if (wishes.size() > kStabilizationMinutes) wishes.pop_front();
      if (std::exchange(replicas, std::ranges::max(wishes)) == std::ranges::max(wishes)) continue;
      timeline_.After(setup_ + time + Part(1min, Share()),
                      [&model = model_, name = app.name, replicas] {
                        model.apps.at(name).replicas = replicas;
                        model.Nudge();
                      });
    }
  }

  void Churn(const std::vector<std::string>& rolled) {
    for (Duration day{}; day < load_.length; day += load_.day) {
      for (int i = 0; i <= load_.services / 8; ++i) {
        const std::string& chosen = rolled[Below(rolled.size())];
        timeline_.After(setup_ + day + Part(load_.day, Between(0.2, 0.65)),
                        [&model = model_, name = chosen] {
                          ++model.apps.at(name).revision;
                          model.Nudge();
                        });
      }
    }
    for (std::int64_t i = 0; i < load_.length / kBetweenJobs; ++i) {
      const int cpu = Among({500, 1000, 2000});
      const Duration length = Part(1min, Between(2, 12));
      timeline_.After(setup_ + Part(load_.length, Share()),
                      [&model = model_, job = Sized(fmt::format("job-{}", i), cpu, 2L * cpu, 1),
                       length] { model.Run(job, length); });
    }
  }

  const Load& load_;
  const Duration setup_;
  Timeline& timeline_;
  Model& model_;
  std::mt19937 random_;
};

}  // namespace

void Play(const Load& load, Duration setup, Timeline& timeline, Model& model) {
  Player(load, setup, timeline, model).Run();
}

}  // namespace stowage::consolidator
