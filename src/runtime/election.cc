#include <algorithm>
#include <atomic>
#include <random>
#include <thread>

#include <boost/json/serialize.hpp>
#include <fmt/format.h>

#include <stowage/election.h>
#include <stowage/log.h>
#include <stowage/resource.h>

#include "client/json_access.h"
#include "client/waiting.h"
#include "runtime/host.h"

namespace stowage {

class Election::State {
 public:
  State(const Client& client, ElectionOptions options)
      : client_(client.WithOwnConnection()), options_(std::move(options)) {
    if (options_.namespace_.empty()) options_.namespace_ = client_.default_namespace();
    if (options_.identity.empty()) {
      std::random_device random;
      options_.identity = fmt::format("{}_{:08x}{:08x}", runtime::HostName(), random(), random());
    }
  }

  Result<> Run(const std::stop_token& stop, const std::function<void(std::stop_token)>& lead) {
    STOWAGE_TRY(Validate());
    if (!Acquire(stop)) return {};
    LogInfo("Became the leader", {{"lease", Name()}, {"identity", identity()}});

    std::stop_source leading;
    const std::stop_callback forward(stop, [&] { leading.request_stop(); });
    bool lost = false;
    {
      // Renewals go on while `lead` winds down, so that its last writes are covered.
      const std::jthread renewer([&](const std::stop_token& done) {
        lost = !Hold(done);
        leader_until_ = Clock::time_point();
        leading.request_stop();
      });
      lead(leading.get_token());
    }
    if (lost) return Error{ErrorCode::kUnavailable, "lost the lease " + Name()};
    Release();
    return {};
  }

  bool IsLeader() const { return Clock::now() < leader_until_.load(); }
  const std::string& identity() const { return options_.identity; }

 private:
  using Clock = std::chrono::steady_clock;

  std::string Name() const { return options_.namespace_ + "/" + options_.name; }
  std::string Holder() const { return client::TextAt(lease_, {"spec", "holderIdentity"}); }
  std::string Path(std::string_view name) const {
    return Resource{"coordination.k8s.io/v1", "Lease", "leases"}.Path(options_.namespace_, name);
  }

  Result<> Validate() const {
    if (options_.name.empty()) return Invalid("the election's Lease needs a name");
    if (options_.retry_period > Duration::zero() &&
        options_.retry_period < options_.renew_deadline &&
        options_.renew_deadline < options_.lease_duration) {
      return {};
    }
    return Invalid("an election needs 0 < retry period < renew deadline < lease duration");
  }

  bool Acquire(const std::stop_token& stop) {
    do {
      const auto won = Contend(stop);
      if (won && *won) return true;
      if (!won) Report(won.error(), stop);
    } while (client::SleepFor(client::Jitter(options_.retry_period, 0.2), stop));
    return false;
  }

  Result<bool> Contend(const std::stop_token& stop) {
    const auto deadline = Clock::now() + options_.renew_deadline;
    STOWAGE_TRY(Read(deadline, stop));
    // Clocks differ, so the holder's time runs from when this process last saw the record change.
    const std::chrono::seconds granted(client::IntAt(lease_, {"spec", "leaseDurationSeconds"}));
    if (!Holder().empty() && Holder() != identity() && Clock::now() < changed_ + granted)
      return false;
    if (lease_.is_null() && Clock::now() < deleted_holder_until_) return false;
    leader_until_ = STOWAGE_TRY(Claim(deadline, stop));
    return true;
  }

  /// Renews until `done`. Returns false if leadership ended first.
  bool Hold(const std::stop_token& done) {
    bool current = true;
    while (true) {
      const Clock::time_point until = leader_until_;
      const auto left = std::chrono::ceil<Duration>(until - Clock::now());
      const Duration pause = current ? options_.retry_period : options_.retry_period / 4;
      if (!client::SleepFor(std::min(pause, left), done)) return IsLeader();
      if (!IsLeader()) return false;
      // A silent connection must leave time for another attempt.
      const auto deadline = std::min(until, Clock::now() + options_.renew_deadline / 2);
      if (!current) {
        if (const auto read = Read(deadline, done); !read) {
          Report(read.error(), done);
          continue;
        }
        if (!lease_.is_null() && Holder() != identity()) return false;
      }
      const auto renewed = Claim(deadline, done);
      current = renewed.ok();
      if (!renewed) Report(renewed.error(), done);
      if (!IsLeader()) return false;
      if (renewed) leader_until_ = *renewed;
    }
  }

  Result<> Read(Clock::time_point deadline, const std::stop_token& stop) {
    auto lease = Call({.path = Path(options_.name), .stop = stop}, deadline);
    if (!lease && lease.error().code != ErrorCode::kNotFound) return lease.error();
    if (!lease && !Holder().empty() && Holder() != identity()) {
      // Deleting a Lease does not stop its holder.
      deleted_holder_until_ = Clock::now() + options_.lease_duration;
    }
    Observe(lease ? *std::move(lease) : boost::json::value());
    return {};
  }

  void Observe(boost::json::value lease) {
    if (client::At(lease, {"spec"}) != client::At(lease_, {"spec"})) changed_ = Clock::now();
    lease_ = std::move(lease);
  }

  /// Writes this process into the Lease as last seen, and returns how long it may then lead.
  Result<Clock::time_point> Claim(Clock::time_point deadline, const std::stop_token& stop) {
    const bool exists = !lease_.is_null();
    boost::json::object lease = client::ObjectAt(lease_);
    client::ObjectIn(lease, "metadata")["name"] = options_.name;
    auto& spec = client::ObjectIn(lease, "spec");
    const std::string now = FormatMicroTime(runtime::WallClock());
    if (Holder() != identity()) {
      spec["holderIdentity"] = identity();
      spec["acquireTime"] = now;
      spec["leaseTransitions"] =
          exists ? client::IntAt(lease_, {"spec", "leaseTransitions"}) + 1 : 0;
    }
    spec["renewTime"] = now;
    spec["leaseDurationSeconds"] =
        std::chrono::ceil<std::chrono::seconds>(options_.lease_duration).count();
    // Others may see the write the moment it is sent, so the term counts from then.
    const auto sent = Clock::now();
    Observe(STOWAGE_TRY(Call({.method = exists ? "PUT" : "POST",
                              .path = Path(exists ? options_.name : ""),
                              .body = boost::json::serialize(lease),
                              .stop = stop},
                             deadline)));
    return sent + options_.renew_deadline;
  }

  void Release() {
    const auto deadline = Clock::now() + options_.renew_deadline / 2;
    // A renewal that was cut short may land between the read and the write.
    while (Read(deadline, {}) && Holder() == identity()) {
      boost::json::object lease = client::ObjectAt(lease_);
      client::ObjectIn(lease, "spec")["holderIdentity"] = "";
      client::ObjectIn(lease, "spec")["leaseDurationSeconds"] = 1;
      const auto released =
          Call({"PUT", Path(options_.name), boost::json::serialize(lease)}, deadline);
      if (released) return LogInfo("Released the lease", {{"lease", Name()}});
      if (released.error().code != ErrorCode::kConflict) return Report(released.error(), {});
    }
  }

  Result<boost::json::value> Call(Request request, Clock::time_point deadline) const {
    request.retries = 0;
    request.timeout = std::chrono::ceil<Duration>(deadline - Clock::now());
    if (request.timeout <= Duration::zero()) return Error{ErrorCode::kUnavailable, "out of time"};
    return client_.SendForJson(std::move(request));
  }

  void Report(const Error& error, const std::stop_token& stop) const {
    const bool outrun =
        error.code == ErrorCode::kConflict || error.code == ErrorCode::kAlreadyExists;
    if (outrun || stop.stop_requested()) return;
    LogWarning("Cannot reach the lease", {{"lease", Name()}, {"error", error.message}});
  }

  const Client client_;
  ElectionOptions options_;
  std::atomic<Clock::time_point> leader_until_{};
  boost::json::value lease_;  // As last seen; null if there is none.
  Clock::time_point changed_;
  Clock::time_point deleted_holder_until_;
};

Election::Election(const Client& client, ElectionOptions options)
    : state_(std::make_unique<State>(client, std::move(options))) {}
Election::~Election() = default;

Result<> Election::Run(const std::stop_token& stop,
                       const std::function<void(std::stop_token)>& lead) {
  return state_->Run(stop, lead);
}

bool Election::IsLeader() const { return state_->IsLeader(); }
const std::string& Election::identity() const { return state_->identity(); }

}  // namespace stowage
