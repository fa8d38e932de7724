#include "datasets/engines/builtin/mount/file_tree.h"

#include <algorithm>
#include <utility>

namespace stowage::datasets {
namespace {

const std::string& KeyOf(const Inode& inode) {
  return inode.file ? inode.file->prefix : inode.path;
}

InodeLog::Record RecordOf(const Inode& inode) {
  return {
      inode.id,
      {inode.path, !inode.file, inode.file ? std::optional(inode.file->version) : std::nullopt}};
}

}  // namespace

FileTree::FileTree(WorkerPool& workers, InodeLog log, Duration lifetime, std::int64_t most_names,
                   std::stop_token stop)
    : workers_(workers),
      lifetime_(lifetime),
      stop_(std::move(stop)),
      log_(std::move(log)),
      recent_(most_names) {
  // How often the kernel has looked these up is not known, so they are never forgotten.
  constexpr std::uint64_t kForGood = std::uint64_t{1} << 62;
  inodes_[kRoot] = {std::make_shared<Inode>(kRoot), kForGood};
  for (const auto& [id, entry] : log_.Read()) {
    const auto inode = std::make_shared<Inode>(
        id, entry.name,
        entry.version ? std::optional(File(entry.name, *entry.version)) : std::nullopt);
    inodes_[id] = {inode, kForGood};
    ids_[KeyOf(*inode)] = id;
    last_id_ = std::max(last_id_, id);
  }
  CompactLog();
}

void FileTree::CompactLog() {
  std::vector<InodeLog::Record> records;
  for (const auto& [id, counted] : inodes_) {
    if (id != kRoot) records.push_back(RecordOf(*counted.inode));
  }
  // Of two numbers for one file, the later is in use.
  std::ranges::sort(records, {}, &InodeLog::Record::id);
  log_.Rewrite(records);
}

std::shared_ptr<Inode> FileTree::Find(std::uint64_t id) {
  const std::lock_guard lock(mutex_);
  const auto found = inodes_.find(id);
  return found == inodes_.end() ? nullptr : found->second.inode;
}

Result<std::shared_ptr<Inode>> FileTree::Lookup(const Inode& parent, const std::string& name) {
  if (parent.id == kRoot) {
    if (name != kDataFolder) return Error{ErrorCode::kNotFound};
    const std::lock_guard lock(mutex_);
    return Remember("", std::nullopt);
  }
  const Patience patience{.stop = stop_};
  const std::string path = parent.path + "/" + name;
  const auto folder = STOWAGE_TRY(Fetch(parent.path, patience));
  std::unique_lock lock(mutex_);
  const Entry* listed = FindEntry(folder->state.entries, name);
  if (listed == nullptr) return Error{ErrorCode::kNotFound};
  if (listed->folder) return Remember(path, std::nullopt);
  const std::optional<Version> doubted = listed->version;
  if (doubted) {
    File file(path, *doubted);
    const auto id = ids_.find(file.prefix);
    if (id == ids_.end() || !inodes_.at(id->second).inode->outdated)
      return Remember(path, std::move(file));
  }

  lock.unlock();
  const Result<Entry> entry = workers_.Stat(path, doubted, patience);
  lock.lock();
  Entry* kept = FindEntry(folder->state.entries, name);
  if (!entry) {
    if (kept != nullptr && entry.error().code == ErrorCode::kNotFound) kept->version.reset();
    return entry.error();
  }
  if (kept != nullptr) *kept = *entry;
  auto inode =
      Remember(path, entry->folder ? std::nullopt : std::optional(File(path, *entry->version)));
  inode->outdated = false;
  return inode;
}

void FileTree::Forget(std::uint64_t id, std::uint64_t lookups) {
  const std::lock_guard lock(mutex_);
  const auto found = inodes_.find(id);
  if (found == inodes_.end() || (found->second.lookups -= lookups) > 0) return;
  ids_.erase(KeyOf(*found->second.inode));
  inodes_.erase(found);
  constexpr std::size_t kSlack = 10'000;
  if (log_.size() > 2 * inodes_.size() + kSlack) CompactLog();
}

Result<std::shared_ptr<const Entries>> FileTree::List(const Inode& folder) {
  if (folder.id == kRoot)
    return std::make_shared<const Entries>(Entries{{.name = kDataFolder, .folder = true}});
  const auto fetched = STOWAGE_TRY(Fetch(folder.path, {.stop = stop_}));
  const std::lock_guard lock(mutex_);
  std::shared_ptr<const Entries> entries = fetched->opened.lock();
  if (!entries) fetched->opened = entries = std::make_shared<const Entries>(fetched->state.entries);
  return entries;
}

Result<std::shared_ptr<FileTree::Folder>> FileTree::Fetch(const std::string& path,
                                                          const Patience& patience) {
  std::unique_lock lock(mutex_);
  std::shared_ptr<Folder>& known_folder = folders_[path];
  if (!known_folder) known_folder = std::make_shared<Folder>();
  // It may be forgotten while the lock is not held.
  std::shared_ptr<Folder> held = known_folder;
  Folder& folder = *held;
  recent_.Use(path);
  std::unique_lock fetching(folder.fetching, std::defer_lock);
  if (folder.state.generation == 0) {
    lock.unlock();
    if (!fetching.try_lock_until(patience.deadline)) return Failure("the listing takes too long");
    lock.lock();
  }
  if (Now() < folder.fresh_until) return held;

  // Once there is a listing, one caller checks it without waiting for a lost worker, and the others
  // go on with it meanwhile.
  const std::uint64_t known = folder.state.generation;
  if (known != 0) folder.fresh_until = Now() + lifetime_;
  lock.unlock();
  auto listed = workers_.List(path, known, known == 0 ? patience : Patience{Now(), stop_});
  lock.lock();
  if (!listed && (known == 0 || listed.error().code == ErrorCode::kNotFound ||
                  listed.error().code == ErrorCode::kForbidden)) {
    // The folder has gone or has become private, and its files must not stay within reach.
    if (known != 0) {
      folders_.erase(path);
      recent_.Forget(path);
    }
    return listed.error();
  }
  if (listed && *listed) {
    if (!std::ranges::equal(folder.state.entries, (*listed)->entries, {}, &Entry::name,
                            &Entry::name))
      folder.opened.reset();
    folder.state = std::move(**listed);
    for (const std::string& old : recent_.Keep(path, folder.state.entries.size()))
      folders_.erase(old);
  }
  folder.fresh_until = Now() + lifetime_;
  return held;
}

std::shared_ptr<Inode> FileTree::Remember(const std::string& path, std::optional<File> file) {
  const auto [id, added] = ids_.try_emplace(file ? file->prefix : path, last_id_ + 1);
  Counted& counted = inodes_[id->second];
  if (added) {
    counted.inode = std::make_shared<Inode>(++last_id_, path, std::move(file));
    log_.Append(RecordOf(*counted.inode));
  }
  ++counted.lookups;
  return counted.inode;
}

}  // namespace stowage::datasets
