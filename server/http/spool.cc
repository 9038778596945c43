#include "server/http/spool.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "proto/errors.h"
#include "storage/disk.h"

namespace vix::http {
namespace {

// Others write to the disk too, so its room is asked again after this much.
constexpr int64_t kRoomTrusted = int64_t{4} << 20;

}  // namespace

absl::Status PastUploadLimit(int64_t limit) {
  return Failure(
      v1::ERROR_CODE_TOO_LARGE,
      absl::StrCat("The upload, with any zip unpacked beside it, is larger than the server's --http-upload-limit of ",
                   limit, " bytes."));
}

absl::StatusOr<Spool> Spool::In(const std::filesystem::path& folder, int64_t limit) {
  Spool spool;
  const std::filesystem::path path = folder / ("http-" + RandomId());
  VIX_ASSIGN_OR_RETURN(spool.file_, File::Open(path, O_RDWR | O_CREAT | O_EXCL));
  unlink(path.c_str());
  spool.limit_ = limit;
  return spool;
}

absl::Status Spool::Append(std::string_view bytes) {
  const int64_t count = std::ssize(bytes);
  if (count > limit_ - size_) return PastUploadLimit(limit_);
  if (count > room_) {
    const DiskSpace disk = SpaceOf(path());
    room_ = std::min(disk.free - disk.Reserve(), count + kRoomTrusted);
    if (count > room_) return absl::ResourceExhaustedError("The server's disk is full.");
  }
  VIX_RETURN_IF_ERROR(file_.Write(bytes));
  hasher_.Add(bytes);
  size_ += count;
  room_ -= count;
  return absl::OkStatus();
}

Piece Spool::Cut() {
  const int64_t offset = size_ - hasher_.size();
  return {std::exchange(hasher_, Hasher()).Finish(), offset};
}

std::string Spool::path() const { return absl::StrCat("/proc/self/fd/", file_.descriptor()); }

}  // namespace vix::http
