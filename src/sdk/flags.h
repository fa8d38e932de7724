#pragma once

#include <string>
#include <vector>

#include <stowage/operator.h>

// An operator's command line. It is read with getopt, which spares every operator's build CLI11.
namespace stowage::sdk {

/// Stores each flag in its target, and returns the one other argument, if there is one.
Result<std::string> ParseFlags(int argc, char** argv, const std::vector<OperatorFlag>& flags);

/// A line for each flag, with what its target holds as the default.
std::string DescribeFlags(const std::vector<OperatorFlag>& flags);

}  // namespace stowage::sdk
