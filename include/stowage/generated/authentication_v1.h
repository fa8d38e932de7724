// Written by `stowage generate`. Do not edit.
// clang-format off
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <stowage/object.h>

namespace stowage::k8s::authentication::v1 {

/// UserInfo holds the information about the user needed to implement the user.Info interface.
struct UserInfo {
  /// Any additional information provided by the authenticator.
  std::map<std::string, std::vector<std::string>> extra;
  /// The names of groups this user is a part of.
  std::vector<std::string> groups;
  /// A unique value that identifies this user across time. If this user is deleted and another user
  /// by the same name is added, they will have different UIDs.
  std::optional<std::string> uid;
  /// The name that uniquely identifies this user among all active users.
  std::optional<std::string> username;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const UserInfo&) const = default;
};

/// SelfSubjectReviewStatus is filled by the kube-apiserver and sent back to a user.
struct SelfSubjectReviewStatus {
  /// User attributes of the user making this request.
  UserInfo user_info;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const SelfSubjectReviewStatus&) const = default;
};

/// SelfSubjectReview contains the user information that the kube-apiserver has about the user
/// making this request. When using impersonation, users will receive the user info of the user
/// being impersonated. If impersonation or request header authentication is used, any extra keys
/// will have their case ignored and returned as lowercase.
struct SelfSubjectReview {
  stowage::ObjectMeta metadata;
  /// Status is filled in by the server with the user attributes.
  SelfSubjectReviewStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
  bool operator==(const SelfSubjectReview&) const = default;
};

/// TokenReviewSpec is a description of the token authentication request.
struct TokenReviewSpec {
  /// Audiences is a list of the identifiers that the resource server presented with the token
  /// identifies as. Audience-aware token authenticators will verify that the token was intended for
  /// at least one of the audiences in this list. If no audiences are provided, the audience will
  /// default to the audience of the Kubernetes apiserver.
  std::vector<std::string> audiences;
  /// Token is the opaque bearer token.
  std::optional<std::string> token;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const TokenReviewSpec&) const = default;
};

/// TokenReviewStatus is the result of the token authentication request.
struct TokenReviewStatus {
  /// Audiences are audience identifiers chosen by the authenticator that are compatible with both
  /// the TokenReview and token. An identifier is any identifier in the intersection of the
  /// TokenReviewSpec audiences and the token's audiences. A client of the TokenReview API that sets
  /// the spec.audiences field should validate that a compatible audience identifier is returned in
  /// the status.audiences field to ensure that the TokenReview server is audience aware. If a
  /// TokenReview returns an empty status.audience field where status.authenticated is "true", the
  /// token is valid against the audience of the Kubernetes API server.
  std::vector<std::string> audiences;
  /// Authenticated indicates that the token was associated with a known user.
  std::optional<bool> authenticated;
  /// Error indicates that the token couldn't be checked
  std::optional<std::string> error;
  /// User is the UserInfo associated with the provided token.
  UserInfo user;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const TokenReviewStatus&) const = default;
};

/// TokenReview attempts to authenticate a token to a known user. Note: TokenReview requests may be
/// cached by the webhook token authenticator plugin in the kube-apiserver.
struct TokenReview {
  stowage::ObjectMeta metadata;
  /// Spec holds information about the request being evaluated
  TokenReviewSpec spec;
  /// Status is filled in by the server and indicates whether the request can be authenticated.
  TokenReviewStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
  bool operator==(const TokenReview&) const = default;
};

}  // namespace stowage::k8s::authentication::v1
