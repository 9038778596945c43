// Boots and shoes: an upper that is one surface from the sole to the top, made on a last.
#include <algorithm>

#include "kernel/base/easing.h"
#include "kernel/garment/clear.h"
#include "kernel/garment/loft.h"
#include "kernel/garment/shapes/ends/making.h"
#include "kernel/garment/shapes/ends/shapes.h"

namespace vix::garment::ends {
namespace {

// Heights are over the frame's centre, which is under the ankle and level with the foot's lowest point.
struct Foot {
  Part leg = Part::kLeftLeg, part = Part::kLeftFoot;
  int bone = kNone, toe_bone = kNone;
  Section frame;
  double size = 1;            // Over that of a man's foot.
  double toe = 0;             // How far its tip lies in front of the ankle.
  double ankle = 0, top = 0;  // Where the leg begins, and where the boot ends.

  Parts parts() const { return {leg, part}; }
  double Ahead(const Vec3& point) const { return Dot(point - frame.centre, frame.front); }
};

Foot MeasureFoot(const Workbench& bench, Side side, double station) {
  const Form& form = bench.form();
  Foot foot{.leg = OnSide(Part::kLeftLeg, side),
            .part = OnSide(Part::kLeftFoot, side),
            .bone = form.NodeOf(OnSide(Role::kLeftFoot, side)),
            .toe_bone = form.NodeOf(OnSide(Role::kLeftToes, side))};
  const Vec3 ankle = form.SectionAt(LegOf(side), 2).centre;
  Box bounds;
  bounds.Add(ankle);
  bench.under().ForEach(foot.parts(), [&](const Patch& patch) {
    if (!patch.skin) return;
    bounds.low.y = std::min(bounds.low.y, patch.bounds.low.y);
    if (patch.part != foot.part) return;
    bounds.Add(patch.bounds.low);
    bounds.Add(patch.bounds.high);
  });
  const Vec3 front =
      Normalized({bounds.Centre().x - ankle.x, 0, std::max(bounds.high.z - ankle.z, 0.05 * form.scale())});
  foot.frame = {
      {ankle.x, bounds.low.y, ankle.z}, {0, 1, 0}, front, (side == Side::kLeft ? 1 : -1) * Cross({0, 1, 0}, front)};
  foot.size = std::clamp((bounds.high.z - bounds.low.z) / 0.27, 0.6 * form.scale(), 1.5 * form.scale());
  foot.toe = std::max((bounds.high.z - ankle.z) / front.z, 0.05 * foot.size);
  foot.ankle = std::max(ankle.y - bounds.low.y, 0.07 * foot.size);
  foot.top = std::max(form.SectionAt(LegOf(side), station).centre.y - bounds.low.y, 0.9 * foot.ankle);
  return foot;
}

Block LastFor(const Foot& foot, const Workbench& bench, double thickness) {
  std::vector<Vec3> points = PointsOf(bench.under(), foot.parts(), 0.004 * foot.size);
  // The toe box: room over the toes, which makes the tip round and not a wedge.
  const size_t count = points.size();
  for (size_t i = 0; i < count; ++i) {
    const Vec3 point = points[i];
    const double forward = Ease(0.55 * foot.toe, 0.9 * foot.toe, foot.Ahead(point));
    if (forward > 0 && point.y - foot.frame.centre.y < foot.ankle)
      points.push_back(point + Vec3{0, 0.007 * foot.size * forward, 0});
  }
  Block last(foot.frame, points, 0, foot.top + 0.02 * foot.size, 0.004 * foot.size);
  last.Hang(foot.ankle);
  last.Span(0, 1.6 * foot.ankle, 0.3);
  last.Span(foot.ankle, foot.top, 0.45);
  last.Smooth(0.007 * foot.size, 0.2);
  last.Grow(0.7 * thickness);
  return last;
}

// Returns its lower edge.
Row AddUpper(const Piece& piece, const Foot& foot, const Block& last, int columns, Workbench& bench) {
  std::vector<Row> rows;
  const double instep = std::min(1.3 * foot.ankle, foot.top), welt = 0.006 * foot.size;
  std::vector<double> heights = last.Heights(foot.top - instep < 0.02 * foot.size ? foot.top : instep, welt,
                                             std::min(bench.spacing() / bench.form().scale(), 0.11) * foot.size);
  if (heights.front() < foot.top) {
    const std::vector<double> shaft = last.Heights(foot.top, instep, 1.6 * bench.spacing());
    heights.insert(heights.begin(), shaft.begin(), shaft.end() - 1);
  }
  for (const double height : heights) rows.push_back(last.Round(height, columns));
  Panel upper = Tube(rows, foot.leg, piece.look);
  AssignParts(upper, bench.under(), foot.parts());
  // Close rows follow the last, which is clear already.
  if (bench.spacing() > 0.035 * bench.form().scale())
    Clear(upper, bench.under(), foot.parts(), 0.4 * piece.look.thickness);
  upper.raw.resize(upper.mesh.positions.size());
  std::fill(upper.raw.end() - columns, upper.raw.end(), true);
  upper.crease_degrees = 75;
  Row edge(upper.mesh.positions.end() - columns, upper.mesh.positions.end());
  bench.Add(std::move(upper));
  return edge;
}

// Closes the last row of the sole with rungs from side to side, so that it bends with the toes.
void AddTread(Panel& sole, int columns) {
  const Row& points = sole.mesh.positions;
  const int first = static_cast<int>(points.size()) - columns;
  const auto add = [&](std::array<int, 3> corners) {
    for (int& corner : corners) corner = first + corner % columns;
    if (AreaVector(points[corners[0]], points[corners[1]], points[corners[2]]).y > 0) std::swap(corners[1], corners[2]);
    std::array<Vec2, 3> uv;
    for (const int i : {0, 1, 2}) uv[i] = {points[corners[i]].x, points[corners[i]].z};
    sole.AddTriangle(corners, uv, sole.PartOfFace(0));
  };
  for (int i = 1; i < columns / 2; ++i) {
    add({i, columns - i, columns - i + 1});
    add({i, i + 1, columns - i});
  }
}

// It stands out as a welt round the upper's lower edge. At the heel it is taller, and at the waist off the ground.
void AddSole(const Piece& piece, const Foot& foot, const Row& edge, Workbench& bench) {
  constexpr double kUnderGround = 0.004;
  const int columns = static_cast<int>(edge.size());
  std::vector<Row> rows(3);
  for (int i = 0; i < columns; ++i) {
    const double heel = Ease(0.22 * foot.toe, 0.14 * foot.toe, foot.Ahead(edge[i]));
    const double waist = (1 - heel) * Ease(0.55 * foot.toe, 0.3 * foot.toe, foot.Ahead(edge[i]));
    Vec3 away = Normalized(Cross(edge[(i + 1) % columns] - edge[(i + columns - 1) % columns], {0, 1, 0}));
    if (Dot(away, edge[i] - edge[(i + columns / 2) % columns]) < 0) away = -away;
    const auto at = [&](double outward, double height) {
      return Vec3{edge[i].x, foot.frame.centre.y + height, edge[i].z} + outward * away;
    };
    const double top = (0.010 + 0.013 * heel) * foot.size, welt = 0.004 * foot.size;
    rows[0].push_back(at(-0.3 * piece.look.thickness, top + 0.001));
    rows[1].push_back(at(welt, top));
    rows[2].push_back(at(welt, -kUnderGround * (1 - 0.6 * waist)));
  }
  if (bench.Coarse()) rows.erase(rows.begin());
  Look look = Look::Of(Stuff::kLeather, piece.Colour("sole_colour"));
  look.roughness = 0.7;
  Panel sole = Tube(rows, foot.part, look);
  AddTread(sole, columns);
  sole.turned = false;
  sole.crease_degrees = 50;
  bench.Add(std::move(sole));
}

// A band on the shaft that stands off it by so much at each of some heights.
Panel BandOn(const Block& last, std::span<const Vec2> profile, int columns, Part part, const Look& look) {
  std::vector<Row> rows;
  for (const auto& [height, out] : profile) {
    const Vec3 centre = last.Centre(height);
    for (Vec3& point : rows.emplace_back(last.Round(height, columns))) point += out * Normalized(point - centre);
  }
  Panel band = Tube(rows, part, look);
  band.turned = false;
  return band;
}

void AddCuff(const Piece& piece, const Foot& foot, const Block& last, int columns, Workbench& bench) {
  const double depth = std::min(0.001 * piece.Number("cuff_mm") * bench.form().scale(), 0.6 * (foot.top - foot.ankle));
  if (depth < 0.005) return;
  const double out = 0.005 * foot.size, hem = foot.top - depth;
  std::vector<Vec2> profile = {{foot.top + 0.5 * out, -0.2 * piece.look.thickness}, {foot.top, out}, {hem, 1.7 * out}};
  if (!bench.Coarse()) {
    profile.insert(profile.end() - 1, {foot.top - 0.5 * depth, 1.3 * out});
    profile.push_back({hem, 0});
  }
  Look look = piece.look;
  look.colour = piece.Colour("trim_colour");
  bench.Add(BandOn(last, profile, columns, foot.leg, look));
}

void AddStrap(const Piece& piece, const Foot& foot, const Block& last, int columns, Workbench& bench) {
  const double half = 0.010 * foot.size, out = 0.004 * foot.size;
  const double height = std::min(1.55 * foot.ankle, foot.top - 1.5 * half);
  const std::array<Vec2, 4> profile = {
      {{height + half, 0}, {height + half, out}, {height - half, out}, {height - half, 0}}};
  bench.Add(BandOn(last, profile, columns, foot.leg, Look::Of(Stuff::kLeather, piece.Colour("sole_colour"))));
  const double angle = Radians(70);
  const Vec3 up = Normalized(last.PointAt(height + half, angle) - last.PointAt(height - half, angle));
  const Vec3 round = Normalized(last.PointAt(height, angle + 0.2) - last.PointAt(height, angle - 0.2));
  Vec3 front = Normalized(Cross(round, up));
  if (Dot(front, foot.frame.side) < 0) front = -front;
  bench.Add(Buckle({last.PointAt(height, angle) + out * front, up, front, round}, 3.2 * half, foot.leg,
                   Look::Of(Stuff::kMetal, piece.Colour("buckle_colour"))));
}

// Arches across the foot, each of which laps the one before it, from a cap on the toes up to the instep.
void AddLames(const Piece& piece, const Foot& foot, const Block& last, Workbench& bench) {
  const int count = bench.Coarse() ? 2 : 5, columns = bench.Coarse() ? 4 : 12;
  const double floor = 0.02 * foot.size, lap = 0.0028 * foot.size;
  const double instep = foot.Ahead(last.PointAt(std::min(1.1 * foot.ankle, foot.top), 0));
  const Vec3 tip = last.PointAt(floor, 0), heel = last.PointAt(floor, kPi);
  const double toe = foot.Ahead(tip), cap = std::lerp(toe, instep, 0.36);
  const Layers boot = bench.under();
  const auto arch = [&](double ahead, double lean, double out) {
    const Vec3 centre = Lerp(heel, tip, (ahead - foot.Ahead(heel)) / (toe - foot.Ahead(heel)));
    Row row;
    for (int i = 0; i <= columns; ++i) {
      const double angle = kPi * i / columns;
      const Vec3 way = Normalized(Cos(angle) * foot.frame.side +
                                  0.8 * Sin(angle) * (Cos(lean) * foot.frame.along + Sin(lean) * foot.frame.front));
      const double reach = boot.Reach(foot.parts(), centre, way, 0.16 * foot.size).value_or(0.04 * foot.size);
      row.push_back(centre + (reach + out) * way);
    }
    return row;
  };
  Look look = Look::Of(Stuff::kMetal, piece.Colour("trim_colour"));
  look.thickness = lap;
  for (int i = 0; i < count; ++i) {
    const auto edge = [&](double index) { return std::lerp(cap, instep, index / (count - 1)); };
    std::vector<Row> rows;
    if (i > 0) rows = {arch(edge(i), 0, lap), arch(edge(i - 1.2), 0, 2 * lap)};
    for (int step = 0; i == 0 && step <= columns / 2; ++step)
      rows.push_back(arch(cap - 0.002 * (columns / 2.0 - step), kPi * step / columns, lap));
    Panel lame = LoftRows(rows, Row(rows.size(), Lerp(heel, tip, 0.6)), false, foot.part, look);
    Lift(lame, boot, foot.parts(), 0.3 * lap);
    lame.bone = i == 0 ? foot.toe_bone : foot.bone;
    lame.turned = !bench.Coarse();
    bench.Add(std::move(lame));
  }
}

void BuildBoots(const Piece& piece, Workbench& bench) {
  for (const Side side : rig::kSides) {
    const Foot foot = MeasureFoot(bench, side, piece.Number("top"));
    const Block last = LastFor(foot, bench, piece.look.thickness);
    const int columns = ColumnsFor(0.55 * std::min(foot.size, bench.form().scale()), bench.spacing(), 8);
    AddSole(piece, foot, AddUpper(piece, foot, last, columns, bench), bench);
    if (piece.Flag("lames")) AddLames(piece, foot, last, bench);
    AddCuff(piece, foot, last, columns, bench);
    if (piece.Flag("strap") && !bench.Coarse()) AddStrap(piece, foot, last, columns, bench);
  }
}

}  // namespace

Shape BootShape() {
  return {.name = "boot",
          .help = "A pair of boots or shoes, with soles and heels",
          .stuff = Stuff::kLeather,
          .parameters = {{"top", 1.45, "The leg's station at which it ends: 2 for a shoe, 1.1 under the knee", 1.05, 2},
                         {"cuff_mm", 0.0, "How far its top is turned down, on a man", 0, 150},
                         {"strap", false, "A strap and a buckle above the ankle"},
                         {"lames", false, "Lapped plates of metal over the toes and the instep"},
                         {"trim_colour", Vec3{0.16, 0.08, 0.035}, "Of the cuff and the plates"},
                         {"sole_colour", Vec3{0.018, 0.012, 0.008}, "Of the sole and the strap"},
                         {"buckle_colour", Vec3{0.7, 0.5, 0.16}, "Of the buckle"}},
          .build = BuildBoots};
}

}  // namespace vix::garment::ends
