#pragma once

#include <functional>
#include <string>
#include <variant>
#include <vector>

#include <stowage/manager.h>

namespace stowage {

/// A flag of the operator's own.
struct OperatorFlag {
  std::string name;  ///< Without dashes: "resync-period".
  /// Holds the default, and has the flag's value before `set_up` is called. A bool is `--name` or
  /// `--name=false`, and a vector gains an entry each time that the flag is given.
  std::variant<bool*, int*, double*, std::string*, Duration*, std::vector<std::string>*> target;
  std::string help;
};

/// An operator's whole program, with the commands `run`, `crd` and `manifests`. `set_up` is
/// called for each of them, so it should only register things. Returns the exit code.
int OperatorMain(int argc, char** argv, const std::string& name,
                 const std::function<void(Manager&)>& set_up,
                 const std::vector<OperatorFlag>& flags = {});

}  // namespace stowage
