#include <algorithm>

#include "kernel/garment/shapes/armour/forge.h"
#include "kernel/garment/shapes/armour/strap.h"
#include "kernel/garment/shapes/shapes.h"

namespace vix::garment {
namespace armour {
namespace {

constexpr double kOuter = kPi / 2;

// How near an angle is to another: 1 at it, and 0 opposite.
double Nearness(double angle, double to) { return 0.5 * (1 + Cos(angle - to)); }

// The side toward which the middle joint folds.
double CrookOf(const Piece& piece) { return piece.Word("on") == "arms" ? 0 : kPi; }

Casting LimbCasting(const Piece& piece, const Form& form, Limb limb, double from, double to) {
  return {.mandrel = MandrelOf(form, limb, from, to),
          .parts = to > 1.6 ? AndEnd(limb) : Parts{PartOf(limb)},
          .thickness = piece.look.thickness,
          .knot_length = 0.09 * form.scale()};
}

// An edge near the elbow or knee is cut back in the crook, and one near the shoulder or hip on the side that meets the
// trunk.
Outline SleeveOutline(const Piece& piece, double from, double to, double length) {
  constexpr double kClearOfCrook = 0.34, kClearOfRoot = 0.5;
  const double facing = Radians(piece.Number("facing_degrees")), half = Radians(piece.Number("degrees") / 2);
  const bool closed = piece.Number("degrees") >= 360;
  const double crook = CrookOf(piece), roundness = closed ? 0 : piece.Number("roundness");
  const auto cut = [&](double stations) { return std::clamp(stations / (to - from), 0.0, 0.45) * length; };
  const bool upper = from + to < 2;
  const double first = cut(upper ? kClearOfRoot - from : 1 + kClearOfCrook - from),
               last = upper ? cut(to - 1 + kClearOfCrook) : 0;
  return {[=](double u, double v) {
            const Vec2 at = Rounded(u, v, roundness);
            const double angle = facing + half * at.x, in_crook = Nearness(angle, crook);
            const double start = first * (upper ? Nearness(angle, -kOuter) : in_crook * in_crook);
            return Spot{angle, std::lerp(start, length - last * in_crook * in_crook, 0.5 * (at.y + 1))};
          },
          closed};
}

void AddStraps(const Piece& piece, const Layers& under, Limb limb, double from, double to, Workbench& bench) {
  const int count = std::min(static_cast<int>(piece.Number("straps")), bench.Coarse() ? 1 : 4);
  const double facing = Radians(piece.Number("facing_degrees")), half = Radians(piece.Number("degrees") / 2);
  if (half > Radians(160)) return;
  if (from + to < 2) from = std::max(from, std::min(0.38, to));  // Clear of the armpit or the groin.
  for (int i = 0; i < count; ++i) {
    const double station = std::lerp(from, to, count == 1 ? 0.55 : 0.32 + 0.46 * i / (count - 1));
    const Girth girth(bench.form(), under, PartOf(limb), AndEnd(limb), bench.form().SectionAt(limb, station),
                      0.018 * bench.form().scale());
    const double buckle = facing + half + 0.026 * bench.form().scale() / girth.length() * 2 * kPi;
    AddBuckledStrap(girth, facing + 0.85 * half, facing + 2 * kPi - 0.85 * half, buckle, LeatherOf(piece), bench);
  }
}

void BuildLimbPlate(const Piece& piece, Workbench& bench) {
  const Form& form = bench.form();
  const auto [from, to] = SpanOf(piece);
  const Layers under = bench.under();
  for (const Limb limb : LimbsOf(piece)) {
    const double length = form.Length(limb, from, to);
    Casting casting = LimbCasting(piece, form, limb, from, to);
    casting.outlines = {SleeveOutline(piece, from, to, length)};
    if (piece.Number("flare") > 1) {
      const bool at_end = from + to < 2;
      casting.flare = FlareAt(form, limb, at_end ? to : from, piece.Number("flare"), (at_end ? 0.65 : 0.35) * length,
                              at_end ? length : 0);
    }
    AddStraps(piece, under, limb, from, to, bench);
    Forge(piece, Mould(casting, under), casting.outlines.front(),
          {.part = PartOf(limb),
           .bone = BoneAt(form, limb, 0.5 * (from + to)),
           .keel = Metres(piece, "keel_mm", form),
           .lined = piece.Flag("lined")},
          bench);
  }
}

// It moves with the forearm or shin, so the top edge of the plate there never comes out from under it.
void BuildCop(const Piece& piece, Workbench& bench) {
  constexpr double kReach = 0.2;  // In stations, each way.
  const Form& form = bench.form();
  for (const Limb limb : LimbsOf(piece)) {
    Casting casting = LimbCasting(piece, form, limb, 1 - kReach, 1 + kReach);
    const Mandrel& mandrel = casting.mandrel;
    const double middle = Dot(form.SectionAt(limb, 1).centre - mandrel.base.centre, mandrel.base.along);
    const double reach = std::min(0.95 * mandrel.radius, 1.2 * middle),
                 facing = piece.Word("on") == "arms" ? Radians(165) : Radians(8);
    casting.knot_length = 2 * reach;
    casting.outlines = {{[=](double u, double v) {
      const Vec2 at = Rounded(u, v, 0.85);
      return Spot{facing + Radians(95) * at.x, middle + reach * (at.y + 0.1)};
    }}};
    Forge(piece, Mould(casting, bench.under()), casting.outlines.front(),
          {.part = PartOf(limb),
           .bone = BoneAt(form, limb, 1.5),
           .keel = 0.004 * form.scale(),
           .boss = Metres(piece, "boss_mm", form),
           .lined = true},
          bench);
  }
}

// The cap is a dome about the joint, so it turns in place as the arm rises. Lames go down the arm from under it.
void AddPauldron(const Piece& piece, Side side, Workbench& bench) {
  const Form& form = bench.form();
  const Limb limb = ArmOf(side);
  const double half = Radians(piece.Number("degrees") / 2), edge = form.Length(limb, 0, piece.Number("to"));
  const double step = form.Length(limb, 0, 0.13);
  Casting casting = LimbCasting(piece, form, limb, 0, 0.7);
  Plate plate{.part = PartOf(limb), .bone = BoneAt(form, limb, 0.5)};
  for (int lame = bench.Coarse() ? 0 : static_cast<int>(piece.Number("lames")); lame > 0; --lame) {
    casting.outlines = {{[=](double u, double v) {
      return Spot{kOuter + (0.88 - 0.05 * lame) * half * u, edge + step * (lame - 0.65 + 0.65 * v - 0.7 * u * u)};
    }}};
    Forge(piece, Mould(casting, bench.under()), casting.outlines.front(), plate, bench);
  }
  casting.mandrel.dome = 0;
  casting.parts = {PartOf(limb), Part::kTrunk};
  // Less of the joint is bare when the arm is held out, and a whole dome would climb the neck.
  const double droop = std::clamp(-casting.mandrel.base.along.y / 0.6, 0.25, 1.0);
  const double top = -droop * Radians(piece.Number("over_degrees")) * casting.mandrel.radius;
  casting.outlines = {{[=](double u, double v) {
    const Vec2 at = Rounded(u, v, 0.8);
    return Spot{kOuter + half * at.x, std::lerp(top, edge, 0.5 * (at.y + 1))};
  }}};
  plate.keel = Metres(piece, "keel_mm", form);
  plate.boss = 0.3 * plate.keel;
  plate.lined = true;
  Forge(piece, Mould(casting, bench.under()), casting.outlines.front(), plate, bench);
}

void BuildPauldrons(const Piece& piece, Workbench& bench) {
  for (const Side side : rig::kSides) AddPauldron(piece, side, bench);
}

}  // namespace
}  // namespace armour

std::vector<Shape> LimbPlateShapes() {
  const Parameter on = {"on", std::string("arms"), "Which limbs", 0, 0, {"arms", "legs"}};
  const Parameter keel = {"keel_mm", 4.0, "The height of the ridge along its middle, on a body of 1.79 m", 0, 20};
  return {
      {.name = "limb-plate",
       .help =
           "A rigid tube or gutter on both arms or legs: a rerebrace, vambrace, cuisse or greave, or a strapped plate",
       .stuff = Stuff::kMetal,
       .parameters = armour::WithPlateParameters(
           {on,
            {"from", 1.2, "The station of its upper edge", 0.15, 1.95},
            {"to", 1.88, "That of its lower edge. Keep both on one side of the joint", 0.15, 1.95},
            {"degrees", 360.0, "How far round it goes", 60, 360},
            {"facing_degrees", 90.0, "Where its middle is, from the front to the outer side", -180, 180},
            {"roundness", 0.4, "Of its corners", 0, 0.9},
            {"flare", 1.0, "At the elbow or knee it opens to the limb's ellipse times this", 1, 1.4},
            keel,
            {"straps", 0.0, "How many buckled straps close it, if it is open", 0, 4},
            {"lined", false, "Leather closes the gap between its upper edge and the cloth, in any pose"}}),
       .build = armour::BuildLimbPlate},
      {.name = "cop",
       .help = "A couter on each elbow or a poleyn on each knee. List it after the plates that it laps",
       .stuff = Stuff::kMetal,
       .parameters =
           armour::WithPlateParameters({on, {"boss_mm", 9.0, "How far it swells, on a body of 1.79 m", 0, 40}}),
       .build = armour::BuildCop},
      {.name = "pauldron",
       .help = "A dome on each shoulder, closed to the cloth by leather, with lames down the arm",
       .stuff = Stuff::kMetal,
       .parameters = armour::WithPlateParameters(
           {{"to", 0.28, "The station of the dome's lower edge", 0.15, 0.5},
            {"degrees", 215.0, "How far round the arm it goes", 90, 230},
            {"over_degrees", 42.0, "How far it goes over the joint, toward the neck", 0, 50},
            {"lames", 2.0, "How many", 0, 3},
            keel}),
       .build = armour::BuildPauldrons}};
}

}  // namespace vix::garment
