#include "runtime/admission.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "api/json.h"
#include "client/json_access.h"
#include "runtime/guarded_call.h"

namespace stowage::runtime {
namespace {

std::string PointerTo(const std::string& parent, std::string_view key) {
  return parent + "/" + absl::StrReplaceAll(std::string(key), {{"~", "~0"}, {"/", "~1"}});
}

void AppendChanges(const boost::json::value& original, const boost::json::value& before,
                   const boost::json::value& after, const std::string& path,
                   boost::json::array& patch) {
  if (before == after) return;
  if (original.is_object() && after.is_object()) {
    for (const auto& entry : client::ObjectAt(before)) {
      if (after.get_object().contains(entry.key()) || !original.get_object().contains(entry.key()))
        continue;
      patch.push_back(
          boost::json::object{{"op", "remove"}, {"path", PointerTo(path, entry.key())}});
    }
    for (const auto& entry : after.get_object()) {
      const std::string pointer = PointerTo(path, entry.key());
      const auto& old = client::At(before, {entry.key()});
      if (const auto* present = original.get_object().if_contains(entry.key())) {
        AppendChanges(*present, old, entry.value(), pointer, patch);
      } else if (old != entry.value()) {
        patch.push_back(
            boost::json::object{{"op", "add"}, {"path", pointer}, {"value", entry.value()}});
      }
    }
    return;
  }
  const std::size_t size = client::ArrayAt(original).size();
  if (size == 0 || client::ArrayAt(before).size() != size ||
      client::ArrayAt(after).size() != size) {
    patch.push_back(boost::json::object{{"op", "replace"}, {"path", path}, {"value", after}});
    return;
  }
  for (std::size_t i = 0; i < size; ++i) {
    AppendChanges(original.at(i), before.at(i), after.at(i), fmt::format("{}/{}", path, i), patch);
  }
}

AdmissionContext ContextOf(const boost::json::value& request) {
  const std::string operation = client::TextAt(request, {"operation"});
  AdmissionContext context{.operation = operation == "CREATE"   ? Operation::kCreate
                                        : operation == "DELETE" ? Operation::kDelete
                                                                : Operation::kUpdate,
                           .user = client::TextAt(request, {"userInfo", "username"}),
                           .dry_run = client::At(request, {"dryRun"}) == true};
  for (const auto& group : client::ArrayAt(request, {"userInfo", "groups"}))
    context.groups.push_back(client::TextAt(group));
  return context;
}

/// Whether the update does nothing but remove finalizers or owners.
bool OnlyReleases(boost::json::value object, boost::json::value old) {
  if (!client::At(object, {"metadata"}).is_object() || !client::At(old, {"metadata"}).is_object())
    return false;
  bool removes = false;
  for (const char* list : {"finalizers", "ownerReferences"}) {
    const auto& before = client::ArrayAt(old, {"metadata", list});
    const auto& after = client::ArrayAt(object, {"metadata", list});
    if (!std::ranges::all_of(
            after, [&](const auto& entry) { return std::ranges::count(before, entry) > 0; }))
      return false;
    removes |= after.size() < before.size();
  }
  for (const char* field : {"finalizers", "ownerReferences", "managedFields"}) {
    object.at("metadata").get_object().erase(field);
    old.at("metadata").get_object().erase(field);
  }
  return removes && object == old;
}

/// What a webhook made of a request.
struct Review {
  Review(const detail::WebhookSpec& webhook, const boost::json::value& object,
         const boost::json::value& old, AdmissionContext given)
      : context(std::move(given)), mutation(GuardedCall([&]() -> Result<detail::Mutation> {
          if (!object.is_object()) return Invalid("the request holds no object");
          return webhook.review(object, old, context);
        })) {}

  bool allowed() const { return mutation && context.field_errors.empty(); }
  bool forbidden() const { return !mutation && mutation.error().code == ErrorCode::kForbidden; }

  AdmissionContext context;
  Result<detail::Mutation> mutation;
};

boost::json::object RefusalStatus(const Resource& kind, const boost::json::value& object,
                                  const Review& review) {
  if (review.context.field_errors.empty()) {
    const Error& error = review.mutation.error();
    // Whoever evicts tries again after a 429, which is how a disruption budget refuses.
    const bool later = kind.kind == "Eviction" && error.code == ErrorCode::kThrottled;
    return {{"code", later ? 429 : 403},
            {"reason", later ? "TooManyRequests" : "Forbidden"},
            {"message", error.message}};
  }
  std::vector<FieldError> errors = review.context.field_errors;
  if (!review.mutation) errors.push_back({"", review.mutation.error().message});
  boost::json::array causes;
  std::vector<std::string> lines;
  for (const auto& [field, message] : errors) {
    causes.push_back(boost::json::object{
        {"reason", "FieldValueInvalid"}, {"field", field}, {"message", message}});
    lines.push_back(field.empty() ? message : fmt::format("{}: {}", field, message));
  }
  const std::string name = client::TextAt(object, {"metadata", "name"});
  return {
      {"code", 422},
      {"reason", "Invalid"},
      {"message", fmt::format("{} \"{}\" is invalid: {}", kind.kind, name, fmt::join(lines, "; "))},
      {"details",
       {{"group", kind.group()}, {"kind", kind.kind}, {"name", name}, {"causes", causes}}}};
}

boost::json::object ReviewRequest(const detail::WebhookSpec& webhook,
                                  const boost::json::value& request) {
  AdmissionContext context = ContextOf(request);
  const bool deletion = context.operation == Operation::kDelete;
  const auto& object = client::At(request, {deletion ? "oldObject" : "object"});
  const boost::json::value none;
  const auto& old = deletion ? none : client::At(request, {"oldObject"});
  const Review review(webhook, object, old, context);

  // An object that was stored before a rule came must not be stuck with its finalizers.
  const bool releases = old.is_object() && OnlyReleases(object, old);
  context.dry_run = true;
  const bool allowed = review.allowed() || (releases && !review.forbidden() &&
                                            !Review(webhook, old, old, context).allowed());

  boost::json::object response{{"uid", client::TextAt(request, {"uid"})}, {"allowed", allowed}};
  if (const auto& warnings = review.context.warnings; !warnings.empty())
    response["warnings"] = boost::json::array(warnings.begin(), warnings.end());
  if (!allowed) response["status"] = RefusalStatus(webhook.resource, object, review);
  if (!allowed || deletion || releases) return response;
  if (const auto patch = PatchOf(object, review.mutation->first, review.mutation->second);
      !patch.empty()) {
    response["patchType"] = "JSONPatch";
    response["patch"] = absl::Base64Escape(api::ToJson(patch));
  }
  return response;
}

}  // namespace

std::string WebhookPath(const detail::WebhookSpec& webhook) {
  if (!webhook.path.empty()) return webhook.path;
  const Resource& resource = webhook.resource;
  std::string group = resource.group();
  std::ranges::replace(group, '.', '-');
  return fmt::format("/{}-{}-{}-{}", webhook.mutating ? "mutate" : "validate", group,
                     resource.version(), absl::AsciiStrToLower(resource.kind));
}

HttpResponse ServeAdmission(const detail::WebhookSpec& webhook, std::string_view body) {
  const auto review = api::ParseJson(body);
  if (!review || client::TextAt(*review, {"request", "uid"}).empty())
    return {400, "Expected an AdmissionReview\n"};
  const boost::json::object reply{
      {"apiVersion", "admission.k8s.io/v1"},
      {"kind", "AdmissionReview"},
      {"response", ReviewRequest(webhook, client::At(*review, {"request"}))}};
  return {200, api::ToJson(reply), "application/json"};
}

boost::json::array PatchOf(const boost::json::value& original, const boost::json::value& before,
                           const boost::json::value& after) {
  boost::json::array patch;
  AppendChanges(original, before, after, "", patch);
  return patch;
}

}  // namespace stowage::runtime
