#include "kernel/garment/shapes/opening.h"

#include <algorithm>
#include <map>

#include "kernel/base/portable_math.h"

namespace vix::garment {
namespace {

constexpr double kOnLine = 0.0006;  // A vertex this near to a cut is on it: a nearer cut would leave a sliver.

struct Cutter {
  const Outline& outline;
  std::vector<int> directions;

  double Beyond(int direction, const Vec3& point) const {
    return Dot(point - outline.section.centre, outline.Direction(direction)) - outline.reach[direction];
  }

  // The face is on the side to be cut, and no one side of the polygon parts it from the hole.
  bool Touches(const TriangleMesh& mesh, int face) const {
    const Vec3 a = mesh.Corner(face, 0), b = mesh.Corner(face, 1), c = mesh.Corner(face, 2);
    return Dot((a + b + c) / 3 - outline.section.centre, outline.section.along) > 0 &&
           std::ranges::none_of(
               directions, [&](int d) { return std::min({Beyond(d, a), Beyond(d, b), Beyond(d, c)}) >= -kOnLine; });
  }
};

struct Split {
  int vertex = kNone;
  double share = 0;  // From the edge's lower vertex.
};
using Splits = std::map<std::pair<int, int>, Split>;

Splits SplitEdges(Panel& panel, const Cutter& cutter, int direction) {
  Splits splits;
  std::vector<Vec3>& positions = panel.mesh.positions;
  for (int face = 0; face < panel.mesh.faces.size(); ++face) {
    if (!cutter.Touches(panel.mesh, face)) continue;
    for (const int corner : {0, 1, 2}) {
      const auto [a, b] = std::minmax(panel.mesh.faces[face][corner], panel.mesh.faces[face][(corner + 1) % 3]);
      const double at_a = cutter.Beyond(direction, positions[a]), at_b = cutter.Beyond(direction, positions[b]);
      if (std::min(at_a, at_b) >= -kOnLine || std::max(at_a, at_b) <= kOnLine || splits.contains({a, b})) continue;
      const Split split{static_cast<int>(positions.size()), at_a / (at_a - at_b)};
      splits[{a, b}] = split;
      positions.push_back(Lerp(positions[a], positions[b], split.share));
      if (!panel.raw.empty()) panel.raw.push_back(panel.raw[a] && panel.raw[b]);
    }
  }
  return splits;
}

void SplitFaces(Panel& panel, const Splits& splits) {
  for (int face = 0; face < panel.mesh.faces.size(); ++face) {
    for (const int corner : {0, 1, 2}) {
      const int next = (corner + 1) % 3, a = panel.mesh.faces[face][corner], b = panel.mesh.faces[face][next];
      const auto found = splits.find({std::min(a, b), std::max(a, b)});
      if (found == splits.end()) continue;
      std::array<int, 3> corners = panel.mesh.faces[face];
      std::array<Vec2, 3> uv = panel.uvs[face];
      uv[corner] += (a < b ? found->second.share : 1 - found->second.share) * (uv[next] - uv[corner]);
      corners[corner] = panel.mesh.faces[face][next] = found->second.vertex;
      panel.uvs[face][next] = uv[corner];
      panel.AddTriangle(corners, uv, panel.PartOfFace(face));
    }
  }
}

Panel WithoutHole(const Panel& panel, const Cutter& cutter) {
  Panel kept = panel;
  kept.mesh = {};
  kept.uvs.clear();
  kept.raw.clear();
  std::vector<int> number(panel.mesh.positions.size(), kNone);
  for (int face = 0; face < panel.mesh.faces.size(); ++face) {
    if (cutter.Touches(panel.mesh, face)) continue;
    std::array<int, 3> corners = panel.mesh.faces[face];
    for (int& corner : corners) {
      if (number[corner] == kNone) {
        number[corner] = static_cast<int>(kept.mesh.positions.size());
        kept.mesh.positions.push_back(panel.mesh.positions[corner]);
        if (!panel.raw.empty()) kept.raw.push_back(panel.raw[corner]);
      }
      corner = number[corner];
    }
    kept.AddTriangle(corners, panel.uvs[face], panel.PartOfFace(face));
  }
  return kept;
}

// The oval of the outline's proportions that just holds it.
Outline OvalRound(const Outline& outline) {
  Section section = outline.section;
  section.centre = outline.Middle();
  const double tall = 0.5 * (outline.reach[Outline::kFront] + outline.reach[Outline::kBack]),
               wide = 0.5 * (outline.reach[Outline::kSide] + outline.reach[Outline::kOtherSide]);
  Outline oval(section);
  double factor = 1;
  for (int i = 0; i < Outline::kDirections; ++i) {
    const Vec3 direction = oval.Direction(i);
    oval.reach[i] = Length(Vec2{tall * Dot(direction, section.front), wide * Dot(direction, section.side)});
    factor =
        std::max(factor, (outline.reach[i] - Dot(section.centre - outline.section.centre, direction)) / oval.reach[i]);
  }
  for (double& reach : oval.reach) reach *= factor;
  return oval;
}

}  // namespace

void CutOpening(Panel& panel, const Outline& outline, int sides) {
  Cutter cutter{outline, {}};
  for (int side = 0; side < sides; ++side)
    cutter.directions.push_back(
        static_cast<int>(std::lround(static_cast<double>(side) * Outline::kDirections / sides)));
  for (const int direction : cutter.directions) SplitFaces(panel, SplitEdges(panel, cutter, direction));
  panel = WithoutHole(panel, cutter);
}

std::optional<Outline> OpeningFor(const Panel& panel, const Layers& under, Parts parts, const Section& section,
                                  double margin) {
  Outline crossing(section);
  std::optional<TriangleTree> cloth;
  under.ForEach(parts, [&](const Patch& patch) {
    if (!cloth) cloth.emplace(panel.mesh);
    const TriangleMesh& mesh = patch.tree.mesh();
    for (int face = 0; face < mesh.faces.size(); ++face) {
      for (const int corner : {0, 1, 2}) {
        const Vec3 from = mesh.Corner(face, corner), edge = mesh.Corner(face, (corner + 1) % 3) - from;
        const std::optional<SurfacePoint> hit = cloth->FirstHit(from, Normalized(edge), Length(edge));
        if (hit && Dot(hit->position - section.centre, section.along) > 0) crossing.Add(hit->position);
      }
    }
  });
  if (crossing.Empty()) return std::nullopt;
  crossing.Grow(margin + kOnLine);
  return OvalRound(crossing);
}

std::optional<Outline> TailOpening(const Panel& panel, const Workbench& bench) {
  const Section behind{bench.form().SectionAt(Limb::kTrunk, 0).centre, {0, 0, -1}, {0, 1, 0}, {1, 0, 0}};
  return OpeningFor(panel, bench.under(), {Part::kTail}, behind, panel.look.thickness);
}

void LetTailThrough(Panel& panel, const std::optional<Outline>& opening, const Workbench& bench) {
  if (opening) CutOpening(panel, *opening, bench.Coarse() ? 6 : 16);
}

}  // namespace vix::garment
