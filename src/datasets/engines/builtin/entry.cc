#include "datasets/engines/builtin/entry.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <memory>
#include <tuple>
#include <utility>

#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <curl/curl.h>
#include <fmt/format.h>
#include <openssl/sha.h>

#include "api/text.h"
#include "client/url.h"

namespace stowage::datasets {
namespace {

constexpr std::size_t kHashBytes = 16;

bool IsFileName(std::string_view name) {
  constexpr std::size_t kLongestInFuse = 1024;
  return !name.empty() && name != "." && name != ".." && name.size() <= kLongestInFuse &&
         name.find('/') == std::string_view::npos && name.find('\0') == std::string_view::npos;
}

Result<Entry> DecodeEntry(const std::string& line) {
  const std::vector<std::string> words = absl::StrSplit(line, ' ');
  Entry entry{.name = Unescape(words[0])};
  if (words.size() == 2) {
    entry.folder = words[1] == "folder";
    return entry;
  }
  Version& version = entry.version.emplace();
  if (words.size() < 6 || !absl::SimpleAtoi(words[1], &version.size) || version.size < 0 ||
      !absl::SimpleAtoi(words[2], &version.modified) ||
      !absl::SimpleAtob(words[3], &version.html) ||
      !absl::SimpleAtob(words[4], &version.seekable)) {
    return Invalid(api::Quoted(line) + " describes no file");
  }
  const std::vector<std::string> identity =
      absl::StrSplit(Unescape(words[5]), absl::MaxSplits('\n', 2));
  if (identity.size() > 1) version.origin = identity.front();
  version.tag = identity.back();
  version.executable = words.size() > 6 && words[6] == "x";
  return entry;
}

}  // namespace

std::string HashOf(std::string_view text) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest.begin(), digest.begin() + kHashBytes, ""));
}

bool Version::SameAs(const Version& other) const {
  if (origin != other.origin || size != other.size || html != other.html ||
      has_validator() != other.has_validator())
    return false;
  return tag.empty() || other.tag.empty() ? modified == other.modified : tag == other.tag;
}

std::int64_t Version::SizeOfBlock(std::int64_t block) const {
  return std::min(kBlockSize, size - block * kBlockSize);
}

Entries Sorted(Entries entries) {
  std::erase_if(entries, [](const Entry& entry) { return !IsFileName(entry.name); });
  std::ranges::sort(entries, [](const Entry& a, const Entry& b) {
    return std::tie(a.name, b.folder) < std::tie(b.name, a.folder);
  });
  entries.erase(std::ranges::unique(entries, {}, &Entry::name).begin(), entries.end());
  return entries;
}

Entry* FindEntry(Entries& entries, std::string_view name) {
  const auto found = std::ranges::lower_bound(entries, name, {}, &Entry::name);
  return found != entries.end() && found->name == name ? &*found : nullptr;
}

File::File(std::string file_path, Version file_version)
    : path(std::move(file_path)), version(std::move(file_version)) {
  const std::string state =
      fmt::format("{} {} {} {} {}", version.origin, version.size, version.html,
                  version.tag.empty() ? version.modified : 0, version.tag);
  prefix = fmt::format("{}-{}-", HashOf(path), HashOf(state));
}

std::string File::BlockName(std::int64_t block) const { return prefix + std::to_string(block); }

std::string_view File::path_prefix() const {
  return std::string_view(prefix).substr(0, 2 * kHashBytes);
}

std::string_view ParentOf(std::string_view path) { return path.substr(0, path.rfind('/')); }
std::string_view NameOf(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string EscapePath(std::string_view path) {
  return absl::StrReplaceAll(client::Escape(path), {{"%2F", "/"}});
}

std::string Unescape(std::string_view text) {
  if (text.find('%') == std::string_view::npos) return std::string(text);
  int size = 0;
  const std::unique_ptr<char, decltype(&curl_free)> plain(
      curl_easy_unescape(nullptr, text.data(), static_cast<int>(text.size()), &size), &curl_free);
  return {plain.get(), static_cast<std::size_t>(size)};
}

std::string EncodeEntries(const Entries& entries) {
  std::string text;
  for (const Entry& entry : entries) {
    text += client::Escape(entry.name);
    if (const auto& version = entry.version) {
      // With the size, this word alone tells any two versions apart. A worker of 0.2.0 must get its
      // own tag back.
      const std::string identity =
          version->origin.empty()
              ? version->tag
              : fmt::format("{}\n{}\n{}", version->origin, version->modified, version->tag);
      fmt::format_to(std::back_inserter(text), " {} {} {:d} {:d} {}{}\n", version->size,
                     version->modified, version->html, version->seekable, client::Escape(identity),
                     version->executable ? " x" : "");
    } else {
      text += entry.folder ? " folder\n" : " file\n";
    }
  }
  return text;
}

Result<Entries> DecodeEntries(std::string_view text) {
  Entries entries;
  for (const auto line :
       absl::StrSplit(absl::string_view(text.data(), text.size()), '\n', absl::SkipEmpty())) {
    entries.push_back(STOWAGE_TRY(DecodeEntry(std::string(line))));
  }
  return entries;
}

}  // namespace stowage::datasets
