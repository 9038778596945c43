#include "kernel/garment/layers.h"

#include <utility>

namespace vix::garment {

Vec3 Contact::Normal() const {
  const Vec3 shares = Barycentric(patch->tree.mesh(), point.face, point.position);
  Vec3 normal;
  for (const int corner : {0, 1, 2})
    normal += shares[corner] * patch->normals[patch->tree.mesh().faces[point.face][corner]];
  return Normalized(normal);
}

Layers::Layers(const Form& form) {
  const auto weights = [&](int vertex) {
    const std::span<const rig::BoneWeight> own = form.character().WeightsOf(form.SourceVertex(vertex));
    return Weights(own.begin(), own.end());
  };
  Add(form.skin(), weights, true, false);
}

void Layers::Add(const Panel& panel) {
  Add(panel.mesh, [&](int vertex) { return panel.weights[vertex]; }, false, panel.bone != kNone);
}

void Layers::Add(const TriangleMesh& mesh, absl::FunctionRef<Weights(int vertex)> weights, bool skin, bool rigid) {
  const std::vector<Vec3> normals = VertexNormals(mesh);
  const Buckets by_part = Buckets::Sort(kPartCount, mesh.faces.size(), [&](int face) { return mesh.Region(face); });
  for (int part = 0; part < kPartCount; ++part) {
    if (by_part[part].empty()) continue;
    TriangleMesh faces;
    std::vector<int> number(mesh.positions.size(), kNone), vertices;
    for (const int face : by_part[part]) {
      for (int& corner : faces.faces.emplace_back(mesh.faces[face])) {
        if (number[corner] == kNone) {
          number[corner] = static_cast<int>(vertices.size());
          vertices.push_back(corner);
          faces.positions.push_back(mesh.positions[corner]);
        }
        corner = number[corner];
      }
    }
    const Box bounds = faces.Bounds();
    Patch patch{.part = static_cast<Part>(part),
                .skin = skin,
                .rigid = rigid,
                .tree = TriangleTree(std::move(faces)),
                .vertices = vertices,
                .bounds = bounds};
    for (const int vertex : vertices) {
      patch.normals.push_back(normals[vertex]);
      patch.weights.push_back(weights(vertex));
    }
    patches_.push_back(std::make_shared<const Patch>(std::move(patch)));
  }
}

void Layers::ForEach(Parts parts, absl::FunctionRef<void(const Patch&)> visit) const {
  for (const auto& patch : patches_) {
    if (parts.Has(patch->part)) visit(*patch);
  }
}

std::optional<double> Layers::Reach(Parts parts, const Vec3& centre, const Vec3& direction, double limit) const {
  std::optional<double> reach;
  ForEach(parts, [&](const Patch& patch) {
    const std::optional<SurfacePoint> hit =
        patch.tree.FirstHit(centre + limit * direction, -direction, limit - reach.value_or(0));
    if (hit) reach = limit - hit->distance;
  });
  return reach;
}

std::optional<Contact> Layers::Nearest(Parts parts, const Vec3& point, double limit, bool only_skin) const {
  std::optional<Contact> nearest;
  ForEach(parts, [&](const Patch& patch) {
    if ((only_skin && !patch.skin) || Distance(point, Min(Max(point, patch.bounds.low), patch.bounds.high)) > limit)
      return;
    if (const std::optional<SurfacePoint> found = patch.tree.ClosestWithin(point, limit)) {
      nearest = {&patch, *found};
      limit = found->distance;
    }
  });
  return nearest;
}

std::optional<Contact> Layers::Closest(Parts parts, const Vec3& point, double limit) const {
  return Nearest(parts, point, limit, false);
}

std::optional<Contact> Layers::ClosestSkin(Parts parts, const Vec3& point) const {
  return Nearest(parts, point, kInfinity, true);
}

}  // namespace vix::garment
