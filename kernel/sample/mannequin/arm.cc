#include <vector>

#include "kernel/base/portable_math.h"
#include "kernel/sample/mannequin/figure.h"
#include "kernel/scene/transform.h"

// The frames here have x along the limb, y out of the back of the hand, and z to the thumb's side.
namespace vix::mannequin {
namespace {

using enum rig::Role;

Transform Swung(double degrees) {  // Toward z.
  const double c = Cos(Radians(degrees)), s = Sin(Radians(degrees));
  return {.x = {c, 0, s}, .z = {-s, 0, c}};
}

Transform Curled(double degrees) {  // Away from y.
  const double c = Cos(Radians(degrees)), s = Sin(Radians(degrees));
  return {.x = {c, -s, 0}, .y = {s, c, 0}};
}

Transform Moved(const Vec3& by) { return {.origin = by}; }

struct Digit {
  std::array<double, 3> lengths;
  double radius;
};

// Lofts a finger from a loop of six vertices. `frame` is at its first joint, and `first` is the section on its first
// bone: how far along, and how thick.
void LoftDigit(rig::Finger finger, const Digit& digit, Transform frame, Vec2 first, const Ring& root, Figure& figure) {
  Cage& cage = figure.cage;
  const auto bone = [&](int joint) { return rig::FingerRole(rig::Side::kLeft, finger, joint); };
  Ring last;
  const auto section = [&](double along, double girth, const Weights& weights) {
    Ring ring;
    for (int i = 0; i < 6; ++i) {
      const Vec2 round = girth * digit.radius * RoundedSquare(60 * i - 30, 0.1);
      ring.push_back(cage.Add(frame.Point({along, 0.95 * round.x, round.y}), weights));
    }
    last.empty() ? cage.Graft(root, ring) : cage.Join(last, ring);
    last = ring;
  };
  constexpr double kCurl = 7;  // Of a hand at rest, at each joint.
  const auto advance = [&](int joint) {
    frame = frame * Moved({digit.lengths[joint - 1], 0, 0}) * Curled(kCurl);
    figure.Joint(bone(joint)) = frame.origin;
  };
  figure.Joint(bone(0)) = frame.origin;
  section(first.x * digit.lengths[0], first.y, Mix(Only(kLeftHand), Only(bone(0)), 0.95));
  advance(1);
  const double knuckle = (1 + first.y) / 2;
  section(-0.55, knuckle, Mix(Only(bone(0)), Only(bone(1)), 0.15));
  section(0.55, 0.97, Mix(Only(bone(0)), Only(bone(1)), 0.9));
  advance(2);
  section(0, 0.9, Mix(Only(bone(1)), Only(bone(2)), 0.5));
  section(0.6 * digit.lengths[2], 0.84, Only(bone(2)));
  section(digit.lengths[2], 0.45, Only(bone(2)));
  cage.Cap(last, 0);
}

struct PalmRow {
  double along, half_width, back, palm;
  double arch;  // How far its sides fall short of its middle.
};

constexpr std::array<PalmRow, 4> kPalm = {
    {{1.8, 3.3, 1.7, 2.1, 0}, {5.8, 4.3, 1.5, 1.7, 0.2}, {8.2, 4.55, 1.4, 1.4, 0.6}, {10, 4.55, 1.05, 1.05, 1}}};

std::vector<Ring> LoftPalm(const Transform& hand, const Ring& wrist, Cage& cage) {
  constexpr std::array<double, 12> kAcross = {0, 0.48, 0.87, 1, 0.87, 0.48, 0, -0.48, -0.87, -1, -0.87, -0.48};
  constexpr std::array<double, 12> kUp = {1, 0.95, 0.7, 0, -0.75, -1, -0.9, -1, -0.75, 0, 0.7, 0.95};
  std::vector<Ring> rows;
  for (const PalmRow& row : kPalm) {
    const Weights weights = Mix(Only(kLeftHand), Only(kLeftLowerArm), rows.empty() ? 0.12 : 0);
    Ring ring;
    for (int i = 0; i < kAcross.size(); ++i) {
      const Vec3 point{row.along - row.arch * Square(kAcross[i] - 0.2), kUp[i] * (kUp[i] > 0 ? row.back : row.palm),
                       row.half_width * kAcross[i]};
      ring.push_back(cage.Add(hand.Point(point), weights));
    }
    cage.Join(rows.empty() ? wrist : rows.back(), ring);
    rows.push_back(ring);
  }
  return rows;
}

void LoftFingers(const Transform& hand, const Ring& knuckles, Figure& figure) {
  struct Placed {
    Digit digit;
    Vec3 knuckle;
    double spread;
  };
  constexpr std::array<Placed, 4> kPlaced = {{{{{4.2, 2.5, 2.2}, 0.88}, {9.2, 0, 3.35}, 11},
                                              {{{4.6, 2.8, 2.3}, 0.88}, {9.5, 0, 1.1}, 2},
                                              {{{4.3, 2.7, 2.2}, 0.83}, {9.2, 0, -1.15}, -7},
                                              {{{3.6, 2, 2}, 0.76}, {8.5, 0, -3.35}, -18}}};
  Cage& cage = figure.cage;
  const auto back = [&](int gap) { return knuckles[(14 - gap) % 12]; };
  const auto palm = [&](int gap) { return knuckles[4 + gap]; };
  Ring webs = {knuckles[3]};
  for (int gap = 1; gap < 4; ++gap) {
    webs.push_back(cage.Add(Lerp(cage.points[back(gap)], cage.points[palm(gap)], 0.5) + 0.2 * hand.x, Only(kLeftHand)));
  }
  webs.push_back(knuckles[9]);
  for (int i = 0; i < kPlaced.size(); ++i) {
    const rig::Finger finger = rig::kFingers[i + 1];
    const Ring root = {back(i + 1), back(i), webs[i], palm(i), palm(i + 1), webs[i + 1]};
    for (const int vertex : root) {
      cage.weights[vertex] = Mix(cage.weights[vertex], Only(rig::FingerRole(rig::Side::kLeft, finger, 0)), 0.35);
    }
    const Transform frame = hand * Moved(kPlaced[i].knuckle) * Swung(kPlaced[i].spread) * Curled(4);
    LoftDigit(finger, kPlaced[i].digit, frame, {0.4, 1}, root, figure);
  }
}

void LoftThumb(const Transform& hand, const std::vector<Ring>& palm, Figure& figure) {
  constexpr Digit kThumb{{4.6, 3.1, 2.7}, 1.08};
  // Its nail faces away from the fingers, so that it closes across the palm.
  const Vec3 along = Normalized({0.66, -0.36, 0.66}), side = Normalized(Cross(along, {0, 0.75, 0.65}));
  const Transform frame = hand * Transform{along, Cross(side, along), side, {2, -0.6, 1.9}};
  const Ring root = figure.cage.Open(palm, 0, 1, 3, 5);
  for (const int vertex : root) {
    figure.cage.weights[vertex] = Mix(figure.cage.weights[vertex], Only(kLeftThumbMetacarpal), 0.35);
  }
  LoftDigit(rig::Finger::kThumb, kThumb, frame, {0.68, 1.3}, root, figure);
}

struct ArmRow {
  double along;  // From the shoulder, as if the arm were straight.
  double out, in, front, back;
  double lean;  // How much nearer the shoulder its outer side is.
  double bone;  // Along kArmBones.
};

constexpr double kUpperArm = 29.5, kForearm = 26;
constexpr std::array kArmBones = {kLeftShoulder, kLeftUpperArm, kLeftLowerArm, kLeftHand};
constexpr std::array<ArmRow, 10> kArm = {{
    {3.6, 5.1, 5.3, 5.9, 5.9, 3.2, 0.72},
    {8.3, 5.3, 4.8, 5.4, 5.6, 1.8, 0.97},
    {14, 4.6, 4.4, 5, 5.2, 0.4, 1},
    {20, 4, 4.1, 4.9, 4.7, 0, 1},
    {26, 3.7, 3.8, 3.9, 3.9, 0, 1.08},
    {29.5, 3.8, 3.9, 3.6, 3.9, 0, 1.5},  // The elbow.
    {33.5, 4.1, 4, 4.2, 4, 0, 1.93},
    {39.5, 3.7, 3.7, 4.2, 3.9, 0, 2},
    {48, 2.5, 2.5, 3.2, 3.1, 0, 2},
    {54.5, 1.9, 2, 2.8, 2.8, 0, 2.35},
}};

}  // namespace

void LoftArm(const Physique& physique, const Ring& socket, Figure& figure) {
  constexpr double kDroop = 46, kElbowBend = 12;
  const Transform upper = Moved(figure.Joint(kLeftUpperArm)) * Curled(kDroop) * Swung(-2);
  const Transform lower = upper * Moved({kUpperArm * physique.arms, 0, 0}) * Swung(kElbowBend);
  const Transform hand =
      lower * Transform::FromParts({kForearm * physique.arms, 0, 0}, {0, 0, 0, 1}, physique.hands * Vec3{1, 1, 1});
  figure.Joint(kLeftLowerArm) = lower.origin;
  figure.Joint(kLeftHand) = hand.origin;

  Cage& cage = figure.cage;
  Ring last;
  for (const ArmRow& row : kArm) {
    // The ends take the size of what they join.
    const double high = std::max(0.0, 1 - row.along / 12), low = std::max(0.0, (row.along - 42) / 15);
    const double girth = std::lerp(std::lerp(physique.arm_girth, physique.trunk, 0.7 * high), physique.hands, low);
    const double along = row.along * std::lerp(physique.arms, physique.trunk, high);
    const Transform frame = row.along <= kUpperArm ? upper : lower * Moved({-kUpperArm * physique.arms, 0, 0});
    const int above = static_cast<int>(row.bone);
    const Weights weights = Mix(Only(kArmBones[above]), Only(kArmBones[above + 1]), row.bone - above);
    Ring ring;
    for (int i = 0; i < socket.size(); ++i) {
      const Vec2 round = girth * RoundedSquare(30 * i, 0);
      const Vec3 point{along - row.lean * round.x, round.x * (round.x > 0 ? row.out : row.in),
                       round.y * (round.y > 0 ? row.front : row.back)};
      ring.push_back(cage.Add(frame.Point(point), weights));
    }
    last.empty() ? cage.Graft(socket, ring) : cage.Join(last, ring);
    last = ring;
  }
  const std::vector<Ring> palm = LoftPalm(hand, last, cage);
  LoftFingers(hand, palm.back(), figure);
  LoftThumb(hand, palm, figure);
}

}  // namespace vix::mannequin
