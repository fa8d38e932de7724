#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <boost/json/value.hpp>

#include <stowage/object.h>

// What admission webhooks see. `Manager::Mutate` and `Manager::Validate` register them. All are
// plain values.
namespace stowage {

enum class Operation { kCreate, kUpdate, kDelete };

/// What is wrong with one field.
struct FieldError {
  std::string field;  ///< As in JSON: "spec.ports[0].name".
  std::string message;
};

struct AdmissionContext {
  Operation operation = Operation::kCreate;
  std::string user;
  std::vector<std::string> groups;
  bool dry_run = false;
  /// What a webhook adds here, kubectl shows.
  std::vector<std::string> warnings;
  /// Any that a webhook adds refuse the request as invalid, and kubectl lists them all.
  std::vector<FieldError> field_errors = {};
};

template <Object K>
struct Admission : AdmissionContext {
  K object;                     ///< For a deletion, the object that is to go.
  std::optional<K> old_object;  ///< For an update.
};

/// An error refuses the request, and the user sees its message. Called from several threads.
///
/// An object that has become invalid can still be deleted. An update that only removes finalizers
/// or owners is not mutated, and passes if the webhook, asked again as a dry run, refuses the
/// unchanged object too. An error with `kForbidden` always holds.
template <Object K>
using Webhook = std::function<Result<>(Admission<K>&)>;

struct WebhookOptions {
  std::vector<Operation> operations = {Operation::kCreate, Operation::kUpdate};
  /// Whether requests go through while the webhook cannot be reached.
  bool fail_open = false;
  /// The server calls the webhook only where the namespace's labels, and the object's, match these.
  /// They are in kubectl's syntax: "team=shop,!legacy".
  std::string namespace_selector = {};
  std::string object_selector = {};
  /// CEL expressions over `object`, `oldObject` and `request`, which must all hold too.
  std::vector<std::string> match_conditions = {};
};

/// Fills in another version of a custom resource. `to` comes with the metadata of `from`, of which
/// only labels and annotations may change. Called from several threads.
template <Object From, Object To>
using Conversion = std::function<Result<>(const From& from, To& to)>;

namespace detail {

using Converter = std::function<Result<boost::json::value>(const boost::json::value&)>;

struct ConversionSpec {
  Resource version;
  Resource stored;
  Converter to_stored;
  Converter from_stored;
};

template <Object From, Object To>
Converter MakeConverter(Conversion<From, To> convert) {
  return
      [convert = std::move(convert)](const boost::json::value& json) -> Result<boost::json::value> {
        const From from = STOWAGE_TRY(FromJson<From>(json));
        To to{};
        to.metadata = from.metadata;
        STOWAGE_TRY(convert(from, to));
        return ToJson(to);
      };
}

/// The object as its struct writes it, before and after the webhook.
using Mutation = std::pair<boost::json::value, boost::json::value>;

struct WebhookSpec {
  Resource resource;
  bool mutating = false;
  WebhookOptions options;
  std::function<Result<Mutation>(const boost::json::value& object, const boost::json::value& old,
                                 AdmissionContext&)>
      review;
  std::string path;  ///< In place of the one that follows from the resource.
};

template <Object K>
WebhookSpec MakeWebhook(bool mutating, Webhook<K> webhook, WebhookOptions options) {
  auto review = [mutating, webhook = std::move(webhook)](
                    const boost::json::value& object, const boost::json::value& old,
                    AdmissionContext& context) -> Result<Mutation> {
    Admission<K> admission{context, {}, {}};
    STOWAGE_TRY(Decode(ShapeOf<K>(), object, &admission.object));
    // A stored object that cannot be read must not block the update that mends it.
    if (!old.is_null() && !Decode(ShapeOf<K>(), old, &admission.old_object.emplace()))
      admission.old_object.reset();
    Mutation mutation;
    if (mutating) mutation.first = ToJson(admission.object);
    const Result<> verdict = webhook(admission);
    context.warnings = std::move(admission.warnings);
    context.field_errors = std::move(admission.field_errors);
    if (!verdict) return verdict.error();
    if (mutating) mutation.second = ToJson(admission.object);
    return mutation;
  };
  return {K::Kind(), mutating, std::move(options), std::move(review), {}};
}

}  // namespace detail
}  // namespace stowage
