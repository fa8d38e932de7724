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

struct UserInfo {
  std::map<std::string, std::vector<std::string>> extra;
  std::vector<std::string> groups;
  std::optional<std::string> uid;
  std::optional<std::string> username;

  void Describe(stowage::Schema& schema) const;
};

struct SelfSubjectReviewStatus {
  UserInfo user_info;

  void Describe(stowage::Schema& schema) const;
};

struct SelfSubjectReview {
  stowage::ObjectMeta metadata;
  SelfSubjectReviewStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct TokenReviewSpec {
  std::vector<std::string> audiences;
  std::optional<std::string> token;

  void Describe(stowage::Schema& schema) const;
};

struct TokenReviewStatus {
  std::vector<std::string> audiences;
  std::optional<bool> authenticated;
  std::optional<std::string> error;
  UserInfo user;

  void Describe(stowage::Schema& schema) const;
};

struct TokenReview {
  stowage::ObjectMeta metadata;
  TokenReviewSpec spec;
  TokenReviewStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

}  // namespace stowage::k8s::authentication::v1
