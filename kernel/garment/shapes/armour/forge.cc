#include "kernel/garment/shapes/armour/forge.h"

#include <algorithm>
#include <utility>

#include "kernel/garment/loft.h"
#include "kernel/garment/shapes/armour/placing.h"

namespace vix::garment::armour {
namespace {

using Rows = std::vector<std::vector<Vec3>>;

// The face as a grid, row by row. A closed one does not repeat its first column.
struct Grid {
  std::vector<double> us, vs;
  std::vector<Vec3> points;
  bool closed = false;

  int width() const { return static_cast<int>(us.size()) - (closed ? 1 : 0); }
  int Index(int column, int row) const { return row * width() + column % width(); }
};

// Parameters from `from` to 1, in steps that are short where the curves are long or bent.
std::vector<double> Divide(absl::FunctionRef<Vec3(double t, int curve)> point, double from, double spacing, double turn,
                           int fewest) {
  constexpr int kSteps = 32;
  const double step = (1 - from) / kSteps;
  std::vector<double> costs(kSteps + 1);
  for (const int curve : {-1, 0, 1}) {
    std::vector<Vec3> points;
    for (int i = 0; i <= kSteps; ++i) points.push_back(point(from + i * step, curve));
    for (int i = 1; i <= kSteps; ++i) {
      const int j = std::max(i, 2);
      const double bend = Angle(points[j] - points[j - 1], points[j - 1] - points[j - 2]);
      costs[i] = std::max({costs[i], Distance(points[i], points[i - 1]) / spacing, std::min(bend / turn, 0.5), 1e-6});
    }
  }
  for (int i = 1; i <= kSteps; ++i) costs[i] += costs[i - 1];
  const int count = std::max(fewest, static_cast<int>(std::lround(costs.back())));
  std::vector<double> cuts = {from};
  for (int cut = 1; cut < count; ++cut) {
    const double cost = costs.back() * cut / count;
    const auto low = std::ranges::upper_bound(costs, cost) - 1;
    cuts.push_back(from + step * (static_cast<double>(low - costs.begin()) + (cost - low[0]) / (low[1] - low[0])));
  }
  cuts.push_back(1);
  return cuts;
}

// Both halves are cut alike, so that the keel has an edge. A column close on each side keeps its highlight narrow.
Grid LayOut(const Mould& mould, const Outline& outline, const Plate& plate, const Workbench& bench) {
  const auto at = [&](double u, double v) { return mould.At(outline.at(u, v)); };
  const double spacing = 1.3 * bench.spacing(), turn = Radians(bench.Coarse() ? 90 : 26);
  std::vector<double> half =
      Divide([&](double u, int v) { return at(u, v); }, 0, spacing, turn, outline.closed ? 4 : 2);
  if (plate.keel > 0 && !bench.Coarse()) half.insert(half.begin() + 1, 0.15 * half[1]);
  Grid grid{.vs = Divide([&](double v, int u) { return at(u, v); }, -1, spacing, turn, plate.boss > 0 ? 2 : 1),
            .closed = outline.closed};
  for (size_t i = half.size() - 1; i > 0; --i) grid.us.push_back(-half[i]);
  grid.us.insert(grid.us.end(), half.begin(), half.end());
  for (const double v : grid.vs) {
    for (int column = 0; column < grid.width(); ++column) {
      const double u = grid.us[column], aside = std::max(0.0, 1 - std::abs(u) * (outline.closed ? 5 : 2.5));
      const double lift = plate.keel * aside * aside * (1 - 0.6 * v * v) + plate.boss * (1 - u * u) * (1 - v * v);
      grid.points.push_back(mould.At(outline.at(u, v), lift));
    }
  }
  return grid;
}

// A wide facet cuts the corner of the mould, and may cut what is under it.
void RaiseFacets(const Mould& mould, const Outline& outline, Grid& grid) {
  const Mandrel& mandrel = mould.casting().mandrel;
  std::vector<double> raises(grid.points.size());
  for (int row = 0; row + 1 < grid.vs.size(); ++row) {
    for (int column = 0; column + 1 < grid.us.size(); ++column) {
      const std::array corners = {grid.Index(column, row), grid.Index(column + 1, row), grid.Index(column, row + 1),
                                  grid.Index(column + 1, row + 1)};
      for (const auto [s, t] : {Vec2{0.5, 0}, {0.5, 0.5}, {0.5, 1}}) {
        const Spot spot = outline.at(std::lerp(grid.us[column], grid.us[column + 1], s),
                                     std::lerp(grid.vs[row], grid.vs[row + 1], t));
        const Vec3 point = Lerp(Lerp(grid.points[corners[0]], grid.points[corners[1]], s),
                                Lerp(grid.points[corners[2]], grid.points[corners[3]], s), t);
        const double lack = mould.Need(spot).value_or(0) - 0.35 * mould.casting().thickness -
                            Dot(point - mandrel.Origin(spot), mandrel.Direction(spot));
        for (const int corner : corners) raises[corner] = std::max(raises[corner], lack);
      }
    }
  }
  for (int i = 0; i < raises.size(); ++i)
    grid.points[i] += raises[i] * mandrel.Direction(outline.at(grid.us[i % grid.width()], grid.vs[i / grid.width()]));
}

Panel FaceOf(const Grid& grid, const Mould& mould, const Outline& outline, Part part, const Look& look) {
  Rows rows;
  std::vector<Vec3> centres;
  for (int row = 0; row < grid.vs.size(); ++row) {
    const auto first = grid.points.begin() + grid.Index(0, row);
    rows.emplace_back(first, first + grid.width());
    centres.push_back(mould.casting().mandrel.Origin(outline.at(0, grid.vs[row])));
  }
  return LoftRows(rows, centres, grid.closed, part, look);
}

// Each as vertices in order, with the face on their left in the plane of u and v.
std::vector<std::vector<int>> BordersOf(const Grid& grid) {
  const int last_column = grid.width() - 1, last_row = static_cast<int>(grid.vs.size()) - 1;
  std::vector<std::vector<int>> borders(grid.closed ? 2 : 1);
  for (int column = 0; column <= last_column; ++column) borders.front().push_back(grid.Index(column, 0));
  for (int row = 1; row < last_row && !grid.closed; ++row) borders.front().push_back(grid.Index(last_column, row));
  for (int column = last_column; column >= 0; --column) borders.back().push_back(grid.Index(column, last_row));
  for (int row = last_row - 1; row > 0 && !grid.closed; --row) borders.back().push_back(grid.Index(0, row));
  return borders;
}

// A bead along one border. It is a panel of its own, so that it does not bend the shading of the face.
Panel RimOf(const Panel& face, std::span<const Vec3> normals, std::vector<int> border, bool reversed, double width,
            const Look& look) {
  constexpr std::array<Vec2, 3> kProfile = {{{1, -0.08}, {0.6, 0.3}, {-0.05, 0.12}}};  // Inward, and up.
  if (reversed) std::ranges::reverse(border);
  const std::vector<Vec3>& points = face.mesh.positions;
  const size_t count = border.size();
  Rows rows(kProfile.size());
  for (size_t i = 0; i < count; ++i) {
    const Vec3 &at = points[border[i]], &up = normals[border[i]];
    const Vec3 before = Normalized(Cross(up, at - points[border[(i + count - 1) % count]])),
               after = Normalized(Cross(up, points[border[(i + 1) % count]] - at));
    const Vec3 inward = (before + after) / std::max(1 + Dot(before, after), 0.8);
    for (size_t row = 0; row < rows.size(); ++row)
      rows[row].push_back(at + width * (kProfile[row].x * inward + kProfile[row].y * up));
  }
  Panel rim = LoftRows(rows, std::vector<Vec3>(rows.size()), true, face.PartOfFace(0), look);
  const std::vector<Vec3> own = VertexNormals(rim.mesh);
  double agreement = 0;
  for (size_t i = 0; i < count; ++i) agreement += Dot(own[count + i], normals[border[i]]);
  if (agreement < 0) rim.TurnOver();
  rim.raw.assign(rim.mesh.positions.size(), false);
  std::fill_n(rim.raw.begin(), count, true);
  rim.bone = face.bone;
  rim.bears = false;
  rim.crease_degrees = 75;
  return rim;
}

void AddLining(const Piece& piece, const Grid& grid, const Mould& mould, const Outline& outline, const Plate& plate,
               Workbench& bench) {
  const Casting& casting = mould.casting();
  const Look leather = LeatherOf(piece);
  const double reach = 0.014 * bench.form().scale();
  Rows rows(2);
  for (int column = 0; column < grid.width(); ++column) {
    Spot spot = outline.at(grid.us[column], -1);
    rows[0].push_back(grid.points[column] - 0.3 * casting.thickness * casting.mandrel.Direction(spot));
    spot.along -= reach;
    const Vec3 origin = casting.mandrel.Origin(spot), direction = casting.mandrel.Direction(spot);
    const double most = Dot(rows[0].back() - origin, direction) + reach;
    const double radius = mould.under().Reach(casting.parts, origin, direction, most).value_or(most - reach);
    rows[1].push_back(origin + (radius + leather.thickness) * direction);
  }
  const Vec3 centre = casting.mandrel.Origin(outline.at(0, 0));
  Panel lining = LoftRows(rows, std::array{centre, centre}, grid.closed, plate.part, leather);
  lining.weights.assign(grid.width(), {{plate.bone, 1}});
  for (const Vec3& point : rows[1]) lining.weights.push_back(WeightsUnder(mould.under(), casting.parts, point));
  lining.turned = lining.bears = false;
  bench.Add(std::move(lining));
}

}  // namespace

std::vector<Parameter> WithPlateParameters(std::vector<Parameter> own) {
  own.insert(own.end(), {{"rim_mm", 9.0, "The width of the rolled rim, on a body of 1.79 m, or 0 for none", 0, 16},
                         {"rim_colour", Vec3{0.55, 0.56, 0.58}, "Bright steel, unless given"},
                         {"strap_colour", Vec3{0.06, 0.025, 0.01}, "Of straps and linings"}});
  return own;
}

Look LeatherOf(const Piece& piece) {
  Look leather = Look::Of(Stuff::kLeather, piece.Colour("strap_colour"));
  leather.thickness /= 2;
  return leather;
}

void Forge(const Piece& piece, const Mould& mould, const Outline& outline, const Plate& plate, Workbench& bench) {
  Grid grid = LayOut(mould, outline, plate, bench);
  RaiseFacets(mould, outline, grid);
  if (plate.lined && !bench.Coarse()) AddLining(piece, grid, mould, outline, plate, bench);
  Panel face = FaceOf(grid, mould, outline, plate.part, piece.look);
  face.bone = plate.bone;
  const double length = Distance(grid.points.front(), grid.points[grid.points.size() - grid.width()]);
  const double width = std::min(Metres(piece, "rim_mm", bench.form()), 0.3 * length);
  std::vector<Panel> rims;
  if (width > 0.001 && !bench.Coarse()) {
    face.turned = false;
    Look look = piece.look;
    look.colour = piece.Colour("rim_colour");
    const std::vector<Vec3> normals = VertexNormals(face.mesh);
    const Vec3 turn = Cross(grid.points[1] - grid.points[0], grid.points[grid.width()] - grid.points[0]);
    for (const std::vector<int>& border : BordersOf(grid))
      rims.push_back(RimOf(face, normals, border, Dot(turn, normals[0]) < 0, width, look));
  }
  bench.Add(std::move(face));
  for (Panel& rim : rims) bench.Add(std::move(rim));
}

Vec2 Rounded(double u, double v, double roundness) {
  return {u * std::sqrt(1 - 0.5 * roundness * v * v), v * std::sqrt(1 - 0.5 * roundness * u * u)};
}

}  // namespace vix::garment::armour
