// Finds the models in a tree of folders, and where each one's result goes.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace vix {

struct TreeModel {
  std::filesystem::path source;
  std::filesystem::path output_stem;  // Add a dot and a format.
  bool shares_stem = false;           // With another model, so its output keeps its extension: chair.fbx.glb.
};

struct TreeListing {
  std::vector<TreeModel> models;    // Sorted by their paths.
  std::vector<std::string> faults;  // A sentence for each subfolder that could not be listed.
};

// Fails with kInvalidArgument unless `folder` is one, and its results can be told from its models.
absl::Status CheckTree(const std::filesystem::path& folder, const std::filesystem::path& output_folder);

// A model is known by its extension, or by its first bytes if it has none. This passes over `output_folder`, links to
// folders, and whatever is hidden or temporary.
TreeListing ListTree(const std::filesystem::path& folder, const std::filesystem::path& output_folder);

// Models that are named one by one. Each result goes straight into `output_folder`; a repeated name counts once.
std::vector<TreeModel> ListModels(const std::vector<std::filesystem::path>& files,
                                  const std::filesystem::path& output_folder);

}  // namespace vix
