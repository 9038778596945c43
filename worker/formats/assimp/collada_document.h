#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "worker/formats/assimp/conversion.h"
#include "worker/formats/xml.h"

namespace vix {

// A Collada file, for what assimp loses or gets wrong: it names things by their ids, refuses the shapes of a mesh of
// several materials, takes a weight of 0 for 1, and lets a clip drive the wrong shape.
class ColladaDocument {
 public:
  // Takes the morph controllers and their animation out of the document, and shows their targets under kHiddenNode.
  explicit ColladaDocument(pugi::xml_document& document);

  bool WasChanged() const { return !morphs_.empty() || trimmed_; }
  absl::Status CheckNodeTree() const;
  std::vector<std::string> ImageFiles() const;

  // Gives each piece its shapes, from the pieces of the hidden targets.
  void AttachShapes(aiScene& scene, std::vector<std::string>& warnings) const;
  // Between ConvertClips and ConvertMeshes.
  void AddFacts(Conversion& conversion) const;
  // After ConvertMeshes.
  void AddMorphTracks(Conversion& conversion) const;
  // After all that finds nodes by name.
  void Rename(Scene& scene) const;

 private:
  struct Curve {
    std::string clip;
    size_t target;
    Track track;
  };
  struct Morph {
    std::vector<std::string> targets;  // Geometries.
    std::vector<double> weights;
    bool relative = false;
    std::vector<Curve> curves;
  };

  pugi::xml_node Find(std::string_view url) const;
  std::vector<std::string> Words(pugi::xml_node owner, const char* semantic) const;
  std::string NameOf(const std::string& id) const;
  std::string ClipOf(pugi::xml_node animation) const;
  void Trim(pugi::xml_node text);
  void TakeMorphs();
  void TakeMorphChannels(const std::map<std::string, std::string>& base_of_weights);
  void ShowTargets();

  pugi::xml_node root_;
  bool trimmed_ = false;
  std::map<std::string, pugi::xml_node, std::less<>> element_of_id_;
  std::map<std::string, std::vector<pugi::xml_node>, std::less<>> elements_of_kind_;
  std::map<pugi::xml_node, std::string> clip_of_animation_;
  std::map<std::string, Morph> morphs_;  // By the id of the base geometry.
};

}  // namespace vix
