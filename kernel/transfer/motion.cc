#include "kernel/transfer/motion.h"

#include <algorithm>
#include <numeric>

#include "absl/strings/str_format.h"
#include "kernel/base/parallel.h"
#include "kernel/scene/vertices.h"

namespace vix::transfer {
namespace {

constexpr double kNoticeable = 0.1;  // Of an edge.

bool ShareABone(const Blend& a, const Blend& b) {
  return std::ranges::any_of(a, [&](const Share& share) { return std::ranges::count(b, share.of, &Share::of) > 0; });
}

// The number of each of the set's vertices in the whole remeshed surface.
std::vector<int> PoolNumbers(const VertexSet& set) {
  if (!set.pool_numbers.empty()) return set.pool_numbers;
  std::vector<int> numbers(set.positions.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

Vec3 OffsetAtRest(const std::vector<MorphTarget>& targets, std::span<const double> weights, size_t row) {
  Vec3 sum;
  for (size_t target = 0; target < targets.size(); ++target) {
    const float* const offset = &targets[target].offsets[0].values[3 * row];
    sum += weights[target] * Vec3{offset[0], offset[1], offset[2]};
  }
  return sum;
}

}  // namespace

Motion::Motion(const Scene& source)
    : source_(source), nodes_(Instances(source)), world_(WorldTransforms(source)), rig_(source), shapes_(source) {}

void Motion::Trace(const Donor& donor, const Recipient& recipient, InheritanceReport& report) {
  donor_ = &donor;
  recipient_ = &recipient;
  const Matching matching = MatchVertices(donor, recipient);
  Stencils stencils = Inpaint(donor, recipient, matching.matches);
  stencils_ = std::move(stencils.blends);
  bones_.resize(stencils_.size());
  ParallelFor(bones_.size(), [&](int v) { bones_[v] = BonesFor(stencils_[v]); });

  report.matched_vertices = stencils.matched;
  report.inpainted_vertices = stencils.inpainted;
  for (const auto& [a, b] : matching.gaps) report.webbed_edges += !ShareABone(bones_[a], bones_[b]);
}

Blend Motion::BonesFor(const Blend& stencil) const {
  Blend bones;
  for (const Share& vertex : stencil) {
    for (const Share& bone : rig_.BonesOf(donor_->Origin(vertex.of))) {
      bones.push_back({bone.of, vertex.weight * bone.weight});
    }
  }
  Condense(bones, rig_.most_influences());
  // As they will be stored, so that what is undone at rest is what a viewer does.
  double sum = 0;
  for (Share& bone : bones) sum += bone.weight = static_cast<float>(bone.weight);
  for (Share& bone : bones) bone.weight /= sum;
  return bones;
}

bool Motion::SetOffsets(int part, int vertex, const Transform& to_mesh, size_t row,
                        std::vector<MorphTarget>& targets) const {
  const std::span<const int> shapes = shapes_.Of(part);
  std::vector<Vec3> offsets(shapes.size());  // In world space.
  for (const Share& share : stencils_[vertex]) {
    const Donor::Vertex origin = donor_->Origin(share.of);
    const Transform to_world = rig_.AtRest(origin.part, rig_.BonesOf(origin));
    for (size_t i = 0; i < shapes.size(); ++i) {
      offsets[i] += share.weight * to_world.Direction(shapes_.Offset(origin, shapes[i]));
    }
  }
  const Recipient::Vertex& at = recipient_->vertices[vertex];
  bool held = false;
  for (size_t i = 0; i < shapes.size(); ++i) {
    if (!std::ranges::all_of(at.parts, [&](int sharer) { return shapes_.Has(sharer, shapes[i]); })) {
      held = held || Length(offsets[i]) > kNoticeable * at.mean_edge;
      continue;
    }
    const Vec3 offset = to_mesh.Direction(offsets[i]);
    for (int axis = 0; axis < 3; ++axis)
      targets[i].offsets[0].values[3 * row + axis] = static_cast<float>(offset[axis]);
  }
  return held;
}

absl::Status Motion::Attach(int part, Mesh& mesh, Scene& scene, InheritanceReport& report) {
  const int node = nodes_[part];
  VertexSet& set = mesh.vertex_sets.front();
  const std::vector<int> numbers = PoolNumbers(set);
  const std::span<const double> weights = RestWeights(source_, node);
  set.targets.assign(weights.size(), {{{std::string(kPositions), 3, std::vector<float>(3 * numbers.size())}}});

  const Blend rigid = rig_.Rigidly(part);
  std::vector<const Blend*> bones;
  for (size_t row = 0; row < numbers.size(); ++row) {
    const int vertex = numbers[row];
    bones.push_back(bones_.empty() || bones_[vertex].empty() ? &rigid : &bones_[vertex]);
    report.most_influences = std::max(report.most_influences, static_cast<int>(bones.back()->size()));
    const std::optional<Transform> to_mesh = Invert(rig_.AtRest(part, *bones.back()));
    if (!to_mesh) {
      return absl::FailedPreconditionError(absl::StrFormat(
          "The node \"%s\" or its joints scale a part of it to nothing at rest, so no remeshed faces fit there. Give "
          "them a scale, or remove the node.",
          source_.nodes[node].name));
    }
    if (!weights.empty()) report.held_vertices += SetOffsets(part, vertex, *to_mesh, row, set.targets);
    set.positions[row] = to_mesh->Point(set.positions[row]) - OffsetAtRest(set.targets, weights, row);
  }
  set.influences = rig_.Bind(part, bones, scene);

  // As Place decides it. A new skin's first joint moves as the node did.
  Transform front = world_[node];
  if (const int skin = source_.nodes[node].skin; skin != kNone && !source_.skins[skin].joints.empty()) {
    front = world_[source_.skins[skin].joints[0]] * source_.skins[skin].inverse_bind[0];
  }
  if (front.Mirrors()) std::ranges::for_each(mesh.primitives, ReverseFaces);
  return absl::OkStatus();
}

}  // namespace vix::transfer
