// The real runner with a job that misbehaves on request. It obeys the lines of its source that start with "#!":
//
//   #! log PATH     Adds a line with its process id to that file.
//   #! await PATH   Waits until that file exists.
//   #! crash | throw | hog | refuse
//
// Its result is the source followed by its dependencies, with an .mtl beside an .obj.
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <thread>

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

absl::Status Obey(const std::string& command, const std::string& path, const JobInput& input) {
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
    VIX_RETURN_IF_ERROR(Obey(command, path.erase(0, 1), input));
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

int main() {
  const rlimit no_core = {};
  setrlimit(RLIMIT_CORE, &no_core);
  return vix::RunTask(vix::RunScript);
}
