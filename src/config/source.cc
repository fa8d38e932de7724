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

// The value at `path`, with the lines of its fields.
api::Document PartOf(const api::Document& whole, const std::string& path,
                     boost::json::value value) {
  api::Document part{std::move(value), whole.LineOf(path)};
  const std::string prefix = path + '.';
  for (auto line = whole.lines.lower_bound(prefix);
       line != whole.lines.end() && line->first.starts_with(prefix); ++line) {
    part.lines.emplace(line->first.substr(prefix.size()), line->second);
  }
  return part;
}

// The descheduler's chart has the policy in its values, which may be a subchart's or a
// HelmRelease's.
void SearchChartValues(const api::Document& document, const boost::json::value& value,
                       const std::string& path, std::vector<Source>& found) {
  const boost::json::object* values = value.if_object();
  if (values == nullptr) return;
  for (const auto& entry : *values) {
    const std::string inner = (path.empty() ? "" : path + '.') + std::string(entry.key());
    if (entry.key() != "deschedulerPolicy" || !entry.value().is_object()) {
      SearchChartValues(document, entry.value(), inner, found);
      continue;
    }
    boost::json::object policy = entry.value().get_object();
    const boost::json::value* version = values->if_contains("deschedulerPolicyAPIVersion");
    const char* implied =
        policy.contains("strategies") ? "descheduler/v1alpha1" : "descheduler/v1alpha2";
    policy["apiVersion"] = version != nullptr ? *version : boost::json::value(implied);
    policy["kind"] = "DeschedulerPolicy";
    found.push_back({PartOf(document, inner, std::move(policy))});
  }
}

Result<void> Search(api::Document document, const Words& kinds, std::vector<Source>& found) {
  const std::string_view kind = KindOf(document);
  if (IsOneOf(document, kinds)) {
    found.push_back({std::move(document)});
  } else if (kind == "ConfigMap") {
    STOWAGE_TRY(SearchConfigMap(document, kinds, found));
  } else if (kind.ends_with("List")) {
    const boost::json::value* items = document.value.get_object().if_contains("items");
    for (std::size_t i = 0; items != nullptr && items->is_array() && i < items->get_array().size();
         ++i) {
      STOWAGE_TRY(
          Search(PartOf(document, fmt::format("items[{}]", i), items->at(i)), kinds, found));
    }
  } else if (std::ranges::count(kinds, "DeschedulerPolicy") > 0) {
    SearchChartValues(document, document.value, "", found);
  }
  return {};
}

}  // namespace

Result<std::vector<Source>> FindDocuments(std::string_view bytes, const Words& kinds) {
  if (bytes.size() > kMaxConfigBytes) return Invalid("is larger than the limit of 1 MiB");
  std::vector<Source> found;
  std::string other = "it is empty";
  for (api::Document& document : STOWAGE_TRY(api::ParseYaml(bytes, kStrictYaml))) {
    const std::string_view kind = KindOf(document);
    other = fmt::format("line {} has {}", document.LineOf("kind"),
                        kind.empty() ? "no kind" : "kind " + std::string(kind));
    STOWAGE_TRY(Search(std::move(document), kinds, found));
  }
  if (found.empty())
    return Invalid(fmt::format("holds no {}: {}", fmt::join(kinds, " or "), other));
  return found;
}

Result<Source> FindDocument(std::string_view bytes, const Words& kinds) {
  std::vector<Source> found = STOWAGE_TRY(FindDocuments(bytes, kinds));
  if (found.size() > 1) return SecondDocument(found[1]);
  return std::move(found[0]);
}

Error SecondDocument(const Source& source) {
  return Invalid(fmt::format("line {}: a second document, of kind {}; keep one in a file",
                             source.document.line + source.line_offset, KindOf(source.document)));
}

void PrefixWithPath(const std::filesystem::path& path, std::vector<std::string>& messages) {
  for (std::string& message : messages) message.insert(0, path.string() + ": ");
}

}  // namespace stowage::config
