#include "client/leftovers.h"

#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/str_cat.h"
#include "proto/artefact_names.h"
#include "proto/files.h"

namespace vix {
namespace {

namespace fs = std::filesystem;

// Holds "VERSION INODE SHA256 ARTEFACT". A copy has another inode, and a link can have no such attribute.
constexpr char kAttribute[] = "user.vix.artefact";
constexpr size_t kLongestMark = 512;

std::string MarkFor(const fs::path& path, const Digest& digest, const fs::path& artefact) {
  struct stat facts = {};
  lstat(path.c_str(), &facts);
  return absl::StrCat("1 ", facts.st_ino, " ", digest.sha256, " ", artefact.native());
}

bool IsAsWritten(const fs::path& path, const fs::path& artefact) {
  std::string mark(kLongestMark, '\0');
  const ssize_t size = lgetxattr(path.c_str(), kAttribute, mark.data(), mark.size());
  if (size < 0) return false;
  mark.resize(size);
  const absl::StatusOr<File> file = File::OpenToRead(path);
  const absl::StatusOr<Digest> digest = file.ok() ? DigestOf(*file) : file.status();
  return digest.ok() && mark == MarkFor(path, *digest, artefact);
}

bool IsAmong(const fs::path& path, const std::vector<fs::path>& others) {
  std::error_code absent;
  return std::ranges::any_of(others, [&](const fs::path& other) { return fs::equivalent(path, other, absent); });
}

}  // namespace

std::vector<fs::path> RemoveLeftovers(const std::vector<OutputFile>& written, const std::vector<fs::path>& inputs) {
  std::map<fs::path, fs::path> set_in_folder;
  std::set<std::string> current;
  std::vector<fs::path> needed = inputs;
  for (const OutputFile& file : written) {
    const std::string& name = file.artefact.name();
    needed.push_back(file.path);
    if (!name.starts_with(kResultFolder) || name.find('/', kResultFolder.size()) == std::string::npos) continue;
    const std::string mark = MarkFor(file.path, FromProto(file.artefact.digest()), name);
    // One that was there already may be the user's own copy, unless it has its mark.
    if (!file.kept) lsetxattr(file.path.c_str(), kAttribute, mark.data(), mark.size(), 0);
    set_in_folder[file.path.parent_path()] = fs::path(name).parent_path();
    current.insert(name);
  }

  std::vector<fs::path> removed;
  for (const auto& [folder, set] : set_in_folder) {
    std::error_code error;
    if (fs::is_symlink(folder, error)) continue;  // Other results may share it.
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
      const fs::path& path = entry->path();
      const fs::path artefact = set / path.filename();
      if (current.contains(artefact) || !IsAsWritten(path, artefact) || IsAmong(path, needed)) continue;
      if (access(path.c_str(), W_OK) == 0 && unlink(path.c_str()) == 0) removed.push_back(path);
    }
  }
  std::ranges::sort(removed);
  return removed;
}

}  // namespace vix
