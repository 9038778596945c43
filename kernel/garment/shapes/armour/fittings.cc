// What is fixed to a strap. Each is modelled flat, with x along the strap, y across it and z outward, and bent to it.
#include <algorithm>

#include "kernel/garment/shapes/armour/solid.h"
#include "kernel/garment/shapes/armour/strap.h"

namespace vix::garment::armour {
namespace {

// It moves as the strap does under each of its points.
void Fix(Panel panel, const Girth& girth, double run, double lift, Workbench& bench) {
  for (Vec3& point : panel.mesh.positions) {
    panel.weights.push_back(WeightsUnder(girth.under(), girth.parts(), girth.At(run + point.x, point.y, 0)));
    point = girth.At(run + point.x, point.y, lift + point.z);
  }
  const Vec3 at = girth.At(run, 0, 0), along = girth.At(run + 0.001, 0, 0) - at;
  if (Dot(Cross(along, girth.At(run, 0.001, 0) - at), girth.At(run, 0, 0.001) - at) < 0) panel.TurnOver();
  bench.Add(std::move(panel));
}

}  // namespace

void AddBuckle(const Girth& girth, double run, double lift, double size, const Vec3& colour, Workbench& bench) {
  const Look brass = Look::Of(Stuff::kMetal, colour);
  const double bar = 0.14 * size, high = 0.11 * size;
  const Vec2 half{0.5 * size, 0.5 * girth.width() + 0.8 * bar};
  const bool plain = bench.Coarse() || size < 0.035 * bench.form().scale();
  const auto loop = [&](double in, double z) {
    return Oblong({}, half - Vec2{in, in}, plain ? 0 : std::min(bar, 0.5 * half.y) * (1 - 0.55 * in / bar), z);
  };
  const Loops frame = plain ? Loops{loop(0, -0.3 * lift), loop(0.4 * bar, high), loop(bar, 0)}
                            : Loops{loop(0, -0.4 * lift), loop(0.2 * bar, high), loop(0.8 * bar, high), loop(bar, 0)};
  Fix(Mound(frame, false, girth.part(), brass), girth, run, lift, bench);
  if (bench.Coarse()) return;
  const Vec2 centre{-0.14 * size, 0};
  const Loops tongue = {Oblong(centre, {0.34 * size, 0.05 * size}, 0, 0),
                        Oblong(centre, {0.32 * size, 0.03 * size}, 0, 1.25 * high)};
  Fix(Mound(tongue, true, girth.part(), brass), girth, run, lift, bench);
}

void AddTail(const Girth& girth, double run, double length, const Look& look, Workbench& bench) {
  constexpr int kSteps = 5;
  const double half = 0.42 * girth.width(), high = 0.5 * look.thickness;
  Loops rows(4);
  for (int step = 0; step <= kSteps + 1; ++step) {
    const bool tip = step > kSteps;
    const double x = tip ? length + half : length * step / kSteps, y = tip ? 0.2 * half : half, z = tip ? 0 : high;
    rows[0].push_back({x, 1.1 * y, -high});
    rows[1].push_back({x, y, z});
    rows[2].push_back({x, -y, z});
    rows[3].push_back({x, -1.1 * y, -high});
  }
  Panel tail = LoftRows(rows, std::vector<Vec3>(4, {0, 0, -1}), false, girth.part(), look);
  tail.turned = false;
  Fix(std::move(tail), girth, run, look.thickness, bench);
  const Vec2 centre{0.4 * length, 0};
  const Loops keeper = {Oblong(centre, girth.width() * Vec2{0.17, 0.58}, 0, -high),
                        Oblong(centre, girth.width() * Vec2{0.14, 0.53}, 0, 1.8 * high)};
  Fix(Mound(keeper, true, girth.part(), look), girth, run, look.thickness, bench);
}

void AddPouch(const Girth& girth, double run, double size, const Look& look, const Vec3& stud, Workbench& bench) {
  const double top = 0.5 * girth.width(), corner = bench.Coarse() ? 0 : 0.14 * size;
  const Vec3 hook = girth.At(run, 0, 0), up{0, 1, 0};
  const Vec3 out = Normalized(Cross(girth.At(run + 0.5 * size, 0, 0) - girth.At(run - 0.5 * size, 0, 0), up));
  Bed bed{.frame = {Cross(up, out), up, out, hook + (top - 0.5 * size) * up - size * out},
          .half = {0.5 * size, 0.5 * size}};
  Settle(bed, bench.under(), girth.parts(), 2 * size);
  const Weights weights = WeightsUnder(girth.under(), girth.parts(), hook);
  const auto add = [&](const Loops& loops, const Look& stuff) {
    Panel panel = Mound(loops, true, girth.part(), stuff);
    for (Vec3& point : panel.mesh.positions) point = bed.frame.Point(point + Vec3{0, 0.5 * size - top, 0});
    panel.weights.assign(panel.mesh.positions.size(), weights);
    bench.Add(std::move(panel));
  };
  const auto loop = [&](double down, Vec2 half, double z) {
    return Oblong({0, top - down * size}, size * half, std::min(corner, 0.55 * size * half.y), z * size);
  };
  add({loop(0.5, {0.46, 0.48}, 0), loop(0.5, {0.48, 0.5}, 0.22), loop(0.5, {0.38, 0.4}, 0.33)}, look);
  if (bench.Coarse()) return;
  Look flap = look;
  flap.colour = 0.7 * look.colour;
  add({loop(0.24, {0.5, 0.28}, 0), loop(0.25, {0.51, 0.29}, 0.25), loop(0.28, {0.41, 0.24}, 0.37)}, flap);
  add({loop(0.41, {0.06, 0.06}, 0.36), loop(0.41, {0.035, 0.035}, 0.41)}, Look::Of(Stuff::kMetal, stud));
}

}  // namespace vix::garment::armour
