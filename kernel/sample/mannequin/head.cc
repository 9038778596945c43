#include <vector>

#include "kernel/sample/mannequin/figure.h"

namespace vix::mannequin {
namespace {

using enum rig::Role;

struct HeadRow {
  Section section;
  double taper;  // How much narrower the face is than the back.
  double snout;  // How far a snout takes its front.
};

constexpr std::array<double, 11> kColumns = {0, 9, 21, 36, 55, 76, 94, 108, 130, 155, 180};  // Closer in the face.
constexpr std::array<HeadRow, 12> kHeadRows = {{
    {{155, 6.2, 160, -6.7, 5.6, 0.9, 0}, 0.1, 3.5},
    {{155.8, 9, 161.5, -7, 6.1, 0.4, 0.1}, 0.25, 7.5},  // The chin.
    {{158, 9.8, 162.8, -7.5, 6.5, 0.2, 0.1}, 0.2, 9.5},
    {{160.3, 10, 164, -8.1, 6.8, 0, 0.1}, 0.12, 10},  // The mouth.
    {{162.3, 10, 165.2, -8.7, 7, 0, 0.15}, 0.06, 9.6},
    {{164, 9.8, 166.4, -9.2, 7.2, 0, 0.2}, 0, 7.5},
    {{166, 9.5, 167.8, -9.6, 7.35, 0, 0.2}, 0, 3.5},
    {{167.8, 9.3, 169.2, -9.8, 7.45, 0, 0.2}, 0, 1.2},  // The eyes.
    {{170, 9.5, 171, -9.8, 7.55, 0, 0.2}, 0.02, 0},
    {{173.5, 8.9, 174, -9, 7.2, 0, 0.15}, 0.04, -1.5},
    {{176.7, 6.6, 176.7, -6.9, 5.6, 0, 0.1}, 0.04, -2},
    {{178.5, 3, 178.5, -3.6, 2.8, 0, 0}, 0, -1},
}};

// A flap that leaves the head at its front edge and stands off at its back.
void LoftEar(const Physique& physique, const std::vector<Ring>& rows, Cage& cage) {
  struct Rim {
    Vec3 offset;   // From the middle of the ear's root.
    double point;  // Its share in a pointed tip.
  };
  constexpr std::array<Rim, 8> kRim = {{{{0.3, -2.4, 0.7}, 0},
                                        {{0.9, -2.6, -0.6}, 0},
                                        {{1.5, -1, -1.7}, 0.1},
                                        {{1.8, 1.2, -2.2}, 0.45},
                                        {{1.7, 2.9, -1.4}, 1},
                                        {{0.9, 2.7, 0.1}, 0.35},
                                        {{0.5, 0.9, 0.3}, 0.05},
                                        {{0.4, -0.8, 0.5}, 0}}};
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

void LoftHead(const Physique& physique, const Ring& neck, Figure& figure) {
  Cage& cage = figure.cage;
  const auto place = [&](const Vec3& point) { return figure.Joint(kHead) + physique.head * (point - kHeadJoint); };
  std::vector<Ring> rows;
  for (const auto& [section, taper, snout] : kHeadRows) {
    Ring row;
    for (const double degrees : kColumns) {
      const double front = std::max(0.0, RoundedSquare(degrees, 0).x);
      const bool throat = rows.empty();
      Vec3 point = section.At(degrees);
      point.x *= (1 - taper * front) * (throat ? (1 + physique.neck_girth / physique.head) / 2 : 1);
      point.z += physique.snout * snout * front * Square(front);
      row.push_back(cage.Add(place(point), Mix(Only(kHead), Only(kNeck), throat ? 0.3 * (1 - front) : 0)));
    }
    cage.JoinHalves(rows.empty() ? neck : rows.back(), row);
    rows.push_back(row);
  }
  const Ring& top = rows.back();
  const int crown = cage.Add(place({0, 179, -0.4}), Only(kHead));
  for (int i = 0; i + 2 < top.size(); i += 2) cage.quads.push_back({top[i], top[i + 1], top[i + 2], crown});
  LoftEar(physique, rows, cage);
}

}  // namespace vix::mannequin
