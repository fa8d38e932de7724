#include <filesystem>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "api/text.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "codegen/scaffold.h"

namespace stowage::cli {
namespace {

struct NewFlags {
  std::string name;
  std::string directory;
  codegen::ApiOptions api;
  std::string built_in_api;
};

Result<Exit> WriteScaffold(const Result<codegen::Files>& files) {
  if (!files) return files.error();
  STOWAGE_TRY(codegen::WriteFiles(*files));
  for (const auto& file : *files) STOWAGE_TRY(Print(api::Printable(file.first.string()) + "\n"));
  return Exit::kDone;
}

Command NewProjectCommand(std::string name, std::string summary,
                          decltype(&codegen::ScaffoldPlugin) scaffold) {
  const auto flags = std::make_shared<NewFlags>();
  return {
      .name = std::move(name),
      .summary = std::move(summary),
      .flags = {{.names = "name",
                 .target = &flags->name,
                 .help = "The program's name",
                 .value_name = "NAME",
                 .required = true},
                {"-d,--directory", &flags->directory, "Where to write, if not in ./NAME", "DIR"}},
      .run = [flags, scaffold](const Context&) {
        return WriteScaffold(
            scaffold(flags->directory.empty() ? flags->name : flags->directory, flags->name));
      }};
}

std::vector<Flag> KindFlags(NewFlags& flags) {
  flags.directory = ".";
  return {{.names = "--kind",
           .target = &flags.api.kind,
           .help = "Such as CronTab",
           .value_name = "KIND",
           .required = true},
          {"-d,--directory", &flags.directory, "The operator's folder", "DIR"}};
}

Command NewApiCommand() {
  const auto flags = std::make_shared<NewFlags>();
  Command command{.name = "api",
                  .summary = "Add a custom resource, its controller and a test to an operator",
                  .flags = KindFlags(*flags),
                  .run = [flags](const Context&) {
                    return WriteScaffold(codegen::ScaffoldApi(flags->directory, flags->api));
                  }};
  command.flags.insert(
      command.flags.end(),
      {{.names = "--group",
        .target = &flags->api.group,
        .help = "Such as shop.example.com",
        .value_name = "GROUP",
        .required = true},
       {"--version", &flags->api.version,
        "The API's version. For a kind that the project has, it adds that version", "VERSION"},
       {"--plural", &flags->api.plural, "The resource's name, if English would get it wrong",
        "NAME"},
       {"--cluster-scoped", &flags->api.cluster_scoped, "Its objects are in no namespace"}});
  return command;
}

Command NewWebhookCommand() {
  const auto flags = std::make_shared<NewFlags>();
  Command command{
      .name = "webhook",
      .summary = "Add defaulting and validating webhooks for an operator's kind, or a built-in one",
      .flags = KindFlags(*flags),
      .run = [flags](const Context&) {
        return WriteScaffold(
            codegen::ScaffoldWebhook(flags->directory, flags->api.kind, flags->built_in_api));
      }};
  command.flags.push_back({"--api", &flags->built_in_api,
                           "For a built-in kind that several APIs have", "GROUP/VERSION"});
  return command;
}

}  // namespace

Command NewCommand() {
  return {.name = "new",
          .summary = "Start a scheduler plugin or an operator, or add to an operator",
          .details =
              "No file is ever overwritten.\n\nExamples:\n"
              "  stowage new plugin rack-aware\n"
              "  stowage new operator shop && cd shop\n"
              "  stowage new api --kind Widget --group shop.example.com\n"
              "  stowage new api --kind Widget --group shop.example.com --version v2\n"
              "  stowage new webhook --kind Widget",
          .subcommands = {
              NewProjectCommand("plugin", "Start a scheduler with a plugin of your own",
                                &codegen::ScaffoldPlugin),
              NewProjectCommand("operator", "Start an operator", &codegen::ScaffoldOperator),
              NewApiCommand(), NewWebhookCommand()}};
}

}  // namespace stowage::cli
