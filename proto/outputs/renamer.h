#pragma once

#include <map>
#include <string>
#include <string_view>

#include "platform/file.h"

namespace vix {

// Replaces names in bytes on their way to a sink, wherever the chunks happen to split them.
class Renamer {
 public:
  using Renames = std::map<std::string, std::string>;

  // Both must outlive it.
  Renamer(const Renames& renames, ChunkSink output);

  absl::Status Write(std::string_view chunk);
  absl::Status Finish() { return Flush(pending_.size()); }

  // How many names it has replaced with another.
  int64_t changes() const { return changes_; }

 private:
  absl::Status Flush(size_t end);
  size_t FindStem(size_t from) const;
  Renames::const_iterator LongestAt(std::string_view text) const;

  const Renames& renames_;
  ChunkSink output_;
  std::string stem_;  // What every name starts with.
  size_t longest_ = 0;
  std::string pending_;
  int64_t changes_ = 0;
};

}  // namespace vix
