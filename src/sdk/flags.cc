#include "sdk/flags.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <absl/strings/numbers.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <getopt.h>

#include "api/text.h"

namespace stowage::sdk {
namespace {

Result<> StoreValue(const std::string& text, bool& target) {
  if (absl::SimpleAtob(text, &target)) return {};
  return Invalid(api::Quoted(text) + " is neither true nor false");
}

Result<> StoreValue(const std::string& text, int& target) {
  if (absl::SimpleAtoi(text, &target)) return {};
  return Invalid(api::Quoted(text) + " is not a whole number");
}

Result<> StoreValue(const std::string& text, double& target) {
  if (absl::SimpleAtod(text, &target) && std::isfinite(target)) return {};
  return Invalid(api::Quoted(text) + " is not a number");
}

Result<> StoreValue(const std::string& text, std::string& target) {
  target = text;
  return {};
}

Result<> StoreValue(const std::string& text, Duration& target) {
  target = STOWAGE_TRY(ParseDuration(text));
  return {};
}

Result<> StoreValue(const std::string& text, std::vector<std::string>& target) {
  target.push_back(text);
  return {};
}

template <typename T>
std::string ShowValue(const T& value) {
  return fmt::to_string(value);
}
std::string ShowValue(bool value) { return value ? "true" : ""; }
std::string ShowValue(Duration value) { return FormatDuration(value); }
std::string ShowValue(const std::vector<std::string>& value) {
  return fmt::to_string(fmt::join(value, ", "));
}

}  // namespace

Result<std::string> ParseFlags(int argc, char** argv, const std::vector<OperatorFlag>& flags) {
  // getopt takes a prefix of two flags for the first unless their codes differ.
  constexpr int kFirstCode = 256;
  std::vector<option> table;
  for (const OperatorFlag& flag : flags) {
    if (flag.name.empty() || flag.name.starts_with('-') ||
        std::ranges::count(flags, flag.name, &OperatorFlag::name) > 1) {
      return Failure(fmt::format("a flag needs a name of its own, without dashes, which {} is not",
                                 api::Quoted(flag.name)));
    }
    table.push_back(
        {flag.name.c_str(),
         std::holds_alternative<bool*>(flag.target) ? optional_argument : required_argument,
         nullptr, kFirstCode + static_cast<int>(table.size())});
  }
  table.emplace_back();

  optind = 0;
  for (int code = 0; (code = getopt_long_only(argc, argv, ":", table.data(), nullptr)) != -1;) {
    if (code == ':') return Invalid(fmt::format("{} needs a value", argv[optind - 1]));
    if (code < kFirstCode)
      return Invalid(fmt::format("unknown flag {}; see --help", argv[optind - 1]));
    const OperatorFlag& flag = flags[code - kFirstCode];
    const std::string text = optarg != nullptr ? optarg : "true";
    const Result<> stored =
        std::visit([&](auto* target) { return StoreValue(text, *target); }, flag.target);
    if (!stored) return stored.error().In("--" + flag.name);
  }
  if (optind + 1 < argc)
    return Invalid(fmt::format("unexpected argument {}; see --help", argv[optind + 1]));
  return optind < argc ? argv[optind] : "";
}

std::string DescribeFlags(const std::vector<OperatorFlag>& flags) {
  constexpr std::array kValueNames = {"", "NUMBER", "NUMBER", "TEXT", "DURATION", "TEXT..."};
  std::string text;
  for (const OperatorFlag& flag : flags) {
    const std::string initial =
        std::visit([](const auto* target) { return ShowValue(*target); }, flag.target);
    text += fmt::format("  --{:<27} {}{}\n", flag.name + " " + kValueNames.at(flag.target.index()),
                        flag.help, initial.empty() ? "" : " (default " + initial + ")");
  }
  return text;
}

}  // namespace stowage::sdk
