#include "worker/supervisor/runner_link.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "platform/environment.h"
#include "platform/log.h"

namespace vix {
namespace {

namespace protocol = runner_protocol;

// A fork server answers within milliseconds, unless its libraries are on a network disk that has hung.
constexpr std::chrono::seconds kAnswerPatience(60);
constexpr std::chrono::milliseconds kStopCheckInterval(10);
constexpr int64_t kLastWordsBytes = 500;

// The rest of the environment, which may hold a token, stays with the worker.
constexpr std::array kHandedVariables = {"LD_LIBRARY_PATH", "ASAN_OPTIONS", "LSAN_OPTIONS", "TSAN_OPTIONS",
                                         "UBSAN_OPTIONS"};

// A job takes and frees large arrays all the time, and each page that is new to it costs a fault. So its heap grows in
// steps of 16 MiB, on huge pages where the system has them, and keeps what is freed for the next array.
constexpr char kHeapTuning[] =
    "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=0x1000000:glibc.malloc.mmap_threshold=0x2000000:"
    "glibc.malloc.trim_threshold=0x4000000";

std::vector<std::string> RunnerEnvironment() {
  // Without LD_BIND_NOW each runner would look up its libraries' symbols anew. Of two equal tunables, the later holds.
  std::vector<std::string> handed = {
      "LD_BIND_NOW=1", absl::StrCat("GLIBC_TUNABLES=", kHeapTuning, ":", EnvironmentVariable("GLIBC_TUNABLES"))};
  for (const char* name : kHandedVariables) {
    if (const std::string value = EnvironmentVariable(name); !value.empty())
      handed.push_back(absl::StrCat(name, "=", value));
  }
  return handed;
}

}  // namespace

absl::Status RunnerLink::Prepare(const std::stop_token& stop) {
  if (server_) return absl::OkStatus();
  {
    VIX_ASSIGN_OR_RETURN(auto ends, MessageSocket::Pair());
    VIX_ASSIGN_OR_RETURN(File log, File::InMemory("the fork server's log"));
    std::vector<std::string> variables = RunnerEnvironment();
    std::vector<char*> environment(variables.size() + 1);
    std::ranges::transform(variables, environment.begin(), [](std::string& each) { return each.data(); });
    VIX_ASSIGN_OR_RETURN(Process process, Process::Start({SiblingProgram("vixrunner")},
                                                         {&ends.second.file(), &log, &log}, environment.data()));
    server_ = {std::move(process), std::move(ends.first), std::move(log)};
  }
  VIX_ASSIGN_OR_RETURN(const std::string sandbox, Hear(stop));
  const auto log = absl::StrContains(sandbox, "no seccomp") ? LogWarning : LogInfo;
  log("runner ready", {{"pid", server_->process.pid()}, {"sandbox", sandbox}});
  return absl::OkStatus();
}

absl::StatusOr<pid_t> RunnerLink::Start(const protocol::Request& request, const std::vector<const File*>& files,
                                        const std::stop_token& stop) {
  // A fork server that was killed while it idled or loaded is no fault of this task's.
  absl::StatusOr<pid_t> runner = StartOnce(request, files, stop);
  if (runner.ok() || stop.stop_requested()) return runner;
  LogWarning("runner restarting", {{"cause", runner.status().message()}});
  return StartOnce(request, files, stop);
}

absl::StatusOr<pid_t> RunnerLink::StartOnce(const protocol::Request& request, const std::vector<const File*>& files,
                                            const std::stop_token& stop) {
  VIX_RETURN_IF_ERROR(Prepare(stop));
  if (!server_->socket.Send(protocol::BytesOf(request), files)) {
    const absl::Status failure = SystemError("reach", "vixrunner");
    Kill();
    return absl::InternalError(failure.message());
  }
  VIX_ASSIGN_OR_RETURN(const std::string answer, Hear(stop));
  const auto started = protocol::Parse<protocol::Started>(answer).value_or(protocol::Started{.error = EPROTO});
  if (started.error == 0) return started.pid;
  Kill();
  errno = started.error;
  return SystemError("start", "a runner");
}

std::optional<protocol::Ended> RunnerLink::Await(std::chrono::milliseconds patience) {
  if (!server_->socket.Await(patience)) return std::nullopt;
  const std::optional<MessageSocket::Message> message = server_->socket.Receive();
  if (const auto ended = message ? protocol::Parse<protocol::Ended>(message->bytes) : std::nullopt) return ended;
  Kill();
  return protocol::Ended{.signal = SIGKILL};  // As the fork server's death does to its runner.
}

void RunnerLink::Kill() {
  // By the group, which the runner can't leave. Its own id may have passed to another process; that of our child can't.
  if (server_) kill(-server_->process.pid(), SIGKILL);
  server_.reset();
}

absl::StatusOr<std::string> RunnerLink::Hear(const std::stop_token& stop) {
  const auto give_up = std::chrono::steady_clock::now() + kAnswerPatience;
  while (!server_->socket.Await(kStopCheckInterval)) {
    if (!stop.stop_requested() && std::chrono::steady_clock::now() < give_up) continue;
    Kill();
    return absl::InternalError("vixrunner does not answer.");
  }
  if (std::optional<MessageSocket::Message> message = server_->socket.Receive()) return std::move(message->bytes);

  kill(-server_->process.pid(), SIGKILL);
  const Ending ending = server_->process.Wait();
  std::string last_words = server_->log.ReadTail(kLastWordsBytes).value_or("");
  absl::StripAsciiWhitespace(&last_words);
  server_.reset();
  return absl::InternalError(absl::StrCat("vixrunner ended with ", ending.Describe(), ".",
                                          last_words.empty() ? "" : " It last said: ", last_words));
}

}  // namespace vix
