#include "datasets/engines/builtin/mount/file_system.h"

#include <cerrno>
#include <utility>
#include <vector>

#include <dirent.h>
#include <sys/stat.h>

#include <stowage/log.h>

namespace stowage::datasets {
namespace {

/// An inode never changes.
constexpr std::uint64_t kAttributeSeconds = 86'400;

/// The same on every node, and after the kernel has forgotten the inode.
std::uint64_t SerialNumberOf(const std::string& path) { return std::hash<std::string>()(path) | 2; }

fuse_attr AttributesOf(const Inode& inode) {
  const Version version = inode.file ? inode.file->version : Version();
  const auto size = static_cast<std::uint64_t>(version.size);
  const auto time = static_cast<std::uint64_t>(version.modified);
  return {.ino = inode.id == FileTree::kRoot ? 1 : SerialNumberOf(inode.path),
          .size = size,
          .blocks = (size + 511) / 512,
          .atime = time,
          .mtime = time,
          .ctime = time,
          .mode = inode.file ? S_IFREG | (version.executable ? 0755U : 0644U) : S_IFDIR | 0755U,
          .nlink = 1,
          .blksize = 4096};
}

int ErrnoOf(const Error& error, const std::string& path) {
  if (error.code == ErrorCode::kNotFound) return ENOENT;
  LogWarning("A reader gets an error", {{"path", path}, {"error", error.message}});
  return error.code == ErrorCode::kForbidden ? EACCES : EIO;
}

/// Returns false, and adds nothing, if `page` would grow past `limit`.
bool AppendDirent(std::string& page, std::size_t limit, const fuse_dirent& head,
                  std::string_view name) {
  const std::size_t end = page.size() + FUSE_DIRENT_ALIGN(FUSE_NAME_OFFSET + name.size());
  if (end > limit) return false;
  page.append(BytesOf(head).substr(0, FUSE_NAME_OFFSET)).append(name).resize(end);
  return true;
}

}  // namespace

void FileSystem::Handle(const FuseRequest& request) {
  const std::uint64_t id = request.header.nodeid;
  switch (request.header.opcode) {
    case FUSE_FORGET:
      return tree_.Forget(id, request.As<fuse_forget_in>().nlookup);
    case FUSE_BATCH_FORGET:
      for (std::size_t i = 0; i < request.As<fuse_batch_forget_in>().count; ++i) {
        const auto one =
            request.As<fuse_forget_one>(sizeof(fuse_batch_forget_in) + i * sizeof(fuse_forget_one));
        tree_.Forget(one.nodeid, one.nlookup);
      }
      return;
    case FUSE_INTERRUPT:
      // It comes for any signal, and EINTR would be SIGBUS to a reader that has mapped the file.
      return;
    case FUSE_RELEASE:
    case FUSE_RELEASEDIR:
      request.Answer();
      return Release(request.As<fuse_release_in>().fh);
    case FUSE_STATFS:
      request.Answer(BytesOf(fuse_statfs_out{{.bsize = 4096, .namelen = 255, .frsize = 4096}}));
      return;
    default:
      break;
  }

  const std::shared_ptr<Inode> inode = tree_.Find(id);
  switch (inode ? request.header.opcode : 0) {
    case FUSE_LOOKUP:
      return Lookup(request, *inode);
    case FUSE_GETATTR:
      request.Answer(
          BytesOf(fuse_attr_out{.attr_valid = kAttributeSeconds, .attr = AttributesOf(*inode)}));
      return;
    case FUSE_OPEN:
    case FUSE_OPENDIR:
      return Open(request, *inode);
    case FUSE_READ:
      return Read(request, *inode);
    case FUSE_READDIR:
      return ReadFolder(request, *inode);
    default:
      request.Refuse(inode ? ENOSYS : ESTALE);
  }
}

void FileSystem::Lookup(const FuseRequest& request, const Inode& parent) {
  const std::string name(request.body.substr(0, request.body.find('\0')));
  const auto inode = tree_.Lookup(parent, name);
  if (!inode) {
    request.Refuse(ErrnoOf(inode.error(), parent.path + "/" + name));
    return;
  }
  const auto seconds = std::chrono::ceil<std::chrono::seconds>(tree_.lifetime()).count();
  const fuse_entry_out entry{.nodeid = (*inode)->id,
                             .entry_valid = static_cast<std::uint64_t>(seconds),
                             .attr_valid = kAttributeSeconds,
                             .attr = AttributesOf(**inode)};
  if (!request.Answer(BytesOf(entry))) tree_.Forget(entry.nodeid, 1);
}

void FileSystem::Open(const FuseRequest& request, Inode& inode) {
  fuse_open_out answer{.fh = ++last_handle_};
  const auto opened = OpenedAs(answer.fh, inode);
  if (!opened) {
    request.Refuse(ErrnoOf(opened.error(), inode.path));
    return;
  }
  if (inode.file) {
    answer.open_flags = FOPEN_KEEP_CACHE;
    // A version from a worker of 0.2.0 ends with that worker, even if the file stays as it is.
    const bool trusted = inode.opened.exchange(true) && !inode.file->version.origin.empty();
    // Any other trouble is left to the reads, whose blocks may well be cached.
    const Result<> probed = trusted ? Result<>() : (*opened)->file->Probe();
    if (!probed && MeansOutdated(probed.error())) inode.outdated = true;
    if (inode.outdated) {
      // The kernel then looks the name up again, and opens what it finds.
      request.Refuse(ESTALE);
      return Release(answer.fh);
    }
  }
  if (!request.Answer(BytesOf(answer))) Release(answer.fh);
}

void FileSystem::Read(const FuseRequest& request, Inode& inode) {
  const auto asked = request.As<fuse_read_in>();
  thread_local std::vector<char> buffer;
  if (buffer.size() < asked.size) buffer.resize(asked.size);
  const auto size = (*OpenedAs(asked.fh, inode))
                        ->file->Read(static_cast<std::int64_t>(asked.offset),
                                     std::span(buffer).first(asked.size));
  if (size) {
    request.Answer({buffer.data(), *size});
  } else if (MeansOutdated(size.error())) {
    inode.outdated = true;
    request.Refuse(ESTALE);
  } else {
    request.Refuse(ErrnoOf(size.error(), inode.path));
  }
}

void FileSystem::ReadFolder(const FuseRequest& request, const Inode& inode) {
  const auto asked = request.As<fuse_read_in>();
  const auto opened = OpenedAs(asked.fh, inode);
  if (!opened) {
    request.Refuse(ErrnoOf(opened.error(), inode.path));
    return;
  }
  const Entries& entries = *(*opened)->entries;
  const Entries dots = {{.name = ".", .folder = true}, {.name = "..", .folder = true}};
  std::string page;
  for (std::uint64_t at = asked.offset; at < dots.size() + entries.size(); ++at) {
    const Entry& entry = at < dots.size() ? dots[at] : entries[at - dots.size()];
    const fuse_dirent head{.ino = SerialNumberOf(inode.path + "/" + entry.name),
                           .off = at + 1,
                           .namelen = static_cast<std::uint32_t>(entry.name.size()),
                           .type = static_cast<std::uint32_t>(entry.folder ? DT_DIR : DT_REG)};
    if (!AppendDirent(page, asked.size, head, entry.name)) break;
  }
  request.Answer(page);
}

Result<std::shared_ptr<FileSystem::Opened>> FileSystem::OpenedAs(std::uint64_t handle,
                                                                 const Inode& inode) {
  if (const std::lock_guard lock(mutex_); opened_.contains(handle)) return opened_.at(handle);
  const auto opened = std::make_shared<Opened>();
  if (inode.file) {
    opened->file.emplace(supply_, *inode.file);
  } else {
    opened->entries = STOWAGE_TRY(tree_.List(inode));
  }
  const std::lock_guard lock(mutex_);
  return opened_.try_emplace(handle, opened).first->second;
}

void FileSystem::Release(std::uint64_t handle) {
  std::unique_lock lock(mutex_);
  const auto released = opened_.extract(handle);
  // Destroying it waits for its reading ahead to stop.
  lock.unlock();
}

}  // namespace stowage::datasets
