#include <stowage/api.h>
#include <stowage/tokens.h>

#include "api/json.h"
#include "client/json_access.h"
#include "client/object_requests.h"

namespace stowage {

Result<Token> RequestToken(const Client& client, const ObjectKey& account,
                           const TokenOptions& options) {
  const detail::JsonApi accounts{client, {}, {"v1", "ServiceAccount", "serviceaccounts"}};
  const std::string path = STOWAGE_TRY(client::ObjectPath(accounts, account, "token"));
  boost::json::object request;
  boost::json::object& spec = client::ObjectIn(request, "spec");
  spec["audiences"] = boost::json::array(options.audiences.begin(), options.audiences.end());
  spec["expirationSeconds"] = std::chrono::ceil<std::chrono::seconds>(options.lifetime).count();
  if (const auto& bound = options.bound_to)
    spec["boundObjectRef"] =
        ToJson(OwnerReference{bound->api_version, bound->kind, bound->name, bound->uid});

  const auto answer = STOWAGE_TRY(client.SendForJson({"POST", path, api::ToJson(request)}));
  const Time expiry =
      STOWAGE_TRY(ParseTime(client::TextAt(answer, {"status", "expirationTimestamp"})));
  return Token{client::TextAt(answer, {"status", "token"}), expiry};
}

}  // namespace stowage
