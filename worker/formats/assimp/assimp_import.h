#pragma once

#include <memory>
#include <set>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "worker/formats/model_files.h"

struct aiScene;

namespace vix {

// What assimp knows the model by. It is the protocol's kSourceStem, so the client finds files named after the model.
inline constexpr std::string_view kModelStem = "vix-source";

struct AssimpImport {
  std::shared_ptr<aiScene> scene;  // It has a root. Its indices are not checked.
  std::string format;              // The name of the reader.
};

// Has assimp read `bytes`, with `files.referenced` beside them. `extension` chooses the reader; if it is empty, the
// content does, and then `files.extension`. Each other file that assimp asks for is added to `asked`.
absl::StatusOr<AssimpImport> ImportWithAssimp(const ModelFiles& files, std::string_view bytes, std::string extension,
                                              std::set<std::string>& asked);

}  // namespace vix
