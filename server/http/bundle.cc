#include "server/http/bundle.h"

#include <algorithm>
#include <filesystem>
#include <tuple>

#include "absl/strings/str_split.h"
#include "platform/names.h"
#include "proto/artefact_names.h"
#include "proto/files.h"

namespace vix::http {
namespace {

using Parts = std::vector<std::string>;

std::string FolderOf(const std::string& name) { return name.substr(0, name.size() - LastPart(name).size()); }

Parts PartsOf(const std::string& name) {
  Parts parts;
  for (const absl::string_view part : absl::StrSplit(name, absl::ByAnyChar("/\\"), absl::SkipEmpty())) {
    if (part == ".." && !parts.empty()) parts.pop_back();
    if (part != ".." && part != ".") parts.emplace_back(part);
  }
  return parts;
}

}  // namespace

std::string LastPart(const std::string& name) { return name.substr(name.find_last_of("/\\") + 1); }

void Bundle::Add(const BundledFile& file) { by_last_part_.emplace(Folded(LastPart(file.name)), file); }

const BundledFile* Bundle::Find(const std::string& model, const std::string& reference) const {
  const std::string stem = std::filesystem::path(LastPart(model)).stem();
  const std::string last = LastPart(reference);
  const BundledFile* found = FindPlain(model, reference);
  if (found == nullptr) found = FindPlain(model, WithoutEscapes(reference));
  if (found == nullptr && last.starts_with(kSourceStem)) {
    found = FindPlain(model, FolderOf(reference) + stem + last.substr(kSourceStem.size()));
  }
  // An OBJ and its library are often renamed together, and the OBJ still has the old name inside.
  if (found == nullptr && ExtensionOf(last) == "mtl") found = FindPlain(model, stem + ".mtl");
  return found;
}

const BundledFile* Bundle::FindPlain(const std::string& model, const std::string& reference) const {
  const std::string path = FolderOf(model) + reference;
  const Parts exact = PartsOf(path);
  const Parts folded = PartsOf(Folded(path));
  const BundledFile* best = nullptr;
  std::tuple<bool, bool, ptrdiff_t, ptrdiff_t> best_likeness;
  for (auto [each, end] = by_last_part_.equal_range(Folded(LastPart(reference))); each != end; ++each) {
    const BundledFile& file = each->second;
    const Parts own = PartsOf(Folded(file.name));
    const ptrdiff_t common =
        std::mismatch(own.rbegin(), own.rend(), folded.rbegin(), folded.rend()).first - own.rbegin();
    const std::tuple likeness(PartsOf(file.name) == exact, file.name == reference, common, -std::ssize(own));
    if (best != nullptr && likeness <= best_likeness) continue;
    best = &file;
    best_likeness = likeness;
  }
  return best;
}

}  // namespace vix::http
