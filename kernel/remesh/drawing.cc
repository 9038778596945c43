#include "kernel/remesh/drawing.h"

#include "kernel/base/disjoint_sets.h"
#include "kernel/base/portable_math.h"
#include "kernel/base/random.h"
#include "kernel/remesh/curves.h"
#include "kernel/remesh/singularities.h"

namespace vix {
namespace {

constexpr Vec3 kGrey{0.8, 0.8, 0.8}, kRed{0.9, 0.15, 0.1}, kBlue{0.1, 0.3, 0.9}, kBlack{0.1, 0.1, 0.1};

// A motorcycle graph (Eppstein et al. 2008): rows leave every irregular vertex at once, and stop on meeting another.
std::vector<bool> PatchBorders(const HalfEdgeMesh& quads) {
  std::vector<bool> border(quads.HalfEdgeSlots() / 2), reached(quads.VertexSlots());
  std::vector<int> riders;
  for (int v = 0; v < quads.VertexSlots(); ++v) {
    if (!quads.HasVertex(v)) continue;
    const IndexList spokes = quads.Spokes(v);
    const bool irregular = spokes.size() != (quads.OnBorder(v) ? 3 : 4);
    reached[v] = irregular || quads.OnBorder(v);
    if (irregular) riders.insert(riders.end(), spokes.begin(), spokes.end());
  }
  for (size_t i = 0; i < riders.size(); ++i) {
    const int h = riders[i];
    border[EdgeOf(h)] = true;
    if (!reached[quads.To(h)]) riders.push_back(quads.Turn(quads.Turn(Twin(h))));
    reached[quads.To(h)] = true;
  }
  return border;
}

}  // namespace

int Drawing::AddVertex(const Vec3& position, const Vec3& colour) {
  positions.push_back(position);
  colours.push_back(colour);
  return static_cast<int>(positions.size()) - 1;
}

void Drawing::AddLine(const Vec3& from, const Vec3& to, const Vec3& colour) {
  lines.push_back({AddVertex(from, colour), AddVertex(to, colour)});
}

void Merge(Drawing drawing, std::vector<Drawing>& drawings) {
  auto whole = std::ranges::find(drawings, drawing.name, &Drawing::name);
  if (whole == drawings.end()) whole = drawings.insert(whole, {.name = drawing.name});
  const int first = static_cast<int>(whole->positions.size());
  for (int i = 0; i < drawing.positions.size(); ++i) whole->AddVertex(drawing.positions[i], drawing.colours[i]);
  for (const auto& [from, to] : drawing.lines) whole->lines.push_back({first + from, first + to});
  for (std::vector<int>& polygon : drawing.polygons) {
    for (int& corner : whole->polygons.emplace_back(std::move(polygon))) corner += first;
  }
}

Drawing DrawMesh(std::string name, const HalfEdgeMesh& mesh) {
  const HalfEdgeMesh compact = mesh.Compacted();
  Drawing drawing{.name = std::move(name)};
  for (int v = 0; v < compact.VertexSlots(); ++v) drawing.AddVertex(compact.Position(v), kGrey);
  for (int f = 0; f < compact.FaceSlots(); ++f) {
    std::vector<int>& polygon = drawing.polygons.emplace_back();
    for (const int h : compact.Sides(f)) polygon.push_back(compact.From(h));
  }
  return drawing;
}

Drawing DrawCurves(std::span<const Curve> curves) {
  Drawing drawing{.name = "creases"};
  for (const Curve& curve : curves) {
    for (size_t i = 1; i < curve.points().size(); ++i) {
      drawing.AddLine(curve.points()[i - 1], curve.points()[i], curve.crease() ? kRed : kBlue);
    }
  }
  return drawing;
}

Drawing DrawField(const HalfEdgeMesh& mesh, const TangentFrames& frames, const CrossField& field) {
  Drawing drawing{.name = "field"};
  for (int f = 0; f < mesh.FaceSlots(); ++f) {
    for (const double turn : {0.0, kPi / 2}) {
      const Vec3 arm = 0.4 * std::sqrt(frames.area[f]) * frames.Direction(f, field.angle[f] + turn);
      drawing.AddLine(mesh.Centre(f) - arm, mesh.Centre(f) + arm, kBlack);
    }
  }
  return drawing;
}

Drawing DrawSingularities(const HalfEdgeMesh& mesh, const TangentFrames& frames, const CrossField& field, double size) {
  Drawing drawing{.name = "singularities"};
  for (const Sector& sector : FindSectors(mesh, frames, field)) {
    if (!sector.whole || sector.quads == 4) continue;
    const int first = static_cast<int>(drawing.positions.size());
    for (int tip = 0; tip < 6; ++tip) {
      Vec3 position = mesh.Position(mesh.From(sector.corners[0]));
      position[tip / 2] += tip % 2 == 0 ? size : -size;
      drawing.AddVertex(position, sector.quads < 4 ? kRed : kBlue);
    }
    for (int octant = 0; octant < 8; ++octant) {
      const int x = octant & 1, y = octant >> 1 & 1, z = octant >> 2;
      drawing.polygons.push_back({first + x, first + 2 + y, first + 4 + z});
      if ((x + y + z) % 2 == 1) std::ranges::reverse(drawing.polygons.back());
    }
  }
  return drawing;
}

Drawing DrawPatches(const HalfEdgeMesh& quads) {
  const std::vector<bool> border = PatchBorders(quads);
  DisjointSets patches(quads.FaceSlots());
  for (int h = 0; h < quads.HalfEdgeSlots(); h += 2) {
    if (quads.HasEdge(h) && !quads.IsBorder(h) && !border[EdgeOf(h)]) patches.Join(quads.Face(h), quads.Face(Twin(h)));
  }
  Drawing drawing{.name = "patches"};
  for (int f = 0; f < quads.FaceSlots(); ++f) {
    if (!quads.HasFace(f)) continue;
    Random random(patches.Find(f));
    const Vec3 colour{random.Uniform(0.3, 1), random.Uniform(0.3, 1), random.Uniform(0.3, 1)};
    std::vector<int> polygon;
    for (const int h : quads.Sides(f)) polygon.push_back(drawing.AddVertex(quads.Position(quads.From(h)), colour));
    drawing.polygons.push_back(std::move(polygon));
  }
  return drawing;
}

}  // namespace vix
