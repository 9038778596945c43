#pragma once

#include <string>
#include <string_view>

namespace vix {

// The name in ModelFiles::referenced of a path as it is written in the file `named_in`, which is empty for the model.
// It is in UTF-8, with no quotes around it, '/' between folders, and no step that leads nowhere.
std::string ReferenceName(std::string_view written, std::string_view named_in = {});

}  // namespace vix
