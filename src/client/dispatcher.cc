#include "client/dispatcher.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <vector>

#include <curl/curl.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "client/transfer.h"

namespace stowage::client {

class Dispatcher::Loop {
 public:
  explicit Loop(std::shared_ptr<Credentials> credentials)
      : credentials_(std::move(credentials)),
        http1_(credentials_->config().server.starts_with("http:")) {}
  ~Loop() { close(wake_); }

  void Submit(Request request, WriteGuard guard, Client::Callback done) {
    auto call = std::make_unique<Call>();
    call->request = std::move(request);
    call->guard = std::move(guard);
    call->done = std::move(done);
    if (call->request.stop.stop_possible()) {
      call->on_stop.emplace(call->request.stop, [this] {
        cancellations_ = true;
        Wake();
      });
    }
    std::unique_lock lock(mutex_);
    submitted_.push_back(std::move(call));
    const bool first = submitted_.size() == 1;
    lock.unlock();
    if (first) Wake();
  }

  void Close() {
    closed_ = true;
    Wake();
  }

  void Run() {
    Reconnect();
    while (!closed_) {
      Admit();
      if (cancellations_.exchange(false))
        CancelIf([](const Call& call) { return call.request.stop.stop_requested(); });
      StartWaiting();
      Progress();
      Admit();
      if (waiting_.empty() || active_.size() >= kMaxStreams) Wait();
    }
    Admit();
    CancelIf([](const Call&) { return true; });
  }

 private:
  using Clock = std::chrono::steady_clock;

  /// What the API server allows on one connection.
  static constexpr std::size_t kMaxStreams = 100;
  static constexpr std::size_t kBusyStreams = 16;
  static constexpr std::chrono::milliseconds kLongestGathering{10};

  struct Call {
    Request request;
    WriteGuard guard;
    Client::Callback done;
    Retries retries;
    std::unique_ptr<Transfer> transfer;
    Clock::time_point started;
    std::optional<std::stop_callback<std::function<void()>>> on_stop;
  };
  using CallPtr = std::unique_ptr<Call>;

  void Wake() const { eventfd_write(wake_, 1); }

  void Admit() {
    while (!delayed_.empty() && delayed_.begin()->first <= Clock::now()) {
      waiting_.push_front(std::move(delayed_.extract(delayed_.begin()).mapped()));
    }
    const std::lock_guard lock(mutex_);
    std::ranges::move(submitted_, std::back_inserter(waiting_));
    submitted_.clear();
  }

  void StartWaiting() {
    while (!waiting_.empty() && active_.size() < kMaxStreams) {
      CallPtr call = std::move(waiting_.front());
      waiting_.pop_front();
      if (const auto started = Start(*call); !started) {
        Fail(*call, started.error());
        continue;
      }
      void* handle = call->transfer->handle();
      active_.emplace(handle, std::move(call));
    }
  }

  Result<> Start(Call& call) {
    const IdentityPtr identity = STOWAGE_TRY(credentials_->Current());
    if (call.request.stop.stop_requested()) return Error{ErrorCode::kCancelled, "cancelled"};
    if (call.guard && call.request.method != "GET" && !(*call.guard)()) {
      return WriteFenced();
    }
    while (!spare_.empty() && spare_.back()->identity() != identity) spare_.pop_back();
    if (spare_.empty()) {
      call.transfer =
          STOWAGE_TRY(Transfer::Make(credentials_->config(), identity, Transfer::Mode::kRequest));
    } else {
      call.transfer = std::move(spare_.back());
      spare_.pop_back();
    }
    call.started = Clock::now();
    call.transfer->Begin(multi_.get(), call.request, call.guard.get());
    return {};
  }

  void Progress() {
    int count = 0;
    curl_multi_perform(multi_.get(), &count);
    bool silent = false;
    while (const CURLMsg* message = curl_multi_info_read(multi_.get(), &count)) {
      const CURLcode code = message->data.result;
      CallPtr call = std::move(active_.extract(message->easy_handle).mapped());
      if (call->transfer->status() != 0 && code == CURLE_OK) NoteAnswer(*call);
      silent |= code == CURLE_OPERATION_TIMEDOUT && last_answer_ < call->started;
      Outcome outcome = call->transfer->Finish(code);
      Conclude(std::move(call), std::move(outcome));
    }
    // libcurl would go on using a connection on which nothing arrives.
    if (silent) Reconnect();
  }

  void NoteAnswer(const Call& call) {
    last_answer_ = Clock::now();
    latency_ += (last_answer_ - call.started - latency_) / 16;
    if (http1_ == call.transfer->used_http1()) return;
    http1_ = !http1_;
    LimitConnections();
  }

  // Uncapped, libcurl opens a connection for each request that finds no stream free.
  void LimitConnections() {
    curl_multi_setopt(multi_.get(), CURLMOPT_MAX_HOST_CONNECTIONS, http1_ ? 32L : 1L);
    curl_multi_setopt(multi_.get(), CURLMOPT_MAXCONNECTS, 32L);
  }

  void Reconnect() {
    auto interrupted = std::exchange(active_, {});
    for (const auto& entry : interrupted) entry.second->transfer->Abandon();
    multi_ = NewMultiHandle();
    LimitConnections();
    for (auto& entry : interrupted) {
      const Error error{ErrorCode::kUnavailable,
                        credentials_->config().server + ": the connection went silent"};
      Conclude(std::move(entry.second), {.result = error, .broken = true});
    }
  }

  void Conclude(CallPtr call, Outcome outcome) {
    const auto delay =
        call->retries.After(outcome, call->request, *credentials_, call->transfer->identity());
    spare_.push_back(std::move(call->transfer));
    if (delay) {
      delayed_.emplace(Clock::now() + *delay, std::move(call));
    } else if (outcome.result) {
      call->done(std::move(outcome.result));
    } else {
      Fail(*call, outcome.result.error());
    }
  }

  static void Fail(Call& call, const Error& error) { call.done(call.retries.Final(error)); }

  void CancelIf(bool (*chosen)(const Call&)) {
    const auto cancel = [chosen](const CallPtr& call) {
      if (!chosen(*call)) return false;
      const bool may_have_written = call->transfer && call->request.method != "GET";
      call->transfer.reset();
      Fail(*call,
           {may_have_written ? ErrorCode::kUnavailable : ErrorCode::kCancelled, "cancelled"});
      return true;
    };
    Admit();
    std::erase_if(active_, [&](const auto& entry) { return cancel(entry.second); });
    std::erase_if(delayed_, [&](const auto& entry) { return cancel(entry.second); });
    std::erase_if(waiting_, cancel);
  }

  void Wait() {
    // Each turn visits every stream, so under load it pays to let answers gather, for a small part
    // of the time that they take anyway.
    if (active_.size() >= kBusyStreams) {
      std::this_thread::sleep_for(std::min<Clock::duration>(latency_ / 4, kLongestGathering));
    }

    // libcurl can hold one stream's data, read on behalf of another, with nothing left to poll.
    std::chrono::milliseconds timeout(active_.empty() ? 60'000 : 100);
    if (!delayed_.empty()) {
      const auto due =
          std::chrono::ceil<std::chrono::milliseconds>(delayed_.begin()->first - Clock::now());
      timeout = std::clamp(due, std::chrono::milliseconds(0), timeout);
    }
    curl_waitfd wake{wake_, CURL_WAIT_POLLIN, 0};
    curl_multi_poll(multi_.get(), &wake, 1, static_cast<int>(timeout.count()), nullptr);
    eventfd_t ignored = 0;
    if (wake.revents != 0) eventfd_read(wake_, &ignored);
  }

  const std::shared_ptr<Credentials> credentials_;
  const int wake_ = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  std::atomic<bool> closed_ = false;
  std::atomic<bool> cancellations_ = false;
  std::mutex mutex_;
  std::vector<CallPtr> submitted_;  // Guarded by `mutex_`. The rest belongs to the thread.

  MultiHandle multi_;
  bool http1_;
  Clock::time_point last_answer_;
  Clock::duration latency_{};  // A moving average.
  std::vector<std::unique_ptr<Transfer>> spare_;
  std::deque<CallPtr> waiting_;
  std::multimap<Clock::time_point, CallPtr> delayed_;
  std::unordered_map<void*, CallPtr> active_;
};

Dispatcher::Dispatcher(std::shared_ptr<Credentials> credentials)
    : loop_(std::make_shared<Loop>(std::move(credentials))),
      thread_([loop = loop_] { loop->Run(); }) {}

Dispatcher::~Dispatcher() {
  loop_->Close();
  if (OnOwnThread()) {
    thread_.detach();
  } else {
    thread_.join();
  }
}

void Dispatcher::Submit(Request request, WriteGuard guard, Client::Callback done) {
  loop_->Submit(std::move(request), std::move(guard), std::move(done));
}

}  // namespace stowage::client
