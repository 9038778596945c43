#include "client/references.h"

#include <algorithm>
#include <array>
#include <climits>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "platform/file.h"
#include "platform/names.h"
#include "proto/artefact_names.h"

namespace vix {
namespace {

namespace fs = std::filesystem;

constexpr auto kUsualFolders = std::to_array({"textures", "texture", "tex", "maps", "images", "materials"});
// Of a longer path, only the end is tried in other places.
constexpr ptrdiff_t kMostTrailingParts = 16;

fs::path AsPath(std::string name) {
  std::ranges::replace(name, '\\', '/');
  if (absl::StartsWithIgnoreCase(name, "file:")) name.erase(0, name.compare(5, 2, "//") == 0 ? 7 : 5);
  return name;
}

bool IsFile(const fs::path& path) {
  std::error_code absent;
  return fs::is_regular_file(path, absent);
}

}  // namespace

bool MayBeSent(const fs::path& file, const fs::path& folder, const Roots& roots) {
  std::error_code error;
  const fs::path real = fs::canonical(file, error);
  return !error && (IsInside(real, folder) ||
                    std::ranges::any_of(roots, [&](const fs::path& root) { return IsInside(real, root); }));
}

std::string HowToAllow(const fs::path& file) {
  return absl::StrCat("It is outside the model's folder; --root '", Resolved(file).parent_path().native(),
                      "' would allow it.");
}

ReferenceFinder::ReferenceFinder(const fs::path& model, Roots roots, Spellings& spellings)
    : folder_(Resolved(model.parent_path())),
      model_(folder_ / model.filename()),
      roots_(std::move(roots)),
      spellings_(spellings) {}

Reference ReferenceFinder::Find(const std::string& name) const {
  if (name.empty() || name.size() >= PATH_MAX || name.find('\0') != std::string::npos) return {};
  fs::path path = AsPath(name);
  // A reader's guess at a sibling's name, which the model itself never made.
  const bool is_guess = path.filename().native().starts_with(kSourceStem);
  if (is_guess) path.replace_filename(model_.stem().native() + path.filename().native().substr(kSourceStem.size()));

  std::optional<fs::path> named = spellings_.Find(folder_, path);
  const fs::path unescaped = WithoutEscapes(path);
  if (!named && unescaped != path) named = spellings_.Find(folder_, unescaped);
  if (named && IsFile(*named) && MayBeSent(*named, folder_, roots_)) {
    if (is_guess || *named == folder_ / path || *named == folder_ / unescaped) return {.file = *named};
    return {.file = *named, .remark = absl::StrCat("which was found as ", Shown(*named), ".")};
  }
  if (is_guess) return {};

  Reference found = FindStandIn(path, named && IsFile(*named) ? *named : fs::path());
  if (found.file.empty() && unescaped != path) found = FindStandIn(unescaped, found.left_out);
  if (named && found.remark.empty()) found.remark = "which was left out. It is a folder, a pipe or a device.";
  return found;
}

// The likeliest first.
std::vector<fs::path> ReferenceFinder::PlacesToTry(const fs::path& path) const {
  std::vector<fs::path> tails;
  for (auto part = path.end(); part != path.begin() && std::ssize(tails) < kMostTrailingParts;) {
    if (*--part == ".." || part->empty() || part->has_root_directory()) break;
    tails.insert(tails.begin(), tails.empty() ? *part : *part / tails.front());
  }
  if (tails.empty()) return {};
  const fs::path file = tails.back();
  const std::string stem = model_.stem();

  std::vector<fs::path> places = tails;
  for (const std::string& own : {stem + ".fbm", stem, stem + "_textures"}) places.push_back(own / file);
  for (const char* usual : kUsualFolders) places.push_back(usual / file);
  // A library in a subfolder may have its images beside it, or in a subfolder of its own.
  if (const fs::path& whole = tails.front(); whole.has_parent_path()) {
    places.push_back(*whole.begin() / file);
    places.push_back(*whole.begin() / "textures" / file);
  }
  // Model stores ship source/NAME.fbx with textures/ beside source/.
  places.push_back("../textures" / file);
  for (const fs::path& root : roots_) {
    for (const fs::path& tail : tails) places.push_back(root.lexically_relative(folder_) / tail);
  }
  // An OBJ and its library are often renamed together, and the OBJ still has the old name inside.
  if (absl::EqualsIgnoreCase(file.extension().native(), ".mtl")) places.emplace_back(stem + ".mtl");
  return places;
}

Reference ReferenceFinder::FindStandIn(const fs::path& path, fs::path left_out) const {
  const bool is_there = !left_out.empty();
  for (const fs::path& place : PlacesToTry(path)) {
    const std::optional<fs::path> file = spellings_.Find(folder_, place);
    if (!file || !IsFile(*file) || *file == model_) continue;
    if (!MayBeSent(*file, folder_, roots_)) {
      if (left_out.empty()) left_out = *file;
      continue;
    }
    const std::string why = is_there ? "which was left out. " + HowToAllow(left_out) : "which is not there.";
    return {
        .file = *file, .left_out = left_out, .remark = absl::StrCat(why, " ", Shown(*file), " was sent in its place.")};
  }
  if (left_out.empty()) return {};
  const std::string why =
      is_there ? "which was left out. " : absl::StrCat("which may be ", Shown(left_out), ". That was left out. ");
  return {.left_out = left_out, .remark = why + HowToAllow(left_out)};
}

std::string ReferenceFinder::Shown(const fs::path& file) const {
  return file.lexically_normal().lexically_relative(folder_);
}

}  // namespace vix
