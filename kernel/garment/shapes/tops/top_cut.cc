#include "kernel/garment/shapes/tops/top_cut.h"

#include <algorithm>

#include "kernel/base/easing.h"
#include "kernel/garment/loft.h"
#include "kernel/garment/shapes/tops/landmarks.h"

namespace vix::garment::tops {
namespace {

constexpr Parts kUpperBody = {Part::kTrunk, Part::kNeck, Part::kLeftArm, Part::kRightArm};

class Cutter {
 public:
  Cutter(const Workbench& bench, const TopStyle& style) : bench_(bench), style_(style) {
    for (const Side side : rig::kSides) armpits_[Index(side)] = FindArmpit(bench, side, 1.5 * style.thickness + 0.003);
  }

  TopCut Cut() {
    const Sweep trunk = TrunkSweep();
    columns_ = 4 * StepsIn(trunk[0].Girth() / 4, bench_.spacing(), 3);
    underarm_ = std::max(1, (columns_ + 10) / 20);
    std::array<Outline, 2> armholes = {Armhole(Side::kLeft), Armhole(Side::kRight)};
    yoke_rows_ = std::max(3, StepsIn(armholes[0].Girth() / 2, bench_.spacing()) - underarm_);
    for (const Side side : rig::kSides) cut_.sleeves[Index(side)] = {RingOf(armholes[Index(side)])};
    HangTrunk(trunk);
    CutNeckline();
    cut_.yokes = {Yoke(true), Yoke(false)};
    JoinYokesToTrunk();
    for (const Side side : rig::kSides) {
      if (style_.sleeve > 0) AddSleeve(side);
    }
    return std::move(cut_);
  }

 private:
  static int Index(Side side) { return static_cast<int>(side); }
  int Across() const { return columns_ / 2 - 2 * underarm_; }  // Steps of a yoke's row.
  int ShoulderSteps() const { return std::clamp(static_cast<int>(std::lround(0.27 * Across())), 1, Across() / 2 - 1); }

  Outline Armhole(Side side) const {
    return ArmholeOf(bench_, side, armpits_[Index(side)], style_.sleeve > 0 ? 0 : 0.14, style_.thickness);
  }

  // From the underside, by the front, over the top.
  std::vector<Vec3> RingOf(const Outline& outline) const {
    std::vector<Vec3> ring(2 * static_cast<size_t>(underarm_ + yoke_rows_));
    for (int i = 0; i < ring.size(); ++i)
      ring[i] = outline.PointAt(2 * kPi * (0.75 + i / static_cast<double>(ring.size())));
    return ring;
  }

  // Counted from the armhole's bottom, toward the front or the back.
  const Vec3& OnArmhole(Side side, int steps, bool front) const {
    const std::vector<Vec3>& ring = cut_.sleeves[Index(side)].front();
    return ring[(front ? steps : ring.size() - steps) % ring.size()];
  }

  Sweep TrunkSweep() const {
    const double top = std::min(armpits_[0].y, armpits_[1].y), scale = form_.scale();
    const std::vector<Section> sections =
        LevelSections(form_, top, std::min(form_.HeightAt(style_.hem), top - 0.06 * scale));
    Sweep sweep(bench_.under(), kTrunkAndLegs, sections);
    // Beside the armpit, some of the trunk's skin moves with the arm.
    bench_.under().ForEach({Part::kLeftArm, Part::kRightArm}, [&](const Patch& patch) {
      for (const Vec3& point : patch.tree.mesh().positions) {
        if (point.y >= top || point.y < top - 0.1 * scale || point.x > armpits_[0].x || point.x < armpits_[1].x)
          continue;
        sweep[static_cast<int>(std::lround(sweep.IndexAtRun(top - point.y)))].Add(point);
      }
    });
    Sweep hung = sweep;
    hung.Hang(0, 0);
    for (int i = 0; i < sweep.size(); ++i) {
      // A hem draws in a little, so that a belt or a skirt can take it.
      const double fit = style_.fit * Mix(1, 0.6, Ease(0.5, 1, i / sweep.last()));
      for (int way = 0; way < Outline::kDirections; ++way)
        sweep[i].reach[way] = Mix(sweep[i].reach[way], hung[i].reach[way], fit);
    }
    sweep.Bridge(Mix(0.5, 1.5, style_.fit) * scale);
    sweep.Grow(style_.thickness);
    sweep.Soften(6, 0);
    return sweep;
  }

  // The first row is left for the yokes and armholes to fill.
  void HangTrunk(const Sweep& sweep) {
    const double length = sweep.Run(sweep.last()), first = std::min(0.5 * bench_.spacing(), 0.3 * length);
    const int steps = StepsIn(length - first, bench_.spacing(), 2);
    cut_.trunk.assign(steps + 2, std::vector<Vec3>(columns_));
    for (int row = 0; row <= steps; ++row) {
      const Outline outline = sweep.At(sweep.IndexAtRun(Mix(first, length, static_cast<double>(row) / steps)));
      for (int column = 0; column < columns_; ++column)
        cut_.trunk[row + 1][column] = outline.PointAt(2 * kPi * column / columns_);
    }
  }

  // Along the ray from `inside` through the point, the outermost surface near it.
  Vec3 Laid(const Vec3& point, const Vec3& inside, Parts parts) const {
    const Vec3 direction = Normalized(point - inside);
    for (const double beyond : {0.045, 0.1, 0.2}) {
      const std::optional<double> reach =
          bench_.under().Reach(parts, inside, direction, Distance(point, inside) + beyond * form_.scale());
      if (reach && *reach > 0.5 * Distance(point, inside)) return inside + (*reach + style_.thickness) * direction;
    }
    return point;
  }

  Vec3 LaidOnChest(const Vec3& point) const {
    const Vec3 middle = Lerp(armpits_[0], armpits_[1], 0.5);
    return Laid(point, {0.85 * point.x, Mix(middle.y, point.y, 0.3), Mix(middle.z, cut_.neck.centre.z, 0.3)},
                kUpperBody);
  }

  void CutNeckline() {
    cut_.neck = NeckSection(form_);
    Outline outline = NeckOutline(bench_, cut_.neck);
    outline.Grow(style_.thickness);
    const int count = 2 * (Across() - 2 * ShoulderSteps());
    const double room = outline.PointAt(0).y - OnArmhole(Side::kLeft, underarm_, true).y;
    const double drop = std::clamp(style_.neck_drop, 0.0, std::max(0.0, 0.8 * room));
    for (int i = 0; i < count; ++i) {
      Vec3 point = outline.PointAt(2 * kPi * i / count);
      const double to_front = 1 - 4.0 * std::min(i, count - i) / count;
      if (drop > 0 && to_front > 0) {
        const Vec3 side = outline.PointAt(i < count / 2 ? kPi / 2 : -kPi / 2),
                   lowest = outline.PointAt(0) - Vec3{0, drop, 0};
        point = LaidOnChest(style_.v_neck ? Lerp(side, lowest, to_front)
                                          : point - Vec3{0, drop * std::sqrt(1 - Square(1 - to_front)), 0});
      }
      cut_.neckline.push_back(point);
    }
  }

  std::vector<Vec3> TopOfYoke(bool front) const {
    const int shoulder = ShoulderSteps(), count = static_cast<int>(cut_.neckline.size());
    std::vector<Vec3> row(Across() + 1);
    for (int i = 0; i <= count / 2; ++i)
      row[shoulder + i] = cut_.neckline[(3 * count / 4 + (front ? i : count - i)) % count];
    for (int i = 0; i < shoulder; ++i) {
      const auto seam = [&](Side side, const Vec3& neck) {
        const Vec3& tip = OnArmhole(side, underarm_ + yoke_rows_, true);
        return i == 0 ? tip : LaidOnChest(Lerp(tip, neck, static_cast<double>(i) / shoulder));
      };
      row[i] = seam(Side::kRight, row[shoulder]);
      row[Across() - i] = seam(Side::kLeft, row[Across() - shoulder]);
    }
    return row;
  }

  int TrunkColumn(int across, bool front) const {
    const int from_middle = across - Across() / 2;
    return (front ? columns_ + from_middle : columns_ / 2 - from_middle) % columns_;
  }

  // A Coons patch from the trunk's last whole row to the shoulders, laid on the body and drawn taut.
  Rows Yoke(bool front) const {
    const int across = Across(), last = yoke_rows_ + 1;
    Rows rows(last + 1, std::vector<Vec3>(across + 1));
    for (int i = 0; i <= across; ++i) rows[0][i] = cut_.trunk[1][TrunkColumn(i, front)];
    rows[last] = TopOfYoke(front);
    for (int row = 1; row < last; ++row) {
      const double v = static_cast<double>(row) / last;
      rows[row][0] = OnArmhole(Side::kRight, underarm_ + row - 1, front);
      rows[row][across] = OnArmhole(Side::kLeft, underarm_ + row - 1, front);
      const auto bow = [&](int i) { return rows[row][i] - Lerp(rows[0][i], rows[last][i], v); };
      for (int i = 1; i < across; ++i) {
        const double u = static_cast<double>(i) / across;
        // The armholes' curve counts only near them, or it would carry the whole chest up with it.
        const double near = Mix(0.35, 1, Square(2 * u - 1));
        rows[row][i] = LaidOnChest(Lerp(rows[0][i], rows[last][i], v) + near * Lerp(bow(0), bow(across), u));
      }
    }
    Tauten(rows, front ? 1 : -1);
    rows.erase(rows.begin());
    return rows;
  }

  // Each point slides toward its neighbours' mean, and may rise but not sink. `sense` tells which side is out.
  void Tauten(Rows& rows, double sense) const {
    const int rounds = StepsIn(Square(0.1 * form_.scale()), Square(bench_.spacing()));
    for (int round = 0; round < rounds; ++round) {
      const Rows before = rows;
      for (size_t row = 1; row + 1 < rows.size(); ++row) {
        for (size_t i = 1; i + 1 < rows[row].size(); ++i) {
          const Vec3 &left = before[row][i + 1], &right = before[row][i - 1], &above = before[row + 1][i],
                     &below = before[row - 1][i];
          const Vec3 normal = sense * Normalized(Cross(left - right, above - below)), at = before[row][i];
          const Vec3 round_it = Lerp(left, right, 0.5) - at, along_it = Lerp(above, below, 0.5) - at,
                     move = 0.5 * (round_it + along_it);
          const double rise = std::max({0.0, Dot(move, normal), 0.6 * Dot(round_it, normal)});
          rows[row][i] = at + 0.3 * (move - Dot(move, normal) * normal) + 0.8 * rise * normal;
        }
      }
    }
  }

  void JoinYokesToTrunk() {
    std::vector<Vec3>& first = cut_.trunk.front();
    for (const bool front : {true, false}) {
      for (int i = 0; i <= Across(); ++i) first[TrunkColumn(i, front)] = cut_.yokes[front ? 0 : 1].front()[i];
      for (int i = 0; i < underarm_; ++i) {
        first[columns_ / 4 + (front ? -i : i)] = OnArmhole(Side::kLeft, i, front);
        first[3 * columns_ / 4 + (front ? i : -i)] = OnArmhole(Side::kRight, i, front);
      }
    }
  }

  Sweep ArmSweep(Side side, double from, double to) const {
    const Vec3& armpit = armpits_[Index(side)];
    std::vector<Section> sections;
    for (const double station : StationsBetween(form_, ArmOf(side), from, to, 0.012 * form_.scale()))
      sections.push_back(form_.SectionAt(ArmOf(side), station));
    Sweep sweep(bench_.under(), {OnSide(Part::kLeftArm, side), OnSide(Part::kLeftHand, side)}, sections,
                [&](Vec3& point) { return point.y > armpit.y || Outward(side) * (point.x - armpit.x) > 0; });
    sweep.Bridge(1.1 * form_.scale());
    const double length = sweep.Run(sweep.last());
    for (int i = 0; i < sweep.size(); ++i) {
      const double run = sweep.Run(i), clear_of_trunk = Ease(0, 0.12 * form_.scale(), run);
      const double before_cuff = style_.sleeve_flare > 0 || to < 1.7
                                     ? 1
                                     : Ease(length - 0.03 * form_.scale(), length - 0.11 * form_.scale(), run);
      sweep[i].Grow(style_.thickness +
                    clear_of_trunk * (before_cuff * style_.sleeve_ease + Square(run / length) * style_.sleeve_flare));
    }
    sweep.Soften(6, 0);
    return sweep;
  }

  // The cap fans out from the armpit, over the shoulder, to the first section that is clear of the trunk.
  void AddSleeve(Side side) {
    const Limb arm = ArmOf(side);
    const Section root = form_.SectionAt(arm, 0);
    const double clear =
        (Dot(armpits_[Index(side)] - root.centre, root.along) + 0.035 * form_.scale()) / form_.Length(arm, 0, 1);
    const double from = std::clamp(clear, 0.2, 0.85);
    const Sweep sweep = ArmSweep(side, from, std::max(style_.sleeve, from + 0.1));
    Rows& rows = cut_.sleeves[Index(side)];
    const std::vector<Vec3> armhole = rows.front(), first = RingOf(sweep[0]);
    const size_t top = armhole.size() / 2;
    const int cap = StepsIn(Distance(armhole[top], first[top]), 1.1 * bench_.spacing(), 2);
    for (int step = 1; step < cap; ++step) {
      const double share = static_cast<double>(step) / cap;
      const Vec3 inside = Lerp(Lerp(armhole[0], armhole[top], 0.5), sweep[0].Middle(), share);
      std::vector<Vec3>& row = rows.emplace_back();
      for (size_t i = 0; i < armhole.size(); ++i) {
        const Vec3 chord = Lerp(armhole[i], first[i], share);
        const bool under_arm = std::min(i, armhole.size() - i) <= underarm_;
        const Vec3 laid = under_arm ? chord : Laid(chord, inside, {Part::kTrunk, PartOf(arm)});
        row.push_back(Distance(laid, inside) > Distance(chord, inside) ? laid : chord);
      }
    }
    const double length = sweep.Run(sweep.last());
    const int steps = StepsIn(length, 1.2 * bench_.spacing(), style_.sleeve > 1.2 ? 3 : 1);
    for (int step = 0; step <= steps; ++step) rows.push_back(RingOf(sweep.At(sweep.IndexAtRun(length * step / steps))));
    SpanShoulder(rows, cap + 2);
  }

  // Cloth spans the dips between the shoulder's muscles.
  void SpanShoulder(Rows& rows, int count) const {
    const int rounds = StepsIn(Square(0.08 * form_.scale()), Square(bench_.spacing())),
              width = static_cast<int>(rows[0].size());
    for (int round = 0; round < rounds; ++round) {
      for (int row = 1; row <= count && row + 1 < rows.size(); ++row) {
        const Vec3 middle = Lerp(rows[row][0], rows[row][width / 2], 0.5);
        for (int i = underarm_ + 1; i < width - underarm_; ++i) {
          const Vec3 outward = Normalized(rows[row][i] - middle);
          const double along = Dot(Lerp(rows[row - 1][i], rows[row + 1][i], 0.5) - rows[row][i], outward);
          const double round_it = Dot(Lerp(rows[row][i - 1], rows[row][i + 1], 0.5) - rows[row][i], outward);
          rows[row][i] += 0.7 * std::max({0.0, along, round_it}) * outward;
        }
      }
    }
  }

  const Workbench& bench_;
  const Form& form_ = bench_.form();
  TopStyle style_;
  std::array<Vec3, 2> armpits_;
  int columns_ = 0;    // Round the trunk.
  int underarm_ = 0;   // Half of those that an armhole takes.
  int yoke_rows_ = 0;  // Steps from there to the shoulder.
  TopCut cut_;
};

}  // namespace

TopCut CutTop(const Workbench& bench, const TopStyle& style) { return Cutter(bench, style).Cut(); }

}  // namespace vix::garment::tops
