#pragma once

#include <filesystem>
#include <vector>

#include "proto/outputs/plan.h"

namespace vix {

// A folder inside a result's own, such as garments/, is one set of files, and those of an earlier result don't belong.
// This marks the `written` files of such folders, and removes those beside them whose marks show that they have kept
// their names and bytes since, but for `inputs`. Returns what it removed, in order.
//
// A mark is an extended attribute. Where the file system has none, nothing is removed.
std::vector<std::filesystem::path> RemoveLeftovers(const std::vector<OutputFile>& written,
                                                   const std::vector<std::filesystem::path>& inputs);

}  // namespace vix
