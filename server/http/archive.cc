#include "server/http/archive.h"

#include <unistd.h>
#include <zip.h>

#include <memory>

#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "proto/errors.h"

namespace vix::http {
namespace {

using Archive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

constexpr size_t kChunk = size_t{1} << 16;
// Noon on 2 January 1980, just after the first time that a zip can state.
constexpr time_t kFixedTime = 315'662'400;

absl::Status Unreadable(const PostedFile& zip, const char* why) {
  return Failure(v1::ERROR_CODE_BAD_INPUT, absl::StrCat("Can't unpack ", zip.name, ": ", why, "."));
}

// To libzip, a length of 0 means all the rest.
zip_source_t* SourceOf(const Piece& piece, const Spool& spool) {
  if (piece.digest.size == 0) return zip_source_buffer_create(nullptr, 0, 0, nullptr);
  return zip_source_file_create(spool.path().c_str(), piece.offset, piece.digest.size, nullptr);
}

absl::Status Inflate(const PostedFile& zip, zip_t* archive, int64_t entry, Spool& spool) {
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(archive, entry, 0), zip_fclose);
  if (!file) return Unreadable(zip, zip_strerror(archive));
  std::string chunk(kChunk, '\0');
  while (const int64_t count = zip_fread(file.get(), chunk.data(), chunk.size())) {
    if (count < 0) return Unreadable(zip, zip_file_strerror(file.get()));
    VIX_RETURN_IF_ERROR(spool.Append({chunk.data(), static_cast<size_t>(count)}));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<PostedFile>> Unzip(const PostedFile& zip, Spool& spool) {
  zip_source_t* source = SourceOf(zip.piece, spool);
  const Archive archive(source == nullptr ? nullptr : zip_open_from_source(source, ZIP_RDONLY, nullptr), zip_discard);
  if (!archive) {
    zip_source_free(source);
    return Unreadable(zip, "it is not a zip, or is cut short");
  }
  const int64_t entries = zip_get_num_entries(archive.get(), 0);
  if (entries > kMostFiles) return Failure(v1::ERROR_CODE_TOO_LARGE, zip.name + " holds more than 10,000 files.");
  std::vector<PostedFile> files;
  for (int64_t entry = 0; entry < entries; ++entry) {
    const char* stated = zip_get_name(archive.get(), entry, ZIP_FL_ENC_GUESS);
    const std::string name = stated == nullptr ? "" : stated;
    if (name.empty() || name.ends_with('/') || name.ends_with('\\') || name.starts_with("__MACOSX/")) continue;
    VIX_RETURN_IF_ERROR(Inflate(zip, archive.get(), entry, spool));
    files.push_back({zip.field, name, spool.Cut()});
  }
  return files;
}

absl::StatusOr<File> Zip(const std::vector<PostedFile>& files, const Spool& spool,
                         const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / ("zip-" + RandomId());
  Archive archive(zip_open(path.c_str(), ZIP_CREATE | ZIP_EXCL, nullptr), zip_discard);
  if (!archive) return SystemError("make", "a zip");
  const auto failure = [&] {
    const bool full = zip_error_code_system(zip_get_error(archive.get())) == ENOSPC;
    return absl::Status(full ? absl::StatusCode::kResourceExhausted : absl::StatusCode::kInternal,
                        absl::StrCat("Can't make a zip: ", zip_strerror(archive.get()), "."));
  };
  for (const PostedFile& file : files) {
    zip_source_t* source = SourceOf(file.piece, spool);
    const int64_t entry = zip_file_add(archive.get(), file.name.c_str(), source, ZIP_FL_ENC_UTF_8);
    if (entry < 0) {
      zip_source_free(source);
      return failure();
    }
    // Most of a result is images, which would not shrink.
    zip_set_file_compression(archive.get(), entry, ZIP_CM_STORE, 0);
    zip_file_set_mtime(archive.get(), entry, kFixedTime, 0);
    zip_file_set_external_attributes(archive.get(), entry, 0, ZIP_OPSYS_UNIX, 0100644U << 16);
  }
  if (zip_close(archive.get()) != 0) return failure();
  std::ignore = archive.release();  // Closing freed it.
  absl::StatusOr<File> made = File::OpenToRead(path);
  unlink(path.c_str());
  return made;
}

}  // namespace vix::http
