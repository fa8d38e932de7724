#pragma once

#include <stowage/client.h>

#include "support/results.h"

namespace stowage::test {

/// Whether the server is of the release whose fields, defaults and scores Stowage follows.
inline bool IsReferenceRelease(const Client& client) {
  return Must(client.SendForJson({.path = "/version"})).at("minor") == "34";
}

}  // namespace stowage::test
