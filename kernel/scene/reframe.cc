#include "kernel/scene/reframe.h"

#include <algorithm>

#include "kernel/base/status_macros.h"
#include "kernel/scene/placement.h"
#include "kernel/scene/vertices.h"

namespace vix {
namespace {

constexpr Vec3 kY{0, 1, 0}, kZ{0, 0, 1};

Transform Transposed(const Transform& t) {
  return {{t.x.x, t.y.x, t.z.x}, {t.x.y, t.y.y, t.z.y}, {t.x.z, t.y.z, t.z.z}, {}};
}

// What each kind of value becomes when every node's space changes its axes and units as the world does.
class Basis {
 public:
  explicit Basis(const Similarity& change) : change_(change), back_(Transposed(change.turn)) {}

  bool Mirrors() const { return change_.turn.Mirrors(); }
  Vec3 Offset(const Vec3& v) const { return change_.Direction(v); }
  Vec3 Direction(const Vec3& v) const { return change_.turn.Direction(v); }
  Vec3 AxisOfRotation(const Vec3& v) const { return Mirrors() ? -Direction(v) : Direction(v); }
  Vec3 Factors(const Vec3& v) const {
    const Vec3 turned = Direction(v), signs = Direction({1, 1, 1});
    return {signs.x * turned.x, signs.y * turned.y, signs.z * turned.z};
  }

  void Change(Transform& transform) const {
    const Vec3 origin = Offset(transform.origin);
    transform = change_.turn * transform * back_;
    transform.origin = origin;
  }

  TransformParts Changed(const TransformParts& parts) const {
    const auto [x, y, z, w] = parts.rotation;
    const Vec3 axis = AxisOfRotation({x, y, z});
    return {Offset(parts.translation), {axis.x, axis.y, axis.z, w}, Factors(parts.scale)};
  }

 private:
  Similarity change_;
  Transform back_;
};

// Maps the first three numbers of every `stride`, from `first` on.
template <typename Map>
void MapTriples(std::vector<float>& values, size_t stride, const Map& map, size_t first = 0) {
  for (size_t i = first; i + 2 < values.size(); i += stride) {
    const Vec3 mapped = map(Vec3{values[i], values[i + 1], values[i + 2]});
    for (int axis = 0; axis < 3; ++axis) values[i + axis] = static_cast<float>(mapped[axis]);
  }
}

void ChangeAttributes(std::vector<Attribute>& attributes, const Basis& basis) {
  for (Attribute& attribute : attributes) {
    if (attribute.name == kPositions) {
      MapTriples(attribute.values, attribute.width, [&](const Vec3& v) { return basis.Offset(v); });
    } else if (attribute.name == kNormals || attribute.name == kTangents) {
      MapTriples(attribute.values, attribute.width, [&](const Vec3& v) { return basis.Direction(v); });
    }
    if (attribute.name == kTangents && attribute.width == 4 && basis.Mirrors()) {
      for (size_t i = 3; i < attribute.values.size(); i += 4) attribute.values[i] *= -1;
    }
  }
}

void ChangeMesh(Mesh& mesh, const Basis& basis) {
  for (VertexSet& set : mesh.vertex_sets) {
    for (Vec3& position : set.positions) position = basis.Offset(position);
    ChangeAttributes(set.attributes, basis);
    for (MorphTarget& target : set.targets) ChangeAttributes(target.offsets, basis);
  }
  for (Primitive& primitive : mesh.primitives) {
    ChangeAttributes(primitive.corner_attributes, basis);
    if (basis.Mirrors()) ReverseFaces(primitive);
  }
}

// Each map is linear, so it serves for a spline's tangents too.
void ChangeTrack(Track& track, const Basis& basis) {
  if (track.property == Property::kTranslation) {
    MapTriples(track.values, 3, [&](const Vec3& v) { return basis.Offset(v); });
  } else if (track.property == Property::kRotation) {
    MapTriples(track.values, 4, [&](const Vec3& v) { return basis.AxisOfRotation(v); });
  } else if (track.property == Property::kScale) {
    MapTriples(track.values, 3, [&](const Vec3& v) { return basis.Factors(v); });
  }
}

void ChangeBasis(Scene& scene, const Similarity& change) {
  const Basis basis(change);
  for (Mesh& mesh : scene.meshes) ChangeMesh(mesh, basis);
  for (Node& node : scene.nodes) {
    basis.Change(node.transform);
    if (node.parts) node.SetParts(basis.Changed(*node.parts));
    for (LowerLevel& level : node.lower_levels) level.error *= change.scale;
  }
  for (Skin& skin : scene.skins) {
    for (Transform& inverse_bind : skin.inverse_bind) basis.Change(inverse_bind);
  }
  for (Clip& clip : scene.clips) {
    for (Track& track : clip.tracks) ChangeTrack(track, basis);
  }
}

// Whether each node's transform is to the world's space.
std::vector<bool> Tops(const Scene& scene) {
  std::vector<bool> top(scene.nodes.size(), true);
  for (const Node& node : scene.nodes) {
    for (const int child : node.children) top[child] = false;
  }
  for (size_t i = 0; i < scene.nodes.size(); ++i) {
    for (const LowerLevel& level : scene.nodes[i].lower_levels) top[level.node] = top[i];
  }
  return top;
}

void ShiftTops(Scene& scene, const Vec3& shift) {
  const std::vector<bool> top = Tops(scene);
  for (size_t i = 0; i < scene.nodes.size(); ++i) {
    if (!top[i]) continue;
    Node& node = scene.nodes[i];
    node.transform.origin += shift;
    if (node.parts) node.parts->translation += shift;
  }
  for (Clip& clip : scene.clips) {
    for (Track& track : clip.tracks) {
      if (track.property != Property::kTranslation || !top[track.node]) continue;
      const bool spline = track.interpolation == Interpolation::kCubicSpline;
      MapTriples(track.values, spline ? 9 : 3, [&](const Vec3& v) { return v + shift; }, spline ? 3 : 0);
    }
  }
}

// If so, moving the vertices is exact, and it also moves the pivot for an engine that reads the meshes alone.
bool IsBareGeometry(const Scene& scene) {
  return scene.clips.empty() && scene.skins.empty() && std::ranges::all_of(scene.nodes, [](const Node& node) {
           return node.transform == Transform() && (node.mesh != kNone || !node.children.empty());
         });
}

void ShiftVertices(Scene& scene, const Vec3& shift) {
  for (Mesh& mesh : scene.meshes) {
    for (VertexSet& set : mesh.vertex_sets) {
      for (Vec3& position : set.positions) position += shift;
    }
  }
}

// A search of the text can only err toward a new root, which is always right.
bool MayHoldPlaces(const Annex& annex) {
  return annex.json.find(R"("extensions")") != std::string::npos || annex.json.find(R"("camera")") != std::string::npos;
}

bool CanBeBaked(const Scene& scene) {
  const auto drives_other = [](const Clip& clip) {
    return std::ranges::count(clip.tracks, Property::kOther, &Track::property) > 0;
  };
  return !MayHoldPlaces(scene.annex) && std::ranges::none_of(scene.nodes, MayHoldPlaces, &Node::annex) &&
         std::ranges::none_of(scene.clips, drives_other) &&
         std::ranges::none_of(scene.meshes, [](const Mesh& mesh) { return mesh.meshlets.has_value(); });
}

void AddRootOver(Scene& scene, const Similarity& change) {
  const Transform transform{change.Direction({1, 0, 0}), change.Direction(kY), change.Direction(kZ), change.shift};
  scene.nodes.push_back({.name = "Placement", .transform = transform, .children = std::move(scene.roots)});
  scene.roots = {static_cast<int>(scene.nodes.size()) - 1};
}

absl::StatusOr<Transform> TurnFor(const Stance& stance) {
  const Vec3 up = stance.up.value_or(stance.forward && stance.forward->y != 0 ? kZ : kY);
  const Vec3 forward = stance.forward.value_or(up.z != 0 ? -up.z * kY : kZ);
  if (Dot(up, forward) != 0) return absl::InvalidArgumentError("Up and forward must be different axes.");
  return Transposed({Cross(up, forward), up, forward, {}});
}

}  // namespace

void Reframe(Scene& scene, const Similarity& change) {
  if (change == Similarity()) return;
  scene.distance_field.reset();
  if (!CanBeBaked(scene)) {
    AddRootOver(scene, change);
    return;
  }
  ChangeBasis(scene, change);
  if (change.shift == Vec3()) return;
  if (IsBareGeometry(scene)) {
    ShiftVertices(scene, change.shift);
  } else {
    ShiftTops(scene, change.shift);
  }
}

Box ShownBounds(const Scene& scene) {
  const std::vector<Transform> world = WorldTransforms(scene);
  Box box;
  for (const int node : Instances(scene)) {
    const Placement placement = Place(scene, world, node);
    for (const Primitive& primitive : scene.meshes[scene.nodes[node].mesh].primitives) {
      const int first = placement.first_vertex[primitive.vertex_set];
      for (const int vertex : primitive.faces.Corners()) box.Add(placement.positions[first + vertex]);
    }
  }
  return box;
}

absl::StatusOr<Similarity> ChangeFor(const Stance& stance, const Box& bounds) {
  constexpr double kFlat = 1e-6;  // A smaller share of a length is the rounding of floats.
  Similarity change;
  VIX_ASSIGN_OR_RETURN(change.turn, TurnFor(stance));
  if (!stance.height && !stance.origin) return change;
  if (bounds.Empty()) return absl::InvalidArgumentError("The model shows no faces to take a height or an origin from.");

  Box turned;
  turned.Add(change.Point(bounds.low));
  turned.Add(change.Point(bounds.high));
  if (stance.height) {
    const double height = turned.high.y - turned.low.y;
    if (height <= kFlat * turned.Diagonal()) {
      return absl::InvalidArgumentError("The model is flat, with no height to scale. Is another axis up?");
    }
    if (std::abs(*stance.height - height) > kFlat * height) change.scale = *stance.height / height;
  }
  if (stance.origin) {
    Vec3 anchor = turned.Centre();
    if (stance.origin == Anchor::kBottom) anchor.y = turned.low.y;
    change.shift = Vec3() - change.scale * anchor;
  }
  return change;
}

}  // namespace vix
