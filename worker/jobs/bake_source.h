// The materials of the model to bake from, read for the baker.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "kernel/bake/maps.h"
#include "kernel/bake/source_look.h"

namespace vix::bake {

inline constexpr const char* kUnlit = "KHR_materials_unlit";
inline constexpr const char* kSpecularGloss = "KHR_materials_pbrSpecularGlossiness";

// Each list has an entry for each of the scene's materials, and a last one for faces with none.
class SourceMaterials {
 public:
  explicit SourceMaterials(const Scene& high);
  SourceMaterials(const SourceMaterials&) = delete;  // The lookups point into it.
  SourceMaterials& operator=(const SourceMaterials&) = delete;

  // The maps that would not be one flat value, as far as can be told without baking them.
  MapOptions Varying() const;

  // How every face looks, in whatever does not vary.
  Look Constant() const;

  // Decodes the images that these maps are made from, and warns of what the result will lack.
  void Decode(const MapOptions& wanted, std::vector<std::string>& warnings);

  std::span<const SourceMaterial> All() const { return materials_; }
  bool ShowsSeveral() const { return shown_.size() > 1; }
  bool Unlit(int material) const { return unlit_[material]; }
  double BrightestEmission() const;

  // Whether some face is bare metal only because its material leaves the factor out.
  bool MetallicByOmission() const;

 private:
  void Add(const Material& material);
  void WarnOfExtensions(std::vector<std::string>& warnings) const;

  const Scene& high_;
  std::vector<SourceMaterial> materials_;
  std::vector<bool> unlit_;
  std::vector<int> shown_;
  bool vertex_colours_ = false;
  std::map<int, Raster> rasters_;  // By image.
};

}  // namespace vix::bake
