#include "worker/formats/assimp/collada_document.h"

#include <assimp/CreateAnimMesh.h>

#include <algorithm>
#include <cstring>

#include "absl/strings/str_split.h"
#include "kernel/scene/pose.h"
#include "worker/formats/assimp/tracks.h"
#include "worker/formats/assimp/tree_limits.h"
#include "worker/formats/text_cursor.h"

namespace vix {
namespace {

std::string IdIn(std::string_view url) { return std::string(url.starts_with('#') ? url.substr(1) : url); }

template <typename Number>
std::vector<Number> Numbers(const std::vector<std::string>& words) {
  std::vector<Number> numbers;
  for (const std::string& word : words) numbers.push_back(static_cast<Number>(ParseNumber(word).value_or(0)));
  return numbers;
}

// Without recursion, in the file's order.
pugi::xml_node Next(pugi::xml_node node) {
  if (node.first_child()) return node.first_child();
  while (node && !node.next_sibling()) node = node.parent();
  return node.next_sibling();
}

// Each geometry's pieces in their order, once for each way that it is shown.
std::map<std::string, std::vector<std::vector<aiMesh*>>> PiecesByGeometry(const aiScene& scene) {
  std::map<std::string, std::vector<std::vector<aiMesh*>>> all;
  for (std::vector<const aiNode*> pending = {scene.mRootNode}; !pending.empty();) {
    const aiNode& node = *pending.back();
    pending.pop_back();
    pending.insert(pending.end(), node.mChildren, node.mChildren + node.mNumChildren);
    std::map<std::string, std::vector<aiMesh*>> own;
    for (const unsigned i : std::span(node.mMeshes, node.mNumMeshes))
      own[scene.mMeshes[i]->mName.C_Str()].push_back(scene.mMeshes[i]);
    for (auto& [id, pieces] : own) all[id].push_back(std::move(pieces));
  }
  return all;
}

// Null if the target does not fit.
aiAnimMesh* ShapeFrom(const aiMesh& base, const aiMesh* target, bool relative) {
  if (target == nullptr || target->mNumVertices != base.mNumVertices) return nullptr;
  aiAnimMesh* const shape = Assimp::aiCreateAnimMesh(target, true, base.HasNormals() && !relative, false, false, false);
  for (unsigned i = 0; relative && i < base.mNumVertices; ++i) shape->mVertices[i] += base.mVertices[i];
  return shape;
}

// A file that names no clips has one timeline, which assimp splits by element.
void MergeClips(std::vector<Clip>& clips) {
  std::set<std::pair<int, Property>> driven;
  for (const Clip& clip : clips) {
    for (const Track& track : clip.tracks) {
      if (!driven.emplace(track.node, track.property).second) return;
    }
  }
  if (clips.empty() || (clips.size() == 1 && !clips[0].name.empty() && !clips[0].name.starts_with("combinedAnim_")))
    return;
  Clip whole{.name = "Animation"};
  for (Clip& clip : clips) std::ranges::move(clip.tracks, std::back_inserter(whole.tracks));
  clips = {std::move(whole)};
}

}  // namespace

ColladaDocument::ColladaDocument(pugi::xml_document& document) : root_(document.document_element()) {
  for (const char* kind :
       {"morph", "skin", "channel", "image", "instance_controller", "instance_animation", "sampler"}) {
    elements_of_kind_[kind];
  }
  for (pugi::xml_node node = root_; node; node = Next(node)) {
    if (node.type() == pugi::node_pcdata) Trim(node);
    if (const pugi::xml_attribute id = node.attribute("id")) element_of_id_.emplace(id.value(), node);
    if (const auto kind = elements_of_kind_.find(node.name()); kind != elements_of_kind_.end())
      kind->second.push_back(node);
  }
  for (const pugi::xml_node use : elements_of_kind_.at("instance_animation")) {
    const pugi::xml_node clip = use.parent();
    clip_of_animation_[Find(use.attribute("url").value())] =
        clip.attribute("name").as_string(clip.attribute("id").value());
  }
  TakeMorphs();
}

// assimp takes blanks before a number for a fault, except in an array.
void ColladaDocument::Trim(pugi::xml_node text) {
  const std::string_view element = text.parent().name();
  const size_t blanks = std::strspn(text.value(), " \t\r\n");
  if (blanks == 0 || element == "p" || element.ends_with("_array")) return;
  text.set_value(std::string(text.value() + blanks).c_str());
  trimmed_ = true;
}

pugi::xml_node ColladaDocument::Find(std::string_view url) const {
  const auto found = element_of_id_.find(IdIn(url));
  return found == element_of_id_.end() ? pugi::xml_node() : found->second;
}

// Of the array behind one of the owner's inputs.
std::vector<std::string> ColladaDocument::Words(pugi::xml_node owner, const char* semantic) const {
  const pugi::xml_node source =
      Find(owner.find_child_by_attribute("input", "semantic", semantic).attribute("source").value());
  const pugi::xml_node array =
      source.find_child([](pugi::xml_node n) { return std::string_view(n.name()).ends_with("_array"); });
  return absl::StrSplit(array.child_value(), absl::ByAnyChar(" \t\r\n"), absl::SkipEmpty());
}

std::string ColladaDocument::NameOf(const std::string& id) const {
  const std::string name = Find(id).attribute("name").value();
  return !name.empty() ? name : id.starts_with("$ColladaAutoName$") ? "" : id;
}

std::string ColladaDocument::ClipOf(pugi::xml_node animation) const {
  for (; animation; animation = animation.parent()) {
    if (const auto clip = clip_of_animation_.find(animation); clip != clip_of_animation_.end()) return clip->second;
  }
  return "";
}

void ColladaDocument::TakeMorphs() {
  std::map<std::string, std::string> base_of_controller, base_of_weights;
  for (const pugi::xml_node element : elements_of_kind_.at("morph")) {
    const std::string base = IdIn(element.attribute("source").value());
    const pugi::xml_node targets = element.child("targets");
    Morph& morph = morphs_[base] = {.targets = Words(targets, "MORPH_TARGET"),
                                    .weights = Numbers<double>(Words(targets, "MORPH_WEIGHT")),
                                    .relative = element.attribute("method").value() == std::string_view("RELATIVE")};
    morph.weights.resize(morph.targets.size());
    base_of_controller[element.parent().attribute("id").value()] = base;
    const pugi::xml_node weights = targets.find_child_by_attribute("input", "semantic", "MORPH_WEIGHT");
    base_of_weights[IdIn(weights.attribute("source").value())] = base;
  }
  if (morphs_.empty()) return;
  for (const auto& [kind, name] : {std::pair("skin", "source"), std::pair("instance_controller", "url")}) {
    for (const pugi::xml_node user : elements_of_kind_.at(kind)) {
      const auto base = base_of_controller.find(IdIn(user.attribute(name).value()));
      if (base != base_of_controller.end()) user.attribute(name).set_value(("#" + base->second).c_str());
    }
  }
  // Renaming hides an element from assimp, and leaves the handles to it good.
  for (const pugi::xml_node element : elements_of_kind_.at("morph")) element.parent().set_name("extra");
  TakeMorphChannels(base_of_weights);
  ShowTargets();
}

// Such a channel's target is "WEIGHTS(2)", perhaps after its controller and a slash.
void ColladaDocument::TakeMorphChannels(const std::map<std::string, std::string>& base_of_weights) {
  for (pugi::xml_node channel : elements_of_kind_.at("channel")) {
    const std::string_view address = channel.attribute("target").value();
    const std::vector<std::string> parts =
        absl::StrSplit(std::string(address.substr(address.rfind('/') + 1)), absl::ByAnyChar("()"));
    const auto base = base_of_weights.find(parts[0]);
    if (base == base_of_weights.end()) continue;
    Morph& morph = morphs_.at(base->second);
    const pugi::xml_node sampler = Find(channel.attribute("source").value());
    const std::vector<double> times = Numbers<double>(Words(sampler, "INPUT")),
                              values = Numbers<double>(Words(sampler, "OUTPUT"));
    const size_t first = parts.size() > 1 ? ParseInteger(parts[1]).value_or(0) : 0;
    const size_t width = times.empty() ? 0 : values.size() / times.size();
    for (size_t i = 0; i < width && first < morph.targets.size() && first + i < morph.targets.size(); ++i) {
      TrackBuilder builder(kNone, Property::kMorphWeights);
      for (size_t key = 0; key < times.size(); ++key) builder.Add(times[key], {values[key * width + i]});
      Clip one;
      std::move(builder).AddTo(one);
      for (Track& track : one.tracks) morph.curves.push_back({ClipOf(channel), first + i, std::move(track)});
    }
    channel.set_name("extra");
  }
}

void ColladaDocument::ShowTargets() {
  pugi::xml_node hidden =
      Find(root_.child("scene").child("instance_visual_scene").attribute("url").value()).append_child("node");
  hidden.append_attribute("id").set_value(std::string(kHiddenNode).c_str());
  for (const auto& [base, morph] : morphs_) {
    for (const std::string& target : morph.targets) {
      hidden.append_child("node")
          .append_child("instance_geometry")
          .append_attribute("url")
          .set_value(("#" + target).c_str());
    }
  }
}

absl::Status ColladaDocument::CheckNodeTree() const {
  const pugi::xml_node scene = Find(root_.child("scene").child("instance_visual_scene").attribute("url").value());
  return CheckTree(scene, [&](pugi::xml_node node) {
    std::vector<pugi::xml_node> children;
    for (const pugi::xml_node child : node.children("node")) children.push_back(child);
    for (const pugi::xml_node use : node.children("instance_node"))
      children.push_back(Find(use.attribute("url").value()));
    return children;
  });
}

// Spelled as assimp spells them in materials.
std::vector<std::string> ColladaDocument::ImageFiles() const {
  std::vector<std::string> files;
  for (const pugi::xml_node image : elements_of_kind_.at("image")) {
    const pugi::xml_node from = image.child("init_from");
    std::string_view uri = from.child("ref") ? from.child_value("ref") : from.child_value();
    if (uri.starts_with("file://")) uri.remove_prefix(7);
    if (uri.size() > 2 && uri[0] == '/' && uri[2] == ':') uri.remove_prefix(1);
    files.push_back(WithoutUriEscapes(uri));
  }
  return files;
}

void ColladaDocument::AttachShapes(aiScene& scene, std::vector<std::string>& warnings) const {
  if (morphs_.empty()) return;
  auto pieces_of = PiecesByGeometry(scene);
  std::set<std::string> misfits;
  const auto attach = [&](aiMesh& base, size_t piece, const Morph& morph) {
    base.mAnimMeshes = new aiAnimMesh*[morph.targets.size()];  // The scene owns them.
    for (const std::string& id : morph.targets) {
      const auto& shown = pieces_of[id];
      aiAnimMesh* shape =
          ShapeFrom(base, shown.empty() || piece >= shown[0].size() ? nullptr : shown[0][piece], morph.relative);
      if (shape == nullptr) misfits.insert(NameOf(id));
      if (shape == nullptr) shape = new aiAnimMesh;
      shape->mName.Set(NameOf(id));
      base.mAnimMeshes[base.mNumAnimMeshes++] = shape;
    }
  };
  for (const auto& [base, morph] : morphs_) {
    for (const std::vector<aiMesh*>& pieces : pieces_of[base]) {
      for (size_t i = 0; i < pieces.size() && !morph.targets.empty(); ++i) {
        if (pieces[i]->mAnimMeshes == nullptr) attach(*pieces[i], i, morph);
      }
    }
  }
  WarnOf("These shapes do not fit their meshes, and now move nothing", misfits, warnings);
}

void ColladaDocument::AddFacts(Conversion& conversion) const {
  for (size_t node = 0; node < conversion.origins.size(); ++node) {
    const aiNode& origin = *conversion.origins[node];
    if (origin.mNumMeshes == 0) continue;
    const auto morph = morphs_.find(conversion.source.mMeshes[origin.mMeshes[0]]->mName.C_Str());
    if (morph != morphs_.end()) conversion.facts[node].morph_weights = morph->second.weights;
  }
  if (clip_of_animation_.empty()) MergeClips(conversion.scene.clips);
  std::set<std::string> kinds;
  for (const pugi::xml_node sampler : elements_of_kind_.at("sampler")) {
    for (const std::string& kind : Words(sampler, "INTERPOLATION")) {
      if (kind != "LINEAR") kinds.insert(kind);
    }
  }
  conversion.Warn("Clips now run straight from key to key. To keep their curves, export them sampled. They had", kinds);
}

void ColladaDocument::AddMorphTracks(Conversion& conversion) const {
  Scene& scene = conversion.scene;
  for (int node = 0; node < scene.nodes.size(); ++node) {
    if (scene.nodes[node].mesh == kNone) continue;
    const Mesh& mesh = scene.meshes[scene.nodes[node].mesh];
    const auto morph = morphs_.find(mesh.name);
    if (morph == morphs_.end() || morph->second.weights.size() != mesh.morph_weights.size()) continue;
    std::map<std::string, std::set<float>> times_of_clip;
    for (const Curve& curve : morph->second.curves)
      times_of_clip[curve.clip].insert(curve.track.times.begin(), curve.track.times.end());
    for (const auto& [name, times] : times_of_clip) {
      TrackBuilder track(node, Property::kMorphWeights);
      for (const float time : times) {
        std::vector<double> weights = mesh.morph_weights;
        for (const Curve& curve : morph->second.curves) {
          if (curve.clip == name) weights[curve.target] = Sample(curve.track, time)[0];
        }
        track.Add(time, weights);
      }
      auto clip = clip_of_animation_.empty() ? scene.clips.begin() : std::ranges::find(scene.clips, name, &Clip::name);
      if (clip == scene.clips.end()) clip = scene.clips.insert(clip, {.name = name.empty() ? "Animation" : name});
      std::move(track).AddTo(*clip);
    }
  }
}

void ColladaDocument::Rename(Scene& scene) const {
  for (Node& node : scene.nodes) node.name = NameOf(node.name);
  for (Mesh& mesh : scene.meshes) mesh.name = NameOf(mesh.name);
}

}  // namespace vix
