#pragma once

#include <functional>
#include <string>

#include <stowage/manager.h>

namespace stowage {

/// An operator's whole program, with the commands `run`, `crd` and `manifests`. `set_up` is
/// called for each of them, so it should only register things. Returns the exit code.
int OperatorMain(int argc, char** argv, const std::string& name,
                 const std::function<void(Manager&)>& set_up);

}  // namespace stowage
