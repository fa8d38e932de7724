#include <iostream>

#include <gmock/gmock.h>

#include "e2e/support/real_node.h"
#include "origin/agents.h"

int main(int argc, char** argv) {
  if (const std::string obstacle = stowage::test::Isolate(argv); !obstacle.empty()) {
    std::cerr << "SKIPPED: the tests of a real mount, since this host cannot make one: " << obstacle
              << '\n';
    return stowage::test::kSkipped;
  }
  stowage::test::PrepareNodes();
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
