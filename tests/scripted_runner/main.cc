// The real runner with a job that misbehaves on request. It obeys the lines of its source that start with "#!":
//
//   #! log PATH     Adds a line with its process id to that file.
//   #! await PATH   Waits until that file exists.
//   #! sleep MS     Takes that long.
//   #! say TEXT     Prints a line.
//   #! try ACT      Adds "ACT: done" or "ACT: refused" to its result: read PATH, socket, exec, fork or signal.
//   #! tell         Adds its environment, its count of open files and its count of earlier jobs to its result.
//   #! crash | throw | hog | flood | refuse
//
// Its result is the source followed by its dependencies, with an .mtl beside an .obj.
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>
#include <thread>

#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "worker/runner/runner.h"

namespace vix {
namespace {

constexpr std::chrono::milliseconds kPause(2);

// Takes a gibibyte, far past any limit that a test sets, and hangs.
[[noreturn]] void Hog() {
  std::vector<std::string> held;
  while (true) {
    if (held.size() < 256) held.emplace_back(size_t{4} << 20, 'x');
    std::this_thread::sleep_for(kPause);
  }
}

// Prints a gibibyte, holding none of it.
void Flood() {
  const std::string line(size_t{1} << 20, 'x');
  for (int i = 0; i < 1024; ++i) std::cerr << line;
}

// Each act is harmless where it succeeds.
bool Try(const std::string& act) {
  if (act.starts_with("read ")) return open(act.substr(5).c_str(), O_RDONLY) >= 0;
  if (act == "socket") return socket(AF_INET, SOCK_STREAM, 0) >= 0 || socket(AF_UNIX, SOCK_STREAM, 0) >= 0;
  if (act == "exec") return execl("/bin/true", "true", nullptr) == 0;
  if (act == "signal") return kill(0, 0) == 0;
  if (act != "fork") throw std::invalid_argument(act);
  const pid_t child = fork();
  if (child == 0) _exit(0);
  return child > 0;
}

std::string Tell() {
  static int earlier_jobs = 0;
  int files = 0;
  for (int descriptor = 0; descriptor < 1024; ++descriptor) files += fcntl(descriptor, F_GETFD) >= 0 ? 1 : 0;
  std::string told = absl::StrCat("earlier jobs: ", earlier_jobs++, "\nopen files: ", files, "\n");
  for (char** variable = environ; *variable != nullptr; ++variable) absl::StrAppend(&told, *variable, "\n");
  return told;
}

absl::Status Obey(const std::string& command, const std::string& path, const JobInput& input, std::string& echo) {
  if (command == "sleep") std::this_thread::sleep_for(std::chrono::milliseconds(std::stoi(path)));
  if (command == "say") std::cerr << path << '\n';
  if (command == "try") absl::StrAppend(&echo, path, Try(path) ? ": done\n" : ": refused\n");
  if (command == "tell") echo += Tell();
  if (command == "flood") Flood();
  if (command == "log") std::ofstream(path, std::ios::app) << getpid() << '\n';
  while (command == "await" && !std::filesystem::exists(path)) std::this_thread::sleep_for(kPause);
  if (command == "crash") std::raise(SIGSEGV);
  if (command == "throw") throw std::logic_error("a scripted exception");
  if (command == "hog") Hog();
  if (command == "refuse") return absl::InvalidArgumentError(input.source.name + " is no good at byte \xFF.");
  return absl::OkStatus();
}

absl::StatusOr<JobResult> RunScript(const v1::Settings& settings, const JobInput& input, Progress& progress) {
  std::string echo(input.source.bytes);
  std::istringstream script(echo);
  for (std::string mark, command, path; script >> mark >> command && mark == "#!" && std::getline(script, path);) {
    VIX_RETURN_IF_ERROR(progress.Begin(command, 0.5));
    VIX_RETURN_IF_ERROR(Obey(command, path.erase(0, 1), input, echo));
  }
  VIX_RETURN_IF_ERROR(progress.Begin("echo", 0.9));
  for (const auto& [name, bytes] : input.dependencies) echo.append(name).append("=").append(bytes).append("\n");

  JobResult result = {.warnings = {input.source.name + " was only echoed."},
                      .report_json = R"({"quads": )" + std::to_string(settings.retopo().remesh().quads()) + "}",
                      .summary = "An echo."};
  for (const std::string& format : input.formats) {
    if (format == "obj") {
      result.artefacts.push_back({"vix-result.obj", "mtllib vix-result.mtl\n" + echo, {"vix-result.mtl"}});
      result.artefacts.push_back({"vix-result.mtl", "newmtl plain\n"});
    } else {
      result.artefacts.push_back({"vix-result." + format, echo});
    }
  }
  if (settings.retopo().thumbnail()) result.artefacts.push_back({"thumbnail.png", "a picture"});
  return result;
}

}  // namespace
}  // namespace vix

// A test may keep its log anywhere, and the runner is not told where. It can still read nothing.
int main() { return vix::RunTasks(vix::RunScript, {"/"}); }
