#include "worker/formats/zip_archive.h"

#include <zip.h>

#include "kernel/base/status_macros.h"
#include "worker/formats/faults.h"
#include "worker/formats/limits.h"
#include "worker/formats/wording.h"

namespace vix {

ZipArchive::ZipArchive(zip* archive, size_t size) : archive_(archive, zip_discard), size_(size) {}

absl::StatusOr<ZipArchive> ZipArchive::Open(std::string_view bytes) {
  zip_error_t error;
  zip_error_init(&error);
  zip_source_t* const source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, &error);
  zip_t* const archive = source == nullptr ? nullptr : zip_open_from_source(source, ZIP_RDONLY, &error);
  const bool no_directory = zip_error_code_zip(&error) == ZIP_ER_NOZIP;
  const std::string cause = zip_error_strerror(&error);
  zip_error_fini(&error);
  if (archive != nullptr) return ZipArchive(archive, bytes.size());
  zip_source_free(source);
  return no_directory ? Truncated("it is a zip archive that ends before its list of contents")
                      : FaultAt("its zip archive's list of contents", cause);
}

std::vector<std::string> ZipArchive::Names() const {
  std::vector<std::string> names;
  for (zip_int64_t i = 0; i < zip_get_num_entries(archive_.get(), 0); ++i) {
    if (const char* const name = zip_get_name(archive_.get(), i, 0)) names.emplace_back(name);
  }
  return names;
}

int64_t ZipArchive::IndexOf(std::string_view name) const {
  const std::string entry(name.starts_with('/') ? name.substr(1) : name);
  const int64_t exact = zip_name_locate(archive_.get(), entry.c_str(), 0);
  return exact >= 0 ? exact : zip_name_locate(archive_.get(), entry.c_str(), ZIP_FL_NOCASE);
}

absl::StatusOr<std::string> ZipArchive::Read(std::string_view name) const {
  constexpr uint64_t kBestDeflation = 1032;
  const std::string place = "its part " + Quoted(name);
  const int64_t index = IndexOf(name);
  zip_stat_t entry;
  if (index < 0 || zip_stat_index(archive_.get(), index, 0, &entry) != 0) return FaultAt(place, "it is missing");
  if (entry.size / kBestDeflation > size_) return FaultAt(place, "it claims more bytes than the archive can hold");
  VIX_RETURN_IF_ERROR(CheckFileSize(static_cast<int64_t>(entry.size)));
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(zip_fopen_index(archive_.get(), index, 0), zip_fclose);
  if (file == nullptr) return FaultAt(place, zip_strerror(archive_.get()));
  // Reading past the end is what checks the checksum.
  std::string bytes(entry.size + 1, '\0');
  const zip_int64_t size = zip_fread(file.get(), bytes.data(), bytes.size());
  if (size != entry.size || zip_fread(file.get(), &bytes.back(), 1) != 0) return FaultAt(place, "its data is damaged");
  bytes.pop_back();
  return bytes;
}

}  // namespace vix
