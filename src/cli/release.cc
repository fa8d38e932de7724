#include "consolidator/release.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <fmt/format.h>

#include <stowage/client.h>

#include "api/text.h"
#include "cli/commands.h"
#include "cli/console.h"

namespace stowage::cli {
namespace {

struct ReleaseFlags {
  ClientOptions client;
  bool dry_run = false;
};

Result<Exit> RunRelease(const ReleaseFlags& flags) {
  const Client client = STOWAGE_TRY(Client::Connect(flags.client));
  const std::vector<consolidator::Leftover> leftovers =
      STOWAGE_TRY(consolidator::FindLeftovers(client));
  if (leftovers.empty()) STOWAGE_TRY(Print("No node carries a mark of a drain.\n"));

  Exit exit = Exit::kDone;
  for (const auto& [name, outcome, undo] : leftovers) {
    const Result<> undone = flags.dry_run ? Result<>() : undo();
    if (undone) {
      STOWAGE_TRY(Print(fmt::format("{} {}{}\n", api::Printable(name), outcome,
                                    flags.dry_run ? " (dry run)" : "")));
    } else if (undone.error().code != ErrorCode::kNotFound) {
      PrintError(undone.error().In(name).message);
      exit = Exit::kFailed;
    }
  }
  return exit;
}

}  // namespace

Command ReleaseCommand() {
  const auto flags = std::make_shared<ReleaseFlags>();
  return {
      .name = "release",
      .summary = "Undo all that consolidation left on nodes, pods and NodeClaims",
      .details =
          "Stop `stowage run --policy` first, or set its policy's mode to Observe; otherwise it\n"
          "drains the nodes again.\n"
          "\n"
          "Examples:\n"
          "  stowage release --dry-run\n"
          "  stowage release --context production",
      .flags =
          {
              {"--kubeconfig", &flags->client.kubeconfig,
               "By default $KUBECONFIG, ~/.kube/config or the pod's account", "FILE"},
              {"--context", &flags->client.context, "The kubeconfig's context to use", "NAME"},
              {"--dry-run", &flags->dry_run, "Name what would be undone, and change nothing"},
          },
      .run = [flags](const Context& /*context*/) { return RunRelease(*flags); },
  };
}

}  // namespace stowage::cli
