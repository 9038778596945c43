#include "kernel/rig/roles/bones.h"

#include <algorithm>
#include <utility>

#include "kernel/rig/skeletons.h"

namespace vix::rig::roles {
namespace {

void Add(Flesh& sum, const Flesh& part) {
  sum.area += part.area;
  sum.rigid += part.rigid;
  sum.moment += part.moment;
}

std::vector<Flesh> FleshOfNodes(const Character& character) {
  constexpr float kWhole = 0.98F;
  const TriangleMesh& mesh = character.mesh;
  std::vector<double> areas(mesh.positions.size());
  for (const auto& face : mesh.faces) {
    const double area = Length(AreaVector(mesh.positions[face[0]], mesh.positions[face[1]], mesh.positions[face[2]]));
    for (const int vertex : face) areas[vertex] += area / 3;
  }
  std::vector<Flesh> flesh(character.skeleton.parents.size());
  for (int vertex = 0; vertex < areas.size(); ++vertex) {
    for (const auto& [node, weight] : character.WeightsOf(vertex)) {
      const double area = areas[vertex] * weight;
      Add(flesh[node], {.area = area, .rigid = weight > kWhole ? area : 0, .moment = area * mesh.positions[vertex]});
    }
  }
  return flesh;
}

// One skeleton with the nodes above it. Props lose their flesh: a staff is no part of an arm. True if there were more.
bool TakeSkeleton(const Scene& scene, const Skeleton& skeleton, int wanted, std::vector<Flesh>& flesh,
                  std::vector<bool>& taken) {
  const std::vector<int> numbers = SkeletonNumbers(scene, skeleton);
  std::vector<std::pair<double, int>> sizes(numbers.size());
  for (const int node : skeleton.order) {
    if (!skeleton.joints[node]) continue;
    sizes[numbers[node]].first += flesh[node].area;
    ++sizes[numbers[node]].second;
  }
  const auto rank = [](const std::pair<double, int>& size) {
    return std::pair(size.second >= kFewestJointsOfBody, size);
  };
  int chosen = static_cast<int>(std::ranges::max_element(sizes, {}, rank) - sizes.begin());
  if (wanted != kNone && numbers[wanted] != kNone) chosen = numbers[wanted];
  // Where each piece of a body has a skin of its own, no skin is the skeleton.
  const bool pieces = sizes[chosen].second < kFewestJointsOfBody;
  for (size_t place = skeleton.order.size(); place-- > 0;) {
    const int node = skeleton.order[place];
    const bool member = pieces ? numbers[node] != kNone : numbers[node] == chosen;
    if (member && (skeleton.joints[node] || scene.nodes[node].mesh == kNone)) taken[node] = true;
    if (!member || !skeleton.joints[node]) flesh[node] = {};
    if (taken[node] && skeleton.parents[node] != kNone) taken[skeleton.parents[node]] = true;
  }
  return std::ranges::count_if(sizes, [](const auto& size) { return size.second >= kFewestJointsOfBody; }) > 1;
}

// In a tree of rigid parts, a mesh often hangs below the empty node that turns it.
void TakeParts(const Scene& scene, const Skeleton& skeleton, std::vector<Flesh>& flesh, std::vector<bool>& taken) {
  constexpr int kMostChildren = 8;  // With more, the node is a group.
  for (const int node : ShownNodes(scene)) {
    const int parent = skeleton.parents[node];
    const bool hangs = scene.nodes[node].mesh != kNone && scene.nodes[node].children.empty() && parent != kNone &&
                       scene.nodes[parent].mesh == kNone && scene.nodes[parent].children.size() <= kMostChildren;
    taken[node] = !hangs;
    if (hangs) Add(flesh[parent], std::exchange(flesh[node], {}));
  }
}

// A file of clips has no surface. Each bone then stands for a stick to each of its children.
void AddSticks(std::span<const int> all, std::vector<Bone>& bones) {
  for (const int node : all) {
    if (bones[node].parent == kNone) continue;
    Bone& parent = bones[bones[node].parent];
    const double area = Distance(parent.at, bones[node].at);
    Add(parent.own, {.area = area, .moment = area * Lerp(parent.at, bones[node].at, 0.5)});
    Add(bones[node].own, {.area = area / 8, .moment = area / 8 * bones[node].at});
  }
}

// A speck of flesh far from its bone is a slip of the brush, and would stretch the limb to wherever it lies.
void DropStrays(std::span<const int> all, std::vector<Bone>& bones) {
  for (const int node : all) {
    Bone& bone = bones[node];
    if (bone.parent == kNone || bone.own.area > 0.1 * bones[bone.parent].own.area) continue;
    const double size = std::max(Distance(bone.at, bones[bone.parent].at), std::sqrt(bones[bone.parent].own.area));
    if (Distance(bone.own.Centre(), bone.at) > 3 * size) bone.own = {};
  }
}

}  // namespace

Bones::Bones(const Scene& scene, const Character& character, std::span<const NameRule> rules, int wanted)
    : skeleton_(character.skeleton), bones_(scene.nodes.size()) {
  std::vector<Flesh> flesh = FleshOfNodes(character);
  std::vector<bool> taken(bones_.size());
  if (character.HasSkeleton()) {
    left_others_out_ = TakeSkeleton(scene, skeleton_, wanted, flesh, taken);
  } else {
    TakeParts(scene, skeleton_, flesh, taken);
  }
  std::vector<BoneName> names = ReadNames(scene, skeleton_, rules);
  for (int node = 0; node < bones_.size(); ++node) {
    bones_[node] = {.name = std::move(names[node]), .at = skeleton_.At(node), .own = flesh[node]};
  }
  Link(taken);
  // A clip's file may hold a token triangle, to carry the skin.
  has_surface_ = std::ranges::count_if(all_, [&](int node) { return Moves(node); }) > 1;
  if (has_surface_) {
    DropStrays(all_, bones_);
  } else {
    for (Bone& bone : bones_) bone.own = {};
    AddSticks(all_, bones_);
  }
  Sum();
}

void Bones::Link(const std::vector<bool>& taken) {
  for (const int node : skeleton_.order) {
    if (!taken[node]) continue;
    all_.push_back(node);
    const int parent = bones_[node].parent = skeleton_.parents[node];
    if (parent == kNone) continue;
    bones_[parent].children.push_back(node);
    bones_[node].depth = bones_[parent].depth + 1;
  }
}

void Bones::Sum() {
  std::vector<int> leaves(bones_.size());
  for (size_t place = all_.size(); place-- > 0;) {
    const int node = all_[place];
    Bone& bone = bones_[node];
    bone.branch = bone.own;
    for (const int child : bone.children) {
      Add(bone.branch, bones_[child].branch);
      leaves[node] += leaves[child];
    }
    leaves[node] = std::max(leaves[node], 1);
    // A hand is smaller than a sleeve or a twist bone's share of the forearm, but it reaches farther and branches.
    const auto promise = [&](int child) {
      const double length = Apart(node, child) + bones_[child].reach;
      return Square(length) * std::sqrt(bones_[child].branch.area) * std::min(leaves[child], 3);
    };
    bone.next = Best(bone.children, promise, 0);
    bone.reach = bone.next == kNone ? Distance(bone.at, Tip(node)) : Apart(node, bone.next) + bones_[bone.next].reach;
  }
}

std::vector<int> Bones::Below(int top) const {
  std::vector<int> below;
  for (const int node : skeleton_.Branch(top).subspan(1)) {
    if (bones_[node].parent != kNone) below.push_back(node);
  }
  return below;
}

int Bones::Fork(int a, int b) const {
  while (a != kNone && !IsUnder(b, a)) a = bones_[a].parent;
  return a;
}

std::vector<int> Bones::Line(int top) const {
  std::vector<int> line;
  for (int node = top; node != kNone; node = bones_[node].next) line.push_back(node);
  return line;
}

std::vector<int> Bones::LineTo(int node, int other) const {
  std::vector<int> line;
  for (; node != kNone && !IsUnder(other, node); node = bones_[node].parent) line.push_back(node);
  std::ranges::reverse(line);
  return line;
}

std::vector<int> Bones::Distinct(std::span<const int> line, double tolerance) const {
  std::vector<int> distinct;
  for (const int node : line) {
    if (distinct.empty() || Apart(distinct.back(), node) > tolerance) {
      distinct.push_back(node);
    } else if (bones_[node].own.area >= bones_[distinct.back()].own.area) {
      distinct.back() = node;
    }
  }
  return distinct;
}

Vec3 Bones::Tip(int node) const {
  const Bone& bone = bones_[node];
  return Moves(node) ? Lerp(bone.at, bone.own.Centre(), 2) : bone.at;
}

}  // namespace vix::rig::roles
