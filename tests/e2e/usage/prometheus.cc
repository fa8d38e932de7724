#include "e2e/usage/prometheus.h"

#include <algorithm>
#include <ctime>
#include <stdexcept>

#include <fmt/format.h>

#include "client/config.h"
#include "support/results.h"

namespace stowage::test {

Prometheus::Prometheus(const std::vector<Series>& series) : start_(std::time(nullptr)) {
  Add(series);
}

void Prometheus::Add(const std::vector<Series>& series) {
  std::string text;
  for (const Series& each : series) {
    const std::string labels =
        fmt::format(R"(namespace="{}",pod="{}",container="{}",id="{}"{})", each.namespace_name,
                    each.pod, each.container, ++series_count_, each.labels);
    std::string memory;
    double seconds = 0;
    for (std::int64_t at = each.from; at <= each.to; at += each.step) {
      if (at > each.from) seconds += each.cores(at) * static_cast<double>(each.step);
      text += fmt::format("container_cpu_usage_seconds_total{{{}}} {} {}\n", labels, seconds,
                          start_ + at);
      memory += fmt::format("container_memory_working_set_bytes{{{}}} {} {}\n", labels,
                            each.mebibytes * (1 << 20), start_ + at);
    }
    text += memory;
    // As kube-state-metrics has it: the reason stays for as long as the pod does.
    std::string reasons;
    for (std::int64_t at = each.from; at <= each.to && !each.oom_kills.empty(); at += each.step) {
      const auto kills =
          std::ranges::count_if(each.oom_kills, [&](std::int64_t kill) { return kill <= at; });
      text += fmt::format("kube_pod_container_status_restarts_total{{{}}} {} {}\n", labels, kills,
                          start_ + at);
      if (kills == 0) continue;
      reasons += fmt::format(
          "kube_pod_container_status_last_terminated_reason{{reason=\"OOMKilled\",{}}} 1 {}\n",
          labels, start_ + at);
    }
    text += reasons;
  }
  server_.reset();
  const std::string data = folder_.path() / "data";
  Must(ChildProcess::Run({"promtool", "tsdb", "create-blocks-from", "--max-block-duration=2000h",
                          "openmetrics", folder_.Write("samples.txt", text + "# EOF\n"), data}));
  server_ =
      Must(ChildProcess::Start({"prometheus", "--config.file", folder_.Write("config.yaml", "{}"),
                                "--storage.tsdb.path", data, "--storage.tsdb.retention.time=1y",
                                fmt::format("--web.listen-address=127.0.0.1:{}", port_)}));
  const Client client(client::Config{.server = url()});
  if (!Eventually([&] { return client.Send({.path = "/-/ready", .retries = 0}).ok(); }))
    throw std::runtime_error("Prometheus did not start: " + server_->Errors());
}

}  // namespace stowage::test
