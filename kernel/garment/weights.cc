#include "kernel/garment/weights.h"

#include "kernel/base/parallel.h"
#include "kernel/rig/wear.h"

namespace vix::garment {
namespace {

constexpr int kMostWhileSmoothing = 8;

Weights OfSkin(const Form& form, const Layers& under, Part part, const Vec3& point) {
  Weights weights;
  if (const std::optional<Contact> contact = under.ClosestSkin(AndNeighbours(part), point)) {
    const TriangleMesh& mesh = contact->patch->tree.mesh();
    const Vec3 shares = Barycentric(mesh, contact->point.face, contact->point.position);
    for (const int corner : {0, 1, 2})
      AddWeights(contact->patch->weights[mesh.faces[contact->point.face][corner]], shares[corner], weights);
  }
  std::erase_if(weights,
                [&](const rig::BoneWeight& each) { return !AndNeighbours(part).Has(form.PartOfNode(each.node)); });
  if (weights.empty()) weights = {{form.NodeOf(Role::kHips), 1}};
  rig::Condense(weights, kMostWhileSmoothing);
  return weights;
}

}  // namespace

void AddWeights(const Weights& more, double share, Weights& sum) {
  for (const rig::BoneWeight& each : more) sum.push_back({each.node, static_cast<float>(share * each.weight)});
}

void Weigh(Panel& panel, const Form& form, const Layers& under) {
  const size_t count = panel.mesh.positions.size();
  if (panel.bone != kNone) panel.weights.assign(count, {{panel.bone, 1}});
  panel.weights.resize(count);
  const std::vector<Part> parts = VertexParts(panel.mesh);
  std::vector<Weights> plain = panel.weights;
  ParallelFor(count, [&](int vertex) {
    if (plain[vertex].empty()) plain[vertex] = OfSkin(form, under, parts[vertex], panel.mesh.positions[vertex]);
  });
  const Buckets neighbours = VertexNeighbours(panel.mesh);
  ParallelFor(count, [&](int vertex) {
    Weights& weights = panel.weights[vertex];
    if (weights.empty()) {
      weights = plain[vertex];
      for (const int other : neighbours[vertex])
        AddWeights(plain[other], 0.5 / static_cast<double>(neighbours[vertex].size()), weights);
    }
    rig::Condense(weights);
  });
}

}  // namespace vix::garment
