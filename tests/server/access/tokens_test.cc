#include "server/access/tokens.h"

#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include <thread>

#include "server/access/token_file.h"
#include "tests/support/scratch.h"

namespace vix {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class TokenFile : public testing::Test {
 protected:
  std::string Add(const std::string& name, Role role = Role::kClient) { return AddToken(data_, name, role).value(); }

  Scratch scratch_;
  fs::path data_ = scratch_.path();
};

TEST_F(TokenFile, TokensAreHonouredFromAddingUntilRevoking) {
  const std::unique_ptr<Tokens> tokens = Tokens::Open(data_).value();
  EXPECT_TRUE(tokens->IsEmpty());
  const std::string first = Add("ana", Role::kWorker);
  EXPECT_THAT(first, testing::MatchesRegex("vix_worker_[0-9a-f]{64}"));
  ASSERT_TRUE(tokens->Refresh().ok());
  EXPECT_EQ(tokens->Find(first).value().name, "ana");
  EXPECT_EQ(tokens->Find(first).value().role, Role::kWorker);
  EXPECT_FALSE(tokens->Find(""));
  EXPECT_FALSE(tokens->Find(ListTokens(data_)->at(0).sha256));

  // The file is as large as it was, and as old as far as its clock can tell.
  ASSERT_TRUE(RevokeToken(data_, "ana").ok());
  const std::string second = Add("ana", Role::kWorker);
  ASSERT_TRUE(tokens->Refresh().ok());
  EXPECT_FALSE(tokens->Find(first));
  EXPECT_TRUE(tokens->Find(second));
}

TEST_F(TokenFile, NamesArePlainAndUnique) {
  for (const std::string& name :
       std::vector<std::string>{"", "local", "-x", "a b", "../a", "é", std::string(65, 'a')}) {
    EXPECT_TRUE(absl::IsInvalidArgument(AddToken(data_, name, Role::kClient).status())) << name;
  }
  Add("ana.b@studio-2");
  EXPECT_TRUE(absl::IsAlreadyExists(AddToken(data_, "ana.b@studio-2", Role::kAdmin).status()));
  EXPECT_TRUE(absl::IsNotFound(RevokeToken(data_, "bob")));
}

TEST_F(TokenFile, ItIsPrivateAndHoldsNoToken) {
  const std::string token = Add("ana");
  EXPECT_THAT(scratch_.Read("tokens.json"), testing::Not(HasSubstr(token.substr(token.size() - 16))));
  EXPECT_EQ(fs::status(TokenFileIn(data_)).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(TokenFile, RootLeavesItToTheFoldersOwner) {
  constexpr uid_t kNobody = 65534;
  if (chown(data_.c_str(), kNobody, kNobody) != 0) GTEST_SKIP() << "Only root can give a folder away.";
  Add("ana");
  for (const fs::directory_entry& entry : fs::directory_iterator(data_)) {
    struct stat facts = {};
    ASSERT_EQ(stat(entry.path().c_str(), &facts), 0);
    EXPECT_EQ(facts.st_uid, kNobody) << entry;
  }
}

TEST_F(TokenFile, ChangesAtOnceAreAllKept) {
  std::vector<std::jthread> threads(8);
  for (int i = 0; i < 8; ++i) threads[i] = std::jthread([this, i] { Add("n" + std::to_string(i)); });
  threads.clear();
  EXPECT_EQ(ListTokens(data_)->size(), 8);
}

TEST_F(TokenFile, DamageLocksEveryoneOutAndIsToldOnce) {
  const std::string token = Add("ana");
  const std::string sound = scratch_.Read("tokens.json");
  const std::unique_ptr<Tokens> tokens = Tokens::Open(data_).value();
  const std::vector<std::pair<std::string, std::string>> cases = {
      {sound.substr(0, 40), "not JSON"},
      {"[]", "no \"version\""},
      {R"({"version": 2, "tokens": []})", "newer Vix"},
      {R"({"version": 1e999})", "too large"},
      {R"({"version": 1, "tokens": [{"name": "a", "role": "owner"}]})", "token 1: Its \"role\""},
      {R"({"version": 1, "tokens": [{"name": "a", "role": "admin"}]})", "token 1: Its \"sha256\""},
      {R"({"version": 1, "tokens": )" + std::string(100'000, '[') + std::string(100'000, ']') + "}", "token 1"}};
  for (const auto& [text, why] : cases) {
    scratch_.Write("tokens.json", text);
    EXPECT_THAT(std::string(tokens->Refresh().message()), HasSubstr(why));
    EXPECT_TRUE(tokens->Refresh().ok());
    EXPECT_FALSE(tokens->Find(token));
    EXPECT_FALSE(AddToken(data_, "bob", Role::kClient).ok());
  }
  scratch_.Write("tokens.json", sound);
  EXPECT_TRUE(tokens->Refresh().ok());
  EXPECT_TRUE(tokens->Find(token));
}

}  // namespace
}  // namespace vix
