// The sandbox as the real runner has it, with no folder. tests/e2e tries it through a worker.
#include "worker/runner/sandbox.h"

#include <fcntl.h>
#include <seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <functional>
#include <thread>

#include "tests/support/scratch.h"

namespace vix {
namespace {

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool kSanitized = true;
#else
constexpr bool kSanitized = false;
#endif

enum class Confinement : uint8_t { kNone, kWhole, kWithoutLandlock };

// Answers as a kernel without Landlock does.
void RemoveLandlock() {
  scmp_filter_ctx rules = seccomp_init(SCMP_ACT_ALLOW);
  seccomp_rule_add(rules, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(landlock_create_ruleset), 0);
  seccomp_load(rules);
  seccomp_release(rules);
}

// Whether `act` succeeds in a child process.
bool Succeeds(Confinement confinement, const std::function<bool()>& act) {
  constexpr int kBroken = 2;
  const pid_t child = fork();
  if (child == 0) {
    if (confinement == Confinement::kWithoutLandlock) RemoveLandlock();
    if (confinement != Confinement::kNone) {
      Sandbox sandbox = Sandbox::Prepare({});
      const bool told = sandbox.description().find("no Landlock") != std::string::npos;
      if (!sandbox.Enter().ok() || (confinement == Confinement::kWithoutLandlock && !told)) _exit(kBroken);
    }
    _exit(act() ? 0 : 1);
  }
  int status = 0;
  waitpid(child, &status, 0);
  EXPECT_TRUE(WIFEXITED(status) && WEXITSTATUS(status) != kBroken) << status;
  return status == 0;
}

TEST(Sandbox, RefusesWhatAFreeProcessMayDoWithLandlockOrWithout) {
  if (kSanitized) GTEST_SKIP() << "A sanitizer needs paths.";
  const Scratch scratch;
  scratch.Write("secret", "text");
  const std::string secret = scratch / "secret";
  const pid_t test = getpid();
  struct stat facts = {};
  const rlimit none = {};
  const std::vector<std::pair<const char*, std::function<bool()>>> acts = {
      {"read", [&] { return open(secret.c_str(), O_RDONLY) >= 0; }},
      {"create", [&] { return open((secret + "2").c_str(), O_WRONLY | O_CREAT, 0600) >= 0; }},
      {"stat", [&] { return stat(secret.c_str(), &facts) == 0; }},
      {"chmod", [&] { return chmod(secret.c_str(), 0600) == 0; }},
      {"signal", [&] { return syscall(SYS_tgkill, test, test, 0) == 0; }},
      {"change a limit", [&] { return setrlimit(RLIMIT_CORE, &none) == 0; }},
      {"outlive its parent", [] { return prctl(PR_SET_PDEATHSIG, 0) == 0; }},
      {"leave its group", [] { return setsid() > 0; }},
      {"remove", [&] { return unlink(secret.c_str()) == 0; }}};
  for (const auto& [name, act] : acts) {
    EXPECT_FALSE(Succeeds(Confinement::kWhole, act)) << name;
    EXPECT_FALSE(Succeeds(Confinement::kWithoutLandlock, act)) << name;
    EXPECT_TRUE(Succeeds(Confinement::kNone, act)) << name;
  }
}

TEST(Sandbox, LeavesThreadsMemoryAndSignalsToItself) {
  EXPECT_TRUE(Succeeds(Confinement::kWhole, [] {
    std::string made;
    std::thread([&] { made.assign(size_t{64} << 20, 'x'); }).join();
    return made.ends_with("x") && std::thread::hardware_concurrency() > 0 && std::raise(SIGURG) == 0;
  }));
}

}  // namespace
}  // namespace vix
