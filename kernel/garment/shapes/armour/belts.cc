#include <algorithm>

#include "kernel/garment/shapes/armour/strap.h"
#include "kernel/garment/shapes/shapes.h"

namespace vix::garment {
namespace armour {
namespace {

void Fasten(const Piece& piece, const Girth& girth, double radians, Workbench& bench) {
  Panel loop = Loop(girth, piece.look, bench.spacing());
  // A thin strap's edge is not worth its triangles from afar.
  loop.turned = !bench.Coarse() || girth.part() == Part::kTrunk;
  bench.Add(std::move(loop));
  const double size = std::min(Metres(piece, "buckle_mm", bench.form()), 0.2 * girth.length());
  if (size < 0.004 || (bench.Coarse() && girth.part() != Part::kTrunk)) return;
  const double run = girth.RunAt(radians);
  if (piece.Flag("tail") && !bench.Coarse())
    AddTail(girth, run + 0.45 * size, std::min(1.6 * size, 0.15 * girth.length()), piece.look, bench);
  AddBuckle(girth, run, piece.look.thickness, size, piece.Colour("buckle_colour"), bench);
}

void AddBelt(const Piece& piece, Limb limb, Workbench& bench) {
  const Form& form = bench.form();
  const bool trunk = limb == Limb::kTrunk;
  const Part part = PartOf(limb);
  const Parts parts = trunk ? kTorso : piece.Number("at") > 1.5 ? AndEnd(limb) : Parts{part};
  const Girth girth(form, bench.under(), part, parts, form.SectionAt(limb, piece.Number("at")),
                    Metres(piece, "width_mm", form));
  Fasten(piece, girth, Radians(piece.Number("buckle_degrees")), bench);
  if (trunk && piece.Flag("pouch"))
    AddPouch(girth, girth.RunAt(Radians(-118)), 0.095 * form.scale(), piece.look, piece.Colour("buckle_colour"), bench);
}

void BuildBelt(const Piece& piece, Workbench& bench) {
  for (const Limb limb : LimbsOf(piece)) AddBelt(piece, limb, bench);
}

void BuildBaldric(const Piece& piece, Workbench& bench) {
  const Form& form = bench.form();
  const Side side = piece.Word("shoulder") == "left" ? Side::kLeft : Side::kRight;
  const double sign = side == Side::kLeft ? 1 : -1;
  Vec3 shoulder = form.SectionAt(Limb::kTrunk, 3).centre;
  shoulder.x = 0.62 * form.At(OnSide(Role::kLeftUpperArm, side)).x;
  const Section low = form.SectionAt(Limb::kTrunk, piece.Number("to"));
  const Vec3 hip = low.centre - bench.under().Reach(kTorso, low.centre, -sign * low.side, form.height()).value_or(0) *
                                    sign * low.side;
  Section section{.centre = Lerp(shoulder, hip, 0.5),
                  .side = Normalized(Vec3{hip.x - shoulder.x, hip.y - shoulder.y, 0})};
  section.front = {0, 0, 1};
  section.along = Cross(section.front, section.side);
  const Girth girth(form, bench.under(), Part::kTrunk, kTorso, section, Metres(piece, "width_mm", form));
  Fasten(piece, girth, Radians(-25), bench);
}

}  // namespace
}  // namespace armour

std::vector<Shape> BeltShapes() {
  const std::vector<Parameter> fastening = {
      {"width_mm", 42.0, "The strap's width, on a body of 1.79 m", 6, 150},
      {"buckle_mm", 60.0, "The buckle's length, likewise, or 0 for none", 0, 120},
      {"buckle_colour", armour::kBrass, "Brass, unless given"},
      {"tail", true, "The strap's free end lies past the buckle, through a keeper"}};
  const auto with_fastening = [&](std::vector<Parameter> own) {
    own.insert(own.end(), fastening.begin(), fastening.end());
    return own;
  };
  return {{.name = "belt",
           .help = "A buckled strap round the trunk, or round both arms or legs",
           .stuff = Stuff::kLeather,
           .parameters = with_fastening(
               {{"on", std::string("trunk"), "What it goes round", 0, 0, {"trunk", "arms", "legs"}},
                {"at", 0.8, "The station of its middle", 0, 2.3},
                {"buckle_degrees", 0.0, "From the front to the trunk's left, or to a limb's outer side", -180, 180},
                {"pouch", false, "A bag behind the right hip, on the trunk only"}}),
           .build = armour::BuildBelt},
          {.name = "baldric",
           .help = "A buckled strap from one shoulder to the other hip",
           .stuff = Stuff::kLeather,
           .parameters =
               with_fastening({{"shoulder", std::string("right"), "The one that bears it", 0, 0, {"left", "right"}},
                               {"to", 0.75, "The station where it passes round the other side", 0.3, 1.4}}),
           .build = armour::BuildBaldric}};
}

}  // namespace vix::garment
