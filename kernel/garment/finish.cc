#include "kernel/garment/finish.h"

#include <algorithm>

#include "absl/container/inlined_vector.h"
#include "kernel/garment/hemming.h"
#include "kernel/garment/morphs.h"
#include "kernel/rig/wear.h"

namespace vix::garment {
namespace {

constexpr double kSame = 1e-6;  // Of normals and coordinates, which are written as floats.

void Append(const Vec3& v, Attribute& attribute) {
  for (const int axis : {0, 1, 2}) attribute.values.push_back(static_cast<float>(v[axis]));
}

// Thickness is in the shape alone.
bool AreOneMaterial(const Look& a, const Look& b) {
  return a.stuff == b.stuff && a.colour == b.colour && a.roughness == b.roughness;
}

// Gathers the panels of one look, in world space.
class PrimitiveBuilder {
 public:
  PrimitiveBuilder(const Transform& to_world, std::span<const CarriedMorph> morphs, bool flat)
      : to_world_(to_world), morphs_(morphs), flat_(flat) {
    set_.targets.assign(morphs.size(), {{{std::string(kPositions), 3}}});
  }

  void Add(const Panel& panel, int index, const HemmedPanel& hemmed) {
    std::vector<absl::InlinedVector<int, 4>> made(hemmed.points.size());
    for (HemmedPanel::Triangle triangle : hemmed.triangles) {
      const auto at = [&](int i) { return hemmed.points[triangle.corners[i].point].position; };
      const Vec3 own = Normalized(AreaVector(at(0), at(1), at(2)));
      if (to_world_.Mirrors()) std::swap(triangle.corners[1], triangle.corners[2]);
      for (const HemmedPanel::Corner& corner : triangle.corners) {
        const Frame frame{WorldNormal(corner.normal, own), corner.uv};
        auto& vertices = made[corner.point];
        auto same = std::ranges::find_if(vertices, [&](int vertex) { return frames_[vertex].Matches(frame); });
        if (same == vertices.end())
          same = vertices.insert(same, AddVertex(panel, index, hemmed.points[corner.point], frame));
        corners_.push_back(*same);
      }
    }
  }

  void MoveInto(Mesh& mesh, bool tangents) && {
    set_.attributes = {{std::string(kNormals), 3}, {std::string(kTextureCoordinates), 2}};
    for (const Frame& frame : frames_) {
      Append(frame.normal, set_.attributes[0]);
      for (const int axis : {0, 1}) set_.attributes[1].values.push_back(static_cast<float>(frame.uv[axis]));
    }
    if (tangents) set_.attributes.push_back(Tangents());
    const int number = static_cast<int>(mesh.primitives.size());
    mesh.primitives.push_back({.vertex_set = number, .material = number, .faces = Polygons(std::move(corners_))});
    mesh.vertex_sets.push_back(std::move(set_));
  }

 private:
  struct Frame {
    Vec3 normal;
    Vec2 uv;

    bool Matches(const Frame& other) const { return Distance(normal, other.normal) + Length(uv - other.uv) < kSame; }
  };

  Vec3 WorldNormal(const Vec3& smooth, const Vec3& own) const {
    for (const Vec3& normal : {flat_ ? own : smooth, smooth, own}) {
      if (SquaredLength(normal) > 0.5) return Normalized(to_world_.Direction(normal));
    }
    return {0, 1, 0};
  }

  int AddVertex(const Panel& panel, int index, const HemmedPanel::Point& point, const Frame& frame) {
    Vec3 position = to_world_.Point(point.position);
    for (size_t target = 0; target < morphs_.size(); ++target) {
      Vec3 offset;
      for (const int i : {0, 1, 2}) offset += point.shares[i] * morphs_[target].offsets[index][point.vertices[i]];
      offset = to_world_.Direction(offset);
      Append(offset, set_.targets[target].offsets[0]);
      position -= morphs_[target].weight * offset;  // The panel was grown on the skin with this much applied.
    }
    Weights weights;
    for (const int i : {0, 1, 2}) {
      for (const rig::BoneWeight& each : panel.weights[point.vertices[i]])
        weights.push_back({each.node, static_cast<float>(point.shares[i] * each.weight)});
    }
    rig::AppendWeights(std::move(weights), set_.influences);
    set_.positions.push_back(position);
    frames_.push_back(frame);
    return static_cast<int>(frames_.size()) - 1;
  }

  // Along u. In glTF the second axis points up the image, against v.
  Attribute Tangents() const {
    std::vector<Vec3> along(frames_.size()), down(frames_.size());
    for (size_t i = 0; i < corners_.size(); i += 3) {
      const int a = corners_[i], b = corners_[i + 1], c = corners_[i + 2];
      const Vec3 first = set_.positions[b] - set_.positions[a], second = set_.positions[c] - set_.positions[a];
      const Vec2 s = frames_[b].uv - frames_[a].uv, t = frames_[c].uv - frames_[a].uv;
      const double sense = Cross(s, t) < 0 ? -1 : 1;
      for (const int vertex : {a, b, c}) {
        along[vertex] += sense * (t.y * first - s.y * second);
        down[vertex] += sense * (s.x * second - t.x * first);
      }
    }
    Attribute tangents{std::string(kTangents), 4};
    for (size_t vertex = 0; vertex < frames_.size(); ++vertex) {
      const Vec3& normal = frames_[vertex].normal;
      const Vec3 across = Cross(normal, Normalized(along[vertex]));
      const Vec3 tangent = Normalized(Length(across) > kSame ? Cross(across, normal) : Perpendicular(normal));
      Append(tangent, tangents);
      tangents.values.push_back(Dot(Cross(normal, tangent), down[vertex]) > 0 ? -1 : 1);
    }
    return tangents;
  }

  const Transform& to_world_;
  std::span<const CarriedMorph> morphs_;
  bool flat_;
  VertexSet set_;
  std::vector<Frame> frames_;  // For each vertex.
  std::vector<int> corners_;
};

}  // namespace

FinishedGarment Finish(const Garment& garment, const Scene& scene, const Form& form, const Finishing& finishing) {
  FinishedGarment finished{.mesh = {.name = garment.name}};
  const std::vector<CarriedMorph> morphs = CarryMorphs(garment, scene, form);
  for (const CarriedMorph& morph : morphs) {
    finished.mesh.morph_names.push_back(morph.name);
    finished.mesh.morph_weights.push_back(morph.weight);
  }
  for (const Panel& panel : garment.panels) {
    if (std::ranges::none_of(finished.looks, [&](const Look& look) { return AreOneMaterial(look, panel.look); }))
      finished.looks.push_back(panel.look);
  }
  for (const Look& look : finished.looks) {
    PrimitiveBuilder builder(form.to_world(), morphs, finishing.flat);
    for (int index = 0; index < garment.panels.size(); ++index) {
      const Panel& panel = garment.panels[index];
      if (!AreOneMaterial(panel.look, look)) continue;
      const HemmedPanel hemmed = Hemmed(panel, finishing.coarse);
      builder.Add(panel, index, hemmed);
      for (const HemmedPanel::Triangle& triangle : hemmed.triangles) finished.origins.push_back({index, triangle.face});
    }
    std::move(builder).MoveInto(finished.mesh, HasRelief(look.stuff, finishing));
  }
  return finished;
}

int TriangleCount(const Garment& garment, const Finishing& finishing) {
  int count = 0;
  for (const Panel& panel : garment.panels)
    count += static_cast<int>(panel.mesh.faces.size()) + HemTriangleCount(panel, finishing.coarse);
  return count;
}

bool HasRelief(Stuff stuff, const Finishing& finishing) { return !finishing.flat && stuff != Stuff::kCeramic; }

}  // namespace vix::garment
