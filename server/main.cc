#include <sys/stat.h>

#include <iostream>

#include "platform/log.h"
#include "platform/text.h"
#include "server/cli/command_line.h"
#include "server/cli/preflight.h"
#include "server/cli/verbs.h"
#include "server/serve.h"
#include "storage/backup.h"

namespace vix {
namespace {

using Verb = ServerCommand::Verb;

constexpr int kFailed = 1;
constexpr int kWrongCall = 2;

void Say(absl::string_view message) { std::cerr << "vixserver: " << WithoutControls(std::string(message)) << '\n'; }

int RunServer(const ServerOptions& options) {
  StartLog("server", options.log_format);
  const auto fail = [&](int code, const absl::Status& why) {
    // Whoever asks for JSON reads each line as such.
    options.log_format == LogFormat::kJson ? LogError("server failed", {{"error", why.message()}}) : Say(why.message());
    return code;
  };
  if (const absl::Status checked = CheckCredentials(options); !checked.ok()) return fail(kWrongCall, checked);
  if (const absl::Status whole = CheckNoBackupUnderWay(options.data); !whole.ok()) return fail(kFailed, whole);
  const absl::Status served = Serve(options);
  return served.ok() ? 0 : fail(kFailed, served);
}

absl::StatusOr<VerbOutput> RunVerb(const ServerCommand& command) {
  switch (command.verb) {
    case Verb::kInit:
      return RunInit(command);
    case Verb::kAddToken:
      return RunAddToken(command);
    case Verb::kRevokeToken:
      return RunRevokeToken(command);
    case Verb::kListTokens:
      return RunListTokens(command);
    case Verb::kBackUp:
      return RunBackUp(command);
    default:
      return VerbOutput{.text = command.text};
  }
}

int Run(const ServerCommand& command) {
  if (command.verb == Verb::kServe) return RunServer(command.options);
  umask(S_IRWXG | S_IRWXO);
  const absl::StatusOr<VerbOutput> outcome = RunVerb(command);
  const std::string fault(outcome.status().message());
  const VerbOutput output = outcome.value_or(VerbOutput{.json = {{"error", {{"message", fault}}}}, .note = fault});
  if (!output.note.empty()) Say(output.note);
  // The program's own text has no user's words, and a completion needs its tabs.
  const std::string text = command.verb == Verb::kPrint ? output.text : WithoutControls(output.text);
  std::cout << (command.json ? output.json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n" : text);
  if (!std::cout.flush()) {
    Say("Can't write to standard output.");
    return kFailed;
  }
  if (outcome.ok()) return 0;
  return absl::IsInvalidArgument(outcome.status()) ? kWrongCall : kFailed;
}

}  // namespace
}  // namespace vix

int main(int argc, char** argv) try {
  const absl::StatusOr<vix::ServerCommand> command = vix::ParseServerCommand({argv + 1, argv + argc});
  if (command.ok()) return vix::Run(*command);
  vix::Say(command.status().message());
  return vix::kWrongCall;
} catch (const std::exception& error) {
  vix::Say(error.what());
  return vix::kFailed;
}
