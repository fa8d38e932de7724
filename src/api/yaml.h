#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <span>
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

/// Takes what `StreamYaml` reads. An error from either function ends the reading, unchanged.
struct YamlSink {
  std::function<Result<void>(Document document)> document;
  /// If set, takes the elements of a document's `items` one by one, and the document follows
  /// without them.
  std::function<Result<void>(boost::json::value item, int line)> item;
};

/// Fills the start of a buffer and returns how much; 0 at the end.
using ByteSource = std::function<Result<std::size_t>(std::span<char> buffer)>;

/// `ParseYaml` for UTF-8 of any length, in the memory that one document or item takes.
Result<void> StreamYaml(const ByteSource& source, const YamlSink& sink,
                        const YamlOptions& options = {});

/// Block-style YAML, with quotes on every string that YAML 1.1 would read as something else.
std::string ToYaml(const boost::json::value& value);

}  // namespace stowage::api
