#include "kernel/sample/mannequin/cage.h"

#include <algorithm>
#include <map>
#include <utility>

namespace vix::mannequin {
namespace {

Cage WithoutUnused(const Cage& cage) {
  Cage used;
  std::vector<int> numbers(cage.points.size(), kNone);
  for (std::array<int, 4> quad : cage.quads) {
    for (int& vertex : quad) {
      if (numbers[vertex] == kNone) numbers[vertex] = used.Add(cage.points[vertex], cage.weights[vertex]);
      vertex = numbers[vertex];
    }
    used.quads.push_back(quad);
  }
  return used;
}

// For each vertex, the mean over its quads of `rule(valence, vertex, sum of its two neighbours, opposite corner)`.
template <typename Rule>
std::vector<Vec3> MeanOverQuads(const Cage& cage, Rule rule) {
  std::vector<int> counts(cage.points.size());
  for (const auto& quad : cage.quads) {
    for (const int vertex : quad) ++counts[vertex];
  }
  std::vector<Vec3> means(cage.points.size());
  for (const auto& quad : cage.quads) {
    for (int corner = 0; corner < 4; ++corner) {
      const auto at = [&](int step) { return cage.points[quad[(corner + step) % 4]]; };
      const int vertex = quad[corner];
      const double valence = counts[vertex] * (cage.OnMirror(vertex) ? 2 : 1);
      means[vertex] += rule(valence, at(0), at(1) + at(3), at(2)) / counts[vertex];
      if (cage.OnMirror(vertex)) means[vertex].x = 0;
    }
  }
  return means;
}

// Halstead, Kass and DeRose, "Efficient, fair interpolation using Catmull-Clark surfaces", 1993.
std::vector<Vec3> LimitPoints(const Cage& cage) {
  return MeanOverQuads(cage, [](double valence, const Vec3& vertex, const Vec3& neighbours, const Vec3& opposite) {
    return (valence * vertex + 2 * neighbours + opposite) / (valence + 5);
  });
}

// A few rounds undo the shrinking. More would reach the points exactly, with ripples between them.
void Inflate(Cage& cage) {
  constexpr int kRounds = 2;
  const std::vector<Vec3> targets = cage.points;
  for (int round = 0; round < kRounds; ++round) {
    const std::vector<Vec3> limits = LimitPoints(cage);
    for (int vertex = 0; vertex < targets.size(); ++vertex) cage.points[vertex] += targets[vertex] - limits[vertex];
  }
}

// Gives each vertex the mean weights of its quads.
void Blur(Cage& cage) {
  std::vector<Weights> means(cage.points.size());
  std::vector<int> counts(cage.points.size());
  for (const auto& quad : cage.quads) {
    const auto side = [&](int corner) { return Mix(cage.weights[quad[corner]], cage.weights[quad[corner + 1]], 0.5); };
    const Weights centre = Mix(side(0), side(2), 0.5);
    for (const int vertex : quad) means[vertex] = Mix(means[vertex], centre, 1.0 / ++counts[vertex]);
  }
  cage.weights = std::move(means);
}

// Catmull-Clark as a split and an averaging: Warren and Schaefer, "A factored approach to subdivision surfaces", 2004.
void Subdivide(Cage& cage) {
  const auto between = [&](int a, int b) {
    return cage.Add(Lerp(cage.points[a], cage.points[b], 0.5), Mix(cage.weights[a], cage.weights[b], 0.5));
  };
  std::map<std::pair<int, int>, int> middles;
  for (const auto& quad : std::exchange(cage.quads, {})) {
    std::array<int, 4> sides{};
    for (int i = 0; i < 4; ++i) {
      const auto [entry, added] = middles.try_emplace(std::minmax(quad[i], quad[(i + 1) % 4]));
      if (added) entry->second = between(quad[i], quad[(i + 1) % 4]);
      sides[i] = entry->second;
    }
    const int centre = between(sides[0], sides[2]);
    for (int i = 0; i < 4; ++i) cage.quads.push_back({quad[i], sides[i], centre, sides[(i + 3) % 4]});
  }
  cage.points =
      MeanOverQuads(cage, [](double valence, const Vec3& vertex, const Vec3& neighbours, const Vec3& opposite) {
        return Lerp(vertex, (vertex + neighbours + opposite) / 4, 4 / valence);
      });
  Blur(cage);
}

}  // namespace

int MirrorBone(int bone) {
  if (bone >= rig::kRoleCount) return bone;
  const rig::Role role = rig::kAllRoles[bone];
  return Bone(rig::OnSide(role, rig::SideOf(role) == rig::Side::kLeft ? rig::Side::kRight : rig::Side::kLeft));
}

Weights Only(int bone) {
  Weights weights{};
  weights[bone] = 1;
  return weights;
}

Weights Mix(const Weights& from, const Weights& to, double share) {
  Weights mixed = from;
  for (int bone = 0; bone < kBoneCount; ++bone) mixed[bone] += static_cast<float>(share) * (to[bone] - from[bone]);
  return mixed;
}

int Cage::Add(const Vec3& point, const Weights& bones) {
  points.push_back(point);
  weights.push_back(bones);
  return static_cast<int>(points.size()) - 1;
}

void Cage::JoinHalves(const Ring& from, const Ring& to) {
  for (int i = 0; i + 1 < from.size(); ++i) quads.push_back({from[i], from[i + 1], to[i + 1], to[i]});
}

void Cage::Join(const Ring& from, const Ring& to) {
  JoinHalves(from, to);
  quads.push_back({from.back(), from.front(), to.front(), to.back()});
}

void Cage::Graft(Ring loop, const Ring& to) {
  std::vector<double> costs(loop.size());
  for (int turn = 0; turn < loop.size(); ++turn) {
    for (int i = 0; i < loop.size(); ++i) {
      costs[turn] += SquaredLength(points[loop[(i + turn) % loop.size()]] - points[to[i]]);
    }
  }
  std::ranges::rotate(loop, loop.begin() + (std::ranges::min_element(costs) - costs.begin()));
  Join(loop, to);
}

void Cage::Cap(const Ring& ring, int start) {
  const int count = static_cast<int>(ring.size());
  const auto at = [&](int i) { return ring[(start + i + count) % count]; };
  for (int i = 0; i + 1 < count / 2; ++i) quads.push_back({at(-i), at(i + 1), at(i + 2), at(-i - 1)});
}

Ring Cage::Open(const std::vector<Ring>& rows, int first_row, int last_row, int first_column, int last_column) {
  for (int row = first_row; row < last_row; ++row) {
    for (int i = first_column; i < last_column; ++i) {
      std::erase(quads, std::array{rows[row][i], rows[row][i + 1], rows[row + 1][i + 1], rows[row + 1][i]});
    }
  }
  Ring loop;
  for (int i = first_column; i < last_column; ++i) loop.push_back(rows[first_row][i]);
  for (int row = first_row; row < last_row; ++row) loop.push_back(rows[row][last_column]);
  for (int i = last_column; i > first_column; --i) loop.push_back(rows[last_row][i]);
  for (int row = last_row; row > first_row; --row) loop.push_back(rows[row][first_column]);
  return loop;
}

Cage Smooth(const Cage& cage, int levels) {
  Cage smooth = WithoutUnused(cage);
  Inflate(smooth);
  for (int level = 0; level < levels; ++level) Subdivide(smooth);
  smooth.points = LimitPoints(smooth);
  return smooth;
}

std::vector<Vec3> Normals(const Cage& cage) {
  std::vector<Vec3> normals(cage.points.size());
  for (const auto& [a, b, c, d] : cage.quads) {
    const Vec3 normal = Normalized(Cross(cage.points[c] - cage.points[a], cage.points[d] - cage.points[b]));
    for (const int vertex : {a, b, c, d}) normals[vertex] += normal;
  }
  for (int vertex = 0; vertex < normals.size(); ++vertex) {
    if (cage.OnMirror(vertex)) normals[vertex].x = 0;
    normals[vertex] = Normalized(normals[vertex]);
  }
  return normals;
}

}  // namespace vix::mannequin
