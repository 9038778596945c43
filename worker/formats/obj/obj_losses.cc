#include "worker/formats/obj/obj_losses.h"

#include <algorithm>
#include <set>

#include "absl/strings/str_join.h"
#include "worker/formats/obj/obj_extras.h"
#include "worker/formats/wording.h"

namespace vix {
namespace {

class LossFinder {
 public:
  explicit LossFinder(const Scene& scene) : scene_(scene) {}

  std::vector<std::string> Find() && {
    InNodes();
    Count(std::ssize(scene_.skins), "skin", "skins");
    Count(std::ssize(scene_.clips), "animation clip", "animation clips");
    for (const Mesh& mesh : scene_.meshes) InMesh(mesh);
    for (const Material& material : scene_.materials) InMaterial(material);
    for (const Texture& texture : scene_.textures) InAnnex(texture.annex);
    for (const Image& image : scene_.images) InAnnex(image.annex);
    for (const Sampler& sampler : scene_.samplers) InSampler(sampler);
    Note(scene_.distance_field.has_value(), "the distance field");
    InAnnex(scene_.annex);
    List(attributes_, "the vertex attribute ", "the vertex attributes ");
    List(extensions_, "the glTF data ", "the glTF data ");
    return std::move(losses_);
  }

 private:
  void Note(bool lost, const std::string& what) {
    if (lost && std::ranges::find(losses_, what) == losses_.end()) losses_.push_back(what);
  }

  void Count(int64_t count, const char* one, const char* many) { Note(count > 0, Counted(count, one, many)); }

  void List(const std::set<std::string>& names, const char* one, const char* many) {
    constexpr size_t kMostNamed = 12;
    const auto end = std::next(names.begin(), static_cast<int>(std::min(names.size(), kMostNamed)));
    Note(!names.empty(), (names.size() == 1 ? one : many) + absl::StrJoin(names.begin(), end, ", ") +
                             (end == names.end() ? "" : " and more"));
  }

  void InNodes() {
    std::vector<int> uses(scene_.meshes.size());
    for (const int index : ShownNodes(scene_)) {
      const Node& node = scene_.nodes[index];
      Note(!node.children.empty() || node.mesh == kNone, "the node hierarchy");
      Note(node.transform != Transform(), "node transforms (applied to the vertices)");
      Note(node.mesh != kNone && ++uses[node.mesh] > 1, "instances (written as copies)");
      Note(!node.lower_levels.empty(), "levels of detail");
      for (const LowerLevel& level : node.lower_levels) {
        if (const int mesh = scene_.nodes[level.node].mesh; mesh != kNone) uses[mesh] = std::max(uses[mesh], 1);
      }
      InAnnex(node.annex);
    }
    Count(std::ranges::count(uses, 0), "mesh that the scene does not show", "meshes that the scene does not show");
  }

  void InMesh(const Mesh& mesh) {
    Note(!mesh.morph_weights.empty(), "morph targets");
    Note(mesh.meshlets.has_value(), "meshlets");
    InAnnex(mesh.annex);
    for (const VertexSet& set : mesh.vertex_sets) InAttributes(set.attributes);
    for (const Primitive& primitive : mesh.primitives) {
      InAttributes(primitive.corner_attributes);
      InAnnex(primitive.annex);
    }
  }

  void InAttributes(std::span<const Attribute> attributes) {
    for (const Attribute& attribute : attributes) {
      const std::string& name = attribute.name;
      if (name != kColours && name != kNormals && name != kTextureCoordinates) attributes_.insert(name);
      if (name != kColours || attribute.width != 4) continue;
      bool opaque = true;
      for (size_t i = 3; i < attribute.values.size(); i += 4) opaque = opaque && attribute.values[i] == 1;
      Note(!opaque, "the alpha of vertex colours");
    }
  }

  void InMaterial(const Material& material) {
    Note(material.double_sided, "that a material is double-sided");
    Note(material.alpha_mode == AlphaMode::kMask, "alpha cut-offs");
    Note(material.occlusion_map.texture != kNone, "occlusion maps");
    InAnnex(material.annex);
    for (const TextureUse* use :
         {&material.base_colour_map, &material.metallic_roughness_map, &material.normal_map, &material.emission_map}) {
      if (use->texture == kNone) continue;
      Note(use->coordinates != 0, "a texture's choice of coordinate set");
      Note(use->transform && use->transform->rotation != 0, "the rotation of textures");
      InAnnex(use->annex);
    }
  }

  void InSampler(const Sampler& sampler) {
    constexpr int kNearest = 9728;
    Note(sampler.wrap_u != sampler.wrap_v || sampler.wrap_u == WrapMode::kMirror,
         "mirrored or one-way texture wrapping");
    Note(sampler.magnify == kNearest, "nearest-texel filtering");
  }

  void InAnnex(const Annex& annex) {
    for (const std::string& content : OtherContents(annex)) {
      if (content.starts_with("VRM")) {
        Note(true, "VRM data");
      } else if (content == "extras") {
        Note(true, "extras");
      } else if (content == "scenes") {
        Note(true, "other scenes");
      } else if (content == "copyright") {
        Note(true, "the copyright notice");
      } else if (content == "camera" || content == "cameras") {
        Note(true, "cameras");
      } else if (content == "KHR_lights_punctual") {
        Note(true, "lights");
      } else if (!content.starts_with("extensions")) {
        extensions_.insert(content);
      }
    }
  }

  const Scene& scene_;
  std::vector<std::string> losses_;
  std::set<std::string> attributes_, extensions_;
};

}  // namespace

std::vector<std::string> ObjLosses(const Scene& scene) { return LossFinder(scene).Find(); }

}  // namespace vix
