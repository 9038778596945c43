// On the trunk a mandrel is upright, and a spot's `along` is its height.
#include <algorithm>

#include "kernel/base/easing.h"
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

// Whether there is room for plate at a spot on the trunk, beside both arms.
bool HasRoom(const Layers& under, const Mandrel& mandrel, const Spot& spot, double thickness) {
  constexpr Parts kArms = {Part::kLeftArm, Part::kRightArm};
  const Vec3 origin = mandrel.Origin(spot), out = mandrel.Direction(spot);
  const std::optional<double> reach = under.Reach(kChest, origin, out, 3 * mandrel.radius);
  return reach && !under.Closest(kArms, origin + (*reach + thickness) * out, 1.2 * thickness);
}

// The greatest height at which plate can go all round the ribs.
double ArmpitHeight(const Form& form, const Layers& under, const Casting& casting) {
  constexpr int kSteps = 20;
  const double top = form.At(Role::kLeftUpperArm).y - 0.09 * form.scale(), bottom = form.HeightAt(1.55);
  for (int step = 0; step < kSteps && top > bottom; ++step) {
    const double y = std::lerp(top, bottom, 1.0 * step / kSteps);
    const auto has_room = [&](double degrees) {
      return HasRoom(under, casting.mandrel, {Radians(degrees), y}, casting.thickness);
    };
    if (std::ranges::all_of(std::array{70, 90, 110, -70, -90, -110}, has_room)) return y;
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
Outline BreastOutline(const Form& form, const Breast& breast, double facing, double narrow) {
  const double neck = (facing == 0 ? 0.028 : 0.008) * form.scale(), point = facing == 0 ? breast.point : 0;
  return {[=](double u, double v) {
    const Vec2 at = v < 0 ? Rounded(u, v, breast.roundness) : Vec2{u, v};
    const double t = 0.5 * (at.y + 1), y = std::lerp(breast.bottom, breast.top, t);
    const double rise = (y - breast.armpit) / (breast.top - breast.armpit);
    const double dip = t * t * neck * (1 - Ease(u * u / 0.8)) + (1 - t) * point * (1 - std::abs(u));
    return Spot{facing + at.x * std::lerp(breast.half, narrow, Ease((rise + 0.2) / 0.95)), y - dip};
  }};
}

// The arm openings are cut deeper until their edges clear the arms.
Outline FitBreast(const Form& form, const Layers& under, const Casting& casting, Breast breast, double facing) {
  constexpr int kMostCuts = 8, kChecks = 24;
  const double shoulder = std::abs(form.At(Role::kLeftUpperArm).x);
  double narrow =
      AngleAside(under, casting.mandrel, facing, 0.68 * shoulder, std::lerp(breast.armpit, breast.top, 0.85));
  for (int cut = 0;; ++cut) {
    Outline outline = BreastOutline(form, breast, facing, narrow);
    bool clear = true;
    for (int i = 0; i <= kChecks && clear; ++i) {
      for (const int u : {-1, 1})
        clear = clear && HasRoom(under, casting.mandrel, outline.at(u, 2.0 * i / kChecks - 1), casting.thickness);
    }
    if (clear || cut == kMostCuts) return outline;
    narrow *= 0.97;
    breast.armpit = std::lerp(breast.armpit, breast.bottom, 0.1);
    // Arms that lie against the ribs leave no room for the sides to meet.
    if (cut >= kMostCuts / 2) breast.half = std::max(narrow, 0.95 * breast.half);
  }
}

Casting TrunkCasting(const Piece& piece, const Form& form, double from, double to) {
  return {.mandrel = MandrelOf(form, Limb::kTrunk, from, to),
          .parts = to > 2 ? kChest : kTorso,
          .thickness = piece.look.thickness,
          .knot_degrees = 36,
          .knot_length = 0.1 * form.scale()};
}

// A front and a back plate, hung from the shoulders.
void AddBreastAndBack(const Piece& piece, double from, Breast breast, std::optional<Flare> flare, Workbench& bench) {
  const Form& form = bench.form();
  breast.bottom = form.HeightAt(from);
  Casting casting = TrunkCasting(piece, form, from, 2.8);
  breast.armpit = ArmpitHeight(form, bench.under(), casting);
  breast.top = std::max(form.HeightAt(2.74), breast.armpit + 0.01 * form.height());

  for (const double facing : {0.0, kPi})
    casting.outlines.push_back(FitBreast(form, bench.under(), casting, breast, facing));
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

// The stations of an edge behind and at the sides, and in front, where it rises for the thighs.
struct Edge {
  double behind = 0, before = 0;
};

// A hoop. It is open behind if a tail is in its way.
void AddLame(const Piece& piece, Edge lower, Edge upper, double factor, int bone, Workbench& bench) {
  const Form& form = bench.form();
  const double bottom = form.HeightAt(lower.behind), top = form.HeightAt(upper.behind);
  const bool closed = TailTop(form, bench.under()) + 0.015 * form.scale() < bottom;
  const double half = closed ? kPi : Radians(138);
  Casting casting = TrunkCasting(piece, form, lower.behind, upper.behind);
  casting.outlines = {{[&](double u, double v) {
                         const double front = Ease(1.35 - std::abs(u) * half / Radians(85));
                         const double station = std::lerp(std::lerp(lower.behind, lower.before, front),
                                                          std::lerp(upper.behind, upper.before, front), 0.5 * (v + 1));
                         return Spot{u * half, form.HeightAt(station)};
                       },
                       closed}};
  casting.flare = FlareAt(form, Limb::kTrunk, lower.behind, factor, top, bottom);
  Forge(piece, Mould(casting, bench.under()), casting.outlines.front(),
        {.bone = bone, .keel = 0.6 * Metres(piece, "keel_mm", form)}, bench);
}

void BuildCuirass(const Piece& piece, Workbench& bench) {
  const Form& form = bench.form();
  const std::string& part = piece.Word("part");
  if (part == "chest") {
    constexpr double kFrom = 1.35;
    const Flare flare =
        FlareAt(form, Limb::kTrunk, kFrom, kChestFlare, form.HeightAt(kFrom + 0.3), form.HeightAt(kFrom));
    AddBreastAndBack(piece, kFrom, {.half = kPi / 2, .point = 0.02 * form.scale()}, flare, bench);
  } else if (part == "waist") {
    AddLame(piece, {0.85, 0.8}, {1.48, 1.4}, kWaistFlare, SpineBoneAt(form, bench.under(), 1.1), bench);
  } else if (bench.Coarse()) {
    AddLame(piece, {0, 0.35}, {0.95, 0.95}, kHipFlare, form.NodeOf(Role::kHips), bench);
  } else {
    AddLame(piece, {-0.02, 0.3}, {0.5, 0.64}, kHipFlare, form.NodeOf(Role::kHips), bench);
    AddLame(piece, {0.42, 0.56}, {0.94, 0.9}, kHipFlare, form.NodeOf(Role::kHips), bench);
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
