#pragma once

#include <assimp/scene.h>

#include <map>
#include <optional>
#include <set>
#include <string>

#include "kernel/image/raster.h"
#include "kernel/scene/scene.h"
#include "worker/formats/model_files.h"

namespace vix {

// The image that the scene holds for that path, or null.
const aiTexture* EmbeddedTexture(const aiScene& source, const std::string& path);

// Adds images, samplers and textures to a scene as its materials ask for them, each once.
class TextureLibrary {
 public:
  TextureLibrary(const aiScene& source, const ModelFiles& files, Scene& scene, std::vector<std::string>& warnings)
      : source_(source), files_(files), scene_(scene), warnings_(warnings) {}

  // With its bytes untouched. One that is missing has none, and is named in a warning.
  int ImageAt(const std::string& path);
  int TextureOf(int image, const Sampler& sampler);

  // False, with a warning, if it is neither in the model nor among its files.
  bool Has(const std::string& path);
  // Nothing if it is missing or cannot be decoded.
  std::optional<Raster> Pixels(const std::string& path);

  // An image made from others, which `recipe` names. `make` returns nothing if it cannot be made, and this kNone.
  template <typename Make>
  int MadeImage(const std::string& recipe, const std::string& name, const Make& make) {
    if (const auto found = made_.find(recipe); found != made_.end()) return found->second;
    const std::optional<Raster> raster = make();
    return made_[recipe] = raster ? AddPng(name, *raster) : kNone;
  }

 private:
  std::string Bytes(const std::string& path) const;
  int AddPng(const std::string& name, const Raster& raster);

  const aiScene& source_;
  const ModelFiles& files_;
  Scene& scene_;
  std::vector<std::string>& warnings_;
  std::map<std::string, int> image_of_path_, made_;
  std::map<std::pair<WrapMode, WrapMode>, int> samplers_;
  std::map<std::pair<int, int>, int> textures_;
  std::set<std::string> missing_;
};

// "wood", for "C:\maps\wood.png".
std::string StemOf(const std::string& path);

}  // namespace vix
