#pragma once

// What users stored with a release must open in every later one. Each release has a folder here,
// which never changes again: if a test of it fails, mend the product.

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <absl/strings/str_split.h>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <gmock/gmock.h>

#include "api/file.h"
#include "e2e/support/shared_plane.h"
#include "support/paths.h"

namespace stowage::test {

using Json = boost::json::value;
using Words = std::vector<std::string>;
using testing::HasSubstr;

inline SharedPlane& plane = SharedPlane::Register(
    {.controllers = {"statefulset", "daemonset", "garbagecollector", "persistentvolume-binder",
                     "pvc-protection", "pv-protection", "deployment", "replicaset"}});

inline Words Split(const std::string& text) { return absl::StrSplit(text, ' ', absl::SkipEmpty()); }

inline std::string Kubectl(const std::string& arguments) {
  return Must(plane->Kubectl(Split(arguments)));
}

/// The files of one release.
struct Release {
  std::string version;

  std::filesystem::path folder() const { return SourcePath("tests/compat") / version / "data"; }
  std::string Read(const std::string& name) const { return Must(api::ReadFile(folder() / name)); }
  Json ReadJson(const std::string& name) const { return boost::json::parse(Read(name)); }

  /// The output of today's program, run among them.
  std::string Stowage(const std::string& arguments) const {
    Words command = Split(arguments);
    command.insert(command.begin(), BuildPath("stowage"));
    return Must(ChildProcess::Run(command, {.directory = folder()}));
  }
  Json StowageJson(const std::string& arguments) const {
    return boost::json::parse(Stowage(arguments + " -o json"));
  }
};

inline const Release kFirst = {"0.1.0"};
inline const Release kSecond = {"0.2.0"};

/// Whether `now` has all that `then` has. Objects may have gained fields, and lists items.
inline bool Includes(const Json& now, const Json& then) {
  if (then.is_object()) {
    return now.is_object() && std::ranges::all_of(then.get_object(), [&](const auto& field) {
             const Json* kept = now.get_object().if_contains(field.key());
             return kept != nullptr && Includes(*kept, field.value());
           });
  }
  if (then.is_array()) {
    return now.is_array() && std::ranges::all_of(then.get_array(), [&](const Json& item) {
             return std::ranges::any_of(now.get_array(),
                                        [&](const Json& kept) { return Includes(kept, item); });
           });
  }
  if (then.is_number() && now.is_number())
    return std::abs(then.to_number<double>() - now.to_number<double>()) < 1e-9;
  return now == then;
}

/// Creates the objects of a JSON array as they were stored, and as if that had been just now. The
/// server gives new UIDs, which replace the stored ones. List pods before their controllers, which
/// would otherwise make others.
void Restore(std::string_view stored);

/// Waits, and meanwhile starts and ends pods as a kubelet would.
[[nodiscard]] bool Until(const std::function<bool()>& condition);

/// Removes all nodes and the default namespace's pods when a test ends.
class OnCluster : public testing::Test {
 protected:
  void Run(const std::string& flags) {
    Words command = Split("run --leader-elect=false --secure-port=0 " + flags);
    command.insert(command.begin(), BuildPath("stowage"));
    command.push_back("--kubeconfig=" + plane->kubeconfig().string());
    process_ = Must(ChildProcess::Start(command, {.directory = kFirst.folder()}));
  }

  void TearDown() override {
    if (HasFailure() && process_) ADD_FAILURE() << process_->Errors();
    process_.reset();
    Kubectl("delete pods,nodes --all --force --grace-period=0");
  }

  std::unique_ptr<ChildProcess> process_;
};

}  // namespace stowage::test
