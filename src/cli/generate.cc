#include <memory>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "api/file.h"
#include "api/text.h"
#include "api/yaml.h"
#include "cli/commands.h"
#include "cli/console.h"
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
};

Result<codegen::Catalog> ReadSchemas(const GenerateFlags& flags) {
  codegen::Catalog catalog;
  for (const std::string& file : flags.files) {
    const auto documents =
        api::ParseYaml(STOWAGE_TRY(api::ReadFile(file == "-" ? "/dev/stdin" : file)));
    if (!documents) return documents.error().In(file);
    for (const api::Document& document : *documents) {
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

Result<Exit> RunGenerate(const GenerateFlags& flags) {
  const codegen::Catalog catalog = STOWAGE_TRY(ReadSchemas(flags));
  const codegen::Files files = STOWAGE_TRY(codegen::GenerateStructs(
      catalog, {flags.namespace_, flags.sources, flags.headers, flags.include_prefix}));
  STOWAGE_TRY(codegen::WriteFiles(files, codegen::kGeneratedMark));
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
          "  stowage generate -f crds.yaml -d src/generated\n"
          "  stowage generate --api cert-manager.io/v1",
      .flags = {{"-f,--filename", &flags->files, "CRDs or an OpenAPI v3 document; - for stdin",
                 "FILE"},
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
