#include "platform/file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"

namespace vix {
namespace {

constexpr int64_t kChunkSize = int64_t{256} * 1024;

absl::Status Describe(int cause, const char* action, const std::string& subject) {
  const std::string message =
      absl::StrCat("Can't ", action, " ", subject, ": ", std::generic_category().message(cause), ".");
  if (cause == ENOENT) return absl::NotFoundError(message);
  if (cause == ENOSPC || cause == EDQUOT) return absl::ResourceExhaustedError(message);
  return absl::InternalError(message);
}

}  // namespace

absl::Status SystemError(const char* action, const std::string& subject) { return Describe(errno, action, subject); }

absl::Status MakeFolders(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  return error ? Describe(error.value(), "make the folder", path) : absl::OkStatus();
}

absl::Status Rename(const std::filesystem::path& from, const std::filesystem::path& to) {
  return rename(from.c_str(), to.c_str()) == 0 ? absl::OkStatus() : SystemError("write", to.native());
}

absl::Status SyncFolder(const std::filesystem::path& path) {
  VIX_ASSIGN_OR_RETURN(const File folder, File::Open(path, O_RDONLY | O_DIRECTORY));
  return folder.Sync();
}

bool IsInside(const std::filesystem::path& path, const std::filesystem::path& folder) {
  return !folder.empty() && std::ranges::mismatch(folder, path).in1 == folder.end();
}

std::filesystem::path Resolved(const std::filesystem::path& path) {
  std::error_code error;
  const std::filesystem::path absolute = std::filesystem::absolute(path.empty() ? "." : path, error);
  std::filesystem::path resolved = std::filesystem::weakly_canonical(absolute, error);
  if (error) resolved = absolute.lexically_normal();
  return resolved.has_filename() ? resolved : resolved.parent_path();
}

absl::StatusOr<File> File::Open(const std::filesystem::path& path, int flags) {
  const int descriptor = open(path.c_str(), flags | O_CLOEXEC, 0666);
  if (descriptor < 0) return SystemError("open", path.native());
  return File(descriptor, path);
}

absl::StatusOr<File> File::OpenToRead(const std::filesystem::path& path) {
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  VIX_ASSIGN_OR_RETURN(File file, Open(path, O_RDONLY | O_NONBLOCK));
  struct stat facts = {};
  if (fstat(file.descriptor_, &facts) != 0) return SystemError("read", path.native());
  if (S_ISREG(facts.st_mode)) return file;
  return absl::InvalidArgumentError(
      absl::StrCat(path.native(), " is ", S_ISDIR(facts.st_mode) ? "a folder" : "a pipe or a device", ", not a file."));
}

absl::StatusOr<File> File::InMemory(const std::string& name) {
  const int descriptor = memfd_create(name.c_str(), MFD_CLOEXEC);
  if (descriptor < 0) return SystemError("make room for", name);
  return File(descriptor, name);
}

File& File::operator=(File&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(name_, other.name_);
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

absl::StatusOr<int64_t> File::Size() const {
  struct stat facts = {};
  if (fstat(descriptor_, &facts) != 0) return SystemError("read", name_);
  return facts.st_size;
}

absl::Status File::Read(Extent extent, ChunkSink sink) const {
  std::string buffer(std::min(extent.size, kChunkSize), '\0');
  while (extent.size > 0) {
    const ssize_t count =
        TEMP_FAILURE_RETRY(pread(descriptor_, buffer.data(), std::min(extent.size, kChunkSize), extent.offset));
    if (count < 0) return SystemError("read", name_);
    if (count == 0) return absl::DataLossError(absl::StrCat(name_, " shrank while it was being read."));
    VIX_RETURN_IF_ERROR(sink(std::string_view(buffer.data(), count)));
    extent.offset += count;
    extent.size -= count;
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> File::ReadTail(int64_t most) const {
  VIX_ASSIGN_OR_RETURN(const int64_t size, Size());
  const int64_t count = std::min(size, most);
  std::string bytes;
  VIX_RETURN_IF_ERROR(Read({size - count, count}, [&](std::string_view chunk) {
    bytes += chunk;
    return absl::OkStatus();
  }));
  return bytes;
}

absl::Status File::Write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(write(descriptor_, bytes.data(), bytes.size()));
    if (count < 0) return SystemError("write", name_);
    bytes.remove_prefix(count);
  }
  return absl::OkStatus();
}

absl::Status File::Resize(int64_t size) const {
  if (ftruncate(descriptor_, size) != 0 || lseek(descriptor_, size, SEEK_SET) < 0) return SystemError("write", name_);
  return absl::OkStatus();
}

void File::BeginSync(Extent extent) const {
  sync_file_range(descriptor_, extent.offset, extent.size, SYNC_FILE_RANGE_WRITE);
}

absl::Status File::Sync() const { return fsync(descriptor_) == 0 ? absl::OkStatus() : SystemError("write", name_); }

bool File::TryLock() const { return flock(descriptor_, LOCK_EX | LOCK_NB) == 0; }

bool File::IsDeleted() const {
  struct stat facts = {};
  return fstat(descriptor_, &facts) == 0 && facts.st_nlink == 0;
}

bool File::HasWriter() const {
  // A read lease is refused while there is a writer. One that comes while we hold it signals us, harmlessly with
  // SIGURG.
  if (fcntl(descriptor_, F_SETSIG, SIGURG) != 0) return false;
  if (fcntl(descriptor_, F_SETLEASE, F_RDLCK) != 0) return errno == EAGAIN;
  fcntl(descriptor_, F_SETLEASE, F_UNLCK);
  return false;
}

}  // namespace vix
