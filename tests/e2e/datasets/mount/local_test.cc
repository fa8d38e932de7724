// What a folder of the node shows, and what it keeps to itself.

#include "fixture.h"

namespace stowage::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class LocalFolder : public Mounted {
 protected:
  void ServeBelow(const std::string& subpath) {
    config_.origins = {
        {.name = "disk", .backend = "local", .location = local_.path(), .subpath = subpath}};
    Serve();
  }
  void Link(const std::string& name, const std::string& target) const {
    fs::create_directories((local_.path() / name).parent_path());
    fs::create_symlink(target, local_.path() / name);
  }

  const TempDir local_{"/run"};
};

TEST_F(LocalFolder, LinksModesAndOddNamesAreServed) {
  local_.Write("blobs/1", "weights");
  Link("snapshots/main/model", "../../blobs/1");
  Link("snapshots/main/all", "../../blobs");
  local_.Write("snapshots/main/caf\xe9", "odd");
  fs::permissions(local_.Write("snapshots/main/run", "#!/bin/sh\necho ran"), fs::perms(0755));
  ServeBelow("/snapshots/main");
  Must(agents_->Load({{"/"}}));
  EXPECT_TRUE(Holds(root_ + "/model", "weights"));
  EXPECT_TRUE(Holds(root_ + "/all/1", "weights"));
  EXPECT_TRUE(Holds(root_ + "/caf\xe9", "odd"));
  EXPECT_EQ(Must(ChildProcess::Run({root_ + "/run"})), "ran\n");
  EXPECT_EQ(fs::status(root_ + "/model").permissions(), fs::perms(0644));
}

TEST_F(LocalFolder, WhatIsPrivateOrLeadsAwayIsRefusedAndNamed) {
  const TempDir outside("/run");
  fs::permissions(outside.path(), fs::perms(0755));
  fs::permissions(local_.Write("key", "private"), fs::perms(0600));
  fs::permissions(local_.Write("home/file", "private").parent_path(), fs::perms(0700));
  Link("absolute", outside.Write("file", "outside"));
  Link("escape", "../" + outside.path().filename().string() + "/file");
  Link("indirect", "home/file");
  Link("loop", ".");
  ServeBelow("");
  for (const auto& [name, error, cause] : std::vector<std::array<std::string, 3>>{
           {"/key", "EACCES", "not every user may read it"},
           {"/home/file", "EACCES", "not every user may read it"},
           {"/indirect", "EACCES", "not every user may read it"},
           {"/absolute", "EIO", "link to an absolute path"},
           {"/escape", "EIO", "leads out of the allowed folder"},
           {"/loop/key", "EIO", "link to a folder above it"}}) {
    EXPECT_EQ(ErrorOf(ReadAnew(root_ + name)), error) << name;
    EXPECT_THAT(ErrorOf(agents_->Load({{name}})), HasSubstr(cause));
  }
  const Agents::Running& master = agents_->AddMaster();
  ASSERT_TRUE(Eventually([&] { return master.Report().gaps.has_value(); }));
  EXPECT_THAT(*master.Report().gaps, HasSubstr("/key: not every user may read it"));
}

TEST_F(LocalFolder, WhatBecomesPrivateIsNoLongerServed) {
  const std::map<std::string, std::string> closed_by = {
      {"/file", "top/file"}, {"/a/b/file", "top/a"}, {"/last", "top"}};
  for (const auto& file : closed_by) local_.Write("top" + file.first, "public");
  config_.refresh_seconds = 1;
  ServeBelow("/top");
  for (const auto& [file, closed] : closed_by) {
    const std::string path = root_ + file;
    ASSERT_TRUE(Holds(path, "public"));
    fs::permissions(local_.path() / closed, fs::perms(0700));
    EXPECT_TRUE(Eventually([&] { return !ReadAnew(path).ok(); })) << file;
  }
}

TEST_F(LocalFolder, TheLostAndFoundOfAVolumeFailsNoLoad) {
  local_.Write("file", "data");
  fs::permissions(local_.Write("lost+found/#12", "").parent_path(), fs::perms(0700));
  ServeBelow("");
  Must(agents_->Load({{"/"}}));
  EXPECT_THAT(NamesIn(root_), testing::ElementsAre("file"));
}

TEST_F(LocalFolder, AWorkerDoesNotStartOnANodeThatLacksIt) {
  EXPECT_THAT([this] { ServeBelow("/elsewhere"); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("cannot list mount disk")));
}

}  // namespace
}  // namespace stowage::test
