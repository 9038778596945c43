#include "kernel/sample/mannequin/sculpt.h"

#include <cmath>
#include <span>

namespace vix::mannequin {
namespace {

// A swelling that fades to nothing at the surface of an ellipsoid. One that reaches the middle meets its mirror image.
struct Form {
  Vec3 centre, radii;
  double height;
  double Physique::* amount = nullptr;  // Or the same in every build.
  Vec3 direction;                       // Or along the normal.
  double fullness = 0;                  // From a bell at 0 to a dome with a broad top at 1.

  double At(const Vec3& point) const {
    const Vec3 offset = point - centre;
    const double out = Square(offset.x / radii.x) + Square(offset.y / radii.y) + Square(offset.z / radii.z);
    return out < 1 ? height * Square(1 - std::lerp(out, out * out, fullness)) : 0;
  }
};

constexpr Vec3 kForward{0, 0, 1};

constexpr auto kBodyForms = std::to_array<Form>({
    {{8, 133.5, 10}, {9.5, 7.5, 8}, 1.1, &Physique::muscle},   // The pectoral.
    {{8.5, 130.5, 10}, {8, 3.5, 7}, 0.45, &Physique::muscle},  // Its lower edge.
    {{4, 114, 10.5}, {5, 14, 5}, 0.45, &Physique::muscle},     // The rectus.
    {{14.5, 127, -6}, {7, 12, 7}, 0.7, &Physique::muscle},     // The latissimus.
    {{8.5, 138, -11}, {7.5, 9, 6}, 0.7, &Physique::muscle},    // The shoulder blade.
    {{10, 151, -4}, {10, 6, 7}, 0.55, &Physique::muscle},      // The trapezius.
    {{27, 139.5, -1.4}, {8, 8, 10}, 0.45, &Physique::muscle},  // The deltoid.
    {{30.5, 129.5, 3.5}, {7, 7, 5}, 0.6, &Physique::muscle},   // The biceps.
    {{29, 132, -7}, {8, 8, 5}, 0.5, &Physique::muscle},        // The triceps.
    {{44, 117, 0}, {7, 7, 8}, 0.3, &Physique::muscle},         // The forearm.
    {{0, 121, -9.5}, {3.5, 28, 6}, -0.4},                      // The furrow of the spine.
    {{8, 145.8, 4.8}, {9, 2.2, 4}, 0.4},                       // The collar bone.
    {{0, 147.8, 4}, {2.5, 2.2, 3}, -0.25},                     // The pit of the neck.
    {{0, 89, -10}, {3, 10, 6}, -0.4, &Physique::seat, {0, 0, -1}},
    {{7.5, 90.5, -10}, {9, 11, 9}, 2.1, &Physique::seat, {0, -0.2, -1}},
    {{8.2, 130.3, 10.5}, {8.8, 8.8, 11}, 2.6, &Physique::bust, {0.22, -0.2, 1}, 0.8},
    {{7.5, 133, 10}, {10, 12, 10}, 0.9, &Physique::bust, {0.1, -0.1, 1}},
    {{0, 107, 10}, {17, 17, 13}, 2.6, &Physique::belly},
});

constexpr auto kLegForms = std::to_array<Form>({
    {{14, 72, 5}, {7, 15, 8}, 0.6, &Physique::muscle},     // The outer thigh.
    {{7, 60, 4}, {5, 9, 5}, 0.4, &Physique::muscle},       // The inner, over the knee.
    {{9.5, 36, -6.5}, {6, 9, 5}, 0.6, &Physique::muscle},  // The calf.
    {{11.1, 51.5, 5.5}, {4, 5.5, 3}, 0.45},                // The kneecap.
    {{16.3, 8, -2}, {2, 3, 3}, 0.4},                       // The ankle bones.
    {{9.8, 9, -1.3}, {2, 3, 3}, 0.4},
});

constexpr auto kFaceForms = std::to_array<Form>({
    {{0, 164.2, 9.6}, {1.9, 1.7, 4}, 0.5, &Physique::nose, kForward, 0.8},   // The tip.
    {{0, 165.6, 9.5}, {1.8, 3.6, 4}, 0.55, &Physique::nose, kForward, 0.3},  // The bridge.
    {{1.15, 163.8, 9.5}, {1.2, 1.3, 4}, 0.5, nullptr, {0.3, 0, 1}, 0.7},     // The wing.
    {{3, 169.4, 8.8}, {3.8, 2, 4}, 0.3, &Physique::brow},
    {{3, 167.2, 8.6}, {3, 2.1, 4}, -0.95, nullptr, {}, 0.5},    // The eye's socket.
    {{3.3, 167.5, 8.6}, {1.9, 1.3, 4}, 0.7},                    // Its lid.
    {{4.4, 164.2, 7}, {3.4, 3, 4}, 0.25},                       // The cheekbone.
    {{0, 161.3, 9.6}, {3.1, 1.3, 5}, 0.21, nullptr, kForward},  // The upper lip.
    {{0, 160.3, 9.6}, {3.6, 0.7, 5}, -0.07, nullptr, kForward, 1},
    {{0, 159.4, 9.6}, {2.6, 1.1, 5}, 0.2, nullptr, kForward, 0.5},  // The lower.
    {{0, 156.7, 9.2}, {3.6, 2.2, 4}, 0.14},                         // The chin.
    {{4.6, 158.8, 3.5}, {4, 3.5, 7}, 0.22, &Physique::jaw},
    {{8.2, 166.2, -1}, {1.2, 2.4, 1.5}, -0.4, &Physique::ears},  // The ear's hollow.
});

constexpr auto kSnoutForms = std::to_array<Form>({
    {{0, 160.3, 9.6}, {12, 0.7, 6}, -0.2, nullptr, {}, 1},  // The mouth, which runs back and up.
    {{5.6, 161.6, 4.5}, {3, 0.9, 3}, -0.35},
    {{1.5, 164.4, 9.4}, {1.6, 1.6, 3}, 0.35},                 // The nostril.
    {{5.7, 169.2, 5.6}, {3, 3, 3.4}, 1.1, nullptr, {}, 0.5},  // The eye.
});

}  // namespace

std::vector<Vec3> Sculpt(const Physique& physique, const Cage& skin, const Cage& man) {
  const std::vector<Vec3> normals = Normals(skin);
  std::vector<Vec3> moves(skin.points.size());
  const auto apply = [&](const Form& form, double scale) {
    const double amount = scale * (form.amount ? physique.*form.amount : 1);
    for (int vertex = 0; vertex < moves.size(); ++vertex) {
      const Vec3& point = man.points[vertex];
      const double own = form.At(point), mirrored = form.At({-point.x, point.y, point.z});
      const Vec3 direction = form.direction == Vec3() ? normals[vertex] : form.direction;
      const double sideways = form.direction == Vec3() ? own + mirrored : own - mirrored;
      moves[vertex] +=
          amount * Vec3{sideways * direction.x, (own + mirrored) * direction.y, (own + mirrored) * direction.z};
    }
  };
  for (const Form& form : kBodyForms) apply(form, 1);
  for (const Form& form : kLegForms) apply(form, Square(physique.legs));  // On a short leg they would be lumps.
  for (const Form& form : physique.snout ? std::span<const Form>(kSnoutForms) : kFaceForms) apply(form, physique.head);
  return moves;
}

}  // namespace vix::mannequin
