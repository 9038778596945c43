#include "kernel/sample/mannequin/sculpt.h"

namespace vix::mannequin {
namespace {

// A swelling that fades to nothing at the surface of an ellipsoid. One that reaches the middle meets its mirror image.
struct Form {
  Vec3 centre, radii;
  double height;
  double Physique::* amount = nullptr;  // Or the same in every build.
  Vec3 direction;                       // Or along the normal.

  double At(const Vec3& point) const {
    const Vec3 offset = point - centre;
    const double left = 1 - Square(offset.x / radii.x) - Square(offset.y / radii.y) - Square(offset.z / radii.z);
    return left > 0 ? height * left * left : 0;
  }
};

constexpr Vec3 kForward{0, 0, 1};

constexpr auto kBodyForms = std::to_array<Form>({
    {{8, 133.5, 10}, {9.5, 7.5, 8}, 1.1, &Physique::muscle},   // The pectoral.
    {{8.5, 130.5, 10}, {8, 3.5, 7}, 0.45, &Physique::muscle},  // Its lower edge.
    {{4, 114, 10.5}, {5, 14, 5}, 0.45, &Physique::muscle},     // The rectus.
    {{14.5, 127, -6}, {7, 12, 7}, 0.7, &Physique::muscle},     // The latissimus.
    {{8.5, 138, -11}, {7.5, 9, 6}, 0.7, &Physique::muscle},    // The shoulder blade.
    {{8, 151, -4}, {7, 5, 6}, 0.5, &Physique::muscle},         // The trapezius.
    {{24, 143, -1.4}, {8, 8, 10}, 0.55, &Physique::muscle},    // The deltoid.
    {{30.5, 129.5, 3.5}, {7, 7, 5}, 0.6, &Physique::muscle},   // The biceps.
    {{29, 132, -7}, {8, 8, 5}, 0.5, &Physique::muscle},        // The triceps.
    {{44, 117, 0}, {7, 7, 8}, 0.3, &Physique::muscle},         // The forearm.
    {{14, 72, 5}, {7, 15, 8}, 0.6, &Physique::muscle},         // The outer thigh.
    {{7, 59, 4}, {4.5, 7, 5}, 0.55, &Physique::muscle},        // The inner, over the knee.
    {{9.5, 36, -6.5}, {6, 9, 5}, 0.6, &Physique::muscle},      // The calf.
    {{0, 121, -9.5}, {3.5, 28, 6}, -0.4},                      // The furrow of the spine.
    {{8, 145.8, 4.8}, {9, 2.2, 4}, 0.4},                       // The collar bone.
    {{0, 147.8, 4}, {2.5, 2.2, 3}, -0.25},                     // The pit of the neck.
    {{11.1, 51.5, 5.5}, {3.6, 4.5, 3}, 0.6},                   // The kneecap.
    {{16.3, 8, -2}, {2, 3, 3}, 0.4},                           // The ankle bones.
    {{9.8, 9, -1.3}, {2, 3, 3}, 0.4},
    {{0, 89, -10}, {3, 10, 6}, -0.4, &Physique::seat, {0, 0, -1}},
    {{7.5, 90.5, -10}, {9, 11, 9}, 2.1, &Physique::seat, {0, -0.2, -1}},
    {{8.6, 130, 10.5}, {8.6, 8, 9}, 3, &Physique::bust, {0.2, -0.25, 1}},
    {{8.8, 129.5, 10.5}, {9, 12.5, 9}, 1.3, &Physique::bust, {0.2, -0.1, 1}},
    {{0, 107, 10}, {17, 17, 13}, 2.6, &Physique::belly},
});

constexpr auto kFaceForms = std::to_array<Form>({
    {{0, 164, 9.8}, {1.9, 1.9, 3}, 0.65, &Physique::nose, kForward},     // The tip.
    {{0, 165.8, 9.6}, {1.6, 3.8, 3}, 0.5, &Physique::nose, kForward},    // The bridge.
    {{1.2, 163.5, 9.7}, {1.3, 1.3, 3}, 0.5, &Physique::nose, kForward},  // The wing.
    {{3, 169.8, 9}, {4, 1.7, 4}, 0.35, &Physique::brow},
    {{3.1, 167.6, 8.8}, {2.8, 1.9, 3.5}, -0.75},  // The eye's socket.
    {{3.2, 167.4, 8.8}, {1.8, 1, 3}, 0.35},       // Its lid.
    {{5, 164.8, 7}, {2.8, 2.2, 3.5}, 0.3},        // The cheekbone.
    {{0, 161.2, 10}, {2.9, 1, 3}, 0.2},           // The lips.
    {{0, 160.3, 10}, {3.2, 0.6, 3}, -0.08},
    {{0, 159.4, 10}, {2.4, 0.9, 3}, 0.18},
    {{0, 156.8, 9.5}, {3, 1.8, 3}, 0.22},  // The chin.
    {{4.6, 158.8, 3.5}, {4, 3, 7}, 0.35, &Physique::jaw},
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
  for (const Form& form : kFaceForms) apply(form, physique.head);
  return moves;
}

}  // namespace vix::mannequin
