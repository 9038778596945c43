#include "platform/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <fstream>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"

namespace vix {

std::filesystem::path SiblingProgram(const std::string& name) {
  std::error_code ignored;  // Starting the program then fails, and names it.
  return std::filesystem::read_symlink("/proc/self/exe", ignored).replace_filename(name);
}

void DieWithParent() { prctl(PR_SET_PDEATHSIG, SIGKILL); }

int64_t PeakMemory(pid_t pid) {
  // Not getrusage, whose figure starts at the parent's.
  std::ifstream status(absl::StrCat("/proc/", pid, "/status"));
  int64_t kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:" && status >> kibibytes) break;
  }
  return kibibytes * 1024;
}

std::string Ending::Describe() const {
  if (signal == 0) return absl::StrCat("exit code ", exit_code);
  const char* meaning = sigdescr_np(signal);
  return absl::StrCat("signal ", signal, " (", meaning != nullptr ? meaning : "unknown", ")");
}

absl::StatusOr<Process> Process::Start(const std::vector<std::string>& command, const std::vector<const File*>& files,
                                       char* const* environment) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  const absl::Cleanup destroy = [&] {
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
  };

  // Each file is first copied above all of the child's numbers, or placing one might overwrite another.
  const int count = static_cast<int>(files.size());
  std::vector<File> copies;
  for (int i = 0; i < count; ++i) {
    if (files[i] == nullptr) {
      posix_spawn_file_actions_addopen(&actions, i, "/dev/null", O_RDWR, 0);
      continue;
    }
    const int copy = fcntl(files[i]->descriptor(), F_DUPFD_CLOEXEC, count);
    if (copy < 0) return SystemError("start", command[0]);
    copies.emplace_back(copy, command[0]);
    posix_spawn_file_actions_adddup2(&actions, copy, i);
  }
  posix_spawn_file_actions_addclosefrom_np(&actions, count);
  posix_spawn_file_actions_addchdir_np(&actions, "/");

  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  std::vector<std::string> words = command;
  std::vector<char*> arguments(words.size() + 1, nullptr);
  for (size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();

  pid_t pid = 0;
  errno = posix_spawn(&pid, command[0].c_str(), &actions, &attributes, arguments.data(),
                      environment != nullptr ? environment : environ);
  if (errno != 0) return SystemError("start", command[0]);
  return Process(pid);
}

Process& Process::operator=(Process&& other) noexcept {
  std::swap(pid_, other.pid_);
  std::swap(ending_, other.ending_);
  return *this;
}

Process::~Process() {
  if (pid_ == 0 || ending_) return;
  kill(pid_, SIGKILL);
  Reap(0);
}

std::optional<Ending> Process::Poll() {
  Reap(WNOHANG);
  return ending_;
}

Ending Process::Wait() {
  Reap(0);
  return ending_.value_or(Ending{});
}

void Process::Reap(int options) {
  if (ending_) return;
  int status = 0;
  if (TEMP_FAILURE_RETRY(waitpid(pid_, &status, options)) == 0) return;
  ending_ = WIFSIGNALED(status) ? Ending{.signal = WTERMSIG(status)} : Ending{.exit_code = WEXITSTATUS(status)};
}

}  // namespace vix
