#include "config/source.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace stowage::config {
namespace {

constexpr std::size_t kMaxConfigBytes = std::size_t{1} << 20;
constexpr api::YamlOptions kStrictYaml = {.keep_lines = true, .refuse_duplicate_keys = true};

std::string_view KindOf(const api::Document& document) {
  const boost::json::object* object = document.value.if_object();
  const boost::json::value* kind = object != nullptr ? object->if_contains("kind") : nullptr;
  if (kind == nullptr || !kind->is_string()) return {};
  return kind->get_string();
}

bool IsOneOf(const api::Document& document, const Words& kinds) {
  return std::ranges::find(kinds, KindOf(document)) != kinds.end();
}

Result<void> SearchConfigMap(const api::Document& map, const Words& kinds,
                             std::vector<Source>& found) {
  const boost::json::value* data = map.value.get_object().if_contains("data");
  if (data == nullptr || !data->is_object()) return {};
  for (const auto& entry : data->get_object()) {
    if (!entry.value().is_string()) continue;
    const std::string_view text = entry.value().get_string();
    const auto named = [&](std::string_view kind) { return text.find(kind) != text.npos; };
    if (std::ranges::none_of(kinds, named)) continue;

    const std::string path = "data." + std::string(entry.key());
    Result<std::vector<api::Document>> documents = api::ParseYaml(text, kStrictYaml);
    if (!documents) return documents.error().In(path);
    for (api::Document& document : *documents) {
      if (IsOneOf(document, kinds)) found.push_back({std::move(document), map.LineOf(path)});
    }
  }
  return {};
}

}  // namespace

Result<Source> FindDocument(std::string_view bytes, const Words& kinds) {
  if (bytes.size() > kMaxConfigBytes) return Invalid("is larger than the limit of 1 MiB");
  std::vector<Source> found;
  std::string other = "it is empty";
  for (api::Document& document : STOWAGE_TRY(api::ParseYaml(bytes, kStrictYaml))) {
    const std::string_view kind = KindOf(document);
    if (IsOneOf(document, kinds)) {
      found.push_back({std::move(document)});
      continue;
    }
    if (kind == "ConfigMap") STOWAGE_TRY(SearchConfigMap(document, kinds, found));
    other = fmt::format("line {} has {}", document.LineOf("kind"),
                        kind.empty() ? "no kind" : "kind " + std::string(kind));
  }
  if (found.empty())
    return Invalid(fmt::format("holds no {}: {}", fmt::join(kinds, " or "), other));
  if (found.size() > 1) {
    return Invalid(fmt::format("line {}: a second document, of kind {}; keep one in a file",
                               found[1].document.line + found[1].line_offset,
                               KindOf(found[1].document)));
  }
  return std::move(found[0]);
}

void PrefixWithPath(const std::filesystem::path& path, std::vector<std::string>& messages) {
  for (std::string& message : messages) message.insert(0, path.string() + ": ");
}

}  // namespace stowage::config
