#include "kernel/garment/trial/mend.h"

#include <algorithm>
#include <iterator>
#include <optional>

#include "kernel/base/parallel.h"
#include "kernel/garment/trial/weight_solver.h"

namespace vix::garment::trial {
namespace {

constexpr int kRounds = 4;  // Each finds the bounds anew, on the cloth as it then lies.
constexpr int kRings = 2;   // Of vertices round a poke, which may change too.
// In metres on a man.
constexpr double kClearance = 0.0015;  // For the moments between those that are tried.
constexpr double kStrongest = 0.004;   // The furthest that one bound may move a vertex in a round.
constexpr double kNear = 0.008;        // Cloth that is further over a point is not likely to be drawn into it.
constexpr double kDeep = 0.005;        // Past this, the cloth may lack a bone that it needs.
constexpr float kShareOfPlate = 0.8F;

bool IsCloth(const Ensemble& all, int face) { return face >= all.body_faces && !all.PlyOf(face).rigid; }

// A trouser leg never follows the other leg, nor a skirt an arm.
bool MayFollow(const Ensemble& all, int face, int leader) {
  const Part part = all.parts[leader];
  if (all.loose[face]) return (AndNeighbours(Part::kTail) | Parts{Part::kLeftLeg, Part::kRightLeg}).Has(part);
  return AndNeighbours(all.parts[face]).Has(part) && part != Part::kTail;
}

// Hair and the model's own accessories swing as they will.
bool IsMendable(const Ensemble& all, const Spot& inner) { return inner.face >= all.body_faces || all.skin[inner.face]; }

// Gives the cloth at each deep poke the main bone of what it met there. Against plate, which can't yield in turn, small
// steps from no weight stall, so there it starts with a share.
void OfferBones(std::span<const Sighting> sightings, double scale, Ensemble& all) {
  const auto offer = [&](int vertex, int node, float share) {
    Weights& weights = all.weights[vertex];
    auto own = std::ranges::find(weights, node, &rig::BoneWeight::node);
    if (own == weights.end() && weights.size() < rig::kWornWeights) own = weights.insert(own, {node, 0});
    if (own == weights.end() || own->weight >= share) return;
    const float kept = (1 - share) / (1 - own->weight);
    for (rig::BoneWeight& each : weights) each.weight *= kept;
    own->weight = share;
  };
  for (const Sighting& sighting : sightings.subspan(1)) {
    for (const Poke& poke : sighting.pokes) {
      if (poke.breach.depth < kDeep * scale || !IsMendable(all, poke.inner)) continue;
      const bool outer_yields = IsCloth(all, poke.breach.outer.face);
      const Spot& leading = outer_yields ? poke.inner : poke.breach.outer;
      const int yielding = outer_yields ? poke.breach.outer.face : poke.inner.face;
      if (!IsCloth(all, yielding) || !MayFollow(all, yielding, leading.face)) continue;
      const int node = all.weights[all.mesh.faces[leading.face][0]].front().node;
      const float share = outer_yields ? 0 : kShareOfPlate;
      for (const int corner : all.mesh.faces[yielding]) {
        offer(corner, node, share);
        for (const int other : all.neighbours[corner]) offer(other, node, share / 2);
      }
    }
  }
}

// The vertices near pokes, and what lies over them.
std::vector<bool> AroundPokes(const Covering& covering, std::span<const Sighting> sightings) {
  const Ensemble& all = covering.ensemble();
  std::vector<bool> near(all.weights.size());
  const auto mark = [&](int face) {
    for (const int vertex : all.mesh.faces[face]) near[vertex] = true;
  };
  for (const Sighting& sighting : sightings) {
    for (const Poke& poke : sighting.pokes) {
      mark(poke.inner.face);
      mark(poke.breach.outer.face);
    }
  }
  for (int ring = 0; ring < kRings; ++ring) {
    const std::vector<bool> before = near;
    for (int vertex = all.body_vertices; vertex < near.size(); ++vertex) {
      if (std::ranges::any_of(all.neighbours[vertex], [&](int other) { return before[other]; })) near[vertex] = true;
    }
  }
  // The inner plies' vertices come first.
  for (int vertex = all.body_vertices; vertex < near.size(); ++vertex) {
    if (!near[vertex]) continue;
    for (const Cover& cover : covering.OverVertex(vertex)) mark(cover.spot.face);
  }
  return near;
}

// The square of the furthest that a shift of its weights can move the vertex.
double SquaredLever(const Ensemble& all, int vertex, std::span<const Moment> moments) {
  const Weights& weights = all.weights[vertex];
  const Vec3& rest = all.mesh.positions[vertex];
  double lever = 0;
  for (const Moment& moment : moments) {
    const Vec3 first = moment.moves[weights.front().node].Point(rest);
    for (const rig::BoneWeight& each : std::span(weights).subspan(1))
      lever = std::max(lever, SquaredLength(moment.moves[each.node].Point(rest) - first));
  }
  return lever;
}

// A change of weights costs the square of how far it can move its vertex.
class Mender {
 public:
  Mender(Ensemble& ensemble, const Covering& covering, std::span<const Moment> moments,
         const std::vector<bool>& may_change)
      : all_(ensemble), covering_(covering), numbers_(may_change.size(), kNone) {
    for (int vertex = all_.body_vertices; vertex < may_change.size(); ++vertex) {
      if (may_change[vertex]) Free(vertex, SquaredLever(all_, vertex, moments));
    }
    grown_ = free_;
    const std::vector<Spot> spots = VertexSpots(all_);
    const auto is_free = [&](int vertex) { return numbers_[vertex] != kNone; };
    for (int vertex = 0; vertex < spots.size(); ++vertex) {
      for (const Cover& cover : covering.OverVertex(vertex)) {
        if (is_free(vertex) || std::ranges::any_of(all_.mesh.faces[cover.spot.face], is_free))
          pairs_.emplace_back(spots[vertex], cover);
      }
    }
  }

  bool IsStuck() const { return free_.empty(); }

  // For the pokes, and for the vertices round them wherever their cover shows.
  std::vector<WeightBound> BoundsIn(const Moment& moment, const Sighting& sighting) const {
    const MovingTree posed(covering_.tree(), all_.Posed(moment.moves));
    std::vector<WeightBound> bounds;
    const auto add = [&](const Spot& inner, const Cover& cover) {
      if (WeightBound bound = BoundFor(inner, cover, moment, posed); !bound.terms.empty())
        bounds.push_back(std::move(bound));
    };
    for (const Poke& poke : sighting.pokes) add(poke.inner, poke.cover);
    for (const auto& [inner, cover] : pairs_) {
      if (sighting.seen[cover.spot.face] != 0) add(inner, cover);
    }
    return bounds;
  }

  void Meet(std::span<const WeightBound> bounds) {
    MeetBounds(bounds, kStrongest * covering_.scale(), free_);
    Store();
  }

  // Shares the changes so far with the neighbours, or each would show as a lump.
  void Spread() {
    std::vector<FreeWeights> spread = grown_;
    ParallelFor(free_.size(), [&](int number) {
      const Weights& own = all_.weights[vertices_[number]];
      const std::span<const int> around = all_.neighbours[vertices_[number]];
      PerBone changes{};
      double sum = 0;
      for (size_t i = 0; i < own.size(); ++i) {
        for (const int other : around) changes[i] += ChangeOf(other, own[i].node) / static_cast<double>(around.size());
        changes[i] = 0.5 * (changes[i] + ChangeOf(vertices_[number], own[i].node));
        sum += changes[i];
      }
      PerBone& weights = spread[number].weights;
      for (size_t i = 0; i < own.size(); ++i) weights[i] += changes[i] - sum / static_cast<double>(own.size());
      weights = NonNegative(weights);
    });
    free_ = std::move(spread);
    Store();
  }

 private:
  void Free(int vertex, double squared_lever) {
    const Weights& weights = all_.weights[vertex];
    if (squared_lever < Square(kClearance * covering_.scale()) || weights.size() > rig::kWornWeights) return;
    numbers_[vertex] = static_cast<int>(free_.size());
    vertices_.push_back(vertex);
    free_.push_back({.give = 1 / squared_lever});
    std::ranges::transform(weights, free_.back().weights.begin(), &rig::BoneWeight::weight);
  }

  void Store() {
    for (size_t number = 0; number < free_.size(); ++number) {
      Weights& weights = all_.weights[vertices_[number]];
      for (size_t i = 0; i < weights.size(); ++i) weights[i].weight = static_cast<float>(free_[number].weights[i]);
    }
  }

  double ChangeOf(int vertex, int node) const {
    const Weights& weights = all_.weights[vertex];
    const size_t i = std::ranges::find(weights, node, &rig::BoneWeight::node) - weights.begin();
    const int number = numbers_[vertex];
    return number == kNone || i == weights.size() ? 0 : free_[number].weights[i] - grown_[number].weights[i];
  }

  // For how far the spot moves along the direction.
  void AddTerms(const Spot& spot, const Vec3& direction, const Moment& moment, WeightBound& bound) const {
    for (const int corner : {0, 1, 2}) {
      const int vertex = all_.mesh.faces[spot.face][corner];
      if (numbers_[vertex] == kNone || spot.shares[corner] == 0) continue;
      const Weights& weights = all_.weights[vertex];
      WeightBound::Term term{.vertex = numbers_[vertex]};
      double mean = 0;
      for (size_t i = 0; i < weights.size(); ++i) {
        const Vec3 moved = moment.moves[weights[i].node].Point(all_.mesh.positions[vertex]);
        term.slopes[i] = spot.shares[corner] * Dot(moved, direction);
        mean += term.slopes[i] / static_cast<double>(weights.size());
      }
      for (size_t i = 0; i < weights.size(); ++i) term.slopes[i] -= mean;
      bound.terms.push_back(term);
    }
  }

  // A point that has come through is to go back, and one that is close under its cover is to stay clear of it.
  WeightBound BoundFor(const Spot& inner, const Cover& cover, const Moment& moment, const MovingTree& posed) const {
    if (!IsMendable(all_, inner)) return {};
    const double clearance = kClearance * covering_.scale(), near = kNear * covering_.scale();
    std::optional<Breach> meeting = FindBreach(all_, posed, inner, cover);
    if (!meeting) {
      const Vec3 normal = all_.NormalOf(posed.positions(), cover.spot.face);
      const Vec3 way = all_.At(posed.positions(), cover.spot) - all_.At(posed.positions(), inner);
      const double gap = Dot(way, normal);
      if (gap < 0 || gap > near || Length(way) > 3 * near) return {};
      meeting = {cover.spot, normal, -std::max(gap, clearance)};
    }
    WeightBound bound{.need = meeting->depth + clearance};
    AddTerms(meeting->outer, meeting->normal, moment, bound);
    AddTerms(inner, -meeting->normal, moment, bound);
    return bound;
  }

  Ensemble& all_;
  const Covering& covering_;
  std::vector<int> numbers_;   // For each of the ensemble's vertices, its place among the free ones, or kNone.
  std::vector<int> vertices_;  // The reverse.
  std::vector<FreeWeights> free_, grown_;
  std::vector<std::pair<Spot, Cover>> pairs_;  // Vertices and their covers, of which one or the other is free.
};

// The worst moments count most.
double Blemish(std::span<const Sighting> sightings) {
  double sum = 0;
  for (const Sighting& sighting : sightings) sum += Square(sighting.Share());
  return sum;
}

}  // namespace

std::vector<Sighting> Mend(Ensemble& ensemble, const Covering& covering, std::span<const Moment> moments,
                           std::span<const int> faces, const std::vector<Sighting>& before) {
  std::vector<Weights> grown = ensemble.weights;
  OfferBones(before, covering.scale(), ensemble);
  Mender mender(ensemble, covering, moments, AroundPokes(covering, before));
  for (int round = 0; round < kRounds && !mender.IsStuck(); ++round) {
    if (round > 0 && round < kRounds - 1) mender.Spread();
    std::vector<std::vector<WeightBound>> of_moments(moments.size());
    // The first is rest, where weights have no say.
    ParallelFor(moments.size() - 1, [&](int i) { of_moments[i] = mender.BoundsIn(moments[i + 1], before[i + 1]); }, 1);
    std::vector<WeightBound> bounds;
    for (std::vector<WeightBound>& some : of_moments) std::ranges::move(some, std::back_inserter(bounds));
    mender.Meet(bounds);
  }
  if (!mender.IsStuck()) {
    for (Weights& weights : std::span(ensemble.weights).subspan(ensemble.body_vertices)) rig::Condense(weights);
    std::vector<Sighting> after = Sight(covering, moments, faces);
    if (Blemish(after) < Blemish(before)) return after;
  }
  ensemble.weights = std::move(grown);
  return before;
}

}  // namespace vix::garment::trial
