#include "server/cli/command_line.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <thread>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "kernel/base/status_macros.h"
#include "platform/sizes.h"
#include "platform/usage/describe.h"
#include "proto/build_id.h"
#include "server/access/certificate.h"
#include "server/access/token_file.h"
#include "server/cli/between.h"
#include "server/cli/config_file.h"

namespace vix {
namespace {

using Verb = ServerCommand::Verb;

constexpr char kExamples[] = R"(Examples:
  vixserver --data ~/vix-data --listen 127.0.0.1:7700 --workers 4
  vixserver init --data /var/lib/vix --host farm.example.com --out keys
  vixserver --data /var/lib/vix --listen 0.0.0.0:7700 --http 0.0.0.0:7701 --workers 0)";

// The flags that only together say what ServerOptions holds.
struct LooseFlags {
  std::string config;
  std::string data;
  std::string listen;
  std::string http;
  std::optional<bool> tls;
  std::string certificate;
  std::string key;
  std::optional<bool> require_token;
};

// A job runs on all cores, so a few workers fill a host. With two, a quick job need not wait for a slow one.
int DefaultWorkers() { return std::clamp(static_cast<int>(std::thread::hardware_concurrency()) / 4, 2, 8); }

CLI::Validator IsAddress() {
  return {[](const std::string& text) { return std::string(Address::Parse(text).status().message()); }, ""};
}

CLI::Validator OneOf(const std::vector<std::string>& words) { return CLI::IsMember(words).description(""); }

CLI::Validator ToBytes() { return {SizeInBytes(/*least=*/1), ""}; }

template <typename Unit>
CLI::Option* AddDuration(CLI::App& app, const std::string& name, std::chrono::duration<double>& duration,
                         const std::string& help) {
  CLI::Option* option =
      app.add_option_function<double>(name, [&duration](double count) { duration = count * Unit(1); }, help);
  return duration.count() > 0 ? option->default_str(absl::StrCat(duration / Unit(1))) : option;
}

void AddSwitch(CLI::App& app, const std::string& name, std::optional<bool>& value, const std::string& help) {
  app.add_flag_function(name, [&value](int64_t count) { value = count > 0; }, help);
}

void AddFolderFlags(CLI::App& app, std::string& config, std::string& data) {
  app.add_option("--config", config, "A TOML file whose keys are the server's flags. A flag wins over it")
      ->type_name("FILE")
      ->configurable(false);
  app.add_option("--data", data, "The folder for jobs, the cache and tokens")->type_name("DIR");
}

void AddAccessFlags(CLI::App& app, LooseFlags& flags) {
  app.add_option("--listen", flags.listen, "Where to listen, besides DIR/server.sock")
      ->type_name("HOST:PORT|unix:PATH")
      ->check(IsAddress());
  app.add_option("--http", flags.http, "Where to serve the HTTP API, the web page and the metrics")
      ->type_name("HOST:PORT")
      ->check(IsAddress());
  AddSwitch(app, "--tls", flags.tls, "Speak TLS on loopback too, as on any other address");
  app.add_option("--tls-certificate", flags.certificate, "In place of DIR/tls/certificate.pem")->type_name("FILE");
  app.add_option("--tls-key", flags.key, "In place of DIR/tls/key.pem")->type_name("FILE");
  AddSwitch(app, "--require-token", flags.require_token, "Ask for a token on loopback too, as on any other address");
}

void AddHttpFlags(CLI::App& app, HttpOptions& options) {
  const auto to_origin = [](std::string& text) {
    text = absl::AsciiStrToLower(absl::StripSuffix(text, "/"));
    absl::string_view host = text;
    const bool sound = (absl::ConsumePrefix(&host, "https://") || absl::ConsumePrefix(&host, "http://")) &&
                       !host.empty() && host.find_first_of("/*@? ") == absl::string_view::npos;
    return sound ? "" : absl::StrCat("'", text, "' is not an origin, such as https://vix.example.com.");
  };
  app.add_option("--http-origin", options.origins, "The server's public origin behind a proxy (may repeat)")
      ->type_name("URL")
      ->allow_extra_args(false)
      ->transform(CLI::Validator(to_origin, ""));
  app.add_option("--http-upload-limit", options.upload_limit, "The most that one post may hold")
      ->type_name("SIZE")
      ->transform(ToBytes())
      ->default_str(absl::StrCat(options.upload_limit >> 30, "GiB"));
  app.add_flag("--http-private", options.is_private, "Serve HTTP only to who has the token left in DIR/http.json");
}

void AddRunningFlags(CLI::App& app, ServerOptions& options) {
  using std::chrono::days;
  using std::chrono::seconds;
  options.workers = DefaultWorkers();
  app.add_option("--workers", options.workers,
                 "Workers to keep running here (default: one for four cores, from 2 to 8)")
      ->type_name("N")
      ->check(Between(0, 1024));
  app.add_flag("--scanner", options.scanner, "Keep a worker here that only scans, so jobs get in with no other");
  app.add_option("--cache-size", options.cache_bytes, "Past this, the least recently used files go")
      ->type_name("SIZE")
      ->transform(ToBytes())
      ->default_str(absl::StrCat(options.cache_bytes >> 30, "GiB"));
  AddDuration<days>(app, "--keep-jobs", options.keep_jobs, "Forget a job this long after it has ended")
      ->type_name("DAYS")
      ->check(Between(1e-6, 36500));
  app.add_option("--queue-limit", options.queue_limit, "Past this many queued jobs, clients are told to wait")
      ->type_name("N")
      ->check(Between(1, 1e9))
      ->capture_default_str();
  AddDuration<seconds>(app, "--worker-timeout", options.worker_timeout, "Give up a worker that is silent this long")
      ->type_name("SECONDS")
      ->check(Between(0.1, 86400));
  AddDuration<seconds>(app, "--idle-exit", options.idle_exit, "Stop after this long with no job")
      ->type_name("SECONDS")
      ->check(Between(0.001, 1e9));
  const auto set_format = [&](const std::string& name) {
    options.log_format = name == "json" ? LogFormat::kJson : LogFormat::kText;
  };
  app.add_option_function<std::string>("--log-format", set_format, "Of the log, on standard error")
      ->type_name("text|json")
      ->check(OneOf({"text", "json"}));
}

void AddVerbs(CLI::App& app, ServerCommand& command, std::string& config, std::string& data) {
  const auto add = [&](CLI::App& parent, const std::string& name, Verb verb, const std::string& help) {
    CLI::App* added = parent.add_subcommand(name, help)->callback([&command, verb] { command.verb = verb; });
    AddFolderFlags(*added, config, data);
    added->add_flag("--json", command.json, "Print the outcome as JSON");
    return added;
  };
  CLI::App* init = add(app, "init", Verb::kInit, "Make a certificate, and a token of each role");
  init->add_option("--host", command.hosts, "The names and IP addresses by which others reach this host")
      ->type_name("NAME")
      ->required();
  init->add_option("--out", command.destination, "Where to put the files to hand out")->type_name("FOLDER")->required();
  init->add_option("--days", command.days, "How long the certificate holds")
      ->type_name("N")
      ->check(Between(1, 36500))
      ->capture_default_str();
  init->add_flag("--renew", command.renew, "Replace the certificate and its key");

  CLI::App* token = app.add_subcommand("token", "Add, revoke or list tokens, even while the server runs");
  token->require_subcommand(1);
  AddFolderFlags(*token, config, data);
  CLI::App* add_token = add(*token, "add", Verb::kAddToken, "Print a new token, which can't be shown again");
  CLI::App* revoke = add(*token, "revoke", Verb::kRevokeToken, "Withdraw a token. Its jobs stay");
  add(*token, "list", Verb::kListTokens, "List the tokens' names and roles");
  for (CLI::App* verb : {add_token, revoke}) {
    verb->add_option("NAME", command.token_name, "Whose token it is")->type_name("")->required();
  }
  const auto set_role = [&](const std::string& name) { command.role = TokenRoleNamed(name).value_or(Role::kClient); };
  add_token->add_option_function<std::string>("--role", set_role, "What it may do")
      ->type_name("client|worker|admin|monitor")
      ->check(OneOf({"client", "worker", "admin", "monitor"}))
      ->required();

  add(app, "backup", Verb::kBackUp, "Copy the data folder, even while the server runs")
      ->add_option("DESTINATION", command.destination, "A new or empty folder, or an earlier backup")
      ->type_name("")
      ->required();
}

absl::Status CheckNoServerFlags(const CLI::App& app) {
  for (const CLI::Option* option : app.parse_order()) {
    if (!option->check_lname("data") && !option->check_lname("config")) {
      return absl::InvalidArgumentError(option->get_name() + " is only for running the server.");
    }
  }
  return absl::OkStatus();
}

absl::Status SettleAddresses(const LooseFlags& flags, ServerOptions& options) {
  options.address = Address::OfSocket(options.data / "server.sock");
  if (!flags.listen.empty()) {
    VIX_ASSIGN_OR_RETURN(options.address, Address::Parse(flags.listen));
  }
  if (flags.http.empty()) return absl::OkStatus();
  VIX_ASSIGN_OR_RETURN(const Address http, Address::Parse(flags.http));
  options.http = http;
  return http.is_socket() ? absl::InvalidArgumentError("--http takes HOST:PORT, not a socket.") : absl::OkStatus();
}

absl::Status SettleAccess(const LooseFlags& flags, ServerOptions& options) {
  if (flags.certificate.empty() != flags.key.empty()) {
    return absl::InvalidArgumentError("Give both --tls-certificate and --tls-key, or neither.");
  }
  const bool exposed = !options.address.IsLocal() || (options.http && !options.http->IsLocal());
  if (exposed && (flags.tls == false || flags.require_token == false)) {
    return absl::InvalidArgumentError("TLS and tokens can't be turned off on an address that other hosts can reach.");
  }
  if (options.http_options.is_private && (!options.http || !options.http->IsLocal())) {
    return absl::InvalidArgumentError("--http-private needs --http with a loopback address.");
  }
  options.require_token = flags.require_token.value_or(exposed);
  if (flags.tls.value_or(exposed || !flags.key.empty())) {
    options.tls = flags.key.empty() ? TlsFilesIn(options.data) : TlsFiles{flags.certificate, flags.key};
  }
  if ((options.tls || options.require_token) && flags.listen.empty() && !options.http) {
    return absl::InvalidArgumentError(
        "TLS and tokens guard --listen and --http, so give one of those. The data folder's own socket needs neither.");
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<ServerCommand> ParseServerCommand(std::vector<std::string> arguments) {
  ServerCommand command;
  LooseFlags flags;
  std::string verb_data;
  CLI::App app("Accepts, caches and dispatches Vix's jobs.", "vixserver");
  app.require_subcommand(0, 1);
  AddVerbs(app, command, flags.config, verb_data);
  AddFolderFlags(app, flags.config, flags.data);
  AddAccessFlags(app, flags);
  AddHttpFlags(app, command.options.http_options);
  AddRunningFlags(app, command.options);
  AddSlurmOptions(app, command.options.slurm);
  app.set_version_flag("--version", absl::StrCat("vixserver ", Version(), ", build ", BuildId()));
  app.footer(kExamples);
  if (const auto text = DescribeProgram(app, arguments)) return ServerCommand{.verb = Verb::kPrint, .text = *text};
  try {
    std::ranges::reverse(arguments);
    app.parse(arguments);
  } catch (const CLI::CallForHelp&) {
    return ServerCommand{.verb = Verb::kPrint, .text = app.help()};
  } catch (const CLI::CallForVersion& version) {
    return ServerCommand{.verb = Verb::kPrint, .text = absl::StrCat(version.what(), "\n")};
  } catch (const CLI::ParseError& error) {
    return absl::InvalidArgumentError(absl::StrCat(error.what(), "\nRun with --help for more."));
  }

  if (command.verb != Verb::kServe) VIX_RETURN_IF_ERROR(CheckNoServerFlags(app));
  if (!flags.config.empty()) VIX_RETURN_IF_ERROR(ApplyConfigFile(flags.config, app));
  command.options.data = verb_data.empty() ? flags.data : verb_data;
  if (command.options.data.empty()) {
    return absl::InvalidArgumentError("Give --data DIR, or --config with a file that sets data.");
  }
  if (command.verb != Verb::kServe) return command;
  VIX_RETURN_IF_ERROR(SettleAddresses(flags, command.options));
  VIX_RETURN_IF_ERROR(SettleAccess(flags, command.options));
  return command;
}

}  // namespace vix
