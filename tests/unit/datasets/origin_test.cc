#include <gmock/gmock.h>

#include "datasets/agent/address_rule.h"
#include "datasets/engines/builtin/cache/downloader.h"
#include "datasets/engines/builtin/origin/http_answers.h"
#include "datasets/engines/builtin/origin/http_source.h"
#include "origin/http_origin.h"
#include "support/results.h"

namespace stowage::test {
namespace {

using datasets::kBlockSize;
using testing::ElementsAre;
using testing::HasSubstr;
using Mood = HttpOrigin::Mood;

std::vector<std::string> NamesOf(const datasets::Entries& entries) {
  std::vector<std::string> names;
  for (const auto& entry : entries) names.push_back(entry.name + (entry.folder ? "/" : ""));
  return names;
}

TEST(Listing, TakesOnlyLinksIntoTheFolderHoweverTheyAreWritten) {
  const char* page = R"(<a href="../">up</a> <a href="?C=N;O=D">sort</a> <a href="#top">top</a>
      <A class=x HREF = 'single'> <a href=bare>x</a> <a href="./c:d"> <a href="a%20b/"><abbr href="no">
      <a title="a > b" href="q&amp;a&#x27;&#39;"> <a href="/d%20e/rooted"> <a href="with space">
      <a href="http://host:80/d%20e/whole#part"> <a href="http://other/d%20e/no"> <a href="deep/no">
      <!-- <a href="no"> --> <a href="bare"> <a href="%2e%2e/"> <a href="x%2Fy"> <a href="n%00">
      <a name="no"> <a href="mailto:no"> <a href="caf%C3%A9"> <a href="naïve"> <a )";
  EXPECT_THAT(NamesOf(datasets::EntriesInPage(page, "http://host/d%20e/")),
              ElementsAre("a b/", "bare", "c:d", "café", "naïve", "q&a''", "rooted", "single",
                          "whole", "with space"));
}

TEST(Listing, SurvivesTheWire) {
  const datasets::Entries entries = {
      {"\xff \n%41", false, datasets::Version{7, "\"a b\"", 9, true, false, true, "o"}},
      {"folder", true},
      {"untagged", false, datasets::Version()},
      {""}};
  const std::string text = datasets::EncodeEntries(entries);
  const datasets::Entries decoded = Must(datasets::DecodeEntries(text));
  EXPECT_EQ(NamesOf(decoded), NamesOf(entries));
  EXPECT_EQ(datasets::EncodeEntries(decoded), text);
  EXPECT_TRUE(decoded[0].version->SameAs(*entries[0].version) && decoded[0].version->executable);
  EXPECT_THAT(ErrorOf(datasets::DecodeEntries("name -1 0 0 0 \n")), HasSubstr("describes no file"));
}

class WebSource : public testing::Test {
 protected:
  datasets::File FileAt(const std::string& path) {
    return {path, Must(source_->Stat(path, std::nullopt, {}))};
  }
  Result<std::string> Get(const datasets::File& file, std::int64_t block) {
    return hasty_.Get(file, block, [](auto, auto) {});
  }

  const std::string content_ = Noise(2 * kBlockSize + 1, 1);
  HttpOrigin origin_{{{"/d/file", content_}, {"/d/page.html", "<p>"}}};
  const std::unique_ptr<datasets::Source> source_ =
      Must(datasets::MakeHttpSource(origin_.url() + "/d/", {}));
  datasets::Downloader hasty_{*source_, {.silence = std::chrono::seconds(1)}};
};

TEST_F(WebSource, GivesTheBlockAskedForWhateverPartTheOriginSends) {
  datasets::Downloader downloader(*source_, {});
  for (const Mood mood : {Mood::kSound, Mood::kIgnoresRange, Mood::kCapsRanges}) {
    origin_.Set(mood);
    for (const std::int64_t block : {1, 2, 0, 2}) {
      const auto expect_right = [&](std::int64_t number, std::string_view bytes) {
        EXPECT_TRUE(bytes == content_.substr(number * kBlockSize, kBlockSize)) << number;
      };
      expect_right(block, Must(downloader.Get(FileAt("/file"), block, expect_right)));
    }
  }
}

TEST_F(WebSource, AFileOverwrittenDuringAnAnswerIsAConflict) {
  const datasets::File file = FileAt("/file");
  origin_.Set(Mood::kOverwritten);
  const auto block = Get(file, 0);
  ASSERT_FALSE(block.ok());
  EXPECT_EQ(block.error().code, ErrorCode::kConflict);
}

TEST_F(WebSource, AMaintenancePageIsNeitherAFileNorAFolder) {
  const datasets::File file = FileAt("/file");
  EXPECT_EQ(FileAt("/page.html").version.size, 3);
  const datasets::Version page = FileAt("/page.html").version;
  origin_.Set(Mood::kMaintenance);
  EXPECT_THAT(ErrorOf(source_->List("", {})), HasSubstr("maintenance"));
  for (const char* path : {"/file", "/page.html", "/data.tar"})
    EXPECT_THAT(ErrorOf(source_->Stat(path, std::nullopt, {})), HasSubstr("maintenance")) << path;
  EXPECT_THAT(ErrorOf(source_->Stat("/page.html", page, {})), HasSubstr("maintenance"));
  EXPECT_THAT(ErrorOf(Get(file, 0)), HasSubstr("maintenance"));
}

TEST_F(WebSource, AFileWithoutASizeIsRefusedUnlessItIsEmpty) {
  origin_.Put("/d/empty", "");
  for (const Mood mood : {Mood::kSound, Mood::kIgnoresRange, Mood::kHidesSize}) {
    origin_.Set(mood);
    EXPECT_EQ(FileAt("/empty").version.size, 0);
  }
  EXPECT_THAT(ErrorOf(source_->Stat("/file", std::nullopt, {})), HasSubstr("size"));
}

TEST(WebSourceFaults, APlainAnswerToEveryNameIsNoFile) {
  const auto server = Must(ScriptedServer::Start(
      [](const auto&, auto& reply, const auto&) { reply.Send(200, "back soon"); }));
  const auto source = Must(datasets::MakeHttpSource(server->url() + "/", {}));
  EXPECT_THAT(ErrorOf(source->Stat("/data.tar", {}, {})), HasSubstr("maintenance"));
}

TEST(WebSourceFaults, AnyIndexPageThatHidesAListingIsNamed) {
  for (const std::string name : {"index.html", "index.htm", "default.htm"}) {
    const auto server =
        Must(ScriptedServer::Start([&](const auto& request, auto& reply, const auto&) {
          reply.Send(request.target == "/" || request.target == "/" + name ? 200 : 404,
                     "<h1>Welcome</h1>", {{"content-type", "text/html"}});
        }));
    const auto source = Must(datasets::MakeHttpSource(server->url() + "/", {}));
    EXPECT_THAT(Must(source->List("", {})).gap, HasSubstr("sends its " + name + ","));
  }
}

TEST(WebSourceOptions, HeadersAreSentAsWritten) {
  const auto server = Must(ScriptedServer::Start([](const auto& request, auto& reply, const auto&) {
    reply.Send(datasets::HeaderOf(request.headers, "x-key") == "a,\"b\"" ? 200 : 403, "x",
               {{"etag", "1"}});
  }));
  const auto with = [&](const std::string& headers) {
    return datasets::MakeHttpSource(server->url() + "/", {{"headers", headers}});
  };
  EXPECT_EQ(Must(Must(with(R"(Other,1,X-Key,"a,""b""")"))->Stat("/f", {}, {})).size, 1);
  EXPECT_THAT(ErrorOf(Must(with(""))->Stat("/f", {}, {})), HasSubstr("403"));
  EXPECT_THAT(ErrorOf(with("X-Key")), HasSubstr("expected name,value"));
}

TEST(AddressRule, RefusesWhatIsLocalHoweverItIsWritten) {
  const auto allows = [](const std::string& host) {
    return datasets::CheckOriginHost("http://" + host + ":81/d/").ok();
  };
  for (const char* host :
       {"127.0.0.1", "127.9.9.9", "2130706433", "0x7f.1", "0.0.0.0", "localhost", "A.LocalHost.",
        "169.254.1.1", "100.100.100.200", "[::1]", "[::]", "[::ffff:127.0.0.1]", "[fe80::1]",
        "[febf::1]", "[fd00:ec2::254]", "168.63.129.16", "[fd20:ce::254]"})
    EXPECT_FALSE(allows(host)) << host;
  for (const char* host :
       {"10.0.0.1", "128.0.0.1", "169.255.0.1", "100.100.100.201", "[2001:db8::1]", "[fd00::1]",
        "[fec0::1]", "notlocalhost", "origin.invalid"})
    EXPECT_TRUE(allows(host)) << host;
}

TEST_F(WebSource, UnderTheAddressRuleNoRequestReachesLoopback) {
  FileAt("/file");  // Leaves an open connection.
  const int before = origin_.requests();
  const auto source =
      Must(datasets::MakeHttpSource(origin_.url() + "/d/", {}, {.origins_only = true}));
  EXPECT_THAT(ErrorOf(source->Stat("/file", {}, {})), HasSubstr("loopback"));
  EXPECT_EQ(origin_.requests(), before);
}

TEST(WebSourceRedirects, HeadersFollowOnlyOnTheSameServer) {
  std::atomic<int> keys_abroad = 0;
  const auto other = Must(ScriptedServer::Start([&](const auto& request, auto& reply, const auto&) {
    if (request.headers.contains("x-key") || request.headers.contains("authorization"))
      ++keys_abroad;
    const bool ranged = datasets::HeaderOf(request.headers, "range") == "bytes=1-1";
    reply.Send(ranged ? 206 : 400, "b", {{"content-range", "bytes 1-1/3"}});
  }));
  const auto home = Must(ScriptedServer::Start([&](const auto& request, auto& reply, const auto&) {
    if (!request.headers.contains("x-key")) return reply.Send(403, "");
    reply.Send(302, "moved", {{"location", request.target == "/f" ? "g" : other->url() + "/h"}});
  }));
  const auto source =
      Must(datasets::MakeHttpSource(home->url() + "/", {{"headers", "X-Key,1,Authorization,2"}}));
  EXPECT_EQ(Must(Must(source->Open("/f", 1, 1, {})).body->Read(1, {})), "b");
  EXPECT_EQ(keys_abroad, 0);
}

TEST(WebSourceRedirects, AMovedFolderIsListedAndAUrlSignedForGetIsRead) {
  const auto server = Must(ScriptedServer::Start([](const auto& request, auto& reply, const auto&) {
    const std::string& target = request.target;
    if (target.starts_with("/old/"))
      return reply.Send(301, "", {{"location", "/new/" + target.substr(5)}});
    if (target == "/new/")
      return reply.Send(200, "<a href='/new/file'>", {{"content-type", "text/html"}});
    if (target != "/new/file") return reply.Send(404, "");
    reply.Send(request.method == "GET" ? 200 : 403, "abc", {{"etag", "1"}});
  }));
  const auto source = Must(datasets::MakeHttpSource(server->url() + "/old/", {}));
  EXPECT_THAT(NamesOf(Must(source->List("", {})).entries), ElementsAre("file"));
  EXPECT_EQ(Must(source->Stat("/file", {}, {})).size, 3);
}

TEST(WebSourceFaults, ARefusalOfGetAloneIsNamedAtOnce) {
  std::atomic<int> refused = 0;
  const auto server =
      Must(ScriptedServer::Start([&](const auto& request, auto& reply, const auto&) {
        refused += request.method == "GET" ? 1 : 0;
        reply.Send(request.method == "GET" ? 403 : 200, "abc", {{"etag", "1"}});
      }));
  const auto source = Must(datasets::MakeHttpSource(server->url() + "/", {}));
  const datasets::File file("/f", Must(source->Stat("/f", {}, {})));
  EXPECT_THAT(ErrorOf(datasets::Downloader(*source, {}).Get(file, 0, [](auto, auto) {})),
              HasSubstr("403"));
  EXPECT_EQ(refused, 1);
}

}  // namespace
}  // namespace stowage::test
