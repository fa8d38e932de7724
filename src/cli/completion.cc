// The scripts hold no list of commands or flags: each hands the words typed so far back to the
// program, so it stays right across upgrades and for programs built on stowage::main.

#include <algorithm>
#include <cctype>
#include <memory>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "api/text.h"
#include "cli/commands.h"
#include "cli/console.h"

namespace stowage::cli {
namespace {

constexpr std::string_view kBashCompletion = R"(_{0}_complete() {{
  local words
  words=$({0} completion bash --after="${{COMP_WORDS[*]:1:COMP_CWORD-1}} ")
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "${{COMP_WORDS[COMP_CWORD]#=}}")
}}
complete -o default -F _{0}_complete {0}
)";

constexpr std::string_view kZshCompletion = R"zsh(#compdef {0}
_{0}() {{
  local -a found
  found=(${{(f)"$({0} completion zsh --after="${{words[2,CURRENT-1]}} ")"}})
  if (( $#found )); then compadd -- $found; else _files; fi
}}
if [[ $funcstack[1] == _{0} ]]; then _{0} "$@"; else compdef _{0} {0}; fi
)zsh";

constexpr std::string_view kFishCompletion = R"(function __{0}_complete
  set -l typed (commandline -opc)
  set -l found ({0} completion fish --after="$typed[2..] ")
  if set -q found[1]
    printf '%s\n' $found
  else
    __fish_complete_path (commandline -ct)
  end
end
complete -c {0} -f -a '(__{0}_complete)'
)";

std::vector<std::string> SpellingsOf(const Flag& flag) {
  std::vector<std::string> spellings;
  std::istringstream names(flag.names);
  for (std::string name; std::getline(names, name, ',');) spellings.push_back(name);
  return spellings;
}

// What may follow the words that are typed. With nothing, the shell offers paths.
std::vector<std::string> NextWords(const Command& program, const std::string& typed) {
  const Command* command = &program;
  std::string last;
  std::istringstream words(typed);
  for (std::string word; words >> word;) {
    const auto inner = std::ranges::find(command->subcommands, word, &Command::name);
    if (inner != command->subcommands.end()) command = &*inner;
    if (word != "=") last = word;  // Bash splits "--output=json" in three.
  }

  std::vector<std::string> next = {"--help"};
  for (const Command& subcommand : command->subcommands) {
    if (!subcommand.hidden) next.push_back(subcommand.name);
  }
  for (const Flag& flag : command->flags) {
    if (flag.IsPositional()) {
      next.insert(next.end(), flag.choices.begin(), flag.choices.end());
    } else if (!flag.IsSwitch() && std::ranges::count(SpellingsOf(flag), last) > 0) {
      return flag.choices;
    } else if (!flag.hidden) {
      next.push_back(flag.LongName());
    }
  }
  return next;
}

struct CompletionOptions {
  std::string shell;
  std::optional<std::string> after;
};

Result<Exit> RunCompletion(const CompletionOptions& options, const Command& program) {
  if (options.after) {
    for (const std::string& word : NextWords(program, *options.after)) {
      STOWAGE_TRY(Print(word + '\n'));
    }
    return Exit::kDone;
  }
  const auto harmless = [](unsigned char c) {
    return std::isalnum(c) || c == '-' || c == '_' || c == '.';
  };
  if (!std::ranges::all_of(program.name, harmless)) {
    return Invalid(
        fmt::format("cannot complete a program named {}; rename it", api::Quoted(program.name)));
  }
  const std::string_view script = options.shell == "bash"  ? kBashCompletion
                                  : options.shell == "zsh" ? kZshCompletion
                                                           : kFishCompletion;
  STOWAGE_TRY(Print(fmt::format(fmt::runtime(script), program.name)));
  return Exit::kDone;
}

}  // namespace

Command CompletionCommand() {
  const auto options = std::make_shared<CompletionOptions>();
  return {
      .name = "completion",
      .summary = "Print a shell's completion script",
      .details =
          "Examples:\n"
          "  source <(stowage completion bash)\n"
          "  stowage completion zsh > \"${fpath[1]}/_stowage\"\n"
          "  stowage completion fish > ~/.config/fish/completions/stowage.fish",
      .flags = {{.names = "SHELL",
                 .target = &options->shell,
                 .choices = {"bash", "zsh", "fish"},
                 .required = true},
                {.names = "--after", .target = &options->after, .hidden = true}},
      .run = [options](const Context& context) { return RunCompletion(*options, context.program); },
  };
}

}  // namespace stowage::cli
