#include <algorithm>
#include <vector>

#include "kernel/sample/mannequin/figure.h"

namespace vix::mannequin {
namespace {

using enum rig::Role;

struct HeadRow {
  Section section;
  double taper;     // How much narrower the face is than the back.
  double neck = 0;  // How far its back goes with the neck's girth.
};

using HeadRows = std::array<HeadRow, 12>;

// Both are closer where the face has most to show.
constexpr std::array<double, 11> kColumns = {0, 9, 21, 36, 55, 76, 94, 108, 130, 155, 180};
constexpr HeadRows kFace = {{
    {{155, 6, 159.6, -6.6, 5.5, 0.4, 0}, 0.2, 0.85},
    {{155.7, 8.8, 161, -6.8, 5.9, 0.4, 0.08}, 0.3, 0.65},  // The chin.
    {{158.2, 9.5, 162.4, -7.3, 6.35, 0.2, 0.08}, 0.22, 0.4},
    {{159.7, 9.7, 163.7, -7.9, 6.65, 0.3, 0.08}, 0.15, 0.2},  // The lips.
    {{160.9, 9.8, 165, -8.6, 6.85, 0.5, 0.1}, 0.11, 0.08},
    {{162.7, 9.7, 166.4, -9.2, 7.1, 0.6, 0.12}, 0.06},
    {{164.2, 9.6, 167.8, -9.6, 7.3, 0.7, 0.16}, 0.02},  // The tip of the nose.
    {{166.7, 9.3, 169.4, -9.8, 7.45, 0.4, 0.18}, 0.02},
    {{169.1, 9.5, 171.2, -9.8, 7.6, 0.2, 0.18}, 0.04},  // The brow.
    {{172.8, 9.1, 174, -9, 7.25, 0, 0.13}, 0.05},
    {{176.6, 6.6, 176.7, -6.9, 5.6, 0, 0.08}, 0.04},
    {{178.5, 3, 178.5, -3.6, 2.8, 0, 0}, 0},
}};
constexpr HeadRows kSnout = {{
    {{155.8, 7.5, 159.6, -6.6, 5.5, 0, 0}, 0.15, 0.85},
    {{158, 13.5, 161, -6.8, 6.2, -0.5, 0.2}, 0.36, 0.65},
    {{159.6, 16.6, 162.4, -7.2, 6.9, -0.2, 0.35}, 0.42, 0.4},
    {{161.3, 17.3, 163.7, -7.7, 7.2, 0, 0.4}, 0.43, 0.2},  // The mouth.
    {{162.5, 17.7, 165, -8.2, 7.35, 0.1, 0.4}, 0.42, 0.08},
    {{164.4, 18, 166.4, -8.7, 7.35, 0, 0.4}, 0.43},
    {{166.8, 17, 167.8, -9.1, 7.25, 0, 0.35}, 0.45},  // The nostrils.
    {{169, 13.6, 169.4, -9.3, 7.1, -0.2, 0.2}, 0.42},
    {{171.2, 10.2, 171.2, -9.2, 7, 0, 0.2}, 0.28},  // The eyes.
    {{174.2, 7, 174, -8.4, 6.5, 0, 0.1}, 0.15},
    {{177, 4.2, 176.7, -6.3, 5, 0, 0.05}, 0.08},
    {{178.5, 1.6, 178.5, -3.6, 2.6, 0, 0}, 0},
}};

Vec3 Shaped(const Physique& physique, const HeadRow& row, double degrees) {
  const double forward = RoundedSquare(degrees, 0).x, front = std::max(0.0, forward);
  const double girth =
      std::lerp(1, physique.neck_girth / physique.head, row.neck * std::clamp(row.neck - forward, 0.0, 1.0));
  Vec3 point = row.section.At(degrees);
  point.x *= girth * (1 - row.taper * front * (1 - 0.15 * physique.jaw));
  if (point.z < 0) point.z *= girth;
  // A light jaw is short as well as narrow.
  point.y += 0.06 * std::max(0.0, 1 - physique.jaw) * std::max(0.0, 167 - point.y) * (1 + forward) / 2;
  return point;
}

// A flap that leaves the head at its front edge and stands off at its back.
void LoftEar(const Physique& physique, const std::vector<Ring>& rows, Cage& cage) {
  struct Rim {
    Vec3 offset;   // From the middle of the ear's root.
    double point;  // Its share in a pointed tip.
  };
  constexpr std::array<Rim, 8> kRim = {{{{0.2, -2.3, 0.8}, 0},
                                        {{0.8, -2.6, -0.4}, 0},
                                        {{1.4, -1, -1.9}, 0.15},
                                        {{1.8, 1.1, -2.6}, 0.5},
                                        {{1.6, 2.9, -1.6}, 1},
                                        {{0.9, 2.8, -0.1}, 0.4},
                                        {{0.3, 0.9, 0.6}, 0.05},
                                        {{0.25, -0.8, 0.7}, 0}}};
  constexpr Vec3 kTip{3, 3.6, -2.8};
  const Ring root = cage.Open(rows, 4, 7, 6, 7);
  Vec3 centre;
  for (const int vertex : root) centre += cage.points[vertex] / kRim.size();
  Ring rim;
  for (int i = 0; i < kRim.size(); ++i) {
    const Vec3 offset = physique.head * (kRim[i].offset + physique.ear_points * kRim[i].point * kTip);
    rim.push_back(cage.Add(Lerp(cage.points[root[i]], centre + offset, physique.ears), Only(kHead)));
  }
  cage.Join(root, rim);
  cage.Cap(rim, 0);
}

}  // namespace

Vec3 OnHead(const Physique& physique, const Figure& figure, Vec3 point) {
  constexpr double kEar = 165;
  if (physique.snout) point.y -= 0.016 * Square(std::max(0.0, point.y - kEar));  // A reptile's skull is low.
  return figure.Joint(kHead) + physique.head * (point - kHeadJoint);
}

void LoftHead(const Physique& physique, const Ring& neck, Figure& figure) {
  Cage& cage = figure.cage;
  std::vector<Ring> rows;
  for (const HeadRow& shape : physique.snout ? kSnout : kFace) {
    Ring row;
    for (const double degrees : kColumns) {
      const double nape = rows.empty() ? 0.3 * std::min(1.0, 1 - RoundedSquare(degrees, 0).x) : 0;
      row.push_back(
          cage.Add(OnHead(physique, figure, Shaped(physique, shape, degrees)), Mix(Only(kHead), Only(kNeck), nape)));
    }
    cage.JoinHalves(rows.empty() ? neck : rows.back(), row);
    rows.push_back(row);
  }
  const Ring& top = rows.back();
  const int crown = cage.Add(OnHead(physique, figure, {0, 179, -0.4}), Only(kHead));
  for (int i = 0; i + 2 < top.size(); i += 2) cage.quads.push_back({top[i], top[i + 1], top[i + 2], crown});
  LoftEar(physique, rows, cage);
}

}  // namespace vix::mannequin
