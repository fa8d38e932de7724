#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <future>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <stowage/result.h>

#include "snapshot/inventory.h"
#include "snapshot/record.h"

namespace stowage::snapshot {

/// Decodes objects in batches on other threads, while the caller reads on, and adds them to an
/// inventory in their order. Borrows its arguments. Not thread-safe.
class Intake {
 public:
  /// `progress` is told how many objects have come.
  Intake(const DecodeContext& context, Inventory& inventory,
         std::function<void(std::size_t)> progress)
      : context_(context), inventory_(inventory), progress_(std::move(progress)) {}

  /// The type of the objects to come that state none.
  void Expect(TypeName type);
  /// An error may be about an earlier object.
  Result<> Add(std::string_view json, Position position);
  /// Waits until all objects so far are in the inventory.
  Result<> Drain();
  /// After `Drain`, reads the items that stated no type as `type`.
  Result<> SettleUntyped(const TypeName& type, bool in_folder);
  /// After an error, makes a warning of it and gets ready for the next file.
  void GiveUpFile(const Error& cause);

  std::size_t count() const { return count_; }

 private:
  struct Batch {
    TypeName type;
    std::string text;
    std::vector<std::pair<std::size_t, Position>> ends;  // Of each object in `text`.
  };

  static Result<Reading> Decode(const Batch& batch, const DecodeContext& shared);
  void Launch(std::launch policy);
  Result<> MergeOldest();

  const DecodeContext& context_;
  Inventory& inventory_;
  std::function<void(std::size_t)> progress_;
  Batch open_;
  std::deque<std::future<Result<Reading>>> running_;
  std::vector<Record> untyped_;
  std::size_t count_ = 0;
};

}  // namespace stowage::snapshot
