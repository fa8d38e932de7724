#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <stowage/testing.h>

#include "api/file.h"
#include "api/yaml.h"
#include "codegen/crd_check.h"
#include "codegen/names.h"
#include "codegen/scaffold.h"
#include "codegen/structs.h"
#include "support/paths.h"
#include "support/results.h"

namespace stowage::test {
namespace {

using ::testing::HasSubstr;

Result<codegen::Files> StructsFor(std::string_view yaml,
                                  const codegen::StructOptions& options = {}) {
  codegen::Catalog catalog;
  for (const auto& document : Must(api::ParseYaml(yaml))) STOWAGE_TRY(catalog.Add(document.value));
  return codegen::GenerateStructs(catalog, options);
}

TEST(Names, AcronymsStayWhole) {
  EXPECT_EQ(codegen::SnakeCase("podIPs"), "pod_ips");
  EXPECT_EQ(codegen::SnakeCase("HTTPGet"), "http_get");
  EXPECT_EQ(codegen::SnakeCase("openAPIV3Schema"), "open_apiv3_schema");
  EXPECT_EQ(codegen::SnakeCase("$ref"), "ref");
  EXPECT_EQ(codegen::Plural("Ingress"), "ingresses");
  EXPECT_EQ(codegen::Plural("Gateway"), "gateways");
}

TEST(Structs, AnyFieldNameBecomesAMemberOfItsOwn) {
  const std::string crd = Must(api::ReadFile(SourcePath("tests/e2e/scaffold/awkward_crd.yaml")));
  const std::string header = Must(StructsFor(crd)).at("generated/stowage_v1alpha1.h");
  for (const char* line :
       {"std::string class_;", "bool x2fa = false;", "std::optional<std::string> pod_ip2;",
        "std::map<std::string, Kind_SpecByZone> by_zone;", "boost::json::object other_fields2;"}) {
    EXPECT_THAT(header, HasSubstr(line));
  }
  EXPECT_THAT(ErrorOf(StructsFor(crd, {.namespace_ = "a b"})),
              HasSubstr("cannot be a C++ namespace"));
}

TEST(Structs, EmbeddedBuiltInTypesAreTheSdksAndLookAlikesAreNot) {
  const std::string crd = Must(api::ReadFile(SourcePath("tests/e2e/scaffold/embedding_crd.yaml")));
  const std::string header =
      Must(StructsFor(crd, {.packages = {.sdk_types = true}})).at("generated/store_v1.h");
  for (const char* line : {"#include <stowage/generated/core_v1.h>",
                           "<stowage::k8s::meta::v1::LabelSelector> selector;",
                           "<stowage::k8s::core::v1::SecretKeySelector> password;",
                           "<stowage::k8s::core::v1::ConfigMapKeySelector> config_map_ref;",
                           "<stowage::Condition> conditions;", "<BackupSpecKeyless> keyless;",
                           "<BackupSpecHeader> header;", "<BackupSpecLonger> longer;"}) {
    EXPECT_THAT(header, HasSubstr(line));
  }
  EXPECT_THAT(Must(StructsFor(crd)).at("generated/store_v1.h"),
              HasSubstr("<BackupSpecSelector> selector;"));
}

TEST(Scaffolding, ABuiltInKindOfSeveralApisNeedsOne) {
  const TempDir folder;
  Must(codegen::WriteFiles(Must(codegen::ScaffoldOperator(folder.path(), "shop"))));
  EXPECT_THAT(ErrorOf(codegen::ScaffoldWebhook(folder.path(), "Event")),
              HasSubstr("--api v1 or --api events/v1"));
  EXPECT_THAT(Must(codegen::ScaffoldWebhook(folder.path(), "Event", "events.k8s.io/v1"))
                  .at(folder.path() / "src/event_webhook.h"),
              HasSubstr("stowage::k8s::events::v1::Event"));
}

TEST(Structs, UnusableInputIsNamed) {
  EXPECT_THAT(ErrorOf(StructsFor("kind: Pod")), HasSubstr("found no CustomResourceDefinition"));
  EXPECT_THAT(ErrorOf(StructsFor("swagger: '2.0'")), HasSubstr("/openapi/v3"));
  EXPECT_THAT(
      ErrorOf(StructsFor("{kind: CustomResourceDefinition, apiVersion: apiextensions.k8s.io/v1}")),
      HasSubstr("spec needs group"));
}

TEST(Scaffolding, NothingIsWrittenIfOneFileExists) {
  const TempDir folder;
  const auto readme = folder.Write("README.md", "mine");
  EXPECT_THAT(ErrorOf(codegen::WriteFiles(Must(codegen::ScaffoldOperator(folder.path(), "shop")))),
              HasSubstr("README.md exists"));
  EXPECT_FALSE(codegen::WriteFiles({{readme, "new"}}, codegen::kGeneratedMark));
  EXPECT_EQ(Must(api::ReadFile(readme)), "mine");
  EXPECT_FALSE(std::filesystem::exists(folder.path() / "CMakeLists.txt"));
}

TEST(Scaffolding, NamesThatWouldBreakTheProjectAreRefused) {
  const TempDir folder;
  for (const char* name : {"", "../up", "Shop", "1st", "a\"b", "test"})
    EXPECT_FALSE(codegen::ScaffoldOperator(folder.path(), name)) << name;
  EXPECT_THAT(ErrorOf(codegen::ScaffoldApi(folder.path(), {"Widget", "example.com"})),
              HasSubstr("stowage new operator"));
  Must(codegen::WriteFiles(Must(codegen::ScaffoldOperator(folder.path(), "shop"))));
  EXPECT_THAT(ErrorOf(codegen::ScaffoldApi(folder.path(), {"widget", "example.com"})),
              HasSubstr("upper camel case"));
  EXPECT_THAT(ErrorOf(codegen::ScaffoldApi(folder.path(), {"Widget", "shop"})),
              HasSubstr("domain name"));
  EXPECT_THAT(ErrorOf(codegen::ScaffoldWebhook(folder.path(), "Widget")),
              HasSubstr("stowage new api"));
}

constexpr std::string_view kDescribedCrd = R"(apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: shop.example.com
  names: {kind: Widget, plural: widgets}
  scope: Cluster
  versions:
    - name: v1
      schema:
        openAPIV3Schema:
          description: A thing to sell.
          properties:
            size:
              type: integer
              description: "In inches.\nKept in C:\\"
              x-later: true
      additionalPrinterColumns: [{name: Made, type: date}]
)";

TEST(Structs, DescriptionsBecomeCommentsThatHideNoCode) {
  EXPECT_THAT(
      Must(StructsFor(kDescribedCrd)).at("generated/shop_v1.h"),
      ::testing::AllOf(HasSubstr("/// A thing to sell.\nstruct Widget {"),
                       HasSubstr("  /// In inches.\n  /// Kept in C:\\ .\n  std::optional")));
}

TEST(Structs, ASlipInACrdIsNamedAtItsLine) {
  const auto error_with = [](std::string_view right, std::string_view wrong) {
    std::string crd(kDescribedCrd);
    crd.replace(crd.find(right), right.size(), wrong);
    return ErrorOf(codegen::CheckCrds(Must(api::ParseYaml(crd, {.keep_lines = true})).at(0)));
  };
  EXPECT_EQ(error_with("size", "tpye"), "(no error)");
  EXPECT_THAT(error_with("integer", "interget"),
              ::testing::MatchesRegex("line 14: .*size.type: \"interget\" is not one of .*"));
  EXPECT_THAT(error_with("properties", "propertes"),
              ::testing::MatchesRegex("line 12: .*: unknown field; did you mean properties\\?"));
  EXPECT_THAT(error_with("plural", "plurel"), HasSubstr("line 5: spec.names.plurel"));
  EXPECT_THAT(error_with("date", "time"), HasSubstr("line 17: spec.versions[0].additional"));
  EXPECT_THAT(error_with("Cluster", "cluster"), HasSubstr("line 6: spec.scope"));
}

TEST(Scaffolding, AFurtherVersionMustBeNewAndOfTheSameGroup) {
  const TempDir folder;
  Must(codegen::WriteFiles(Must(codegen::ScaffoldOperator(folder.path(), "shop"))));
  Must(codegen::WriteFiles(Must(codegen::ScaffoldApi(folder.path(), {"Widget", "example.com"}))));
  EXPECT_THAT(ErrorOf(codegen::ScaffoldApi(folder.path(), {"Widget", "example.com"})),
              HasSubstr("--version adds another"));
  EXPECT_THAT(ErrorOf(codegen::ScaffoldApi(folder.path(), {"Widget", "example.org", "v2"})),
              HasSubstr("not of the group example.org"));
}

TEST(Scaffolding, AFurtherVersionChangesOnlyTheKindsVersion) {
  const TempDir folder;
  Must(codegen::WriteFiles(Must(codegen::ScaffoldOperator(folder.path(), "shop"))));
  const auto header_from = [&](const std::string& stored) {
    folder.Write("src/widget_types.h", "#pragma once\n#include <map>\n" + stored);
    return Must(codegen::ScaffoldApi(folder.path(), {"Widget", "example.com", "v2"}))
        .at(folder.path() / "src/widget_v2_types.h");
  };
  EXPECT_THAT(header_from(R"("example.com/hold" "example.com/v9" {"example.com/old",  "Widget")"),
              HasSubstr(R"("example.com/hold" "example.com/v9" {"example.com/v2",  "Widget")"));
  EXPECT_THAT(header_from(R"("example.com/hold" kVersion = "example.com/v1beta1";)"),
              HasSubstr(R"("example.com/hold" kVersion = "example.com/v2";)"));
}

TEST(Scaffolding, AProjectFromTheLastReleaseCanGainAVersion) {
  const TempDir folder;
  Must(codegen::WriteFiles(Must(codegen::ScaffoldOperator(folder.path(), "shop"))));
  folder.Write("tests/cluster.h", "const stowage::Client& Cluster();\n");
  Must(codegen::WriteFiles(Must(codegen::ScaffoldApi(folder.path(), {"Widget", "example.com"}))));
  const auto files = Must(codegen::ScaffoldApi(folder.path(), {"Widget", "example.com", "v2"}));
  // Its build sets up only the files that end in _controller.cc or _webhook.cc.
  EXPECT_THAT(files.at(folder.path() / "src/widget_version_v2_webhook.cc"),
              HasSubstr("\nvoid SetUpWidgetV2("));
  EXPECT_THAT(files.at(folder.path() / "tests/widget_version_v2_test.cc"),
              HasSubstr("api(Cluster())"));
}

}  // namespace
}  // namespace stowage::test
