#include <cstdlib>

#include "dataset_fixture.h"

namespace stowage::test {
namespace {

TEST_F(DatasetOnNode, AnHttpOriginIsCachedOnATaintedNode) {
  HttpOrigin origin({{"/stable/bin.tar", Noise(24 << 20, 1)},
                     {"/stable/src.tar", Noise(64 << 20, 2)},
                     {"/stable/tail.tar", Noise(7 << 20, 3)},
                     {"/stable/docs/notes", Noise(1 << 20, 4)},
                     {"/stable/site/index.html", "<h1>HBase</h1>"},
                     {"/stable/unseen/file", ""}},
                    RealNode::kAddress);
  Declare(fmt::format("{{mounts: [{{name: hbase, mountPoint: '{}/stable'}}]}}", origin.url()));
  ASSERT_TRUE(Shows("alluxioruntimes/hbase", "conditions/0/message", "untolerated taint"));
  EXPECT_EQ(Status("datasets/hbase", "phase"), "NotBound");

  origin.Set(HttpOrigin::Mood::kDown);
  Must(Kubectl(
      {"patch", "dataset/hbase", "--type=merge", "-p",
       R"({"spec": {"tolerations": [{"key": "hbase", "operator": "Equal", "value": "true"}]}})"}));
  ASSERT_TRUE(Shows("datasets/hbase", "conditions/0/message", "cannot list mount hbase"));
  EXPECT_EQ(Status("datasets/hbase", "phase"), "Failed");
  EXPECT_EQ(Field("/api/v1", "pods/app-0", "/status/phase"), "Pending");

  origin.Set(HttpOrigin::Mood::kSound);
  ASSERT_TRUE(AppRuns());
  const std::string expected = Md5(origin.file("/stable/bin.tar"));
  EXPECT_EQ(Md5InApp("/data/hbase/bin.tar"), expected);
  const int downloads = origin.downloads();
  // Direct reads pass the page cache, which the kernel may trim at any time, so each is a hit.
  for (int pass = 0; pass < 3; ++pass) {
    EXPECT_THAT(Must(InApp("dd if=/data/hbase/bin.tar bs=1M iflag=direct | md5sum")),
                testing::StartsWith(expected));
  }
  EXPECT_EQ(origin.downloads(), downloads);
  EXPECT_THAT(ErrorOf(InApp("touch /data/hbase/new")), HasSubstr("Read-only"));
  EXPECT_TRUE(Shows("datasets/hbase", "cacheStates/cachedPercentage", "25.0%"));
  EXPECT_THAT(Must(Kubectl({"get", "dataset", "hbase"})),
              ContainsRegex("96.00MiB +24.00MiB +2.00GiB +25.0% +Bound"));
  EXPECT_TRUE(Shows("datasets/hbase", "conditions/1/message",
                    "/hbase/site/: the server sends its index.html"));
  // The fuse pod has been handed the worker's folder, which it has no volume for.
  EXPECT_THAT(Must(ChildProcess::Run({"sh", "-c", R"(for process in /proc/[0-9]*; do
                  if grep -qa 'dataset-agent.fuse.$' $process/cmdline; then ls -l $process/fd; fi
                done)"})),
              HasSubstr("-> /cache/"));
  EXPECT_TRUE(Shows("datasets/hbase", "cacheStates/cacheHitRatio", "75.0%"))
      << Status("datasets/hbase", "cacheStates/cacheHitRatio");
  EXPECT_TRUE(Shows("alluxioruntimes/hbase", "fusePhase", "Ready"));
  EXPECT_THAT(Must(Kubectl({"get", "alluxioruntime", "hbase", "-o", "wide"})),
              ContainsRegex("hbase( +1 +1 +Ready){3}"));

  origin.Set(HttpOrigin::Mood::kIgnoresRange);
  EXPECT_EQ(Must(InApp("dd if=/data/hbase/tail.tar bs=1M skip=6 | md5sum")).substr(0, 32),
            Md5(origin.file("/stable/tail.tar").substr(6 << 20)));

  origin.Set(HttpOrigin::Mood::kDown);
  EXPECT_THAT(ErrorOf(InApp("md5sum /data/hbase/unseen/file")), HasSubstr("Input/output error"));
  EXPECT_EQ(Md5InApp("/data/hbase/bin.tar"), expected);
  origin.Set(HttpOrigin::Mood::kSound);
  EXPECT_TRUE(Soon([&] { return InApp("ls /data/hbase/unseen/file").ok(); }));

  Load("docs", "/hbase/docs");
  ASSERT_TRUE(Shows("dataloads/docs", "phase", "Complete"));
  const int after_load = origin.downloads();
  EXPECT_EQ(Md5InApp("/data/hbase/docs/notes"), Md5(origin.file("/stable/docs/notes")));
  EXPECT_EQ(origin.downloads(), after_load);

  ReadFirstPart("/data/hbase/src.tar");
  KillContainerOf("fuse");
  Must(Kubectl({"delete", "pod/hbase-worker-0"}));
  EXPECT_EQ(Md5AfterTheRest(), Md5(origin.file("/stable/src.tar")));

  DeleteAndExpectNothingLeft();
}

TEST_F(DatasetOnNode, S3AClaimAndALocalFolderShareOneTree) {
  const S3Server s3;
  const std::string weights = Noise(3 << 20, 5);
  ASSERT_TRUE(s3.Upload(weights, "weights"));
  const TempDir local("/dev/shm");
  std::filesystem::permissions(local.path(), std::filesystem::perms(0755));
  local.Write("words", "on the node\n");

  Must(Kubectl({"create", "secret", "generic", "s3", "--from-literal=id=the-key-id",
                "--from-literal=key=the-secret-key"}));
  const TempDir volume("/var/lib");
  volume.Write("sub/words", "on a volume\n");
  Must(Kubectl({"apply", "-f-"}, fmt::format(R"(
apiVersion: v1
kind: PersistentVolume
metadata: {{name: source}}
spec: {{accessModes: [ReadOnlyMany], capacity: {{storage: 1Gi}}, hostPath: {{path: "{}"}}}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {{name: source}}
spec: {{accessModes: [ReadOnlyMany], volumeName: source, resources: {{requests: {{storage: 1Gi}}}}}}
)",
                                             volume.path().string())));
  Declare(fmt::format(R"(
  tolerations: [{{operator: Exists}}]
  mounts:
  - {{mountPoint: "pvc://source/sub", path: /remote/claim}}
  - mountPoint: s3://models/v1/
    path: /remote/s3
    options: {{alluxio.underfs.s3.endpoint: "{}"}}
    encryptOptions:
    - {{name: aws.accessKeyId, valueFrom: {{secretKeyRef: {{name: s3, key: id}}}}}}
    - {{name: aws.secretKey, valueFrom: {{secretKeyRef: {{name: s3, key: key}}}}}}
  - {{mountPoint: "local://{}", name: 'a "b" $(STOWAGE_SECRET_1)'}})",
                      s3.endpoint, local.path().string()));
  ASSERT_TRUE(AppRuns());
  EXPECT_EQ(Md5InApp("/data/remote/s3/weights"), Md5(weights));
  EXPECT_EQ(Must(InApp("cat /data/remote/claim/words")), "on a volume\n");
  EXPECT_EQ(Must(InApp("ls /data; cat /data/a*/words")),
            "a \"b\" $(STOWAGE_SECRET_1)\nremote\non the node\n");
  EXPECT_THAT(Must(ChildProcess::Run(
                  {"sh", "-c", "cat /proc/[0-9]*/cmdline /var/log/pods/*/*/*.log; true"})),
              testing::Not(HasSubstr("the-secret-key")));

  // An object that is replaced under its reader.
  ASSERT_TRUE(s3.Upload(Noise(9 << 20, 6), "replaced"));
  Load("listing", "/remote/s3/weights");
  ASSERT_TRUE(Shows("dataloads/listing", "phase", "Complete"));
  ASSERT_TRUE(Soon([&] { return InApp("head -c 1 /data/remote/s3/replaced").ok(); }));
  ASSERT_TRUE(s3.Upload(Noise(9 << 20, 7), "replaced"));
  EXPECT_THAT(ErrorOf(InApp("md5sum /data/remote/s3/replaced")), HasSubstr("can't read"));
  EXPECT_EQ(Md5InApp("/data/remote/s3/replaced"), Md5(Noise(9 << 20, 7)));

  // A fuse pod that is deleted passes its mount to the next.
  ReadFirstPart("/data/remote/s3/replaced");
  Must(Kubectl({"delete", "pod", "-l", "stowage.dev/role=fuse"}));
  EXPECT_EQ(Md5AfterTheRest(), Md5(Noise(9 << 20, 7)));
  EXPECT_EQ(Must(InApp("cat /data/remote/claim/words")), "on a volume\n");
  const auto events = [&] { return Must(Kubectl({"get", "events"})); };
  EXPECT_THAT(events(), testing::Not(HasSubstr("DatasetMountLost")));

  // One that has no time for that breaks its readers, who are told; no empty folder is left.
  Must(Kubectl({"wait", "--for=condition=Ready", "pod", "-l", "stowage.dev/role=fuse"}));
  KillContainerOf("fuse", "SIGSTOP");
  Must(Kubectl({"delete", "pod", "-l", "stowage.dev/role=fuse", "--grace-period=1"}));
  EXPECT_TRUE(Soon([&] { return testing::Value(events(), HasSubstr("DatasetMountLost")); }));
  EXPECT_THAT(ErrorOf(InApp("ls /data/remote")), HasSubstr("not connected"));
  Must(Kubectl({"delete", "pod/app-0"}));
  ASSERT_TRUE(AppRuns());
  EXPECT_EQ(Md5InApp("/data/remote/s3/weights"), Md5(weights));

  DeleteAndExpectNothingLeft();
}

TEST_F(DatasetOnNode, OneMadeByAnEarlierReleaseKeepsServingThroughTheUpgrade) {
  const char* earlier = std::getenv("STOWAGE_EARLIER_PROGRAM");
  if (earlier == nullptr) GTEST_SKIP() << "STOWAGE_EARLIER_PROGRAM names no earlier release";
  const Image image{"test.invalid/stowage-datasets:0",
                    {{"/usr/local/bin/stowage", earlier}, {"/usr/local/bin/rclone", "rclone"}}};
  node_.Import(image);
  controller_.reset();
  controller_ = StartController(earlier, image.name);
  const HttpOrigin origin({{"/open", Noise(64 << 20, 1)}, {"/a b/later", Noise(9 << 20, 2)}},
                          RealNode::kAddress);
  Declare(fmt::format(
      "{{mounts: [{{name: web, mountPoint: '{}'}}], tolerations: [{{operator: Exists}}]}}",
      origin.url()));
  ASSERT_TRUE(AppRuns());
  Must(InApp("head -c 1 /data/web/open"));

  controller_.reset();
  controller_ = StartController(BuildPath("stowage"), kCacheImage);
  const auto image_of = [&](const std::string& role) {
    return Must(Kubectl({"get", "pods", "-l", "stowage.dev/role=" + role,
                         "-o=jsonpath={.items[*].spec.containers[0].image}"}));
  };
  ASSERT_TRUE(Soon([&] { return image_of("worker") == kCacheImage; }));
  ASSERT_TRUE(Soon([&] { return InApp("md5sum /data/web/open").ok(); }));
  EXPECT_EQ(Md5InApp("/data/web/open"), Md5(origin.file("/open")));
  EXPECT_EQ(Md5InApp("'/data/web/a b/later'"), Md5(origin.file("/a b/later")));
  EXPECT_EQ(image_of("fuse"), image.name);
  Load("all", "/");
  EXPECT_TRUE(Shows("dataloads/all", "phase", "Complete"));

  Must(Kubectl({"delete", "pod", "-l", "stowage.dev/role=fuse"}));
  Must(Kubectl({"delete", "pod/app-0"}));
  ASSERT_TRUE(AppRuns());
  EXPECT_EQ(image_of("fuse"), kCacheImage);
  EXPECT_EQ(Md5InApp("/data/web/open"), Md5(origin.file("/open")));
  DeleteAndExpectNothingLeft();
}

}  // namespace
}  // namespace stowage::test
