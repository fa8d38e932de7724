#include "datasets/engines/builtin/origin/local_source.h"

#include <algorithm>
#include <array>
#include <climits>
#include <deque>
#include <filesystem>
#include <utility>
#include <vector>

#include <absl/strings/str_split.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include "datasets/agent/descriptor.h"
#include "datasets/agent/protocol.h"

namespace stowage::datasets {
namespace {

/// A local origin above a tier's path must not show other datasets' caches, whose names start
/// with a runtime's UID.
bool IsCacheOfWorker(std::string_view parent, const std::string& name) {
  return NameOf(parent) == kCacheFolder && name.size() >= 36 &&
         std::ranges::all_of(std::array{8, 13, 18, 23}, [&](int at) { return name[at] == '-'; });
}

Error ErrorOfErrno(int number) {
  ErrorCode code = ErrorCode::kUnavailable;
  if (number == ENOENT || number == ENOTDIR) code = ErrorCode::kNotFound;
  if (number == EACCES || number == EPERM) code = ErrorCode::kForbidden;
  return {code, std::system_category().message(number)};
}

class FileBody final : public Body {
 public:
  FileBody(Descriptor file, std::int64_t position) : file_(std::move(file)), position_(position) {}

  Result<std::string> Read(std::size_t size, const Limits& /*limits*/) override {
    std::string bytes(size, '\0');
    const ssize_t got = pread(*file_, bytes.data(), size, position_);
    if (got < 0) return ErrorOfErrno(errno);
    position_ += got;
    bytes.resize(got);
    return bytes;
  }

 private:
  const Descriptor file_;
  std::int64_t position_;
};

/// A file or folder, held by a descriptor that cannot read it.
struct Found {
  Descriptor handle;
  struct stat status = {};

  /// Leads to it whatever has since become of its name.
  std::string path() const { return fmt::format("/proc/self/fd/{}", *handle); }
};

Result<Found> FindIn(int folder, const std::string& name) {
  Found found{Descriptor(openat(folder, name.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC))};
  if (!found.handle || fstat(*found.handle, &found.status) != 0) return ErrorOfErrno(errno);
  return found;
}

Error Private() { return {ErrorCode::kForbidden, "not every user may read it at the origin"}; }

bool IsOpenFolder(const struct stat& status) {
  return (status.st_mode & S_IROTH) != 0 && (status.st_mode & S_IXOTH) != 0;
}

Result<Version> VersionOfFile(const struct stat& status) {
  if (!S_ISREG(status.st_mode)) return Invalid("it is not a regular file");
  if ((status.st_mode & S_IROTH) == 0) return Private();
  return Version{
      .size = status.st_size,
      .tag = fmt::format("{} {}.{}", status.st_ino, status.st_ctim.tv_sec, status.st_ctim.tv_nsec),
      .modified = status.st_mtim.tv_sec,
      .executable = (status.st_mode & S_IXUSR) != 0};
}

class LocalSource final : public Source {
 public:
  LocalSource(std::string root, std::string subpath)
      : root_(std::move(root)), subpath_(std::move(subpath)) {}

  Result<Listing> List(const std::string& path, const Limits& /*limits*/) override try {
    const Found folder = STOWAGE_TRY(Resolve(path));
    for (std::string above = path; !above.empty();) {
      above.resize(ParentOf(above).size());
      const Found other = STOWAGE_TRY(Resolve(above));
      if (other.status.st_dev == folder.status.st_dev &&
          other.status.st_ino == folder.status.st_ino)
        return Invalid("it is a link to a folder above it");
    }
    Entries entries;
    for (const auto& item : std::filesystem::directory_iterator(folder.path())) {
      Entry entry{.name = item.path().filename()};
      if (IsCacheOfWorker(path, entry.name)) continue;
      auto found = FindIn(*folder.handle, entry.name);
      if (found && S_ISLNK(found->status.st_mode)) found = Resolve(path + "/" + entry.name);
      entry.folder = found && S_ISDIR(found->status.st_mode);
      // Every volume with ext4 has this one, and it is no part of the data.
      if (entry.folder && entry.name == "lost+found" && !IsOpenFolder(found->status)) continue;
      if (const auto version = found ? VersionOfFile(found->status) : found.error())
        entry.version = *version;
      entries.push_back(std::move(entry));
    }
    return Listing{Sorted(std::move(entries))};
  } catch (const std::filesystem::filesystem_error& error) {
    return ErrorOfErrno(error.code().value());
  }

  Result<Version> Stat(const std::string& path, const std::optional<Version>& /*known*/,
                       const Limits& /*limits*/) override {
    const Found found = STOWAGE_TRY(Resolve(path));
    if (S_ISDIR(found.status.st_mode)) return Error{ErrorCode::kNotFound, "it has become a folder"};
    return VersionOfFile(found.status);
  }

  Result<OriginStream> Open(const std::string& path, std::int64_t offset, std::int64_t length,
                            const Limits& /*limits*/) override {
    const Found found = STOWAGE_TRY(Resolve(path));
    if (STOWAGE_TRY(VersionOfFile(found.status)).size < offset + length)
      return Error{ErrorCode::kConflict, "the file has shrunk"};
    Descriptor file(open(found.path().c_str(), O_RDONLY | O_CLOEXEC));
    if (!file) return ErrorOfErrno(errno);
    return OriginStream{std::make_unique<FileBody>(std::move(file), offset), offset,
                        offset + length};
  }

 private:
  /// Goes one name at a time, since the kernel would follow a link anywhere, and let root into any
  /// folder of root's.
  Result<Found> Resolve(const std::string& path) const {
    constexpr int kMostLinks = 40;
    std::deque<std::string> names = absl::StrSplit(subpath_ + "/" + path, '/');
    std::vector<Found> way;
    way.push_back(STOWAGE_TRY(FindIn(AT_FDCWD, root_ + "/")));
    for (int links = 0; !names.empty();) {
      const std::string name = std::move(names.front());
      names.pop_front();
      if (name.empty() || name == ".") continue;
      if (name == "..") {
        way.pop_back();
        if (way.empty()) return Invalid("it is a link that leads out of the allowed folder");
        continue;
      }
      Found found = STOWAGE_TRY(FindIn(*way.back().handle, name));
      const mode_t mode = found.status.st_mode;
      if (S_ISDIR(mode) && !IsOpenFolder(found.status)) return Private();
      if (!S_ISLNK(mode)) {
        way.push_back(std::move(found));
        continue;
      }
      std::string target(PATH_MAX, '\0');
      const ssize_t size = readlinkat(*found.handle, "", target.data(), target.size());
      if (size < 0) return ErrorOfErrno(errno);
      target.resize(size);
      if (target.starts_with('/')) return Invalid("it is a link to an absolute path");
      if (++links > kMostLinks) return Invalid("it is a link that never ends");
      const std::vector<std::string> first = absl::StrSplit(target, '/');
      names.insert(names.begin(), first.begin(), first.end());
    }
    return std::move(way.back());
  }

  const std::string root_;
  const std::string subpath_;
};

}  // namespace

std::unique_ptr<Source> MakeLocalSource(std::string root, std::string subpath) {
  return std::make_unique<LocalSource>(std::move(root), std::move(subpath));
}

}  // namespace stowage::datasets
