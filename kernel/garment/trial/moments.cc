#include "kernel/garment/trial/moments.h"

#include <algorithm>
#include <utility>

#include "kernel/base/parallel.h"
#include "kernel/rig/motion/stock_motions.h"
#include "kernel/rig/wear.h"
#include "kernel/scene/decompose.h"
#include "kernel/scene/pose.h"

namespace vix::garment::trial {
namespace {

using rig::StockMotion;

constexpr int kMostCandidates = 256, kMostInOneClip = 16;

struct Phase {
  StockMotion motion;
  double share;  // Of its duration.
  bool mirrored = false;
};

constexpr std::array<Phase, 12> kPhases = {{{StockMotion::kWalk, 0},
                                            {StockMotion::kWalk, 0.5},
                                            {StockMotion::kWalk, 0.7},
                                            {StockMotion::kCrouch, 0.26},
                                            {StockMotion::kCrouch, 0.5},
                                            {StockMotion::kRaisedKnee, 0.3, true},
                                            {StockMotion::kRaisedKnee, 0.5},
                                            {StockMotion::kRaisedKnee, 0.5, true},
                                            {StockMotion::kOverheadAttack, 0.4},
                                            {StockMotion::kOverheadAttack, 0.4, true},
                                            {StockMotion::kOverheadAttack, 0.52, true},
                                            {StockMotion::kOverheadAttack, 0.64}}};

std::vector<Transform> MovesAt(Scene skeleton, const Form& form, const Clip& clip, double seconds) {
  Pose(skeleton, clip, seconds);
  const std::vector<Transform> posed = WorldTransforms(skeleton);
  std::vector<Transform> moves = form.character().skeleton.world;
  for (size_t node = 0; node < moves.size(); ++node)
    moves[node] = form.to_body() * posed[node] * InverseOrIdentity(moves[node]) * form.to_world();
  const Transform back = InverseOrIdentity(moves[form.NodeOf(Role::kHips)]);
  for (Transform& move : moves) move = back * move;
  return moves;
}

// Each bone turns as its twin did, about its own joint.
std::vector<Transform> Mirrored(const Form& form, const std::vector<Transform>& moves) {
  constexpr Transform kMirror{.x = {-1, 0, 0}};
  const rig::Skeleton& skeleton = form.character().skeleton;
  const std::vector<std::optional<Role>> roles = rig::InheritedRoles(skeleton, form.sidecar().roles);
  std::vector<Transform> mirrored(moves.size());
  for (const int node : skeleton.Branch(form.NodeOf(Role::kHips)).subspan(1)) {
    int twin = node;
    if (const std::optional<Side> side = SideOf(roles[node].value_or(Role::kHips)))
      twin = form.NodeOf(OnSide(roles[node].value_or(Role::kHips), side == Side::kLeft ? Side::kRight : Side::kLeft));
    const Vec3 joint = form.to_body().Point(skeleton.At(node));
    mirrored[node] = kMirror * moves[twin] * kMirror;
    mirrored[node].origin = mirrored[skeleton.parents[node]].Point(joint) - mirrored[node].Direction(joint);
  }
  return mirrored;
}

// How the large joints are bent.
std::vector<Transform> BendsOf(const Form& form, const Moment& moment) {
  using enum Role;
  std::vector<Transform> bends;
  const auto add = [&](Role above, Role role) {
    bends.push_back(InverseOrIdentity(moment.moves[form.NodeOf(above)]) * moment.moves[form.NodeOf(role)]);
  };
  add(kHips, kUpperChest);
  add(kUpperChest, kHead);
  for (const Side side : rig::kSides) {
    add(kHips, OnSide(kLeftUpperLeg, side));
    add(OnSide(kLeftUpperLeg, side), OnSide(kLeftLowerLeg, side));
    add(kUpperChest, OnSide(kLeftUpperArm, side));
    add(OnSide(kLeftUpperArm, side), OnSide(kLeftLowerArm, side));
  }
  return bends;
}

double Unlikeness(const std::vector<Transform>& a, const std::vector<Transform>& b) {
  double sum = 0;
  for (size_t i = 0; i < a.size(); ++i) sum += SquaredNorm({a[i].x - b[i].x, a[i].y - b[i].y, a[i].z - b[i].z, {}});
  return sum;
}

// A clip may blow a body up, or throw its parts far apart.
bool IsBodily(const Form& form, const Moment& moment) {
  constexpr double kMostGrowth = 4, kMostHeights = 50;
  return std::ranges::all_of(moment.moves, [&](const Transform& move) {
    return SquaredNorm(move) < 3 * Square(kMostGrowth) && Length(move.origin) < kMostHeights * form.height();
  });
}

std::vector<Moment> CandidatesOf(const Scene& body, const Scene& skeleton, const Form& form) {
  const int64_t clips = std::ssize(body.clips), count = std::min<int64_t>(kMostCandidates, clips * kMostInOneClip);
  std::vector<Moment> candidates(count);
  const auto sample = [&](int i) {
    const double place = (i + 0.5) * static_cast<double>(clips) / static_cast<double>(count);
    const int index = static_cast<int>(place);
    const Clip& clip = body.clips[index];
    const double seconds = (place - index) * Duration(clip);
    candidates[i] = {clip.name, index, seconds, false, MovesAt(skeleton, form, clip, seconds)};
  };
  ParallelFor(count, sample, 8);
  std::erase_if(candidates, [&](const Moment& moment) { return !IsBodily(form, moment); });
  return candidates;
}

// Farthest-point sampling.
void AddUnlike(const Form& form, std::vector<Moment> candidates, std::vector<Moment>& moments) {
  constexpr double kAlike = 0.01;
  std::vector<std::vector<Transform>> bends;
  bends.reserve(candidates.size());
  for (const Moment& each : candidates) bends.push_back(BendsOf(form, each));
  std::vector<double> distances(candidates.size(), kInfinity);
  const auto approach = [&](const std::vector<Transform>& to) {
    for (size_t i = 0; i < bends.size(); ++i) distances[i] = std::min(distances[i], Unlikeness(bends[i], to));
  };
  for (const Moment& moment : moments) approach(BendsOf(form, moment));
  std::vector<ptrdiff_t> chosen;
  while (chosen.size() < kMostClipMoments && !distances.empty() && std::ranges::max(distances) > kAlike) {
    chosen.push_back(std::ranges::max_element(distances) - distances.begin());
    approach(bends[chosen.back()]);
  }
  std::ranges::sort(chosen);
  for (const ptrdiff_t i : chosen) moments.push_back(std::move(candidates[i]));
}

}  // namespace

std::vector<Moment> ChooseMoments(const Scene& body, const Form& form, std::span<const Clip> stock) {
  const Scene skeleton = rig::BareSkeleton(body);
  std::vector<Moment> moments = {
      {.pose = "rest", .moves = std::vector<Transform>(form.character().skeleton.world.size())}};
  for (const Phase& phase : kPhases) {
    const Clip& clip = stock[static_cast<int>(phase.motion)];
    const double seconds = phase.share * Duration(clip);
    std::vector<Transform> moves = MovesAt(skeleton, form, clip, seconds);
    moments.push_back({clip.name, kNone, seconds, phase.mirrored, phase.mirrored ? Mirrored(form, moves) : moves});
  }
  AddUnlike(form, CandidatesOf(body, skeleton, form), moments);
  return moments;
}

}  // namespace vix::garment::trial
