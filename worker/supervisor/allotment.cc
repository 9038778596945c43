#include "worker/supervisor/allotment.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <string>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "platform/file.h"

namespace vix {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

Words LinesOf(const fs::path& path) {
  std::ifstream file(path);
  Words lines;
  for (std::string line; std::getline(file, line);) lines.push_back(line);
  return lines;
}

// A word of the file's first line, or 0 if it sets no limit: it is absent, "max" or -1.
int64_t LimitIn(const fs::path& path, size_t word = 0) {
  const Words lines = LinesOf(path);
  if (lines.empty()) return 0;
  const Words words = absl::StrSplit(lines[0], ' ');
  int64_t limit = 0;
  return word < words.size() && absl::SimpleAtoi(words[word], &limit) && limit > 0 ? limit : 0;
}

void Tighten(Allotment& allotment, const fs::path& cgroup) {
  // Past memory.high a process is slowed almost to a stop.
  for (const char* name : {"memory.max", "memory.high", "memory.limit_in_bytes"}) {
    if (const int64_t bytes = LimitIn(cgroup / name)) allotment.memory_bytes = std::min(allotment.memory_bytes, bytes);
  }
  const auto share = [&](int64_t quota, int64_t period) {
    if (quota > 0 && period > 0) allotment.cores = std::min<int64_t>(allotment.cores, (quota - 1) / period + 1);
  };
  share(LimitIn(cgroup / "cpu.max"), LimitIn(cgroup / "cpu.max", 1));
  share(LimitIn(cgroup / "cpu.cfs_quota_us"), LimitIn(cgroup / "cpu.cfs_period_us"));
}

struct CgroupMount {
  fs::path top;  // The cgroup that is mounted: in a container, often not the hierarchy's root.
  fs::path point;
  bool unified = false;
  Words options;

  // Whether this is the hierarchy that /proc/self/cgroup lists with `controllers`.
  bool Holds(const std::string& controllers) const {
    if (unified || controllers.empty()) return unified && controllers.empty();
    return std::ranges::count(options, controllers.substr(0, controllers.find(','))) > 0;
  }
};

// A line is "ID PARENT DEVICE TOP POINT OPTIONS [TAG...] - TYPE SOURCE OPTIONS".
std::vector<CgroupMount> CgroupMounts(const fs::path& root) {
  const auto unescaped = [](const std::string& path) {
    return absl::StrReplaceAll(path, {{"\\040", " "}, {"\\011", "\t"}, {"\\012", "\n"}, {"\\134", "\\"}});
  };
  std::vector<CgroupMount> mounts;
  for (const std::string& line : LinesOf(root / "proc/self/mountinfo")) {
    const Words words = absl::StrSplit(line, ' ');
    if (words.size() < 10) continue;
    const std::string& type = words[words.size() - 3];
    if (type != "cgroup" && type != "cgroup2") continue;
    mounts.push_back({.top = unescaped(words[3]),
                      .point = root / fs::path(unescaped(words[4])).relative_path(),
                      .unified = type == "cgroup2",
                      .options = absl::StrSplit(words.back(), ',')});
  }
  return mounts;
}

int CoresInAffinityMask() {
  std::array<cpu_set_t, 8> mask = {};  // For up to 8,192 cores.
  if (sched_getaffinity(0, sizeof mask, mask.data()) == 0) return CPU_COUNT_S(sizeof mask, mask.data());
  return static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN));
}

}  // namespace

Allotment WithinCgroups(Allotment host, const fs::path& root) {
  const std::vector<CgroupMount> mounts = CgroupMounts(root);
  for (const std::string& line : LinesOf(root / "proc/self/cgroup")) {
    const Words fields = absl::StrSplit(line, absl::MaxSplits(':', 2));  // ID, controllers and path.
    if (fields.size() != 3) continue;
    for (const CgroupMount& mount : mounts) {
      // A cgroup outside the process's namespace starts with "/..", and is under no mount.
      if (!mount.Holds(fields[1]) || !IsInside(fields[2], mount.top) || fields[2].starts_with("/..")) continue;
      fs::path cgroup = mount.point;
      Tighten(host, cgroup);
      for (const fs::path& name : fs::path(fields[2]).lexically_relative(mount.top)) Tighten(host, cgroup /= name);
    }
  }
  return host;
}

Allotment OwnAllotment() {
  return WithinCgroups({CoresInAffinityMask(), int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE)}, "/");
}

}  // namespace vix
