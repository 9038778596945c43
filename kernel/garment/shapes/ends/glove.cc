// Gloves and gauntlets: the hand's surface, a cuff over the sleeve, and plates.
#include <algorithm>

#include "kernel/garment/loft.h"
#include "kernel/garment/shapes/ends/hand.h"
#include "kernel/garment/shapes/ends/shapes.h"

namespace vix::garment::ends {
namespace {

Look PlateOf(const Piece& piece) {
  Look look = Look::Of(Stuff::kMetal, piece.Colour("trim_colour"));
  look.thickness = 0.003;
  return look;
}

// It closes on the glove below the wrist, and flares up the forearm.
void AddCuff(const Piece& piece, const Hand& hand, Workbench& bench) {
  const Form& form = bench.form();
  const bool plated = piece.Flag("plates");
  const double length = std::max(form.Length(ArmOf(hand.side), piece.Number("top"), 2), 0.025 * hand.size);
  const double end = 0.008 * hand.size, flare = 0.001 * piece.Number("flare_mm") * form.scale();
  std::vector<Vec3> points = PointsOf(bench.under(), hand.parts(), 0.008 * hand.size);
  std::erase_if(points,
                [&](const Vec3& point) { return Distance(point, hand.wrist.centre) > length + 0.1 * hand.size; });
  Block block(hand.wrist, points, -length, end, 0.008 * hand.size);
  block.Span(-length, end, 0.7);
  block.Smooth(0.006, 0.25);
  block.Widen([&](double height) { return 0.003 + flare * Square(std::min(height, 0.0) / length); });
  const int columns = ColumnsFor(block.Girth(-length), 0.75 * bench.spacing(), bench.Coarse() ? 8 : 14);
  const int steps = std::max(1, static_cast<int>(length / bench.spacing() / 1.2));
  std::vector<Row> rows;
  for (int step = 0; step <= steps; ++step)
    rows.push_back(block.Round(std::lerp(-length, end, 1.0 * step / steps), columns));
  Look look = plated ? PlateOf(piece) : piece.look;
  look.colour = piece.Colour("trim_colour");
  // One more row draws it in, over the end of any sleeve.
  Row closing = rows.back();
  for (Vec3& point : closing) {
    point += 0.004 * hand.size * hand.wrist.along;
    const std::optional<Contact> skin = bench.under().ClosestSkin(hand.parts(), point);
    if (skin) point = skin->point.position + 0.002 * skin->Normal();
  }
  rows.push_back(closing);
  Panel cuff = Tube(rows, hand.arm, look);
  cuff.raw.resize(cuff.mesh.positions.size());
  std::fill(cuff.raw.end() - columns, cuff.raw.end(), true);
  if (plated) cuff.bone = form.NodeOf(OnSide(Role::kLeftLowerArm, hand.side));
  bench.Add(std::move(cuff));
}

// An arch over the back of what lies along the frame, between two heights, lifted at its far edge.
Panel Arch(const Layers& under, const Hand& hand, const Section& frame, Vec2 heights, Vec2 half, int columns,
           const Look& look) {
  std::vector<Row> rows;
  for (const int far : {0, 1}) {
    Row& row = rows.emplace_back();
    const Vec3 centre = frame.centre + heights[far] * frame.along;
    for (int i = 0; i <= columns; ++i) {
      const double angle = Radians(68) * (2.0 * i / columns - 1);
      const Vec3 way = Normalized(half.x * Sin(angle) * frame.side + half.y * Cos(angle) * frame.front);
      const double limit = 1.7 * Length(Vec2{half.x * Sin(angle), half.y * Cos(angle)});
      row.push_back(centre +
                    (under.Reach({hand.part}, centre, way, limit).value_or(0.7 * limit) + 0.002 + 0.0015 * far) * way);
    }
  }
  return LoftRows(rows, Row(2, frame.centre + heights.x * frame.along), false, hand.part, look);
}

void AddPlates(const Piece& piece, const Hand& hand, Workbench& bench) {
  const Form& form = bench.form();
  const Layers glove = bench.under();
  const Look look = PlateOf(piece);
  const int lames = bench.Coarse() ? 1 : 3;
  for (int i = 0; i < lames; ++i) {
    const Vec2 heights = hand.knuckles * Vec2{0.12 + 0.85 * i / lames, 0.17 + 0.85 * (i + 1) / lames};
    Section frame = hand.frame;
    const Vec3 knuckle = Lerp(form.At(FingerRole(hand.side, rig::Finger::kMiddle, 0)),
                              form.At(FingerRole(hand.side, rig::Finger::kRing, 0)), 0.3);
    if (Distance(knuckle, frame.centre) > 0.5 * hand.knuckles) frame.along = Normalized(knuckle - frame.centre);
    frame.centre -= 0.004 * hand.size * frame.front;
    Panel lame = Arch(glove, hand, frame, heights, hand.size * Vec2{0.04, 0.025}, bench.Coarse() ? 3 : 6, look);
    Lift(lame, glove, {hand.part}, bench.Coarse() ? 0.005 : 0.001);
    lame.bone = form.NodeOf(OnSide(Role::kLeftHand, hand.side));
    lame.turned = false;
    bench.Add(std::move(lame));
  }
  if (bench.Coarse() || piece.Flag("fingerless")) return;
  for (const rig::Finger finger :
       {rig::Finger::kIndex, rig::Finger::kMiddle, rig::Finger::kRing, rig::Finger::kLittle}) {
    for (const int joint : {0, 1}) {
      const Role role = FingerRole(hand.side, finger, joint), next = FingerRole(hand.side, finger, joint + 1);
      const Vec3 bone = form.At(next) - form.At(role), along = Normalized(bone);
      if (!form.sidecar().roles.Has(role) || Length(bone) < 0.005 * hand.size) continue;
      const Vec3 back = Normalized(Cross(hand.frame.side, along));
      Panel scale = Arch(glove, hand, {form.At(role), along, back, Cross(along, back)},
                         Length(bone) * Vec2{joint == 0 ? 0.3 : 0.08, 0.98}, hand.size * Vec2{0.007, 0.011}, 3, look);
      scale.bone = form.NodeOf(role);
      scale.turned = scale.bears = false;
      bench.Add(std::move(scale));
    }
  }
}

void BuildGloves(const Piece& piece, Workbench& bench) {
  for (const Side side : rig::kSides) {
    const Hand hand = MeasureHand(bench, side);
    Look look = piece.look;
    look.thickness = std::min(look.thickness, 0.003);  // Fingers are close together.
    const auto make = hand.fingers && !bench.Coarse() ? GloveOn : MittenOn;
    bench.Add(make(hand, bench, look, piece.Flag("fingerless")));
    if (piece.Flag("plates")) AddPlates(piece, hand, bench);
    AddCuff(piece, hand, bench);
  }
}

}  // namespace

Shape GloveShape() {
  return {
      .name = "glove",
      .help =
          "A pair of gloves, at most 3 mm thick on the hand; mittens if the rig has no fingers or triangles are few",
      .stuff = Stuff::kLeather,
      .parameters = {{"top", 1.72, "The arm's station at which the cuff ends", 1.3, 1.95},
                     {"flare_mm", 6.0, "How far the cuff's end stands off", 0, 30},
                     {"fingerless", false, "The fingers are bare from their middle joints"},
                     {"plates", false, "The cuff is rigid metal, and plates cover the back of the hand"},
                     {"trim_colour", Vec3{0.16, 0.08, 0.035}, "Of the cuff and the plates"}},
      .build = BuildGloves};
}

}  // namespace vix::garment::ends
