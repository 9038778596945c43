#pragma once

#include <string_view>

namespace vix {

// The model in format F is the artefact "vix-result.F". The name of a file that goes beside it starts with the same
// stem ("vix-result.mtl"), which the client replaces with the stem of the user's output.
inline constexpr std::string_view kResultStem = "vix-result";

// The one format of a kind that writes several files. Its artefacts' names start with kResultFolder.
inline constexpr std::string_view kFolderFormat = "folder";
inline constexpr std::string_view kResultFolder = "vix-result/";

// Some formats name a file after the model's own, whose name no job sees. In what a scan finds, a file's name that
// starts with this stands for one that starts with the source's stem.
inline constexpr std::string_view kSourceStem = "vix-source";

}  // namespace vix
