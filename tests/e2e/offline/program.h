#pragma once

#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <boost/json/value.hpp>

#include <stowage/testing.h>

#include "api/json.h"
#include "support/paths.h"
#include "support/results.h"

namespace stowage::test {

using Arguments = std::vector<std::string>;

struct Outcome {
  int code = 0;
  std::string out;
  std::string err;
};

inline Arguments operator+(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

inline Outcome RunProgram(const Arguments& command, ProcessOptions options = {}) {
  // No test may reach the cluster of whoever runs it.
  options.env.try_emplace("KUBECONFIG", "/dev/null");
  options.env.try_emplace("KUBERNETES_SERVICE_HOST", "");
  const auto child = Must(ChildProcess::Start(command, options));
  const int code = child->Wait(std::chrono::minutes(5)).value();
  return {code, child->Output(), child->Errors()};
}

inline Outcome Stowage(const Arguments& arguments, ProcessOptions options = {}) {
  return RunProgram(Arguments{BuildPath("stowage")} + arguments, std::move(options));
}

inline boost::json::value StowageJson(const Arguments& arguments, ProcessOptions options = {}) {
  const Outcome outcome = Stowage(arguments + Arguments{"-o", "json"}, std::move(options));
  if (outcome.code != 0) throw std::runtime_error(outcome.err);
  return Must(api::ParseJson(outcome.out));
}

inline std::string Demo(const std::string& name) { return SourcePath("examples/demo/" + name); }

/// One field of each of an array's objects.
inline std::vector<std::string> Each(const boost::json::value& array, std::string_view key) {
  std::vector<std::string> values;
  for (const auto& item : array.as_array()) values.emplace_back(item.at(key).as_string());
  return values;
}

}  // namespace stowage::test
