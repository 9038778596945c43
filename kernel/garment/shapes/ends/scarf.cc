// A scarf or a gorget: a collar that starts where the neck is narrowest, and spreads onto the shoulders.
#include <algorithm>

#include "kernel/garment/clear.h"
#include "kernel/garment/loft.h"
#include "kernel/garment/shapes/ends/head.h"
#include "kernel/garment/shapes/ends/shapes.h"

namespace vix::garment::ends {
namespace {

constexpr Parts kCovered = {Part::kTrunk, Part::kNeck, Part::kHead};

constexpr double kGrain = 0.007;

// A neck leans forward, and a thick one is only a groove between the jaw and the shoulders. Of the planes that are low
// enough to pass under the chin, this is the one with the shortest way round.
Section NarrowOfNeck(const Form& form, const Head& head, std::span<const Vec3> points) {
  const double reach = 0.06 * form.scale();
  Vec3 pivot = form.SectionAt(Limb::kTrunk, 3).centre;
  pivot.y = std::min(pivot.y + 0.5 * reach, head.chin + 0.5 * reach);
  Section best;
  double least = kInfinity;
  for (const double degrees : {15, 27, 39}) {
    Section frame = head.Frame(Radians(-degrees));
    frame.centre = pivot;
    const Block block(frame, points, -reach, reach, kGrain * form.scale());
    for (int step = -8; step <= 8; ++step) {
      const double height = reach * step / 8, girth = block.Girth(height) * (1 + 0.002 * degrees) + 0.9 * height;
      if (girth >= least) continue;
      least = girth;
      best = frame;
      best.centre = block.Centre(height);
    }
  }
  return best;
}

// It hangs from under the front of the collar, a little to one side.
void AddTail(const Piece& piece, const Vec3& from, Workbench& bench) {
  const double scale = bench.form().scale(), length = 0.001 * piece.Number("tail_mm") * scale;
  if (length < 0.02) return;
  const int steps = std::max(2, static_cast<int>(length / bench.spacing())), columns = bench.Coarse() ? 1 : 4;
  const double back = bench.form().SectionAt(Limb::kTrunk, 2).centre.z;
  std::vector<Row> rows(steps + 1);
  for (int i = 0; i <= columns; ++i) {
    double front = back;
    for (int step = 0; step <= steps; ++step) {
      const double down = 1.0 * step / steps, across = 1.0 * i / columns - 0.5;
      const Vec3 at{from.x + scale * (0.015 * down + across * (0.05 + 0.03 * down)),
                    from.y - down * (length + 0.03 * scale * across), back};
      front = std::max(front,
                       back + bench.under().Reach({Part::kTrunk, Part::kNeck}, at, {0, 0, 1}, 0.4 * scale).value_or(0));
      rows[step].push_back({at.x, at.y, front + piece.look.thickness + 0.003 * (1 + i % 2)});
    }
  }
  Panel tail = LoftRows(rows, Row(rows.size(), {from.x, from.y - length, back}), false, Part::kTrunk, piece.look);
  Clear(tail, bench.under(), {Part::kTrunk}, 0.75 * piece.look.thickness);
  tail.turned = !bench.Coarse();
  bench.Add(std::move(tail));
}

void BuildScarf(const Piece& piece, Workbench& bench) {
  const Form& form = bench.form();
  const double scale = form.scale(), width = 0.001 * piece.Number("width_mm") * scale;
  const Head head = MeasureHead(bench);
  std::vector<Vec3> points = PointsOf(bench.under(), kCovered, kGrain * scale);
  const Vec3 base = form.SectionAt(Limb::kTrunk, 3).centre;
  std::erase_if(points, [&](const Vec3& point) { return Distance(point, base) > 0.3 * scale; });
  const Section neck = NarrowOfNeck(form, head, points);
  Block block(neck, points, -width, 0, kGrain * scale);
  block.Hang(0);
  block.Span(-width, 0, 0.3);
  block.Smooth(0.004 * scale, 0.15);
  block.Grow(std::min(piece.look.thickness, 0.005) + (bench.Coarse() ? 0.005 * scale : 0));

  const int columns = ColumnsFor(1.3 * block.Girth(0), 0.9 * bench.spacing(), 10);
  const int wraps = static_cast<int>(piece.Number("wraps")), each = bench.Coarse() ? 1 : 3;
  std::vector<Row> meridians;
  for (int i = 0; i < columns; ++i) {
    const double angle = 2 * kPi * i / columns, length = width * (0.8 + 0.2 * Cos(angle));
    const Vec3 top = block.PointAt(0, angle);
    meridians.push_back(
        Meridian(block, angle, 0, -width, [&](const Vec3& point) { return Distance(point, top) > length; }));
  }
  const std::vector<Row> plain = RowsAcross(meridians, wraps * each);
  AddTail(piece, plain[plain.size() / 2][columns / 16], bench);

  // Cloth swells between its creases, and each plate stands proud at its lower edge.
  const bool plated = piece.look.stuff == Stuff::kMetal;
  Panel collar = Tube(plain, Part::kNeck, piece.look);
  AssignParts(collar, bench.under(), kCovered);
  collar.look.thickness = std::min(piece.look.thickness, 0.005);

  const std::vector<Vec3> normals = VertexNormals(collar.mesh);
  for (int vertex = 0; vertex < normals.size(); ++vertex) {
    const int row = vertex / columns, wrap = row / each;
    const double wave = 1 + 0.45 * Sin(2 * kPi * (vertex % columns) / columns + 2.4 * wrap);
    const double swell = bench.Coarse()    ? 0.004
                         : plated          ? 0.002 * (row % each)
                         : row % each == 0 ? 0.001
                                           : 0.011 * wave;
    collar.mesh.positions[vertex] += swell * scale * normals[vertex];
  }
  collar.crease_degrees = plated ? 25 : 80;
  bench.Add(std::move(collar));
}

}  // namespace

Shape ScarfShape() {
  return {.name = "scarf",
          .help = "A scarf wound round the neck, or in metal a gorget",
          .parameters = {{"width_mm", 85.0, "From its top edge to its lower one in front, on a man", 30, 140},
                         {"wraps", 3.0, "How many turns of cloth or rings of plate show", 1, 5},
                         {"tail_mm", 220.0, "How far an end hangs down the chest", 0, 400}},
          .build = BuildScarf};
}

}  // namespace vix::garment::ends
