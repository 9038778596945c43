// A hood: one surface from the crown to a mantle on the shoulders, with an opening cut for the face.
#include <algorithm>

#include "kernel/base/easing.h"
#include "kernel/garment/clear.h"
#include "kernel/garment/loft.h"
#include "kernel/garment/shapes/ends/head.h"
#include "kernel/garment/shapes/ends/shapes.h"
#include "kernel/garment/weights.h"

namespace vix::garment::ends {
namespace {

constexpr Parts kShoulders = {Part::kTrunk, Part::kLeftArm, Part::kRightArm};
constexpr Parts kCovered = kShoulders | Parts{Part::kHead, Part::kNeck};
constexpr double kEarRoom = 0.22;  // Of the head's height.

// An arch round the face as seen from the front, on a plane that leans out over the brow.
struct Opening {
  Vec3 centre;
  double half_width = 0, half_height = 0, lean = 0;

  double PlaneAt(double y) const { return centre.z + lean * (y - centre.y); }
  // Over 1 outside it.
  double Gauge(const Vec3& point) const {
    const double across = std::abs(point.x - centre.x) / half_width, up = (point.y - centre.y) / half_height;
    const double power = up > 0 ? 2.1 : 2.4;
    return Pow(Pow(across, power) + Pow(std::abs(up), power), 1 / power);
  }
};

Opening OpeningFor(const Head& head) {
  const double top = head.brow + 0.14 * head.tall(), bottom = head.chin - 0.07 * head.tall();
  return {.centre = {head.centre.x, 0.5 * (top + bottom), head.forehead - 0.11 * head.tall()},
          .half_width = head.half_width + 0.01 * head.tall(),
          .half_height = 0.5 * (top - bottom),
          .lean = 0.36};
}

// The head without its face, the opening's edge, and the peak.
std::vector<Vec3> PointsInside(const Piece& piece, const Head& head, const Opening& opening, const Workbench& bench) {
  const double tall = head.tall();
  std::vector<Vec3> points;
  Box skull;
  Vec3 widest = head.centre;
  for (Vec3 point : HeadPoints(head, bench, kEarRoom * tall)) {
    if (point.z > opening.PlaneAt(point.y) && opening.Gauge(point) < 1) point.z = opening.PlaneAt(point.y);
    points.push_back(point);
    if (point.y <= head.eyes) continue;
    skull.Add(point);
    if (std::abs(point.x - head.centre.x) > std::abs(widest.x - head.centre.x)) widest = point;
  }
  constexpr int kRound = 160;
  for (int i = 0; i < kRound; ++i) {
    const Vec3 way{opening.half_width * Cos(2 * kPi * i / kRound), opening.half_height * Sin(2 * kPi * i / kRound), 0};
    Vec3 point = opening.centre + way / opening.Gauge(opening.centre + way);
    point.z = opening.PlaneAt(point.y);
    points.push_back(point);
  }
  const Vec3 peak{head.centre.x, head.crown - 0.24 * tall,
                  (skull.Empty() ? head.centre.z : skull.low.z) - 0.001 * piece.Number("peak_mm") * head.size()};
  points.push_back(peak);

  // An arch over the crown from one side's widest point to the other's, or the tips of ears would show as corners.
  const double half = std::abs(widest.x - head.centre.x),
               rise = std::max(skull.high.y, head.crown) + 0.01 * tall - widest.y;
  points.push_back({head.centre.x, widest.y + rise + 0.025 * tall, head.centre.z});
  for (int i = 0; i <= kRound; ++i) {
    const double across = Cos(kPi * i / kRound), up = Sin(kPi * i / kRound);
    points.push_back({head.centre.x + half * across, widest.y + rise * up, std::lerp(widest.z, head.centre.z, up)});
  }
  return points;
}

void BuildHood(const Piece& piece, Workbench& bench) {
  const Form& form = bench.form();
  const Head head = MeasureHead(bench);
  const Opening opening = OpeningFor(head);
  const double tall = head.tall(), thickness = piece.look.thickness;
  // The mantle ends on a sphere round the base of the neck, wide enough to pass under the opening.
  Vec3 neck = form.SectionAt(Limb::kTrunk, 3).centre;
  const double shoulder = 0.5 * Distance(form.At(Role::kLeftUpperArm), form.At(Role::kRightUpperArm));
  const double lowest = opening.centre.y - opening.half_height;
  neck.y = std::min(neck.y, head.chin);
  const double radius = std::max(piece.Number("mantle") * shoulder,
                                 Distance(neck, {neck.x, lowest, opening.PlaneAt(lowest)}) + 0.05 * form.scale());

  std::vector<Vec3> points = PointsInside(piece, head, opening, bench);
  double top = head.crown;
  for (const Vec3& point : points) top = std::max(top, point.y);
  const double hem = neck.y - radius;
  const Section frame{{head.centre.x, 0, head.centre.z}, {0, 1, 0}, {0, 0, 1}, {1, 0, 0}};
  Block cowl(frame, points, hem, top, head.grain());
  cowl.Span(lowest, top, 1);
  for (const Vec3& point : PointsOf(bench.under(), kShoulders, 2 * head.grain())) {
    if (std::abs(point.x - head.centre.x) < 1.1 * radius && point.y < head.eyes) points.push_back(point);
  }
  Block block(frame, points, hem, top, 2 * head.grain());
  block.TakeIn(cowl);
  block.Hang(neck.y);
  block.Span(hem, head.eyes, 0.2);
  block.Smooth(0.025 * tall, 0.12);
  block.Grow(thickness + 0.002);
  block.Widen(
      [&](double y) { return 0.02 * tall * Ease(lowest - 0.1 * tall, head.eyes, y) * Ease(top, head.brow, y); });

  const double spacing = std::min(bench.spacing() * std::max(0.85, 0.85 * head.size() / form.scale()), 0.33 * tall);
  const int columns = ColumnsFor(1.25 * block.Girth(head.eyes), spacing, 12);
  std::vector<Row> meridians;
  for (int i = 0; i < columns; ++i) {
    meridians.push_back(Meridian(block, 2 * kPi * i / columns, block.high(), hem, [&](const Vec3& point) {
      return point.y < neck.y + 0.3 * radius && point.y < head.eyes && Distance(point, neck) > radius &&
             (point.y < lowest || point.z < head.centre.z);
    }));
  }
  std::vector<Row> rows = RowsAcross(meridians, ColumnsFor(top - hem, spacing, 6));
  std::ranges::reverse(rows);
  Panel hood = Tube(rows, Part::kHead, piece.look);
  Cap(hood, columns, block.Centre(block.high()) + Vec3{0, 0.025 * block.Girth(block.high()), 0});
  Trim(hood, [&](const Vec3& point) { return std::max(opening.Gauge(point) - 1, (head.centre.z - point.z) / tall); });
  CutRoundEars(hood, head, bench.under(), kEarRoom * tall);
  if (!bench.Coarse()) EvenBorders(hood.mesh);
  AssignParts(hood, bench.under(), kCovered);
  Clear(hood, bench.under(), kCovered, 0.75 * thickness);

  // Over the jaw it follows the skull alone, whatever bones the face has.
  for (const Vec3& point : hood.mesh.positions)
    hood.weights.push_back(point.y > std::max(head.eyes - 0.2 * tall, neck.y + 0.4 * tall) ? Weights{{head.bone, 1}}
                                                                                           : Weights());
  Weigh(hood, form, bench.under());
  std::vector<Panel> bindings;
  Look trim = piece.look;
  trim.colour = piece.Colour("trim_colour");
  for (const std::vector<int>& border : Borders(hood.mesh)) {
    if (!bench.Coarse()) bindings.push_back(Binding(hood, border, 0.014 * head.size(), 0.003, trim));
  }
  hood.turned = false;
  bench.Add(std::move(hood));
  for (Panel& binding : bindings) bench.Add(std::move(binding));
}

}  // namespace

Shape HoodShape() {
  return {.name = "hood",
          .help = "A hood that frames the face, with a peak behind and a mantle on the shoulders",
          .parameters = {{"peak_mm", 35.0, "How far the peak stands out behind a man's skull", 0, 120},
                         {"mantle", 1.0, "How far the mantle reaches: 1 is to the shoulder joints", 0.6, 1.2},
                         {"trim_colour", Vec3{0.1, 0.08, 0.05}, "Of the binding on its edges"}},
          .build = BuildHood};
}

}  // namespace vix::garment::ends
