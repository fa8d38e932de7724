#include "pricing/ledger.h"

#include <csignal>
#include <random>
#include <set>
#include <sstream>

#include <fmt/format.h>

#include "api/csv.h"
#include "api/file.h"
#include "client/json_access.h"
#include "consolidator/leases.h"
#include "e2e/consolidation/fixture.h"
#include "e2e/offline/browser.h"
#include "runtime/host.h"
#include "world/property.h"

namespace stowage::test {
namespace {

Arguments StatusSince(const char* span) {
  return {"status", "--kubeconfig", plane->kubeconfig(), "--since", span};
}

/// A CPU costs a dollar a second.
class Savings : public Consolidation {
 protected:
  /// When a node came or went: after the first, and booked by the second.
  using Window = std::pair<Time, Time>;

  void Start() {
    Run({},
        {"--prices", plane->folder().Write("ledger.yaml", "resources: {cpu: 3600, memory: 0}")});
  }
  static pricing::Ledger Stored() {
    return Must(pricing::Ledger::Parse(Must(consolidator::LoadDocument(
        plane->client(), {"kube-system", "stowage"}, consolidator::kLedgerDocument))));
  }
  /// Adds or deletes one node, and waits until the ledger has that.
  void Change(const std::function<void()>& change) {
    const Time before = runtime::WallClock();
    change();
    const auto nodes =
        static_cast<double>(client::ArrayAt(stage_.Get("/api/v1/nodes"), {"items"}).size());
    pricing::Ledger ledger;
    ASSERT_TRUE(Eventually([&] { return (ledger = Stored()).rates().node_hours == nodes; }));
    windows_.emplace_back(before, ledger.until());
    recorded_.push_back(ledger.rates().saved / 3600);
  }
  void Delete(const std::string& node) const {
    Must(plane->client().Send({"DELETE", "/api/v1/nodes/" + node}));
  }

  /// The saving a second after each node that came or went, from the API server's history alone.
  std::vector<double> SavingsAfter(const std::string& version) const {
    std::istringstream history(Must(plane->client().Send(
        {.path = "/api/v1/nodes?watch=true&timeoutSeconds=1&resourceVersion=" + version})));
    std::set<std::string> moved_from;
    std::vector<double> savings;
    double freed = 0;
    double grown = 0;
    for (std::string line; std::getline(history, line);) {
      const boost::json::value event = Must(api::ParseJson(line));
      const std::string name = TextAt(event, "/object/metadata/name");
      const std::string mark = TextAt(event, "/object/metadata/annotations/stowage.dev~1drain");
      if (mark.find("Evicting") != std::string::npos) moved_from.insert(name);
      if (TextAt(event, "/type") == "MODIFIED") continue;
      const double price = std::stod(TextAt(event, "/object/status/allocatable/cpu"));
      if (TextAt(event, "/type") == "ADDED") {
        grown += price;
      } else if (moved_from.contains(name)) {
        freed = (savings.empty() ? 0 : savings.back()) + price;
        grown = 0;
      } else {
        grown -= price;
      }
      savings.push_back(freed - std::clamp(grown, 0.0, freed));
    }
    return savings;
  }

  std::vector<Window> windows_;
  std::vector<double> recorded_;
};

TEST_F(Savings, EqualThoseThatTheApiServersHistoryGives) {
  AddLastingNode("target", "6");
  AddLastingNode("theirs", "1");
  AddNodes({"large"}, "5");
  AddNodes({"small"}, "3");
  AddNodes({"empty"}, "2");
  Deploy({"web", {"large", "large"}});
  Deploy({"api", {"small", "small"}});
  AwaitSteadyState(4);
  stage_.Patch("/api/v1/nodes/theirs", "spec: {unschedulable: true}");
  const std::string version = TextAt(stage_.Get("/api/v1/nodes"), "/metadata/resourceVersion");
  Start();
  for (const char* node : {"large", "small", "empty"}) ASSERT_TRUE(Reaches(node, "Drained"));

  Change([&] { Delete("theirs"); });
  Change([&] { Delete("empty"); });
  Change([&] { Delete("large"); });
  Change([&] {
    stowage_->Signal(SIGKILL);
    Delete("small");
    Start();
  });
  for (const char* name : {"burst", "peak"}) {
    Change([&] {
      AddLastingNode(name, "5");
      stage_.AddPod(name, "4", fmt::format("spec: {{nodeName: {}}}", name));
    });
  }
  for (const char* name : {"peak", "burst"}) {
    Change([&] {
      stage_.DeletePod(name);
      Delete(name);
    });
  }
  const std::vector<double> savings = SavingsAfter(version);
  ASSERT_THAT(savings, ElementsAre(0, 0, 5, 8, 3, 0, 3, 8));
  EXPECT_THAT(recorded_, ::testing::Pointwise(::testing::DoubleNear(1e-6), savings));

  // Only the moment of each change within its window is unknown.
  stowage_.reset();
  const Time until = Stored().until();
  double least = 0;
  double most = 0;
  for (std::size_t i = 0; i < savings.size(); ++i) {
    const double step = savings[i] - (i == 0 ? 0 : savings[i - 1]);
    const double early = step * std::chrono::duration<double>(until - windows_[i].first).count();
    const double late = step * std::chrono::duration<double>(until - windows_[i].second).count();
    least += std::min(early, late);
    most += std::max(early, late);
  }
  const boost::json::value total = StowageJson(StatusSince("90d")).at("ledger").at("total");
  EXPECT_THAT(
      total.at("saved").to_number<double>(),
      ::testing::AllOf(::testing::Gt(0), ::testing::Ge(least - 0.01), ::testing::Le(most + 0.01)));
  EXPECT_EQ(total.at("removedNodes"), 2);
  EXPECT_EQ(total.at("evictions"), 4);
  EXPECT_THAT(Stowage(StatusSince("1h")).out,
              ::testing::ContainsRegex("/web-[^ ]+ +Deployment [^ ]+ .* to free node large"));
}

/// So many days up to last midnight, of observing and then enforcing, with a daily rhythm,
/// purchases and an outage.
pricing::Ledger RandomLedger(std::uint32_t seed, int days) {
  using Role = pricing::Reading::Role;
  std::mt19937 random(seed);
  pricing::Ledger ledger;
  std::deque<std::string> uids;
  pricing::Reading reading = {.time = std::chrono::floor<std::chrono::days>(runtime::WallClock()) -
                                      std::chrono::days(days) + std::chrono::minutes(1)};
  std::vector<pricing::Reading::Node>& nodes = reading.nodes;
  const int steps = days * 96;
  for (int step = 0; step < steps; ++step) {
    reading.time += std::chrono::minutes(15);
    if (step * 10 / steps == 6) continue;
    reading.observing = step < steps / 3;
    const std::size_t wanted =
        (reading.observing ? 40 : 26) + (step % 96 > 48 ? 2 + step / 96 * 7 % 5 : 0);
    std::erase_if(nodes, [](const auto& node) { return node.role == Role::kEmptied; });
    for (auto& node : nodes) node.role = Role::kNone;
    while (nodes.size() < wanted) {
      nodes.push_back({uids.emplace_back(std::to_string(uids.size())),
                       {},
                       {.metered = 0.2 + static_cast<double>(random() % 100) / 200},
                       !reading.observing && random() % 9 == 0 ? Role::kBought : Role::kNone});
    }
    if (nodes.size() > wanted && reading.observing) nodes.pop_back();
    if (nodes.size() > wanted && !reading.observing) {
      nodes.back().role = Role::kEmptied;
      ledger.Enter({reading.time, "shop/</script><img src=x>", "Deployment shop/web",
                    "Evicted to free node a; a place is held on b"});
    }
    reading.cpus = 150 + static_cast<double>(random() % 40);
    reading.gib = 4 * reading.cpus;
    reading.would_save = reading.observing ? 6.5 : 0;
    ledger.Enter(reading, {});
  }
  return ledger;
}

using LedgerViews = Consolidation;

void StoreLedger(const std::string& text) {
  Must(consolidator::StoreDocument(plane->client(), {"kube-system", "stowage"},
                                   consolidator::kLedgerDocument, text));
}

TEST_F(LedgerViews, ALedgerThatIsMissingOrDamagedIsAnErrorAndNoRowOfZeros) {
  for (const auto& [text, cause] :
       {std::pair("", "no ledger is stored"), std::pair("{", "cannot be read")}) {
    StoreLedger(text);
    for (const char* format : {"table", "json", "csv", "html"}) {
      const Outcome outcome = Stowage(StatusSince("1d") + Arguments{"-o", format});
      EXPECT_EQ(outcome.code, 1) << format;
      EXPECT_EQ(outcome.out, "");
      EXPECT_THAT(outcome.err, HasSubstr(cause));
    }
  }
}

TEST_F(LedgerViews, TimeWithoutARecordIsNamedBesideTheFigures) {
  StoreLedger(RandomLedger(1, 10).Format());
  EXPECT_THAT(Stowage(StatusSince("20d")).out,
              ::testing::ContainsRegex("Another 24.[23] hours of that time have no record"));
  EXPECT_THAT(Stowage(StatusSince("48h")).out, ::testing::Not(HasSubstr("no record")));
}

TEST_F(LedgerViews, ThePageAndTheCsvHoldTheNumbersOfTheJson) {
  EXPECT_THAT(Stowage(StatusSince("yesterday")).err, HasSubstr("like 90s, 1h30m or 7d"));
  const std::string check =
      Must(api::ReadFile(SourcePath("tests/e2e/consolidation/ledger_check.js")));
  ForSeeds(2, [&](std::uint32_t seed) {
    const bool by_day = seed % 2 == 0;
    StoreLedger(RandomLedger(seed, by_day ? 95 : 1).Format());
    const Arguments command = StatusSince(by_day ? "100d" : "71h");
    boost::json::value ledger = StowageJson(command).at("ledger");
    const boost::json::array& periods = ledger.at("periods").as_array();
    ASSERT_GT(periods.size(), 4);

    const auto csv = api::ParseCsv(Stowage(command + Arguments{"-o", "csv"}).out);
    ASSERT_EQ(csv.size(), periods.size() + 1);
    ASSERT_EQ(csv[0].fields.size(), periods[0].as_object().size());
    for (std::size_t row = 0; row < periods.size(); ++row) {
      for (std::size_t i = 1; i < csv[0].fields.size(); ++i) {
        EXPECT_NEAR(std::stod(csv[row + 1].fields[i]),
                    periods[row].at(csv[0].fields[i]).to_number<double>(), 1e-6);
      }
    }

    ledger.as_object().erase("lastEvictions");
    EXPECT_THAT(Browse(Stowage(command + Arguments{"-o", "html"}).out,
                       fmt::format("const ledger = {};{}", api::ToJson(ledger), check)),
                ::testing::AllOf(HasSubstr(">No flaw<"), HasSubstr("shop/&lt;/script&gt;")));
  });
}

}  // namespace
}  // namespace stowage::test
