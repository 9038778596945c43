// `vixserver init`, and the checks that a server makes of what it left.
#include "server/access/certificate.h"
#include "server/access/token_file.h"
#include "server/access/tokens.h"
#include "server/cli/preflight.h"
#include "server/cli/verbs.h"
#include "tests/support/scratch.h"
#include "tests/support/status_matchers.h"

namespace vix {
namespace {

namespace fs = std::filesystem;
using enum absl::StatusCode;

class ServerInit : public testing::Test {
 protected:
  absl::Status Init() const { return RunInit(command_).status(); }
  absl::Status Check() const { return CheckCredentials(command_.options); }

  Scratch scratch_;
  TlsFiles files_ = TlsFilesIn(scratch_ / "data");
  ServerCommand command_ = {.options = {.data = scratch_ / "data", .tls = files_, .require_token = true},
                            .destination = scratch_ / "keys",
                            .hosts = {"Farm.example", "192.0.2.7", "[2001:db8::1]"}};
};

TEST_F(ServerInit, MakesAllThatAServerAsksFor) {
  EXPECT_THAT(Check(), Fails(kFailedPrecondition, "vixserver init --data"));
  ASSERT_THAT(Init(), IsOk());
  EXPECT_THAT(Check(), IsOk());
  EXPECT_THAT(CheckCertificate(files_, {"farm.example", "192.0.2.7", "2001:db8::1", "localhost", "127.0.0.1"}), IsOk());
  EXPECT_EQ(scratch_.Read("keys/certificate.pem"), scratch_.Read(files_.certificate));
  const std::unique_ptr<Tokens> tokens = Tokens::Open(scratch_ / "data").value();
  for (const std::string role : {"client", "worker", "admin", "monitor"}) {
    const std::string line = scratch_.Read("keys/" + role + ".token");
    EXPECT_EQ(TokenRoleName(tokens->Find(line.substr(0, line.size() - 1)).value_or(Caller()).role), role);
  }
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(scratch_.path())) {
    EXPECT_EQ(entry.status().permissions() & ~fs::perms::owner_all, fs::perms::none) << entry;
  }
}

TEST_F(ServerInit, ReplacesNothingUnasked) {
  ASSERT_THAT(Init(), IsOk());
  const std::string key = scratch_.Read(files_.key);
  const std::string tokens = scratch_.Read("data/tokens.json");
  EXPECT_THAT(Init(), IsOk());
  command_.hosts = {"other.example"};
  EXPECT_THAT(Init(), Fails(kFailedPrecondition, "does not name other.example. Add --renew"));
  EXPECT_EQ(scratch_.Read(files_.key), key);

  command_.renew = true;
  EXPECT_THAT(Init(), IsOk());
  EXPECT_NE(scratch_.Read(files_.key), key);
  EXPECT_EQ(scratch_.Read("keys/certificate.pem"), scratch_.Read(files_.certificate));
  EXPECT_EQ(scratch_.Read("data/tokens.json"), tokens);

  command_.options.data = scratch_ / "second";
  EXPECT_THAT(Init(), Fails(kFailedPrecondition, "client.token is in the way"));
  command_.renew = false;
  EXPECT_THAT(Init(), Fails(kFailedPrecondition, "certificate.pem is in the way"));
  EXPECT_FALSE(scratch_.Has("second"));
}

TEST_F(ServerInit, TakesOnlyHosts) {
  for (const char* host : {"", "farm:7700", "a,DNS:b", "0.0.0.0", "a..b", "300.1.1.1", "https://farm"}) {
    command_.hosts = {host};
    EXPECT_THAT(Init(), Fails(kInvalidArgument, "is not a host")) << host;
  }
  EXPECT_TRUE(scratch_.Files().empty());
}

TEST_F(ServerInit, AFaultyCertificateIsToldByItsCause) {
  const CertificateAndKey sound = MakeCertificate({}, std::chrono::days(9)).value();
  const CertificateAndKey expired = MakeCertificate({}, std::chrono::days(-1)).value();
  const std::vector<std::pair<CertificateAndKey, std::string>> cases = {
      {expired, "expired on 20"},
      {{sound.certificate, expired.key}, "key.pem is not the key of"},
      {{sound.key, sound.certificate}, "holds no certificate"},
      {{sound.certificate, ""}, "holds no private key"},
      {sound, "has no tokens"}};
  for (const auto& [pair, why] : cases) {
    scratch_.Write(files_.certificate, pair.certificate);
    scratch_.Write(files_.key, pair.key);
    EXPECT_THAT(Check(), Fails(kFailedPrecondition, why));
  }
  // A file may hold both, and then the key must not be handed out.
  scratch_.Write(files_.certificate, sound.key + sound.certificate);
  EXPECT_EQ(CheckCertificate(files_).value().pem, sound.certificate);
}

}  // namespace
}  // namespace vix
