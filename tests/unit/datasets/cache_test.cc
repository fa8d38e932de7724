#include <filesystem>
#include <fstream>
#include <future>
#include <thread>

#include <fcntl.h>
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sys/socket.h>

#include <stowage/testing.h>

#include "api/json.h"
#include "datasets/engines/builtin/cache/cache_server.h"
#include "datasets/engines/builtin/cache/local_access.h"
#include "datasets/engines/builtin/cache/page_server.h"
#include "datasets/engines/builtin/origin/http_source.h"
#include "datasets/engines/builtin/worker_pool.h"
#include "origin/http_origin.h"
#include "support/results.h"

namespace stowage::test {
namespace {

using datasets::BlockStore;
using datasets::WorkerAddress;

TEST(BlockStore, EvictsWhatWasUsedLongestAgoAndOutlastsItsProcess) {
  const TempDir folder;
  auto store = Must(BlockStore::Open(folder.path(), 3 * 4096));
  for (const char* name : {"a", "b", "c"}) store->Put(name, name);
  EXPECT_EQ(store->spare_room(), 0);
  EXPECT_EQ(store->Read("a", 0, 1), "a");
  store->Put("d", "d");
  store->Put("too-large", std::string(3 * 4096 + 1, 'x'));
  folder.Write("e.part", "half");

  store = Must(BlockStore::Open(folder.path(), 3 * 4096));
  EXPECT_EQ(store->bytes(), 3);
  EXPECT_FALSE(store->Touch("b"));
  for (const char* name : {"a", "c", "d"}) EXPECT_EQ(store->Read(name, 0, 1), name);
  std::filesystem::resize_file(folder.path() / "a", 0);
  EXPECT_EQ(store->Read("a", 0, 1), std::nullopt);
  EXPECT_EQ(store->bytes(), 2);
}

TEST(BlockStore, CountsPromisedRoomOnce) {
  const TempDir folder;
  const auto store = Must(BlockStore::Open(folder.path(), 3 * 4096));
  store->Promise(4096);
  EXPECT_EQ(store->spare_room(), 2 * 4096);
  store->Put("a", "a", 4096);
  EXPECT_EQ(store->spare_room(), 2 * 4096);
}

TEST(BlockStore, GivesAnyRangeButNoDamagedOrMisplacedOne) {
  const TempDir folder;
  const auto store = Must(BlockStore::Open(folder.path(), 1 << 20));
  const std::string block = Noise(3 * 4096 + 5, 1);
  const auto size = std::ssize(block);
  store->Put("a", block);
  for (const auto& [offset, length] : std::vector<std::pair<int, int>>{
           {0, size}, {4096, 4096}, {4095, 2}, {1, 4096}, {size - 1, 1}, {7, 0}})
    EXPECT_EQ(store->Read("a", offset, length), block.substr(offset, length));

  store->Put("b", Noise(size, 2));
  std::filesystem::rename(folder.path() / "a", folder.path() / "b");
  EXPECT_EQ(store->Read("b", 0, 1), std::nullopt);
  for (std::int64_t at = 0; at < size + 4 * 4; at += at < size ? 1025 : 1) {
    store->Put("c", block);
    std::fstream file(folder.path() / "c", std::ios::in | std::ios::out);
    const auto byte = static_cast<char>(file.seekg(at).get());
    file.seekp(at).put(static_cast<char>(byte ^ 1)).flush();
    EXPECT_EQ(store->Read("c", 0, size), std::nullopt) << at;
    EXPECT_FALSE(store->Touch("c"));
  }
}

TEST(BlockStore, DropsTheOtherVersionsOfAFile) {
  const TempDir folder;
  const auto store = Must(BlockStore::Open(folder.path(), 1 << 20));
  std::vector<datasets::File> files = {{"/other", {}}};
  for (const char* tag : {"1", "2", "3"}) files.push_back({"/file", {.tag = tag}});
  for (const auto& file : files) {
    for (const int block : {0, 10}) store->Put(file.BlockName(block), "x");
  }
  store->Drop(files[2].path_prefix(), files[2].prefix);
  EXPECT_EQ(store->bytes(), 4);
  EXPECT_TRUE(store->Touch(files[0].BlockName(10)) && store->Touch(files[2].BlockName(10)));
}

TEST(RecentFolders, ForgetsWhatWasUsedLongestAgoButNoFolderAboveOneThatStays) {
  datasets::RecentFolders recent(30);
  for (const char* path : {"", "/a", "/b"}) EXPECT_TRUE(recent.Keep(path, 9).empty());
  recent.Use("/a");
  EXPECT_THAT(recent.Keep("/c", 9), testing::ElementsAre("/b"));
  EXPECT_THAT(recent.Keep("/a/large", 100), testing::ElementsAre("/c"));
  EXPECT_THAT(recent.Keep("/b", 9), testing::ElementsAre("/a/large"));
}

TEST(RankWorkers, SpreadsKeysEvenlyAndMovesOnlyThoseOfAWorkerThatGoes) {
  std::vector<WorkerAddress> all;
  for (int i = 0; i < 5; ++i) all.push_back({.name = fmt::format("set-worker-{}", i)});
  const std::vector<WorkerAddress> rest(all.begin() + 1, all.end());
  std::map<std::string, int> shares;
  for (int i = 0; i < 5000; ++i) {
    const std::string key = fmt::format("/train/{}.jpg/0", i);
    const auto ranked = datasets::RankWorkers(all, key);
    ++shares[ranked[0].name];
    EXPECT_EQ(datasets::RankWorkers(rest, key)[0].name,
              ranked[ranked[0].name == all[0].name ? 1 : 0].name);
  }
  for (const WorkerAddress& worker : all) EXPECT_NEAR(shares[worker.name], 1000, 120);
}

TEST(RankWorkers, NeverChangesSinceFusePodsOfSeveralReleasesShareWorkers) {
  std::vector<WorkerAddress> workers;
  for (char name = 'a'; name <= 'h'; ++name) workers.push_back({.name = {name}});
  std::string order;
  for (const auto& worker : datasets::RankWorkers(workers, "/train/1.jpg/0")) order += worker.name;
  EXPECT_EQ(order, "dfhbacge");
}

TEST(Entries, AVersionOfEitherReleaseIsSentBackAsItCame) {
  for (const char* line : {"a 5 7 0 1 tag\n", "a 5 7 0 1 \n", "a 5 7 0 1 o%0A7%0Atag x\n"})
    EXPECT_EQ(datasets::EncodeEntries(Must(datasets::DecodeEntries(line))), line);
}

class OneWorker : public testing::Test {
 protected:
  void Announce(int port) const {
    const std::vector<WorkerAddress> workers = {{.ip = "127.0.0.1", .data_port = port}};
    std::filesystem::rename(folder_.Write("next", api::ToJson(ToJson(workers))), file_);
  }
  static datasets::Patience None() { return {datasets::Now()}; }

  HttpOrigin origin_{{{"/d/file", "content"}, {"/outside", "x"}}};
  const TempDir folder_;
  const TempDir tier_;
  const std::string file_ = folder_.path() / "workers";
  const std::unique_ptr<datasets::Source> source_ =
      Must(datasets::MakeHttpSource(origin_.url() + "/d/", {}));
  const std::unique_ptr<BlockStore> store_ = Must(BlockStore::Open(tier_.path(), 8 << 20));
  datasets::Catalog catalog_{*source_, *store_, {}, std::chrono::hours(1), 1000};
  datasets::BlockCache cache_{*store_, *source_, {}};
  std::unique_ptr<datasets::PageServer> pages_ =
      Must(datasets::PageServer::Start(*store_, cache_, "right", "127.0.0.1", 0));
  std::unique_ptr<runtime::HttpServer> server_ =
      Must(datasets::StartCacheServer(catalog_, cache_, "right", "127.0.0.1", 0, pages_->port()));
  datasets::WorkerPool pool_{file_, "right"};
};

TEST_F(OneWorker, IsWaitedForAndAnotherServerAtItsAddressIsNoMissingFile) {
  EXPECT_EQ(ErrorOf(pool_.Stat("/file", {}, None())), "no worker answers: none is ready");
  std::atomic<int> asked = 0;
  const auto other = Must(runtime::HttpServer::Start({.tls = false}, [&](const auto&) {
    ++asked;
    return runtime::HttpResponse{404};
  }));
  Announce(other->port());
  auto entry = std::async([&] { return pool_.Stat("/file", {}, {}); });
  EXPECT_TRUE(Eventually([&] { return asked > 1; }));
  Announce(server_->port());
  const datasets::File file("/file", Must(entry.get()).version.value());
  EXPECT_EQ(Must(pool_.Read(file, 1, 3, {})), "content");
  EXPECT_EQ(Must(pool_.Read(file, 1, 3, {})), "ont");
}

TEST_F(OneWorker, SendsAListingOnlyIfItHasChanged) {
  Announce(server_->port());
  const auto version = Must(pool_.Stat("/file", {}, {})).version;
  const std::uint64_t generation = Must(pool_.List("", 0, {})).value().generation;
  EXPECT_FALSE(Must(pool_.List("", generation, {})).has_value());
  origin_.Put("/d/file", "new");
  EXPECT_EQ(Must(pool_.Stat("/file", version, {})).version.value().size, 3);
  EXPECT_TRUE(Must(pool_.List("", generation, {})).has_value());
}

TEST_F(OneWorker, RefusesAWrongPasswordAndWhatLiesOutsideAFile) {
  Announce(server_->port());
  EXPECT_THAT(ErrorOf(datasets::WorkerPool(file_, "wrong").Stat("/file", {}, None())),
              testing::HasSubstr("status 401"));
  EXPECT_EQ(ErrorOf(pool_.Read({"/../outside", {.size = 1}}, 0, 1, {})),
            "expected a path in the dataset");
  EXPECT_EQ(ErrorOf(pool_.Read({"/file", {.size = 7}}, 5, 3, {})),
            "expected a range in one block of a version");
}

TEST_F(OneWorker, DropsABlockThatTheFusePodOfItsNodeFindsDamaged) {
  const std::string socket = folder_.path() / "socket";
  datasets::LocalBlocks local;
  Must(local.Listen(socket, "right"));
  for (const char* name : {"a", "b"}) store_->Put(name, Noise(8192, 1));
  std::fstream(tier_.path() / "a", std::ios::in | std::ios::out).seekp(4096) << "damage";
  std::string page(4096, '\0');
  ASSERT_TRUE(Eventually([&] {
    datasets::VisitFusePod(socket, "right", *store_, cache_);
    return local.Read("b", 4096, page);
  }));
  EXPECT_FALSE(local.Read("a", 4096, page));
  datasets::VisitFusePod(socket, "right", *store_, cache_);
  EXPECT_FALSE(store_->Touch("a"));
  EXPECT_TRUE(store_->Touch("b"));
}

/// A worker that has cached a file of two blocks, of which the second ends within a page.
class PagePort : public OneWorker {
 protected:
  PagePort() {
    for (const std::int64_t block : {0, 1})
      store_->Put(big_.BlockName(block), content_.substr(block * kBlock, kBlock));
    Announce(server_->port());
    Must(pool_.Stat("/file", {}, {}));
  }

  /// Leaves the pool nothing but the page port, and waits until it uses that.
  void StopHttp() {
    server_ = Must(runtime::HttpServer::Start({.tls = false}, [port = pages_->port()](const auto&) {
      return runtime::HttpResponse{.status = 502,
                                   .headers = {{datasets::kCacheHeader, "1"},
                                               {datasets::kPagePortHeader, std::to_string(port)}}};
    }));
    Announce(server_->port());
    ASSERT_TRUE(Eventually([&] { return pool_.Read(big_, 0, 0, None()).ok(); }));
  }

  /// The first five bytes, or else "".
  std::string ReadWith(datasets::PageClient& client, int worker = 0) const {
    const auto answer = client.Read({.ip = "127.0.0.1", .data_port = worker}, big_, 0, 5, {});
    return std::holds_alternative<std::string>(answer) ? std::get<std::string>(answer) : "";
  }

  bool ComesToRead(datasets::PageClient& client, int port, int worker = 0) const {
    client.SetPort({.ip = "127.0.0.1", .data_port = worker}, std::to_string(port));
    return Eventually([&] { return ReadWith(client, worker) == content_.substr(0, 5); });
  }

  /// Plays a page port: takes a connection and its request, and answers a probe.
  static datasets::Descriptor AcceptRequest(const datasets::Listener& listener) {
    while (true) {
      datasets::Descriptor connection(accept(*listener.socket, nullptr, nullptr));
      datasets::PageRequest request;
      if (recv(*connection, &request, sizeof request, MSG_WAITALL) <= 0 || request.length > 0)
        return connection;
      send(*connection, &datasets::kNoPages, 1, MSG_NOSIGNAL);
    }
  }

  datasets::Descriptor Connect() const {
    return Must(datasets::Connect("127.0.0.1", pages_->port(), std::chrono::seconds(30)));
  }

  datasets::PageRequest RequestFor(const std::string& block, std::uint32_t size) const {
    datasets::PageRequest request{.block_size = size, .length = size};
    datasets::HashOf("right").copy(request.secret.data(), request.secret.size());
    block.copy(request.block.data(), request.block.size());
    return request;
  }

  static constexpr std::int64_t kBlock = datasets::kBlockSize;
  const std::string content_ = Noise(kBlock + 5000, 1);
  const datasets::File big_{"/big", {.size = std::ssize(content_)}};
  datasets::PageClient client_{"right"};
};

TEST_F(PagePort, GivesAnyCachedRangeWithoutHttpAndCountsIt) {
  StopHttp();
  std::int64_t sum = 0;
  for (const auto& [offset, length] : std::vector<std::pair<int, int>>{{0, kBlock},
                                                                       {4096, 4096},
                                                                       {4095, 2},
                                                                       {7, 0},
                                                                       {0, 0},
                                                                       {kBlock, 5000},
                                                                       {kBlock + 4999, 1}}) {
    EXPECT_TRUE(Must(pool_.Read(big_, offset, length, None())) == content_.substr(offset, length))
        << offset;
    sum += length;
  }
  EXPECT_EQ(cache_.hit_bytes(), sum);
}

TEST_F(PagePort, GivesNothingWithoutThePasswordNorWhatIsNoBlock) {
  datasets::PageRequest wrong = RequestFor(big_.BlockName(1), 5000);
  wrong.secret[0] ^= 1;
  const datasets::Descriptor refused = Connect();
  send(*refused, &wrong, sizeof wrong, 0);
  EXPECT_EQ(recv(*refused, &wrong, 1, 0), 0);

  ASSERT_TRUE(store_->PutCatalog("names"));
  datasets::PageRequest past_the_end = RequestFor(big_.BlockName(1), 5000);
  past_the_end.offset = 1;
  const datasets::Descriptor connection = Connect();
  for (const auto& request : {RequestFor("catalog", 5), RequestFor("./" + big_.BlockName(1), 5000),
                              RequestFor(big_.BlockName(1), 4000), past_the_end}) {
    char verdict = 0;
    send(*connection, &request, sizeof request, 0);
    recv(*connection, &verdict, 1, 0);
    EXPECT_EQ(verdict, datasets::kNoPages) << request.block.data();
  }
  EXPECT_EQ(cache_.hit_bytes(), 0);
  EXPECT_TRUE(store_->Touch(big_.BlockName(1)));
}

TEST_F(PagePort, ADamagedBlockIsDownloadedAgain) {
  const datasets::File file("/file", Must(pool_.Stat("/file", {}, {})).version.value());
  store_->Put(file.BlockName(0), "content");
  std::fstream(tier_.path() / file.BlockName(0), std::ios::in | std::ios::out) << "C";
  EXPECT_EQ(Must(pool_.Read(file, 0, 7, {})), "content");
  EXPECT_EQ(origin_.downloads(), 1);
}

TEST_F(PagePort, ADamagedBlockIsDroppedThoughAnotherWorkerHasACopy) {
  const TempDir tier;
  const auto store = Must(BlockStore::Open(tier.path(), 8 << 20));
  datasets::BlockCache cache(*store, *source_, {});
  const auto pages = Must(datasets::PageServer::Start(*store, cache, "right", "127.0.0.1", 0));
  const auto server =
      Must(datasets::StartCacheServer(catalog_, cache, "right", "127.0.0.1", 0, pages->port()));
  auto workers = datasets::RankWorkers(
      {{.ip = "127.0.0.1", .name = "a"}, {.ip = "127.0.0.1", .name = "b"}}, "/big/1");
  workers[0].data_port = server->port();
  workers[1].data_port = server_->port();
  datasets::WorkerPool pool(folder_.Write("two", api::ToJson(ToJson(workers))), "right");
  const auto read = [&] { return Must(pool.Read(big_, kBlock, 5, {})); };
  const std::string name = big_.BlockName(1);

  // In the first rounds, the ports may not be in use yet.
  for (int round = 0; round < 40; ++round) {
    ASSERT_EQ(read(), content_.substr(kBlock, 5));
    store->Put(name, content_.substr(kBlock));
    if (round % 2 == 0) {
      std::fstream(tier.path() / name, std::ios::in | std::ios::out) << "damage";
    } else {
      std::filesystem::resize_file(tier.path() / name, 100);
    }
    ASSERT_EQ(read(), content_.substr(kBlock, 5));
    ASSERT_FALSE(store->Touch(name)) << round;
  }
}

TEST_F(PagePort, AConnectionThatWasClosedAsIdleIsMadeAgain) {
  StopHttp();
  const datasets::Descriptor silent = Connect();
  EXPECT_EQ(Must(pool_.Read(big_, 0, 5, None())), content_.substr(0, 5));
  EXPECT_TRUE(Eventually([&] {
    pages_->CloseIdleSince(datasets::Deadline::max());
    char byte = 0;
    return recv(*silent, &byte, 1, MSG_DONTWAIT) == 0;
  }));
  EXPECT_EQ(Must(pool_.Read(big_, 5, 5, None())), content_.substr(5, 5));
}

TEST_F(PagePort, ClientsThatStallOrLeaveHoldUpNoOther) {
  const datasets::PageRequest request = RequestFor(big_.BlockName(0), kBlock);
  std::vector<datasets::Descriptor> stalled;
  for (int i = 0; i < 80; ++i) {
    const std::size_t size = i % 2 == 0 ? sizeof request : 10;
    ASSERT_EQ(send(*stalled.emplace_back(Connect()), &request, size, 0), size);
  }
  EXPECT_TRUE(Eventually([&] { return cache_.hit_bytes() == 40 * kBlock; }));
  EXPECT_TRUE(ComesToRead(client_, pages_->port()));
  stalled.clear();
  EXPECT_EQ(ReadWith(client_), content_.substr(0, 5));
}

TEST_F(PagePort, HttpServesWhileItIsSilentAndNoReadIsSentThere) {
  const int port = pages_->port();
  pages_.reset();
  const datasets::Listener silent = Must(datasets::Listen("127.0.0.1", port));
  for (int i = 0; i < 4; ++i) EXPECT_EQ(Must(pool_.Read(big_, i, 5, {})), content_.substr(i, 5));
  const datasets::Descriptor connection(accept(*silent.socket, nullptr, nullptr));
  datasets::PageRequest request;
  ASSERT_EQ(recv(*connection, &request, sizeof request, MSG_WAITALL), sizeof request);
  EXPECT_STREQ(request.block.data(), "");
}

TEST_F(PagePort, IsUsedAgainAfterARefusedConnection) {
  const int port = pages_->port();
  ASSERT_TRUE(ComesToRead(client_, port));
  pages_.reset();
  EXPECT_EQ(ReadWith(client_), "");
  pages_ = Must(datasets::PageServer::Start(*store_, cache_, "right", "127.0.0.1", port));
  EXPECT_TRUE(ComesToRead(client_, port));
}

TEST_F(PagePort, OnceOneStallsTheOthersMustAnswerAProbeAgain) {
  auto other = Must(datasets::PageServer::Start(*store_, cache_, "right", "127.0.0.1", 0));
  const int port = other->port();
  ASSERT_TRUE(ComesToRead(client_, pages_->port()) && ComesToRead(client_, port, 1));
  other.reset();
  const datasets::Listener silent = Must(datasets::Listen("127.0.0.1", port));
  EXPECT_EQ(ReadWith(client_, 1), "");
  EXPECT_EQ(ReadWith(client_), "");
  EXPECT_TRUE(ComesToRead(client_, pages_->port()));
}

TEST_F(PagePort, AnAnswerThatHasBegunMayPause) {
  std::string answer(1 + 4 + 4096, '\0');
  const datasets::Descriptor real = Connect();
  datasets::PageRequest request = RequestFor(big_.BlockName(0), kBlock);
  request.length = 5;
  send(*real, &request, sizeof request, 0);
  ASSERT_EQ(recv(*real, answer.data(), answer.size(), MSG_WAITALL), answer.size());

  const datasets::Listener slow = Must(datasets::Listen("127.0.0.1", 0));
  datasets::LimitWaits(slow.socket, std::chrono::seconds(30));
  const std::jthread sending([&] {
    const datasets::Descriptor connection = AcceptRequest(slow);
    send(*connection, answer.data(), 100, MSG_NOSIGNAL);
    std::this_thread::sleep_for(std::chrono::milliseconds(1500));
    send(*connection, answer.data() + 100, answer.size() - 100, MSG_NOSIGNAL);
  });
  EXPECT_TRUE(ComesToRead(client_, slow.port));
}

TEST_F(PagePort, AWorkerOfTheEarlierReleaseHasNoneAndServesOnlyItsOwnVersions) {
  const auto earlier = Must(runtime::HttpServer::Start({.tls = false}, [](const auto&) {
    return runtime::HttpResponse{.body = "older", .headers = {{datasets::kCacheHeader, "1"}}};
  }));
  Announce(earlier->port());
  datasets::WorkerPool pool(file_, "right");
  for (int i = 0; i < 2; ++i) EXPECT_EQ(Must(pool.Read(big_, 0, 5, {})), "older");
  EXPECT_THAT(ErrorOf(pool.Read({"/big", {.size = 5, .origin = "o"}}, 0, 5, {})),
              testing::HasSubstr("cannot tell this version"));
}

}  // namespace
}  // namespace stowage::test
