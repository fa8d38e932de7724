#include "codegen/structs.h"

#include <algorithm>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "api/text.h"
#include "codegen/names.h"
#include "codegen/packages.h"

namespace stowage::codegen {
namespace {

std::string Include(const StructOptions& options, const std::string& stem) {
  if (options.include_prefix.empty()) return fmt::format("#include \"{}.h\"\n", stem);
  return fmt::format("#include <{}.h>\n",
                     (std::filesystem::path(options.include_prefix) / stem).string());
}

std::string DocComment(const std::string& description, std::string_view indent) {
  constexpr std::size_t kWidth = 100;
  if (api::Trimmed(description).empty()) return {};
  const std::string start = std::string(indent) + "///";
  std::string text;
  const auto add = [&text](const std::string& line) {
    // A backslash, or its trigraph, would join the next line to the comment.
    text += line + (line.ends_with('\\') || line.ends_with("?\?/") ? " .\n" : "\n");
  };
  const std::vector<std::string> paragraphs =
      absl::StrSplit(std::string(api::Trimmed(description)), '\n');
  for (const std::string& paragraph : paragraphs) {
    const std::vector<std::string> words =
        absl::StrSplit(paragraph, absl::ByAnyChar(" \t\r"), absl::SkipEmpty());
    std::string line = start;
    for (const std::string& word : words) {
      if (line != start && line.size() + 1 + word.size() > kWidth) add(std::exchange(line, start));
      line += ' ' + api::Printable(word);
    }
    add(line);
  }
  return text;
}

std::string Declaration(const Struct& type) {
  std::string text = fmt::format("{}struct {} {{\n", DocComment(type.description, ""), type.name);
  for (const Member& member : type.members) {
    text += fmt::format("{}  {} {}{};\n", DocComment(member.description, "  "), member.type,
                        member.name, member.initializer);
  }
  text += '\n';
  if (type.resource) text += "  static stowage::Resource Kind();\n";
  text += "  void Describe(stowage::Schema& schema) const;\n";
  return text + fmt::format("  bool operator==(const {}&) const = default;\n}};\n\n", type.name);
}

std::string KindDefinition(const std::string& name, const Resource& resource) {
  std::vector<std::string> short_names;
  short_names.reserve(resource.short_names.size());
  for (const auto& short_name : resource.short_names) short_names.push_back(Literal(short_name));
  return fmt::format(
      "stowage::Resource {}::Kind() {{\n  return {{{}, {}, {}, stowage::Scope::{}, "
      "{{{}}}}};\n}}\n\n",
      name, Literal(resource.api_version), Literal(resource.kind), Literal(resource.plural),
      resource.scope == Scope::kCluster ? "kCluster" : "kNamespaced", fmt::join(short_names, ", "));
}

std::string Definition(const Struct& type) {
  std::string text = type.resource ? KindDefinition(type.name, *type.resource) : "";
  text += fmt::format("void {}::Describe(stowage::Schema& schema) const {{\n", type.name);
  for (const Member& member : type.members) {
    const std::string name = member.name == "schema" ? "this->schema" : member.name;
    text += member.json_name.empty()
                ? fmt::format("  schema.Rest({});\n", name)
                : fmt::format("  schema.Field({}, {}){};\n", Literal(member.json_name), name,
                              member.required ? ".Required()" : "");
  }
  return text + "}\n\n";
}

std::string FileText(const std::string& preamble, const std::string& namespace_,
                     const std::string& body) {
  return fmt::format("{0}// clang-format off\n{1}\nnamespace {2} {{\n\n{3}}}  // namespace {2}\n",
                     kGeneratedMark, preamble, namespace_, body);
}

Result<> CheckNamespace(const std::string& name) {
  const std::vector<std::string> parts = absl::StrSplit(name, "::");
  for (const std::string& part : parts) {
    const bool word =
        std::ranges::all_of(part, [](char c) { return absl::ascii_isalnum(c) || c == '_'; });
    if (!word || (Identifier(part) != part && part != "stowage"))
      return Invalid(api::Quoted(name) + " cannot be a C++ namespace");
  }
  return {};
}

}  // namespace

Result<Files> GenerateStructs(const Catalog& catalog, const StructOptions& options) {
  STOWAGE_TRY(CheckNamespace(options.namespace_));
  Files files;
  for (const auto& [stem, package] : STOWAGE_TRY(MakePackages(catalog, options.packages))) {
    if (package.structs.empty()) continue;
    std::string includes =
        "#pragma once\n\n#include <cstdint>\n#include <map>\n#include <optional>\n"
        "#include <string>\n#include <vector>\n\n#include <stowage/object.h>\n";
    for (const std::string& header : package.sdk_headers)
      includes += fmt::format("#include <{}>\n", header);
    for (const std::string& import : package.imports) includes += Include(options, import);
    std::string declarations;
    std::string definitions;
    for (const Struct& type : package.structs) {
      declarations += Declaration(type);
      definitions += Definition(type);
    }
    const std::string namespace_ = options.namespace_ + "::" + package.namespace_;
    files[(options.headers.empty() ? options.sources : options.headers) / (stem + ".h")] =
        FileText(includes, namespace_, declarations);
    files[options.sources / (stem + ".cc")] =
        FileText(Include(options, stem), namespace_, definitions);
  }
  return files;
}

std::vector<WrittenKind> KindsIn(const Files& files) {
  std::vector<WrittenKind> kinds;
  for (const auto& [path, text] : files) {
    std::string group_name;
    const std::vector<std::string> lines = absl::StrSplit(text, '\n');
    for (const std::string& line : lines) {
      const bool opens = line.starts_with("namespace ");
      if (!opens && !line.starts_with("  return {\"")) continue;
      const std::vector<std::string> parts = absl::StrSplit(line, opens ? "::" : "\"");
      if (opens && parts.size() >= 3) group_name = parts[parts.size() - 2];
      if (!opens && parts.size() >= 5) kinds.push_back({path, {parts[1], parts[3]}, group_name});
    }
  }
  return kinds;
}

}  // namespace stowage::codegen
