#include "kernel/rig/roles/fit_limb.h"

#include <algorithm>
#include "kernel/base/rejection.h"

namespace vix::rig::roles {
namespace {

constexpr size_t kMostJoints = 20;

// The proportions of a human, in limb lengths.
constexpr double kShoulderWidth = 0.65, kHandLength = 0.35, kHipWidth = 0.23;

class Measure {
 public:
  Measure(const Bones& bones, const Strand& strand, const Strand& twin) : bones_(bones), strand_(strand), twin_(twin) {
    along_.push_back(0);
    for (int i = 1; i <= Count(); ++i) along_.push_back(along_.back() + Distance(At(i - 1), At(i)));
  }

  int Count() const { return static_cast<int>(strand_.joints.size()); }
  // The tip follows the last joint.
  const Vec3& At(int i) const { return i < Count() ? bones_[strand_.joints[i]].at : strand_.tip; }
  double Along(int from, int to) const { return along_[to] - along_[from]; }
  Vec3 Direction(int from, int to) const { return Normalized(At(to) - At(from)); }

  // The cheapest upper and middle joints for an end. `width` is how far apart the twins should start.
  FittedLimb Above(int end, double width, double ratio) const {
    FittedLimb best;
    for (int upper = 0; upper < end - 1; ++upper) {
      const int across = twin_.joints[std::min<size_t>(upper, twin_.joints.size() - 1)];
      for (int middle = upper + 1; middle < end; ++middle) {
        const double first = Distance(At(upper), At(middle)), second = Distance(At(middle), At(end));
        const double length = first + second;
        if (!(length > 0)) continue;
        // Twist bones lie straight between two joints. Any other that is passed over makes a bend.
        const double crooked = Along(upper, end) / length - 1;
        const double cost = 2 * Square(Misfit(first, ratio * second)) + 2 * crooked +
                            0.6 * Square(Misfit(Distance(At(upper), bones_[across].at), width * length)) +
                            2 * std::max(0.0, Along(0, upper) / length - 0.45) + 0.05 * (end - upper - 2);
        if (cost < best.cost) best = {{strand_.joints[upper], strand_.joints[middle], strand_.joints[end]}, cost};
      }
    }
    return best;
  }

 private:
  const Bones& bones_;
  const Strand &strand_, &twin_;
  std::vector<double> along_;
};

// The chains that start near a bone and are short beside the arm.
int FingerCount(const Bones& bones, int node, double arm) {
  return static_cast<int>(std::ranges::count_if(bones[node].children, [&](int child) {
    return !bones[child].children.empty() && bones.Apart(node, child) < 0.5 * arm && bones[child].reach < 0.7 * arm;
  }));
}

}  // namespace

Strand StrandFrom(const Bones& bones, int top) {
  std::vector<int> line = bones.Line(top);
  // A hand or a foot may have no weights, where the bone above it ends.
  const int last = line.back();
  Strand strand{.top = top, .tip = bones.Tip(last)};
  const int idle = Best(bones[last].children, [&](int child) { return bones.Apart(last, child); }, 0);
  if (idle != kNone && !bones[idle].children.empty() && bones[last].reach > 0.25 * bones[top].reach)
    line.push_back(idle);
  strand.joints = bones.Distinct(line, 0.01 * bones[top].reach);
  strand.joints.resize(std::min(strand.joints.size(), kMostJoints));
  return strand;
}

FittedLimb FitArm(const Bones& bones, const Strand& strand, const Strand& twin) {
  const Measure measure(bones, strand, twin);
  const int count = measure.Count();
  FittedLimb best;
  int wrist = kNone;
  for (int end = 2; end < count; ++end) {
    FittedLimb fit = measure.Above(end, kShoulderWidth, 1.05);
    if (!IsWhole(fit.limb)) continue;
    const double length = LengthOf(bones, fit.limb);
    const int fingers = FingerCount(bones, fit.limb[2], length);
    // The line may run on into a weapon, so a long hand costs only so much.
    fit.cost += std::min(0.6, 0.6 * Square(Misfit(measure.Along(end, count), kHandLength * length)));
    fit.cost += fingers >= 3 ? 0 : fingers == 2 ? 0.3 : 0.8;
    const auto fans = [&](int node) { return FingerCount(bones, node, length) >= 3; };
    if (fingers < 2 && std::ranges::any_of(std::span(strand.joints).subspan(end + 1), fans)) fit.cost += 1;
    if (fit.cost >= best.cost) continue;
    best = fit;
    wrist = end;
  }
  // Of a short wrist bone and the one bone after it, the second is the hand.
  if (wrist != kNone && wrist == count - 2 && FingerCount(bones, best.limb[2], LengthOf(bones, best.limb)) < 2 &&
      measure.Along(wrist, wrist + 1) < 0.33 * measure.Along(wrist, count)) {
    best.limb[2] = strand.joints.back();
  }
  return best;
}

FittedLimb FitLeg(const Bones& bones, const Strand& strand, const Strand& twin) {
  const Measure measure(bones, strand, twin);
  const int count = measure.Count();
  if (count < 3) return {};
  const Vec3 down = measure.Direction(0, count - 1);
  const auto drop = [&](int i) { return Dot(measure.At(i) - measure.At(0), down); };
  const double sole = std::max(drop(count - 1), drop(count));
  // The ankle is the first joint in the lowest third that the shin does not run straight through.
  int ankle = 2;
  const auto straight = [&](int i) { return Dot(measure.Direction(i - 1, i), measure.Direction(i, i + 1)); };
  while (ankle < count - 1 && (drop(ankle) < 0.66 * sole || straight(ankle) > 0.97)) ++ankle;
  FittedLimb fit = measure.Above(ankle, kHipWidth, 1);
  if (!IsWhole(fit.limb)) return fit;
  // A skirt's chain hangs as a leg does, but has no foot at its end.
  const Vec3 foot = Rejected(strand.tip - measure.At(ankle), Normalized(measure.At(ankle) - bones[fit.limb[1]].at));
  fit.cost += std::max(0.0, 1 - Length(foot) / (0.08 * LengthOf(bones, fit.limb)));
  fit.cost += 3 * std::max(0.0, 0.7 - drop(ankle) / sole);
  return fit;
}

}  // namespace vix::rig::roles
