// Cloth that hangs from the shoulders. It is one sheet from the front hem over a yoke to the back hem, with a hole for
// the neck: a tabard has both falls, and a cape only the back one.
#include <algorithm>

#include "kernel/base/easing.h"
#include "kernel/base/portable_math.h"
#include "kernel/garment/clear.h"
#include "kernel/garment/shapes/hanging/hanging.h"
#include "kernel/garment/shapes/hanging/sway.h"
#include "kernel/garment/shapes/opening.h"
#include "kernel/garment/shapes/trim.h"

namespace vix::garment::hanging {
namespace {

constexpr Parts kArms = {Part::kLeftArm, Part::kRightArm};
constexpr double kYoke = 2.15;  // The station where the yoke ends and the cloth hangs.

struct Mantle {
  bool cape = false;
  double half_width = 0;  // On the shoulders.
  int columns = 0;
  double yoke = 0, hem = 0;  // Heights.
  double slope = 0, fold_depth = 0;

  double Across(int column) const { return 2.0 * column / columns - 1; }
};

Sweep DrapeFalls(const Mantle& mantle, const Look& look, const Workbench& bench) {
  const Form& form = bench.form();
  Sweep sweep(bench.under(), kTrunkAndLegs | kFeet | (mantle.cape ? kArms : Parts()),
              LevelSections(form, mantle.yoke, mantle.hem), [&](const Vec3& point) {
                return point.y < form.HeightAt(0.3) || !mantle.cape || std::abs(point.x) < 1.2 * mantle.half_width;
              });
  sweep.Hang(0, mantle.cape ? mantle.slope : -0.15);
  sweep.Hang(sweep.IndexAtRun(mantle.yoke - form.HeightAt(0.5)), mantle.slope);
  sweep.Bridge((mantle.cape ? 4 : 1) * form.scale());
  sweep.Grow(look.thickness);
  sweep.Soften(8, 0);
  return sweep;
}

// From the yoke down.
Rows Fall(const Mantle& mantle, const std::vector<Outline>& outlines, bool back) {
  constexpr double kMostRound = 0.9;  // Of the body's width: any further is under the arm.
  const int folds = mantle.columns / 4;
  Rows rows;
  for (const Outline& outline : outlines) {
    const double down = (mantle.yoke - outline.section.centre.y) / (mantle.yoke - mantle.hem),
                 room = kMostRound * 0.5 * (outline.reach[Outline::kSide] + outline.reach[Outline::kOtherSide]);
    const double half = mantle.cape ? Mix(std::min(mantle.half_width, room), room, Ease(0, 0.6, down))
                                    : std::min(mantle.half_width, room);
    std::vector<Vec3>& row = rows.emplace_back();
    for (int column = 0; column <= mantle.columns; ++column) {
      const double across = mantle.Across(column), angle = outline.AngleAtWidth(std::abs(across) * half, back);
      const double wave = 0.5 - 0.5 * Cos(2 * kPi * folds * column / mantle.columns);
      row.push_back(outline.PointAt(std::copysign(back ? kPi - angle : angle, across)) +
                    Vec3{0, 0, (back ? -1 : 1) * mantle.fold_depth * down * wave});
    }
  }
  return rows;
}

// Arches over the shoulders from the front fall's first row to the back one's, without either.
Rows Yoke(const Mantle& mantle, const std::vector<Vec3>& front, const std::vector<Vec3>& back, const Look& look,
          const Workbench& bench) {
  constexpr int kSections = 40;
  const double left = std::max(front.back().x, back.back().x), right = std::min(front.front().x, back.front().x);
  std::vector<Section> sections;
  for (int i = 0; i <= kSections; ++i)
    sections.push_back({{Mix(right, left, 1.0 * i / kSections), mantle.yoke, 0}, {1, 0, 0}, {0, 0, 1}, {0, 1, 0}});
  Sweep sweep(bench.under(), Parts{Part::kTrunk} | kArms, sections,
              [&](const Vec3& point) { return point.y > mantle.yoke; });
  sweep.Grow(look.thickness);
  sweep.Bridge(0.5 * bench.form().scale());
  sweep.Soften(16, 0);
  const int steps = StepsIn(0.75 * sweep[kSections / 2].Girth(), bench.spacing(), 4);
  Rows rows(steps - 1);
  for (int column = 0; column <= mantle.columns; ++column) {
    Outline arch = sweep.At(sweep.IndexAtRun(0.5 * (front[column].x + back[column].x) - right));
    arch.Add(front[column]);
    arch.Add(back[column]);
    for (int i = 1; i < Outline::kBack; ++i) arch.reach[Outline::kDirections - i] = arch.reach[i];
    const double start = mantle.cape ? Mix(0.3, 0.85, Square(mantle.Across(column))) : 0;
    for (int step = 1; step < steps; ++step) {
      const double angle = Mix(start, kPi, 1.0 * step / steps);
      const Vec3 point = arch.PointAt(angle);
      rows[step - 1].push_back({Mix(front[column].x, back[column].x, angle / kPi), point.y, point.z});
    }
  }
  return rows;
}

// Cloth below the yoke must not take an arm's weights.
void AddHanging(Panel panel, const Mantle& mantle, Workbench& bench) {
  HangFromHips(panel, bench, mantle.cape ? 0.6 : 1);
  for (size_t vertex = 0; vertex < panel.weights.size(); ++vertex) {
    const Vec3& point = panel.mesh.positions[vertex];
    if (panel.weights[vertex].empty() && point.y < mantle.yoke)
      panel.weights[vertex] = WeightsUnder(bench, {Part::kTrunk}, point);
  }
  bench.Add(std::move(panel));
}

void Build(const Piece& piece, bool cape, Workbench& bench) {
  const Form& form = bench.form();
  const double millimetre = 0.001 * form.scale(), flare = piece.Number("flare_degrees") * kPi / 180;
  const double shoulders = 0.5 * std::abs(form.At(Role::kLeftUpperArm).x - form.At(Role::kRightUpperArm).x);
  Mantle mantle{.cape = cape,
                .half_width = piece.Number("width") * std::max(shoulders, 0.02 * form.height()),
                .yoke = form.HeightAt(kYoke),
                .hem = form.HeightAt(piece.Number("to")),
                .slope = Sin(flare) / Cos(flare),
                .fold_depth = bench.Coarse() ? 0 : piece.Number("folds_mm") * millimetre};
  mantle.columns = 2 * StepsIn(mantle.half_width, (cape ? 0.6 : 0.9) * bench.spacing(), 2);
  const Sweep sweep = DrapeFalls(mantle, piece.look, bench);
  const std::vector<Outline> outlines =
      sweep.Spanning(0, sweep.last(), StepsIn(mantle.yoke - mantle.hem, 1.5 * bench.spacing(), 3));
  const Rows front = Fall(mantle, outlines, false), back = Fall(mantle, outlines, true),
             yoke = Yoke(mantle, front.front(), back.front(), piece.look, bench);
  Rows rows = cape ? Rows() : Rows(front.rbegin(), front.rend());
  for (const Rows* more : {&yoke, &back}) rows.insert(rows.end(), more->begin(), more->end());

  const Vec3 inside = form.SectionAt(Limb::kTrunk, 1).centre;
  Panel cloth = SheetThrough(rows, inside, false, Part::kTrunk, piece.look);
  Clear(cloth, bench.under(), kTrunkAndLegs | kArms, 0.75 * piece.look.thickness);
  rows = RowsOf(cloth, mantle.columns + 1);
  const std::optional<Outline> tail = TailOpening(cloth, bench);
  const Section above{form.SectionAt(Limb::kTrunk, kYoke).centre, {0, 1, 0}, {0, 0, 1}, {1, 0, 0}};
  if (auto neck = OpeningFor(cloth, bench.under(), {Part::kNeck, Part::kHead}, above, 14 * millimetre)) {
    neck->section.centre.z += 4 * millimetre;  // A neckline dips at the throat.
    CutOpening(cloth, *neck, bench.Coarse() ? 8 : 21);
  }
  LetTailThrough(cloth, tail, bench);
  AddHanging(std::move(cloth), mantle, bench);
  if (bench.Coarse()) return;

  if (const double width = piece.Number("trim_mm") * millimetre; width > 0) {
    Look look = piece.look;
    look.colour = piece.Colour("trim_colour");
    for (const bool at_back : {false, true}) {
      if (cape && !at_back) continue;
      Panel border = Raised(SheetThrough(BandOf(rows, width, at_back), inside, false, Part::kTrunk, look), 0.002);
      LetTailThrough(border, tail, bench);
      AddHanging(std::move(border), mantle, bench);
    }
  }
  if (!cape) return;
  for (const int column : {mantle.columns / 5, mantle.columns - mantle.columns / 5})
    AddStud(rows[1][column] + Vec3{0, 0, 0.1}, {0, 0, -1}, 18 * millimetre, bench);
}

std::vector<Parameter> ParametersOf(double to, double width, double flare, double folds) {
  return {{"to", to, "The trunk's station of the hem", -1.9, 1.2},
          {"width", width, "Its width on the shoulders, as a share of that between their joints", 0.7, 1.1},
          {"flare_degrees", flare, "How far from upright it falls", 0, 20},
          {"folds_mm", folds, "How deep its folds are at the hem", 0, 80},
          {"trim_mm", 0.0, "The width of a border at the hem, or 0 for none", 0, 200},
          {"trim_colour", Vec3{0.45, 0.3, 0.08}, "The border's colour"}};
}

}  // namespace

Shape TabardShape() {
  return {.name = "tabard",
          .help = "A front and a back panel that hang over the shoulders, open at the sides",
          .parameters = ParametersOf(-0.65, 0.82, 1, 0),
          .build = [](const Piece& piece, Workbench& bench) { Build(piece, false, bench); }};
}

Shape CapeShape() {
  return {.name = "cape",
          .help = "Cloth from a yoke with two brooches down the back, behind the arms, with an opening for a tail",
          .parameters = ParametersOf(-1.3, 1, 6, 40),
          .build = [](const Piece& piece, Workbench& bench) { Build(piece, true, bench); }};
}

}  // namespace vix::garment::hanging
