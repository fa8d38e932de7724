// Written by `stowage generate`. Do not edit.
// clang-format off
#include <stowage/generated/authentication_v1.h>

namespace stowage::k8s::authentication::v1 {

void UserInfo::Describe(stowage::Schema& schema) const {
  schema.Field("extra", extra);
  schema.Field("groups", groups);
  schema.Field("uid", uid);
  schema.Field("username", username);
}

void SelfSubjectReviewStatus::Describe(stowage::Schema& schema) const {
  schema.Field("userInfo", user_info);
}

stowage::Resource SelfSubjectReview::Kind() {
  return {"authentication.k8s.io/v1", "SelfSubjectReview", "selfsubjectreviews", stowage::Scope::kCluster, {}};
}

void SelfSubjectReview::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("status", status);
}

void TokenReviewSpec::Describe(stowage::Schema& schema) const {
  schema.Field("audiences", audiences);
  schema.Field("token", token);
}

void TokenReviewStatus::Describe(stowage::Schema& schema) const {
  schema.Field("audiences", audiences);
  schema.Field("authenticated", authenticated);
  schema.Field("error", error);
  schema.Field("user", user);
}

stowage::Resource TokenReview::Kind() {
  return {"authentication.k8s.io/v1", "TokenReview", "tokenreviews", stowage::Scope::kCluster, {}};
}

void TokenReview::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec).Required();
  schema.Field("status", status);
}

}  // namespace stowage::k8s::authentication::v1
