#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace vix {

// Finds files as Windows and macOS would, whatever the case or the Unicode form of their names. It lists each folder
// at most once, so it is for one look at the disk and not for keeping.
class Spellings {
 public:
  // `folder / path` as the disk spells it, if that exists. An exact match wins, and then the first by its bytes.
  std::optional<std::filesystem::path> Find(std::filesystem::path folder, const std::filesystem::path& path);

 private:
  using NamesByFolded = std::map<std::string, std::string>;

  const NamesByFolded& List(const std::filesystem::path& folder);

  std::map<std::string, NamesByFolded> listings_;
};

}  // namespace vix
