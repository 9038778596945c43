#include "kernel/garment/weights.h"

#include "kernel/base/parallel.h"
#include "kernel/rig/wear.h"

namespace vix::garment {
namespace {

constexpr int kMostWhileSmoothing = 8;
constexpr double kSameWay = 0.2;  // The least cosine between two surfaces that lie on each other.

struct Borrowed {
  Weights weights;
  bool of_cloth = false;  // They were smoothed once, and to do so again would part the layers.
};

// A hanging arm may be nearer to a coat's side than the ribs are, but it faces the other way.
std::optional<Contact> Underneath(const Layers& under, Part part, const Vec3& point, const Vec3& normal) {
  const std::optional<Contact> nearest = under.Closest(AndNeighbours(part), point);
  if (!nearest || nearest->patch->part == part || Dot(nearest->Normal(), normal) > kSameWay) return nearest;
  const std::optional<Contact> own = under.Closest({part}, point, 3 * nearest->point.distance + 0.02);
  return own ? own : nearest;
}

Borrowed Borrow(const Form& form, const Layers& under, Part part, const Vec3& point, const Vec3& normal) {
  Borrowed borrowed;
  Weights& weights = borrowed.weights;
  if (const std::optional<Contact> contact = Underneath(under, part, point, normal)) {
    const TriangleMesh& mesh = contact->patch->tree.mesh();
    const Vec3 shares = Barycentric(mesh, contact->point.face, contact->point.position);
    for (const int corner : {0, 1, 2})
      AddWeights(contact->patch->weights[mesh.faces[contact->point.face][corner]], shares[corner], weights);
    borrowed.of_cloth = !contact->patch->skin && !contact->patch->rigid;
  }
  std::erase_if(weights,
                [&](const rig::BoneWeight& each) { return !AndNeighbours(part).Has(form.PartOfNode(each.node)); });
  if (weights.empty()) weights = {{form.NodeOf(Role::kHips), 1}};
  rig::Condense(weights, kMostWhileSmoothing);
  return borrowed;
}

}  // namespace

void AddWeights(const Weights& more, double share, Weights& sum) {
  for (const rig::BoneWeight& each : more) sum.push_back({each.node, static_cast<float>(share * each.weight)});
}

void Weigh(Panel& panel, const Form& form, const Layers& under) {
  const size_t count = panel.mesh.positions.size();
  if (panel.bone != kNone) {
    panel.weights.assign(count, {{panel.bone, 1}});
    return;
  }
  panel.weights.resize(count);
  const std::vector<Part> parts = VertexParts(panel.mesh);
  const std::vector<Vec3> normals = VertexNormals(panel.mesh);
  std::vector<Borrowed> plain(count);
  const auto borrow = [&](int vertex) {
    plain[vertex] = panel.weights[vertex].empty()
                        ? Borrow(form, under, parts[vertex], panel.mesh.positions[vertex], normals[vertex])
                        : Borrowed{panel.weights[vertex]};
  };
  ParallelFor(count, borrow, 64);
  const Buckets neighbours = VertexNeighbours(panel.mesh);
  ParallelFor(count, [&](int vertex) {
    Weights& weights = panel.weights[vertex];
    if (weights.empty()) {
      weights = plain[vertex].weights;
      const double smoothing = plain[vertex].of_cloth ? 0.1 : 0.5;
      for (const int other : neighbours[vertex])
        AddWeights(plain[other].weights, smoothing / static_cast<double>(neighbours[vertex].size()), weights);
    }
    rig::Condense(weights);
  });
}

}  // namespace vix::garment
