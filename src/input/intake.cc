#include "input/intake.h"

#include <algorithm>
#include <iterator>
#include <memory>
#include <thread>

#include "kube/last_pod.h"

namespace stowage::input {
namespace {

constexpr std::size_t kBatchBytes = 1 << 20;

std::size_t MostBatchesAtOnce() {
  static const std::size_t kMost = std::clamp(std::thread::hardware_concurrency(), 2U, 8U);
  return kMost;
}

}  // namespace

void Intake::Expect(kube::TypeName type) {
  if (type == open_.type) return;
  Launch(std::launch::deferred);
  open_.type = std::move(type);
}

Result<> Intake::Add(std::string_view json, kube::Position position) {
  position.serial = count_++;
  open_.text += json;
  open_.ends.emplace_back(open_.text.size(), std::move(position));
  if (open_.text.size() >= kBatchBytes) {
    // With both policies, a process that may start no thread decodes on this one.
    Launch(std::launch::async | std::launch::deferred);
    open_.text.reserve(kBatchBytes + kBatchBytes / 8);
    if (progress_) progress_(count_);
  }
  while (running_.size() > MostBatchesAtOnce()) STOWAGE_TRY(MergeOldest());
  return {};
}

Result<> Intake::Drain() {
  Launch(std::launch::deferred);
  while (!running_.empty()) STOWAGE_TRY(MergeOldest());
  return {};
}

Result<> Intake::SettleUntyped(const kube::TypeName& type, bool in_folder) {
  Expect(type);
  for (const kube::Record& item : std::exchange(untyped_, {})) {
    STOWAGE_TRY(Add(item.text, {.origin = item.origin, .in_folder = in_folder, .was_item = true}));
  }
  Expect({});
  return {};
}

void Intake::GiveUpFile(const Error& cause) {
  untyped_.clear();
  Expect({});
  inventory_.Warn({"broken", cause.message + "; skipped, since it holds no kind that is read"});
}

Result<kube::Reading> Intake::Decode(const Batch& batch, const kube::DecodeContext& shared) {
  kube::JsonDocument document;
  kube::LastPod last_pod;
  const kube::DecodeContext context{document, shared.parts, shared.needs, shared.default_namespace,
                                    nullptr,  &last_pod};
  kube::Reading reading;
  reading.records.reserve(batch.ends.size());
  std::size_t start = 0;
  for (const auto& [end, position] : batch.ends) {
    const std::string_view json = std::string_view(batch.text).substr(start, end - start);
    start = end;
    const Result<> read = kube::ReadObject(json, batch.type, position, context, reading);
    if (read) continue;
    if (!position.origin.live()) return read.error();
    reading.warnings.push_back(
        {"unreadable " + batch.type.kind, read.error().message + "; left out"});
  }
  return reading;
}

void Intake::Launch(std::launch policy) {
  if (open_.ends.empty()) return;
  open_.text.append(kube::JsonDocument::kPadding, ' ');
  const auto batch = std::make_shared<const Batch>(std::exchange(open_, {.type = open_.type}));
  running_.push_back(
      std::async(policy, [batch, &context = context_] { return Decode(*batch, context); }));
}

Result<> Intake::MergeOldest() {
  Result<kube::Reading> result = running_.front().get();
  running_.pop_front();
  if (!result) {
    // Only the first error is of interest.
    running_.clear();
    open_ = {};
    return result.error();
  }
  for (kube::Warning& warning : result->warnings) inventory_.Warn(std::move(warning));
  if (inventory_.unread().size() < kube::kMaxObjects)
    std::ranges::move(result->unread, std::back_inserter(inventory_.unread()));
  std::ranges::move(result->untyped, std::back_inserter(untyped_));
  if (untyped_.size() > kube::kMaxObjects) {
    return Invalid(untyped_.front().origin.Locate("kind is required in every Kubernetes object"));
  }
  for (kube::Record& record : result->records) STOWAGE_TRY(inventory_.Add(std::move(record)));
  return {};
}

}  // namespace stowage::input
