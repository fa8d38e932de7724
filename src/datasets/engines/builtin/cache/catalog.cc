#include "datasets/engines/builtin/cache/catalog.h"

#include <random>
#include <tuple>
#include <utility>
#include <vector>

#include <absl/strings/str_split.h>

#include <stowage/log.h>

#include "api/text.h"
#include "datasets/agent/pace.h"
#include "datasets/engines/builtin/parallel.h"

namespace stowage::datasets {
namespace {

bool SameEntry(const Entry& a, const Entry& b) {
  return a.name == b.name && a.folder == b.folder &&
         (a.version && b.version ? a.version->SameAs(*b.version) : !a.version && !b.version);
}

/// Only a lookup tells whether the file has changed then. For an object that was uploaded in parts,
/// rclone lists an MD5 from its metadata in place of the ETag.
bool DifferInTagAlone(const std::optional<Version>& a, const std::optional<Version>& b) {
  return a && b && a->origin == b->origin && a->size == b->size && a->modified == b->modified &&
         a->tag != b->tag;
}

/// A server that refuses may only have lost its credentials, and what is cached of it stays
/// readable.
bool IsWithdrawn(const Error& error) {
  return error.code == ErrorCode::kNotFound ||
         (error.code == ErrorCode::kForbidden && error.http_status == 0);
}

Error Logged(const char* message, const std::string& path, const Error& error) {
  if (error.code != ErrorCode::kCancelled)
    LogWarning(message, {{"path", path}, {"error", error.message}});
  return error;
}

}  // namespace

Catalog::Catalog(Source& source, BlockStore& store, Limits limits, Duration refresh,
                 std::int64_t most_names)
    : source_(source),
      limits_(std::move(limits)),
      recent_(most_names),
      generation_(std::uint64_t{std::random_device()()} << 32) {
  Restore(store.ReadCatalog());
  saving_ = std::jthread(std::bind_front(&Catalog::KeepSaving, this), std::ref(store));
  stating_ = std::jthread(std::bind_front(&Catalog::StatNewFolders, this));
  refreshing_ = std::jthread(std::bind_front(&Catalog::KeepRefreshing, this), refresh);
}

Flight<FolderState> Catalog::List(const std::string& path, std::uint64_t known, int most) {
  if (const std::lock_guard lock(mutex_); folders_.contains(path)) {
    const FolderState& folder = folders_.at(path);
    recent_.Use(path);
    return Landed<FolderState>(folder.generation == known ? FolderState{known} : folder);
  }
  return listings_.Join(
      path,
      [this, path]() -> Result<FolderState> {
        if (!path.empty()) {
          // Only what a listing has shown is ever asked of an origin.
          const Entry entry = STOWAGE_TRY(Stat(path).get());
          if (!entry.folder) return Error{ErrorCode::kNotFound, "it is not a folder"};
        }
        if (const auto listed = WithRetries(limits_, [&] { return ListOrigin(path); }); !listed)
          return Logged("Cannot list a folder", path, listed.error());
        const std::lock_guard lock(mutex_);
        new_folders_.push_back(path);
        listed_.notify_one();
        const auto found = folders_.find(path);
        if (found == folders_.end()) return Unavailable("the listing was refreshed meanwhile");
        return found->second;
      },
      most);
}

Flight<Entry> Catalog::Stat(const std::string& path, const std::optional<Version>& doubted,
                            int most) {
  const auto is_answer = [doubted](const Result<Entry>& entry) {
    return !entry || entry->folder ||
           (entry->version && !(doubted && doubted->SameAs(*entry->version)));
  };
  if (const std::lock_guard lock(mutex_); !path.empty()) recent_.Use(ParentOf(path));
  if (auto entry = Recall(path); entry && is_answer(*entry)) return Landed(*std::move(entry));
  return stats_.Join(
      path,
      [this, path, is_answer]() -> Result<Entry> {
        auto entry = Recall(path);
        while (!entry) {
          STOWAGE_TRY(List(std::string(ParentOf(path))).get());
          entry = Recall(path);
        }
        if (is_answer(*entry)) return *entry;
        const auto version =
            WithRetries(limits_, [&] { return StatOrigin(path, (*entry)->version); });
        if (!version) return Logged("Cannot look up a file", path, version.error());
        return Entry{.name = (*entry)->name, .version = *version};
      },
      most);
}

Flight<void> Catalog::Refresh() {
  return refreshes_.Join("", [this] { return RefreshAll(limits_.stop); });
}

std::optional<Result<Entry>> Catalog::Recall(const std::string& path) {
  const std::lock_guard lock(mutex_);
  const auto folder = folders_.find(ParentOf(path));
  if (folder == folders_.end()) return std::nullopt;
  if (const Entry* entry = FindEntry(folder->second.entries, NameOf(path))) return *entry;
  return Error{ErrorCode::kNotFound, "its folder does not list it"};
}

/// Returns the entries as the origin gave them. Versions that it did not give, or that are in
/// doubt, stay as they were.
Result<Entries> Catalog::ListOrigin(const std::string& path) {
  Entries listed = STOWAGE_TRY(source_.List(path, limits_)).entries;
  Entries entries = listed;
  const std::lock_guard lock(mutex_);
  FolderState& folder = folders_[path];
  for (std::size_t i = 0; i < listed.size(); ++i) {
    const Entry* before = FindEntry(folder.entries, listed[i].name);
    if (before == nullptr || listed[i].folder) continue;
    if (DifferInTagAlone(before->version, listed[i].version)) listed[i].version.reset();
    if (!listed[i].version) entries[i].version = before->version;
  }
  if (folder.generation == 0 || !std::ranges::equal(entries, folder.entries, &SameEntry))
    Keep(path, std::move(entries));
  return listed;
}

void Catalog::Keep(const std::string& path, Entries entries) {
  for (const std::string& old : recent_.Keep(path, entries.size())) folders_.erase(old);
  folders_[path] = {++generation_, std::move(entries)};
}

Result<Version> Catalog::StatOrigin(const std::string& path, const std::optional<Version>& known) {
  Result<Version> version = source_.Stat(path, known, limits_);
  if (!version && !IsWithdrawn(version.error())) return version;
  // A file that is missing keeps its name until the folder's listing agrees.
  const Entry now{.name = std::string(NameOf(path)),
                  .version = version ? std::optional(*version) : std::nullopt};
  const std::lock_guard lock(mutex_);
  const auto folder = folders_.find(ParentOf(path));
  Entry* entry = folder == folders_.end() ? nullptr : FindEntry(folder->second.entries, now.name);
  if (entry != nullptr && !entry->folder && !SameEntry(*entry, now)) {
    *entry = now;
    folder->second.generation = ++generation_;
  }
  return version;
}

/// Asks once for the version of each file in `entries` that has none.
void Catalog::StatFiles(const std::string& path, const Entries& entries,
                        const std::stop_token& stop) {
  std::vector<std::string> files;
  for (const Entry& entry : entries) {
    if (!entry.folder && !entry.version) files.push_back(path + "/" + entry.name);
  }
  // An origin that is down is not asked for every file.
  std::atomic<std::size_t> faults_in_a_row = 0;
  std::ignore = InParallel(files.size(), [&](std::size_t i) -> Result<> {
    const auto entry = Recall(files[i]);
    if (stop.stop_requested() || !entry) return Error{ErrorCode::kCancelled};
    const auto version = StatOrigin(files[i], *entry ? (*entry)->version : std::nullopt);
    if (version || version.error().code != ErrorCode::kUnavailable) {
      faults_in_a_row = 0;
    } else if (++faults_in_a_row > kParallelRequests) {
      return version.error();
    }
    return {};
  });
}

/// So that most readers need not wait for a file's version, one request after another.
void Catalog::StatNewFolders(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (listed_.wait(lock, stop, [this] { return !new_folders_.empty(); })) {
    const std::string path = std::move(new_folders_.front());
    new_folders_.pop_front();
    const Entries entries = folders_.contains(path) ? folders_.at(path).entries : Entries();
    lock.unlock();
    StatFiles(path, entries, stop);
    lock.lock();
  }
}

Result<> Catalog::RefreshAll(const std::stop_token& stop) {
  std::vector<std::string> paths;
  {
    const std::lock_guard lock(mutex_);
    for (const auto& folder : folders_) paths.push_back(folder.first);
  }
  Result<> outcome;
  // Parents come first, so a folder that has gone from its parent's listing is dropped.
  for (const std::string& path : paths) {
    if (stop.stop_requested()) return Error{ErrorCode::kCancelled, "stopped"};
    if (const std::lock_guard lock(mutex_); !folders_.contains(path)) continue;
    const auto entry = Recall(path);
    const auto listed = path.empty() || (entry && *entry && (*entry)->folder)
                            ? ListOrigin(path)
                            : Error{ErrorCode::kNotFound};
    if (listed) {
      StatFiles(path, *listed, stop);
    } else if (IsWithdrawn(listed.error()) && listed.error().http_status == 0) {
      const std::lock_guard lock(mutex_);
      folders_.erase(path);
      recent_.Forget(path);
    } else {
      outcome = Logged("Cannot refresh a folder", path, listed.error()).In(api::Quoted(path + "/"));
    }
  }
  return outcome;
}

/// Begins at once, since what was restored may be old.
void Catalog::KeepRefreshing(const std::stop_token& stop, Duration interval) {
  for (Duration rest{}; client::SleepFor(rest, stop);) {
    const Pace pace;
    std::ignore = RefreshAll(stop);
    rest = pace.Rest(interval, 10);
  }
}

/// The text has a paragraph for each folder: its path as an entry, and then its entries.
void Catalog::Restore(std::string_view text) {
  for (const auto paragraph :
       absl::StrSplit(absl::string_view(text.data(), text.size()), "\n\n", absl::SkipEmpty())) {
    auto entries = DecodeEntries({paragraph.data(), paragraph.size()});
    if (!entries || entries->empty()) return;
    const std::string path = entries->front().name;
    entries->erase(entries->begin());
    Keep(path, *std::move(entries));
  }
}

void Catalog::KeepSaving(const std::stop_token& stop, BlockStore& store) {
  constexpr std::chrono::milliseconds kLeastRest(500);
  std::uint64_t saved = 0;
  bool failing = false;
  for (Duration rest = kLeastRest; client::SleepFor(rest, stop);) {
    const Pace pace;
    std::string text;
    {
      const std::lock_guard lock(mutex_);
      if (std::exchange(saved, generation_) == generation_ || folders_.empty()) continue;
      for (const auto& [path, folder] : folders_)
        text +=
            EncodeEntries({{.name = path, .folder = true}}) + EncodeEntries(folder.entries) + "\n";
    }
    const bool kept = store.PutCatalog(text);
    if (!std::exchange(failing, !kept) && !kept)
      LogWarning("The listings do not fit in the cache, so a restart will need the origins");
    rest = pace.Rest(kLeastRest, 50);
  }
}

}  // namespace stowage::datasets
