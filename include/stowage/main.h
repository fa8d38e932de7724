#pragma once

#include <stowage/registry.h>

namespace stowage {

/// The whole `stowage` program, with the caller's plugins added. Given `--config` and no
/// command, it does `run`, as kube-scheduler would. Returns its exit code.
int main(int argc, char** argv, const Registry& registry = {});

}  // namespace stowage
