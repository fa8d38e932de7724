#include "consolidator/policy_source.h"

#include <system_error>
#include <utility>

#include "api/file.h"
#include "api/text.h"

namespace stowage::consolidator {

Result<config::PolicyFile> PolicySource::Load() {
  if (overrides_.unneeded_time.value_or(Duration()) < Duration()) {
    return Invalid("--scale-down-unneeded-time must not be negative");
  }
  const double threshold = overrides_.utilization_threshold.value_or(0);
  if (const bool in_range = threshold >= 0 && threshold <= 1; !in_range) {
    return Invalid("--scale-down-utilization-threshold must be from 0 to 1, such as 0.5");
  }
  std::error_code ignored;
  can_change_ = std::filesystem::is_regular_file(path_, ignored);
  loaded_ = seen_ = STOWAGE_TRY(api::ReadFile(path_));
  return Parse(*loaded_);
}

std::optional<Result<config::PolicyFile>> PolicySource::Poll() {
  if (!can_change_) return std::nullopt;
  const Result<std::string> bytes = api::ReadFile(path_);
  const std::optional<std::string> content = bytes ? std::optional(*bytes) : std::nullopt;
  if (std::exchange(seen_, content) != content || content == loaded_) return std::nullopt;
  loaded_ = content;
  return Parse(bytes);
}

Result<config::PolicyFile> PolicySource::Parse(const Result<std::string>& bytes) const {
  if (!bytes) return bytes.error();
  const std::string name = api::Printable(path_.string());
  Result<config::PolicyFile> file = config::ParsePolicy(*bytes);
  if (!file) return file.error().In(name);
  for (std::string& warning : file->warnings) warning.insert(0, name + ": ");

  if (overrides_.unneeded_time) file->policy.consolidate_after = overrides_.unneeded_time;
  for (moves::PoolPolicy& pool : file->policy.pools) {
    if (overrides_.unneeded_time && pool.consolidate_after)
      pool.consolidate_after = overrides_.unneeded_time;
  }
  if (overrides_.utilization_threshold) {
    for (const char* resource : {"cpu", "memory"}) {
      file->policy.thresholds[resource] = *overrides_.utilization_threshold * 100;
    }
  }
  return file;
}

}  // namespace stowage::consolidator
