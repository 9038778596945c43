#pragma once

#include <map>
#include <string>
#include <vector>

#include "platform/digest.h"

namespace vix::http {

struct BundledFile {
  std::string name;
  Digest digest;
};

// The files among which a model's references are looked for. Names are only compared, so none can lead anywhere.
class Bundle {
 public:
  void Add(const BundledFile& file);

  // What the model called `model` means by `reference`, as people really save them: the file at that path, or else the
  // one whose path has most of its end in common, whatever the case, the slashes or a URI's escapes. Null if none.
  const BundledFile* Find(const std::string& model, const std::string& reference) const;

 private:
  const BundledFile* FindPlain(const std::string& model, const std::string& reference) const;

  std::multimap<std::string, BundledFile> by_last_part_;  // Folded.
};

// "c" of "a/b\c".
std::string LastPart(const std::string& name);

}  // namespace vix::http
