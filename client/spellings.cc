#include "client/spellings.h"

#include "platform/names.h"

namespace vix {

namespace fs = std::filesystem;

std::optional<fs::path> Spellings::Find(fs::path folder, const fs::path& path) {
  std::error_code absent;
  if (fs::exists(folder / path, absent)) return folder / path;
  for (const fs::path& part : path) {
    if (fs::exists(folder / part, absent)) {
      folder /= part;
      continue;
    }
    const NamesByFolded& names = List(folder);
    const auto match = names.find(Folded(part));
    if (match == names.end()) return std::nullopt;
    folder /= match->second;
  }
  return folder;
}

const Spellings::NamesByFolded& Spellings::List(const fs::path& folder) {
  const auto [listing, is_new] = listings_.try_emplace(folder);
  if (!is_new) return listing->second;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    const std::string name = entry->path().filename();
    std::string& first = listing->second[Folded(name)];
    if (first.empty() || name < first) first = name;
  }
  return listing->second;
}

}  // namespace vix
