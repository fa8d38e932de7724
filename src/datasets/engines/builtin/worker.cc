#include <filesystem>

#include "client/waiting.h"
#include "datasets/agent/node_folders.h"
#include "datasets/agent/report_server.h"
#include "datasets/engines/builtin/agents.h"
#include "datasets/engines/builtin/cache/cache_server.h"
#include "datasets/engines/builtin/cache/local_access.h"
#include "datasets/engines/builtin/cache/page_server.h"
#include "datasets/engines/builtin/origin/origin_tree.h"

namespace stowage::datasets {
namespace {

namespace fs = std::filesystem;

/// A worker on a node that lacks a local folder would tell readers that its files do not exist.
Result<> CheckLocalFolders(Source& source, const std::vector<Origin>& origins) {
  for (const Origin& origin : origins) {
    if (origin.backend != "local") continue;
    const auto listed = source.List(PathOf(origin), {});
    if (!listed && listed.error().code == ErrorCode::kNotFound)
      return listed.error().In("cannot list mount " + origin.name);
  }
  return {};
}

Result<> ServeCache(const AgentConfig& config, const fs::path& folder,
                    const std::stop_token& stop) {
  const std::string password = Variable(kPasswordVariable);
  const auto origins = STOWAGE_TRY(OriginTree::Start(config, stop));
  STOWAGE_TRY(CheckLocalFolders(*origins, config.origins));
  const auto store = STOWAGE_TRY(BlockStore::Open(folder, config.cache_bytes));
  std::stop_source ending;
  const Limits limits{.silence = config.origin_patience(), .stop = ending.get_token()};
  Catalog catalog(*origins, *store, limits, config.refresh(), config.most_names);
  BlockCache cache(*store, *origins, limits);

  ReportServer reports;
  STOWAGE_TRY(reports.Start(config));
  const auto pages = STOWAGE_TRY(PageServer::Start(*store, cache, password, config.listen_address,
                                                   config.page_port.value_or(0)));
  const auto server = STOWAGE_TRY(StartCacheServer(catalog, cache, password, config.listen_address,
                                                   config.data_port, pages->port()));
  reports.SetProblem("");

  Result<> running;
  do {
    running = origins->Check();
    cache.Tidy();
    pages->CloseIdleSince(Now() - std::chrono::seconds(30));
    VisitFusePod(config.socket_path(), password, *store, cache);
    reports.Update([&](Report& report) {
      report.bytes = store->bytes();
      report.hit_bytes = cache.hit_bytes();
      report.miss_bytes = cache.miss_bytes();
    });
  } while (running && client::SleepFor(std::chrono::milliseconds(200), stop));
  ending.request_stop();
  return running;
}

}  // namespace

Result<> RunWorker(const AgentConfig& config, const std::stop_token& stop) {
  const fs::path cache =
      STOWAGE_TRY(PrepareCache(config.folder, config.id, Variable(kPodUidVariable)));
  Result<> served = ServeCache(config, cache, stop);
  return stop.stop_requested() ? RemoveCache(cache) : served;
}

}  // namespace stowage::datasets
