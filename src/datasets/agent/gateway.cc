#include "datasets/agent/gateway.h"

#include <algorithm>
#include <utility>

#include <absl/strings/escaping.h>

#include "api/file.h"
#include "api/json.h"
#include "api/text.h"
#include "client/url.h"
#include "client/waiting.h"
#include "datasets/agent/fetch.h"

namespace stowage::datasets {
namespace {

Result<> PassListing(const std::string& worker, const StreamRequest& request, Reply& reply,
                     const std::stop_token& stop) {
  const WholeResponse response = STOWAGE_TRY(FetchWhole(worker, request, stop));
  // A worker that fails midway has sent its status already. It closes the XML, and adds words.
  if (response.head.status == 207 && !api::Trimmed(response.body).ends_with("multistatus>")) {
    reply.Send(502, "the worker could not list the folder");
  } else {
    reply.Send(response.head.status, response.body, response.head.headers);
  }
  return {};
}

Result<> PassFile(const std::string& worker, const StreamRequest& request, Reply& reply,
                  const std::stop_token& stop) {
  bool open = false;
  STOWAGE_TRY(Fetch(worker, request,
                    {[&](const ResponseHead& head) { return open = reply.Begin(head); },
                     [&](std::string_view piece) { return open = reply.Write(piece); }},
                    stop));
  if (open) reply.Finish();
  return {};
}

void PassToAnyWorker(const GatewayOptions& options, StreamRequest request, Reply& reply,
                     const std::stop_token& stop) {
  request.headers["authorization"] = WorkerAuthorization(options.password);
  const auto pass = request.method == "PROPFIND" ? &PassListing : &PassFile;
  const auto deadline = std::chrono::steady_clock::now() + options.patience;
  do {
    for (const WorkerAddress& worker : options.workers()) {
      const std::string url =
          "http://" + client::JoinHostPort(worker.ip, std::to_string(worker.data_port));
      // After a break in a body, rclone asks again from where it was.
      if (pass(url, request, reply, stop) || reply.begun()) return;
    }
  } while (std::chrono::steady_clock::now() < deadline &&
           client::SleepFor(std::chrono::milliseconds(200), stop));
  // rclone would repeat a request that failed with a status from 500 up, and wait each time.
  reply.Send(424, "no worker answers");
}

}  // namespace

Result<std::unique_ptr<StreamServer>> StartGateway(GatewayOptions options) {
  return StreamServer::Start(std::bind_front(&PassToAnyWorker, std::move(options)));
}

std::vector<WorkerAddress> ReadWorkers(const std::string& file, const std::string& node) {
  const auto text = api::ReadFile(file);
  const auto json = text ? api::ParseJson(*text) : text.error();
  auto workers = json ? FromJson<std::vector<WorkerAddress>>(*json) : json.error();
  if (!workers) return {};
  std::ranges::sort(*workers, {}, [&](const WorkerAddress& worker) {
    return std::pair(worker.node != node, std::hash<std::string>()(node + "/" + worker.node));
  });
  return *std::move(workers);
}

std::string WorkerAuthorization(const std::string& password) {
  return "Basic " + absl::Base64Escape(kWorkerUser + (":" + password));
}

}  // namespace stowage::datasets
