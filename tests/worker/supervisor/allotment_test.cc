#include "worker/supervisor/allotment.h"

#include <sched.h>

#include <thread>

#include "tests/support/scratch.h"

namespace vix {
namespace {

constexpr int64_t kGibibyte = int64_t{1} << 30;
constexpr Allotment kHost = {64, 256 * kGibibyte};
constexpr char kUnifiedMount[] =
    "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
    "30 22 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n";

class Cgroups : public testing::Test {
 protected:
  void Join(const std::string& cgroups, const std::string& mounts) const {
    root_.Write("proc/self/cgroup", cgroups);
    root_.Write("proc/self/mountinfo", mounts);
  }
  void Set(const std::string& path, const std::string& value) const {
    root_.Write("sys/fs/cgroup/" + path, value + "\n");
  }
  Allotment Found() const { return WithinCgroups(kHost, root_.path()); }

  Scratch root_;
};

TEST_F(Cgroups, WithNoneOrNoLimitTheHostCounts) {
  EXPECT_EQ(Found(), kHost);
  Join("0::/a\nnonsense\n", std::string(kUnifiedMount) + "cut short\n");
  Set("a/cpu.max", "max 100000");
  Set("a/memory.max", "max");
  Set("a/memory.high", "");
  EXPECT_EQ(Found(), kHost);
}

TEST_F(Cgroups, TheTightestAncestorCountsAndNoSibling) {
  Join("0::/slurm/job:7/step\n", kUnifiedMount);
  Set("slurm/cpu.max", "250000 100000");
  Set("slurm/memory.max", "17179869184");
  Set("slurm/job:7/memory.max", "4294967296");
  Set("slurm/job:7/step/cpu.max", "800000 100000");
  Set("slurm/job:8/memory.max", "1");
  EXPECT_EQ(Found(), (Allotment{3, 4 * kGibibyte}));
  Set("slurm/job:7/step/memory.high", "1073741824");
  EXPECT_EQ(Found().memory_bytes, kGibibyte);
}

TEST_F(Cgroups, AContainerSeesItsOwnAsTheRoot) {
  Join("0::/\n", kUnifiedMount);
  Set("cpu.max", "10000 100000");
  Set("memory.max", "2147483648");
  EXPECT_EQ(Found(), (Allotment{1, 2 * kGibibyte}));
}

TEST_F(Cgroups, TheFirstVersionHasAHierarchyForEachController) {
  Join("5:cpuset:/b\n4:memory:/docker/abc/inner\n2:cpu,cpuacct:/a\n1:name=systemd:/b\n0::/\n",
       "33 32 0:30 / /sys/fs/cgroup/cpu\\040time rw - cgroup cgroup rw,cpu,cpuacct\n"
       "34 32 0:31 / /sys/fs/cgroup/cpuset rw - cgroup cgroup rw,cpuset\n"
       "36 32 0:33 /docker/abc /sys/fs/cgroup/memory ro master:9 - cgroup cgroup rw,memory\n");
  Set("cpu time/cpu.cfs_quota_us", "-1");
  Set("cpu time/cpu.cfs_period_us", "100000");
  Set("cpu time/a/cpu.cfs_quota_us", "200000");
  Set("cpu time/a/cpu.cfs_period_us", "50000");
  Set("cpu time/b/cpu.cfs_quota_us", "1000");
  Set("cpu time/b/cpu.cfs_period_us", "100000");
  Set("memory/memory.limit_in_bytes", "9223372036854771712");
  Set("memory/inner/memory.limit_in_bytes", "3221225472");
  EXPECT_EQ(Found(), (Allotment{4, 3 * kGibibyte}));
}

TEST(OwnAllotment, FollowsTheAffinityMask) {
  std::jthread([] {
    cpu_set_t one = {};
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
    EXPECT_EQ(OwnAllotment().cores, 1);
    EXPECT_GT(OwnAllotment().memory_bytes, 0);
  }).join();
}

}  // namespace
}  // namespace vix
