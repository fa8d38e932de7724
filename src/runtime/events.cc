#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include <stowage/events.h>
#include <stowage/log.h>

#include "api/json.h"
#include "api/text.h"
#include "client/url.h"
#include "runtime/host.h"

namespace stowage {
namespace {

/// Cuts at a character's boundary.
void TruncateUtf8(std::string& text, std::size_t limit) {
  if (text.size() <= limit) return;
  std::size_t size = limit - 3;
  while (size > 0 && (text[size] & 0xC0) == 0x80) --size;
  text.resize(size);
  text += "...";
}

/// The subject's name, which for some kinds may hold anything, made a DNS label and unique.
std::string EventName(std::string_view subject, std::int64_t serial) {
  std::string name(subject.substr(0, 200));
  std::ranges::replace_if(
      name, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); }, '-');
  name.erase(0, name.find_first_not_of('-'));
  name.erase(name.find_last_not_of('-') + 1);
  return fmt::format("{}.{:x}", name.empty() ? "event" : name, serial);
}

}  // namespace

class EventRecorder::State {
 public:
  State(Client client, EventRecorderOptions options)
      : client_(std::move(client)), options_(std::move(options)) {
    if (options_.controller.empty()) options_.controller = "stowage";
    instance_ = (options_.controller + "-" + runtime::HostName()).substr(0, 128);
  }

  ~State() {
    stop_.request_stop();
    std::unique_lock lock(mutex_);
    queue_.clear();
    idle_.wait(lock, [this] { return in_flight_ == 0; });
  }

  void Record(Event event) {
    event.note = api::Printable(event.note);
    TruncateUtf8(event.note, 1024);
    if (event.action.empty()) event.action = event.reason;
    const auto& subject = event.regarding;
    const std::size_t key = std::hash<std::string>()(
        fmt::format("{}/{}/{}/{}/{}/{}/{}", subject.kind, subject.namespace_, subject.name,
                    subject.uid, event.reason, event.action, event.note));
    const Time now = runtime::WallClock();

    const std::lock_guard lock(mutex_);
    Series& series = SeriesOf(key, now);
    // A series is written when it starts, at its first repeat, and then now and again.
    if (++series.count > 2 && now - series.written < kSeriesInterval) return;
    if (queue_.size() >= options_.max_queued) {
      ++dropped_;
      return;
    }
    series.written = now;
    queue_.push_back({std::move(event), series.serial, now, series.count, series.count == 1});
    SendQueued();
  }

  void SetPaused(bool paused) {
    const std::lock_guard lock(mutex_);
    paused_ = paused;
    SendQueued();
  }

  bool Flush(Duration timeout) {
    SetPaused(false);
    std::unique_lock lock(mutex_);
    return idle_.wait_for(lock, timeout, [this] { return queue_.empty() && in_flight_ == 0; });
  }

  std::size_t dropped() {
    const std::lock_guard lock(mutex_);
    return dropped_;
  }

 private:
  static constexpr std::chrono::seconds kSeriesInterval{30};
  static constexpr std::size_t kSeriesPerGeneration = 8192;
  static constexpr int kMaxAttempts = 4;

  struct Series {
    std::int64_t serial = 0;
    int count = 0;
    Time written;
  };

  struct Write {
    Event event;
    std::int64_t serial = 0;
    Time time;
    int count = 1;
    bool create = true;
    int attempts = 0;
  };

  /// Two generations bound the memory: a series is forgotten once it misses a whole one.
  Series& SeriesOf(std::size_t key, Time now) {
    if (recent_.size() >= kSeriesPerGeneration) older_ = std::exchange(recent_, {});
    const auto [entry, added] = recent_.try_emplace(key);
    if (!added) return entry->second;
    if (const auto old = older_.find(key); old != older_.end()) return entry->second = old->second;
    last_serial_ = std::max(last_serial_ + 1, now.time_since_epoch().count() * 1000);
    return entry->second = {.serial = last_serial_};
  }

  void SendQueued() {
    while (!paused_ && !queue_.empty() && in_flight_ < std::max(1, options_.max_in_flight)) {
      ++in_flight_;
      Request request = RequestFor(queue_.front());
      client_.SendAsync(std::move(request), [this, write = std::move(queue_.front())](
                                                const Result<std::string>& result) mutable {
        Finish(std::move(write), result);
      });
      queue_.pop_front();
    }
  }

  Request RequestFor(const Write& write) const {
    const Event& event = write.event;
    const EventSubject& subject = event.regarding;
    const std::string name = EventName(subject.name, write.serial);
    Request request{
        .method = "POST",
        .path = fmt::format(
            "/apis/events.k8s.io/v1/namespaces/{}/events",
            subject.namespace_.empty() ? "default" : client::Escape(subject.namespace_)),
        .stop = stop_.get_token()};
    boost::json::object body;
    if (write.create) {
      body = {{"metadata", {{"name", name}}},
              {"eventTime", FormatMicroTime(write.time)},
              {"reportingController", options_.controller},
              {"reportingInstance", instance_},
              {"type", event.type == EventType::kWarning ? "Warning" : "Normal"},
              {"reason", event.reason},
              {"action", event.action},
              {"note", event.note},
              {"regarding",
               {{"apiVersion", subject.api_version},
                {"kind", subject.kind},
                {"namespace", subject.namespace_},
                {"name", subject.name},
                {"uid", subject.uid}}}};
    } else {
      request.method = "PATCH";
      request.path.append("/").append(name);
      request.content_type = kMergePatch;
    }
    if (write.count > 1) {
      body["series"] = {{"count", write.count}, {"lastObservedTime", FormatMicroTime(write.time)}};
    }
    request.body = api::ToJson(body);
    return request;
  }

  void Finish(Write write, const Result<std::string>& result) {
    const std::lock_guard lock(mutex_);
    --in_flight_;
    if (!result && !stop_.stop_requested()) Recover(std::move(write), result.error());
    SendQueued();
    if (in_flight_ == 0) idle_.notify_all();
  }

  void Recover(Write write, const Error& error) {
    const bool exists = error.code == ErrorCode::kAlreadyExists;
    if (exists && write.count == 1) return;
    // The event that a series adds to may have expired, or be on its way still.
    const bool other_verb = exists || (error.code == ErrorCode::kNotFound && !write.create);
    const bool passing =
        error.code == ErrorCode::kUnavailable || error.code == ErrorCode::kThrottled;
    if ((other_verb || passing) && ++write.attempts < kMaxAttempts) {
      if (other_verb) write.create = !write.create;
      queue_.push_back(std::move(write));
      return;
    }
    ++dropped_;
    const auto now = std::chrono::steady_clock::now();
    if (now < quiet_until_) return;
    quiet_until_ = now + std::chrono::minutes(1);
    LogWarning("Dropped an event", {{"reason", write.event.reason}, {"error", error.message}});
  }

  const Client client_;
  EventRecorderOptions options_;
  std::string instance_;
  std::stop_source stop_;

  std::mutex mutex_;
  std::condition_variable idle_;
  std::deque<Write> queue_;
  std::unordered_map<std::size_t, Series> recent_;
  std::unordered_map<std::size_t, Series> older_;
  std::int64_t last_serial_ = 0;
  int in_flight_ = 0;
  bool paused_ = false;
  std::size_t dropped_ = 0;
  std::chrono::steady_clock::time_point quiet_until_;
};

EventRecorder::EventRecorder(Client client, EventRecorderOptions options)
    : state_(std::make_unique<State>(std::move(client), std::move(options))) {}
EventRecorder::~EventRecorder() = default;

void EventRecorder::Record(Event event) { state_->Record(std::move(event)); }
void EventRecorder::SetPaused(bool paused) { state_->SetPaused(paused); }
bool EventRecorder::Flush(Duration timeout) { return state_->Flush(timeout); }
std::size_t EventRecorder::dropped() const { return state_->dropped(); }

}  // namespace stowage
