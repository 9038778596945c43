// A hat: a crown and a brim in one surface, and a band.
#include <algorithm>

#include "kernel/garment/loft.h"
#include "kernel/garment/shapes/ends/head.h"
#include "kernel/garment/shapes/ends/shapes.h"

namespace vix::garment::ends {
namespace {

constexpr double kEarRoom = 0.13;  // Of the head's height.

Row Scaled(Row row, const Vec3& centre, double scale, const Vec3& shift) {
  for (Vec3& point : row) point = centre + scale * (point - centre) + shift;
  return row;
}

// From its edge inward. It curls up at the sides and dips in front.
std::vector<Row> BrimRows(const Row& base, const Vec3& centre, const Section& frame, double width, double curl,
                          int steps) {
  std::vector<Row> rows(steps);
  for (int step = 0; step < steps; ++step) {
    const double out = 1 - 1.0 * step / steps;
    for (const Vec3& point : base) {
      const Vec3 away = Normalized(point - centre);
      const double lift = curl * Square(Dot(away, frame.side)) * out - 0.12;
      rows[step].push_back(point + out * width * (away + lift * frame.along));
    }
  }
  return rows;
}

void BuildHat(const Piece& piece, Workbench& bench) {
  const Head head = MeasureHead(bench);
  const double tall = head.tall(), seat = 0.07 * tall, point = 0.001 * piece.Number("point_mm") * head.size();
  const Section frame = head.Frame(Radians(7));
  const std::vector<Vec3> points = HeadPoints(head, bench, kEarRoom * tall);
  double top = 0.15 * tall;
  for (const Vec3& each : points) top = std::max(top, Dot(each - frame.centre, frame.along));
  Block block(frame, points, seat - 0.04 * tall, top, head.grain());
  block.Hang(top);
  block.Smooth(0, 0.25);
  block.Grow(piece.look.thickness + (bench.Coarse() ? 0.025 * tall : 0));

  // The crown is the head's outline at the seat, drawn up and in. It tapers as fast as the skull lets it.
  const int columns = ColumnsFor(block.Girth(seat), 0.8 * bench.spacing(), 10);
  const Row base = block.Round(block.low(), columns);
  const Vec3 centre = block.Centre(block.low());
  const double rise = block.high() - block.low(), height = rise + std::max(point, 0.05 * tall);
  const auto needed = [&](double up) {
    double scale = 0;
    for (const Vec3& each : base) {
      const Vec3 way = each - centre;
      for (const Vec3& other : block.Round(block.low() + up, 16))
        scale = std::max(scale, Dot(other - centre, way) / SquaredLength(way) *
                                    (Dot(Normalized(other - centre - up * frame.along), Normalized(way)) > 0.97));
    }
    return std::min(scale, 1.0);
  };
  const auto row_at = [&](double up) {
    const double share = up / height;
    const double wanted = point > 0 ? Pow(1 - share, 1.25) : 1 - 0.17 * share;
    const double bend = point * 0.4 * Square(std::max(up - rise, 0.0) / (height - rise)) * share;
    return Scaled(base, centre, std::max(wanted, up < rise ? needed(up) : 0), up * frame.along - bend * frame.front);
  };
  std::vector<Row> rows = BrimRows(base, centre, frame, 0.001 * piece.Number("brim_mm") * head.size(),
                                   piece.Number("curl"), bench.Coarse() ? 1 : 3);
  const int steps = std::max(point > 0 ? 5 : 2, static_cast<int>(std::min(height / bench.spacing(), 12.0)));
  for (int step = 0; step < steps; ++step) rows.push_back(row_at(height * step / steps));
  Vec3 apex = centre + height * frame.along - 0.4 * point * frame.front;
  if (point == 0) {
    rows.push_back(row_at(0.95 * height));
    if (!bench.Coarse()) rows.push_back(Scaled(base, centre, 0.7, 1.02 * height * frame.along));
  }
  Panel hat = LoftRows(rows, Row(rows.size(), centre - 0.3 * tall * frame.along), true, Part::kHead, piece.look);
  Cap(hat, columns, apex);
  CutRoundEars(hat, head, bench.under(), kEarRoom * tall);
  hat.bone = head.bone;
  hat.turned = !bench.Coarse();
  bench.Add(std::move(hat));

  const double wide = 0.11 * tall;
  rows = {Scaled(base, centre, 1.03, {}), Scaled(row_at(wide), centre + wide * frame.along, 1.04, {})};
  Panel band = Tube(rows, Part::kHead, Look::Of(Stuff::kLeather, piece.Colour("band_colour")));
  CutRoundEars(band, head, bench.under(), kEarRoom * tall);
  band.look.thickness = 0.003;
  band.bone = head.bone;
  band.turned = !bench.Coarse();
  bench.Add(std::move(band));
  if (bench.Coarse()) return;
  const Vec3 up = Normalized(rows[1][0] - rows[0][0]);
  Panel buckle = Buckle({Lerp(rows[0][0], rows[1][0], 0.6), up, Cross(frame.side, up), frame.side}, 1.15 * wide,
                        Part::kHead, Look::Of(Stuff::kMetal, piece.Colour("buckle_colour")));
  buckle.bone = head.bone;
  bench.Add(std::move(buckle));
}

}  // namespace

Shape HatShape() {
  return {.name = "hat",
          .help = "A brimmed hat with a buckled band",
          .parameters = {{"brim_mm", 65.0, "The brim's width, on a man", 10, 160},
                         {"curl", 0.4, "How far the brim turns up at the sides, over its width", 0, 1},
                         {"point_mm", 0.0, "How far a pointed crown rises over the head, or 0 for a flat one", 0, 350},
                         {"band_colour", Vec3{0.03, 0.018, 0.01}, "Of the band"},
                         {"buckle_colour", Vec3{0.7, 0.5, 0.16}, "Of its buckle"}},
          .build = BuildHat};
}

}  // namespace vix::garment::ends
