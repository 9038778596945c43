// Finds the files that a model names, as people really save them, and decides which may be sent.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "client/spellings.h"

namespace vix {

// The folders, besides a model's own, from which the user lets files be sent. They are resolved.
using Roots = std::vector<std::filesystem::path>;

// Whether `file`, with its links followed, is in `folder` or in one of `roots`. A stranger's model could name any of
// the user's files, so no other is ever read.
bool MayBeSent(const std::filesystem::path& file, const std::filesystem::path& folder, const Roots& roots);

// "It is outside the model's folder; --root X would allow it."
std::string HowToAllow(const std::filesystem::path& file);

struct Reference {
  std::filesystem::path file;      // What to send under the name, if anything.
  std::filesystem::path left_out;  // What the name leads to, if that may not be sent.
  // For the user, to follow "MODEL refers to NAME, ". Empty for a file that is where the name says, or nowhere.
  std::string remark;
};

class ReferenceFinder {
 public:
  ReferenceFinder(const std::filesystem::path& model, Roots roots, Spellings& spellings);

  // `name` is as the scan gave it. This opens no file.
  Reference Find(const std::string& name) const;

 private:
  std::vector<std::filesystem::path> PlacesToTry(const std::filesystem::path& path) const;
  Reference FindStandIn(const std::filesystem::path& path, std::filesystem::path left_out) const;
  std::string Shown(const std::filesystem::path& file) const;

  std::filesystem::path folder_;
  std::filesystem::path model_;
  Roots roots_;
  Spellings& spellings_;
};

}  // namespace vix
