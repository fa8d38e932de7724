#pragma once

// What the controller and the programs in a cache's pods tell each other. All are plain values.

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <stowage/schema.h>
#include <stowage/time.h>

namespace stowage::datasets {

inline constexpr int kDataPort = 8080;
inline constexpr int kReportPort = 8081;
inline constexpr int kPagePort = 8082;

inline constexpr const char* kConfigVariable = "STOWAGE_AGENT_CONFIG";
inline constexpr const char* kPasswordVariable = "STOWAGE_CACHE_PASSWORD";
inline constexpr const char* kPodUidVariable = "STOWAGE_POD_UID";
/// Where the pod listens, whichever family the cluster has. It overrides `listen_address`.
inline constexpr const char* kPodIpVariable = "STOWAGE_POD_IP";
/// Starts the name of each variable that the kubelet fills from a user's Secret.
inline constexpr const char* kSecretVariablePrefix = "STOWAGE_SECRET_";

/// Holds all data, and exists only inside the FUSE mount: a volume that points at it cannot be
/// set up while nothing is mounted.
inline constexpr const char* kDataFolder = "data";
/// Holds every cache under a tier's path.
inline constexpr const char* kCacheFolder = "stowage-cache";
/// Holds every fuse pod's socket under the mount root.
inline constexpr const char* kSocketFolder = "sockets";

/// An origin's option: certificates in PEM, which it is checked against in place of the public
/// ones.
inline constexpr const char* kAuthoritiesOption = "ca_cert";

/// An origin's option: its credentials are those of the pod, or of the node.
inline constexpr const char* kCloudRoleOption = "env_auth";

/// One mount of a Dataset, checked.
struct Origin {
  std::string name;
  std::string backend;            ///< "http" (also for https), "local", or else the URL's scheme.
  std::string location;           ///< A URL that ends in a slash, "bucket/prefix", or a path.
  std::vector<std::string> path;  ///< Where in the dataset it appears; empty for the root.
  std::map<std::string, std::string> options;         ///< By the engine's names.
  std::map<std::string, std::string> secret_options;  ///< The variable that holds each value.
  std::string subpath;  ///< Of a local origin: the folder to serve, below `location`.
  bool writable = false;

  bool Has(const std::string& option) const {
    return options.contains(option) || secret_options.contains(option);
  }
  bool UsesCloudRole() const {
    const auto plain = options.find(kCloudRoleOption);
    return plain == options.end() ? Has(kCloudRoleOption) : plain->second != "false";
  }
};
BOOST_DESCRIBE_STRUCT(Origin, (),
                      (name, backend, location, path, options, secret_options, subpath, writable))

struct LoadTarget {
  std::string path;
  std::optional<std::int32_t> replicas;  ///< How many workers get each block; by default, one.
};
BOOST_DESCRIBE_STRUCT(LoadTarget, (), (path, replicas))

/// What an init container does.
struct Preparation {
  bool fence = false;                        ///< As `FenceNetwork`.
  std::string program_folder;                ///< Gets a copy of this program, unless it is empty.
  std::vector<std::string> private_folders;  ///< Become those of `owner` alone.
  std::int64_t owner = 0;
};
BOOST_DESCRIBE_STRUCT(Preparation, (), (fence, program_folder, private_folders, owner))

struct AlluxioTier {
  std::string medium;
  std::vector<std::string> folders;
  std::vector<std::int64_t> bytes;  ///< For each folder.
};
BOOST_DESCRIBE_STRUCT(AlluxioTier, (), (medium, folders, bytes))

struct AlluxioConfig {
  std::map<std::string, std::string> properties;
  std::vector<std::string> jvm_options;
  bool writable = false;
  std::vector<AlluxioTier> tiers;
  std::string master_file;  ///< Holds a `MasterAddress`, or nothing while there is no master.
};
BOOST_DESCRIBE_STRUCT(AlluxioConfig, (), (properties, jvm_options, writable, tiers, master_file))

struct AgentConfig {
  std::string id;  ///< The runtime's UID.
  std::vector<Origin> origins;
  std::string folder;  ///< Under which a worker keeps its cache, and a fuse pod its mount.
  std::string socket_folder = "/sockets";  ///< Shared by a node's worker and fuse pod.
  std::string state_folder = "/state";  ///< Shared by a fuse pod's containers, and outlasts both.
  std::int64_t cache_bytes = 0;
  std::int64_t refresh_seconds = 300;  ///< How often a worker checks its listings.
  /// How long an origin may be silent, and for how long it is tried again.
  std::int64_t origin_patience_millis = 15'000;
  std::string workers_file;  ///< Holds a list of `WorkerAddress`, and changes as workers move.
  std::vector<LoadTarget> targets;
  bool load_metadata = false;
  std::string listen_address = "0.0.0.0";
  int data_port = kDataPort;
  int report_port = kReportPort;
  std::optional<int> page_port;         ///< A worker's; by default, one that is free.
  std::int64_t most_names = 2'000'000;  ///< That a worker or a fuse pod keeps of its listings.
  /// How long a fuse pod that is told to end waits for its readers to go, or for a successor.
  std::int64_t handover_seconds = 10;
  std::optional<Preparation> preparation;
  std::optional<AlluxioConfig> alluxio;  ///< Set in the pods of that engine.

  std::string socket_path() const { return socket_folder + "/" + id; }
  Duration refresh() const { return std::chrono::seconds(refresh_seconds); }
  Duration origin_patience() const { return std::chrono::milliseconds(origin_patience_millis); }
};
BOOST_DESCRIBE_STRUCT(AgentConfig, (),
                      (id, origins, folder, socket_folder, state_folder, cache_bytes,
                       refresh_seconds, origin_patience_millis, workers_file, targets,
                       load_metadata, listen_address, data_port, report_port, page_port, most_names,
                       handover_seconds, preparation, alluxio))

struct WorkerAddress {
  std::string ip;
  int data_port = kDataPort;
  std::string name;  ///< The pod's, which decides its share wherever it runs.
};
BOOST_DESCRIBE_STRUCT(WorkerAddress, (), (ip, data_port, name))

struct MasterAddress {
  std::string ip;
  std::string uid;  ///< The pod's.
};
BOOST_DESCRIBE_STRUCT(MasterAddress, (), (ip, uid))

/// The answer to GET /report?pod=<its UID>.
struct Report {
  static constexpr const char* kStarting = "starting";

  std::string problem;                ///< Why the pod is not ready; empty if it is.
  std::optional<std::int64_t> bytes;  ///< In the origins for a master, in the cache for a worker.
  std::optional<std::int64_t> files;
  /// From a master that has walked the origins: what readers will miss of them, if anything.
  std::optional<std::string> gaps;
  /// Since the pod started: what was read from the cache, and what was downloaded. The built-in
  /// engine's workers tell it, and Alluxio's master.
  std::int64_t hit_bytes = 0;
  std::int64_t miss_bytes = 0;
};
BOOST_DESCRIBE_STRUCT(Report, (), (problem, bytes, files, gaps, hit_bytes, miss_bytes))

}  // namespace stowage::datasets
