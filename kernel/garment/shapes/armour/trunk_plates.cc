// On the trunk a mandrel is upright, and a spot's `along` is its height.
#include <algorithm>

#include "kernel/garment/shapes/armour/forge.h"
#include "kernel/garment/shapes/armour/strap.h"
#include "kernel/garment/shapes/shapes.h"

namespace vix::garment {
namespace armour {
namespace {

constexpr double kChestFlare = 1.10, kWaistFlare = 1.06, kHipFlare = 1.08;
constexpr double kStrappedDegrees = 148;
constexpr double kLowestRib = 1.2;
constexpr Parts kChest = {Part::kTrunk, Part::kNeck};

double HeightOf(const Form& form, double station) { return form.SectionAt(Limb::kTrunk, station).centre.y; }

double Eased(double t) {
  t = std::clamp(t, 0.0, 1.0);
  return t * t * (3 - 2 * t);
}

// The greatest height at which there is room for plate between the ribs and both arms.
double ArmpitHeight(const Form& form, const Layers& under, double thickness) {
  constexpr int kSteps = 20;
  const double top = form.At(Role::kLeftUpperArm).y - 0.09 * form.scale(), bottom = HeightOf(form, 1.55);
  for (int step = 0; step < kSteps && top > bottom; ++step) {
    const Section section =
        form.SectionAt(Limb::kTrunk, form.StationAtHeight(std::lerp(top, bottom, 1.0 * step / kSteps)));
    const auto has_room = [&](double degrees) {
      const Vec3 out = section.Toward(Radians(degrees));
      const double reach = under.Reach(kChest, section.centre, out, form.height()).value_or(0);
      return !under.Closest({Part::kLeftArm, Part::kRightArm}, section.centre + (reach + thickness) * out,
                            1.3 * thickness);
    };
    if (std::ranges::all_of(std::array{70, 90, 110, -70, -90, -110}, has_room)) return section.centre.y;
  }
  return bottom;
}

// From the front or the back, to where the trunk's surface is `x` aside at the height `y`.
double AngleAside(const Layers& under, const Mandrel& mandrel, double facing, double x, double y) {
  const Vec3 from = mandrel.Origin({0, y}) + x * mandrel.base.side;
  const double depth = under.Reach(kChest, from, mandrel.base.Toward(facing), 3 * mandrel.radius).value_or(0);
  return std::clamp(Atan2(x, depth), Radians(30), Radians(62));
}

struct Breast {
  double bottom = 0, armpit = 0, top = 0;  // Heights.
  double half = 0;                         // The angle to each side, below the armpit.
  double point = 0;                        // How far the middle of the lower edge drops.
  double roundness = 0;
};

// It narrows above the armpits to let the arms come forward, and dips for the neck.
Outline BreastOutline(const Form& form, const Layers& under, const Mandrel& mandrel, const Breast& breast,
                      double facing) {
  const double shoulder = std::abs(form.At(Role::kLeftUpperArm).x);
  const double narrow = std::min(
      breast.half, AngleAside(under, mandrel, facing, 0.66 * shoulder, std::lerp(breast.armpit, breast.top, 0.7)));
  const double neck = (facing == 0 ? 0.04 : 0.015) * form.scale(), point = facing == 0 ? breast.point : 0;
  return {[=](double u, double v) {
    const Vec2 at = v < 0 ? Rounded(u, v, breast.roundness) : Vec2{u, v};
    const double t = 0.5 * (at.y + 1), y = std::lerp(breast.bottom, breast.top, t);
    const double rise = (y - breast.armpit) / (breast.top - breast.armpit);
    const double dip = t * t * neck * (1 - Eased(u * u / 0.6)) + (1 - t) * point * (1 - std::abs(u));
    return Spot{facing + at.x * std::lerp(breast.half, narrow, Eased((rise + 0.25) / 0.85)), y - dip};
  }};
}

Casting TrunkCasting(const Piece& piece, const Form& form, double from, double to) {
  return {.mandrel = MandrelOf(form, Limb::kTrunk, from, to),
          .parts = to > 2 ? kChest : kTorso,
          .thickness = piece.look.thickness,
          .knot_degrees = 30,
          .knot_length = 0.085 * form.scale()};
}

// A front and a back plate, hung from the shoulders.
void AddBreastAndBack(const Piece& piece, double from, Breast breast, std::optional<Flare> flare, Workbench& bench) {
  const Form& form = bench.form();
  breast.bottom = HeightOf(form, from);
  breast.armpit = ArmpitHeight(form, bench.under(), piece.look.thickness);
  breast.top = std::max(HeightOf(form, 2.8), breast.armpit + 0.01 * form.height());
  Casting casting = TrunkCasting(piece, form, from, 2.8);
  for (const double facing : {0.0, kPi})
    casting.outlines.push_back(BreastOutline(form, bench.under(), casting.mandrel, breast, facing));
  casting.flare = flare;
  const Mould mould(casting, bench.under());
  Plate plate{.bone = SpineBoneAt(form, bench.under(), 2.1)};
  for (const Outline& outline : casting.outlines) {
    plate.keel = &outline == &casting.outlines.front() ? Metres(piece, "keel_mm", form) : 0;
    Forge(piece, mould, outline, plate, bench);
  }
  AddShoulderStraps(form.StationAtHeight(breast.top - 0.055 * form.scale()), LeatherOf(piece), bench);
}

// The height of the top of the tail's root, or of the ground.
double TailTop(const Form& form, const Layers& under) {
  double top = 0;
  under.ForEach({Part::kTail}, [&](const Patch& patch) {
    for (const Vec3& point : patch.tree.mesh().positions) {
      if (patch.skin && under.Closest(kTorso, point, 0.04 * form.scale())) top = std::max(top, point.y);
    }
  });
  return top;
}

// A hoop, whose lower edge rises by `arch` in front for the thighs, and behind over a tail.
void AddLame(const Piece& piece, double from, double to, double arch, double factor, int bone, Workbench& bench) {
  const Form& form = bench.form();
  const double bottom = HeightOf(form, from), top = HeightOf(form, to);
  const double over_tail = std::max(0.0, TailTop(form, bench.under()) + 0.015 * form.scale() - bottom);
  const double half = over_tail > 0 ? Radians(138) : kPi;
  Casting casting = TrunkCasting(piece, form, from, to);
  casting.outlines = {{[=](double u, double v) {
                         const double rise = arch * (top - bottom) * Eased(1.25 - std::abs(u) * half / Radians(80));
                         return Spot{u * half, std::lerp(bottom + rise, top + 0.4 * rise, 0.5 * (v + 1))};
                       },
                       over_tail == 0}};
  casting.flare = FlareAt(form, Limb::kTrunk, from, factor, top, bottom);
  const Mould mould(casting, bench.under());
  Forge(piece, mould, casting.outlines.front(),
        {.bone = bone != kNone ? bone : SpineBoneAt(form, bench.under(), 0.5 * (from + to)),
         .keel = 0.6 * Metres(piece, "keel_mm", form)},
        bench);
}

void BuildCuirass(const Piece& piece, Workbench& bench) {
  const Form& form = bench.form();
  const std::string& part = piece.Word("part");
  if (part == "chest") {
    constexpr double kFrom = 1.35;
    const Flare flare =
        FlareAt(form, Limb::kTrunk, kFrom, kChestFlare, HeightOf(form, kFrom + 0.3), HeightOf(form, kFrom));
    AddBreastAndBack(piece, kFrom, {.half = kPi / 2, .point = 0.02 * form.scale()}, flare, bench);
  } else if (part == "waist") {
    AddLame(piece, 0.85, 1.5, 0, kWaistFlare, kNone, bench);
  } else if (bench.Coarse()) {
    AddLame(piece, 0.3, 0.95, 0.35, kHipFlare, form.NodeOf(Role::kHips), bench);
  } else {
    AddLame(piece, 0.25, 0.65, 0.55, kHipFlare, form.NodeOf(Role::kHips), bench);
    AddLame(piece, 0.56, 0.95, 0.25, kHipFlare, form.NodeOf(Role::kHips), bench);
  }
}

void BuildBreastplate(const Piece& piece, Workbench& bench) {
  const Form& form = bench.form();
  const Girth girth(form, bench.under(), Part::kTrunk, kChest, form.SectionAt(Limb::kTrunk, kLowestRib + 0.3),
                    0.03 * form.scale());
  const double half = Radians(kStrappedDegrees / 2), hidden = half - Radians(12);
  AddBreastAndBack(piece, kLowestRib, {.half = half, .point = 0.012 * form.scale(), .roundness = 0.3}, std::nullopt,
                   bench);
  for (const double side : {kPi / 2, -kPi / 2})
    AddBuckledStrap(girth, side - (kPi / 2 - hidden), side + (kPi / 2 - hidden), side, LeatherOf(piece), bench);
}

}  // namespace
}  // namespace armour

std::vector<Shape> TrunkPlateShapes() {
  const Parameter keel = {"keel_mm", 9.0, "The height of the ridge down the front, on a body of 1.79 m", 0, 30};
  return {
      {.name = "cuirass",
       .help = "One piece of fitted plate round the trunk. It flares at its lower edge, over the piece below",
       .stuff = Stuff::kMetal,
       .parameters = armour::WithPlateParameters(
           {{"part", std::string("chest"), "Which piece. List the lowest first", 0, 0, {"chest", "waist", "hips"}},
            keel}),
       .build = armour::BuildCuirass},
      {.name = "breastplate",
       .help =
           "A front and a back plate of 148 degrees, from collar bone to lowest rib, strapped at sides and shoulders",
       .stuff = Stuff::kMetal,
       .parameters = armour::WithPlateParameters({keel}),
       .build = armour::BuildBreastplate}};
}

}  // namespace vix::garment
