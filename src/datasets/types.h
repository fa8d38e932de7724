#pragma once

// Fluid's kinds, as far as Stowage acts on them; deploy/crds is made from these. Fields that it
// does not act on collect in `rest`, so that they are kept and can be named. All are plain values.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <boost/json/value.hpp>

#include <stowage/object.h>

namespace stowage::datasets {

inline constexpr const char* kFluidGroup = "data.fluid.io";
inline constexpr const char* kFluidVersion = "data.fluid.io/v1alpha1";

using Text = std::optional<std::string>;
using TextMap = std::map<std::string, std::string>;

struct Toleration {
  Text key;
  Text operator_;
  Text value;
  Text effect;
  std::optional<std::int64_t> toleration_seconds;
};
BOOST_DESCRIBE_STRUCT(Toleration, (), (key, operator_, value, effect, toleration_seconds))

struct SecretKeyRef {
  std::string name;
  std::string key;
};
BOOST_DESCRIBE_STRUCT(SecretKeyRef, (), (name, key))

struct SecretSource {
  SecretKeyRef secret_key_ref;
};
BOOST_DESCRIBE_STRUCT(SecretSource, (), (secret_key_ref))

struct SecretOption {
  std::string name;
  SecretSource value_from;
};
BOOST_DESCRIBE_STRUCT(SecretOption, (), (name, value_from))

struct Mount {
  std::string mount_point;
  Text name;
  Text path;
  TextMap options;
  std::vector<SecretOption> encrypt_options;
  std::optional<bool> read_only;
  std::optional<bool> shared;
};
BOOST_DESCRIBE_STRUCT(Mount, (),
                      (mount_point, name, path, options, encrypt_options, read_only, shared))

struct CacheNodeAffinity {
  std::optional<boost::json::object> required;
};
BOOST_DESCRIBE_STRUCT(CacheNodeAffinity, (), (required))

struct DatasetSpec {
  std::vector<Mount> mounts;
  TextMap shared_options;
  std::vector<SecretOption> shared_encrypt_options;
  std::vector<Toleration> tolerations;
  CacheNodeAffinity node_affinity;
  Text placement;
  std::vector<std::string> access_modes;
  boost::json::object rest;

  void Describe(Schema& schema) const;
};
BOOST_DESCRIBE_STRUCT(DatasetSpec, (),
                      (mounts, shared_options, shared_encrypt_options, tolerations, node_affinity,
                       placement, access_modes))

struct BoundRuntime {
  std::string name;
  std::string namespace_;
  std::string category;
  std::string type;
};
BOOST_DESCRIBE_STRUCT(BoundRuntime, (), (name, namespace_, category, type))

struct DatasetStatus {
  Text phase;
  std::vector<Condition> conditions;
  std::vector<BoundRuntime> runtimes;
  std::vector<Mount> mounts;
  Text ufs_total;
  Text file_num;
  TextMap cache_states;
};
BOOST_DESCRIBE_STRUCT(DatasetStatus, (),
                      (phase, conditions, runtimes, mounts, ufs_total, file_num, cache_states))

struct Dataset {
  ObjectMeta metadata;
  DatasetSpec spec;
  DatasetStatus status;

  static Resource Kind() { return {kFluidVersion, "Dataset", "datasets"}; }
  void Describe(Schema& schema) const;
};
BOOST_DESCRIBE_STRUCT(Dataset, (), (metadata, spec, status))

struct Tier {
  Text mediumtype;
  Text volume_type;
  Text path;
  std::optional<Quantity> quota;
  Text high;
  boost::json::object rest;

  void Describe(Schema& schema) const;
};
BOOST_DESCRIBE_STRUCT(Tier, (), (mediumtype, volume_type, path, quota, high))

struct TieredStore {
  std::vector<Tier> levels;
};
BOOST_DESCRIBE_STRUCT(TieredStore, (), (levels))

struct Resources {
  std::map<std::string, Quantity> requests;
  std::map<std::string, Quantity> limits;
};
BOOST_DESCRIBE_STRUCT(Resources, (), (requests, limits))

/// The master, the workers or the fuse pods.
struct Component {
  Resources resources;
  TextMap node_selector;
  Text clean_policy;  ///< Of fuse pods only.
  boost::json::object rest;

  void Describe(Schema& schema) const;
};
BOOST_DESCRIBE_STRUCT(Component, (), (resources, node_selector, clean_policy))

struct RuntimeSpec {
  std::int32_t replicas = 1;
  TieredStore tieredstore;
  TextMap properties;
  Component master;
  Component worker;
  Component fuse;
  boost::json::object rest;

  void Describe(Schema& schema) const;
};
BOOST_DESCRIBE_STRUCT(RuntimeSpec, (), (replicas, tieredstore, properties, master, worker, fuse))

struct RuntimeStatus {
  using Count = std::optional<std::int32_t>;

  Text engine;
  Text master_phase, worker_phase, fuse_phase;
  Count master_number_ready, desired_master_number_scheduled, current_master_number_scheduled;
  Count worker_number_ready, desired_worker_number_scheduled, current_worker_number_scheduled;
  Count fuse_number_ready, desired_fuse_number_scheduled, current_fuse_number_scheduled;
  Text selector;
  TextMap cache_states;
  std::vector<std::string> ignored;
  std::vector<Condition> conditions;
};
BOOST_DESCRIBE_STRUCT(RuntimeStatus, (),
                      (engine, master_phase, worker_phase, fuse_phase, master_number_ready,
                       desired_master_number_scheduled, current_master_number_scheduled,
                       worker_number_ready, desired_worker_number_scheduled,
                       current_worker_number_scheduled, fuse_number_ready,
                       desired_fuse_number_scheduled, current_fuse_number_scheduled, selector,
                       cache_states, ignored, conditions))

struct AlluxioRuntime {
  ObjectMeta metadata;
  RuntimeSpec spec;
  RuntimeStatus status;

  static Resource Kind() {
    return {kFluidVersion, "AlluxioRuntime", "alluxioruntimes", Scope::kNamespaced, {"alluxio"}};
  }
  void Describe(Schema& schema) const;
};
BOOST_DESCRIBE_STRUCT(AlluxioRuntime, (), (metadata, spec, status))

struct DatasetReference {
  std::string name;
  Text namespace_;
};
BOOST_DESCRIBE_STRUCT(DatasetReference, (), (name, namespace_))

struct TargetPath {
  std::string path;
  std::optional<std::int32_t> replicas;

  void Describe(Schema& schema) const;
};
BOOST_DESCRIBE_STRUCT(TargetPath, (), (path, replicas))

struct DataLoadSpec {
  DatasetReference dataset;
  std::vector<TargetPath> target;
  std::optional<bool> load_metadata;
  Text policy;
  std::vector<Toleration> tolerations;
  TextMap node_selector;
  std::optional<boost::json::object> affinity;
  Text scheduler_name;
  Resources resources;
  boost::json::object rest;

  void Describe(Schema& schema) const;
};
BOOST_DESCRIBE_STRUCT(DataLoadSpec, (),
                      (dataset, target, load_metadata, policy, tolerations, node_selector, affinity,
                       scheduler_name, resources))

struct DataLoadStatus {
  Text phase;
  Text duration;
  std::vector<std::string> ignored;
  std::vector<Condition> conditions;
};
BOOST_DESCRIBE_STRUCT(DataLoadStatus, (), (phase, duration, ignored, conditions))

struct DataLoad {
  ObjectMeta metadata;
  DataLoadSpec spec;
  DataLoadStatus status;

  static Resource Kind() {
    return {kFluidVersion, "DataLoad", "dataloads", Scope::kNamespaced, {"load"}};
  }
  void Describe(Schema& schema) const;
};
BOOST_DESCRIBE_STRUCT(DataLoad, (), (metadata, spec, status))

/// The CustomResourceDefinitions of the three kinds.
Result<std::vector<boost::json::value>> Crds();

}  // namespace stowage::datasets
