#include "kernel/uv/chart/darts.h"

#include <algorithm>
#include <memory>
#include <numeric>

#include "kernel/base/concurrently.h"
#include "kernel/base/disjoint_sets.h"
#include "kernel/base/portable_math.h"
#include "kernel/uv/chart/collars.h"
#include "kernel/uv/chart/elements.h"
#include "kernel/uv/chart/paths.h"

namespace vix::charting {
namespace {

// The strain that a dart must relieve, for each unit of its cost and of the patch's size.
constexpr double kSeamWorth = 0.25;
// A place with a greater mean square of u is relieved at any cost, unless it is a lesser share of the surface.
constexpr double kMostLocalStrain = 0.8, kLeastLocalArea = 5e-4;
constexpr double kLeastStrain = 1e-3;  // A mean square of u that is not worth even a free seam.
constexpr double kCollarWorth = 1.9;   // In costs of the dart that it saves. Below 2, no search reaches the outline.
constexpr double kRoundShare = 0.1;    // A dart changes u elsewhere, so those far below the best wait a round.

struct Scaling {
  std::vector<double> u, area, curvature;  // For each vertex.
};

// A hill or a hollow of u, down to the level at which it meets a higher one.
struct Peak {
  int vertex;
  double area = 0, sum = 0, square_sum = 0;
  double strain = 0;  // The integral of the squared height above that level.

  void Close(double level) { strain = square_sum - 2 * level * sum + level * level * area; }
};

// A hole lies flat if its border turns once, so the turning that it lacks is spread along it.
void BendHole(const Patch& patch, const std::vector<int>& loop, std::vector<double>& curvature) {
  double excess = 2 * kPi, length = 0;
  for (const int edge : loop) {
    excess += std::exchange(curvature[patch.Tail(edge)], 0) - kPi;
    length += patch.EdgeLength(edge);
  }
  if (length == 0) return;
  for (const int edge : loop) {
    for (const int end : {patch.Tail(edge), patch.Head(edge)})
      curvature[end] += excess * patch.EdgeLength(edge) / (2 * length);
  }
}

// All of it but u.
Scaling Curvatures(const Patch& patch, const Borders& borders, const Elements& elements) {
  Scaling scaling{.area = std::vector<double>(patch.VertexCount()),
                  .curvature = std::vector<double>(patch.VertexCount(), 2 * kPi)};
  for (const Element& element : elements.all) {
    for (int i = 0; i < 3; ++i) {
      const Vec2 a = element.gradients[(i + 1) % 3], b = element.gradients[(i + 2) % 3];
      scaling.curvature[element.vertices[i]] -= Atan2(Cross(a, b), -Dot(a, b));
      scaling.area[element.vertices[i]] += element.weight / 3;
    }
  }
  for (int hole = 1; hole < borders.size(); ++hole) BendHole(patch, borders[hole], scaling.curvature);
  return scaling;
}

// The Laplacian, with the outline held.
std::optional<SparseCholesky> FactorizeInside(const Patch& patch, const std::vector<int>& outline,
                                              const Elements& elements) {
  std::vector<MatrixEntry> entries = StiffnessMatrix(elements.all, EvenMetric, outline.size());
  std::vector<uint8_t> fixed(patch.VertexCount());
  for (const int edge : outline) fixed[patch.Tail(edge)] = true;
  std::erase_if(entries, [&](const MatrixEntry& entry) { return fixed[entry.row] || fixed[entry.column]; });
  for (const int edge : outline) entries.push_back({patch.Tail(edge), patch.Tail(edge), 1});
  return SparseCholesky::Factorize(patch.VertexCount(), entries);
}

std::optional<Scaling> ConformalScaling(const Patch& patch, const Borders& borders, double size) {
  const Elements elements = MakeTriangles(patch, size);
  Scaling scaling;
  std::optional<SparseCholesky> factor;
  Concurrently([&] { factor = FactorizeInside(patch, borders.front(), elements); },
               [&] { scaling = Curvatures(patch, borders, elements); });
  if (!factor) return std::nullopt;
  scaling.u = scaling.curvature;
  for (const int edge : borders.front()) scaling.u[patch.Tail(edge)] = 0;
  factor->Solve(scaling.u);
  return scaling;
}

// Lowers a level from the top of |u|. Where two peaks meet, the lower ends and the higher takes its vertices.
std::vector<Peak> FindPeaks(const Scaling& scaling, const Paths& paths) {
  std::vector<std::pair<double, int>> order;
  for (int vertex = 0; vertex < scaling.u.size(); ++vertex) {
    if (scaling.u[vertex] != 0) order.emplace_back(-std::abs(scaling.u[vertex]), vertex);
  }
  std::ranges::sort(order);
  std::vector<Peak> peaks;
  std::vector<int> peak_of(scaling.u.size(), kNone);
  DisjointSets merged(order.size());
  for (const auto& [depth, vertex] : order) {
    int mine = kNone;
    for (const int edge : paths.EdgesAt(vertex)) {
      const int other = paths.Across(edge, vertex);
      if (peak_of[other] == kNone || scaling.u[other] * scaling.u[vertex] < 0) continue;
      const int theirs = merged.Find(peak_of[other]);
      if (mine != kNone && mine != theirs) {
        Peak &higher = peaks[std::min(mine, theirs)], &lower = peaks[std::max(mine, theirs)];
        lower.Close(-depth);
        higher.area += lower.area;
        higher.sum += lower.sum;
        higher.square_sum += lower.square_sum;
        merged.Join(mine, theirs);
      }
      mine = merged.Find(theirs);
    }
    if (mine == kNone) {
      mine = static_cast<int>(peaks.size());
      peaks.push_back({vertex});
    }
    peak_of[vertex] = mine;
    peaks[mine].area += scaling.area[vertex];
    peaks[mine].sum -= scaling.area[vertex] * depth;
    peaks[mine].square_sum += scaling.area[vertex] * depth * depth;
    peaks[mine].Close(0);
  }
  std::ranges::stable_sort(peaks, std::greater(), &Peak::strain);
  return peaks;
}

// Tries for a foot at a few levels on the way down the dart.
std::vector<int> FindCollar(const Scaling& scaling, int peak, const Paths& paths, Collars& collars) {
  double level = 0.7 * scaling.u[peak];
  for (int foot = peak; paths.Arrival(foot) != kNone && level > scaling.u[peak] / 20; foot = paths.Previous(foot)) {
    if (scaling.u[foot] > level) continue;
    level *= 0.6;
    std::vector<int> collar = collars.Find(peak, foot, kCollarWorth * paths.Cost(foot));
    if (!collar.empty()) return collar;
  }
  return {};
}

// Later darts may start from this one.
void CutDart(int peak, Paths& paths, EdgeFlags& cut) {
  paths.CutTo(peak, cut);
  for (int vertex = peak; paths.Arrival(vertex) != kNone;)
    paths.AddSource(std::exchange(vertex, paths.Previous(vertex)));
  paths.SettleAll();
}

}  // namespace

std::optional<EdgeFlags> CutDarts(const Patch& patch, const Borders& borders, double size) {
  if (patch.VertexCount() == borders.front().size()) return std::nullopt;
  std::optional<Scaling> scaling;
  std::unique_ptr<Paths> from_outline;
  Concurrently([&] { scaling = ConformalScaling(patch, borders, size); },
               [&] {
                 from_outline = std::make_unique<Paths>(patch);
                 from_outline->AddSources(borders.front());
                 from_outline->SettleAll();
               });
  if (!scaling) return std::nullopt;
  Paths& paths = *from_outline;

  // Between the patch's size and the surface's: a small part may stretch more than a large one, but not without end.
  const double area = std::accumulate(scaling->area.begin(), scaling->area.end(), 0.0);
  const double worth = kSeamWorth * std::sqrt(size * std::sqrt(area));
  EdgeFlags cut = patch.cut;
  std::optional<Collars> collars;
  double best = 0;
  for (const Peak& peak : FindPeaks(*scaling, paths)) {
    // The sides of a dart into a saddle would overlap. Flatten cuts right across those that need it.
    if (scaling->u[peak.vertex] < 0) continue;
    const bool severe = peak.strain > kMostLocalStrain * peak.area && peak.area > kLeastLocalArea * Square(size);
    if (!severe && peak.strain <= worth * paths.Cost(peak.vertex) + kLeastStrain * peak.area) continue;
    if (!severe && peak.strain < kRoundShare * best) continue;
    best = std::max(best, peak.strain);
    if (!collars) collars.emplace(patch, borders.front(), scaling->curvature, scaling->u);
    const std::vector<int> collar = FindCollar(*scaling, peak.vertex, paths, *collars);
    for (const int edge : collar) cut[edge] = true;
    if (collar.empty()) CutDart(peak.vertex, paths, cut);
  }
  if (best == 0) return std::nullopt;
  return cut;
}

}  // namespace vix::charting
