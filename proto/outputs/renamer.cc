#include "proto/outputs/renamer.h"

#include <algorithm>
#include <cstring>

#include "kernel/base/status_macros.h"

namespace vix {

Renamer::Renamer(const Renames& renames, ChunkSink output) : renames_(renames), output_(output) {
  if (renames.empty()) return;
  for (const auto& [name, renamed] : renames) longest_ = std::max(longest_, name.size());
  const std::string& first = renames.begin()->first;
  stem_.assign(first.begin(), std::ranges::mismatch(first, renames.rbegin()->first).in1);
}

absl::Status Renamer::Write(std::string_view chunk) {
  if (renames_.empty()) return output_(chunk);
  pending_ += chunk;
  return Flush(pending_.size() - std::min(pending_.size(), longest_));
}

// Writes the first `end` pending bytes, and the rest of a name that starts among them.
absl::Status Renamer::Flush(size_t end) {
  const std::string_view text = pending_;
  size_t done = 0;
  for (size_t at = FindStem(0); at < end; at = FindStem(std::max(at + 1, done))) {
    const auto rename = LongestAt(text.substr(at));
    if (rename == renames_.end()) continue;
    VIX_RETURN_IF_ERROR(output_(text.substr(done, at - done)));
    VIX_RETURN_IF_ERROR(output_(rename->second));
    if (rename->first != rename->second) ++changes_;
    done = at + rename->first.size();
  }
  if (done < end) VIX_RETURN_IF_ERROR(output_(text.substr(done, end - done)));
  pending_.erase(0, std::max(done, end));
  return absl::OkStatus();
}

// std::string::find would stop at each line of an OBJ, as an artefact's name starts with a 'v' too.
size_t Renamer::FindStem(size_t from) const {
  const void* found = memmem(pending_.data() + from, pending_.size() - from, stem_.data(), stem_.size());
  return found == nullptr ? std::string::npos : static_cast<const char*>(found) - pending_.data();
}

Renamer::Renames::const_iterator Renamer::LongestAt(std::string_view text) const {
  for (std::string name(text.substr(0, longest_)); !name.empty() && name.size() >= stem_.size(); name.pop_back()) {
    if (const auto rename = renames_.find(name); rename != renames_.end()) return rename;
  }
  return renames_.end();
}

}  // namespace vix
