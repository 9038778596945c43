#include "kernel/sample/mannequin/figure.h"

#include <algorithm>
#include <vector>

#include "kernel/base/portable_math.h"

namespace vix::mannequin {
namespace {

using enum rig::Role;

struct TrunkRow {
  Section section;
  double spine;  // Along kSpineBones: 1.5 is half the second bone's and half the third's.
};

constexpr std::array kSpineBones = {kHips, kSpine, kChest, kUpperChest, kNeck, kHead};
constexpr std::array<double, 11> kColumns = {0, 14, 29, 45, 61, 80, 100, 119, 140, 160, 180};
constexpr std::array<TrunkRow, 14> kTrunk = {{
    {{87.5, 6.8, 87.5, -9.2, 17.2, 5, 0.2}, 0},  // The groin.
    {{94, 8.6, 94, -11, 16.7, 3.5, 0.2}, 0},
    {{101, 9.7, 101, -9.9, 15.5, 2, 0.2}, 0.35},
    {{107.5, 10.1, 108, -8.1, 14.1, 1, 0.2}, 0.95},  // The waist.
    {{114, 10.5, 114.5, -8.2, 14.2, 0, 0.2}, 1.5},
    {{121, 11.2, 121, -9.5, 15.2, 0, 0.25}, 2.05},
    {{127.5, 11.5, 127.5, -10.8, 16.2, 0, 0.3}, 2.6},
    {{133, 11.3, 133.5, -11.5, 16.9, 0.5, 0.3}, 3},  // The armpit.
    {{137.5, 10.3, 138.5, -11.7, 17.3, 0, 0.3}, 3},
    {{141.8, 8.4, 143.3, -11.2, 17.4, 0, 0.25}, 3},
    {{145.2, 6, 147.8, -10, 16.5, 0.5, 0.1}, 3},  // The collar bones.
    {{147.4, 4.3, 151.4, -8.6, 11, 1.1, 0}, 3.1},
    {{149.8, 3.8, 154.6, -7.3, 6.5, 1, 0}, 3.7},
    {{153, 4.3, 157.8, -6.7, 5.6, 0.8, 0}, 4.3},
}};
constexpr int kArmpitRow = 7, kCollarRow = 10, kFirstArmColumn = 4, kLastArmColumn = 7;

// Takes the man's trunk and neck to another build's.
Vec3 Reshape(const Physique& physique, const Vec3& point) {
  const auto ramp = [&](double from, double to) {
    const double t = std::clamp((point.y - from) / (to - from), 0.0, 1.0);
    return t * t * (3 - 2 * t);
  };
  double width = std::lerp(physique.hips, physique.waist, ramp(84, 114));
  width = std::lerp(width, physique.chest, ramp(111, 130));
  const double depth = std::lerp(physique.depth * (0.3 + 0.7 * width), physique.neck_girth, ramp(140, 153));
  width = std::lerp(width, physique.shoulders, ramp(130, 144));
  width = std::lerp(width, physique.neck_girth, ramp(147, 154));
  // The neck's base slopes down to the front.
  const double neck = std::max(0.0, point.y - (151 - 0.4 * point.z));
  const double y = kHipHeight * physique.legs + (point.y - neck - kHipHeight) * physique.trunk + neck * physique.neck;
  // Broad shoulders keep their slope.
  const double drop = 0.4 * std::max(0.0, physique.shoulders - 1) * std::max(0.0, point.x - 5) * ramp(115, 146);
  return {width * point.x, y - drop, depth * point.z};
}

Weights AlongSpine(double spine) {
  const int below = static_cast<int>(spine);
  return Mix(Only(kSpineBones[below]), Only(kSpineBones[below + 1]), spine - below);
}

Weights TrunkWeights(const Physique& physique, const Vec3& point, double spine) {
  const auto share = [](double value) { return std::clamp(value, 0.0, 1.0); };
  const double clavicle = share((point.x - 3) / 13) * share((point.y - 128) / 14) * share((154 - point.y) / 4);
  // More of a short thigh lies within the hip.
  const double thigh = share((100 - point.y) / (3 + 13 * physique.legs)) * share(0.25 + point.x / 9);
  return Mix(Mix(AlongSpine(spine), Only(kLeftShoulder), 0.9 * clavicle), Only(kLeftUpperLeg), thigh);
}

std::vector<Ring> LoftTrunk(const Physique& physique, Cage& cage) {
  std::vector<Ring> rows;
  for (const auto& [section, spine] : kTrunk) {
    Ring& row = rows.emplace_back();
    for (const double degrees : kColumns) {
      const Vec3 point = section.At(degrees);
      row.push_back(cage.Add(Reshape(physique, point), TrunkWeights(physique, point, spine)));
    }
    if (rows.size() > 1) cage.JoinHalves(rows[rows.size() - 2], row);
  }
  return rows;
}

Ring OpenShoulder(const Physique& physique, const std::vector<Ring>& rows, Cage& cage) {
  Ring socket = cage.Open(rows, kArmpitRow, kCollarRow, kFirstArmColumn, kLastArmColumn);
  for (int i = 0; i < socket.size(); ++i) {
    const Vec2 round = RoundedSquare(135 + 30 * i, 0.15);  // Up and forward.
    const Vec3 point{16.6 + 0.3 * round.x - 0.5 * Square(round.y), 140.7 + 7 * round.x, -1.3 + 6.3 * round.y};
    cage.points[socket[i]] = Reshape(physique, point);
    cage.weights[socket[i]] = Mix(cage.weights[socket[i]], Only(kLeftUpperArm), 0.25);
  }
  return socket;
}

Ring OpenHip(const Physique& physique, const Ring& groin, Cage& cage) {
  Ring socket(groin.rbegin(), groin.rend());
  socket.push_back(cage.Add(Reshape(physique, {0, 83.5, -0.8}), Mix(Only(kHips), Only(kLeftUpperLeg), 0.4)));
  return socket;
}

void LoftTail(const Physique& physique, const std::vector<Ring>& rows, Figure& figure) {
  struct Station {
    double y, z, radius, droop;  // The last in degrees.
  };
  // The bones start at every other one.
  constexpr std::array<Station, 2 * kTailBones + 1> kStations = {{{92.5, -16, 5.8, 20},
                                                                  {87.5, -26, 5, 32},
                                                                  {80.5, -35, 4.4, 42},
                                                                  {72, -43, 3.8, 46},
                                                                  {63.5, -51, 3.2, 42},
                                                                  {56.5, -60, 2.6, 32},
                                                                  {52, -70, 2, 18},
                                                                  {50, -80, 1.3, 5},
                                                                  {50, -89, 0.5, 0}}};
  Cage& cage = figure.cage;
  cage.Open(rows, 0, 2, 9, 10);
  Ring last = {rows[2][10], rows[2][9], rows[1][9], rows[0][9], rows[0][10]};
  for (int i = 0; i < kStations.size(); ++i) {
    const Station& station = kStations[i];
    const Vec3 centre = Reshape(physique, {0, station.y, station.z});
    const Vec3 up{0, Cos(Radians(station.droop)), -Sin(Radians(station.droop))};
    const int bone = rig::kRoleCount + std::min(i / 2, kTailBones - 1);
    const bool joint = i % 2 == 0 && i / 2 < kTailBones;
    if (joint) figure.joints[bone] = centre;
    const Weights weights = Mix(Only(bone), Only(i == 0 ? Bone(kHips) : bone - 1), joint ? 0.5 : 0);
    Ring ring;
    for (int step = 0; step < last.size(); ++step) {
      const Vec2 round = station.radius * RoundedSquare(45 * step, 0);
      ring.push_back(cage.Add(centre + round.x * up + Vec3{round.y, 0, 0}, weights));
    }
    cage.JoinHalves(last, ring);
    last = ring;
  }
  const int tip = cage.Add(Lerp(cage.points[last[0]], cage.points[last[4]], 0.5) - Vec3{0, 0, 1}, Only(kBoneCount - 1));
  for (const int i : {0, 2}) cage.quads.push_back({last[i], last[i + 1], last[i + 2], tip});
}

}  // namespace

Vec2 RoundedSquare(double degrees, double squareness) {
  const Vec2 round{Cos(Radians(degrees)), std::fmod(degrees, 180) == 0 ? 0 : Sin(Radians(degrees))};
  return (1 + squareness * 0.414 * Square(2 * round.x * round.y)) * round;
}

Vec3 Section::At(double degrees) const {
  const Vec2 round = RoundedSquare(degrees, squareness);
  const double forward = (1 + round.x) / 2;
  return {half_width * round.y, std::lerp(back_y, front_y, forward) + lift * round.y * std::abs(round.y),
          std::lerp(back_z, front_z, forward)};
}

Figure Loft(const Physique& physique) {
  Figure figure;
  figure.Joint(kHips) = Reshape(physique, {0, 96, -1});
  figure.Joint(kSpine) = Reshape(physique, {0, 103.5, -1});
  figure.Joint(kChest) = Reshape(physique, {0, 114, -1});
  figure.Joint(kUpperChest) = Reshape(physique, {0, 126.5, -1.5});
  figure.Joint(kNeck) = Reshape(physique, {0, 151, -2});
  figure.Joint(kHead) = Reshape(physique, {0, 156, -1}) + Vec3{0, (kHeadJoint.y - 156) * physique.head, 0};
  figure.Joint(kLeftShoulder) = Reshape(physique, {2.5, 144.5, 0.5});
  figure.Joint(kLeftUpperArm) = Reshape(physique, {18.3, 142.3, -1.4});
  figure.Joint(kLeftUpperLeg) = Reshape(physique, {9, kHipHeight, 0});

  const std::vector<Ring> rows = LoftTrunk(physique, figure.cage);
  LoftHead(physique, rows.back(), figure);
  LoftArm(physique, OpenShoulder(physique, rows, figure.cage), figure);
  LoftLeg(physique, OpenHip(physique, rows.front(), figure.cage), figure);
  if (physique.tail) LoftTail(physique, rows, figure);
  return figure;
}

}  // namespace vix::mannequin
