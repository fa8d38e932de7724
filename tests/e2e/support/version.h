#pragma once

#include <string>

#include <stowage/client.h>
#include <stowage/testing.h>

#include "support/results.h"

namespace stowage::test {

/// Whether the server is of the release whose fields, defaults and scores Stowage follows.
inline bool IsReferenceRelease(const Client& client) {
  return Must(client.SendForJson({.path = "/version"})).at("minor") == "34";
}

/// The same before a server is started, as with flags that another release would refuse.
inline bool HasReferenceRelease() {
  static const std::string kVersion = Must(ChildProcess::Run({"kube-apiserver", "--version"}));
  return kVersion.find("v1.34.") != std::string::npos;
}

}  // namespace stowage::test
