#include "flags/parse.h"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "api/text.h"

namespace stowage::flags {
namespace {

Result<void> StoreFlag(const std::string& text, std::string& target) {
  target = text;
  return {};
}

Result<void> StoreFlag(const std::string& text, std::vector<std::string>& target) {
  target.push_back(text);
  return {};
}

Result<void> StoreFlag(const std::string& text, bool& target) {
  const std::string word = CLI::detail::to_lower(text);
  target = word == "true" || word == "t" || word == "1";
  if (target || word == "false" || word == "f" || word == "0") return {};
  return Invalid(api::Quoted(text) + " is neither true nor false");
}

// Go's syntax has no unit for days, which people type all the same: "1d", "1d12h".
Result<void> StoreFlag(const std::string& text, Duration& target) {
  std::uint16_t days = 0;
  const auto [unit, error] = std::from_chars(text.data(), text.data() + text.size(), days);
  const bool has_days = error == std::errc() && *unit == 'd';
  const Result<Duration> rest = ParseDuration(has_days ? "0h" + std::string(unit + 1) : text);
  if (!rest)
    return Invalid(api::Quoted(text) + " is not a duration; write it like 90s, 1h30m or 7d");
  target = std::chrono::days(has_days ? days : 0) + *rest;
  return {};
}

template <typename Number>
  requires std::is_arithmetic_v<Number>
Result<void> StoreFlag(const std::string& text, Number& target) {
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, target);
  if (error == std::errc() && stop == end && std::isfinite(target)) return {};
  return Invalid(api::Quoted(text) +
                 (std::is_integral_v<Number> ? " is not a whole number" : " is not a number"));
}

template <typename T>
Result<void> StoreFlag(const std::string& text, std::optional<T>& target) {
  return StoreFlag(text, target.emplace());
}

std::string HelpWithDefault(const Flag& flag) {
  std::string initial;
  if (const auto* text = std::get_if<std::string*>(&flag.target)) initial = **text;
  if (const auto* on = std::get_if<bool*>(&flag.target); on && **on) initial = "true";
  if (const auto* count = std::get_if<int*>(&flag.target); count && **count != 0) {
    initial = std::to_string(**count);
  }
  if (const auto* number = std::get_if<double*>(&flag.target); number && **number != 0) {
    initial = fmt::to_string(**number);
  }
  if (const auto* list = std::get_if<std::vector<std::string>*>(&flag.target)) {
    initial = fmt::to_string(fmt::join(**list, ", "));
  }
  if (const auto* time = std::get_if<Duration*>(&flag.target); time && (*time)->count() != 0) {
    initial = FormatDuration(**time);
  }
  return initial.empty() ? flag.help : fmt::format("{} (default {})", flag.help, initial);
}

bool StoreFlagValues(const Flag& flag, const CLI::results_t& values) {
  for (const std::string& value : values) {
    if (!flag.choices.empty() && std::ranges::find(flag.choices, value) == flag.choices.end()) {
      throw CLI::ValidationError(
          flag.LongName(),
          fmt::format("{} is not one of {}", api::Quoted(value), fmt::join(flag.choices, ", ")));
    }
    const Result<void> stored =
        std::visit([&](auto* target) { return StoreFlag(value, *target); }, flag.target);
    if (!stored) throw CLI::ValidationError(flag.LongName(), stored.error().message);
  }
  return true;
}

void DeclareFlag(CLI::App& app, const Flag& flag) {
  CLI::Option* option = app.add_option(
      flag.names, [&flag](const CLI::results_t& values) { return StoreFlagValues(flag, values); },
      HelpWithDefault(flag));
  const bool repeatable = std::holds_alternative<std::vector<std::string>*>(flag.target);
  if (flag.IsSwitch()) {
    option->expected(0);
  } else if (flag.IsPositional() && repeatable) {
    option->expected(1, -1)->allow_extra_args();
  }
  if (!flag.IsPositional() || repeatable) {
    option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  }
  option->type_name(flag.choices.empty() ? flag.value_name
                                         : fmt::to_string(fmt::join(flag.choices, "|")));
  option->required(flag.required);
  if (flag.hidden) option->group("");
}

void DeclareCommand(CLI::App& app, const Command& command) {
  app.footer(command.details);
  for (const Flag& flag : command.flags) DeclareFlag(app, flag);
  for (const Command& subcommand : command.subcommands) {
    DeclareCommand(*app.add_subcommand(subcommand.name, subcommand.summary)
                        ->group(subcommand.hidden ? "" : "Commands"),
                   subcommand);
  }
  app.require_subcommand(0, 1);
}

// The innermost command that the arguments name, and the words that lead to it.
std::pair<const Command*, std::string> Chosen(const CLI::App& app, const Command& command) {
  for (const Command& subcommand : command.subcommands) {
    const CLI::App& inner = *app.get_subcommand(subcommand.name);
    if (!inner.parsed()) continue;
    const auto [chosen, words] = Chosen(inner, subcommand);
    return {chosen, command.name + ' ' + words};
  }
  return {&command, command.name};
}

// Go programs take "-v=4", where CLI11 would keep the "=", and "--context=", where it would take
// the next argument for the value.
std::vector<std::string> ReversedForCli11(std::span<const std::string> arguments) {
  std::vector<std::string> words;
  for (std::string word : arguments) {
    if (word.size() > 3 && word[0] == '-' && word[1] != '-' && word[2] == '=') word.erase(2, 1);
    if (word.starts_with('-') && word.find('=') == word.size() - 1) {
      words.push_back(word.substr(0, word.size() - 1));
      word.clear();
    }
    words.push_back(std::move(word));
  }
  std::ranges::reverse(words);
  return words;
}

// kubectl and Helm take "help [COMMAND]" and "version" as commands.
std::vector<std::string> WithWordsAsFlags(const Command& program,
                                          std::span<const std::string> arguments) {
  std::vector<std::string> words(arguments.begin(), arguments.end());
  if (words.empty() || program.subcommands.empty()) return words;
  if (words.front() == "help") {
    words.erase(words.begin());
    words.insert(std::ranges::find_if(words, [](auto& word) { return word.starts_with('-'); }),
                 "--help");
  } else if (words.front() == "version" && !program.version.empty()) {
    words.front() = "--version";
  }
  return words;
}

}  // namespace

Result<Invocation> ParseArguments(const Command& program, std::span<const std::string> arguments) {
  CLI::App app(program.summary, program.name);
  app.get_formatter()->column_width(34);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.set_help_flag("-h,--help", "Print this help");
  if (!program.version.empty())
    app.set_version_flag("--version", program.version, "Print the version");
  DeclareCommand(app, program);

  std::string problem;
  try {
    app.parse(ReversedForCli11(WithWordsAsFlags(program, arguments)));
  } catch (const CLI::CallForHelp&) {
    return Invocation{.text = app.help()};
  } catch (const CLI::CallForVersion& version) {
    return Invocation{.text = std::string(version.what()) + '\n'};
  } catch (const CLI::ExtrasError&) {
    const std::string extra = app.remaining(true).front();
    const char* what = extra.starts_with('-')                            ? "unknown flag"
                       : Chosen(app, program).first->subcommands.empty() ? "unexpected argument"
                                                                         : "unknown command";
    problem = fmt::format("{} {}", what, api::Quoted(extra));
  } catch (const CLI::ParseError& error) {
    problem = error.what();
  }

  const auto [command, words] = Chosen(app, program);
  if (problem.empty() && command->run) return Invocation{.command = command};
  if (problem.empty() && command == &program) return Invocation{.text = app.help()};
  if (problem.empty()) problem = "a command is missing";
  return Invalid(fmt::format("{}; see `{} --help`", problem, words));
}

}  // namespace stowage::flags
