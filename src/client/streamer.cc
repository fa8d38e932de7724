#include "client/streamer.h"

#include <algorithm>
#include <utility>

#include <curl/curl.h>
#include <fmt/format.h>

#include "client/waiting.h"

namespace stowage::client {
namespace {

Error StreamCancelled() { return {ErrorCode::kCancelled, "cancelled"}; }

Outcome Pump(void* multi, Transfer& transfer, const Request& request,
             const Streamer::Consumer& consume) {
  using Clock = std::chrono::steady_clock;
  const std::stop_callback wake(request.stop, [multi] { curl_multi_wakeup(multi); });
  transfer.Begin(multi, request);
  auto deadline = Clock::now() + request.timeout;
  bool delivered = false;
  while (!request.stop.stop_requested()) {
    int count = 0;
    curl_multi_perform(multi, &count);
    if (!transfer.received().empty() && transfer.status() / 100 == 2) {
      delivered = true;
      if (const auto consumed = consume(transfer.received()); !consumed) return {consumed.error()};
      transfer.received().clear();
      deadline = Clock::now() + request.timeout;
    }
    if (const CURLMsg* message = curl_multi_info_read(multi, &count)) {
      Outcome outcome = transfer.Finish(message->data.result);
      outcome.broken &= !delivered;
      return outcome;
    }
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
    if (left <= 0) {
      return {Error{ErrorCode::kUnavailable,
                    fmt::format("the server was silent for {}", FormatDuration(request.timeout))}};
    }
    curl_multi_poll(multi, nullptr, 0, static_cast<int>(std::min<long>(left, 60'000)), nullptr);
  }
  return {StreamCancelled()};
}

}  // namespace

Result<> Streamer::Run(const Request& request, const Consumer& consume) {
  for (Retries retries;;) {
    const IdentityPtr identity = STOWAGE_TRY(credentials_->Current());
    MultiHandle multi = Borrow();
    auto transfer =
        STOWAGE_TRY(Transfer::Make(credentials_->config(), identity, Transfer::Mode::kStream));
    const Outcome outcome = Pump(multi.get(), *transfer, request, consume);
    transfer.reset();
    if (outcome.result) {
      Return(std::move(multi));
      return {};
    }
    const auto delay = retries.After(outcome, request, *credentials_, identity);
    if (!delay) return outcome.result.error();
    if (!SleepFor(*delay, request.stop)) return StreamCancelled();
  }
}

MultiHandle Streamer::Borrow() {
  const std::lock_guard lock(mutex_);
  MultiHandle multi = std::move(spare_);
  // One that has lain idle may have gone silent.
  const bool fresh = std::chrono::steady_clock::now() - spare_since_ < std::chrono::seconds(1);
  return multi && fresh ? std::move(multi) : NewMultiHandle();
}

void Streamer::Return(MultiHandle multi) {
  const std::lock_guard lock(mutex_);
  spare_ = std::move(multi);
  spare_since_ = std::chrono::steady_clock::now();
}

}  // namespace stowage::client
