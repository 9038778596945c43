#include <algorithm>

#include "kernel/base/portable_math.h"
#include "kernel/garment/clear.h"
#include "kernel/garment/shapes/hanging/hanging.h"
#include "kernel/garment/shapes/hanging/sway.h"
#include "kernel/garment/shapes/outline.h"
#include "kernel/garment/shapes/trim.h"

namespace vix::garment::hanging {
namespace {

constexpr Parts kShoulders = {Part::kTrunk, Part::kNeck};
constexpr double kWaist = 0.95;
constexpr double kStrapWidth = 0.024, kStrapThickness = 0.004;

Rows Drape(const Piece& piece, const Workbench& bench) {
  const Form& form = bench.form();
  const double waist = form.HeightAt(kWaist), hem = form.HeightAt(piece.Number("to")),
               top = form.HeightAt(piece.Flag("bib") ? 2.3 : kWaist + 0.1);
  Sweep sweep(bench.under(), kTrunkAndLegs, LevelSections(form, top, hem));
  sweep.Hang(0, -0.15);
  sweep.Hang(sweep.IndexAtRun(top - waist), 0.01);
  sweep.Bridge(2 * form.scale());
  sweep.Grow(piece.look.thickness);
  sweep.Soften(8, 0);
  const double wrap = piece.Number("wrap_degrees") * kPi / 360;
  const double bib = std::min(wrap, sweep[0].AngleAtWidth(0.62 * std::abs(form.At(Role::kLeftUpperArm).x), false));
  const int columns = 2 * StepsIn(wrap / (2 * kPi) * sweep.At(0.5 * sweep.last()).Girth(), 1.2 * bench.spacing(), 2);
  Rows rows;
  for (const Outline& outline : sweep.Spanning(0, sweep.last(), StepsIn(top - hem, 1.2 * bench.spacing(), 4))) {
    const double up = std::clamp((outline.section.centre.y - waist) / (top - waist), 0.0, 1.0);
    const double half = piece.Flag("bib") ? Mix(bib, wrap, Pow(1.0001 - up, 2.5)) : wrap;
    std::vector<Vec3>& row = rows.emplace_back();
    for (int column = 0; column <= columns; ++column)
      row.push_back(outline.PointAt(half * (2.0 * column / columns - 1)));
  }
  return rows;
}

// From one corner of the bib round the nape to the other.
void AddNeckStrap(const Rows& rows, const Look& look, Workbench& bench) {
  const Form& form = bench.form();
  const double nape = form.HeightAt(3) + 0.01 * form.scale();
  const std::vector<Section> sections = LevelSections(form, nape + 0.04 * form.scale(), nape);
  // On some rigs the neck's bone moves little or none of the neck.
  const Box own = SliceBounds(form.skin(), {Part::kNeck}, sections.front());
  const bool whole = own.Diagonal() > 0.1 * form.scale();
  const Outline neck = Sweep(bench.under(), whole ? Parts{Part::kNeck} : AndNeighbours(Part::kNeck), sections)[0];
  const auto anchor = [&](double across) {
    return Lerp(rows[0].front(), rows[0].back(), across) - Vec3{0, 0.025 * form.scale(), 0};
  };
  std::vector<Vec3> path = {anchor(0.9)};
  for (const double turn : {0.25, 0.38, 0.62, 0.75}) {
    const Vec3 point = neck.PointAt(2 * kPi * turn);
    path.push_back(Vec3{1.25 * point.x, nape, point.z});
  }
  path.push_back(anchor(0.1));
  AddStrap(path, kStrapWidth * form.scale(), kShoulders, look, bench);
  if (bench.Coarse()) return;
  for (const double across : {0.1, 0.9})
    AddStud(anchor(across) + Vec3{0, 0.012 * form.scale(), 0.1}, {0, 0, -1}, 0.008 * form.scale(), bench);
}

// Round the waist and over the apron, with their ends hanging at the front.
void AddTies(const Look& look, Workbench& bench) {
  const double scale = bench.form().scale(), waist = bench.form().HeightAt(kWaist), half = 0.5 * kStrapWidth * scale;
  Sweep sweep(bench.under(), kTrunkAndLegs, LevelSections(bench.form(), waist + half, waist - half));
  sweep.Grow(kStrapThickness);
  const int columns = 4 * StepsIn(sweep[0].Girth() / 4, bench.spacing(), 2);
  Rows rows;
  for (const Outline& outline : sweep.Spanning(0, sweep.last(), 1)) {
    rows.emplace_back();
    for (int column = 0; column < columns; ++column) rows.back().push_back(outline.PointAt(2 * kPi * column / columns));
  }
  Panel band = SheetThrough(rows, sweep[0].Middle(), true, Part::kTrunk, look);
  ClearLevel(band, bench.under(), kTrunkAndLegs, 0.5 * kStrapThickness, 2 * columns);
  SewOn(std::move(band), kTrunkAndLegs, bench);
  if (bench.Coarse()) return;
  const Vec3 knot = sweep[0].PointAt(0.5);
  for (const Vec3& end : {Vec3{-0.025, -0.13, 0}, Vec3{0.02, -0.1, 0}})
    AddStrap(std::array{knot, knot + scale * end}, 1.3 * half, kTrunkAndLegs, look, bench);
}

void AddPocket(const Rows& rows, const Look& look, Workbench& bench) {
  const double top = bench.form().HeightAt(0.1), bottom = top - 0.15 * bench.form().scale();
  const int width = static_cast<int>(rows.front().size()), margin = std::max(1, width * 3 / 11);
  Rows patch;
  for (size_t row = 0; row + 1 < rows.size(); ++row) {
    const double y = rows[row][width / 2].y;
    if (y < top && y > bottom) patch.emplace_back(rows[row].begin() + margin, rows[row].end() - margin);
  }
  if (patch.size() < 2) return;
  const Vec3 inside = bench.form().SectionAt(Limb::kTrunk, 0).centre;
  SewOn(Raised(SheetThrough(patch, inside, false, Part::kTrunk, look), kStrapThickness), kTrunkAndLegs, bench);
}

void Build(const Piece& piece, Workbench& bench) {
  Rows rows = Drape(piece, bench);
  Panel cloth = SheetThrough(rows, bench.form().SectionAt(Limb::kTrunk, 0).centre, false, Part::kTrunk, piece.look);
  Clear(cloth, bench.under(), kTrunkAndLegs, 0.75 * piece.look.thickness);
  rows = RowsOf(cloth, static_cast<int>(rows.front().size()));
  HangFromHips(cloth, bench);
  bench.Add(std::move(cloth));
  if (piece.Flag("pocket") && !bench.Coarse()) AddPocket(rows, Doubled(piece.look), bench);
  Look strap = piece.look;
  strap.colour = 0.45 * strap.colour;
  strap.thickness = kStrapThickness;
  if (piece.Flag("bib")) AddNeckStrap(rows, strap, bench);
  AddTies(strap, bench);
}

}  // namespace

Shape ApronShape() {
  return {.name = "apron",
          .help = "An apron that is tied round the waist",
          .stuff = Stuff::kLeather,
          .parameters = {{"to", -0.95, "The trunk's station of the hem", -1.8, -0.2},
                         {"wrap_degrees", 140.0, "How far it goes round the hips", 80, 220},
                         {"bib", true, "A bib over the chest, on a strap round the neck"},
                         {"pocket", true, "A patch pocket"}},
          .build = Build};
}

}  // namespace vix::garment::hanging
