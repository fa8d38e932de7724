#include "runtime/conversion.h"

#include <string>

#include <fmt/format.h>

#include "api/json.h"
#include "api/text.h"
#include "client/json_access.h"
#include "runtime/guarded_call.h"

namespace stowage::runtime {
namespace {

Result<boost::json::value> ConvertObject(const std::vector<detail::ConversionSpec>& conversions,
                                         boost::json::value object, const std::string& desired) {
  const std::string kind = client::TextAt(object, {"kind"});
  const auto version = [&object] { return client::TextAt(object, {"apiVersion"}); };
  for (const detail::ConversionSpec& spec : conversions) {
    if (spec.version.kind == kind && spec.version.api_version == version() && version() != desired)
      object = STOWAGE_TRY(spec.to_stored(object));
  }
  for (const detail::ConversionSpec& spec : conversions) {
    if (spec.version.kind == kind && spec.version.api_version == desired &&
        spec.stored.api_version == version())
      object = STOWAGE_TRY(spec.from_stored(object));
  }
  if (version() == desired) return object;
  return Invalid(fmt::format("no conversion leads from {} to {}", api::Quoted(version()),
                             api::Quoted(desired)));
}

Result<boost::json::array> ConvertAll(const std::vector<detail::ConversionSpec>& conversions,
                                      const boost::json::value& request) {
  const std::string desired = client::TextAt(request, {"desiredAPIVersion"});
  boost::json::array converted;
  for (const boost::json::value& object : client::ArrayAt(request, {"objects"})) {
    auto result = GuardedCall([&] { return ConvertObject(conversions, object, desired); });
    if (!result) return result.error().In(client::TextAt(object, {"metadata", "name"}));
    converted.push_back(*std::move(result));
  }
  return converted;
}

}  // namespace

HttpResponse ServeConversion(const std::vector<detail::ConversionSpec>& conversions,
                             std::string_view body) {
  const auto review = api::ParseJson(body);
  if (!review || client::TextAt(*review, {"request", "uid"}).empty())
    return {400, "Expected a ConversionReview\n"};
  boost::json::object response{{"uid", client::TextAt(*review, {"request", "uid"})}};
  boost::json::object result{{"status", "Success"}};
  if (auto converted = ConvertAll(conversions, client::At(*review, {"request"}))) {
    response["convertedObjects"] = *std::move(converted);
  } else {
    result = {{"status", "Failure"}, {"message", converted.error().message}};
  }
  response["result"] = std::move(result);
  const boost::json::object reply{{"apiVersion", "apiextensions.k8s.io/v1"},
                                  {"kind", "ConversionReview"},
                                  {"response", std::move(response)}};
  return {200, api::ToJson(reply), "application/json"};
}

}  // namespace stowage::runtime
