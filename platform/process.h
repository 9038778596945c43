#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "platform/file.h"

namespace vix {

// The program `name` in the running program's folder. Vix's programs find each other this way, never by PATH, so that
// they are of one build.
std::filesystem::path SiblingProgram(const std::string& name);

// Has this process killed when the thread that started it ends.
void DieWithParent();

// The most memory that a process has held at once, in bytes; 0 once it has ended.
int64_t PeakMemory(pid_t pid);

// How a process ended.
struct Ending {
  int exit_code = 0;
  int signal = 0;  // If not 0, this signal ended it and there is no exit code.

  // "exit code 3" or "signal 11 (Segmentation fault)".
  std::string Describe() const;
};

// A child process, which is killed with this object unless it was detached.
class Process {
 public:
  // Runs `command`, whose first word is an absolute path, with no shell and in the root folder. The child gets files[i]
  // as its descriptor i, or /dev/null for a null one, and no other. It has a session of its own, so a terminal's
  // signals pass it by. `environment`, in the form of `environ`, replaces this process's.
  static absl::StatusOr<Process> Start(const std::vector<std::string>& command, const std::vector<const File*>& files,
                                       char* const* environment = nullptr);

  Process(Process&& other) noexcept : pid_(std::exchange(other.pid_, 0)), ending_(other.ending_) {}
  Process& operator=(Process&& other) noexcept;
  ~Process();

  pid_t pid() const { return pid_; }

  // How it ended, if it has.
  std::optional<Ending> Poll();
  Ending Wait();
  void Detach() { pid_ = 0; }

 private:
  explicit Process(pid_t pid) : pid_(pid) {}
  void Reap(int options);

  pid_t pid_;
  std::optional<Ending> ending_;
};

}  // namespace vix
