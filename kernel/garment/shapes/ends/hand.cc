#include "kernel/garment/shapes/ends/hand.h"

#include <algorithm>

#include "kernel/garment/shapes/ends/second_skin.h"
#include "kernel/mesh/subset.h"

namespace vix::garment::ends {
namespace {

using rig::Finger;

constexpr double kUnderCuff = 0.012;  // Of a man's forearm.

TriangleMesh SkinOf(const Hand& hand, const Form& form, double up_the_arm) {
  TriangleMesh skin = form.skin();
  RemoveFacesIf(skin, [&](int face) {
    const auto part = static_cast<Part>(skin.Region(face));
    const auto near = [&](int vertex) {
      return Dot(skin.positions[vertex] - hand.wrist.centre, hand.wrist.along) > -up_the_arm;
    };
    return part != hand.part && (part != hand.arm || std::ranges::none_of(skin.faces[face], near));
  });
  RemoveUnusedVertices(skin);
  return skin;
}

// How far a point is short of the middle joint of the nearest finger.
double ShortOfFingers(const Hand& hand, const Form& form, const Vec3& point) {
  double nearest = kInfinity, short_by = 1;
  for (const Finger finger : rig::kFingers) {
    const int last = finger == Finger::kThumb ? 2 : 1;
    const Vec3 root = form.At(FingerRole(hand.side, finger, last - 1)),
               joint = form.At(FingerRole(hand.side, finger, last));
    if (!form.sidecar().roles.Has(FingerRole(hand.side, finger, last)) || root == joint) continue;
    const Vec3 way = Normalized(joint - root);
    const double along = Dot(point - root, way), length = Distance(root, joint);
    const double distance = Distance(point, root + std::clamp(along, -length, 2.5 * length) * way);
    if (distance >= nearest) continue;
    nearest = distance;
    short_by = 0.85 * length - along;
  }
  return short_by;
}

// Brings a fine cover down to so many triangles, and off the skin again.
void Settle(Panel& glove, const Hand& hand, const TriangleTree& skin, int triangles, double gap) {
  Simplify(glove.mesh, triangles);
  glove.mesh.regions.assign(glove.mesh.faces.size(), static_cast<int>(hand.part));
  Inflate(glove.mesh, skin, gap);
  glove.look.thickness = gap;
  glove.turned = false;
  glove.crease_degrees = 110;

  // A back and a palm, each cut flat.
  glove.uvs.resize(glove.mesh.faces.size());
  for (int face = 0; face < glove.mesh.faces.size(); ++face) {
    const Vec3 normal = glove.mesh.AreaVector(face);
    const bool edge_on = std::abs(Dot(normal, hand.frame.side)) > 2 * std::abs(Dot(normal, hand.frame.front));
    for (const int corner : {0, 1, 2}) {
      const Vec3 offset = glove.mesh.Corner(face, corner) - hand.frame.centre;
      glove.uvs[face][corner] = {Dot(offset, edge_on ? hand.frame.front : hand.frame.side),
                                 Dot(offset, hand.frame.along)};
    }
  }
}

}  // namespace

Hand MeasureHand(const Workbench& bench, Side side) {
  const Form& form = bench.form();
  Hand hand{.side = side,
            .part = OnSide(Part::kLeftHand, side),
            .arm = OnSide(Part::kLeftArm, side),
            .wrist = form.SectionAt(ArmOf(side), 2)};
  Vec3 sum;
  double reach = 0.03 * form.scale();
  bench.under().ForEach({hand.part}, [&](const Patch& patch) {
    if (!patch.skin) return;
    for (const Vec3& point : patch.tree.mesh().positions) {
      sum += point - hand.wrist.centre;
      reach = std::max(reach, Distance(point, hand.wrist.centre));
    }
  });
  hand.size = reach / 0.19;
  hand.knuckles = 0.52 * reach;
  Vec3 along = Normalized(sum + 1e-6 * hand.wrist.along), back = hand.wrist.side;
  if (const std::optional<rig::HandAxes> axes = rig::MeasureHand(form.character(), form.sidecar().roles, side)) {
    hand.fingers = true;
    back = -form.to_body().Direction(axes->palm);
    along = Normalized(form.to_body().Direction(axes->along));
  }
  back = Normalized(back - Dot(back, along) * along);
  if (back == Vec3()) back = Perpendicular(along);
  hand.frame = {hand.wrist.centre, along, back, Cross(along, back)};
  return hand;
}

Panel GloveOn(const Hand& hand, const Workbench& bench, const Look& look, bool fingerless) {
  const Form& form = bench.form();
  const double start = kUnderCuff * hand.size, gap = 0.6 * look.thickness * hand.size;
  Panel glove{.mesh = SkinOf(hand, form, 3 * start), .look = look};
  if (glove.mesh.faces.empty()) return glove;
  const TriangleTree skin(glove.mesh);
  SmoothAway(glove.mesh, 0.001 * hand.size);
  const std::vector<Vec3> normals = VertexNormals(glove.mesh);
  for (size_t vertex = 0; vertex < normals.size(); ++vertex)
    glove.mesh.positions[vertex] += 0.6 * gap * normals[vertex];
  glove.uvs.resize(glove.mesh.faces.size());
  Trim(glove, [&](const Vec3& point) { return Dot(point - hand.wrist.centre, hand.wrist.along) + start; });
  if (fingerless) Trim(glove, [&](const Vec3& point) { return ShortOfFingers(hand, form, point); });
  const double fineness = std::min(1.0, 0.026 * form.scale() / bench.spacing());
  Settle(glove, hand, skin, static_cast<int>((fingerless ? 480 : 720) * fineness), gap);
  return glove;
}

// The thumb is a lobe of the same surface: a sheath of its own would have to pass through the mitten's wall.
Panel MittenOn(const Hand& hand, const Workbench& bench, const Look& look, bool fingerless) {
  constexpr int kColumns = 20, kRows = 20;
  const double start = kUnderCuff * hand.size, grain = 0.004 * hand.size, gap = 0.8 * look.thickness * hand.size;
  TriangleMesh flesh = SkinOf(hand, bench.form(), 3 * start);
  if (flesh.faces.empty()) return {};
  const TriangleTree skin(std::move(flesh));
  std::vector<Vec3> points;
  Scatter(skin.mesh(), grain, points);
  double end = hand.knuckles;
  for (const Vec3& point : points) {
    if (!fingerless) end = std::max(end, Dot(point - hand.frame.centre, hand.frame.along));
  }
  Block block(hand.frame, points, -2 * start, end, grain);
  block.Span(-2 * start, end, 0.15);
  block.Grow(gap);
  std::vector<Row> rows;
  for (int row = 0; row <= kRows; ++row)
    rows.push_back(block.Round(std::lerp(-2 * start, end, 1.0 * row / kRows), kColumns));
  Panel mitten = Tube(rows, hand.part, look);
  if (!fingerless) Cap(mitten, kColumns, block.Centre(end) + 2 * gap * hand.frame.along);
  Trim(mitten, [&](const Vec3& point) { return Dot(point - hand.wrist.centre, hand.wrist.along) + 0.5 * start; });
  Settle(mitten, hand, skin, bench.Coarse() ? 84 : 300, gap);
  return mitten;
}

}  // namespace vix::garment::ends
