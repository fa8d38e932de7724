#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <boost/json/value.hpp>

#include <stowage/result.h>

namespace stowage::api {

/// One document of a YAML or JSON file. A plain value.
struct Document {
  boost::json::value value;
  int line = 1;
  /// The line of each field, by its path: "profiles[0].plugins". Filled on request.
  std::map<std::string, int, std::less<>> lines;

  /// The line of the field at `path`, else of its nearest ancestor.
  int LineOf(std::string_view path) const;
};

struct YamlOptions {
  bool keep_lines = false;
  bool refuse_duplicate_keys = false;  ///< Otherwise the last one wins, as with kubectl.
};

/// Reads YAML or JSON as kubectl does: YAML 1.1 scalars, anchors and merge keys, in UTF-8 or
/// UTF-16, with or without a byte-order mark. Empty documents are left out. An error starts with
/// "line N: ".
Result<std::vector<Document>> ParseYaml(std::string_view bytes, const YamlOptions& options = {});

/// Block-style YAML, with quotes on every string that YAML 1.1 would read as something else.
std::string ToYaml(const boost::json::value& value);

}  // namespace stowage::api
