#include "kernel/garment/clear.h"
#include "kernel/garment/loft.h"
#include "kernel/garment/shapes/shapes.h"
#include "kernel/garment/workbench.h"

namespace vix::garment {
namespace {

void AddBand(const Piece& piece, Limb limb, Workbench& bench) {
  const Form& form = bench.form();
  const double from = piece.Number("from"), to = piece.Number("to");
  const Parts parts =
      limb == Limb::kTrunk ? Parts{Part::kTrunk, Part::kNeck, Part::kLeftLeg, Part::kRightLeg} : Parts{PartOf(limb)};
  std::vector<Ring> rings =
      SampleRings(form, bench.under(), limb, parts, StationsBetween(form, limb, from, to, bench.spacing()),
                  RaysFor(form, bench.under(), limb, 0.5 * (from + to), bench.spacing()));
  for (Ring& ring : rings) {
    BridgeHollows(ring);
    for (double& radius : ring.radii) radius += piece.look.thickness;
  }
  SmoothOutward(rings, 2);
  Panel panel = Loft(rings, PartOf(limb), piece.look);
  Clear(panel, bench.under(), parts, 0.75 * piece.look.thickness);
  bench.Add(std::move(panel));
}

void BuildBand(const Piece& piece, Workbench& bench) {
  if (piece.Word("on") == "trunk") {
    AddBand(piece, Limb::kTrunk, bench);
    return;
  }
  for (const Side side : rig::kSides) AddBand(piece, piece.Word("on") == "arms" ? ArmOf(side) : LegOf(side), bench);
}

}  // namespace

std::vector<Shape> BandShapes() {
  return {{.name = "band",
           .help = "A plain tube round the trunk, or round both arms or legs",
           .parameters = {{"on", std::string("trunk"), "What it goes round", 0, 0, {"trunk", "arms", "legs"}},
                          {"from", 0.8, "The station of one edge", 0, 2.3},
                          {"to", 1.2, "The station of the other", 0, 2.3}},
           .build = BuildBand}};
}

}  // namespace vix::garment
