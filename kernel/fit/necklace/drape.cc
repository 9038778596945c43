#include "kernel/fit/necklace/drape.h"

#include <array>
#include <utility>

#include "kernel/base/parallel.h"
#include "kernel/base/portable_math.h"
#include "kernel/fit/necklace/contact.h"
#include "kernel/fit/necklace/open_air.h"
#include "kernel/fit/necklace/profile.h"

namespace vix::fit::necklace {
namespace {

double AzimuthOf(int point) { return 2 * kPi * point / kCordPoints; }

// One point slides in each profile. A hanging string makes the integral of its tension least, and its tension grows
// with height, so each sweep moves every point to where that is least between its neighbours, and then out of the body.
class String {
 public:
  String(const Bust& bust, double clearance, Layering layering) : trunk_(bust.trunk) {
    for (int i = 0; i < kCordPoints; ++i) {
      profiles_.emplace_back(bust, AzimuthOf(i), clearance, layering);
      // Friction bears the weight of what lies behind the neck.
      hanging_[i] = std::clamp(0.5 + Cos(AzimuthOf(i)), 0.0, 1.0);
    }
  }

  // From the nooks beside the neck to the breastbone. The greater `narrowness`, the nearer it starts to the throat.
  // False if the body is not there.
  bool Lay(double narrowness) {
    constexpr double kThinnestChest = 25;  // Millimetres. With less, the body is a card.
    const auto left = profiles_[kCordPoints / 4].Nook(), right = profiles_[3 * kCordPoints / 4].Nook();
    if (!left || !right) return false;
    Vec2 nook = 0.5 * (*left + *right);
    nook.y =
        std::min(nook.y, trunk_.shoulders + 0.3 * trunk_.length);  // A bull's neck tapers all the way to its skull.
    drop_ = std::clamp(1.8 * nook.x, 0.24 * trunk_.length, 0.4 * trunk_.length);
    drop_ = std::max(drop_, nook.y - trunk_.shoulders + 0.07 * trunk_.length);
    lowest_ = nook.y - drop_;
    const auto chest = profiles_[0].AtHeight(lowest_), back = profiles_[kCordPoints / 2].AtHeight(lowest_);
    if (!chest || chest->x + back.value_or(Vec2{}).x < kThinnestChest * trunk_.millimetre) return false;
    for (int i = 0; i < kCordPoints; ++i) {
      const double height = nook.y - drop_ * Pow(std::max(0.0, Cos(AzimuthOf(i))), narrowness);
      const std::optional<Vec2> point = profiles_[i].AtHeight(height);
      points_[i] = profiles_[i].InWorld(point.value_or(Vec2{nook.x, height}));
    }
    return true;
  }

  // Odd and even points take turns, which treats the two sides alike.
  void Relax(int sweeps, double haste) {
    for (int sweep = 0; sweep < sweeps; ++sweep) {
      for (int i = 1; i < kCordPoints; i += 2) Slide(i, haste);
      for (int i = 2; i < kCordPoints; i += 2) Slide(i, haste);
    }
  }

  bool DuckHead() {
    bool ducked = false;
    for (int i = 1; i < kCordPoints; ++i) ducked |= profiles_[i].DuckHead(profiles_[i].InPlane(points_[i]));
    return ducked;
  }

  // Draws its highest part down, and holds it there.
  void Lower(double by) {
    double top = lowest_;
    for (const Vec3& point : points_) top = std::max(top, Dot(point - trunk_.neck, trunk_.up));
    highest_ = std::min(highest_, top) - by;
  }

  CordLine EvenlySpaced() const {
    const double step = CordLine{.points = {points_.begin(), points_.end()}}.Length() / kCordPoints;
    CordLine line;
    double passed = 0;
    for (int i = 0; i < kCordPoints; ++i) {
      const int next = Around(i + 1);
      const double length = Distance(points_[i], points_[next]);
      while (line.points.size() < kCordPoints && step * static_cast<double>(line.points.size()) < passed + length) {
        const double share = (step * static_cast<double>(line.points.size()) - passed) / length;
        line.points.push_back(Lerp(points_[i], points_[next], share));
        line.outward.push_back(Normalized(Lerp(profiles_[i].RayDirection(), profiles_[next].RayDirection(), share)));
      }
      passed += length;
    }
    return line;
  }

 private:
  void Slide(int i, double haste) {
    constexpr double kPendantPull = 0.8;  // The tension at the bottom, in drops of cord: less is a U, and more a V.
    Vec3 pull;
    double stiffness = 0;
    for (const Vec3& neighbour : {points_[Around(i - 1)], points_[Around(i + 1)]}) {
      const double length = std::max(Distance(neighbour, points_[i]), 0.1 * trunk_.millimetre);
      const double height = Dot(Lerp(neighbour, points_[i], 0.5) - trunk_.neck, trunk_.up) - lowest_;
      const double tension = kPendantPull * drop_ + std::max(0.0, height);
      pull += (tension / length) * (neighbour - points_[i]) - (hanging_[i] * length / 2) * trunk_.up;
      stiffness += tension / length;
    }
    Profile& profile = profiles_[i];
    Vec2 point = profile.InPlane(points_[i] + (haste / stiffness) * pull);
    point.y = std::max(std::min(point.y, highest_), lowest_);
    points_[i] = profile.InWorld(profile.Outside(point));
  }

  const Trunk& trunk_;
  std::vector<Profile> profiles_;
  std::array<Vec3, kCordPoints> points_;
  std::array<double, kCordPoints> hanging_{};
  double drop_ = 0, lowest_ = 0, highest_ = kInfinity;
};

// What would take the segment out to its clearance. Zero if it is clear.
Vec3 PushFor(const Bust& bust, double clearance, const CordLine& line, int i) {
  constexpr double kSpare = 1.05;  // Ends the lifting in a few rounds.
  const Segment segment{line.points[i], line.points[Around(i + 1)]};
  std::optional<Vec3> away = NearestApproach(bust.support, segment, clearance);
  if (!away) away = NearestApproach(bust.head, segment, clearance);
  if (!away) return {};
  const double distance = Length(*away);
  if (distance < 1e-3 * clearance || Dot(*away, line.outward[i]) < -0.5 * distance) {
    return 0.5 * clearance * line.outward[i];
  }
  return (kSpare * clearance - distance) * Normalized(*away / distance + 0.3 * line.outward[i]);
}

struct Attempt {
  CordLine line;
  double faults = 0;  // In hidden segments, or what is as bad as that many.
};

// Once the faults are known to reach `enough`, some of them may go uncounted.
Attempt Judged(const Bust& bust, double radius, CordLine line, double enough = kInfinity) {
  constexpr double kCrossingFault = 4, kFreeTurning = Radians(1100), kTurningPerFault = Radians(100);
  double turning = 0, crossings = 0;
  for (int i = 0; i < kCordPoints; ++i) {
    const Segment segment{line.points[i], line.points[Around(i + 1)]};
    if (NearestApproach(bust.support, segment, radius) || NearestApproach(bust.head, segment, radius))
      crossings += kCrossingFault;
    turning += line.BendAt(i);
  }
  const double kinks = std::max(0.0, turning - kFreeTurning) / kTurningPerFault;
  const double hidden = CountHidden(bust, radius, line, enough - crossings - kinks);
  return {std::move(line), hidden + crossings + kinks};
}

// Hair or a collar may hide the highest line and leave a lower one in the open, so it tries those too.
Attempt Settle(const Bust& bust, double radius, double gap, String& string) {
  constexpr int kMostDucks = 30, kMostLowerings = 6;
  constexpr double kLowering = 7;   // Millimetres.
  constexpr double kWorthIt = 0.7;  // A lower line must have at most this share of the faults.
  string.Relax(220, 1.75);
  for (int duck = 0; duck < kMostDucks && string.DuckHead(); ++duck) string.Relax(10, 1);
  Attempt best{.faults = kInfinity};
  for (int lowering = 0;; ++lowering) {
    string.Relax(30, 1);
    CordLine line = string.EvenlySpaced();
    ClearBody(bust, radius + gap, line);
    Attempt attempt = Judged(bust, radius, std::move(line), kWorthIt * best.faults);
    if (attempt.faults < kWorthIt * best.faults) best = std::move(attempt);
    if (best.faults == 0) return best;
    if (lowering == kMostLowerings) break;
    string.Lower(kLowering * bust.trunk.millimetre);
    string.Relax(40, 1.5);
  }
  BringIntoOpenAir(bust, radius, best.line);
  return Judged(bust, radius, std::move(best.line));
}

}  // namespace

double CordLine::BendAt(int i) const {
  return Angle(points[i] - points[Around(i - 1)], points[Around(i + 1)] - points[i]);
}

double CordLine::Length() const {
  double length = 0;
  for (size_t i = 0; i < points.size(); ++i) length += Distance(points[i], points[(i + 1) % points.size()]);
  return length;
}

absl::StatusOr<CordLine> Drape(const Bust& bust, double radius, double gap) {
  std::array<Attempt, 4> attempts;
  const auto attempt = [&](int i) {
    String string(bust, radius + gap, i < 2 ? Layering::kOver : Layering::kUnder);
    attempts[i] = string.Lay(i % 2 == 0 ? 2 : 1) ? Settle(bust, radius, gap, string) : Attempt{.faults = kInfinity};
  };
  attempt(0);
  if (attempts[0].faults == 0) return std::move(attempts[0].line);
  ParallelFor(attempts.size() - 1, [&](int i) { attempt(i + 1); }, 1);
  Attempt& best = *std::ranges::min_element(attempts, {}, &Attempt::faults);
  if (best.faults < kInfinity) return std::move(best.line);
  return absl::FailedPreconditionError("It has no shoulders and chest about its neck's bone to bear a necklace.");
}

void ClearBody(const Bust& bust, double clearance, CordLine& line) {
  constexpr int kMostRounds = 40;
  constexpr std::array kFalloff = {1.0, 0.7, 0.35, 0.1};  // From each end of a segment outward.
  constexpr double kTie = 1.001;  // On a symmetric body, rounding must not choose between two pushes.
  std::vector<bool> moved(kCordPoints, true);
  for (int round = 0; round < kMostRounds && std::ranges::count(moved, true) > 0; ++round) {
    std::array<Vec3, kCordPoints> lifts{};
    for (int i = 0; i < kCordPoints; ++i) {
      if (!moved[i] && !moved[Around(i + 1)]) continue;
      const Vec3 push = PushFor(bust, clearance, line, i);
      for (int step = 0; step < kFalloff.size(); ++step) {
        for (const int point : {Around(i - step), Around(i + 1 + step)}) {
          if (kFalloff[step] * Length(push) > kTie * Length(lifts[point])) lifts[point] = kFalloff[step] * push;
        }
      }
    }
    for (int i = 0; i < kCordPoints; ++i) {
      moved[i] = lifts[i] != Vec3{};
      line.points[i] += lifts[i];
    }
  }
}

void PullLowestPoint(const Vec3& to, CordLine& line) {
  constexpr int kStrand = kCordPoints / 6;
  const Vec3 shift = to - line.points[0];
  for (int i = 1 - kStrand; i < kStrand; ++i) {
    line.points[Around(i)] += (0.5 + 0.5 * Cos(kPi * i / kStrand)) * shift;
  }
}

}  // namespace vix::fit::necklace
