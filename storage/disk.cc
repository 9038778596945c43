#include "storage/disk.h"

#include <linux/magic.h>
#include <sys/statfs.h>

#include <algorithm>
#include <limits>
#include <string>

#include "absl/strings/str_cat.h"
#include "platform/file.h"

namespace vix {
namespace {

// Enough for the index to end thousands of jobs.
constexpr int64_t kLargestReserve = int64_t{16} << 20;
constexpr int64_t kDiskPerReserve = 16;

// These file systems are not in the kernel's tree.
constexpr int64_t kLustreMagic = 0x0BD00BD0;
constexpr int64_t kGpfsMagic = 0x47504653;
constexpr int64_t kBeeGfsMagic = 0x19830326;

}  // namespace

int64_t DiskSpace::Reserve() const { return std::min(kLargestReserve, size / kDiskPerReserve); }

DiskSpace SpaceOf(const std::filesystem::path& folder) {
  struct statfs facts = {};
  if (statfs(folder.c_str(), &facts) != 0 || facts.f_blocks == 0) return {.free = std::numeric_limits<int64_t>::max()};
  return {.size = static_cast<int64_t>(facts.f_blocks) * facts.f_frsize,
          .free = static_cast<int64_t>(facts.f_bavail) * facts.f_frsize};
}

std::optional<std::string_view> NetworkFileSystem(int64_t type) {
  switch (type) {
    case NFS_SUPER_MAGIC:
      return "NFS";
    case SMB_SUPER_MAGIC:
    case SMB2_SUPER_MAGIC:
    case CIFS_SUPER_MAGIC:
      return "SMB";
    case AFS_SUPER_MAGIC:
    case AFS_FS_MAGIC:
      return "AFS";
    case CEPH_SUPER_MAGIC:
      return "CephFS";
    case kLustreMagic:
      return "Lustre";
    case kGpfsMagic:
      return "GPFS";
    case kBeeGfsMagic:
      return "BeeGFS";
    default:
      return std::nullopt;
  }
}

absl::Status RefuseNetworkDisk(const std::filesystem::path& folder) {
  struct statfs facts = {};
  if (statfs(folder.c_str(), &facts) != 0) return SystemError("examine", folder);
  const std::optional<std::string_view> name = NetworkFileSystem(facts.f_type);
  if (!name) return absl::OkStatus();
  return absl::FailedPreconditionError(
      absl::StrCat(folder.native(), " is on ", std::string(*name),
                   ", where SQLite's write-ahead log is not safe. Keep the data on a local disk."));
}

}  // namespace vix
