#include "codegen/sdk_structs.h"

#include <algorithm>
#include <optional>
#include <tuple>

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "api/json.h"
#include "client/json_access.h"
#include "codegen/names.h"

namespace stowage::codegen {
namespace {

constexpr std::string_view kSdkHeaders[] = {
#include "sdk_headers.inc"
};

/// What stands between `prefix` and `suffix`, if the text has them.
std::optional<std::string> Between(std::string_view text, std::string_view prefix,
                                   std::string_view suffix) {
  if (!text.starts_with(prefix) || !text.ends_with(suffix)) return std::nullopt;
  return std::string(text.substr(prefix.size(), text.size() - prefix.size() - suffix.size()));
}

void ReadSdkHeader(std::string_view header, std::vector<SdkStruct>& structs) {
  std::vector<std::string> package;
  const std::vector<std::string> lines = absl::StrSplit(std::string(header), '\n');
  for (const std::string& line : lines) {
    if (const auto space = Between(line, "namespace stowage::k8s::", " {")) {
      package = absl::StrSplit(*space, "::");
    } else if (const auto name = Between(line, "struct ", " {")) {
      structs.push_back({package.at(0), package.at(1), *name});
    } else if (line.ends_with("Kind();")) {
      structs.back().is_kind = true;
    } else if (auto member = Between(line, "  ", ";"); member && line.find('(') == line.npos) {
      member = member->substr(0, member->find(" = "));
      const std::size_t gap = member->rfind(' ');
      structs.back().members[member->substr(gap + 1)] = member->substr(0, gap);
    }
  }
}

/// The struct that a member of `user` has as its type, or null.
const SdkStruct* StructNamed(const std::string& type, const SdkStruct& user) {
  const std::vector<std::string> parts = absl::StrSplit(type, "::");
  if (parts.size() == 3) return FindSdkStruct(parts[0], parts[1], parts[2]);
  if (parts.size() == 2) return parts[0] == "stowage" ? FindSdkStruct("", "", parts[1]) : nullptr;
  return FindSdkStruct(user.group, user.version, type);
}

bool IsScalar(const std::string& type) {
  return type == "bool" || type == "double" || type == "std::string" ||
         type.starts_with("std::int") || type == "stowage::Quantity" ||
         type == "stowage::IntOrString" || type == "stowage::Bytes" || type.ends_with("Time");
}

bool ScalarFits(const boost::json::value& schema, const std::string& type) {
  // Only a pattern tells a quantity from a port.
  if (client::At(schema, {"x-kubernetes-int-or-string"}) == true)
    return type == (client::At(schema, {"pattern"}).is_string() ? "stowage::Quantity"
                                                                : "stowage::IntOrString");
  return ScalarTypeName(schema) == type;
}

int FieldsHeld(const boost::json::value& schema, const SdkStruct& candidate);

/// How many scalars the schema has if the type holds them all, else 0.
int FieldsHeld(const boost::json::value& schema, const std::string& type, const SdkStruct& user) {
  for (const char* holder : {"std::optional<", "stowage::Boxed<"}) {
    if (const auto held = Between(type, holder, ">")) return FieldsHeld(schema, *held, user);
  }
  if (const auto item = Between(type, "std::vector<", ">"))
    return FieldsHeld(client::At(schema, {"items"}), *item, user);
  if (const auto value = Between(type, "std::map<std::string, ", ">"))
    return FieldsHeld(client::At(schema, {"additionalProperties"}), *value, user);
  if (type == "stowage::ObjectMeta" || type.starts_with("boost::json"))
    return client::TextAt(schema, {"type"}) == "object" ? 1 : 0;
  if (const SdkStruct* inner = StructNamed(type, user)) return FieldsHeld(schema, *inner);
  return ScalarFits(schema, type) ? 1 : 0;
}

int FieldsHeld(const boost::json::value& schema, const SdkStruct& candidate) {
  if (client::At(schema, {"x-kubernetes-preserve-unknown-fields"}) == true) return 0;
  int count = 0;
  for (const auto& property : client::ObjectAt(schema, {"properties"})) {
    const auto member = candidate.members.find(Identifier(SnakeCase(property.key())));
    const int held = member == candidate.members.end()
                         ? 0
                         : FieldsHeld(property.value(), member->second, candidate);
    if (held == 0) return 0;
    count += held;
  }
  for (const auto& member : candidate.members) {
    const auto names_it = [&](const boost::json::value& key) {
      return Identifier(SnakeCase(client::TextAt(key))) == member.first;
    };
    if (IsScalar(member.second) &&
        std::ranges::none_of(client::ArrayAt(schema, {"required"}), names_it))
      return 0;
  }
  return count;
}

/// Just past the last place where the text has the first word of the struct's name; else 0.
std::size_t LastMention(const SdkStruct& candidate, const std::string& text) {
  const std::string words = SnakeCase(candidate.name);
  return absl::AsciiStrToLower(text).rfind(words.substr(0, words.find('_'))) + 1;
}

}  // namespace

std::string SdkStruct::QualifiedName() const {
  return group.empty() ? "stowage::" + name
                       : fmt::format("stowage::k8s::{}::{}::{}", group, version, name);
}

std::string SdkStruct::Header() const {
  return group.empty() ? "stowage/object.h"
                       : fmt::format("stowage/generated/{}_{}.h", group, version);
}

const std::vector<SdkStruct>& SdkStructs() {
  static const std::vector<SdkStruct> all = [] {
    std::vector<SdkStruct> structs = {
        {.name = "Condition",
         .members = {{"type", "std::string"},
                     {"status", "std::string"},
                     {"reason", "std::string"},
                     {"message", "std::string"},
                     {"observed_generation", "std::optional<std::int64_t>"},
                     {"last_transition_time", "stowage::Time"}}}};
    for (const std::string_view header : kSdkHeaders) ReadSdkHeader(header, structs);
    return structs;
  }();
  return all;
}

const SdkStruct* FindSdkStruct(std::string_view group, std::string_view version,
                               std::string_view name) {
  const auto found = std::ranges::find_if(SdkStructs(), [&](const SdkStruct& known) {
    return known.name == name && known.group == group && known.version == version;
  });
  return found != SdkStructs().end() ? &*found : nullptr;
}

const SdkStruct* MatchSdkStruct(const boost::json::value& schema, std::string_view context) {
  // Smaller objects, such as a name with a value or a status with only conditions, are alike by
  // chance.
  constexpr int kFewestFields = 3;
  const std::size_t given = client::ObjectAt(schema, {"properties"}).size();
  if (given < 2) return nullptr;
  // SecretKeySelector and ConfigMapKeySelector differ only in what is said about them.
  const auto rank = [&](const SdkStruct& candidate) {
    const bool in_fields =
        LastMention(candidate, api::ToJson(client::At(schema, {"properties"}))) > 0;
    return std::tuple(
        candidate.members.size() == given, in_fields,
        LastMention(candidate, std::string(context) + client::TextAt(schema, {"description"})),
        candidate.group == "core" || candidate.group == "meta");
  };
  const SdkStruct* best = nullptr;
  for (const SdkStruct& candidate : SdkStructs()) {
    // A CRD made for an older Kubernetes lacks a few of today's fields.
    if (candidate.is_kind || given + candidate.members.size() / 8 < candidate.members.size() ||
        FieldsHeld(schema, candidate) < kFewestFields)
      continue;
    if (best == nullptr || rank(candidate) > rank(*best)) best = &candidate;
  }
  return best;
}

}  // namespace stowage::codegen
