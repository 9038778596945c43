#include "kernel/remesh/singularities.h"

#include <numeric>
#include <queue>

#include "absl/container/flat_hash_map.h"
#include "kernel/base/collect.h"
#include "kernel/base/parallel.h"
#include "kernel/base/portable_math.h"

namespace vix {
namespace {

constexpr double kQuarter = kPi / 2;
constexpr double kWidestCorner = Radians(140), kNarrowestCorner = Radians(50);
// How far a singularity may be moved from a tip, from a corner, and to its opposite, in quads.
constexpr double kTipReach = 0.7, kCornerReach = 2.5, kPairReach = 8;
// The field's energy that a pair must save to stay. It rises while quads are too few for the singularities.
constexpr double kPairWorth = 0.5;
constexpr double kPairWorthStep = 0.7;
constexpr double kQuadsPerSingularity = 9;
// Of a step in the logarithm of the wanted size: its least slope for each quad, how far it is followed in quads, and
// how much of it may be left unmade.
constexpr double kUnmadeStep = 0.2;
constexpr double kLeastSteepness = 0.04, kStepReach = 3;
constexpr double kOldPairRoom = 0.7, kNewPairRoom = 2;  // Left round other singularities, in lengths of the pair.
constexpr int kTakers = 8;  // Vertices that are weighed for taking a quad from a sector that cannot hold it.

int LeastQuads(const Sector& sector) {
  return sector.whole ? 3 : std::max(1, static_cast<int>(std::ceil(sector.angle / kWidestCorner)));
}
int MostQuads(const Sector& sector) {
  return sector.whole ? 5 : std::max(LeastQuads(sector), static_cast<int>(sector.angle / kNarrowestCorner));
}

// Half-edges, end to end. Passing a quad along it takes one from its first sector and gives it to its last.
using Path = std::vector<int>;

class Arranger {
 public:
  Arranger(const HalfEdgeMesh& mesh, const TangentFrames& frames, const AngleProblem& problem, SparseCholesky factor,
           double quad_size, CrossField& field)
      : mesh_(mesh),
        frames_(frames),
        problem_(problem),
        factor_(std::move(factor)),
        quad_size_(quad_size),
        field_(field),
        sectors_(FindSectors(mesh, frames, field)),
        sector_of_(mesh.HalfEdgeSlots(), kNone) {
    for (int s = 0; s < sectors_.size(); ++s) {
      for (const int h : sectors_[s].corners) sector_of_[h] = s;
    }
  }

  void SolveAngles() {
    std::vector<double> step(mesh_.FaceSlots());
    ParallelFor(step.size(), [&](int f) {
      step[f] = problem_.weight[f] * (problem_.target[f] - field_.angle[f]);
      for (const int h : mesh_.Loop<3>(mesh_.Side(f))) {
        if (!mesh_.OnCurve(h)) step[f] += Tension(h);
      }
    });
    factor_.Solve(step);
    for (int f = 0; f < mesh_.FaceSlots(); ++f) field_.angle[f] += step[f];
  }

  // Of the regular vertices near an overfull or starved sector, the one that costs least takes over a quad.
  void Legalize() {
    for (int s = 0; s < sectors_.size(); ++s) {
      for (int sign = Excess(s); sign != 0; sign = Excess(s)) {
        const bool whole = sectors_[s].whole;
        const std::vector<Path> paths =
            Paths(s, (whole ? kTipReach : kCornerReach) * quad_size_, kTakers, true,
                  [&](int other) { return sectors_[other].whole && sign * (sectors_[other].quads - 4) <= 0; });
        if (paths.empty()) break;
        // Tips are many, and their paths short and alike, so an estimate serves.
        std::vector<double> costs = whole ? std::vector<double>(paths.size()) : Resistances(paths);
        for (int i = 0; i < paths.size(); ++i) {
          costs[i] += Slope(paths[i], sign) + (whole ? Square(kQuarter) * static_cast<double>(paths[i].size()) : 0);
        }
        Pass(paths[std::ranges::min_element(costs) - costs.begin()], sign);
        if (!whole) SolveAngles();
      }
    }
    SolveAngles();
  }

  // Cancels the pairs that save less energy than `worth`. Returns whether any went.
  bool CancelPairs(double worth) {
    const auto add_paths = [&](int s, std::vector<Path>& paths) {
      if (!sectors_[s].whole || sectors_[s].quads <= 4) return;
      for (Path& path : Paths(s, kPairReach * quad_size_, 2, false,
                              [&](int other) { return sectors_[other].whole && sectors_[other].quads < 4; })) {
        paths.push_back(std::move(path));
      }
    };
    const std::vector<Path> paths = ParallelCollect<Path>(sectors_.size(), add_paths, 128);
    const std::vector<double> resistances = Resistances(paths);
    bool cancelled = false;
    while (CancelDistantPairs(paths, resistances, worth)) {
      SolveAngles();
      cancelled = true;
    }
    return cancelled;
  }

  // A field bends to fan its rows out, but a step in size takes pairs of singularities, which add rows. They never pay
  // for themselves in energy, so they are put wherever much of a step is left unmade. Returns whether any was.
  bool AddPairsAcrossSteps() {
    std::vector<std::pair<double, Path>> steps;
    for (int h = 0; h < mesh_.HalfEdgeSlots(); ++h) {
      if (Steepness(h) < kLeastSteepness || h != SteepestSpoke(mesh_.From(h), 1)) continue;
      Path path = PathAcrossStep(h);
      if (Slope(path, -1) < -2 * kQuarter * kUnmadeStep) steps.emplace_back(Slope(path, -1), std::move(path));
    }
    std::ranges::sort(steps);
    std::vector<Vec3> taken;
    for (const Sector& sector : sectors_) {
      if (sector.whole && sector.quads != 4) taken.push_back(mesh_.Position(mesh_.From(sector.corners[0])));
    }
    const size_t before = taken.size();
    for (const auto& [slope, path] : steps) {
      const Vec3 &a = mesh_.Position(mesh_.From(path.front())), &b = mesh_.Position(mesh_.To(path.back()));
      bool free = sectors_[sector_of_[path.front()]].whole && sectors_[sector_of_[Twin(path.back())]].whole;
      // New pairs keep farther apart, as their effect on each other is not yet solved for.
      for (size_t i = 0; i < taken.size() && free; ++i) {
        free = std::min(Distance(taken[i], a), Distance(taken[i], b)) >
               (i < before ? kOldPairRoom : kNewPairRoom) * Distance(a, b);
      }
      if (!free) continue;
      Pass(path, -1);
      taken.insert(taken.end(), {a, b});
    }
    SolveAngles();
    return taken.size() > before;
  }

  int CountSingularities() const {
    return static_cast<int>(std::ranges::count_if(sectors_, [](const Sector& s) { return s.whole && s.quads != 4; }));
  }

 private:
  // How fast the logarithm of the wanted size falls along a half-edge, for each quad of length.
  double Steepness(int h) const {
    const double fall = problem_.fanning[h] * problem_.stiffness[EdgeOf(h)];
    return fall == 0 ? 0 : fall * quad_size_ / Length(mesh_.Vector(h));
  }

  int SteepestSpoke(int v, int sign) const {
    return std::ranges::max(mesh_.Spokes(v), {}, [&](int h) { return sign * Steepness(h); });
  }

  // Through `middle`, from the side of the large quads to that of the small.
  Path PathAcrossStep(int middle) const {
    Path path{Twin(middle)};
    for (const int sign : {-1, 1}) {
      for (double length = 0; length < kStepReach * quad_size_; length += Length(mesh_.Vector(path.back()))) {
        const int h = SteepestSpoke(mesh_.To(path.back()), sign);
        if (sign * Steepness(h) < Steepness(middle) / 4) break;
        path.push_back(h);
      }
      if (sign > 0) break;
      std::ranges::reverse(path);
      for (int& h : path) h = Twin(h);
    }
    return path;
  }

  // Cancelling one pair changes what its neighbours save, so only pairs far apart go between two solutions.
  bool CancelDistantPairs(const std::vector<Path>& paths, const std::vector<double>& resistances, double worth) {
    std::vector<std::pair<double, int>> order;
    for (int i = 0; i < paths.size(); ++i) order.emplace_back(Slope(paths[i], 1) + resistances[i], i);
    std::ranges::sort(order);
    std::vector<std::pair<Vec3, double>> changed;
    for (const auto& [cost, i] : order) {
      if (cost >= worth) break;
      const int first = paths[i].front(), last = Twin(paths[i].back());
      if (sectors_[sector_of_[first]].quads <= 4 || sectors_[sector_of_[last]].quads >= 4) continue;
      const Vec3 &a = mesh_.Position(mesh_.From(first)), &b = mesh_.Position(mesh_.From(last));
      const Vec3 centre = Lerp(a, b, 0.5);
      const double reach = 1.5 * Distance(a, b);
      const auto near = [&](const auto& ball) { return Distance(ball.first, centre) < ball.second + reach; };
      if (std::ranges::any_of(changed, near)) continue;
      changed.emplace_back(centre, reach);
      Pass(paths[i], 1);
    }
    return !changed.empty();
  }

  double Tension(int h) const {
    return problem_.stiffness[EdgeOf(h)] * (field_.Jump(mesh_, frames_, h) - problem_.fanning[h]);
  }

  int Excess(int s) const {
    return sectors_[s].quads > MostQuads(sectors_[s]) ? 1 : sectors_[s].quads < LeastQuads(sectors_[s]) ? -1 : 0;
  }

  // Shortest paths to the nearest `count` sectors that are wanted, or with `spread` to that many all over the reach.
  template <typename Wanted>
  std::vector<Path> Paths(int start, double reach, int count, bool spread, Wanted wanted) const {
    absl::flat_hash_map<int, int> arrival;
    std::priority_queue<std::tuple<double, int, int>> queue;
    std::vector<int> ends;
    for (queue.emplace(0, start, kNone); !queue.empty() && (spread || ends.size() < count);) {
      const auto [negative_distance, s, by] = queue.top();
      queue.pop();
      if (-negative_distance > reach && (!spread || !ends.empty())) break;
      if (!arrival.emplace(s, by).second) continue;
      if (s != start && wanted(s)) ends.push_back(s);
      for (const int h : sectors_[s].corners) {
        if (mesh_.OnCurve(h) || arrival.contains(sector_of_[Twin(h)])) continue;
        queue.emplace(negative_distance - Length(mesh_.Vector(h)), sector_of_[Twin(h)], h);
      }
    }
    std::vector<Path> paths(std::min<size_t>(count, ends.size()));
    for (int i = 0; i < paths.size(); ++i) {
      for (int s = ends[i * ends.size() / paths.size()]; s != start; s = sector_of_[arrival[s]]) {
        paths[i].push_back(arrival[s]);
      }
      std::ranges::reverse(paths[i]);
    }
    return paths;
  }

  double Slope(const Path& path, int sign) const {
    double slope = 0;
    for (const int h : path) slope -= 2 * sign * kQuarter * Tension(h);
    return slope;
  }

  // Passing a quad along a path adds its slope and its resistance to the energy, once the angles are solved again.
  std::vector<double> Resistances(const std::vector<Path>& paths) const {
    std::vector<double> resistances(paths.size());
    const auto find_resistance = [&](int i) {
      std::vector<std::pair<int, double>> load;
      double stiffness = 0;
      for (const int h : paths[i]) {
        const double own = problem_.stiffness[EdgeOf(h)];
        load.insert(load.end(), {{mesh_.Face(Twin(h)), own}, {mesh_.Face(h), -own}});
        stiffness += own;
      }
      resistances[i] = Square(kQuarter) * (stiffness - factor_.Compliance(load));
    };
    ParallelFor(paths.size(), find_resistance, 2);
    return resistances;
  }

  void Pass(const Path& path, int sign) {
    for (const int h : path) {
      field_.matching[h] += sign;
      field_.matching[Twin(h)] -= sign;
    }
    sectors_[sector_of_[path.front()]].quads -= sign;
    sectors_[sector_of_[Twin(path.back())]].quads += sign;
  }

  const HalfEdgeMesh& mesh_;
  const TangentFrames& frames_;
  const AngleProblem& problem_;
  SparseCholesky factor_;
  double quad_size_;
  CrossField& field_;
  std::vector<Sector> sectors_;
  std::vector<int> sector_of_;  // For each half-edge with a face.
};

}  // namespace

std::vector<Sector> FindSectors(const HalfEdgeMesh& mesh, const TangentFrames& frames, const CrossField& field) {
  return ParallelCollect<Sector>(mesh.VertexSlots(), [&](int v, std::vector<Sector>& sectors) {
    IndexList starts = mesh.CurveSpokes(v);
    if (starts.empty()) starts.push_back(mesh.Out(v));
    for (const int start : starts) {
      if (mesh.Face(start) == kNone) continue;
      Sector& sector = sectors.emplace_back(Sector{.whole = !mesh.OnCurve(start)});
      double jumps = 0;
      for (int h = start; sector.corners.empty() || (h != start && !mesh.OnCurve(h)); h = mesh.Turn(h)) {
        sector.corners.push_back(h);
        sector.angle += frames.corner_angle[h];
        if (!mesh.OnCurve(h)) jumps += field.Jump(mesh, frames, h);
      }
      sector.quads = static_cast<int>(std::lround((sector.angle + jumps) / kQuarter));
    }
  });
}

std::optional<SparseCholesky> AngleProblem::Factorize(const HalfEdgeMesh& mesh,
                                                      std::shared_ptr<const Elimination> plan) const {
  std::vector<MatrixEntry> entries;
  entries.reserve(mesh.FaceSlots() + stiffness.size());
  for (int f = 0; f < mesh.FaceSlots(); ++f) {
    double diagonal = weight[f];
    for (const int h : mesh.Loop<3>(mesh.Side(f))) {
      if (mesh.OnCurve(h)) continue;
      diagonal += stiffness[EdgeOf(h)];
      if (mesh.Face(Twin(h)) < f) entries.push_back({f, mesh.Face(Twin(h)), -stiffness[EdgeOf(h)]});
    }
    entries.push_back({f, f, diagonal});
  }
  return SparseCholesky::Factorize(std::move(plan), entries);
}

void ArrangeSingularities(const HalfEdgeMesh& mesh, const TangentFrames& frames, const AngleProblem& problem,
                          SparseCholesky factor, double quad_size, CrossField& field) {
  Arranger arranger(mesh, frames, problem, std::move(factor), quad_size, field);
  arranger.SolveAngles();
  arranger.Legalize();
  const double quads = std::accumulate(frames.area.begin(), frames.area.end(), 0.0) / Square(quad_size);
  constexpr int kMostRounds = 4;
  double worth = kPairWorth;
  for (int round = 0; round < kMostRounds; ++round) {
    const bool cancelled = arranger.CancelPairs(worth);
    const bool crowded = kQuadsPerSingularity * arranger.CountSingularities() > quads;
    if (!cancelled && !crowded) break;
    if (crowded) worth += kPairWorthStep;
  }
  for (int round = 0; round < kMostRounds && arranger.AddPairsAcrossSteps(); ++round) {
  }
}

}  // namespace vix
