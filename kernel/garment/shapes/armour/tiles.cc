#include <algorithm>
#include <utility>

#include "kernel/garment/shapes/armour/solid.h"
#include "kernel/garment/shapes/armour/strap.h"
#include "kernel/garment/shapes/shapes.h"

namespace vix::garment {
namespace armour {
namespace {

void AddTile(const Piece& piece, Bed bed, const Layers& under, Limb limb, int bone, Workbench& bench) {
  Settle(bed, under, limb == Limb::kTrunk ? kTorso : AndEnd(limb), 0.3 * bench.form().height());
  const double high = piece.look.thickness, least = std::min(bed.half.x, bed.half.y);
  const double bevel = std::min(0.3 * high, 0.3 * least), corner = bench.Coarse() ? 0 : 0.3 * least;
  const auto loop = [&](double in, double z) {
    return Oblong({}, bed.half - Vec2{in, in}, std::max(0.0, corner - 0.58 * in), z);
  };
  Panel tile = Mound(bench.Coarse() ? Loops{loop(0, 0), loop(bevel, high)}
                                    : Loops{loop(0, 0), loop(0, high - bevel), loop(bevel, high)},
                     true, PartOf(limb), piece.look);
  AddUnderside(tile, bench.Coarse() ? 4 : 8);
  for (Vec3& point : tile.mesh.positions)
    point = bed.frame.Point({point.x * (1 + bed.taper * point.y / bed.half.y), point.y, point.z});
  tile.bone = bone;
  tile.crease_degrees = 20;
  bench.Add(std::move(tile));
}

// Across the limb, as seen from that side.
double Breadth(const Form& form, Limb limb, double station, double facing) {
  Section section = form.SectionAt(limb, station);
  section = {section.centre, section.along, section.Toward(facing), section.Toward(facing + kPi / 2)};
  const Box slice = SliceBounds(form.skin(), {PartOf(limb)}, section);
  return std::max(slice.Empty() ? 0 : slice.high.x - slice.low.x, 0.02 * form.height());
}

void AddTiles(const Piece& piece, const Layers& under, Limb limb, double facing, Workbench& bench) {
  const Form& form = bench.form();
  const auto [from, to] = SpanOf(piece);
  const bool trunk = limb == Limb::kTrunk;
  const int rows = static_cast<int>(piece.Number("rows")), columns = trunk ? 2 : 1;
  const double length = form.Length(limb, from, to) / rows, gap = std::min(Metres(piece, "gap_mm", form), 0.5 * length);
  const double ribs = Breadth(form, limb, std::min(0.5 * (from + to), 1.7), facing);
  for (int row = 0; row < rows; ++row) {
    const auto station = [&](double share) { return std::lerp(from, to, (row + share) / rows); };
    const auto width = [&](double share) {
      return trunk ? ribs * (0.7 + 0.2 * (row + share) / rows) / columns
                   : 0.7 * Breadth(form, limb, station(share), facing);
    };
    const double first = width(0), last = width(1), mean = 0.5 * (first + last);
    const Section section = form.SectionAt(limb, station(0.5));
    const Vec3 out = section.Toward(facing), across = Cross(section.along, out);
    const int bone = trunk ? SpineBoneAt(form, under, station(0.5)) : BoneAt(form, limb, station(0.5));
    for (int column = 0; column < columns; ++column) {
      const Vec3 centre = section.centre + (column - 0.5 * (columns - 1)) * mean * across;
      AddTile(piece,
              {.frame = {across, section.along, out, centre},
               .half = {trunk ? std::max(0.5 * (mean - 0.6 * gap), 0.2 * mean) : 0.5 * mean, 0.5 * (length - gap)},
               .taper = trunk ? 0 : std::clamp((last - first) / (2 * mean), -0.15, 0.15)},
              under, limb, bone, bench);
    }
  }
}

void BuildTiles(const Piece& piece, Workbench& bench) {
  const Layers under = bench.under();
  for (const Limb limb : LimbsOf(piece)) {
    if (limb != Limb::kTrunk) {
      AddTiles(piece, under, limb, Radians(piece.Number("facing_degrees")), bench);
      continue;
    }
    for (const double facing : {0.0, kPi}) AddTiles(piece, under, limb, facing, bench);
  }
}

}  // namespace
}  // namespace armour

std::vector<Shape> TileShapes() {
  return {
      {.name = "tiles",
       .help = "Flat, bevelled tiles with cloth between them: two columns on chest and back, or one along each limb",
       .stuff = Stuff::kCeramic,
       .parameters = {{"on", std::string("trunk"), "What they lie on", 0, 0, {"trunk", "arms", "legs"}},
                      {"from", 1.1, "The station where they begin", 0.15, 2.8},
                      {"to", 2.65, "That where they end", 0.15, 2.8},
                      {"rows", 2.0, "How many lie between those", 1, 6},
                      {"gap_mm", 20.0, "Between two, on a body of 1.79 m", 5, 60},
                      {"facing_degrees", 0.0, "On a limb, from the front to the outer side", -180, 180}},
       .build = armour::BuildTiles}};
}

}  // namespace vix::garment
