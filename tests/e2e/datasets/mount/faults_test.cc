// What a reader of the real mount sees of an origin's faults and changes.

#include <csignal>
#include <future>
#include <thread>

#include "api/file.h"
#include "fixture.h"

namespace stowage::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

using OriginFaults = Mounted;

TEST_F(OriginFaults, ALastingRefusalIsAnErrorWithoutRetries) {
  AddFiles(2, kMiB);
  Serve();
  for (const char* name : {"/0", "/1"}) ASSERT_EQ(std::filesystem::file_size(root_ + name), kMiB);
  const int before = origin_.requests();
  origin_.Set("/0", Mood::kRefuses);
  origin_.Remove("/1");
  EXPECT_EQ(ErrorOf(ReadAnew(root_ + "/0")), "EACCES");
  EXPECT_EQ(ErrorOf(ReadAnew(root_ + "/1")), "ENOENT");
  EXPECT_LE(origin_.requests() - before, 8);
}

TEST_F(OriginFaults, APassingFaultIsAnErrorAfterAFewRetriesAndLeavesNoTrace) {
  const std::vector moods = {Mood::kDown,           Mood::kBusy,      Mood::kSilent,
                             Mood::kBreaksOff,      Mood::kHidesSize, Mood::kMaintenance,
                             Mood::kSendsLaterRange};
  AddFiles(static_cast<int>(moods.size()), 100'000);
  config_.origin_patience_millis = 2000;
  Serve();
  std::vector<std::future<std::string>> errors;
  for (const Mood mood : moods) {
    const std::string path = fmt::format("/{}", errors.size());
    ASSERT_EQ(std::filesystem::file_size(root_ + path), 100'000);
    origin_.Set(path, mood);
    errors.push_back(std::async([this, path] { return ErrorOf(ReadAnew(root_ + path)); }));
  }
  for (auto& error : errors) EXPECT_EQ(error.get(), "EIO");
  EXPECT_LE(origin_.requests(), 25 * std::ssize(moods));
  for (std::size_t i = 0; i < moods.size(); ++i) {
    const std::string path = fmt::format("/{}", i);
    origin_.Set(path, Mood::kSound);
    EXPECT_TRUE(Eventually([&] { return ReadAnew(root_ + path).ok(); }));
    EXPECT_TRUE(ReadsRight(path));
  }
}

TEST_F(OriginFaults, ABriefOutageIsRiddenOutWheneverItEnds) {
  constexpr int kLongest = 4;
  const auto path_of = [](int folder, int file) { return fmt::format("/{}/{}", folder, file); };
  for (int folder = 1; folder <= kLongest; ++folder) {
    for (int file = 0; file < 3; ++file) origin_.Put(path_of(folder, file), Noise(kMiB, file));
  }
  Serve();
  ASSERT_EQ(NamesIn(root_).size(), kLongest);
  for (int requests = 1; requests <= kLongest; ++requests) {
    // It strikes the listing, then a file's size, then a file's content.
    for (int file = 0; file < 3; ++file) {
      const std::string path = path_of(requests, file);
      if (file == 2) {
        ASSERT_EQ(std::filesystem::file_size(root_ + path), kMiB);
      }
      origin_.SetFor(requests, Mood::kMaintenance);
      EXPECT_TRUE(ReadsRight(path)) << path;
    }
  }
}

TEST_F(OriginFaults, ReadersThatWaitHoldUpNoOtherAndCanBeKilled) {
  constexpr int kWaiting = 40;
  AddFiles(kWaiting + 2, kMiB);
  // Half of them wait for a file's content, and the others for its size.
  for (int i = 2; i < kWaiting + 2; i += 2) origin_.Set(fmt::format("/{}", i), Mood::kSilent);
  config_.origin_patience_millis = 120'000;
  Serve();
  ASSERT_TRUE(ReadsRight("/0"));
  std::vector<std::unique_ptr<ChildProcess>> readers;
  for (int i = 2; i < kWaiting + 2; ++i) {
    const std::string path = fmt::format("/{}", i);
    if (i % 2 == 1) {
      ASSERT_EQ(std::filesystem::file_size(root_ + path), kMiB);
    }
    origin_.Set(path, Mood::kSilent);
    readers.push_back(Must(ChildProcess::Start({"cat", root_ + path})));
  }
  EXPECT_FALSE(readers.back()->Wait(std::chrono::seconds(4)));
  EXPECT_TRUE(ReadsRight("/0"));
  EXPECT_TRUE(ReadsRight("/1"));
  for (const auto& reader : readers) EXPECT_FALSE(reader->Wait({}));
  readers.back()->Signal(SIGKILL);
  EXPECT_EQ(readers.back()->Wait(std::chrono::seconds(20)), 128 + SIGKILL);
  for (int i = 2; i < kWaiting + 2; ++i) origin_.Set(fmt::format("/{}", i), Mood::kSound);
  EXPECT_EQ(readers.front()->Wait(), 0);
}

TEST_F(OriginFaults, CachedFilesOutlastTheOriginAndItsRefreshes) {
  AddFiles(1, 5 * kMiB);
  config_.refresh_seconds = 1;
  Serve();
  ASSERT_TRUE(ReadsRight("/0"));
  for (const Mood mood : {Mood::kDown, Mood::kMaintenance}) {
    origin_.Set(mood);
    const int before = origin_.requests();
    ASSERT_TRUE(Eventually([&] { return ReadsRight("/0") && origin_.requests() > before + 3; }));
    EXPECT_TRUE(ReadsRight("/0"));
    EXPECT_THAT(NamesIn(root_), ElementsAre("0"));
  }
}

TEST_F(OriginFaults, CachedFilesOutlastTheOriginARelistingAndARestartOfAFullWorker) {
  origin_.Put("/d/kept", Noise(5 * kMiB, 9));
  AddFiles(3, 4 * kMiB);
  config_.cache_bytes = 10 * kMiB;
  config_.origin_patience_millis = 1000;
  Agents::Running& worker = Serve();
  for (const char* path : {"/0", "/1", "/2", "/d/kept"}) ASSERT_TRUE(ReadsRight(path));
  origin_.Set(Mood::kDown);
  EXPECT_THAT(ErrorOf(agents_->Load({{"/d"}}, true)), HasSubstr("cannot list the origins anew"));
  ASSERT_TRUE(Eventually([&] {
    const auto catalog = api::ReadFile(worker.config.folder + "/test.pod/catalog");
    return catalog && catalog->find("kept 5242880") != std::string::npos;
  }));
  Agents::Restart(worker);
  root_ = agents_->Mount();  // One that knows nothing yet.
  EXPECT_TRUE(ReadsRight("/d/kept"));
}

TEST_F(OriginFaults, CachedFilesOutlastAnOriginThatRedirectsOutOfReach) {
  AddFiles(1, 1000);
  const HttpOrigin local({}, "127.0.0.1");
  std::atomic<const HttpOrigin*> behind = &origin_;
  const auto front = Must(ScriptedServer::Start(
      [&](const auto& request, auto& reply, const auto&) {
        reply.Send(302, "", {{"location", behind.load()->url() + request.target}});
      },
      kNearAddress));
  config_.origins[0].location = front->url() + "/";
  Serve();
  ASSERT_TRUE(ReadsRight("/0"));
  behind = &local;
  EXPECT_THAT(ErrorOf(agents_->Load({{"/"}}, true)), HasSubstr("loopback"));
  EXPECT_EQ(local.requests(), 0);
  root_ = agents_->Mount();
  EXPECT_TRUE(ReadsRight("/0"));
}

TEST_F(OriginFaults, AFileReplacedUnderItsReaderIsAnErrorAndThenTheNewOne) {
  AddFiles(2, 9 * kMiB);
  origin_.Set("/1", Mood::kGivesNoTags);
  Serve();
  for (const char* path : {"/0", "/1"}) {
    const Descriptor file = OpenToRead(root_ + path);
    std::string start(4096, '\0');
    ASSERT_EQ(read(*file, start.data(), start.size()), 4096);
    origin_.Put(path, Noise(9 * kMiB, 77));
    EXPECT_FALSE(ReadRest(file).ok());
    EXPECT_TRUE(ReadsRight(path));
  }
}

TEST_F(OriginFaults, AFileThatGrewOrShrankSinceItWasListedIsReadWhole) {
  AddFiles(2, 1000);
  Serve();
  for (const auto& [path, size] : {std::pair("/0", 5 * kMiB), {"/1", 10}}) {
    ASSERT_EQ(std::filesystem::file_size(root_ + path), 1000);
    origin_.Put(path, Noise(size, 9));
    EXPECT_TRUE(ReadsRight(path));
  }
}

TEST_F(OriginFaults, ARefreshShowsNewChangedAndDeletedFiles) {
  AddFiles(2, 1000);
  config_.refresh_seconds = 1;
  Serve();
  ASSERT_TRUE(ReadsRight("/0") && ReadsRight("/1"));
  origin_.Put("/0", Noise(1000, 5));
  origin_.Remove("/1");
  origin_.Put("/new/file", "new");
  EXPECT_TRUE(Eventually([&] { return ReadsRight("/0") && ReadsRight("/new/file"); }));
  EXPECT_THAT(NamesIn(root_), ElementsAre("0", "new"));
}

using Names = Mounted;

TEST_F(Names, OddAndEmptyFilesAreLoadedAndRead) {
  const std::vector<std::string> paths = {"/_SUCCESS", "/stowage-cache/kept", "/a b/%41 #?&;+.txt",
                                          "/caf\xe9",  "/line\nbreak",        "/c:d",
                                          "/page.html"};
  for (const std::string& path : paths) origin_.Put(path, path == "/_SUCCESS" ? "" : path);
  Serve();
  Must(agents_->Load({{"/"}}));
  origin_.Set(Mood::kDown);
  for (const std::string& path : paths) EXPECT_TRUE(ReadsRight(path)) << path;
}

TEST_F(Names, ALoadNamesTheFileThatFailsItAndCanSeeNewOnes) {
  origin_.Put("/d/secret", "x");
  origin_.Set("/d/secret", Mood::kRefuses);
  Serve();
  EXPECT_THAT(ErrorOf(agents_->Load({{"/"}})),
              HasSubstr(R"(cannot load "/d/secret": the origin answered with status 403)"));
  origin_.Put("/d/new", "x");
  EXPECT_THAT(ErrorOf(agents_->Load({{"/d/new"}})), HasSubstr("does not list it"));
  EXPECT_TRUE(Eventually([&] { return agents_->Load({{"/d/new"}}, true).ok(); }));
}

TEST_F(Names, TheMasterCountsFilesAndNamesAFolderBehindItsIndexPage) {
  AddFiles(3, 100);
  origin_.Put("/site/index.html", "<h1>Welcome</h1>");
  origin_.Put("/site/unseen", "x");
  const Agents::Running& master = agents_.emplace(config_).AddMaster();
  ASSERT_TRUE(Eventually([&] { return master.Report().gaps.has_value(); }));
  EXPECT_EQ(master.Report().bytes, 300);
  EXPECT_EQ(master.Report().files, 3);
  EXPECT_THAT(*master.Report().gaps,
              testing::StartsWith("/site/: the server sends its index.html"));
  for (const char* target : {"/report", "/report?pod=other", "/readyz"}) {
    const std::string server = fmt::format("http://{}:{}", kNearAddress, master.config.report_port);
    EXPECT_EQ(Must(datasets::FetchWhole(server, {.target = target}, {})).body, "") << target;
  }
}

TEST_F(Names, ALocalFolderHidesOnlyWorkersCachesAndIsNeverReadMixed) {
  const TempDir local("/run");
  local.Write("stowage-cache/mine", "mine");
  local.Write("stowage-cache/0a1b2c3d-0000-4000-8000-0123456789ab.pod/block", "another's");
  local.Write("a [b] %41/c#?", "odd");
  local.Write("big", Noise(9 * kMiB, 1));
  config_.origins = {{"disk", "local", local.path(), {"x", "y"}}};
  Serve();
  EXPECT_THAT(NamesIn(root_ + "/x/y/stowage-cache"), ElementsAre("mine"));
  EXPECT_TRUE(Holds(root_ + "/x/y/a [b] %41/c#?", "odd"));

  const Descriptor file = OpenToRead(root_ + "/x/y/big");
  char first = 0;
  ASSERT_EQ(read(*file, &first, 1), 1);
  local.Write("big", Noise(9 * kMiB, 2));
  EXPECT_FALSE(ReadRest(file).ok());
  EXPECT_TRUE(Holds(root_ + "/x/y/big", Noise(9 * kMiB, 2)));
}

}  // namespace
}  // namespace stowage::test
