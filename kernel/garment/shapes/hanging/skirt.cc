#include <algorithm>

#include "kernel/base/easing.h"
#include "kernel/base/portable_math.h"
#include "kernel/garment/shapes/hanging/hanging.h"
#include "kernel/garment/shapes/hanging/sway.h"
#include "kernel/garment/shapes/opening.h"
#include "kernel/garment/shapes/trim.h"

namespace vix::garment::hanging {
namespace {

constexpr double kDegree = kPi / 180;
constexpr double kFlushGap = 0.0006;  // Enough that two surfaces don't flicker.

// The cloth's surface, before it is cut.
class Bell {
 public:
  Bell(const Piece& piece, const Workbench& bench)
      : top_(bench.form().HeightAt(piece.Number("from"))),
        hem_(std::min(bench.form().HeightAt(piece.Number("to")), top_ - 0.05 * bench.form().scale())),
        sweep_(bench.under(), kTrunkAndLegs | kFeet, LevelSections(bench.form(), top_, hem_)) {
    const double scale = bench.form().scale(), thickness = piece.look.thickness;
    const double hips = IndexAt(bench.form().HeightAt(0)), flare = piece.Number("flare_degrees") * kDegree;
    sweep_.Hang(0, 0);
    sweep_.Hang(hips, Sin(flare) / Cos(flare));
    sweep_.Bridge(3 * scale);
    for (int i = 0; i < sweep_.size(); ++i) {
      const double run = sweep_.Run(i) / scale;
      sweep_[i].Grow((piece.Flag("flush") ? Mix(kFlushGap, thickness, Ease(0, 0.05, run)) : thickness) +
                     0.008 * scale * Ease(0, 0.25, run));
    }
    sweep_.Soften(8, 0);
  }

  double IndexAt(double y) const { return sweep_.IndexAtRun(top_ - y); }
  double top() const { return top_; }
  double hem() const { return hem_; }
  Outline At(double y) const { return sweep_.At(IndexAt(y)); }

  std::vector<Outline> Spanning(int steps) const { return sweep_.Spanning(0, sweep_.last(), steps); }

 private:
  double top_, hem_;
  Sweep sweep_;
};

struct Pattern {
  int columns = 0;         // A multiple of four, round the whole turn.
  double opening = 0;      // Half of the front's, in radians.
  double cutaway = 0;      // What that gains by the hem.
  std::vector<int> slits;  // Their columns.
  double slit_height = 0;  // Where they start.
  int folds = 0;
  double fold_depth = 0;

  bool Closed() const { return opening == 0; }
  int Width() const { return columns + (Closed() ? 0 : 1); }

  // `fall` is 0 above the hips and 1 at the hem.
  double AngleOf(int column, double fall) const {
    const double even = 2 * kPi * column / columns, from_front = std::min(even, 2 * kPi - even);
    const double shift = Closed() ? 0 : (opening + fall * cutaway) * (1 - from_front / kPi);
    return even < kPi ? even + shift : even - shift;
  }
};

Pattern PatternOf(const Piece& piece, const Bell& bell, const Workbench& bench) {
  const double girth = bell.At(Mix(bell.top(), bell.hem(), 0.5)).Girth();
  Pattern pattern{.columns = 4 * StepsIn(girth / 4, 1.1 * bench.spacing(), 3),
                  .opening = 0.5 * kDegree * piece.Number("open_degrees"),
                  .cutaway = 0.5 * kDegree * piece.Number("cutaway_degrees"),
                  .slit_height = bench.form().HeightAt(piece.Number("slit_from"))};
  const std::string& slits = piece.Word("slits");
  if (slits == "back" || slits == "both") pattern.slits.push_back(pattern.columns / 2);
  if (slits == "sides" || slits == "both") {
    const int side =
        static_cast<int>(std::lround(pattern.columns * (kPi / 2 - pattern.opening) / (2 * (kPi - pattern.opening))));
    if (side > 0) pattern.slits.insert(pattern.slits.end(), {side, pattern.columns - side});
  }
  if (!bench.Coarse()) {
    pattern.folds = pattern.columns / (piece.Flag("pleated") ? 2 : 4);
    pattern.fold_depth = 0.001 * piece.Number("folds_mm") * bench.form().scale();
  }
  return pattern;
}

Rows Drape(const Piece& piece, const Bell& bell, const Pattern& pattern, const Workbench& bench) {
  const int steps = StepsIn(bell.top() - bell.hem(), 1.4 * bench.spacing(), 2);
  const double gathered = std::min(bell.top(), bench.form().HeightAt(0.4));
  Rows rows;
  for (const Outline& outline : bell.Spanning(steps)) {
    const double y = outline.section.centre.y;
    const double fall = std::max(0.0, (gathered - y) / std::max(gathered - bell.hem(), 1e-3));
    std::vector<Vec3>& row = rows.emplace_back();
    for (int column = 0; column < pattern.Width(); ++column) {
      const Vec3 point = outline.PointAt(pattern.AngleOf(column, fall));
      const double wave = 0.5 - 0.5 * Cos(2 * kPi * pattern.folds * column / pattern.columns);
      row.push_back(point + pattern.fold_depth * fall * wave * Normalized(point - outline.Middle()));
    }
  }
  if (!piece.Flag("flush")) return rows;
  // The piece under it may have hollows that the bell spans.
  const Vec3 middle = bell.At(bell.top()).Middle();
  for (Vec3& point : rows.front()) {
    const Vec3 outward = Normalized(point - middle);
    const double radius = Distance(point, middle),
                 reach = bench.under().Reach(kTrunkAndLegs, middle, outward, radius + 0.01).value_or(radius);
    point = middle + std::max(reach + kFlushGap, 0.9 * radius) * outward;
  }
  return rows;
}

// Parts the faces on the two sides of each slit's column, and opens the slit a little toward the hem.
void Slit(Panel& panel, const Pattern& pattern, double gape) {
  const int width = pattern.Width(), count = static_cast<int>(panel.mesh.positions.size());
  std::vector<Vec3>& positions = panel.mesh.positions;
  const double drop = std::max(1e-3, pattern.slit_height - positions[count - 1].y);
  for (const int column : pattern.slits) {
    std::vector<int> twins(count, kNone);
    for (int vertex = column; vertex < count; vertex += width) {
      const Vec3 point = positions[vertex];
      if (point.y >= pattern.slit_height) continue;
      const auto toward = [&](int other) {
        const double step = std::max(1e-6, Distance(point, positions[other]));
        return Lerp(point, positions[other], std::min(0.4, gape * (pattern.slit_height - point.y) / drop / step));
      };
      twins[vertex] = static_cast<int>(positions.size());
      positions.push_back(toward(vertex + 1));
      positions[vertex] = toward(vertex - 1);
      if (!panel.raw.empty()) panel.raw.push_back(panel.raw[vertex]);
    }
    for (std::array<int, 3>& face : panel.mesh.faces) {
      if (std::ranges::none_of(face, [&](int v) { return v < count && v % width == column + 1; })) continue;
      for (int& vertex : face) {
        if (vertex < count && twins[vertex] != kNone) vertex = twins[vertex];
      }
    }
  }
}

void Build(const Piece& piece, Workbench& bench) {
  const Bell bell(piece, bench);
  const Pattern pattern = PatternOf(piece, bell, bench);
  const double millimetre = 0.001 * bench.form().scale();
  const auto sheet = [&](const Rows& rows, const Look& look) {
    Panel panel = SheetThrough(rows, bell.At(rows.front().front().y).Middle(), pattern.Closed(), Part::kTrunk, look);
    if (piece.Flag("pleated")) panel.crease_degrees = 20;
    return panel;
  };
  Panel cloth = sheet(Drape(piece, bell, pattern, bench), piece.look);
  ClearLevel(cloth, bench.under(), kTrunkAndLegs, 0.5 * (piece.Flag("flush") ? kFlushGap : piece.look.thickness),
             static_cast<int>(cloth.mesh.positions.size()));
  const Rows rows = RowsOf(cloth, pattern.Width());
  if (piece.Flag("flush")) {
    cloth.raw.resize(cloth.mesh.positions.size());
    std::fill_n(cloth.raw.begin(), pattern.Width(), true);
  }
  const std::optional<Outline> tail = TailOpening(cloth, bench);
  const auto add = [&](Panel panel) {
    Slit(panel, pattern, 12 * millimetre);
    LetTailThrough(panel, tail, bench);
    HangFromHips(panel, bench);
    bench.Add(std::move(panel));
  };
  add(std::move(cloth));
  if (bench.Coarse()) return;
  const double height = std::min(0.0025, piece.look.thickness);
  if (const double width = piece.Number("waistband_mm") * millimetre; width > 0) {
    Panel band = Raised(sheet(BandOf(rows, width, false), Doubled(piece.look)), height);
    LetTailThrough(band, tail, bench);
    SewOn(std::move(band), kTrunkAndLegs, bench);
  }
  if (const double width = piece.Number("trim_mm") * millimetre; width > 0) {
    Look look = piece.look;
    look.colour = piece.Colour("trim_colour");
    add(Raised(sheet(BandOf(rows, width, true), look), height));
  }
}

}  // namespace

Shape SkirtShape() {
  return {
      .name = "skirt",
      .help =
          "Cloth that hangs round the hips and both legs, with an opening for a tail: a skirt, or the lower part "
          "of a tunic, robe or coat",
      .parameters =
          {{"from", 0.9, "The trunk's station of the upper edge", 0, 2},
           {"to", -1.0, "The trunk's station of the hem", -2, 0.5},
           {"flare_degrees", 5.0, "How far from upright it falls below the hips", 0, 30},
           {"flush", false, "Its upper edge lies on the piece under it with no ledge, so that the two read as one"},
           {"waistband_mm", 0.0, "The waistband's width, or 0 for none", 0, 120},
           {"open_degrees", 0.0, "How much of the front is open", 0, 180},
           {"cutaway_degrees", 0.0, "How much wider an open front is at the hem", 0, 90},
           {"slits", std::string("none"), "Where it is slit up from the hem", 0, 0, {"none", "back", "sides", "both"}},
           {"slit_from", -0.3, "The trunk's station where the slits start", -2, 0.5},
           {"folds_mm", 0.0, "How deep its folds are at the hem", 0, 60},
           {"pleated", false, "The folds are narrow and pressed sharp"},
           {"trim_mm", 0.0, "The width of a border at the hem, or 0 for none", 0, 200},
           {"trim_colour", Vec3{0.45, 0.3, 0.08}, "The border's colour"}},
      .build = Build};
}

}  // namespace vix::garment::hanging
