#include "worker/runner/sandbox.h"

#include <fcntl.h>
#include <linux/capability.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <memory>

#include "absl/strings/str_cat.h"
#include "platform/file.h"
#include "platform/process.h"

namespace vix {
namespace {

namespace fs = std::filesystem;

// Stands for the process's own id in the compiled filter. No real one is so large.
constexpr uint32_t kOwnPid = 0x7A5A5A5A;

constexpr std::array kFreeCalls = {
    // Open files.
    SCMP_SYS(read), SCMP_SYS(pread64), SCMP_SYS(write), SCMP_SYS(writev), SCMP_SYS(lseek), SCMP_SYS(close),
    // Memory. The C library's qsort picks its method by sysinfo.
    SCMP_SYS(brk), SCMP_SYS(mmap), SCMP_SYS(munmap), SCMP_SYS(mremap), SCMP_SYS(mprotect), SCMP_SYS(madvise),
    SCMP_SYS(sysinfo),
    // Threads.
    SCMP_SYS(futex), SCMP_SYS(sched_yield), SCMP_SYS(sched_getaffinity), SCMP_SYS(set_robust_list), SCMP_SYS(rseq),
    SCMP_SYS(getcpu), SCMP_SYS(getpid), SCMP_SYS(gettid), SCMP_SYS(exit), SCMP_SYS(exit_group),
    // Signals.
    SCMP_SYS(rt_sigaction), SCMP_SYS(rt_sigprocmask), SCMP_SYS(rt_sigreturn), SCMP_SYS(sigaltstack),
    SCMP_SYS(restart_syscall),
    // Clocks and seeds.
    SCMP_SYS(clock_gettime), SCMP_SYS(gettimeofday), SCMP_SYS(time), SCMP_SYS(nanosleep), SCMP_SYS(clock_nanosleep),
    SCMP_SYS(getrandom)};

// Only where some folder is granted. A sanitizer that is refused dup tries it for ever.
constexpr std::array kPathCalls = {SCMP_SYS(open),       SCMP_SYS(openat),   SCMP_SYS(stat),  SCMP_SYS(fstat),
                                   SCMP_SYS(newfstatat), SCMP_SYS(readlink), SCMP_SYS(fcntl), SCMP_SYS(dup)};

// A sanitizer reads the process's map, and the symbols for its reports.
std::vector<fs::path> ReadableFolders() {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  return {"/proc", "/usr/lib", SiblingProgram("")};
#else
  return {};
#endif
}

bool DropPrivileges() {
  const rlimit no_core = {};
  setrlimit(RLIMIT_CORE, &no_core);
  __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
  std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> none = {};
  syscall(SYS_capset, &header, none.data());
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0;
}

// All the rights over files that a version of Landlock knows: 2 added linking, 3 truncating, and 5 devices' ioctls.
uint64_t FileRightsOf(int64_t version) {
  const int count = 13 + (version >= 2 ? 1 : 0) + (version >= 3 ? 1 : 0) + (version >= 5 ? 1 : 0);
  return (uint64_t{1} << count) - 1;
}

void Grant(const File& rules, const std::vector<fs::path>& folders, uint64_t rights) {
  for (const fs::path& path : folders) {
    const absl::StatusOr<File> folder = File::Open(path, O_PATH | O_DIRECTORY);
    if (!folder.ok()) continue;
    const landlock_path_beneath_attr rule = {.allowed_access = rights, .parent_fd = folder->descriptor()};
    syscall(SYS_landlock_add_rule, rules.descriptor(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
  }
}

// Returns Landlock's version, or 0 if the kernel has none.
int64_t HideFiles(const std::vector<fs::path>& readable, const std::vector<fs::path>& writable) {
  const int64_t version = syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
  if (version <= 0) return 0;
  const landlock_ruleset_attr handled = {.handled_access_fs = FileRightsOf(version)};
  const File rules(static_cast<int>(syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0)), "the rules");
  Grant(rules, readable, LANDLOCK_ACCESS_FS_READ_FILE);
  Grant(rules, writable, LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_MAKE_REG);
  return syscall(SYS_landlock_restrict_self, rules.descriptor(), 0) == 0 ? version : 0;
}

// Empty if libseccomp fails.
std::vector<sock_filter> Export(scmp_filter_ctx rules) {
  const absl::StatusOr<File> file = File::InMemory("the filter");
  if (!file.ok() || seccomp_export_bpf(rules, file->descriptor()) != 0) return {};
  std::vector<sock_filter> filter(file->Size().value_or(0) / sizeof(sock_filter));
  const auto size = static_cast<ssize_t>(filter.size() * sizeof(sock_filter));
  if (pread(file->descriptor(), filter.data(), size, 0) != size) return {};
  return filter;
}

// Empty if the kernel has no seccomp.
std::vector<sock_filter> CompileFilter(bool with_paths) {
  // From this level on, a filter can kill a process and leave its speculation as it was.
  constexpr unsigned kLeastApi = 4;
  if (seccomp_api_get() < kLeastApi) return {};
  const std::unique_ptr<void, void (*)(scmp_filter_ctx)> rules(seccomp_init(SCMP_ACT_ERRNO(EPERM)), seccomp_release);
  bool sound = rules && seccomp_attr_set(rules.get(), SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_KILL_PROCESS) == 0;
  const auto allow = [&](int call, std::initializer_list<scmp_arg_cmp> conditions = {}) {
    sound =
        sound && seccomp_rule_add_array(rules.get(), SCMP_ACT_ALLOW, call, conditions.size(), conditions.begin()) == 0;
  };
  for (const int call : kFreeCalls) allow(call);
  if (with_paths) {
    for (const int call : kPathCalls) allow(call);
  }
  allow(SCMP_SYS(clone), {{0, SCMP_CMP_MASKED_EQ, CLONE_THREAD, CLONE_THREAD}});
  allow(SCMP_SYS(tgkill), {{0, SCMP_CMP_EQ, kOwnPid}});  // For abort.
  allow(SCMP_SYS(sched_setaffinity), {{0, SCMP_CMP_EQ, 0}});
  allow(SCMP_SYS(prlimit64), {{0, SCMP_CMP_EQ, 0}, {2, SCMP_CMP_EQ, 0}});  // Only to read its own limits.
  // A filter can't see the flags of clone3. Told that there is no such call, the C library uses clone.
  sound = sound && seccomp_rule_add(rules.get(), SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(clone3), 0) == 0;
  return sound ? Export(rules.get()) : std::vector<sock_filter>();
}

}  // namespace

Sandbox Sandbox::Prepare(const std::vector<fs::path>& writable) {
  const std::vector<fs::path> readable = ReadableFolders();
  Sandbox sandbox;
  if (!DropPrivileges()) {
    sandbox.description_ = "no Landlock, no seccomp";  // Both need no_new_privs.
    return sandbox;
  }
  sandbox.filter_ = CompileFilter(!readable.empty() || !writable.empty());
  const int64_t landlock = HideFiles(readable, writable);
  sandbox.description_ =
      absl::StrCat("no_new_privs, ", landlock > 0 ? absl::StrCat("Landlock ", landlock) : "no Landlock",
                   sandbox.filter_.empty() ? ", no seccomp" : ", seccomp");
  return sandbox;
}

absl::Status Sandbox::Enter() {
  if (filter_.empty()) return absl::OkStatus();
  for (sock_filter& instruction : filter_) {
    if (instruction.k == kOwnPid) instruction.k = getpid();
  }
  const sock_fprog program = {static_cast<uint16_t>(filter_.size()), filter_.data()};
  // Without the flag, kernels before 5.16 slow a filtered process's stores to protect its secrets. It has none.
  if (syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &program) == 0)
    return absl::OkStatus();
  return SystemError("enter", "the sandbox");
}

}  // namespace vix
