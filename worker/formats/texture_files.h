// The image files that an OBJ's libraries or a PLY's header name.
#pragma once

#include <map>
#include <string>
#include <utility>

#include "worker/formats/loaded_model.h"
#include "worker/formats/model_files.h"

namespace vix {

// Adds images and textures to a model that has none yet, each once.
class TextureFiles {
 public:
  TextureFiles(const ModelFiles& files, LoadedModel& model) : files_(files), model_(model) {}

  // A file that is missing, or is no image, gives an image without bytes, and a warning.
  int ImageOf(const std::string& name);

  int TextureOf(int image, bool clamped);

 private:
  const ModelFiles& files_;
  LoadedModel& model_;
  std::map<std::string, int> images_;
  std::map<std::pair<int, bool>, int> textures_;
};

}  // namespace vix
