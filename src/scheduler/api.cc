#include "scheduler/api.h"

#include <chrono>

namespace stowage::scheduler {
namespace {

class LiveWatch final : public Api::Watch {
 public:
  LiveWatch(Client client, client::ListQuery query, runtime::WatchHandlers handlers)
      : watcher_(std::move(client), std::move(query), std::move(handlers)) {}

  Duration SinceContact() const override { return watcher_.SinceContact(); }

 private:
  runtime::Watcher watcher_;
};

}  // namespace

Result<std::string> LiveApi::Send(Request request) { return client_.Send(std::move(request)); }

void LiveApi::SendAsync(Request request, Client::Callback done) {
  client_.SendAsync(std::move(request), std::move(done));
}

std::unique_ptr<Api::Watch> LiveApi::StartWatch(client::ListQuery query,
                                                runtime::WatchHandlers handlers) {
  return std::make_unique<LiveWatch>(client_, std::move(query), std::move(handlers));
}

LiveEvents::LiveEvents(const Client& client, const engine::Profiles& profiles) {
  for (const auto& profile : profiles.all) {
    recorders_[profile.get()] =
        std::make_unique<EventRecorder>(client, EventRecorderOptions{profile->name()});
  }
}

void LiveEvents::Record(const engine::Profile& source, Event event) {
  RecorderOf(source).Record(std::move(event));
}

void LiveEvents::SetPaused(bool paused) {
  for (const auto& [profile, recorder] : recorders_) recorder->SetPaused(paused);
}

void LiveEvents::Flush(Duration timeout) const {
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  for (const auto& [profile, recorder] : recorders_) {
    recorder->Flush(
        std::chrono::duration_cast<Duration>(deadline - std::chrono::steady_clock::now()));
  }
}

}  // namespace stowage::scheduler
