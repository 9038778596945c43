#pragma once

#include <string>
#include <vector>

#include "worker/formats/model_files.h"

namespace vix {

// The other files that ReadModel would open for this model: those that it names, and those named by the ones already in
// `files.referenced`, as an OBJ's material libraries name textures. So the scan is repeated until nothing new appears.
//
// They are sorted, distinct, and named as ModelFiles::referenced wants them: from the model's folder, with a URI's
// escapes decoded and '/' between folders. A name may be absolute or climb out of the model's folder.
//
// A model too broken to scan refers to nothing. Reading it gives the cause.
std::vector<std::string> ScanReferences(const ModelFiles& files);

}  // namespace vix
