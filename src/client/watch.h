#pragma once

#include <chrono>
#include <functional>
#include <stop_token>
#include <string>
#include <string_view>

#include <stowage/client.h>

#include "client/list.h"

namespace stowage::client {

/// Takes an event's type, BOOKMARK included, and its object's JSON, both valid during the call.
using EventConsumer = std::function<Result<>(std::string_view type, std::string_view object)>;

/// One watch, which the server is asked to end after `length`, and which fails if it is silent
/// for `grace` longer than that. Advances `version` with each event, and clears it if no watch
/// can resume from there.
Result<> WatchOnce(const Client& client, const ListQuery& query, std::string& version,
                   std::chrono::seconds length, Duration grace, const EventConsumer& consume,
                   const std::stop_token& stop);

}  // namespace stowage::client
