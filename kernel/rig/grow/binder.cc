#include "kernel/rig/grow/binder.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <string>

#include "absl/strings/str_format.h"
#include "kernel/rig/grow/scene_edits.h"
#include "kernel/scene/decompose.h"

namespace vix::rig::grow {
namespace {

using Pulls = decltype(Binding::pulls);

constexpr int kMostPulls = 4;
constexpr double kLeastWeight = 1e-4;

// A point is on one bone at that bone's middle, and on two alike at their joint.
void AddPulls(const Hold& hold, int bones, double share, Pulls& pulls) {
  const double place = std::clamp(hold.along - 0.5, 0.0, bones - 1.0);
  const int bone = static_cast<int>(place);
  const double next = place - bone;
  if (share * (1 - next) > kLeastWeight) pulls.push_back({hold.chain, bone, share * (1 - next)});
  if (share * next > kLeastWeight) pulls.push_back({hold.chain, bone + 1, share * next});
}

// Drops the pull that is missed least. Its weight goes to the bones that move most like it: those of its own chain,
// or of the body if it was the body's, or else all.
void DropOne(Pulls& pulls) {
  constexpr double kWithinChain = 0.2;  // Two bones of a chain part far less than two legs or two chains do.
  const auto kin = [&](const Pull& pull) { return std::ranges::count(pulls, pull.chain, &Pull::chain) > 1; };
  const auto least = std::ranges::min_element(
      pulls, {}, [&](const Pull& pull) { return pull.weight * (pull.chain != kNone && kin(pull) ? kWithinChain : 1); });
  const Pull dropped = *least;
  const bool has_kin = kin(dropped);
  pulls.erase(least);
  const auto inherits = [&](const Pull& pull) { return !has_kin || pull.chain == dropped.chain; };
  double total = 0;
  for (const Pull& pull : pulls) total += inherits(pull) ? pull.weight : 0;
  for (Pull& pull : pulls) pull.weight *= inherits(pull) ? 1 + dropped.weight / total : 1;
}

bool IsGrown(const Pull& pull) { return pull.chain != kNone; }

std::vector<Chain> AppendChains(const Plan& plan, std::span<const Binding> bindings, std::vector<Transform>& world,
                                Scene& scene) {
  std::vector<bool> used(plan.chains.size());
  for (const Binding& binding : bindings) {
    for (const Pull& pull : binding.pulls) {
      if (IsGrown(pull)) used[pull.chain] = true;
    }
  }
  std::vector<Chain> chains(plan.chains.size());
  std::map<std::string, int> numbers;
  for (int i = 0; i < chains.size(); ++i) {
    if (!used[i]) continue;
    const PlannedChain& planned = plan.chains[i];
    const std::string stem = std::string(kGrownPrefix) + (planned.kind == ChainClass::kHair ? "hair_" : "skirt_");
    const auto starts_one = [&](const Node& node) { return node.name.starts_with(stem) && node.name.ends_with("_0"); };
    if (!numbers.contains(stem)) numbers[stem] = static_cast<int>(std::ranges::count_if(scene.nodes, starts_one));
    const int number = numbers[stem]++;
    chains[i] = {.kind = planned.kind, .by = Evidence::kGrown, .grown = true};
    int parent = planned.parent;
    for (const Transform& joint : planned.joints) {
      parent =
          AppendNode(absl::StrFormat("%s%02d_%d", stem, number, chains[i].nodes.size()), parent, joint, world, scene);
      chains[i].nodes.push_back(parent);
    }
  }
  return chains;
}

}  // namespace

int Binder::Wearer::SlotOf(int bone) const {
  if (rigid) return 0;
  const auto found = std::ranges::lower_bound(slots, std::array{bone, 0});
  return found != slots.end() && (*found)[0] == bone ? (*found)[1] : kNone;
}

Binder::Binder(const Scene& scene, const Character& character, const Fabric& fabric, const Plan& plan)
    : character_(character), fabric_(fabric), plan_(plan), wearer_of_(fabric.PointCount(), kNone) {
  for (const Surface& surface : character.surfaces) {
    for (int face = surface.first_face; face < surface.first_face + surface.face_count; ++face) {
      for (const int vertex : character.mesh.faces[face]) {
        const auto& holds = plan.holds[fabric.PointOf(vertex)];
        if (holds.empty()) continue;
        const bool first = wearers_.empty() || wearers_.back().node != surface.node;
        if (first) AddWearer(scene, surface);
        Wearer& wearer = wearers_.back();
        const int heaviest = wearer.SlotOf(character.WeightsOf(vertex).front().node);
        const int parent = wearer.SlotOf(plan.chains[holds.front().chain].parent);
        if (first) wearer.grown_rest = wearer.rests[parent != kNone ? parent : std::max(heaviest, 0)];
        if (heaviest != kNone) wearer_of_[vertex] = static_cast<int>(wearers_.size()) - 1;
      }
    }
  }
}

void Binder::AddWearer(const Scene& scene, const Surface& surface) {
  const Skeleton& skeleton = character_.skeleton;
  const Mesh& mesh = scene.meshes[surface.mesh];
  const int skin = scene.nodes[surface.node].skin;
  Wearer wearer{.node = surface.node, .first_vertex = surface.first_vertex};
  for (int set = 0; set < mesh.primitives[surface.primitive].vertex_set; ++set) {
    wearer.first_vertex -= static_cast<int>(mesh.vertex_sets[set].positions.size());
  }
  wearer.rigid = skin == kNone || scene.skins[skin].joints.empty();
  if (wearer.rigid) {
    int bone = surface.node;
    while (!skeleton.joints[bone] && skeleton.parents[bone] != kNone) bone = skeleton.parents[bone];
    wearer.joints = {bone};
    wearer.rests = {skeleton.world[surface.node]};
  } else {
    wearer.joints = scene.skins[skin].joints;
    for (int slot = 0; slot < wearer.joints.size(); ++slot) {
      wearer.rests.push_back(skeleton.world[wearer.joints[slot]] * scene.skins[skin].inverse_bind[slot]);
      wearer.slots.push_back({wearer.joints[slot], slot});
    }
    std::ranges::sort(wearer.slots);
  }
  wearers_.push_back(std::move(wearer));
}

Binding Binder::Bind(int vertex, double freedom) const {
  if (wearer_of_[vertex] == kNone) return {};
  const Wearer& wearer = wearers_[wearer_of_[vertex]];
  Pulls pulls;
  for (const Hold& hold : plan_.holds[fabric_.PointOf(vertex)]) {
    AddPulls(hold, plan_.chains[hold.chain].Bones(), freedom * hold.share, pulls);
  }
  double left = 1, total = 0;
  for (const Pull& pull : pulls) left -= pull.weight;
  Transform before{{}, {}, {}, {}}, after = before;
  for (const BoneWeight& old : character_.WeightsOf(vertex)) {
    AddScaled(before, old.weight, wearer.rests[wearer.SlotOf(old.node)]);
    if (left * old.weight > kLeastWeight) pulls.push_back({kNone, old.node, left * old.weight});
  }
  while (pulls.size() > kMostPulls) DropOne(pulls);
  for (const Pull& pull : pulls) total += pull.weight;
  for (Pull& pull : pulls) {
    pull.weight /= total;
    AddScaled(after, pull.weight, IsGrown(pull) ? wearer.grown_rest : wearer.rests[wearer.SlotOf(pull.bone)]);
  }
  const std::optional<Transform> back = Invert(after);
  if (!back || std::ranges::none_of(pulls, IsGrown)) return {};
  return {pulls, *back * before, wearer.grown_rest.Point(back->Point(character_.mesh.positions[vertex]))};
}

void Binder::Rebind(const Wearer& wearer, std::span<const Binding> bindings, std::span<const Chain> chains,
                    std::span<const Transform> world, Scene& scene) const {
  if (wearer.rigid) SkinToBone(wearer.node, wearer.joints[0], world, scene);
  const int skin = scene.nodes[wearer.node].skin;
  std::vector<int> first_slots(chains.size(), kNone);
  int vertex = wearer.first_vertex;
  Mesh& mesh = OwnMesh(wearer.node, scene);
  for (int set = 0; set < mesh.vertex_sets.size(); ++set) {
    std::vector<Transform> amends(mesh.vertex_sets[set].positions.size());
    for (int own = 0; own < amends.size(); ++own, ++vertex) {
      if (bindings[vertex].pulls.empty()) continue;
      absl::InlinedVector<SlotWeight, kMostPulls> weights;
      for (const Pull& pull : bindings[vertex].pulls) {
        if (IsGrown(pull) && first_slots[pull.chain] == kNone) {
          first_slots[pull.chain] = AppendJoints(skin, chains[pull.chain].nodes, wearer.grown_rest, world, scene);
        }
        weights.push_back(
            {IsGrown(pull) ? first_slots[pull.chain] + pull.bone : wearer.SlotOf(pull.bone), pull.weight});
      }
      SetWeights(own, {weights.data(), weights.size()}, mesh.vertex_sets[set]);
      amends[own] = bindings[vertex].amends;
    }
    MoveVertices(amends, set, mesh);
  }
}

std::vector<Chain> Binder::Apply(std::span<const double> freedom, Scene& scene) const {
  std::vector<Binding> bindings(wearer_of_.size());
  for (int vertex = 0; vertex < bindings.size(); ++vertex)
    bindings[vertex] = Bind(vertex, freedom[fabric_.PointOf(vertex)]);
  std::vector<Transform> world = character_.skeleton.world;
  std::vector<Chain> chains = AppendChains(plan_, bindings, world, scene);
  for (const Wearer& wearer : wearers_) Rebind(wearer, bindings, chains, world, scene);
  std::erase_if(chains, [](const Chain& chain) { return chain.nodes.empty(); });
  return chains;
}

}  // namespace vix::rig::grow
