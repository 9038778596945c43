#include "platform/small_file.h"

#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "platform/file.h"
#include "platform/sizes.h"

namespace vix {

absl::StatusOr<std::string> ReadSmallFile(const std::filesystem::path& path, const std::string& what,
                                          int64_t most_bytes) {
  VIX_ASSIGN_OR_RETURN(const File file, File::OpenToRead(path));
  VIX_ASSIGN_OR_RETURN(const int64_t size, file.Size());
  if (size <= most_bytes) return file.ReadTail(size);
  return absl::InvalidArgumentError(
      absl::StrCat(path.native(), " has ", size, " bytes. ", what, " may have ", ExactSize(most_bytes), "."));
}

}  // namespace vix
