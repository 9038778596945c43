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

// The head's outline at the seat, drawn up and in as fast as the skull lets it.
class Crown {
 public:
  Crown(const Block& block, const Section& frame, int columns, double point, double tall)
      : block_(block),
        frame_(frame),
        base_(block.Round(block.low(), columns)),
        centre_(block.Centre(block.low())),
        rise_(block.high() - block.low()),
        height_(rise_ + std::max(point, 0.05 * tall)),
        point_(point) {
    for (int step = 1; step <= 8; ++step) {
      const double up = rise_ * step / 8, share = up / height_;
      belly_ = std::max(belly_, (Needed(up) / Pow(1 - share, kTaper) - 1) / share);
    }
  }

  const Row& base() const { return base_; }
  const Vec3& centre() const { return centre_; }
  double height() const { return height_; }

  // A point bends back once it is over the skull.
  Vec3 Axis(double up) const {
    return up * frame_.along - 0.35 * point_ * Square(std::max(up - rise_, 0.0) / (height_ - rise_)) * frame_.front;
  }

  Row At(double up) const {
    const double share = up / height_;
    const double wanted = point_ > 0 ? std::min(Pow(1 - share, kTaper) * (1 + belly_ * share), 1.0) : 1 - 0.17 * share;
    return Scaled(base_, centre_, std::max(wanted, up < rise_ ? Needed(up) : 0), Axis(up));
  }

 private:
  static constexpr double kTaper = 1.7;

  double Needed(double up) const {
    const Row skull = block_.Round(block_.low() + up, static_cast<int>(base_.size()));
    double scale = 0;
    for (size_t i = 0; i < skull.size(); ++i)
      scale = std::max(scale, Distance(skull[i], centre_ + up * frame_.along) / Distance(base_[i], centre_));
    return std::min(scale, 1.0);
  }

  const Block& block_;
  Section frame_;
  Row base_;
  Vec3 centre_;
  double rise_, height_, point_;
  double belly_ = 0;
};

void Add(Panel panel, const Head& head, Workbench& bench) {
  CutRoundEars(panel, head, bench.under(), kEarRoom * head.tall());
  panel.bone = head.bone;
  panel.turned = panel.turned && !bench.Coarse();
  bench.Add(std::move(panel));
}

void AddBand(const Piece& piece, const Head& head, const Section& frame, const Crown& crown, Workbench& bench) {
  const double width = 0.11 * head.tall();
  const std::array rows = {Scaled(crown.base(), crown.centre(), 1.03, {}),
                           Scaled(crown.At(width), crown.centre() + crown.Axis(width), 1.04, {})};
  Panel band = Tube(rows, Part::kHead, Look::Of(Stuff::kLeather, piece.Colour("band_colour")));
  band.look.thickness = 0.003;
  Add(std::move(band), head, bench);
  if (bench.Coarse()) return;
  const Vec3 up = Normalized(rows[1][0] - rows[0][0]);
  const Section seat{Lerp(rows[0][0], rows[1][0], 0.6), up, Cross(frame.side, up), frame.side};
  Add(Buckle(seat, 1.15 * width, Part::kHead, Look::Of(Stuff::kMetal, piece.Colour("buckle_colour"))), head, bench);
}

void BuildHat(const Piece& piece, Workbench& bench) {
  const Head head = MeasureHead(bench);
  const double tall = head.tall(), point = 0.001 * piece.Number("point_mm") * head.size();
  const Section frame = head.Frame(Radians(7));
  const std::vector<Vec3> points = HeadPoints(head, bench, kEarRoom * tall);
  double top = 0.15 * tall;
  for (const Vec3& each : points) top = std::max(top, Dot(each - frame.centre, frame.along));
  Block block(frame, points, 0.03 * tall, top, head.grain());
  block.Hang(top);
  block.Smooth(0, 0.25);
  block.Grow(piece.look.thickness + (bench.Coarse() ? 0.01 * tall : 0));

  const double spacing = bench.spacing() * std::max(1.0, head.size() / bench.form().scale());
  const int columns = ColumnsFor(block.Girth(block.low()), 0.7 * spacing, 10);
  const Crown crown(block, frame, columns, point, tall);
  std::vector<Row> rows = BrimRows(crown.base(), crown.centre(), frame, 0.001 * piece.Number("brim_mm") * head.size(),
                                   piece.Number("curl"), bench.Coarse() ? 1 : 3);
  const int steps = std::max(point > 0 ? 5 : 2, static_cast<int>(std::min(crown.height() / spacing, 12.0)));
  for (int step = 0; step < steps; ++step) rows.push_back(crown.At(crown.height() * step / steps));
  if (point == 0) {
    rows.push_back(crown.At(0.95 * crown.height()));
    if (!bench.Coarse()) rows.push_back(Scaled(crown.base(), crown.centre(), 0.7, crown.Axis(1.02 * crown.height())));
  }
  Panel hat =
      LoftRows(rows, Row(rows.size(), crown.centre() - 0.3 * tall * frame.along), true, Part::kHead, piece.look);
  Cap(hat, columns, crown.centre() + crown.Axis(crown.height()));
  Add(std::move(hat), head, bench);
  AddBand(piece, head, frame, crown, bench);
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
