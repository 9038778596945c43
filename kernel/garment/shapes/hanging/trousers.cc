#include <algorithm>

#include "kernel/garment/loft.h"
#include "kernel/garment/shapes/hanging/hanging.h"
#include "kernel/garment/shapes/hanging/sway.h"
#include "kernel/garment/shapes/hanging/trouser_cut.h"
#include "kernel/garment/shapes/opening.h"
#include "kernel/rig/motion/t_pose.h"

namespace vix::garment::hanging {
namespace {

using Numbers = std::vector<std::vector<int>>;  // Of the vertices of rows.

struct Sewn {
  Panel panel;
  Numbers seat;
  std::array<Numbers, 2> legs;

  Rows RowsAt(const Numbers& numbers) const {
    Rows rows;
    for (const std::vector<int>& row : numbers) {
      rows.emplace_back();
      for (const int vertex : row) rows.back().push_back(panel.mesh.positions[vertex]);
    }
    return rows;
  }
};

// Adds a tube, whose first row takes any vertices that the panel has in the same places.
Numbers SewTube(const Rows& rows, Part part, Panel& panel) {
  std::vector<Vec3>& positions = panel.mesh.positions;
  Numbers numbers;
  for (const std::vector<Vec3>& row : rows) {
    numbers.emplace_back();
    for (const Vec3& point : row) {
      const auto same = numbers.size() == 1 ? std::ranges::find(positions, point) : positions.end();
      numbers.back().push_back(static_cast<int>(same - positions.begin()));
      if (same == positions.end()) positions.push_back(point);
    }
  }
  const Panel tube = Tube(rows, part, panel.look);
  const size_t width = rows.front().size();
  for (size_t face = 0; face < tube.uvs.size(); ++face) {
    std::array<int, 3> corners = tube.mesh.faces[face];
    for (int& corner : corners) corner = numbers[corner / width][corner % width];
    panel.AddTriangle(corners, tube.uvs[face], part);
  }
  return numbers;
}

Sewn Sew(const TrouserCut& cut, const Look& look) {
  Sewn sewn{.panel = {.look = look}};
  sewn.seat = SewTube(cut.seat, Part::kTrunk, sewn.panel);
  for (const Side side : rig::kSides) {
    const int index = static_cast<int>(side);
    sewn.legs[index] = SewTube(cut.legs[index], OnSide(Part::kLeftLeg, side), sewn.panel);
  }
  return sewn;
}

// Where the thighs leave too little room for two thicknesses, they share what there is. Where they lie in each other,
// each keeps its own cloth round it, or it would come out bare when they part.
void PartLegs(Sewn& sewn, const Workbench& bench) {
  constexpr double kApart = 0.0002;
  const Form& form = bench.form();
  const double depth = 0.05 * form.scale();
  for (const Side side : rig::kSides) {
    const double outward = rig::Outward(side);
    for (const std::vector<int>& row : std::span(sewn.legs[static_cast<int>(side)]).subspan(1)) {
      for (const int vertex : row) {
        Vec3& point = sewn.panel.mesh.positions[vertex];
        const double station = -form.StationAtHeight(point.y),
                     middle = 0.5 * (form.SectionAt(Limb::kLeftLeg, station).centre.x +
                                     form.SectionAt(Limb::kRightLeg, station).centre.x);
        if (station >= 1 || outward * (point.x - middle) > sewn.panel.look.thickness) continue;
        const Vec3 inside{middle + outward * depth, point.y, point.z};
        const double reach =
            bench.under().Reach({OnSide(Part::kLeftLeg, side)}, inside, {-outward, 0, 0}, 2 * depth).value_or(0);
        if (reach > depth) {
          point.x = inside.x - outward * (reach + sewn.panel.look.thickness);
        } else if (outward * (point.x - middle) < kApart) {
          point.x = middle + outward * kApart;
        }
      }
    }
  }
}

// The crotch seam belongs to both legs alike.
void WeighSeam(Panel& panel, const Workbench& bench) {
  std::vector<std::array<bool, 2>> on_leg(panel.mesh.positions.size());
  for (int face = 0; face < panel.mesh.faces.size(); ++face) {
    if (panel.PartOfFace(face) == Part::kTrunk) continue;
    for (const int vertex : panel.mesh.faces[face])
      on_leg[vertex][panel.PartOfFace(face) == Part::kLeftLeg ? 0 : 1] = true;
  }
  panel.weights.resize(on_leg.size());
  const Vec3 aside{0.01 * bench.form().scale(), 0, 0};
  for (size_t vertex = 0; vertex < on_leg.size(); ++vertex) {
    if (!on_leg[vertex][0] || !on_leg[vertex][1]) continue;
    const Vec3& point = panel.mesh.positions[vertex];
    panel.weights[vertex] = Blend(WeightsUnder(bench, kTrunkAndLegs, point + aside),
                                  WeightsUnder(bench, kTrunkAndLegs, point - aside), 0.5);
  }
}

void AddDetails(const Piece& piece, const Sewn& sewn, const std::optional<Outline>& tail, Workbench& bench) {
  const double millimetre = 0.001 * bench.form().scale(), height = std::min(0.0025, piece.look.thickness);
  if (const double width = piece.Number("waistband_mm") * millimetre; width > 0) {
    const Rows rows = BandOf(sewn.RowsAt(sewn.seat), width, false);
    Panel band = Raised(Tube(rows, Part::kTrunk, Doubled(piece.look)), height);
    LetTailThrough(band, tail, bench);
    SewOn(std::move(band), kTrunkAndLegs, bench);
    if (piece.Flag("button"))
      AddStud(Lerp(rows.front()[0], rows.back()[0], 0.5) + Vec3{0, 0, 0.05}, {0, 0, -1}, 0.25 * width, bench);
  }
  if (const double width = piece.Number("turn_up_mm") * millimetre; width > 0) {
    for (const Side side : rig::kSides) {
      const Part leg = OnSide(Part::kLeftLeg, side);
      const Rows rows = BandOf(sewn.RowsAt(sewn.legs[static_cast<int>(side)]), width, true);
      SewOn(Raised(Tube(rows, leg, Doubled(piece.look)), height), AndNeighbours(leg), bench);
    }
  }
}

void Build(const Piece& piece, Workbench& bench) {
  const TrouserStyle style{.rise = piece.Number("rise"),
                           .length = piece.Number("length"),
                           .fit = piece.Number("fit"),
                           .taper = piece.Number("taper"),
                           .thickness = piece.look.thickness};
  Sewn sewn = Sew(CutTrousers(bench, style), piece.look);
  ClearLevel(sewn.panel, bench.under(), kTrunkAndLegs | kFeet, 0.6 * piece.look.thickness + AirFor(bench),
             sewn.seat.back().front());
  PartLegs(sewn, bench);
  const std::optional<Outline> tail = TailOpening(sewn.panel, bench);
  Panel panel = sewn.panel;
  LetTailThrough(panel, tail, bench);
  WeighSeam(panel, bench);
  bench.Add(std::move(panel));
  if (!bench.Coarse()) AddDetails(piece, sewn, tail, bench);
}

}  // namespace

Shape TrousersShape() {
  return {.name = "trousers",
          .help = "A seat and two legs as one surface, with an opening for a tail",
          .parameters = {{"rise", 0.75, "The trunk's station of the waist", 0.3, 1.5},
                         {"length", 1.92, "The leg's station of the hem", 0.35, 2},
                         {"fit", 0.55, "0 is as close as hose, 0.5 hangs from seat and thigh, and 1 is loose", 0, 1},
                         {"taper", 0.5, "0 falls straight to the hem, and 1 narrows to the leg there", 0, 1},
                         {"waistband_mm", 36.0, "The waistband's width, or 0 for none", 0, 100},
                         {"button", true, "A brass button on the waistband"},
                         {"turn_up_mm", 0.0, "The width of a turn-up or cuff at each hem, or 0 for none", 0, 100}},
          .build = Build};
}

}  // namespace vix::garment::hanging
