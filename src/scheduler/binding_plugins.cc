#include "scheduler/binding_plugins.h"

#include <exception>
#include <utility>

#include <fmt/format.h>

#include <stowage/log.h>

#include "scheduler/requests.h"

namespace stowage::scheduler {
namespace {

template <typename Call>
Verdict CatchFaults(const Call& call) {
  try {
    return call();
  } catch (const std::exception& exception) {
    return Verdict::Fail(exception.what());
  } catch (...) {
    return Verdict::Fail("unknown exception");
  }
}

}  // namespace

std::string PluginFault(std::string_view phase, std::string_view plugin, std::string_view cause) {
  return fmt::format("running {} plugin \"{}\": {}", phase, plugin, cause);
}

Verdict RunPermit(PermitPlugin& plugin, CycleState& state, const engine::Pod& pod,
                  std::string_view node, Waiter waiter) {
  return CatchFaults([&] { return plugin.Permit(state, PodView(pod), node, std::move(waiter)); });
}

Result<> Errand::PreBind() {
  for (const engine::Named<PreBindPlugin>& named : phases->pre_bind) {
    const Verdict verdict =
        CatchFaults([&] { return named.plugin->PreBind(state, PodView(*pod), node); });
    if (verdict.kind() != Verdict::Kind::kPass && verdict.kind() != Verdict::Kind::kSkip) {
      return Failure(PluginFault("PreBind", named.name, verdict.message()));
    }
  }
  return {};
}

Result<> Errand::Bind(const Extenders& extenders, Api& api, const std::stop_token& stop) {
  if (extenders.Binds(*pod)) return extenders.Bind(*pod, node, stop);
  for (const engine::Named<BindPlugin>& named : phases->bind) {
    if (named.plugin == nullptr) {
      Request request = BindRequest(*pod, node);
      request.stop = stop;
      STOWAGE_TRY(api.Send(std::move(request)));
      return {};
    }
    const Verdict verdict =
        CatchFaults([&] { return named.plugin->Bind(state, PodView(*pod), node); });
    if (verdict.kind() == Verdict::Kind::kPass) return {};
    if (verdict.kind() != Verdict::Kind::kSkip) {
      return Failure(PluginFault("Bind", named.name, verdict.message()));
    }
  }
  return Failure("every Bind plugin skipped the pod; enable DefaultBinder after them");
}

void Errand::PostBind() {
  for (const engine::Named<PostBindPlugin>& named : phases->post_bind) {
    const Verdict verdict = CatchFaults([&] {
      named.plugin->PostBind(state, PodView(*pod), node);
      return Verdict::Pass();
    });
    if (verdict.kind() == Verdict::Kind::kPass) continue;
    LogError(PluginFault("PostBind", named.name, verdict.message()), {{"pod", pod->Key()}});
  }
}

}  // namespace stowage::scheduler
