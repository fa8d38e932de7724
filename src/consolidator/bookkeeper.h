#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "consolidator/executor.h"
#include "consolidator/summary.h"
#include "consolidator/upload.h"
#include "pricing/ledger.h"

namespace stowage::consolidator {

/// Keeps the ledger for one term as leader. It stores nothing until it has read what earlier
/// leaders stored. Borrows the world.
class Bookkeeper {
 public:
  explicit Bookkeeper(World& world) : world_(world), upload_(world, kLedgerDocument) {}

  void NoteNodesChanged() { nodes_changed_ = true; }
  /// What the last plan would take off the hourly invoice.
  void NotePlanned(double saving) { planned_saving_ = saving; }
  /// After each step of the executor.
  void Follow(const State& state, const Observed& observed, const std::vector<Notice>& notices);

  /// As an inbox has it. Empty but for the first call after the ledger has come.
  std::vector<double> TakePastDemand(const Observed& observed);

  /// Whether the ledger is still on its way.
  bool IsLoading() const { return !loaded_->ledger && loaded_->failure.empty(); }
  /// Fills in the ledger's part.
  void Describe(Summary& summary) const;

 private:
  struct Loaded {
    std::optional<pricing::Ledger> ledger;
    std::string failure;
    std::optional<Instant> next_try = Instant();  // Absent while one is under way.
  };

  void Load();

  World& world_;
  Upload upload_;
  const std::shared_ptr<Loaded> loaded_ = std::make_shared<Loaded>();
  std::optional<double> planned_saving_;
  std::map<std::string, pricing::Reading::Role> roles_;  // By node, at the last reading.
  Instant next_reading_;
  bool nodes_changed_ = false;
  bool has_given_past_ = false;
  bool has_evictions_ = false;  // That are not stored yet.
  bool urgent_ = false;         // It has changed in a way that the next leader could not work out.
};

}  // namespace stowage::consolidator
