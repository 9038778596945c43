#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace vix {

// The other files that ReadModel would open for this model: an OBJ's material libraries and a glTF's buffers. They are
// sorted, distinct, and named as ModelFiles::referenced wants them: as the model names them, with a URI's escapes
// decoded and '/' between folders. A name may be absolute or climb out of the model's folder.
//
// A model too broken to scan refers to nothing. Reading it gives the cause.
std::vector<std::string> ScanReferences(std::string_view model);

}  // namespace vix
