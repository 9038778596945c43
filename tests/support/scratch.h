#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>
#include <string>

#include "platform/digest.h"

namespace vix {

// A folder that lasts as long as this object.
class Scratch {
 public:
  Scratch() { std::filesystem::create_directories(path_); }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

  void Write(const std::filesystem::path& name, const std::string& bytes) const {
    std::filesystem::create_directories((path_ / name).parent_path());
    std::ofstream(path_ / name, std::ios::binary) << bytes;
  }

  // Empty if there is no such file.
  std::string Read(const std::filesystem::path& name) const {
    std::ostringstream bytes;
    bytes << std::ifstream(path_ / name, std::ios::binary).rdbuf();
    return bytes.str();
  }

  bool Has(const std::filesystem::path& name) const { return std::filesystem::exists(path_ / name); }

  // The files under `folder`, at any depth, relative to it.
  std::set<std::string> Files(const std::filesystem::path& folder = ".") const {
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(path_ / folder)) {
      if (entry.is_regular_file()) names.insert(entry.path().lexically_relative(path_ / folder));
    }
    return names;
  }

 private:
  std::filesystem::path path_ = std::filesystem::path(testing::TempDir()) / ("vix-test-" + RandomId());
};

}  // namespace vix
