#include <cstdlib>
#include <fstream>

#include <gtest/gtest.h>

#include "api/file.h"
#include "api/yaml.h"
#include "client/json_access.h"
#include "datasets/types.h"
#include "support/paths.h"
#include "support/results.h"

namespace stowage::test {
namespace {

TEST(Crds, TheFilesAreThoseThatTheStructsGive) {
  for (const auto& crd : Must(datasets::Crds())) {
    const auto path =
        SourcePath("deploy/crds/" + client::TextAt(crd, {"metadata", "name"}) + ".yaml");
    const std::string text =
        "# Made from src/datasets/types.h: STOWAGE_UPDATE=1 scripts/test -R datasets_test\n" +
        api::ToYaml(crd);
    if (std::getenv("STOWAGE_UPDATE") != nullptr) std::ofstream(path) << text;
    EXPECT_EQ(Must(api::ReadFile(path)), text);
  }
}

}  // namespace
}  // namespace stowage::test
