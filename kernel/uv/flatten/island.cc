#include "kernel/uv/flatten/island.h"

#include <algorithm>

#include "kernel/uv/chart/cuts.h"
#include "kernel/uv/flatten/chords.h"
#include "kernel/uv/flatten/overlaps.h"
#include "kernel/uv/flatten/relax.h"
#include "kernel/uv/flatten/slits.h"

namespace vix::charting {
namespace {

using Stage = Draft::Stage;

// Shares of the surface's size. A float in the unit square is off by 3e-8 at most.
constexpr double kLeastGap = 5e-7, kLeastHeight = 3e-7;
// Stretch beyond 1. An island that was the whole surface may have the second; smaller ones more, up to the first.
constexpr double kMostStretch = 0.3;
constexpr double kMostStretchOfWhole = 0.05;
constexpr double kRelaxAgain = 0.6;  // Once a piece has less than this share of the faces that were relaxed.
constexpr int kMostSewings = 3;
constexpr int kPatientRounds = 60;  // After these a faulty island is halved, which bounds the depth.

std::vector<Draft> Drafts(std::vector<Patch> pieces, Stage stage, int sewings) {
  std::vector<Draft> drafts;
  for (Patch& piece : pieces) drafts.push_back({std::move(piece), stage, sewings});
  return drafts;
}

std::vector<Draft> Split(const Draft& draft, const std::optional<EdgeFlags>& cut, Stage stage) {
  std::vector<Patch> pieces;
  if (cut) pieces = Open(draft.patch, *cut);
  if (pieces.size() < 2) pieces = Halve(draft.patch);
  std::vector<Draft> drafts = Drafts(std::move(pieces), stage, draft.sewings);
  for (Draft& piece : drafts) piece.relaxed_faces = draft.relaxed_faces;
  return drafts;
}

bool SurvivesRounding(const Element& element, const Map& map, double size) {
  const Vec2 a = map[element.vertices[0]], b = map[element.vertices[1]], c = map[element.vertices[2]];
  const double longest = std::sqrt(std::max({SquaredLength(b - a), SquaredLength(c - b), SquaredLength(a - c)}));
  return Cross(b - a, c - a) > kLeastHeight * size * longest;
}

void Sketch(Patch& patch, const Borders& borders, double size) {
  const Elements elements = MakeTriangles(patch, size);
  const SolverPlan plan = PlanFor(elements.all, patch.VertexCount());
  patch.map = ConformalMap(patch, borders, elements, plan);
  if (patch.map.empty()) patch.map = CircleMap(patch, borders, elements.area);
  MakeRigid(elements, plan, patch.map);
}

void RedrawSketch(Patch& patch, double size) {
  const Elements elements = MakeTriangles(patch, size);
  MakeRigid(elements, PlanFor(elements.all, patch.VertexCount()), patch.map);
}

// Whether the sketch untangles. If it does, it is relaxed.
bool SettleSketch(const Elements& elements, const SolverPlan& plan, Map& map) {
  Map moved = map;
  if (!Untangle(elements, plan, moved)) return false;
  Relax(elements, plan, moved);
  map = std::move(moved);
  return true;
}

// Returns false if no start was free of flips.
bool Settle(Patch& patch, const Borders& borders, double size) {
  Elements elements = MakeTriangles(patch, size);
  GuardQuads(patch, size, elements);
  Elements notched = elements;
  GuardNotches(patch, size, notched);
  const SolverPlan plan = PlanFor(notched.all, patch.VertexCount());
  if (notched.all.size() > elements.all.size() && SettleSketch(notched, plan, patch.map)) return true;
  if (SettleSketch(elements, plan, patch.map)) return true;
  patch.map = CircleMap(patch, borders, elements.area);
  if (!NoneFlipped(elements, patch.map)) return false;
  Relax(elements, plan, patch.map);
  return true;
}

// A face may touch itself, and its triangles that repeat a point may stay lines.
bool LoneFaceIsSound(const Patch& patch, const Borders& borders, double size) {
  const auto sound = [&](const Element& element) {
    const auto collapsed = [&](int i) {
      const int a = element.vertices[i], b = element.vertices[(i + 1) % 3];
      return patch.positions[a] == patch.positions[b] && patch.map[a] == patch.map[b];
    };
    return SurvivesRounding(element, patch.map, size) || std::ranges::any_of(std::array{0, 1, 2}, collapsed);
  };
  return EnclosedArea(patch, borders.front()) > 0 && std::ranges::all_of(MakeTriangles(patch, size).all, sound) &&
         BorderTree(patch, borders, 0).Crossings().empty();
}

// As seen from its front, or else relaxed. A face that can't keep its shape either way becomes a regular polygon.
void LayLoneFace(Patch& patch, const Borders& borders, double size) {
  const Vec3 normal = Normalized(patch.AreaVector(0)), x = Perpendicular(normal), y = Cross(normal, x);
  patch.map.clear();
  for (const Vec3& point : patch.positions)
    patch.map.push_back({Dot(point - patch.positions[0], x), Dot(point - patch.positions[0], y)});
  if (LoneFaceIsSound(patch, borders, size)) return;
  if (Settle(patch, borders, size) && LoneFaceIsSound(patch, borders, size)) return;
  patch.map = CircleMap(patch, borders, MakeTriangles(patch, size).area);
}

// The border that encloses the others in the plane need not be the longest.
void PutOutlineFirst(const Patch& patch, Borders& borders) {
  const auto area = [&](const std::vector<int>& loop) { return EnclosedArea(patch, loop); };
  std::swap(borders.front(), *std::ranges::max_element(borders, {}, area));
}

std::vector<Draft> SplitIfStrained(const Draft& draft, const Borders& borders, bool patient, double size) {
  const Patch& patch = draft.patch;
  Elements elements = MakeTriangles(patch, size);
  GuardQuads(patch, size, elements);
  const auto sound = [&](const Element& element) { return SurvivesRounding(element, patch.map, size); };
  const double most = 1 + std::min(kMostStretch, kMostStretchOfWhole * std::sqrt(size / std::sqrt(elements.area)));
  if (std::ranges::all_of(elements.all, sound) && Stretch(elements, patch.map) < most) return {};
  if (!patient) return Split(draft, std::nullopt, Stage::kUnmapped);
  return Split(draft, CutThroughStrain(patch, borders, Strain(elements, patch.map)), Stage::kUnmapped);
}

std::vector<Draft> Inspect(const Draft& draft, const Borders& borders, bool patient, double size) {
  const Patch& patch = draft.patch;
  const std::vector<Crossing> crossings = BorderTree(patch, borders, kLeastGap * size).Crossings();
  const std::optional<EdgeFlags> opened = OpenFaultyHoles(patch, borders, crossings);
  if (crossings.empty() && !opened) return SplitIfStrained(draft, borders, patient, size);
  if (!patient) return Split(draft, std::nullopt, Stage::kRelaxed);
  // Free of the rest, a piece may come apart by itself.
  if (patch.faces.Count() < kRelaxAgain * draft.relaxed_faces) return Drafts({patch}, Stage::kSketched, draft.sewings);
  if (const auto cut = draft.sewings < kMostSewings ? SewCrossedSlits(patch, crossings) : std::nullopt)
    return Drafts(Open(patch, *cut), Stage::kSketched, draft.sewings + 1);
  if (opened) return Drafts(Open(patch, *opened), Stage::kSketched, kMostSewings);
  return Split(draft, CutBetweenCrossings(patch, borders, crossings, size), Stage::kRelaxed);
}

}  // namespace

std::vector<Draft> Advance(Draft& draft, int round, double size, IslandSize wanted) {
  Patch& patch = draft.patch;
  Borders borders = FindBorders(patch);
  if (patch.faces.Count() == 1) {
    LayLoneFace(patch, borders, size);
    return {};
  }
  if (std::vector<Patch> pieces = OpenTowardDisc(patch, borders); !pieces.empty()) {
    return Drafts(std::move(pieces), Stage::kUnmapped, draft.sewings);
  }
  const bool patient = round < kPatientRounds;
  if (draft.stage == Stage::kUnmapped) Sketch(patch, borders, size);
  PutOutlineFirst(patch, borders);
  if (draft.stage != Stage::kRelaxed) {
    // Shape comes first, since a sketch shows it and small islands relax faster.
    if (const auto cut = patient ? CutForPacking(patch, borders, size, wanted) : std::nullopt)
      return Split(draft, cut, Stage::kSketched);
    if (draft.stage == Stage::kSketched) RedrawSketch(patch, size);
    if (const auto cut = draft.sewings < kMostSewings ? SewIdleDarts(patch, borders) : std::nullopt)
      return Drafts(Open(patch, *cut), Stage::kSketched, draft.sewings + 1);
    if (!Settle(patch, borders, size)) return Split(draft, std::nullopt, Stage::kUnmapped);
    draft.relaxed_faces = patch.faces.Count();
    PutOutlineFirst(patch, borders);
  }
  if (const auto cut = patient ? CutForPacking(patch, borders, size, wanted) : std::nullopt)
    return Split(draft, cut, Stage::kSketched);
  return Inspect(draft, borders, patient, size);
}

}  // namespace vix::charting
