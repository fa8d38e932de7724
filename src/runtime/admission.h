#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <boost/json/value.hpp>

#include <stowage/webhook.h>

#include "runtime/http_server.h"

namespace stowage::runtime {

/// "/mutate-batch-v1-job", as kubebuilder names it.
std::string WebhookPath(const detail::WebhookSpec& webhook);

/// Answers the AdmissionReview in `body`.
HttpResponse ServeAdmission(const detail::WebhookSpec& webhook, std::string_view body);

/// The JSON patch that does to `original` what turned `before` into `after`. The latter two are
/// `original` as a struct writes it, so whatever that leaves out or spells otherwise stays.
boost::json::array PatchOf(const boost::json::value& original, const boost::json::value& before,
                           const boost::json::value& after);

}  // namespace stowage::runtime
