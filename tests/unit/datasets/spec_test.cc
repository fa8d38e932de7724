#include <array>
#include <tuple>

#include <gmock/gmock.h>

#include "api/json.h"
#include "api/yaml.h"
#include "datasets/engine.h"
#include "datasets/node_labels.h"
#include "datasets/workloads.h"
#include "support/results.h"

namespace stowage::test {
namespace {

using testing::HasSubstr;
using testing::Not;

const datasets::Settings kSettings{.image = "image",
                                   .alluxio_images = {"ours:1", "alluxio/alluxio-dev:2.9.0"},
                                   .host_paths = {"/dev/shm", "/var", "/var/disk"},
                                   .backend_options = {"http.no_slash"}};

template <typename K>
K WithSpec(const std::string& spec) {
  const std::string yaml = "metadata: {name: web, namespace: shop, uid: u1}\nspec: {" + spec + "}";
  return Must(FromJson<K>(Must(api::ParseYaml(yaml)).front().value));
}

Result<datasets::CacheSpec> Resolved(const std::string& mounts, const std::string& runtime = {},
                                     const datasets::Engine& engine = datasets::BuiltinEngine(),
                                     const std::string& dataset = {}) {
  return ResolveCache(WithSpec<datasets::Dataset>("mounts: [" + mounts + "], " + dataset),
                      WithSpec<datasets::AlluxioRuntime>(runtime), engine, kSettings);
}

constexpr const char* kSomeMount = "{name: a, mountPoint: 'https://h.invalid/a'}";

TEST(CacheSpec, RefusesMountsThatAreUnsafeOrUnclear) {
  for (const auto& [mounts, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "at least one mount"},
           {"{name: a, mountPoint: 'local:///etc'}", "not among the allowed host paths"},
           {"{name: a, mountPoint: 'local:///dev/shmem'}", "not among the allowed host paths"},
           {"{name: a, mountPoint: 'local:///dev/shm/../../etc'}", "without \"..\""},
           {"{name: a, mountPoint: 'local:///dev/shm/stowage-cache/x'}", "other datasets"},
           {"{name: a, mountPoint: 'local:///var/lib/stowage/mounts/x'}", "other datasets"},
           {"{name: a, mountPoint: 'local:///var/data'}", "holds the mounts of other datasets"},
           {"{name: a, mountPoint: 'hdfs://h/a'}", "only by the Alluxio engine"},
           {"{name: a, mountPoint: 'ftp://h/a'}", "is not served"},
           {"{name: a, mountPoint: 'oss://b'}", "needs fs.oss.endpoint"},
           {"{name: a, mountPoint: 'oss://b', options: {fs.oss.endpoint: '127.1'}}", "loopback"},
           {"{name: a, mountPoint: 'oss://b', options: {fs.oss.accessKeySecret: hunter2}}",
            "from a Secret"},
           {"{name: a, mountPoint: 'cos://b', options: {fs.cos.secret.key: hunter2}}",
            "from a Secret"},
           {"{name: a, mountPoint: 'http://169.254.0.9/'}", "link-local"},
           {"{name: a, mountPoint: 's3://b', options: {endpoint: 'localhost:9000'}}", "loopback"},
           {"{name: a, mountPoint: 'h/a'}", "expected a URL"},
           {"{name: a, mountPoint: 'https://me:hunter2@h/a'}", "holds credentials"},
           {"{name: a, mountPoint: 's3://b', options: {aws.secretKey: hunter2}}", "from a Secret"},
           {"{name: a, mountPoint: 's3://b', options: {env_auth: 'true'}}",
            "--dataset-backend-option"},
           {"{name: a, mountPoint: 'https://h/', options: {type: local}}", "is not allowed"},
           {"{mountPoint: 'pvc://web/d'}", "own claim"},
           {"{mountPoint: 'pvc://other/../d'}", "without \"..\""},
           {"{name: 'a=b', mountPoint: 's3://b'}", "cannot hold"},
           {"{path: /, mountPoint: 's3://b'}, {name: a, mountPoint: 's3://c'}",
            "spec.mounts[1]: \"/a\" overlaps"}}) {
    EXPECT_THAT(ErrorOf(Resolved(mounts)),
                testing::AllOf(HasSubstr(message), Not(HasSubstr("hunter2"))));
  }
  EXPECT_TRUE(Resolved("{name: a, mountPoint: 'https://h/', options: {no_slash: 'true'}}").ok());
}

TEST(CacheSpec, RefusesBadTiers) {
  const auto error = [](const std::string& level, const std::string& more = {}) {
    return ErrorOf(Resolved(kSomeMount, "tieredstore: {levels: [{" + level + "}]}, " + more));
  };
  EXPECT_THAT(error("path: /, quota: 1Gi"), HasSubstr("levels[0]: path: \"/\" is not among"));
  EXPECT_THAT(error("path: /dev/shm"), HasSubstr("quota"));
  EXPECT_THAT(error("path: /dev/shm, quota: 1Gi, high: nan"), HasSubstr("high"));
  EXPECT_THAT(error("mediumtype: MEM, path: /dev/shm, quota: 2Gi",
                    "worker: {resources: {limits: {memory: 1Gi}}}"),
              HasSubstr("must be above"));
}

TEST(CacheSpec, SizesTheCacheAndNamesWhatHasNoEffect) {
  const auto cache = Must(Resolved(
      "{name: a, mountPoint: 's3://b', options: {alluxio.underfs.version: '1'}}",
      "alluxioVersion: {image: other}, properties: {p: v}, fuse: {args: [x]}, tieredstore: "
      "{levels: "
      "[{mediumtype: MEM, path: /dev/shm/, quota: 2Gi, high: '0.5', low: '0.1'}, {quota: 1Ti}]}"));
  EXPECT_EQ(cache.tiers.at(0).evict_above, 1 << 30);
  EXPECT_EQ(cache.worker.resources.requests.at("memory").ToString(), "2Gi");
  EXPECT_THAT(cache.ignored, testing::UnorderedElementsAre(
                                 "Dataset option alluxio.underfs.version", "spec.alluxioVersion",
                                 "spec.fuse.args", "spec.properties.p",
                                 "spec.tieredstore.levels[0].low", "spec.tieredstore.levels[1]"));
}

TEST(CacheSpec, AlluxiosSyncIntervalSetsTheRefreshIfItCanBeServed) {
  for (const auto& [interval, seconds] :
       std::map<std::string, int>{{"30s", 30}, {"2min", 120}, {"1h", 3600}, {"0", 0}, {"-1", 0}}) {
    const auto cache = Must(Resolved(
        kSomeMount, "properties: {alluxio.user.file.metadata.sync.interval: '" + interval + "'}"));
    EXPECT_EQ(cache.ignored.empty(), seconds > 0) << interval;
    EXPECT_THAT(api::ToJson(WorkerSet(cache, kSettings)),
                HasSubstr(R"(refreshSeconds\":)" + std::to_string(seconds > 0 ? seconds : 300)));
  }
}

TEST(Workloads, ThePrivilegedPodGetsNoTextOfTheDatasets) {
  const auto cache = Must(Resolved("{name: '$(TENANT)', mountPoint: 'https://tenant.invalid/'}"));
  EXPECT_THAT(api::ToJson(FuseSet(cache, kSettings)),
              testing::AllOf(Not(HasSubstr("TENANT")), Not(HasSubstr("tenant"))));
  for (const auto& manifest : {MasterSet(cache, kSettings), WorkerSet(cache, kSettings)}) {
    EXPECT_THAT(api::ToJson(manifest), testing::AllOf(HasSubstr("TENANT"), Not(HasSubstr("$")),
                                                      Not(HasSubstr("privileged"))));
  }
}

TEST(Workloads, ByDefaultNoPodGetsTheNodesFiles) {
  const datasets::Settings defaults{.image = "image"};
  const auto runtime = WithSpec<datasets::AlluxioRuntime>(
      "tieredstore: {levels: [{mediumtype: MEM, path: /dev/shm, quota: 1Gi}]}");
  const auto with = [&](const std::string& mount) {
    return ResolveCache(WithSpec<datasets::Dataset>("mounts: [" + mount + "]"), runtime,
                        datasets::BuiltinEngine(), defaults);
  };
  EXPECT_THAT(ErrorOf(with("{name: a, mountPoint: 'local:///dev/shm'}")),
              HasSubstr("allowed host paths (none)"));
  EXPECT_THAT(
      api::ToJson(WorkerSet(Must(with(kSomeMount)), defaults)),
      testing::AllOf(HasSubstr(R"("emptyDir":{"medium":"Memory"})"), Not(HasSubstr("/dev/shm"))));
}

TEST(Workloads, AWorkerMountsItsOwnCacheAndNoPathThatATenantChose) {
  const auto cache = Must(Resolved("{name: a, mountPoint: 'local:///var/disk/link'}",
                                   "tieredstore: {levels: [{path: /var/disk, quota: 1Gi}]}"));
  EXPECT_THAT(
      api::ToJson(WorkerSet(cache, kSettings)),
      testing::AllOf(HasSubstr(R"("path":"/var/disk/stowage-cache/u1")"),
                     HasSubstr(R"("path":"/var/disk",)"), Not(HasSubstr("/var/disk/link"))));
}

TEST(Workloads, PodsGetWhatARealManifestNames) {
  const std::string runtime =
      "serviceAccountName: reader, imagePullSecrets: [{name: one}], fuse: {imagePullSecrets: "
      "[{name: two}]}";
  const auto cache = Must(Resolved("{mountPoint: 'pvc://nfs/images'}", runtime));
  EXPECT_THAT(cache.ignored, testing::IsEmpty());
  EXPECT_THAT(cache.origins[0].path, testing::IsEmpty());
  EXPECT_EQ(cache.origins[0].subpath, "/images");
  const datasets::Settings settings{.image = "image", .architecture = "arm64"};
  const auto for_all =
      testing::AllOf(HasSubstr(R"("imagePullSecrets":[{"name":"one"},{"name":"two"}])"),
                     HasSubstr(R"("kubernetes.io/arch":"arm64")"));
  for (const auto& manifest : {MasterSet(cache, settings), WorkerSet(cache, settings)}) {
    EXPECT_THAT(api::ToJson(manifest),
                testing::AllOf(for_all, HasSubstr(R"("serviceAccountName":"reader")"),
                               HasSubstr(R"("claimName":"nfs","readOnly":true)")));
  }
  for (const auto& manifest :
       {FuseSet(cache, settings), Must(datasets::LoaderJob({}, cache, settings))})
    EXPECT_THAT(api::ToJson(manifest),
                testing::AllOf(for_all, Not(HasSubstr("reader")), Not(HasSubstr("nfs"))));
  EXPECT_THAT(ErrorOf(Resolved(kSomeMount, "imagePullSecrets: one")),
              HasSubstr("imagePullSecrets"));
}

TEST(Workloads, AWorkerCannotWriteAmongOtherDatasetsSockets) {
  EXPECT_THAT(
      api::ToJson(WorkerSet(Must(Resolved(kSomeMount)), kSettings)),
      testing::ContainsRegex(R"(\{"readOnly":true,"name":"[^"]*","mountPath":"/sockets"\})"));
}

TEST(CacheSpec, AnOssBucketIsReadThroughItsS3Interface) {
  const auto origin =
      Must(Resolved("{mountPoint: 'oss://b/p/', options: {fs.oss.endpoint: oss.invalid}, "
                    "encryptOptions: [{name: "
                    "fs.oss.accessKeyId, valueFrom: {secretKeyRef: {name: s, key: k}}}]}"))
          .origins.at(0);
  EXPECT_EQ(origin.backend + ":" + origin.location, "s3:b/p");
  EXPECT_EQ(origin.options,
            (datasets::TextMap{{"endpoint", "oss.invalid"}, {"provider", "Alibaba"}}));
  EXPECT_TRUE(origin.secret_options.contains("access_key_id"));
}

TEST(Engines, WhatOnlyAlluxioServesIsToldSo) {
  for (const auto& [mount, runtime, dataset] : std::vector<std::array<std::string, 3>>{
           {kSomeMount, "", "accessModes: [ReadWriteMany]"},
           {"{mountPoint: 'hdfs://namenode:9000/a'}", "", ""},
           {kSomeMount, "tieredstore: {levels: [{path: '/var/disk/a,/var/disk/b', quota: 2Gi}]}",
            ""}}) {
    EXPECT_THAT(ErrorOf(Resolved(mount, runtime, datasets::BuiltinEngine(), dataset)),
                HasSubstr("create the runtime with spec.alluxioVersion"));
    EXPECT_TRUE(Resolved(mount, runtime, datasets::AlluxioEngine(), dataset).ok());
  }
}

TEST(Engines, ARuntimeKeepsTheOneThatItBeganWith) {
  const auto engine = [](const std::string& runtime, const std::string& flag,
                         const std::optional<Labels>& made = {}) -> std::string {
    datasets::CacheState state;
    if (made) state.worker = std::make_shared<datasets::Made>(ObjectMeta{.labels = *made});
    return EngineOf(state, WithSpec<datasets::AlluxioRuntime>(runtime).spec, {.engine = flag})
        .name();
  };
  EXPECT_EQ(engine("", "builtin"), "stowage");
  EXPECT_EQ(engine("alluxioVersion: {}", "builtin"), "alluxio");
  EXPECT_EQ(engine("", "alluxio"), "alluxio");
  EXPECT_EQ(engine("alluxioVersion: {}", "alluxio", Labels()), "stowage");
  EXPECT_EQ(
      engine("", "builtin", Must(Resolved(kSomeMount, "", datasets::AlluxioEngine())).labels()),
      "alluxio");
}

TEST(Alluxio, RunsOnlyTheAdministratorsImages) {
  for (const auto& [version, image, named] :
       std::vector<std::tuple<std::string, std::string, bool>>{
           {"{}", "ours:1", false},
           {"{imageTag: 2.9.0}", "alluxio/alluxio-dev:2.9.0", false},
           {"{image: alluxio/alluxio-dev}", "alluxio/alluxio-dev:2.9.0", false},
           {"{image: alluxio/alluxio, imageTag: 2.9.0}", "ours:1", true},
           {"{image: tenants}", "ours:1", true}}) {
    const auto cache =
        Must(Resolved(kSomeMount, "alluxioVersion: " + version, datasets::AlluxioEngine()));
    EXPECT_THAT(api::ToJson(FuseSet(cache, kSettings)), HasSubstr("\"image\":\"" + image + "\""))
        << version;
    EXPECT_EQ(!cache.ignored.empty(), named) << version;
  }
}

TEST(Alluxio, SettingsThatNameAFileAServerOrACommandAreNamedAndLeftOut) {
  const auto cache = Must(Resolved(kSomeMount, R"(
      properties: {alluxio.user.block.size.bytes.default: 8MB, alluxio.master.update.check.enabled: 'true',
                   alluxio.master.hostname: tenant, alluxio.locality.script: tenant, aws.secretKey: tenant,
                   alluxio.a: "tenant\nalluxio.b=c", alluxio.c: '${tenant}', alluxio.d: /tenant},
      fuse: {properties: {alluxio.fuse.mount.options: tenant, alluxio.fuse.debug.enabled: 'true'},
             jvmOptions: [-Xmx2G, -XX:+UseG1GC, -XX:OnError=tenant, -javaagent:tenant, '-Xmx1G $(tenant)']})",
                                   datasets::AlluxioEngine()));
  const datasets::AlluxioConfig& fuse = cache.jvms.at("fuse");
  EXPECT_THAT(fuse.jvm_options, testing::ElementsAre("-Xmx2G", "-XX:+UseG1GC"));
  EXPECT_EQ(fuse.properties.at("alluxio.user.block.size.bytes.default"), "8MB");
  EXPECT_EQ(fuse.properties.at("alluxio.master.update.check.enabled"), "false");
  EXPECT_TRUE(fuse.properties.contains("alluxio.fuse.debug.enabled"));
  EXPECT_FALSE(cache.jvms.at("worker").properties.contains("alluxio.fuse.debug.enabled"));
  EXPECT_THAT(api::ToJson(FuseSet(cache, kSettings)), Not(HasSubstr("tenant")));
  EXPECT_THAT(cache.ignored, testing::SizeIs(11));
}

TEST(Alluxio, ABucketWithoutAKeyIsRefusedRatherThanReadWithTheNodesRole) {
  EXPECT_THAT(ErrorOf(Resolved("{mountPoint: 's3://b'}", "", datasets::AlluxioEngine())),
              HasSubstr("without a key"));
}

TEST(Alluxio, EveryLevelAndPathIsATier) {
  const auto cache = Must(Resolved(kSomeMount,
                                   "tieredstore: {levels: [{mediumtype: HDD, path: "
                                   "'/var/disk/a,/var/disk/b', quotaList: '1Gi,2Gi'}, "
                                   "{mediumtype: MEM, path: /dev/shm, quota: 1Gi}]}",
                                   datasets::AlluxioEngine()));
  EXPECT_EQ(cache.quota(), std::int64_t{4} << 30);
  EXPECT_EQ(cache.worker.resources.requests.at("memory").ToString(), "1Gi");
  EXPECT_THAT(cache.ignored, testing::IsEmpty());
  EXPECT_THAT(api::ToJson(WorkerSet(cache, kSettings)),
              testing::ContainsRegex("MEM.*/cache/2.*HDD.*/cache/0.*/cache/1"));
}

TEST(BuiltinEngine, NeverAnnouncesWorkersOfTwoReleasesTogether) {
  const boost::json::value set = WorkerSet(Must(Resolved(kSomeMount)), kSettings);
  auto upgraded = Must(FromJson<datasets::Pod>(set.at_pointer("/spec/template")));
  upgraded.status.pod_ip = "10.0.0.2";
  const datasets::Pod older{
      .status = {.pod_ip = "10.0.0.1", .conditions = {{.type = "Ready", .status = "True"}}}};
  const auto announced = [&] {
    const datasets::Pods pods = {std::make_shared<datasets::Pod>(older),
                                 std::make_shared<datasets::Pod>(upgraded)};
    return datasets::BuiltinEngine().Announce({.worker_pods = pods}).text;
  };
  EXPECT_THAT(announced(), testing::AllOf(HasSubstr("10.0.0.1"), Not(HasSubstr("10.0.0.2"))));
  upgraded.status.conditions = older.status.conditions;
  EXPECT_THAT(announced(), testing::AllOf(HasSubstr("10.0.0.2"), Not(HasSubstr("10.0.0.1"))));
}

TEST(NodeLabels, OtherDatasetsKeepTheirs) {
  const datasets::Identity id{"shop", "web", "u1"};
  const Labels labels = {{"fluid.io/s-alluxio-shop-db", "true"},
                         {"fluid.io/s-alluxio-shop-web", "true"},
                         {"fluid.io/dataset-num", "2"},
                         {"fluid_exclusive", "shop_db"}};
  EXPECT_EQ(api::ToJson(NodeLabelPatch(labels, id, {})),
            R"({"fluid.io/s-alluxio-shop-web":null,"fluid.io/dataset-num":"1"})");
  EXPECT_TRUE(datasets::NodeLabelPatch(labels, {"shop", "new", "u2"}, {}).empty());
}

TEST(Observed, APodKeepsNoCopyOfWhatItLacks) {
  const auto pod = WithSpec<datasets::Pod>("nodeName: n1, containers: [{name: large}]");
  EXPECT_THAT(api::ToJson(ToJson(pod)), testing::AllOf(HasSubstr("n1"), Not(HasSubstr("large"))));
}

}  // namespace
}  // namespace stowage::test
