// The installed class, with a real private server.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>

#include "client/client.h"
#include "platform/process.h"

namespace vix {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class Library : public testing::Test {
 protected:
  void SetUp() override {
    std::string pattern = fs::temp_directory_path() / "vix-test-XXXXXX";
    folder_ = mkdtemp(pattern.data());
    const char* path = secure_getenv("PATH");
    former_path_ = path != nullptr ? path : "";
    setenv("PATH", programs_.c_str(), 1);
    setenv("VIX_HOME", (folder_ / "home").c_str(), 1);
    unsetenv("VIX_SERVER");
    std::ofstream(folder_ / "in.obj") << "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    order_ = {.input = folder_ / "in.obj", .outputs = {folder_ / "out.glb"}};
    order_.settings.mutable_import();
  }

  void TearDown() override {
    Command("shutdown");
    setenv("PATH", former_path_.c_str(), 1);
    unsetenv("VIX_HOME");
    fs::remove_all(folder_);
  }

  void Command(const std::string& word) const {
    EXPECT_EQ(Process::Start({programs_ / "vixclient", word}, {nullptr, nullptr, nullptr})->Wait().exit_code, 0);
  }

  const fs::path programs_ = SiblingProgram("../bin");
  fs::path folder_;
  std::string former_path_;
  JobOrder order_;
};

TEST_F(Library, AnotherClientFetchesWhatOneSubmitted) {
  order_.extras["thumbnail"] = folder_ / "pictures/out.png";
  const absl::StatusOr<v1::Job> sent = Client::Open()->Submit(order_);
  ASSERT_TRUE(sent.ok()) << sent.status();
  EXPECT_FALSE(fs::exists(folder_ / "out.glb"));

  const absl::StatusOr<v1::Job> done = Client::Open()->Fetch(sent->id(), order_);
  ASSERT_TRUE(done.ok()) << done.status();
  EXPECT_GT(fs::file_size(folder_ / "out.glb"), 0);
  EXPECT_GT(fs::file_size(folder_ / "pictures/out.png"), 0);
  EXPECT_TRUE(Client::Open()->Run(order_)->cached());

  order_.outputs = {folder_ / "out.gltf"};
  EXPECT_EQ(ErrorOf(Client::Open()->Fetch(sent->id(), order_).status()).code(), v1::ERROR_CODE_BAD_REQUEST);
}

TEST_F(Library, FetchWritesOverNoFileThatTheModelRefersTo) {
  const std::string materials = "newmtl red\nKd 1 0 0\n";
  std::ofstream(folder_ / "flat.obj") << "mtllib out.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
  std::ofstream(folder_ / "out.mtl") << materials;
  JobOrder order = {.input = folder_ / "flat.obj", .outputs = {folder_ / "out.obj"}};
  order.settings.mutable_import();
  const absl::StatusOr<v1::Job> sent = Client::Open()->Submit(order);
  ASSERT_TRUE(sent.ok()) << sent.status();
  EXPECT_FALSE(Client::Open()->Fetch(sent->id(), order).ok());
  EXPECT_EQ(fs::file_size(folder_ / "out.mtl"), materials.size());
}

TEST_F(Library, AWatcherMayCancelItsJob) {
  const Client client = *Client::Open();
  Command("pause");
  std::string id;
  const absl::StatusOr<v1::Job> job = client.Run(order_, [&](const v1::Job& now) {
    if (now.state() == v1::JOB_STATE_QUEUED) id = client.Cancel(now.id())->id();
  });
  EXPECT_EQ(ErrorOf(job.status()).code(), v1::ERROR_CODE_CANCELLED);
  EXPECT_EQ(client.Get(id)->state(), v1::JOB_STATE_CANCELLED);
  EXPECT_FALSE(fs::exists(folder_ / "out.glb"));
}

TEST_F(Library, FailsWithTheCause) {
  const Client client = *Client::Open();
  const auto fault = [&](void (*spoil)(JobOrder&)) {
    JobOrder order = order_;
    spoil(order);
    return ErrorOf(client.Run(order).status());
  };
  EXPECT_THAT(fault([](JobOrder& order) { order.settings.Clear(); }).message(), HasSubstr("no kind of job"));
  EXPECT_THAT(fault([](JobOrder& order) { order.outputs.clear(); }).message(), HasSubstr("one output"));
  EXPECT_THAT(fault([](JobOrder& order) { order.extras["lods"] = "a.png"; }).message(), HasSubstr("'lods'"));
  EXPECT_THAT(fault([](JobOrder& order) { order.outputs = {order.input}; }).message(), HasSubstr("in.obj"));
  EXPECT_THAT(fault([](JobOrder& order) { order.settings.mutable_retopo()->mutable_remesh()->set_quads(1); }).message(),
              HasSubstr("quads"));
  EXPECT_EQ(fault([](JobOrder& order) { std::ofstream(order.input) << "v 0 0 0\nf 1 2 9\n"; }).code(),
            v1::ERROR_CODE_BAD_INPUT);
  EXPECT_EQ(ErrorOf(client.Get("absent").status()).code(), v1::ERROR_CODE_NOT_FOUND);
  EXPECT_FALSE(Client::Open({.server = "nowhere"}).ok());
}

}  // namespace
}  // namespace vix
