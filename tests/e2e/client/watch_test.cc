#include <map>
#include <mutex>
#include <random>

#include <stowage/api.h>
#include <stowage/informer.h>

#include "e2e/client/fixture.h"
#include "runtime/watcher.h"

namespace stowage::test {
namespace {

using std::chrono::milliseconds;

const Resource kConfigMaps{"v1", "ConfigMap", "configmaps"};

class Watching : public WithProxy {
 protected:
  std::unique_ptr<runtime::Watcher> Watch(const Client& client, client::ListQuery query) {
    return std::make_unique<runtime::Watcher>(
        client, std::move(query),
        runtime::WatchHandlers{
            .on_object = [this](runtime::Change, std::string_view) { ++objects_; },
            .on_list_end = [this] { ++lists_; },
            .on_error = [this](const Error& error) { error_ = error.code; }},
        runtime::WatchTiming{.watch_length = watch_length_,
                             .grace = std::chrono::seconds(2),
                             .first_backoff = milliseconds(50),
                             .max_backoff = milliseconds(400)});
  }

  /// Answers the next `times` watches in the server's place.
  void AnswerWatches(const std::string& body, int times) {
    proxy_->SetPolicy([this, body, times](const ProxiedRequest& request) {
      if (!request.IsWatch() || requests_++ >= times) return Fault();
      return Fault{.kind = Fault::Kind::kAnswer, .status = 200, .body = body};
    });
  }

  std::chrono::seconds watch_length_{20};
  std::atomic<int> objects_ = 0;
  std::atomic<int> lists_ = 0;
  std::atomic<ErrorCode> error_ = ErrorCode::kFailed;
};

TEST_F(Watching, ASilentConnectionIsGivenUpAndTheWatchResumes) {
  watch_length_ = std::chrono::seconds(1);
  const auto watcher =
      Watch(tunnelled_, {.path = ConfigMaps(), .idle_timeout = std::chrono::seconds(10)});
  ASSERT_TRUE(Eventually([&] { return watcher->synced(); }));
  proxy_->SilenceConnections();
  Must(admin_.Send(Creation("a")));
  EXPECT_TRUE(Eventually([&] { return objects_ == 1; }));
  EXPECT_EQ(lists_, 1);
}

TEST_F(Watching, ABookmarkMovesTheVersionAndNothingElse) {
  std::atomic<bool> resumed = false;
  proxy_->SetPolicy([&](const ProxiedRequest& request) {
    if (!request.IsWatch()) return Fault();
    resumed = resumed || request.path.find("resourceVersion=987654321") != std::string::npos;
    return Fault{
        .kind = Fault::Kind::kAnswer,
        .status = 200,
        .body =
            R"({"type":"BOOKMARK","object":{"metadata":{"resourceVersion":"987654321"},"data":null}})"
            "\n"};
  });
  const auto watcher = Watch(proxied_, {.path = ConfigMaps()});
  EXPECT_TRUE(Eventually([&] { return resumed.load(); }));
  proxy_->SetPolicy(nullptr);
  EXPECT_EQ(objects_, 0);
  EXPECT_EQ(lists_, 1);
}

TEST_F(Watching, AnErrorInsideTheStreamLeadsToAList) {
  AnswerWatches(R"({"type":"ERROR","object":{"kind":"Status","message":"too old","code":410}})"
                "\n",
                1);
  const auto watcher = Watch(proxied_, {.path = ConfigMaps()});
  EXPECT_TRUE(Eventually([&] { return lists_ == 2; }));
}

TEST_F(Watching, WatchesThatCloseAtOnceAreBackedOff) {
  AnswerWatches("", 4);
  const auto start = std::chrono::steady_clock::now();
  const auto watcher = Watch(proxied_, {.path = ConfigMaps()});
  ASSERT_TRUE(Eventually([&] { return requests_ == 5; }));
  EXPECT_GE(std::chrono::steady_clock::now() - start, milliseconds(25 + 50 + 100 + 200));
}

TEST_F(Watching, AnApiOutOfReachIsReported) {
  const auto missing = Watch(admin_, {.path = "/apis/example.com/v1/things"});
  EXPECT_TRUE(Eventually([&] { return error_ == ErrorCode::kNotFound; }));
  const auto forbidden = Watch(Must(Client::Connect({.kubeconfig = plane->kubeconfig("nobody")})),
                               {.path = ConfigMaps()});
  EXPECT_TRUE(Eventually([&] { return error_ == ErrorCode::kForbidden; }));
  EXPECT_FALSE(missing->synced() || forbidden->synced());
}

TEST_F(Watching, AnInformerLearnsOfADeletionAcrossARestart) {
  const Resource secrets{"v1", "Secret", "secrets"};
  const DynamicApi api(admin_, namespace_, secrets);
  Must(api.Create({.metadata = {.name = "a"}}));
  const Informer<Unstructured> informer(proxied_, {namespace_}, secrets);
  informer.Start();
  ASSERT_TRUE(informer.WaitForSync());

  Inject({.kind = Fault::Kind::kDropRequest}, 1'000'000);
  Must(plane->RestartApiServer());
  Must(api.Delete("a"));
  proxy_->SetPolicy(nullptr);
  EXPECT_TRUE(Eventually([&] { return informer.List().empty(); }));
}

/// The version of each object, by its UID.
using Versions = std::map<std::string, std::string>;

/// Rebuilds the collection from an informer's events, and checks that each follows from the last.
class EventModel {
 public:
  void Hear(const Unstructured* before, const Unstructured* after) {
    const std::lock_guard lock(mutex_);
    const std::string& name = (before != nullptr ? before : after)->metadata.name;
    EXPECT_EQ(uids_[name], before != nullptr ? before->metadata.uid : "");
    if (before != nullptr && after != nullptr) {
      EXPECT_EQ(before->metadata.uid, after->metadata.uid);
      EXPECT_EQ(before->metadata.resource_version, versions_[before->metadata.uid]);
      EXPECT_LT(std::stoll(before->metadata.resource_version),
                std::stoll(after->metadata.resource_version));
    }
    versions_.erase(uids_[name]);
    uids_[name] = after != nullptr ? after->metadata.uid : "";
    if (after != nullptr) versions_[after->metadata.uid] = after->metadata.resource_version;
  }

  Versions versions() {
    const std::lock_guard lock(mutex_);
    return versions_;
  }

 private:
  std::mutex mutex_;
  std::map<std::string, std::string> uids_;
  Versions versions_;
};

void ChangeAtRandom(const DynamicApi& api, std::mt19937& random, Versions& truth) {
  const std::string name = fmt::format("c{}", random() % 8);
  if (const auto old = api.Get(name); old && random() % 2 == 0) {
    Must(api.Delete(name));
    truth.erase(old->metadata.uid);
    return;
  }
  const auto written =
      Must(api.Apply({.metadata = {.name = name, .labels = {{"n", std::to_string(random())}}}}));
  truth[written.metadata.uid] = written.metadata.resource_version;
}

TEST_F(Watching, AnInformerAgreesWithAModelUnderDroppedConnectionsAndCompaction) {
  std::mt19937 random(1);
  std::atomic<bool> cut_off = false;
  std::atomic<int> lists = 0;
  proxy_->SetPolicy([&, faults = std::mt19937(2)](const ProxiedRequest& request) mutable {
    if (cut_off) return Fault{.kind = Fault::Kind::kDropRequest};
    lists += !request.IsWatch();
    const auto roll = faults() % 8;
    return Fault{.kind = roll == 0   ? Fault::Kind::kDropReply
                         : roll == 1 ? Fault::Kind::kAnswer
                                     : Fault::Kind::kNone};
  });
  EventModel model;
  const Informer<Unstructured> informer(proxied_, {namespace_}, kConfigMaps);
  informer.OnChange([&](const auto* before, const auto* after) { model.Hear(before, after); });
  informer.Start();

  const DynamicApi api(admin_, namespace_, kConfigMaps);
  Versions truth;
  for (int round = 0; round < 24 && !HasFailure(); ++round) {
    cut_off = round % 3 == 2;
    for (int step = 0; step < 10; ++step) {
      if (step == 0 || random() % 6 == 0) proxy_->DropConnections();
      ChangeAtRandom(api, random, truth);
    }
    if (cut_off) Must(plane->CompactEtcd());
    cut_off = false;
    EXPECT_TRUE(Eventually([&] { return model.versions() == truth; })) << "round " << round;
    Versions cached;
    for (const auto& object : informer.List())
      cached[object->metadata.uid] = object->metadata.resource_version;
    EXPECT_EQ(cached, truth) << "round " << round;
  }
  proxy_->SetPolicy(nullptr);
  EXPECT_GE(lists, 5);
}

}  // namespace
}  // namespace stowage::test
