// A bucket behind a real S3 server, which checks signatures.

#include "datasets/engines/builtin/worker_pool.h"
#include "fixture.h"
#include "runtime/certificates.h"

namespace stowage::test {
namespace {

using testing::ElementsAre;

class S3 : public Mounted {
 protected:
  void TearDown() override {
    Mounted::TearDown();
    agents_.reset();
  }

  /// Serves `store_`, whose folder "bucket/a prefix" is the dataset.
  void StartServer(const std::string& key, const runtime::KeyPair* tls = nullptr) {
    const std::string address = fmt::format("{}:8333", kNearAddress);
    const std::string url = (tls != nullptr ? "https://" : "http://") + address;
    std::vector<std::string> command = {"rclone",           "serve",     "s3",
                                        store_.path(),      "--config=", "--dir-cache-time=0s",
                                        "--addr=" + address};
    std::map<std::string, std::string> options = {{"endpoint", url}, {"provider", "Other"}};
    if (!key.empty()) {
      command.emplace_back("--auth-key=the-key-id," + key);
      options.insert({{"access_key_id", "the-key-id"}, {"secret_access_key", key}});
    }
    datasets::FetchRequest probe{.target = "/"};
    if (tls != nullptr) {
      command.push_back("--cert=" + store_.Write("cert", tls->certificate).string());
      command.push_back("--key=" + store_.Write("key", tls->key).string());
      probe.reach.authorities = tls->certificate;
    }
    server_.reset();
    server_ = Must(ChildProcess::Start(command));
    ASSERT_TRUE(Eventually([&] { return datasets::FetchWhole(url, probe, {}).ok(); }));
    config_.origins = {{"s3", "s3", "bucket/a prefix", {}, options}};
  }

  void Put(const std::string& name, const std::string& content) const {
    store_.Write("bucket/a prefix/" + name, content);
  }

  const TempDir store_{"/run"};
  std::unique_ptr<ChildProcess> server_;
};

TEST_F(S3, APublicBucketIsReadWithoutAKey) {
  Put("d/a b+%", "odd");
  Put("empty", "");
  StartServer("");
  Serve();
  EXPECT_THAT(NamesIn(root_), ElementsAre("d", "empty"));
  EXPECT_TRUE(Holds(root_ + "/d/a b+%", "odd"));
  EXPECT_TRUE(Holds(root_ + "/empty", ""));
}

TEST_F(S3, APrivateBucketIsReadWithItsKeyAndARefusalIsNoFault) {
  Put("a b+%", Noise(5 * kMiB, 1));
  Put("later", "x");
  StartServer("the-secret-key");
  Serve();
  EXPECT_TRUE(Holds(root_ + "/a b+%", Noise(5 * kMiB, 1)));
  StartServer("another-secret-key");
  EXPECT_EQ(ErrorOf(ReadAnew(root_ + "/later")), "EACCES");
}

/// A bucket "b" with keys that the real server cannot hold. Each object is an "x" that was uploaded
/// in parts, with its MD5 in its metadata.
class ScriptedBucket : public Mounted {
 protected:
  void StartServer(const std::set<std::string>& keys) {
    keys_ = keys;
    server_ = Must(ScriptedServer::Start(
        [this](const auto& request, auto& reply, const auto&) { Answer(request.target, reply); },
        kNearAddress));
    config_.origins = {
        {"s3", "s3", "b", {}, {{"endpoint", server_->url()}, {"provider", "Other"}}}};
  }

  void Answer(const std::string& target, Reply& reply) {
    if (const int status = status_of_proxy_; status != 0)
      return reply.Send(status, "<h1>Back soon</h1>",
                        {{"content-type", "text/html"}, {"etag", "page"}});
    const std::string path = datasets::Unescape(target.substr(0, target.find('?')));
    if (path.size() > 3) {
      if (!keys_.contains(path.substr(3))) return reply.Send(404, "");
      return reply.Send(200, "x",
                        {{"etag", "ab-1"},
                         {"last-modified", "Tue, 14 Nov 2023 22:13:20 GMT"},
                         {"x-amz-meta-md5chksum", "ndTkYSaMgDT1yFZOFVxnpg=="}});
    }
    const std::size_t start = target.find("prefix=") + 7;
    const std::string prefix =
        datasets::Unescape(target.substr(start, target.find('&', start) - start));
    std::string items;
    for (const std::string& key : keys_) {
      if (!key.starts_with(prefix)) continue;
      const std::size_t slash = key.find('/', prefix.size());
      items += slash != std::string::npos
                   ? fmt::format("<CommonPrefixes><Prefix>{}</Prefix></CommonPrefixes>",
                                 key.substr(0, slash + 1))
                   : fmt::format(
                         "<Contents><Key>{}</Key><Size>1</Size><ETag>ab-1</"
                         "ETag><LastModified>2023-11-14T22:13:20Z</LastModified></Contents>",
                         key);
    }
    reply.Send(200, "<ListBucketResult>" + items + "</ListBucketResult>");
  }

  std::set<std::string> keys_;
  std::atomic<int> status_of_proxy_ = 0;  ///< Unless it is 0, a page stands in for the server.
  std::unique_ptr<ScriptedServer> server_;
};

TEST_F(ScriptedBucket, KeysThatRcloneWouldRespellKeepTheirNames) {
  StartServer({"tab\t", "line\nbreak", "‛quoted", "␊", "．", "a／b"});
  Serve();
  EXPECT_EQ(NamesIn(root_), keys_);
  for (const std::string& key : keys_) EXPECT_TRUE(Holds(root_ + "/" + key, "x")) << key;
}

TEST_F(ScriptedBucket, FoldersWithKeysThatAreNoPathsAreNamed) {
  StartServer({"dot/./file", "empty//file"});
  const Agents::Running& master = agents_.emplace(config_).AddMaster();
  ASSERT_TRUE(Eventually([&] { return master.Report().gaps.has_value(); }));
  for (const std::string folder : {"/dot/", "/empty/"})
    EXPECT_THAT(*master.Report().gaps,
                testing::HasSubstr(folder + ": some keys are no file's name"));
}

TEST_F(ScriptedBucket, AnObjectListedUnderAnotherTagStaysCachedThroughARefresh) {
  StartServer({"file"});
  config_.origin_patience_millis = 1000;
  Serve();
  ASSERT_TRUE(Eventually([&] { return Holds(root_ + "/file", "x"); }));
  datasets::WorkerPool workers(agents_->fuse().config.workers_file, Agents::kPassword);
  Must(workers.Refresh({}));
  server_.reset();
  EXPECT_TRUE(Holds(agents_->Mount() + "/file", "x"));
}

TEST_F(ScriptedBucket, AProxysPageIsNeitherAnObjectNorAnEmptyBucket) {
  StartServer({"cached", "unread"});
  config_.origin_patience_millis = 1000;
  Serve();
  ASSERT_TRUE(Eventually([&] { return Holds(root_ + "/cached", "x"); }));
  datasets::WorkerPool workers(agents_->fuse().config.workers_file, Agents::kPassword);
  for (const int status : {200, 404}) {
    status_of_proxy_ = status;
    EXPECT_FALSE(ReadAnew(root_ + "/unread").ok()) << status;
    EXPECT_TRUE(Eventually([&] { return !workers.Refresh({}).ok(); })) << status;
    EXPECT_TRUE(Holds(agents_->Mount() + "/cached", "x")) << status;
  }
}

TEST_F(S3, AListingIsNeverRedirectedToAnotherServer) {
  for (const char* address : {kNearAddress, "127.0.0.1"}) {
    const HttpOrigin other({}, address);
    const auto endpoint = Must(ScriptedServer::Start(
        [&](const auto& request, auto& reply, const auto&) {
          reply.Send(307, "", {{"location", other.url() + request.target}});
        },
        kNearAddress));
    config_.origins = {{"s3",
                        "s3",
                        "bucket",
                        {},
                        {{"endpoint", endpoint->url()},
                         {"provider", "Other"},
                         {"access_key_id", "id"},
                         {"secret_access_key", "key"},
                         {"session_token", "token"}}}};
    EXPECT_THAT(agents_.emplace(config_).AddMaster().Report().problem,
                testing::HasSubstr("the endpoint redirects to another server"));
    EXPECT_EQ(other.requests(), 0);
  }
}

// The controller cannot check an endpoint that comes from a Secret, nor where a name leads.
TEST_F(S3, AnEndpointOnLoopbackIsNotDialled) {
  const HttpOrigin local({}, "127.0.0.1");
  config_.origins = {
      {"s3", "s3", "bucket", {}, {{"endpoint", local.url()}, {"provider", "Other"}}}};
  EXPECT_THAT(agents_.emplace(config_).AddMaster().Report().problem,
              testing::HasSubstr("loopback"));
  EXPECT_EQ(local.requests(), 0);
}

TEST_F(S3, TheProviderOfOssMountsListsAndSigns) {
  Put("d/file", "content");
  StartServer("the-secret-key");
  config_.origins[0].options["provider"] = "Alibaba";
  Serve();
  EXPECT_TRUE(Holds(root_ + "/d/file", "content"));
}

TEST_F(S3, AnObjectThatKeepsItsSizeAndTimeIsStillAnotherVersion) {
  Put("large", Noise(9 * kMiB, 1));
  Put("small", "old");
  StartServer("the-secret-key");
  config_.refresh_seconds = 1;
  Serve();
  ASSERT_TRUE(Holds(root_ + "/small", "old"));
  const Descriptor file = OpenAndBegin(root_ + "/large");
  OverwriteKeepingTime(store_.path() / "bucket/a prefix/large", Noise(9 * kMiB, 2));
  OverwriteKeepingTime(store_.path() / "bucket/a prefix/small", "new");
  StartServer("the-secret-key");  // It remembers ETags.
  EXPECT_FALSE(ReadRest(file).ok());
  EXPECT_TRUE(Holds(root_ + "/large", Noise(9 * kMiB, 2)));
  EXPECT_TRUE(Eventually([&] { return Holds(root_ + "/small", "new"); }));
}

TEST_F(S3, AMistypedPrefixSaysThatItIsEmpty) {
  Put("file", "x");
  StartServer("");
  config_.origins.push_back(config_.origins[0]);
  config_.origins[0].path = {"right"};
  config_.origins[1].path = {"wrong"};
  config_.origins[1].location = "bucket/a prefx";
  Serve();
  EXPECT_THAT(ErrorOf(agents_->Load({{"/wrong"}})), testing::HasSubstr("it holds no file"));
  Agents::Running& master = agents_->AddMaster();
  EXPECT_TRUE(Eventually([&] { return master.Report().gaps == "/wrong/: the mount is empty"; }));
  master.config.origins.erase(master.config.origins.begin());
  Agents::Restart(master);
  EXPECT_THAT(master.Report().problem, testing::HasSubstr("every mount is empty"));
}

TEST_F(S3, ThePodsOwnCredentialsAreUsedIfTheMountAsks) {
  Put("file", "content");
  StartServer("the-secret-key");
  auto& options = config_.origins[0].options;
  options.erase("access_key_id");
  options.erase("secret_access_key");
  options["env_auth"] = "true";
  Agents::Running& worker = agents_.emplace(config_).AddWorker();
  worker.variables = {{"AWS_ACCESS_KEY_ID", "the-key-id"},
                      {"AWS_SECRET_ACCESS_KEY", "the-secret-key"},
                      {"AWS_EC2_METADATA_DISABLED", "true"}};
  Agents::Restart(worker);
  EXPECT_TRUE(Holds(agents_->Mount() + "/file", "content"));
}

TEST_F(S3, APrivateAuthorityIsTrustedOnlyIfTheMountNamesIt) {
  Put("file", "content");
  const runtime::KeyPair pair = Must(runtime::IssueCertificate({kNearAddress}));
  StartServer("the-secret-key", &pair);
  config_.origin_patience_millis = 1000;
  Agents::Running& worker = Serve();
  EXPECT_EQ(ErrorOf(ReadAnew(root_ + "/file")), "EIO");
  worker.config.origins[0].options[datasets::kAuthoritiesOption] = pair.certificate;
  worker.config.origin_patience_millis = 15'000;
  Agents::Restart(worker);
  EXPECT_TRUE(Holds(root_ + "/file", "content"));
}

}  // namespace
}  // namespace stowage::test
