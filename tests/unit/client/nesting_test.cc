#include <random>
#include <string>

#include <gtest/gtest.h>

#include "client/framing.h"

namespace stowage::client {
namespace {

TEST(Nesting, WholeBlocksEndWhereSingleBytesDo) {
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    std::string text = "{[{";
    const std::string_view alphabet = round % 2 == 0 ? "{}[]\"     a;=" : "{}[]\"\\    a;=";
    while (text.size() < 400) text += alphabet[random() % alphabet.size()];
    Nesting slow;
    std::size_t end = 0;
    while (end < text.size() && slow.Close({&text[end], 1}) == std::string::npos) ++end;
    EXPECT_EQ(Nesting().Close(text), end == text.size() ? std::string::npos : end + 1) << text;
  }
}

}  // namespace
}  // namespace stowage::client
