#include "kernel/garment/shapes/ends/hand.h"

#include <algorithm>

#include "kernel/garment/loft.h"
#include "kernel/garment/shapes/ends/second_skin.h"
#include "kernel/mesh/subset.h"

namespace vix::garment::ends {
namespace {

using rig::Finger;

constexpr double kUnderCuff = 0.012;  // Of a man's forearm.

// The share of the vertex's weight that bones of the finger have, from that joint outward.
double ShareOf(const Form& form, const Weights& weights, Side side, Finger finger, int joint) {
  const int top = form.sidecar().roles[FingerRole(side, finger, joint)];
  double share = 0;
  for (const rig::BoneWeight& each : weights)
    share += top != kNone && form.character().skeleton.IsUnder(each.node, top) ? each.weight : 0;
  return share;
}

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

Panel Sheath(const Section& frame, std::span<const Vec3> points, double from, double to, bool closed, int columns,
             int steps, const Hand& hand, const Look& look) {
  Block block(frame, points, from, to, 0.004 * hand.size);
  block.Span(from, to, 0.3);
  block.Grow(0.5 * look.thickness);
  std::vector<Row> rows;
  for (int step = 0; step <= steps; ++step)
    rows.push_back(block.Round(std::lerp(from, closed ? to - 0.06 * (to - from) : to, 1.0 * step / steps), columns));
  Panel panel = Tube(rows, hand.part, look);
  if (closed) Cap(panel, columns, block.Centre(to) + (0.04 * (to - from) + look.thickness) * frame.along);
  panel.turned = false;
  return panel;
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
  Simplify(glove.mesh, static_cast<int>((fingerless ? 480 : 720) * fineness));
  glove.mesh.regions.assign(glove.mesh.faces.size(), static_cast<int>(hand.part));
  Inflate(glove.mesh, skin, gap);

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
  glove.look.thickness = gap;
  glove.turned = false;
  glove.crease_degrees = 110;
  return glove;
}

std::vector<Panel> MittenOn(const Hand& hand, const Workbench& bench, const Look& look, bool fingerless) {
  const Form& form = bench.form();
  std::array<std::vector<Vec3>, 2> points;  // Of the hand, and of its thumb.
  bench.under().ForEach(hand.parts(), [&](const Patch& patch) {
    if (!patch.skin) return;
    std::array<TriangleMesh, 2> halves = {patch.tree.mesh(), patch.tree.mesh()};
    for (const int thumb : {0, 1}) {
      TriangleMesh& half = halves[thumb];
      RemoveFacesIf(half, [&](int face) {
        const int vertex = half.faces[face][0];
        return Distance(half.positions[vertex], hand.wrist.centre) >
                   (patch.part == hand.part ? kInfinity : 0.08 * hand.size) ||
               (ShareOf(form, patch.weights[vertex], hand.side, Finger::kThumb, 1) > 0.5) != (thumb == 1);
      });
      RemoveUnusedVertices(half);
      Scatter(half, 0.004 * hand.size, points[thumb]);
    }
  });
  const auto reach = [](const Section& frame, std::span<const Vec3> some) {
    double most = 0.01;
    for (const Vec3& point : some) most = std::max(most, Dot(point - frame.centre, frame.along));
    return most;
  };
  const int columns = ColumnsFor(0.3 * hand.size, 0.8 * bench.spacing(), 8);
  const double length = fingerless ? 1.05 * hand.knuckles : reach(hand.frame, points[0]);
  std::vector<Panel> panels = {Sheath(hand.frame, points[0], -kUnderCuff * hand.size, length, !fingerless, columns,
                                      std::max(3, columns / 2), hand, look)};
  TriangleMesh flesh = SkinOf(hand, form, 3 * kUnderCuff * hand.size);
  if (flesh.faces.empty()) return panels;
  const TriangleTree skin(std::move(flesh));
  Inflate(panels[0].mesh, skin, look.thickness);
  if (points[1].empty() || fingerless) return panels;
  const Vec3 root = form.At(FingerRole(hand.side, Finger::kThumb, 1));
  Vec3 along;
  for (const Vec3& point : points[1]) along += point - root;
  along = Normalized(along + 1e-6 * hand.frame.along);
  const Section thumb{root, along, Perpendicular(along), Cross(along, Perpendicular(along))};
  panels.push_back(Sheath(thumb, points[1], -0.005 * hand.size, reach(thumb, points[1]), true, 6, 2, hand, look));
  Inflate(panels[1].mesh, skin, look.thickness);
  return panels;
}

}  // namespace vix::garment::ends
