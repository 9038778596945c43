// Helmets: a bowl on the brow, and guards, a brim or a closed face under it. All are rigid on the head's bone.
#include <algorithm>

#include "kernel/garment/loft.h"
#include "kernel/garment/shapes/ends/head.h"
#include "kernel/garment/shapes/ends/shapes.h"

namespace vix::garment::ends {
namespace {

constexpr double kEarRoom = 0.13;  // Of the head's height.

constexpr Look kDark = {Stuff::kMetal, {0.005, 0.005, 0.005}, 1, 0.002};

// Heights are in the block, with the brow at 0.
class Smith {
 public:
  Smith(const Piece& piece, Workbench& bench)
      : piece_(piece),
        bench_(bench),
        head_(MeasureHead(bench)),
        tall_(head_.tall()),
        closed_(piece.Flag("closed")),
        frame_(head_.Frame(closed_ ? 0 : Radians(9))),
        columns_(
            2 * ColumnsFor(1.5 * tall_, 0.8 * bench.spacing() * std::max(1.0, head_.size() / bench.form().scale()), 6)),
        block_(MakeBlock()),
        plate_(piece.look),
        trim_(piece.look) {
    plate_.thickness = trim_.thickness = std::min(0.004, 0.5 * piece.look.thickness);
    trim_.colour = piece.Colour("trim_colour");
  }

  void Forge() {
    AddBowl();
    if (piece_.Flag("ridge") && !bench_.Coarse()) AddRidge();
    if (closed_) {
      AddFace();
      return;
    }
    if (piece_.Number("brim_mm") > 0) AddBrim();
    if (piece_.Flag("nasal")) AddNasal();
    if (piece_.Flag("neck_guard")) AddGuard(Radians(97), Radians(263), 0.36, 0.07, 0.15);
    if (!piece_.Flag("cheek_guards")) return;
    for (const double sign : {1.0, -1.0}) AddGuard(sign * Radians(52), sign * Radians(95), 0.52, 0, 0.5);
  }

 private:
  Block MakeBlock() const {
    std::vector<Vec3> points = HeadPoints(head_, bench_, kEarRoom * tall_);
    double top = 0.1 * tall_;
    for (Vec3& point : points) {
      if (!closed_) point.z = std::min(point.z, point.y < head_.brow ? head_.forehead - 0.05 * tall_ : point.z);
      top = std::max(top, Dot(point - frame_.centre, frame_.along));
    }
    const double low = head_.chin - head_.brow - (closed_ ? 0.12 * tall_ : 0);
    // The neck may spread into the shoulders, where the helmet has ended.
    std::erase_if(points, [&](const Vec3& point) {
      return point.y < head_.eyes - 0.2 * tall_ &&
             (point.z < 2 * head_.centre.z - head_.forehead ||
              std::abs(point.x - head_.centre.x) > head_.half_width + kEarRoom * tall_);
    });
    if (!closed_) top += 0.001 * piece_.Number("point_mm") * head_.size();
    points.push_back(frame_.centre + top * frame_.along);
    for (int i = 0; closed_ && i < 32; ++i) {
      const double angle = 2 * kPi * i / 32;
      points.push_back(frame_.centre +
                       0.72 * Vec3{head_.half_width * Sin(angle), 0, (head_.forehead - head_.centre.z) * Cos(angle)} +
                       top * frame_.along);
    }
    Block block(frame_, points, low, top, head_.grain());
    block.Hang(top, closed_ ? low : -0.25 * tall_);
    block.Span(low, top, 1);
    block.Smooth((closed_ ? 0.015 : 0.04) * tall_, 0.25);
    block.Grow(0.45 * piece_.look.thickness);
    return block;
  }

  double AngleOf(int column) const { return 2 * kPi * column / columns_; }

  // A coarse polygon must stand out for its sides to clear the curve.
  Vec3 At(double height, double radians, double out = 0) const {
    const Vec3 centre = block_.Centre(height), offset = block_.PointAt(height, radians) - centre;
    const double slack = 1 / Cos(kPi / columns_) + (bench_.Coarse() ? 0.02 : 0);
    return centre + slack * offset + out * Normalized(offset);
  }

  Row Round(double height, double out = 0) const {
    Row row;
    for (int i = 0; i < columns_; ++i) row.push_back(At(height, AngleOf(i), out));
    return row;
  }

  // How low a plate may come at that angle and leave the shoulders some room.
  double Lowest(double radians, double wanted, double out) const {
    const Vec3 from = At(0, radians, out);
    double lowest = wanted;
    bench_.under().ForEach({Part::kTrunk, Part::kNeck, Part::kLeftArm, Part::kRightArm}, [&](const Patch& patch) {
      if (const auto hit = patch.tree.FirstHit(from, -frame_.along, 2 * tall_))
        lowest = std::max(lowest, 0.06 * tall_ - hit->distance);
    });
    return std::min(lowest, 0.4 * wanted);
  }

  void Add(Panel panel, bool bound = false) {
    if (panel.mesh.faces.empty()) return;
    CutRoundEars(panel, head_, bench_.under(), kEarRoom * tall_);
    panel.bone = head_.bone;
    panel.turned = panel.turned && !bench_.Coarse() && !bound;
    std::vector<Panel> bindings;
    for (const std::vector<int>& border : Borders(panel.mesh)) {
      if (bound && !bench_.Coarse()) bindings.push_back(Binding(panel, border, 0.025 * tall_, 0.0015, trim_));
    }
    bench_.Add(std::move(panel));
    for (Panel& binding : bindings) bench_.Add(std::move(binding));
  }

  void AddBowl() {
    const double rim = closed_ ? head_.eyes - head_.brow + 0.03 * tall_ : 0;
    std::vector<Row> rows;
    for (const double height : block_.Heights(rim, block_.high(), std::min(0.8 * bench_.spacing(), 0.3 * tall_)))
      rows.push_back(Round(height));
    Panel bowl = Tube(rows, Part::kHead, plate_);
    Cap(bowl, columns_, Apex());
    bowl.turned = false;
    bowl.crease_degrees = closed_ ? 35 : 60;
    Add(std::move(bowl));
    const double band = rim + 0.09 * tall_, proud = 0.0025 * head_.size();
    rows = {Round(rim - 0.001, -plate_.thickness), Round(rim - 0.001, proud), Round(band, proud), Round(band + proud)};
    if (bench_.Coarse()) rows = {rows[1], rows[2]};
    Panel panel = Tube(rows, Part::kHead, trim_);
    panel.turned = false;
    Add(std::move(panel));
  }

  Vec3 Apex() const {
    return block_.Centre(block_.high()) +
           (closed_ ? 0.03 * tall_ + 0.001 * piece_.Number("point_mm") * head_.size() : 0.008 * tall_) * frame_.along;
  }

  void AddRidge() {
    Row path, normals;
    const std::vector<double> heights = block_.Heights(0.07 * tall_, block_.high(), 0.7 * bench_.spacing());
    for (const double height : heights) path.push_back(At(height, 0));
    path.push_back(Apex());
    for (auto height = heights.rbegin(); height != heights.rend(); ++height) path.push_back(At(*height, kPi));
    for (size_t i = 0; i < path.size(); ++i) {
      normals.push_back(
          Normalized(Cross(frame_.side, path[std::min(i + 1, path.size() - 1)] - path[std::max<size_t>(i, 1) - 1])));
    }
    Add(Rib(path, normals, 0.085 * tall_, 0.03 * tall_, Part::kHead, trim_));
  }

  void AddBrim() {
    const double width = 0.001 * piece_.Number("brim_mm") * head_.size();
    std::vector<Row> rows = {Round(0.005 * tall_), Round(0, 0.5 * width), Round(0, width)};
    for (Vec3& point : rows[1]) point -= 0.14 * width * frame_.along;
    for (Vec3& point : rows[2]) point -= 0.34 * width * frame_.along;
    if (bench_.Coarse()) rows.erase(rows.begin() + 1);
    Add(LoftRows(rows, Row(rows.size(), frame_.centre - tall_ * frame_.along), true, Part::kHead, plate_), true);
  }

  // It runs straight from the brow to just off the nose. A snout that it can't clear gets a short one.
  void AddNasal() {
    const Vec3 top = At(0.08 * tall_, 0, 0.004 * head_.size());
    constexpr double kSteepest = 0.45;
    double slope = 0, length = 0.1 * tall_;
    for (int step = 6; step <= 17; ++step) {
      const double down = 0.02 * step * tall_;
      const Vec3 from{top.x, top.y - down, head_.centre.z};
      const double skin = from.z + bench_.under().Reach({Part::kHead}, from, {0, 0, 1}, 2 * tall_).value_or(0);
      const double needed = (skin + 0.006 - top.z) / down;
      if (needed > kSteepest) break;
      slope = std::max(slope, needed);
      length = down;
    }
    std::vector<Row> rows;
    for (const auto& [share, half] : {std::pair{0.0, 0.06}, {0.35, 0.03}, {0.88, 0.042}, {1.0, 0.015}}) {
      const Vec3 middle = top + share * length * Vec3{0, -1, slope}, across{half * tall_, 0, 0};
      rows.push_back({middle - across, middle + Vec3{0, 0, 0.35 * across.x}, middle + across});
    }
    Panel nasal = LoftRows(rows, Row(rows.size(), head_.centre), false, Part::kHead, trim_);
    nasal.crease_degrees = 25;
    Add(std::move(nasal));
  }

  // A plate that hangs from the rim. Its depth and flare are of the head's height, and its corners are cut by `taper`.
  void AddGuard(double from, double to, double depth, double flare, double taper) {
    const int columns = std::max(2, static_cast<int>(std::abs(to - from) / AngleOf(1) + 1.5));
    const int steps = bench_.Coarse() ? 2 : 4;
    double bottom = -depth * tall_;
    for (int i = 0; i <= columns; ++i) bottom = Lowest(std::lerp(from, to, 1.0 * i / columns), bottom, flare * tall_);
    std::vector<Row> rows(steps + 1);
    for (int step = 0; step <= steps; ++step) {
      const double down = 1.0 * step / steps;
      for (int i = 0; i <= columns; ++i) {
        const double across = 1.0 * i / columns, corner = flare > 0 ? Square(Square(2 * across - 1)) : Square(across);
        rows[step].push_back(
            At(down * bottom * (1 - taper * corner), std::lerp(from, to, across), flare * tall_ * down * down));
      }
    }
    Add(LoftRows(rows, Row(rows.size(), frame_.centre), false, Part::kHead, plate_), true);
  }

  // The wall under the eyes, which closes the slit behind them and comes to a prow in front.
  void AddFace() {
    const double slit = head_.eyes - head_.brow, half = 0.03 * tall_;
    std::vector<double> bottoms(columns_);
    for (int i = 0; i < columns_; ++i)
      bottoms[i] = Lowest(AngleOf(i), block_.low() + 0.1 * tall_ * (1 - Cos(AngleOf(i))), 0);
    for (int round = 0; round < columns_ / 3; ++round) {
      const std::vector<double> before = bottoms;
      for (int i = 0; i < columns_; ++i)
        bottoms[i] = std::max(before[i], 0.5 * (before[(i + 1) % columns_] + before[(i + columns_ - 1) % columns_]));
    }
    const int steps = bench_.Coarse() ? 1 : 3;
    std::vector<Row> rows = {Round(slit + half)};
    for (int step = 0; step <= steps; ++step) {
      Row& row = rows.emplace_back();
      for (int i = 0; i < columns_; ++i)
        row.push_back(
            At(std::lerp(slit - half, std::min(bottoms[i], slit - 3 * half), 1.0 * step / steps), AngleOf(i)));
    }
    Panel wall = Tube(rows, Part::kHead, plate_);
    const auto in_slit = [&](int face) {
      const int column = face / 2;
      return column < columns_ && Cos(AngleOf(column) + 0.5 * AngleOf(1)) > 0.55;
    };
    // The slit is lined with black, since nothing shades the face behind it.
    Panel lining =
        Tube(std::array{Round(slit + 1.5 * half, -0.002), Round(slit - 1.5 * half, -0.002)}, Part::kHead, kDark);
    DropFaces(lining, [&](int face) { return !in_slit(face); });
    lining.turned = false;
    Add(std::move(lining));
    DropFaces(wall, in_slit);
    Add(std::move(wall));
    Row path;
    for (const Row& row : rows) path.push_back(row.front() + Vec3{0, 0, 0.003});
    path.insert(path.begin(), At(slit + 0.14 * tall_, 0, 0.002));
    Add(Rib(path, Row(path.size(), {0, 0, 1}), 0.09 * tall_, 0.018 * tall_, Part::kHead, trim_));
    if (!bench_.Coarse()) AddBreaths(slit - 0.17 * tall_, std::max(bottoms[columns_ / 10], block_.low()));
  }

  // Dark studs that pass for holes.
  void AddBreaths(double top, double bottom) {
    Panel breaths{.look = kDark, .turned = false, .bears = false};
    const double pitch = 0.07 * tall_, half = 0.013 * tall_, turn = 0.028;
    for (int row = 0; row < 3 && top - (row + 1) * pitch > bottom; ++row) {
      for (const int column : {-4, -3, -2, 2, 3, 4}) {
        const double height = top - row * pitch, angle = 0.15 * column;
        const int first = static_cast<int>(breaths.mesh.positions.size());
        for (const Vec2 corner : {Vec2{1, 0}, {0, 1}, {-1, 0}, {0, -1}})
          breaths.mesh.positions.push_back(At(height + half * corner.y, angle + turn * corner.x, 0.0005));
        breaths.AddQuad({first, first + 1, first + 2, first + 3}, {{{half, 0}, {0, half}, {-half, 0}, {0, -half}}},
                        Part::kHead);
      }
    }
    Add(std::move(breaths));
  }

  const Piece& piece_;
  Workbench& bench_;
  Head head_;
  double tall_;
  bool closed_;
  Section frame_;
  int columns_;
  Block block_;
  Look plate_, trim_;
};

void BuildHelmet(const Piece& piece, Workbench& bench) { Smith(piece, bench).Forge(); }

}  // namespace

Shape HelmetShape() {
  return {.name = "helmet",
          .help = "A rigid helmet that sits on the brow",
          .stuff = Stuff::kMetal,
          .parameters = {{"point_mm", 12.0, "How far the bowl rises to a point over a man's crown", 0, 80},
                         {"ridge", true, "A comb from front to back"},
                         {"nasal", false, "A bar over the nose"},
                         {"cheek_guards", false, "A plate on each cheek"},
                         {"neck_guard", false, "A flared plate over the nape"},
                         {"brim_mm", 0.0, "The width of a kettle hat's brim", 0, 100},
                         {"closed", false, "A great helm with an eye slit, in place of any guards and brim"},
                         {"trim_colour", Vec3{0.6, 0.43, 0.15}, "Of the rim, the ridge and the nasal"}},
          .build = BuildHelmet};
}

}  // namespace vix::garment::ends
