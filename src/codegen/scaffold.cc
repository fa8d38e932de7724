#include "codegen/scaffold.h"

#include <algorithm>
#include <map>
#include <system_error>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <re2/re2.h>

#include <stowage/resource.h>

#include "api/dns_label.h"
#include "api/file.h"
#include "api/text.h"
#include "codegen/names.h"
#include "codegen/sdk_structs.h"

namespace stowage::codegen {
namespace {

namespace fs = std::filesystem;
using Substitutions = std::map<std::string, std::string>;

struct Template {
  std::string_view path;
  std::string_view text;
};

constexpr Template kTemplates[] = {
#include "templates.inc"
};

Files Expand(const fs::path& folder, std::initializer_list<std::string_view> sets,
             const Substitutions& values) {
  Files files;
  for (const Template& entry : kTemplates) {
    const std::size_t slash = entry.path.find('/');
    if (std::ranges::count(sets, entry.path.substr(0, slash)) == 0) continue;
    const std::string path = absl::StrReplaceAll(std::string(entry.path.substr(slash + 1)), values);
    files[(folder / path).lexically_normal()] =
        absl::StrReplaceAll(std::string(entry.text), values);
  }
  return files;
}

/// The limit leaves room for the suffixes of derived names.
Result<> CheckLabel(std::string_view what, const std::string& text) {
  if (api::IsDnsLabel(text) && absl::ascii_islower(text.front()) && text.size() <= 50) return {};
  return Invalid(
      fmt::format("{} {} must start with a letter, and have at most 50 lower-case letters, digits "
                  "and inner hyphens",
                  what, api::Quoted(text)));
}

Result<> CheckProjectName(const std::string& name) {
  // CMake, the SDK and the project itself have targets or build folders of these names.
  for (const std::string_view taken :
       {"all", "clean", "help", "image", "install", "manifests", "package", "stowage", "test"}) {
    if (name == taken)
      return Invalid(fmt::format("the build needs the name \"{0}\" itself; try my-{0}", name));
  }
  return CheckLabel("the name", name);
}

Result<Substitutions> KindValues(const fs::path& folder, const std::string& kind) {
  if (kind.empty() || kind.size() > 50 || !absl::ascii_isupper(kind.front()) ||
      UpperCamelCase(kind) != kind || Identifier(kind) != kind) {
    return Invalid(
        fmt::format("the kind {} must be in upper camel case, such as CronTab", api::Quoted(kind)));
  }
  if (std::error_code error; !fs::exists(folder / "src/set_up.h", error)) {
    return Invalid(
        fmt::format("{} holds no operator; make one with `stowage new operator NAME`, and run this "
                    "in its folder",
                    api::Quoted(folder.string())));
  }
  // Projects from 0.2.0 have a name for the tests' client that a kind may want too.
  const auto helpers = api::ReadFile(folder / "tests/cluster.h");
  const bool older = helpers && helpers->find("& Cluster();") != std::string::npos;
  return Substitutions{{"%KIND%", kind},
                       {"%FILE%", SnakeCase(kind)},
                       {"%CLIENT%", older ? "Cluster" : "AdminClient"}};
}

fs::path TypesHeader(const fs::path& folder, const std::string& kind) {
  return folder / "src" / (SnakeCase(kind) + "_types.h");
}

/// The kind's version within its header, or nothing. Finalizers and labels start with the group
/// too.
std::string_view FindStoredVersion(const std::string& header, const ApiOptions& options) {
  const std::string group = '"' + RE2::QuoteMeta(options.group) + '/';
  const std::string beside_kind = group + R"re(([^"]+)",\s*")re" + options.kind + '"';
  const std::string anywhere = group + R"re((v\d+(?:(?:alpha|beta)\d+)?)")re";
  re2::StringPiece version;
  if (!RE2::PartialMatch(header, beside_kind, &version))
    RE2::PartialMatch(header, anywhere, &version);
  return {version.data(), version.size()};
}

/// The new version starts as a copy of the stored one's structs, as the user has them by now.
Result<Files> ScaffoldVersion(const fs::path& folder, const ApiOptions& options,
                              Substitutions values) {
  const fs::path header = TypesHeader(folder, options.kind);
  std::string structs = STOWAGE_TRY(api::ReadFile(header));
  const std::string_view stored = FindStoredVersion(structs, options);
  if (stored.empty()) {
    return Invalid(
        fmt::format("{} has a {} that is not of the group {}; give its group, or another kind",
                    header.string(), options.kind, options.group));
  }
  if (stored == options.version) {
    return Invalid(fmt::format("{} has {} {} already; --version adds another", header.string(),
                               options.kind, options.version));
  }
  structs.replace(stored.data() - structs.data(), stored.size(), options.version);

  const std::size_t body = structs.find('\n', structs.rfind("\n#include") + 1) + 1;
  values["%INCLUDES%"] = structs.substr(0, body);
  values["%STRUCTS%"] = structs.substr(body);
  values["%VERSION%"] = Identifier(SnakeCase(options.version));
  values["%NAME%"] = options.kind + UpperCamelCase(options.version);
  return Expand(folder, {"version"}, values);
}

Result<const SdkStruct*> BuiltInKind(const std::string& kind, const std::string& api_version) {
  const Resource wanted{api_version};
  const std::string group =
      wanted.group().empty() ? "core" : wanted.group().substr(0, wanted.group().find('.'));
  std::vector<const SdkStruct*> found;
  std::vector<std::string> choices;
  for (const SdkStruct& known : SdkStructs()) {
    if (!known.is_kind || known.name != kind) continue;
    choices.push_back(known.group == "core" ? known.version : known.group + "/" + known.version);
    if (api_version.empty() || (known.group == group && known.version == wanted.version()))
      found.push_back(&known);
  }
  if (found.size() == 1) return found.front();
  if (!choices.empty())
    return Invalid(fmt::format("for {}, give --api {}", kind, fmt::join(choices, " or --api ")));
  return Invalid(
      fmt::format("{0} is neither built in nor in src/{1}_types.h; run `stowage new api --kind {0} "
                  "--group GROUP` first",
                  kind, SnakeCase(kind)));
}

}  // namespace

Result<Files> ScaffoldPlugin(const fs::path& folder, const std::string& name) {
  STOWAGE_TRY(CheckProjectName(name));
  return Expand(folder, {"project", "plugin"},
                {{"%NAME%", name}, {"%PLUGIN%", UpperCamelCase(name)}});
}

Result<Files> ScaffoldOperator(const fs::path& folder, const std::string& name) {
  STOWAGE_TRY(CheckProjectName(name));
  return Expand(folder, {"project", "operator"}, {{"%NAME%", name}});
}

Result<Files> ScaffoldApi(const fs::path& folder, const ApiOptions& options) {
  Substitutions values = STOWAGE_TRY(KindValues(folder, options.kind));
  const std::vector<std::string> labels = absl::StrSplit(options.group, '.');
  if (labels.size() < 2 || !std::ranges::all_of(labels, api::IsDnsLabel)) {
    return Invalid(fmt::format("the group {} must be a domain name, such as shop.example.com",
                               api::Quoted(options.group)));
  }
  const std::string plural = options.plural.empty() ? Plural(options.kind) : options.plural;
  STOWAGE_TRY(CheckLabel("the version", options.version));
  STOWAGE_TRY(CheckLabel("the plural", plural));
  values["%API_VERSION%"] = options.group + "/" + options.version;
  values["%PLURAL%"] = plural;
  values["%SCOPE%"] = options.cluster_scoped ? "kCluster" : "kNamespaced";
  if (std::error_code error; fs::exists(TypesHeader(folder, options.kind), error))
    return ScaffoldVersion(folder, options, std::move(values));
  return Expand(folder, {"api"}, values);
}

Result<Files> ScaffoldWebhook(const fs::path& folder, const std::string& kind,
                              const std::string& api_version) {
  Substitutions values = STOWAGE_TRY(KindValues(folder, kind));
  if (std::error_code error; api_version.empty() && fs::exists(TypesHeader(folder, kind), error))
    return Expand(folder, {"webhook"}, values);
  const SdkStruct& type = *STOWAGE_TRY(BuiltInKind(kind, api_version));
  values["%TYPE%"] = type.QualifiedName();
  values["%HEADER%"] = type.Header();
  return Expand(folder, {"built-in-webhook"}, values);
}

}  // namespace stowage::codegen
