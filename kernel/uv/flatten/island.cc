#include "kernel/uv/flatten/island.h"

#include <algorithm>

#include "kernel/base/portable_math.h"
#include "kernel/uv/chart/cuts.h"
#include "kernel/uv/flatten/chords.h"
#include "kernel/uv/flatten/overlaps.h"
#include "kernel/uv/flatten/relax.h"

namespace vix::charting {
namespace {

using Stage = Draft::Stage;

// Shares of the surface's size. A float in the unit square is off by 3e-8 at most.
constexpr double kLeastGap = 5e-7, kLeastHeight = 3e-7;
constexpr double kMostStretch = 1.25;
constexpr int kMostSewings = 2;
constexpr double kSewnGap = 0.02;   // Of the island's size.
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
  return Drafts(std::move(pieces), stage, draft.sewings);
}

bool SurvivesRounding(const Element& element, const Map& map, double size) {
  const Vec2 a = map[element.vertices[0]], b = map[element.vertices[1]], c = map[element.vertices[2]];
  const double longest = std::sqrt(std::max({SquaredLength(b - a), SquaredLength(c - b), SquaredLength(a - c)}));
  return Cross(b - a, c - a) > kLeastHeight * size * longest;
}

// A face that can't keep its shape keeps its area, as a regular polygon.
void LayLoneFace(Patch& patch, double size) {
  const Elements elements = MakeTriangles(patch, size);
  const Vec3 normal = Normalized(patch.AreaVector(0)), x = Perpendicular(normal), y = Cross(normal, x);
  patch.map.clear();
  for (const Vec3& point : patch.positions)
    patch.map.push_back({Dot(point - patch.positions[0], x), Dot(point - patch.positions[0], y)});
  const auto sound = [&](const Element& element) { return SurvivesRounding(element, patch.map, size); };
  if (std::ranges::all_of(elements.all, sound) && FindCrossings(patch, FindBorders(patch), 0).empty()) return;
  for (int i = 0; i < patch.VertexCount(); ++i) {
    const double angle = 2 * kPi * i / patch.VertexCount();
    patch.map[i] = std::sqrt(elements.area) * Vec2{Cos(angle), Sin(angle)};
  }
}

void Sketch(Patch& patch, const Borders& borders, double size) {
  const Elements elements = MakeTriangles(patch, size);
  patch.map = ConformalMap(patch, borders, elements);
  if (patch.map.empty()) patch.map = CircleMap(patch, borders, elements.area);
  MakeRigid(elements, patch.map);
}

// Returns false if no start was free of flips.
bool Settle(Patch& patch, const Borders& borders, double size) {
  Elements elements = MakeTriangles(patch, size);
  GuardQuads(patch, size, elements);
  if (!Untangle(elements, patch.map)) {
    patch.map = CircleMap(patch, borders, elements.area);
    if (!NoneFlipped(elements, patch.map)) return false;
  }
  Relax(elements, patch.map);
  return true;
}

// The border that encloses the others in the plane need not be the longest.
void PutOutlineFirst(const Patch& patch, Borders& borders) {
  const auto area = [&](const std::vector<int>& loop) { return EnclosedArea(patch, loop); };
  std::swap(borders.front(), *std::ranges::max_element(borders, {}, area));
}

// The seams without the slits that fail to open, if there are such.
std::optional<EdgeFlags> Sew(const Patch& patch, std::span<const Crossing> crossings) {
  const double reach = kSewnGap * std::sqrt(patch.Area());
  const auto narrow = [&](int edge) {
    const int other = patch.partner[edge];
    return other != kNone && Length(patch.map[patch.Tail(edge)] - patch.map[patch.Head(other)]) < reach &&
           Length(patch.map[patch.Head(edge)] - patch.map[patch.Tail(other)]) < reach;
  };
  std::vector<int> waiting;
  for (const Crossing& crossing : crossings) waiting.insert(waiting.end(), crossing.begin(), crossing.end());
  std::vector<int> leaving(patch.VertexCount());
  for (int edge = 0; edge < patch.CornerCount(); ++edge) {
    if (patch.cut[edge]) leaving[patch.Tail(edge)] = edge;
  }
  EdgeFlags cut = patch.cut;
  while (!waiting.empty()) {
    const int edge = waiting.back();
    waiting.pop_back();
    if (!cut[edge] || !narrow(edge)) continue;
    for (const int side : {edge, patch.partner[edge]}) {
      cut[side] = false;
      waiting.push_back(leaving[patch.Head(side)]);
    }
  }
  if (cut == patch.cut) return std::nullopt;
  return cut;
}

EdgeFlags CutNear(const Patch& patch, const Borders& borders, int vertex) {
  Paths paths(patch);
  EdgeFlags cut = patch.cut;
  CutAcross(patch, borders, vertex, paths, cut);
  return cut;
}

// A vertex where the map is too stretched or too thin, or kNone.
int FindStrain(const Patch& patch, const Borders& borders, double size) {
  for (int hole = 1; hole < borders.size(); ++hole) {
    if (EnclosedArea(patch, borders[hole]) > 0) return patch.Tail(borders[hole].front());
  }
  const Elements elements = MakeTriangles(patch, size);
  for (const Element& element : elements.all) {
    if (!SurvivesRounding(element, patch.map, size)) return element.vertices[0];
  }
  if (Stretch(elements, patch.map) < kMostStretch) return kNone;
  const auto area_ratio = [&](const Element& element) { return element.Derivative(patch.map).Determinant(); };
  return std::ranges::min(elements.all, {}, area_ratio).vertices[0];
}

std::vector<Draft> Inspect(const Draft& draft, const Borders& borders, bool patient, double size) {
  const Patch& patch = draft.patch;
  const std::vector<Crossing> crossings = FindCrossings(patch, borders, kLeastGap * size);
  if (crossings.empty()) {
    const int vertex = FindStrain(patch, borders, size);
    if (vertex == kNone) return {};
    return Split(draft, patient ? std::optional(CutNear(patch, borders, vertex)) : std::nullopt, Stage::kUnmapped);
  }
  if (!patient) return Split(draft, std::nullopt, Stage::kRelaxed);
  if (draft.sewings < kMostSewings) {
    if (const auto cut = Sew(patch, crossings)) return Drafts(Open(patch, *cut), Stage::kSketched, draft.sewings + 1);
  }
  std::optional<EdgeFlags> cut = CutBetweenCrossings(patch, borders, crossings, size);
  if (!cut) return Split(draft, CutNear(patch, borders, patch.Tail(crossings.front()[1])), Stage::kSketched);
  return Split(draft, cut, Stage::kRelaxed);
}

}  // namespace

std::vector<Draft> Advance(Draft& draft, int round, double size) {
  Patch& patch = draft.patch;
  if (patch.faces.Count() == 1) {
    LayLoneFace(patch, size);
    return {};
  }
  Borders borders = FindBorders(patch);
  if (std::vector<Patch> pieces = OpenTowardDisc(patch, borders); !pieces.empty()) {
    return Drafts(std::move(pieces), Stage::kUnmapped, draft.sewings);
  }
  const bool patient = round < kPatientRounds;
  if (draft.stage == Stage::kUnmapped) Sketch(patch, borders, size);
  PutOutlineFirst(patch, borders);
  if (draft.stage != Stage::kRelaxed) {
    if (const auto cut = patient ? CutForPacking(patch, borders, size) : std::nullopt)
      return Split(draft, cut, Stage::kSketched);
    if (!Settle(patch, borders, size)) return Split(draft, std::nullopt, Stage::kUnmapped);
    PutOutlineFirst(patch, borders);
  }
  if (const auto cut = patient ? CutForPacking(patch, borders, size) : std::nullopt)
    return Split(draft, cut, Stage::kSketched);
  return Inspect(draft, borders, patient, size);
}

}  // namespace vix::charting
