#include "client/model_tree.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "platform/file.h"
#include "platform/names.h"
#include "proto/files.h"
#include "proto/model_names.h"

namespace vix {
namespace {

namespace fs = std::filesystem;

constexpr auto kSignatures = std::to_array<std::string_view>({"glTF", "ply\n", "ply\r", "Kaydara FBX"});
constexpr int64_t kLongestSignature = 11;
constexpr auto kTemporaryExtensions = std::to_array<std::string_view>({"tmp", "temp", "partial", "download"});

bool IsHiddenOrTemporary(const fs::path& name) {
  const auto is_temporary = [](const fs::path& path) {
    return std::ranges::count(kTemporaryExtensions, ExtensionOf(path)) > 0;
  };
  const std::string& text = name.native();
  return text.starts_with('.') || text.starts_with('~') || text.ends_with('~') || text == "__MACOSX" ||
         is_temporary(name) || is_temporary(name.stem());
}

bool IsModel(const fs::path& path) {
  if (path.has_extension()) return IsModelName(path);
  const absl::StatusOr<File> file = File::OpenToRead(path);
  std::string start;
  const auto keep = [&](std::string_view chunk) {
    start += chunk;
    return absl::OkStatus();
  };
  return file.ok() && file->Read({0, kLongestSignature}, keep).ok() &&
         std::ranges::any_of(kSignatures, [&](std::string_view signature) { return start.starts_with(signature); });
}

// Keeping an extension can make a new clash, as with a.obj, a.fbx and a.fbx.glb. Case is ignored, since many disks do.
void KeepOutputsApart(std::vector<TreeModel>& models) {
  for (bool changed = true; changed;) {
    changed = false;
    std::map<std::string, int> users;
    for (const TreeModel& model : models) ++users[Folded(model.output_stem)];
    for (TreeModel& model : models) {
      if (model.shares_stem || users[Folded(model.output_stem)] < 2) continue;
      model.output_stem.replace_filename(model.source.filename());
      model.shares_stem = changed = true;
    }
  }
}

}  // namespace

absl::Status CheckTree(const fs::path& folder, const fs::path& output_folder) {
  std::error_code ignored;
  if (!fs::is_directory(folder, ignored))
    return absl::InvalidArgumentError(absl::StrCat(folder.native(), " is not a folder."));
  if (fs::exists(output_folder, ignored) && !fs::is_directory(output_folder, ignored)) {
    return absl::InvalidArgumentError(absl::StrCat("Can't write in ", output_folder.native(), ": it is not a folder."));
  }
  if (Resolved(folder) != Resolved(output_folder)) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat("Results in ", folder.native(),
                                                 " would be taken for models. Give -o another folder, such as ",
                                                 (folder / "out").native(), "."));
}

TreeListing ListTree(const fs::path& folder, const fs::path& output_folder) {
  TreeListing listing;
  for (std::vector<fs::path> pending = {""}; !pending.empty();) {
    const fs::path inside = std::move(pending.back());
    pending.pop_back();
    std::error_code error;
    for (fs::directory_iterator entry(folder / inside, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
      const fs::path name = entry->path().filename();
      if (IsHiddenOrTemporary(name)) continue;
      if (std::error_code gone; entry->is_directory(gone)) {
        if (!entry->is_symlink(gone) && !fs::equivalent(entry->path(), output_folder, gone))
          pending.push_back(inside / name);
      } else if (entry->is_regular_file(gone) && IsModel(entry->path())) {
        listing.models.push_back({.source = entry->path(), .output_stem = output_folder / inside / name.stem()});
      }
    }
    if (error)
      listing.faults.push_back(absl::StrCat("Can't list ", (folder / inside).native(), ": ", error.message(), "."));
  }
  std::ranges::sort(listing.models, {}, &TreeModel::source);
  KeepOutputsApart(listing.models);
  return listing;
}

std::vector<TreeModel> ListModels(const std::vector<fs::path>& files, const fs::path& output_folder) {
  std::vector<TreeModel> models;
  std::set<fs::path> seen;
  for (const fs::path& file : files) {
    if (seen.insert(file.lexically_normal()).second)
      models.push_back({.source = file, .output_stem = output_folder / file.stem()});
  }
  KeepOutputsApart(models);
  return models;
}

}  // namespace vix
