#include "cli/console.h"

#include <cerrno>
#include <cstdlib>
#include <string>
#include <system_error>
#include <utility>

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "api/text.h"

namespace stowage::cli {
namespace {

constexpr auto kProgressDelay = std::chrono::milliseconds(300);
constexpr auto kProgressInterval = std::chrono::milliseconds(100);
constexpr std::string_view kEraseLine = "\r\x1b[K";

bool IsCapableTerminal(std::FILE* stream) {
  const char* term = std::getenv("TERM");
  return isatty(fileno(stream)) != 0 && (term == nullptr || std::string_view(term) != "dumb");
}

void WriteToStderr(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

void PrintLabelled(std::string_view label, int color, std::string_view message) {
  const std::string shown = WantsColor(stderr) ? fmt::format("\x1b[1;{}m{}:\x1b[0m", color, label)
                                               : fmt::format("{}:", label);
  WriteToStderr(fmt::format("{}{} {}\n", IsCapableTerminal(stderr) ? kEraseLine : "", shown,
                            api::Printable(message)));
}

}  // namespace

Result<void> Print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) {
    return {};
  }
  return Failure("cannot write the output: " + std::generic_category().message(errno));
}

void PrintWarning(std::string_view message) { PrintLabelled("warning", 33, message); }
void PrintError(std::string_view message) { PrintLabelled("error", 31, message); }

bool WantsColor(std::FILE* stream) {
  const char* no_color = std::getenv("NO_COLOR");
  return IsCapableTerminal(stream) && (no_color == nullptr || *no_color == '\0');
}

std::size_t TerminalWidth() {
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

ProgressLine::ProgressLine()
    : enabled_(IsCapableTerminal(stderr)),
      next_(std::chrono::steady_clock::now() + kProgressDelay) {}

void ProgressLine::Show(std::string_view activity, std::size_t done, std::size_t total) {
  if (!enabled_) return;
  const auto now = std::chrono::steady_clock::now();
  if (now < next_) return;
  next_ = now + kProgressInterval;
  shown_ = true;
  WriteToStderr(fmt::format("{}{}: {}{}", kEraseLine, api::Printable(activity),
                            api::WithCommas(done),
                            total == 0 ? "" : " of " + api::WithCommas(total)));
}

void ProgressLine::Erase() {
  if (std::exchange(shown_, false)) WriteToStderr(kEraseLine);
}

}  // namespace stowage::cli
