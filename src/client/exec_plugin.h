#pragma once

#include <optional>
#include <string>

#include <stowage/result.h>
#include <stowage/time.h>

#include "client/config.h"

namespace stowage::client {

/// A plain value.
struct ExecCredential {
  std::string token;
  std::string certificate;
  std::string key;
  std::optional<Time> expires;
};

/// Runs the program, which shares this process's stderr and, if it is a terminal, its stdin.
Result<ExecCredential> RunExecPlugin(const ExecConfig& exec);

}  // namespace stowage::client
