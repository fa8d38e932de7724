#pragma once

#include <optional>
#include <string>

#include <stowage/result.h>

namespace stowage::client {

/// Takes the answer to a request for a WebSocket from the start of `received`, and returns the
/// subprotocol that the server chose; nothing while the answer is incomplete. A refusal is an
/// error.
Result<std::optional<std::string>> TakeUpgradeAnswer(std::string& received, bool closed);

}  // namespace stowage::client
