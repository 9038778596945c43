#include "server/cli/command_line.h"

#include "tests/support/scratch.h"
#include "tests/support/status_matchers.h"

namespace vix {
namespace {

using enum absl::StatusCode;
using Arguments = std::vector<std::string>;

absl::StatusOr<ServerOptions> OptionsOf(Arguments arguments) {
  const absl::StatusOr<ServerCommand> command = ParseServerCommand(std::move(arguments));
  if (!command.ok()) return command.status();
  return command->options;
}

TEST(ServerFlags, TheDefaultIsTheDataFoldersSocket) {
  const ServerOptions options = OptionsOf({"--data", "/d"}).value();
  EXPECT_EQ(options.address.ToString(), "unix:/d/server.sock");
  EXPECT_FALSE(options.http || options.tls || options.require_token);
  EXPECT_THAT(OptionsOf({}), Fails(kInvalidArgument, "--data"));
}

TEST(ServerFlags, AnAddressThatIsNotLocalTurnsOnTlsAndTokens) {
  for (const char* flag : {"--listen", "--http"}) {
    for (const char* address : {"0.0.0.0:1", "[::]:1", "farm.invalid:1", "127.0.0.1.invalid:1"}) {
      const ServerOptions options = OptionsOf({"--data", "/d", flag, address}).value();
      EXPECT_TRUE(options.require_token) << address;
      EXPECT_EQ(options.tls.value_or(TlsFiles()).key, "/d/tls/key.pem");
      for (const char* off : {"--tls=false", "--require-token=false"}) {
        EXPECT_THAT(OptionsOf({"--data", "/d", flag, address, off}), Fails(kInvalidArgument, "can't be turned off"));
      }
    }
    const ServerOptions local = OptionsOf({"--data", "/d", flag, "127.0.0.1:1"}).value();
    EXPECT_FALSE(local.tls || local.require_token);
  }
}

TEST(ServerFlags, SizesTakeUnits) {
  const std::vector<std::pair<std::string, int64_t>> sizes = {
      {"4096", 4096}, {"010", 10}, {"2kB", 2000}, {"1.5 MiB", 1572864}, {"50G", 53687091200}, {"3tb", 3000000000000}};
  for (const auto& [text, bytes] : sizes) {
    EXPECT_EQ(OptionsOf({"--data", "d", "--cache-size", text}).value().cache_bytes, bytes) << text;
  }
  for (const char* text : {"0", "-1", "GiB", "1,5GB", "1.2.3", "5 parsecs", "99999999999TiB", "nan"}) {
    EXPECT_THAT(OptionsOf({"--data", "d", "--cache-size", text}), Fails(kInvalidArgument, "not a size")) << text;
  }
}

TEST(ServerFlags, WhatWouldDoNothingIsRefused) {
  const std::vector<std::pair<Arguments, std::string>> cases = {
      {{"--require-token"}, "--listen"},
      {{"--listen", "localhost:1", "--tls-key", "k"}, "both"},
      {{"--http", "unix:s"}, "HOST:PORT"},
      {{"--worker-timeout", "nan"}, "not a number"},
      {{"--workers", "3", "token", "list"}, "only for running the server"},
      {{"token", "add", "ana", "--role", "owner"}, "owner"}};
  for (auto [arguments, why] : cases) {
    arguments.insert(arguments.begin(), {"--data", "d"});
    EXPECT_THAT(OptionsOf(arguments), Fails(kInvalidArgument, why));
  }
}

class ConfigFile : public testing::Test {
 protected:
  absl::StatusOr<ServerOptions> Read(const std::string& text, Arguments arguments = {}) const {
    scratch_.Write("etc/vix.toml", text);
    arguments.insert(arguments.end(), {"--config", scratch_ / "etc/vix.toml"});
    return OptionsOf(arguments);
  }

  Scratch scratch_;
  std::filesystem::path etc_ = Resolved(scratch_ / "etc");
};

TEST_F(ConfigFile, SetsEveryFlagWithPathsRelativeToItself) {
  const absl::StatusOr<ServerOptions> options = Read(
      "\xEF\xBB\xBFversion = 1\r\n"
      R"(data = "farm #2, caf\u00E9"  # A comment.
         listen = 'unix:run/s'
         http = "127.0.0.1:9"
         tls-certificate = "c.pem"
         tls-key = "/k.pem"
         require-token = true
         workers = 0
         cache-size = "2GiB"
         keep-jobs = 0.5
         queue-limit = 1_000
         worker-timeout = 7
         idle-exit = "2"
         log-format = "json")");
  ASSERT_THAT(options, IsOk());
  EXPECT_EQ(options->data, etc_ / "farm #2, café");
  EXPECT_EQ(options->address.socket(), etc_ / "run/s");
  EXPECT_EQ(options->http.value_or(Address()).port(), 9);
  EXPECT_EQ(options->tls.value_or(TlsFiles()).certificate, etc_ / "c.pem");
  EXPECT_EQ(options->tls.value_or(TlsFiles()).key, "/k.pem");
  EXPECT_TRUE(options->require_token);
  EXPECT_EQ(options->workers, 0);
  EXPECT_EQ(options->cache_bytes, 2147483648);
  EXPECT_EQ(options->keep_jobs.count(), 43200);
  EXPECT_EQ(options->queue_limit, 1000);
  EXPECT_EQ(options->worker_timeout.count(), 7);
  EXPECT_EQ(options->idle_exit.count(), 2);
  EXPECT_EQ(options->log_format, LogFormat::kJson);
}

TEST_F(ConfigFile, FlagsWin) {
  const std::string text = "version = 1\ndata = 'a'\nworkers = 5\nlisten = 'localhost:1'\ntls = true";
  const ServerOptions options = Read(text, {"--data", "b", "--tls=false"}).value();
  EXPECT_EQ(options.data, "b");
  EXPECT_EQ(options.workers, 5);
  EXPECT_FALSE(options.tls);
  EXPECT_EQ(Read(text, {"token", "list"}).value().data, etc_ / "a");
  EXPECT_EQ(Read(text, {"token", "list", "--data", "b"}).value().data, "b");
}

TEST_F(ConfigFile, MistakesAreToldWithTheirLine) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"colour = 1", "There is no setting 'colour'"},
      {"cache_size = 1", "There is no setting 'cache_size'. Write 'cache-size'"},
      {"config = 'other.toml'", "There is no setting"},
      {"[server]", "The file has no sections"},
      {"workers = -1", "workers: '-1' is not a number from 0"},
      {"workers = [1, 2]", "workers takes N"},
      {"tls = 'no'", "tls is true or false"},
      {"listen = 7700", "listen: '7700' is not an address"},
      {R"(tls-key = "a\u0000b")", "tls-key takes FILE"},
      {"cache-size = 5GiB", "Error while parsing"},
      {"data = 'again'", "Error while parsing"}};
  for (const auto& [line, why] : cases) {
    EXPECT_THAT(Read("version = 1\ndata = 'd'\n" + line), Fails(kInvalidArgument, "vix.toml, line 3: " + why));
  }
  EXPECT_THAT(Read("future = 1\nversion = 2"), Fails(kInvalidArgument, "line 2: This build knows only version 1"));
  EXPECT_THAT(Read(""), Fails(kInvalidArgument, "version = 1"));
  EXPECT_THAT(Read(std::string(100'000, '#')), Fails(kInvalidArgument, "16 KiB"));
  EXPECT_THAT(OptionsOf({"--config", scratch_.path()}), Fails(kInvalidArgument, "a folder"));
}

}  // namespace
}  // namespace vix
