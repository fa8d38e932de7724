#include <algorithm>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "api/file.h"
#include "api/folder.h"
#include "api/text.h"
#include "api/yaml.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "codegen/crd_check.h"
#include "codegen/structs.h"

namespace stowage::cli {
namespace {

struct GenerateFlags {
  std::vector<std::string> files;
  std::vector<std::string> api_versions;
  ClientOptions cluster;
  std::string namespace_ = "generated";
  std::string sources = "generated";
  std::string headers;
  std::string include_prefix;
  std::optional<bool> sdk_types;
};

Result<std::vector<std::string>> WithFoldersOpened(const std::vector<std::string>& paths) {
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    if (std::error_code unknown; path == "-" || !std::filesystem::is_directory(path, unknown)) {
      files.push_back(path);
      continue;
    }
    for (const auto& file : STOWAGE_TRY(api::ManifestsBelow(path))) files.push_back(file);
  }
  return files;
}

Result<codegen::Catalog> ReadSchemas(const GenerateFlags& flags) {
  codegen::Catalog catalog;
  for (const std::string& file : STOWAGE_TRY(WithFoldersOpened(flags.files))) {
    const auto documents = api::ParseYaml(
        STOWAGE_TRY(api::ReadFile(file == "-" ? "/dev/stdin" : file)), {.keep_lines = true});
    if (!documents) return documents.error().In(file);
    for (const api::Document& document : *documents) {
      if (const auto checked = codegen::CheckCrds(document); !checked)
        return checked.error().In(file);
      if (const auto added = catalog.Add(document.value); !added) {
        return added.error().In(fmt::format("{}: line {}", file, document.line));
      }
    }
  }
  if (flags.files.empty() || !flags.api_versions.empty()) {
    const Client client = STOWAGE_TRY(Client::Connect(flags.cluster));
    STOWAGE_TRY(catalog.AddFromServer(client, flags.api_versions));
  }
  return catalog;
}

void WarnOfDroppedKinds(const std::vector<codegen::WrittenKind>& earlier,
                        const codegen::Files& files) {
  const std::vector<codegen::WrittenKind> now = codegen::KindsIn(files);
  for (const codegen::WrittenKind& kind : earlier) {
    if (!files.contains(kind.file) ||
        std::ranges::count(now, kind.resource, &codegen::WrittenKind::resource) > 0)
      continue;
    PrintWarning(
        fmt::format("{} no longer has {}; to keep it, give all of a group's CRDs in one run",
                    kind.file.string(), kind.resource.kind));
  }
}

/// The SDK's structs are not the default, since code written for the copies names those.
Result<> SuggestSdkTypes(const codegen::Catalog& catalog) {
  const auto count = [&](bool sdk_types) -> Result<std::size_t> {
    std::size_t structs = 0;
    for (const auto& entry : STOWAGE_TRY(codegen::MakePackages(catalog, {sdk_types})))
      structs += entry.second.structs.size();
    return structs;
  };
  const std::size_t all = STOWAGE_TRY(count(false));
  const std::size_t own = STOWAGE_TRY(count(true));
  if (own < all)
    PrintWarning(fmt::format(
        "{} of the {} structs repeat built-in types; --sdk-types uses the SDK's in their place",
        all - own, all));
  return {};
}

Result<Exit> RunGenerate(const GenerateFlags& flags) {
  const codegen::Catalog catalog = STOWAGE_TRY(ReadSchemas(flags));
  const std::vector<codegen::WrittenKind> earlier =
      codegen::KindsIn(codegen::ReadMarkedSources(flags.sources, codegen::kGeneratedMark));
  codegen::StructOptions options{flags.namespace_,
                                 flags.sources,
                                 flags.headers,
                                 flags.include_prefix,
                                 {flags.sdk_types.value_or(false)}};
  for (const codegen::WrittenKind& kind : earlier)
    options.packages.earlier_names[kind.resource.group()] = kind.group_name;

  const codegen::Files files = STOWAGE_TRY(codegen::GenerateStructs(catalog, options));
  STOWAGE_TRY(codegen::WriteFiles(files, codegen::kGeneratedMark));
  WarnOfDroppedKinds(earlier, files);
  if (!flags.sdk_types && (!flags.files.empty() || !flags.api_versions.empty()))
    STOWAGE_TRY(SuggestSdkTypes(catalog));
  for (const auto& file : files) STOWAGE_TRY(Print(api::Printable(file.first.string()) + "\n"));
  return Exit::kDone;
}

}  // namespace

Command GenerateCommand() {
  const auto flags = std::make_shared<GenerateFlags>();
  return {
      .name = "generate",
      .summary = "Write C++ structs for CRDs, or for a cluster's APIs",
      .details =
          "Without -f or --api, it writes the cluster's stable built-in groups. It replaces "
          "only files that it wrote.\n\nExamples:\n"
          "  stowage generate --sdk-types -f crds/ -d src/generated\n"
          "  stowage generate --sdk-types --api cert-manager.io/v1",
      .flags = {{"-f,--filename", &flags->files,
                 "CRDs or an OpenAPI v3 document, or a folder of them; - for stdin", "PATH"},
                {"--sdk-types", &flags->sdk_types,
                 "Use the SDK's structs for built-in types, and write no copies of them"},
                {"--api", &flags->api_versions, "A group and version to read from the cluster",
                 "GROUP/VERSION"},
                {"--kubeconfig", &flags->cluster.kubeconfig, "The cluster's kubeconfig", "FILE"},
                {"--context", &flags->cluster.context, "The kubeconfig's context", "NAME"},
                {"-d,--directory", &flags->sources, "Where to write", "DIR"},
                {"--header-directory", &flags->headers, "Where to write the headers, if elsewhere",
                 "DIR"},
                {"--include-prefix", &flags->include_prefix,
                 "What precedes a header's name in #include", "PATH"},
                {"--cpp-namespace", &flags->namespace_, "The namespace around all groups", "NAME"}},
      .run = [flags](const Context&) { return RunGenerate(*flags); },
  };
}

}  // namespace stowage::cli
