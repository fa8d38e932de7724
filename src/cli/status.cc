#include "consolidator/status.h"

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "api/text.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/live.h"
#include "cli/status_report.h"
#include "report/ledger_report.h"
#include "runtime/host.h"

namespace stowage::cli {
namespace {

constexpr std::chrono::days kDefaultLedgerSpan(30);

struct StatusFlags : Installation {
  std::optional<Duration> since;
  std::string output = "table";
};

std::string WhyNoLedger(const consolidator::Status& status, const std::string& lease) {
  // The leader warns of a ledger that it may not store.
  const std::vector<std::string>& causes =
      status.gaps.empty() && status.summary ? status.summary->warnings : status.gaps;
  if (!causes.empty()) return fmt::format("no ledger to show. {}", fmt::join(causes, " "));
  return fmt::format(
      "no ledger is stored for the Lease {}; `stowage run --policy` keeps one, and --lease or "
      "--namespace names another",
      api::Quoted(lease));
}

/// The ledger's view, with what the present adds to it.
report::View WithLedger(report::View present, const report::LedgerReport& ledger) {
  report::View view = ledger.MakeView();
  view.command = present.command;
  view.doubts.insert(view.doubts.end(), present.doubts.begin(), present.doubts.end());
  view.notes.insert(view.notes.begin(), present.headline);
  view.notes.insert(view.notes.end(), present.notes.begin(), present.notes.end());
  return view;
}

Result<std::string> RenderStatus(const StatusFlags& flags) {
  std::optional<Duration> span;
  if (flags.output == "csv" || flags.output == "html") span = kDefaultLedgerSpan;
  if (flags.since) span = flags.since;
  if (span && *span <= Duration()) return Invalid("--since must be longer than 0s");
  const Client client = STOWAGE_TRY(Client::Connect(flags.client));
  const Time now = runtime::WallClock();
  const auto status = STOWAGE_TRY(consolidator::ReadStatus(client, flags.leader, now));
  std::optional<report::LedgerReport> ledger;
  if (span) {
    // Zeros would pass for a record in which nothing was spent.
    if (status.ledger.empty()) return Failure(WhyNoLedger(status, flags.leader.name));
    ledger.emplace(status.ledger, now, *span);
  }

  if (flags.output == "csv") {
    for (const std::string& gap : status.gaps) PrintWarning(gap);
    return ledger->Csv();
  }
  if (flags.output == "json" || flags.output == "yaml") {
    boost::json::object data = StatusData(status, now);
    if (ledger) data["ledger"] = ledger->Data();
    return flags.output == "json" ? api::ToPrettyJson(data) : api::ToYaml(data);
  }
  report::View view = StatusView(status, now);
  if (ledger) view = WithLedger(std::move(view), *ledger);
  if (flags.output == "html") return report::LayOutPage(view);
  const auto format = flags.output == "wide" ? report::Format::kWide : report::Format::kTable;
  return report::LayOutText(view, {format, WantsColor(stdout), TerminalWidth()});
}

}  // namespace

Command StatusCommand() {
  const auto flags = std::make_shared<StatusFlags>();
  return {
      .name = "status",
      .summary = "Show what a running Stowage is doing, what blocks it, and what it has saved",
      .details =
          "It only lists nodes, leases and NodeClaims.\n"
          "\n"
          "Examples:\n"
          "  stowage status --since 24h\n"
          "  stowage status --since 90d -o html > savings.html",
      .flags = flags->Flags(
          {{"--since", &flags->since,
            "Show the cost and the saving over that time; 30d by default for csv and html",
            "DURATION"},
           {"-o,--output",
            &flags->output,
            "The format",
            "",
            {"table", "wide", "json", "yaml", "csv", "html"}}}),
      .run = [flags](const Context& /*context*/) -> Result<Exit> {
        STOWAGE_TRY(Print(STOWAGE_TRY(RenderStatus(*flags))));
        return Exit::kDone;
      },
  };
}

}  // namespace stowage::cli
