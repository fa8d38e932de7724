#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace stowage::api {

/// The one of `words` that `word` is probably a misspelling of, whatever the case of its letters.
std::optional<std::string_view> NearestWord(std::string_view word,
                                            std::span<const std::string_view> words);

}  // namespace stowage::api
