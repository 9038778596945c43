#include "kernel/garment/trial/mend.h"

#include <algorithm>
#include <utility>

#include "kernel/base/disjoint_sets.h"
#include "kernel/base/parallel.h"
#include "kernel/garment/weights.h"
#include "kernel/rig/wear.h"

namespace vix::garment::trial {
namespace {

constexpr int kRounds = 3;
constexpr double kWeightOfRest = 8;    // Against another moment, since nothing may show at rest.
constexpr double kNoticeable = 0.001;  // Of the outfit's visible area.
// In metres on a man.
constexpr double kClearance = 0.002;  // For the moments between those that are tried.
constexpr double kMostRaise = 0.004;
constexpr double kSnugSpread = 0.05, kLooseSpread = 0.14;
constexpr double kRestsOn = 0.02;  // What is this near over cloth goes along with it.

// What one poke asks of the cloth at one spot.
struct Remedy {
  Spot spot;
  Weights toward;
  double pull = 0;  // The share of `toward` to take.
  double raise = 0;
};

// The same, gathered for one vertex.
struct Change {
  Weights toward;
  double pull = 0, raise = 0;

  void Add(const Weights& more, double more_pull, double more_raise) {
    raise = std::max(raise, more_raise);
    if (more_pull <= 0) return;
    pull = std::max(pull, more_pull);
    for (const rig::BoneWeight& each : more) {
      const auto weight = static_cast<float>(more_pull * each.weight);
      if (const auto same = std::ranges::find(toward, each.node, &rig::BoneWeight::node); same != toward.end()) {
        same->weight += weight;
      } else {
        toward.push_back({each.node, weight});
      }
    }
  }
};

class Mender {
 public:
  Mender(Ensemble& ensemble, const Covering& covering, const TriangleTree& skin)
      : all_(ensemble),
        covering_(covering),
        skin_(skin),
        spots_(VertexSpots(ensemble)),
        raised_(spots_.size()),
        beneath_(spots_.size()),
        grown_weights_(ensemble.weights),
        changed_(spots_.size()) {
    ParallelFor(spots_.size(), [&](int vertex) {
      if (IsCloth(spots_[vertex].face)) beneath_[vertex] = Beneath(vertex);
    });
  }

  std::vector<Remedy> RemediesFor(const Moment& moment, std::span<const Poke> pokes) const {
    std::vector<Remedy> remedies;
    if (pokes.empty()) return remedies;
    const MovingTree posed(covering_.tree(), all_.Posed(moment.moves));
    for (const Poke& poke : pokes) {
      const std::optional<Breach> breach = FindBreach(all_, posed, poke.inner, poke.cover);
      if (!breach) continue;
      if (Remedy remedy = RemedyFor(poke.inner, *breach, moment); remedy.spot.face != kNone)
        remedies.push_back(std::move(remedy));
    }
    return remedies;
  }

  void Apply(std::span<const std::vector<Remedy>> remedies) {
    std::vector<Change> asked(spots_.size());
    for (const std::vector<Remedy>& some : remedies) {
      for (const Remedy& remedy : some) {
        for (const int vertex : all_.mesh.faces[remedy.spot.face])
          asked[vertex].Add(remedy.toward, remedy.pull, remedy.raise);
      }
    }
    std::vector<Change> changes = Spread(std::move(asked));
    // The inner plies' vertices come first.
    for (int vertex = all_.body_vertices; vertex < changes.size(); ++vertex) {
      if (!IsCloth(spots_[vertex].face)) continue;
      if (beneath_[vertex].face != kNone) Follow(beneath_[vertex], changes, changes[vertex]);
      Reweigh(vertex, changes[vertex]);
      Raise(vertex, changes[vertex]);
      if (changes[vertex].pull > 0 || changes[vertex].raise > 0) changed_[vertex] = true;
    }
  }

  bool HasChanges() const { return std::ranges::count(changed_, true) > 0; }

  // What gets cloth out of the way in one pose may put it in the way in another. Returns whether it undid any patch.
  bool UndoFailures(std::span<const Sighting> before, std::span<const Sighting> after) {
    const std::vector<int> patches = Patches();
    const std::vector<double> was = Blemishes(patches, before), is = Blemishes(patches, after);
    // To look again takes as long as the mending did, and is not worth a few pixels.
    double harm = 0;
    for (size_t patch = 0; patch < was.size(); ++patch)
      harm += std::max(0.0, std::sqrt(is[patch]) - std::sqrt(was[patch]));
    if (harm < kNoticeable * before.front().outfit_pixels) return false;
    for (size_t vertex = 0; vertex < patches.size(); ++vertex) {
      if (!changed_[vertex] || is[patches[vertex]] <= was[patches[vertex]]) continue;
      all_.weights[vertex] = grown_weights_[vertex];
      all_.mesh.positions[vertex] = covering_.tree().positions()[vertex];
      changed_[vertex] = false;
    }
    return true;
  }

 private:
  bool IsCloth(int face) const { return face >= all_.body_faces && !all_.PlyOf(face).rigid; }

  // For each vertex, one that stands for all the changed ones that it adjoins or rests on.
  std::vector<int> Patches() const {
    DisjointSets sets(static_cast<int>(changed_.size()));
    for (int vertex = 0; vertex < changed_.size(); ++vertex) {
      if (!changed_[vertex]) continue;
      const auto join = [&](int other) {
        if (changed_[other]) sets.Join(vertex, other);
      };
      std::ranges::for_each(all_.neighbours[vertex], join);
      if (beneath_[vertex].face != kNone) std::ranges::for_each(all_.mesh.faces[beneath_[vertex].face], join);
    }
    std::vector<int> patches(changed_.size());
    for (int vertex = 0; vertex < patches.size(); ++vertex) patches[vertex] = sets.Find(vertex);
    return patches;
  }

  // For each patch, the squares of its pokes in each moment added up, so that the worst moments count most.
  std::vector<double> Blemishes(std::span<const int> patches, std::span<const Sighting> sightings) const {
    std::vector<double> blemishes(patches.size());
    for (const Sighting& sighting : sightings) {
      const double weight = &sighting == sightings.data() ? kWeightOfRest : 1;
      std::vector<int> counts(patches.size());
      for (const Poke& poke : sighting.pokes) {
        for (const int face : {poke.inner.face, poke.breach.outer.face}) {
          const std::array<int, 3>& corners = all_.mesh.faces[face];
          const auto* const corner = std::ranges::find_if(corners, [&](int vertex) { return changed_[vertex]; });
          if (corner != corners.end()) ++counts[patches[*corner]];
        }
      }
      for (size_t patch = 0; patch < counts.size(); ++patch) blemishes[patch] += Square(weight * counts[patch]);
    }
    return blemishes;
  }

  Spot Beneath(int vertex) const {
    const Vec3& at = all_.mesh.positions[vertex];
    const Crossings under = covering_.tree().Cross(at, at - kRestsOn * covering_.scale() * all_.normals[vertex], 1,
                                                   all_.mesh.regions[spots_[vertex].face]);
    return under.empty() || under.front().outward ? Spot() : under.front().spot;
  }

  // A trouser leg never follows the other leg, nor a skirt an arm.
  bool MayFollow(int face, int leader) const {
    const Part part = all_.parts[leader];
    if (all_.loose[face]) return (AndNeighbours(Part::kTail) | Parts{Part::kLeftLeg, Part::kRightLeg}).Has(part);
    return AndNeighbours(all_.parts[face]).Has(part) && part != Part::kTail;
  }

  Remedy RemedyFor(const Spot& inner, const Breach& breach, const Moment& moment) const {
    if (inner.face < all_.body_faces && !all_.skin[inner.face]) return {};
    const bool outer_yields = IsCloth(breach.outer.face);
    const Spot &yielding = outer_yields ? breach.outer : inner, &leading = outer_yields ? inner : breach.outer;
    if (!IsCloth(yielding.face) || !MayFollow(yielding.face, leading.face)) return {};
    Remedy remedy{.spot = yielding, .toward = all_.WeightsAt(leading)};
    // How far the cloth would get out of the way if it took those weights outright.
    const Vec3 rest = all_.At(all_.mesh.positions, yielding);
    const Vec3 now = Moved(rest, all_.WeightsAt(yielding), moment.moves);
    const Vec3 then = Moved(rest, remedy.toward, moment.moves);
    const double gain = std::max(0.0, (outer_yields ? 1 : -1) * Dot(then - now, breach.normal));

    const double need = breach.depth + kClearance * covering_.scale();
    // What a raise can mend is left to it, as it can't make another pose worse.
    const bool shallow = outer_yields && breach.depth < 0.5 * kMostRaise * covering_.scale();
    if (!shallow && gain > 0.5 * need) remedy.pull = std::min(1.0, need / gain);
    if (outer_yields) remedy.raise = std::min(need - remedy.pull * gain, kMostRaise * covering_.scale());
    return remedy;
  }

  // A change fades out over the cloth round it, or it would show as a lump or a kink.
  std::vector<Change> Spread(std::vector<Change> changes) const {
    constexpr int kSteps = 5;
    for (int step = 0; step < kSteps; ++step) {
      std::vector<Change> next(changes.size());
      ParallelFor(changes.size(), [&](int vertex) {
        if (!IsCloth(spots_[vertex].face)) return;
        const double spread = (all_.loose[spots_[vertex].face] ? kLooseSpread : kSnugSpread) * covering_.scale();
        next[vertex] = changes[vertex];
        for (const int other : all_.neighbours[vertex]) {
          const Change& near = changes[other];
          if (near.pull <= 0 && near.raise <= 0) continue;
          const double fade = Distance(all_.mesh.positions[vertex], all_.mesh.positions[other]) / spread;
          next[vertex].Add(near.toward, near.pull * (1 - 0.5 * fade) - 0.25 * fade,
                           near.raise - 0.6 * fade * kMostRaise * covering_.scale());
        }
        if (!next[vertex].toward.empty()) rig::Condense(next[vertex].toward, 2 * rig::kWornWeights);
      });
      changes = std::move(next);
    }
    return changes;
  }

  void Follow(const Spot& spot, std::span<const Change> changes, Change& change) const {
    double pull = 0, raise = 0;
    for (const int corner : {0, 1, 2}) {
      const Change& under = changes[all_.mesh.faces[spot.face][corner]];
      pull += spot.shares[corner] * under.pull;
      raise += spot.shares[corner] * under.raise;
    }
    change.Add(pull > 0 ? all_.WeightsAt(spot) : Weights(), std::min(1.0, 2 * pull), raise);
  }

  void Reweigh(int vertex, Change& change) {
    if (change.pull <= 0) return;
    rig::Condense(change.toward, 2 * rig::kWornWeights);
    Weights blend;
    AddWeights(all_.weights[vertex], 1 - change.pull, blend);
    AddWeights(change.toward, change.pull, blend);
    rig::Condense(blend);
    all_.weights[vertex] = std::move(blend);
  }

  // Never into plate, nor into the skin across an armpit or between the thighs.
  void Raise(int vertex, Change& change) {
    if (change.raise <= 0) return;
    const double most = kMostRaise * covering_.scale(), clearance = kClearance * covering_.scale();
    Vec3& at = all_.mesh.positions[vertex];
    double room = most - raised_[vertex];
    for (const Cover& cover : covering_.OverVertex(vertex)) {
      if (!IsCloth(cover.spot.face)) room = std::min(room, cover.gap - raised_[vertex] - clearance);
    }
    if (const std::optional<SurfacePoint> across = skin_.FirstHit(at, all_.normals[vertex], 6 * most))
      room = std::min(room, across->distance / 2 - 2 * most);
    change.raise = std::max(0.0, std::min(change.raise, room));
    at += change.raise * all_.normals[vertex];
    raised_[vertex] += change.raise;
  }

  Ensemble& all_;
  const Covering& covering_;
  const TriangleTree& skin_;
  std::vector<Spot> spots_;
  std::vector<double> raised_;
  std::vector<Spot> beneath_;  // For each vertex of cloth, what it rests on, if that is a garment.
  std::vector<Weights> grown_weights_;
  std::vector<bool> changed_;
};

}  // namespace

std::vector<Sighting> Mend(Ensemble& ensemble, const Covering& covering, const TriangleTree& skin,
                           std::span<const Moment> moments, std::span<const int> faces,
                           const std::vector<Sighting>& before) {
  Mender mender(ensemble, covering, skin);
  for (int round = 0; round < kRounds; ++round) {
    std::vector<std::vector<Remedy>> remedies(moments.size());
    ParallelFor(moments.size(), [&](int i) { remedies[i] = mender.RemediesFor(moments[i], before[i].pokes); }, 1);
    mender.Apply(remedies);
  }
  if (!mender.HasChanges()) return before;
  std::vector<Sighting> after = Sight(covering, moments, faces);
  if (!mender.UndoFailures(before, after)) return after;
  return mender.HasChanges() ? Sight(covering, moments, faces) : before;
}

}  // namespace vix::garment::trial
