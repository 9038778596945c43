#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

struct zip;

namespace vix {

// A zip archive in memory, which the caller keeps alive. Failures are sentences without their subject.
class ZipArchive {
 public:
  static bool Starts(std::string_view bytes) { return bytes.starts_with("PK\3\4"); }
  static absl::StatusOr<ZipArchive> Open(std::string_view bytes);

  std::vector<std::string> Names() const;
  // A name may be in any case, and may start with '/'.
  bool Has(std::string_view name) const { return IndexOf(name) >= 0; }
  absl::StatusOr<std::string> Read(std::string_view name) const;

 private:
  ZipArchive(zip* archive, size_t size);
  int64_t IndexOf(std::string_view name) const;

  std::shared_ptr<zip> archive_;
  size_t size_;
};

}  // namespace vix
