#include "worker/formats/assimp/convert_skins.h"

#include <algorithm>

#include "kernel/base/status_macros.h"
#include "worker/formats/wording.h"

namespace vix {
namespace {

bool SamePose(const Transform& a, const Transform& b) {
  constexpr double kRounding = 5e-7;  // A few steps of a float.
  const auto near = [](const Vec3& u, const Vec3& v) { return Distance(u, v) <= kRounding * Length(u); };
  return near(a.x, b.x) && near(a.y, b.y) && near(a.z, b.z) && near(a.origin, b.origin);
}

// Heaviest first, so that vertices with the same weights have the same rows, and an engine that keeps four keeps those.
void SortRows(Influences& influences) {
  std::vector<std::pair<float, int>> row(influences.width);
  for (size_t first = 0; first < influences.weights.size(); first += row.size()) {
    for (size_t i = 0; i < row.size(); ++i) row[i] = {-influences.weights[first + i], influences.joints[first + i]};
    std::ranges::sort(row);
    for (size_t i = 0; i < row.size(); ++i) {
      influences.weights[first + i] = -row[i].first;
      influences.joints[first + i] = row[i].second;
    }
  }
}

}  // namespace

absl::Status SkinConverter::Gather(int node, std::span<const MeshPiece> pieces, std::vector<Binding>& bindings,
                                   std::vector<Weight>& weights) {
  const std::vector<int>& known = conversion_.facts[node].joints;
  int first_vertex = 0;
  for (const MeshPiece& piece : pieces) {
    const aiMesh& source = *piece.source;
    for (unsigned i = 0; source.HasBones() && i < source.mNumBones; ++i) {
      if (source.mBones[i] == nullptr) continue;
      const aiBone& bone = *source.mBones[i];
      const Binding binding{known.size() == source.mNumBones ? known[i] : conversion_.NodeNamed(bone.mName),
                            FromAssimp(bone.mOffsetMatrix)};
      if (binding.node == kNone || !IsFinite(binding.inverse_bind)) {
        if (bone.mNumWeights > 0) lost_bones_.insert(bone.mName.C_Str());
        continue;
      }
      for (const aiVertexWeight& weight : std::span(bone.mWeights, bone.mWeights == nullptr ? 0 : bone.mNumWeights)) {
        if (weight.mVertexId >= source.mNumVertices) {
          return FaultAt("bone " + Quoted(bone.mName.C_Str()), "it holds a vertex that its mesh does not have");
        }
        if (!InRange(weight.mWeight) || weight.mWeight <= 0) continue;
        weights.push_back(
            {first_vertex + static_cast<int>(weight.mVertexId), static_cast<int>(bindings.size()), weight.mWeight});
      }
      bindings.push_back(binding);
    }
    first_vertex += static_cast<int>(source.mNumVertices);
  }
  return absl::OkStatus();
}

int SkinConverter::SkinFor(std::span<const Binding> bindings) {
  std::vector<Skin>& skins = conversion_.scene.skins;
  // Only each joint's first and latest skins are tried, so that many skins on one skeleton cost no quadratic time.
  std::set<int> candidates;
  for (const Binding& binding : bindings) {
    const std::map<int, int>& users = joint_of_[binding.node];
    if (!users.empty()) candidates.insert({users.begin()->first, users.rbegin()->first});
  }
  for (const int skin : candidates) {
    const auto agrees = [&](const Binding& binding) {
      const std::map<int, int>& users = joint_of_[binding.node];
      const auto joint = users.find(skin);
      return joint == users.end() || SamePose(skins[skin].inverse_bind[joint->second], binding.inverse_bind);
    };
    if (std::ranges::all_of(bindings, agrees)) return skin;
  }
  skins.emplace_back();
  return static_cast<int>(skins.size()) - 1;
}

int SkinConverter::JointFor(int skin, Binding binding) {
  Skin& into = conversion_.scene.skins[skin];
  const std::map<int, int>& users = joint_of_[binding.node];
  if (const auto joint = users.find(skin); joint != users.end()) {
    if (SamePose(into.inverse_bind[joint->second], binding.inverse_bind)) return joint->second;
    binding.node = conversion_.AddChild(binding.node, "_bind");  // A skin lists a node once.
  }
  into.joints.push_back(binding.node);
  into.inverse_bind.push_back(binding.inverse_bind);
  return joint_of_[binding.node][skin] = static_cast<int>(into.joints.size()) - 1;
}

absl::Status SkinConverter::Bind(int node, std::span<const std::vector<MeshPiece>> groups, Mesh& mesh) {
  std::vector<Binding> bindings;
  std::vector<std::vector<Weight>> weights(groups.size());
  for (size_t i = 0; i < groups.size(); ++i) VIX_RETURN_IF_ERROR(Gather(node, groups[i], bindings, weights[i]));
  if (std::ranges::all_of(weights, [](const std::vector<Weight>& some) { return some.empty(); }))
    return absl::OkStatus();

  const int skin = conversion_.scene.nodes[node].skin = SkinFor(bindings);
  std::vector<int> joints;
  for (const Binding& binding : bindings) joints.push_back(JointFor(skin, binding));

  for (size_t i = 0; i < groups.size(); ++i) {
    std::vector<int> counts(mesh.vertex_sets[i].positions.size());
    for (const Weight& weight : weights[i]) ++counts[weight.vertex];
    Influences& influences = mesh.vertex_sets[i].influences;
    const size_t width = influences.width = std::max(1, std::ranges::max(counts));
    influences.joints.resize(counts.size() * width);
    influences.weights.resize(counts.size() * width);
    for (const Weight& weight : weights[i]) {
      const size_t slot = weight.vertex * width + --counts[weight.vertex];
      influences.joints[slot] = joints[weight.binding];
      influences.weights[slot] = weight.weight;
    }
    SortRows(influences);
  }
  return absl::OkStatus();
}

}  // namespace vix
