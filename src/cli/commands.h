#pragma once

// One file defines each of these, and program.cc lists them.

#include "cli/command.h"

namespace stowage::cli {

Command RunCommand();
Command CheckCommand();
Command CompletionCommand();
Command GenerateCommand();

}  // namespace stowage::cli
