#include <algorithm>
#include <map>

#include "kernel/base/easing.h"
#include "kernel/base/portable_math.h"
#include "kernel/garment/clear.h"
#include "kernel/garment/shapes/opening.h"
#include "kernel/garment/shapes/shapes.h"
#include "kernel/garment/shapes/tops/landmarks.h"
#include "kernel/garment/shapes/tops/top_cut.h"

namespace vix::garment::tops {
namespace {

constexpr Parts kCovered = {Part::kTrunk,    Part::kNeck,      Part::kLeftArm, Part::kRightArm,
                            Part::kLeftHand, Part::kRightHand, Part::kLeftLeg, Part::kRightLeg};

Vec3 MeanOf(const std::vector<Vec3>& row) {
  Vec3 mean;
  for (const Vec3& point : row) mean += point / static_cast<double>(row.size());
  return mean;
}

// The cut's parts as one panel, welded where they have the same points.
class Sewing {
 public:
  Sewing(const TopCut& cut, const Look& look) : panel_{.look = look} {
    Add(Tube(cut.trunk, Part::kTrunk, look));
    for (const Rows& yoke : cut.yokes) Add(SheetThrough(yoke, MeanOf(cut.trunk.front()), false, Part::kTrunk, look));
    for (const Side side : rig::kSides) {
      const Rows& sleeve = cut.sleeves[static_cast<int>(side)];
      if (sleeve.size() > 1) Add(Tube(sleeve, OnSide(Part::kLeftArm, side), look));
    }
  }

  Panel& panel() { return panel_; }

  // Where points of the cut lie now.
  Rows Moved(Rows rows) const {
    for (std::vector<Vec3>& row : rows) {
      for (Vec3& point : row) point = panel_.mesh.positions[numbers_.at({point.x, point.y, point.z})];
    }
    return rows;
  }

 private:
  void Add(const Panel& part) {
    for (int face = 0; face < part.mesh.faces.size(); ++face) {
      std::array<int, 3> corners = part.mesh.faces[face];
      for (int& corner : corners) {
        const Vec3& point = part.mesh.positions[corner];
        const auto [entry, is_new] =
            numbers_.try_emplace({point.x, point.y, point.z}, static_cast<int>(numbers_.size()));
        if (is_new) panel_.mesh.positions.push_back(point);
        corner = entry->second;
      }
      if (corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0]) {
        panel_.AddTriangle(corners, part.uvs[face], part.PartOfFace(face));
      }
    }
  }

  Panel panel_;
  std::map<std::array<double, 3>, int> numbers_;
};

// What is sewn on to the cloth once it is on the bench.
class Trimmer {
 public:
  Trimmer(const Piece& piece, Workbench& bench) : piece_(piece), bench_(bench), look_(Doubled(piece.look)) {
    if (piece.Flag("contrast")) look_.colour = piece.Colour("trim_colour");
  }

  void AddBand(const Rows& rows, const char* width, Part part, const std::optional<Outline>& tail = {}) const {
    if (Size(width) == 0 || rows.size() < 2) return;
    Panel band = Raised(Tube(BandOf(rows, Size(width), true), part, look_), Height());
    LetTailThrough(band, tail, bench_);
    SewOn(std::move(band), AndNeighbours(part), bench_);
  }

  // It stands on the neckline, and stays under the jaw. Over a low neckline it falls away toward the front.
  void AddCollar(const std::vector<Vec3>& neckline, const Section& plane) const {
    const double height = Size("collar_mm");
    if (height == 0) return;
    Section raised = plane;
    raised.centre += height * plane.along;
    Outline neck = NeckOutline(bench_, raised);
    raised.centre -= 0.55 * height * plane.along;  // It goes over an inner collar too.
    neck.Add(NeckOutline(bench_, raised));
    neck.Grow(piece_.look.thickness);
    const Vec3 middle = MeanOf(neckline);
    const int count = static_cast<int>(neckline.size()), gap = piece_.Number("neck_drop_mm") > 0 ? count / 6 : 0;
    Rows rows(2);
    for (int i = gap; i <= count - std::max(gap, 1); ++i) {
      const Vec3& foot = neckline[i];
      const double share = Mix(0.55, 1, Ease(0, 0.3, static_cast<double>(std::min(i, count - i) - gap) / count));
      const Vec3 rise = neck.PointAt(2 * kPi * i / count) - foot;
      rows[0].push_back(foot + std::min(share * height / Length(rise), 1.0) * rise);
      rows[1].push_back(foot);
      bench_.under().ForEach({Part::kHead}, [&](const Patch& head) {
        const double length = Distance(foot, rows[0].back());
        const std::optional<SurfacePoint> jaw = head.tree.FirstHit(foot, Normalized(rise), 1.5 * length);
        if (jaw) rows[0].back() = Lerp(foot, jaw->position, 0.6);
      });
    }
    Panel collar = SheetThrough(rows, middle, gap == 0, Part::kNeck, look_);
    collar.look.thickness = std::min(collar.look.thickness, 0.003);
    collar.raw.resize(collar.mesh.positions.size());
    std::fill(collar.raw.begin() + std::ssize(rows[0]), collar.raw.end(), true);
    bench_.Add(std::move(collar));
  }

  void AddPlacket(const Vec3& top, const Vec3& hem) const {
    const double share = piece_.Number("placket"), half = 0.014 * bench_.form().scale();
    if (share == 0) return;
    const Vec3 end = Lerp(top, hem, 0.995 * share), start = top - Vec3{0, 0.002, 0};
    AddPatch({{start + Vec3{half, 0, 0}, start - Vec3{half, 0, 0}}}, {{end + Vec3{half, 0, 0}, end - Vec3{half, 0, 0}}},
             1);
    const int buttons = static_cast<int>(piece_.Number("buttons"));
    for (int i = 0; i < buttons; ++i) {
      const Vec3 at = Lerp(start, end, (i + 0.5) / buttons);
      AddStud({at.x, at.y, SurfaceAt(at).z + 0.03}, {0, 0, -1}, 0.55 * half, bench_);
    }
  }

  // From beside the neck to the point of the neckline, widest a third of the way down.
  void AddLapels(const std::vector<Vec3>& neckline) const {
    if (Size("lapel_mm") == 0) return;
    const size_t count = neckline.size();
    for (const Side side : rig::kSides) {
      const Vec3 out{Outward(side), 0, 0}, point = neckline[0] - Vec3{0, 0.02 * bench_.form().scale(), 0} + 0.002 * out;
      const Vec3 top = neckline[(side == Side::kLeft ? count / 7 : count - count / 7) % count] + 0.004 * out;
      AddPatch({top, top + Size("lapel_mm") * out - Vec3{0, 0.4 * Size("lapel_mm"), 0}}, {point, point + 0.006 * out},
               2);
    }
  }

 private:
  double Size(const char* name) const { return 0.001 * piece_.Number(name) * bench_.form().scale(); }
  double Height() const { return std::min(0.0025, piece_.look.thickness); }

  Vec3 SurfaceAt(const Vec3& point) const {
    const double back = 0.15 * bench_.form().scale();
    const Vec3 behind = point - Vec3{0, 0, back};
    return behind + Vec3{0, 0, bench_.under().Reach({Part::kTrunk}, behind, {0, 0, 1}, 2.5 * back).value_or(back)};
  }

  // Between an upper and a lower edge, as they are seen from the front.
  void AddPatch(const std::array<Vec3, 2>& upper, const std::array<Vec3, 2>& lower, int columns) const {
    const int steps = StepsIn(Distance(upper[0], lower[0]), 0.8 * bench_.spacing());
    Rows rows(steps + 1);
    for (int row = 0; row <= steps; ++row) {
      for (int column = 0; column <= columns; ++column) {
        const double u = static_cast<double>(column) / columns;
        rows[row].push_back(SurfaceAt(
            Lerp(Lerp(upper[0], upper[1], u), Lerp(lower[0], lower[1], u), static_cast<double>(row) / steps)));
      }
    }
    Panel patch = Raised(SheetThrough(rows, lower[0] - Vec3{0, 0, 1}, false, Part::kTrunk, look_), Height());
    Clear(patch, bench_.under(), {Part::kTrunk}, 0.5 * Height());
    SewOn(std::move(patch), {Part::kTrunk}, bench_);
  }

  const Piece& piece_;
  Workbench& bench_;
  Look look_;
};

void Build(const Piece& piece, Workbench& bench) {
  const double millimetre = 0.001 * bench.form().scale();
  const TopCut cut = CutTop(bench, {.hem = piece.Number("hem"),
                                    .sleeve = piece.Number("sleeve"),
                                    .fit = piece.Number("fit"),
                                    .sleeve_ease = piece.Number("sleeve_ease_mm") * millimetre,
                                    .sleeve_flare = piece.Number("sleeve_flare_mm") * millimetre,
                                    .neck_drop = piece.Number("neck_drop_mm") * millimetre,
                                    .v_neck = piece.Flag("v_neck"),
                                    .thickness = piece.look.thickness});
  Sewing sewing(cut, piece.look);
  // The cut is already close, so a neck or an arm that stands further over it is beside it.
  Clear(sewing.panel(), bench.under(), kCovered, 0.75 * piece.look.thickness + AirFor(bench),
        0.35 * bench.spacing() + piece.look.thickness);
  Panel panel = sewing.panel();
  const std::optional<Outline> tail = TailOpening(panel, bench);
  LetTailThrough(panel, tail, bench);
  bench.Add(std::move(panel));
  if (bench.Coarse()) return;

  const Trimmer trimmer(piece, bench);
  const Rows trunk = sewing.Moved(cut.trunk);
  const std::vector<Vec3> neckline = sewing.Moved({cut.neckline}).front();
  trimmer.AddBand(trunk, "hem_band_mm", Part::kTrunk, tail);
  for (const Side side : rig::kSides) {
    trimmer.AddBand(sewing.Moved(cut.sleeves[static_cast<int>(side)]), "cuff_mm", OnSide(Part::kLeftArm, side));
  }
  trimmer.AddPlacket(neckline.front(), trunk.back().front());
  trimmer.AddLapels(neckline);
  trimmer.AddCollar(neckline, cut.neck);
}

}  // namespace
}  // namespace vix::garment::tops

namespace vix::garment {

std::vector<Shape> TopShapes() {
  return {
      {.name = "top",
       .help = "A trunk and two sleeves as one surface: a shirt, or the upper part of a tunic, dress or coat",
       .parameters = {{"hem", 0.3, "The trunk's station of the hem", 0, 1.6},
                      {"fit", 0.5, "0 follows the waist, and 1 hangs straight from the chest", 0, 1},
                      {"sleeve", 1.94, "The arm's station where a sleeve ends, or 0 for none", 0, 2},
                      {"sleeve_ease_mm", 4.0, "The room in a sleeve, which closes at the wrist", 0, 40},
                      {"sleeve_flare_mm", 0.0, "How much wider a sleeve is at its end", 0, 80},
                      {"cuff_mm", 0.0, "The width of each cuff, or 0 for none", 0, 150},
                      {"neck_drop_mm", 0.0, "How far the neckline dips in front, down to the chest at most", 0, 200},
                      {"v_neck", false, "It dips to a point, and not in a curve"},
                      {"collar_mm", 0.0, "The height of a standing collar, or 0 for none", 0, 80},
                      {"lapel_mm", 0.0, "The width of the lapels beside a V, or 0 for none", 0, 100},
                      {"placket", 0.0, "How much of the way from neckline to hem a strip runs down the front", 0, 1},
                      {"buttons", 0.0, "How many buttons are on that strip", 0, 12},
                      {"hem_band_mm", 0.0, "The width of a band at the hem, or 0 for none", 0, 150},
                      {"contrast", false, "Cuffs, collar, lapels, strip and band have the trim's colour"},
                      {"trim_colour", Vec3{0.45, 0.3, 0.08}, "That colour"}},
       .build = tops::Build}};
}

}  // namespace vix::garment
