#include "client/private_server.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <thread>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "kernel/base/status_macros.h"
#include "platform/environment.h"
#include "platform/process.h"

namespace vix {
namespace {

namespace fs = std::filesystem;

constexpr char kIdleSeconds[] = "900";
constexpr std::chrono::seconds kLongestStart(60);
constexpr std::chrono::milliseconds kPollInterval(2);
constexpr uintmax_t kLargestLog = uintmax_t{4} << 20;

// A program that links the client library has no server beside it.
fs::path ServerProgram() {
  fs::path sibling = SiblingProgram("vixserver");
  if (access(sibling.c_str(), F_OK) == 0) return sibling;
  const std::vector<std::string> folders = absl::StrSplit(EnvironmentVariable("PATH"), ':');
  for (const std::string& folder : folders) {
    fs::path found = fs::path(folder) / sibling.filename();
    if (found.is_absolute() && access(found.c_str(), X_OK) == 0) return found;
  }
  return sibling;
}

absl::StatusOr<File> OpenLog(const fs::path& path) {
  std::error_code error;
  if (fs::file_size(path, error) > kLargestLog && !error) fs::rename(path, path.native() + ".old", error);
  return File::Open(path, O_RDWR | O_CREAT | O_APPEND);
}

std::string LastLine(const File& log) {
  std::string text = log.ReadTail(2000).value_or("");
  absl::StripTrailingAsciiWhitespace(&text);
  return text.substr(text.rfind('\n') + 1);
}

}  // namespace

absl::StatusOr<PrivateServer> PrivateServer::FromEnvironment() {
  fs::path home = EnvironmentVariable("VIX_HOME");
  if (const fs::path cache = EnvironmentVariable("XDG_CACHE_HOME"); home.empty() && cache.is_absolute())
    home = cache / "vix";
  if (const fs::path user = EnvironmentVariable("HOME"); home.empty() && !user.empty()) home = user / ".cache" / "vix";
  if (home.empty()) return absl::InvalidArgumentError("There is nowhere to keep the cache. Set VIX_HOME to a folder.");
  std::error_code ignored;
  return PrivateServer(fs::current_path(ignored) / home);
}

bool PrivateServer::IsRunning() const {
  const absl::StatusOr<File> lock = File::Open(home_ / "server.lock", O_RDWR);
  return lock.ok() && !lock->TryLock();
}

absl::StatusOr<bool> PrivateServer::Start() const {
  absl::StatusOr<bool> started = Launch();
  if (started.ok()) return started;
  const std::string message = absl::StrCat("The private server did not start. ", started.status().message());
  // What stopped it once will stop it again, unless it was slow, killed or short of room.
  if (absl::IsAborted(started.status())) return absl::UnavailableError(message);
  if (absl::IsResourceExhausted(started.status())) return absl::ResourceExhaustedError(message);
  return absl::InternalError(absl::StrCat(message, " Its folder is ", home_.native(), "; VIX_HOME chooses another."));
}

absl::Status PrivateServer::MakeHome() const {
  if (std::error_code error; fs::exists(home_, error)) return absl::OkStatus();
  VIX_RETURN_IF_ERROR(MakeFolders(home_));
  chmod(home_.c_str(), S_IRWXU);
  return absl::OkStatus();
}

absl::StatusOr<bool> PrivateServer::Launch() const {
  VIX_RETURN_IF_ERROR(MakeHome());
  VIX_ASSIGN_OR_RETURN(const File turn, File::Open(home_ / "start.lock", O_RDWR | O_CREAT));
  if (!turn.TryLock() || IsRunning()) return false;

  VIX_ASSIGN_OR_RETURN(const Route route, Route::To(address()));
  VIX_ASSIGN_OR_RETURN(const File output, OpenLog(log()));
  // It holds none of the client's own files, so a script that reads the client's output to its end is not kept waiting.
  const std::vector<std::string> command = {ServerProgram(),      "--data",      home_,        "--listen",
                                            address().ToString(), "--idle-exit", kIdleSeconds, "--http=127.0.0.1:0",
                                            "--http-private"};
  VIX_ASSIGN_OR_RETURN(Process server, Process::Start(command, {nullptr, &output, &output}));

  const auto give_up = std::chrono::steady_clock::now() + kLongestStart;
  while (!route.IsLiveSocket()) {
    if (const std::optional<Ending> ending = server.Poll()) {
      if (IsRunning()) return false;  // Another server took the folder first.
      const std::string message = absl::StrCat("It ended with ", ending->Describe(), ". ", LastLine(output));
      return ending->signal == 0 && ending->exit_code != 0 ? absl::InternalError(message) : absl::AbortedError(message);
    }
    if (std::chrono::steady_clock::now() > give_up)
      return absl::AbortedError(absl::StrCat("See ", log().native(), "."));
    std::this_thread::sleep_for(kPollInterval);
  }
  server.Detach();
  return true;
}

}  // namespace vix
