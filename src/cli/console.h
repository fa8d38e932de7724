#pragma once

// Results go to stdout; warnings, errors and progress to stderr.

#include <chrono>
#include <cstddef>
#include <cstdio>
#include <string_view>

#include <stowage/result.h>

namespace stowage::cli {

/// Writes to stdout as it is. Fails on a full disk.
Result<void> Print(std::string_view text);

/// Each writes one line, in which the message stays text.
void PrintWarning(std::string_view message);
void PrintError(std::string_view message);

/// Whether `stream` is a terminal, and NO_COLOR and TERM allow colour.
bool WantsColor(std::FILE* stream);

/// Of stdout, in columns; 0 if it is no terminal.
std::size_t TerminalWidth();

/// A line that shows how far long work has come, and is erased when the work ends. It appears only
/// on a terminal, and only once the work has taken a moment. Not thread-safe.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { Erase(); }

  /// `total` is 0 if it is not known.
  void Show(std::string_view activity, std::size_t done, std::size_t total);
  /// Calls `Show`. It must not outlive this line.
  auto For(std::string_view activity) {
    return [this, activity](std::size_t done, std::size_t total) { Show(activity, done, total); };
  }
  void Erase();

 private:
  bool enabled_;
  bool shown_ = false;
  std::chrono::steady_clock::time_point next_;
};

}  // namespace stowage::cli
