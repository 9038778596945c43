#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include <assimp/IOSystem.hpp>

#include "worker/formats/model_files.h"

namespace vix {

// What assimp sees in place of the disk: the model under the name given, the files that came with it, and no others.
class JobFileSystem : public Assimp::IOSystem {
 public:
  // Each other file that assimp asks for is added to `asked`, whether it is there or not.
  JobFileSystem(const ModelFiles& files, std::string model_name, std::string_view model, std::set<std::string>& asked)
      : files_(files), model_name_(std::move(model_name)), model_(model), asked_(asked) {}

  bool Exists(const char* path) const override { return Find(path).has_value(); }
  char getOsSeparator() const override { return '/'; }
  Assimp::IOStream* Open(const char* path, const char* mode) override;
  void Close(Assimp::IOStream* stream) override;

  // The base class does these on the real disk.
  bool CreateDirectory(const std::string& /*path*/) override { return false; }
  bool ChangeDirectory(const std::string& /*path*/) override { return false; }
  bool DeleteFile(const std::string& /*path*/) override { return false; }

 private:
  std::optional<std::string_view> Find(std::string_view path) const;

  const ModelFiles& files_;
  std::string model_name_;
  std::string_view model_;
  std::set<std::string>& asked_;
};

}  // namespace vix
