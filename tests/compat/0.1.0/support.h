#pragma once

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <gmock/gmock.h>

#include <stowage/testing.h>

namespace compat {

using Json = boost::json::value;
using Words = std::vector<std::string>;
using testing::HasSubstr;

inline const std::string kStowage = PREFIX "/bin/stowage";

template <typename T>
T Must(stowage::Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return *std::move(result);
}

inline std::string Data(const std::string& name) { return DATA "/" + name; }

inline std::string Read(const std::filesystem::path& path) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  return {std::istreambuf_iterator<char>(file), {}};
}

inline Words Split(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

/// A file's lines, without comments and blank ones.
inline Words Lines(const std::string& text) {
  Words lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    if (!line.empty() && line[0] != '#') lines.push_back(line);
  }
  return lines;
}

/// The output of a `stowage` that runs in data/.
inline std::string Stowage(const std::string& arguments, const std::string& program = kStowage) {
  Words command = Split(arguments);
  command.insert(command.begin(), program);
  return Must(stowage::ChildProcess::Run(command, {.directory = DATA}));
}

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

/// All tests share it.
inline stowage::ControlPlane& Plane() {
  static const auto plane = Must(stowage::ControlPlane::Start(
      {.controllers = {"statefulset", "daemonset", "garbagecollector", "persistentvolume-binder",
                       "pvc-protection", "pv-protection"},
       .scheduler = false,
       .users = {"nobody"},
       .audited = {"configmaps"},
       .api_server_flags = {"--event-ttl=2h"},
       .controller_manager_flags = {},
       .scheduler_flags = {}}));
  return *plane;
}

inline std::string Kubectl(const std::string& arguments) {
  return Must(Plane().Kubectl(Split(arguments)));
}

inline std::unique_ptr<stowage::ChildProcess> StartScheduler(
    const std::string& flags, const std::string& program = kStowage) {
  Words command = Split("run --bind-address=127.0.0.1 " + flags);
  command.insert(command.begin(), program);
  command.push_back("--kubeconfig=" + Plane().kubeconfig().string());
  return Must(stowage::ChildProcess::Start(command, {.directory = DATA}));
}

/// The body of an answer from a secure port, or the error.
inline std::string Fetch(int port, const std::string& path) {
  const auto answer = Plane().Kubectl({"get", "--raw", path, "--insecure-skip-tls-verify",
                                       "--server=https://127.0.0.1:" + std::to_string(port)});
  return answer ? *answer : answer.error().message;
}

/// Removes all nodes and the default namespace's pods when a test ends.
class OnCluster : public testing::Test {
 protected:
  void TearDown() override {
    if (HasFailure() && process_) ADD_FAILURE() << process_->Errors();
    process_.reset();
    Kubectl("delete pods,nodes --all --force --grace-period=0");
  }

  std::unique_ptr<stowage::ChildProcess> process_;
};

}  // namespace compat
