#include <nlohmann/json.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "kernel/base/portable_math.h"
#include "kernel/base/status_macros.h"
#include "kernel/fit/item.h"
#include "kernel/fit/weapon/hold_check.h"
#include "kernel/scene/decompose.h"
#include "worker/formats/wording.h"
#include "worker/jobs/fit/mount_json.h"
#include "worker/jobs/fit/steps.h"
#include "worker/jobs/report_numbers.h"
#include "worker/jobs/rig/words.h"
#include "worker/jobs/section.h"

namespace vix::fit {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array kRegimeWords = {"real_size", "scaled", "slid_back", "straight_arm"};
constexpr std::array kFingerWords = {"thumb", "index", "middle", "ring", "little"};
constexpr double kMostAimDegrees = 2, kMostGapMetres = 0.01;

// From an axis such as -z, or from X,Y,Z.
absl::Status ReadVector(const char* flag, const std::string& text, std::optional<Vec3>& vector) {
  if (text.empty()) return absl::OkStatus();
  Vec3& v = vector.emplace();
  if (const int axis = absl::ascii_tolower(text.back()) - 'x'; text.size() <= 2 && axis >= 0 && axis < 3) {
    v[axis] = text.front() == '-' ? -1 : 1;
    return absl::OkStatus();
  }
  const std::vector<std::string> parts = absl::StrSplit(text, ',');
  for (const int axis : {0, 1, 2}) {
    if (parts.size() != 3 || !absl::SimpleAtod(parts[axis], &v[axis]) || !std::isfinite(v[axis])) {
      return absl::InvalidArgumentError(absl::StrFormat("%s needs three numbers, as in 0,0.1,-1, not %s.", flag, text));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<WeaponHints> HintsOf(const v1::WeaponSettings& settings) {
  WeaponHints hints;
  VIX_RETURN_IF_ERROR(ReadVector("--muzzle", settings.muzzle(), hints.forward));
  VIX_RETURN_IF_ERROR(ReadVector("--weapon-up", settings.weapon_up(), hints.up));
  VIX_RETURN_IF_ERROR(ReadVector("--grip", settings.grip(), hints.grip));
  VIX_RETURN_IF_ERROR(ReadVector("--handguard", settings.handguard(), hints.handguard));
  VIX_RETURN_IF_ERROR(ReadVector("--stock", settings.stock(), hints.stock));
  if (settings.has_hands()) hints.hands = settings.hands();
  return hints;
}

// A pistol in two hands is no longer than in one.
bool IsLongGun(const Scene& item, const TriangleMesh& soup, const WeaponAnatomy& anatomy, WeaponHints hints) {
  if (anatomy.stock || !hints.hands) return anatomy.stock || anatomy.handguard;
  hints.hands.reset();
  const absl::StatusOr<WeaponAnatomy> plain = FindAnatomy(item, soup, hints);
  return plain.ok() && (plain->stock || plain->handguard);
}

// In metres: the model's own length, unless no weapon of its kind has it.
double RealLength(const Inputs& inputs, const TriangleMesh& soup, const WeaponAnatomy& anatomy,
                  const WeaponHints& hints, JobResult& result) {
  struct Lengths {
    double least, usual, most;
  };
  constexpr Lengths kPistol{0.1, 0.2, 0.5}, kLongGun{0.4, 0.84, 1.6}, kSword{0.15, 0.95, 1.4}, kPolearm{0.6, 1.4, 3};
  const Lengths& kind = anatomy.kind == WeaponKind::kGun
                            ? (IsLongGun(inputs.item, soup, anatomy, hints) ? kLongGun : kPistol)
                            : (anatomy.handguard ? kPolearm : kSword);
  if (anatomy.length >= kind.least && anatomy.length <= kind.most) return anatomy.length;
  result.warnings.push_back(absl::StrFormat(
      "%s is %.3g m long, which is unlikely for its kind, so it is taken to be %g m. Give --weapon-length to say.",
      inputs.item_file.name, anatomy.length, kind.usual));
  return kind.usual;
}

// A held weapon, as it is reported, warned of and shown.
struct Outcome {
  const Wearer& wearer;
  const WeaponAnatomy& anatomy;
  const WeaponHold& held;
  const HoldFigures& figures;
  double real_metres;

  double Millimetres(double length) const { return std::round(1e5 * length / wearer.metre) / 100 + 0; }

  Vec3 InBone(rig::Role role, const Vec3& direction) const {
    const Transform& bone = wearer.character.skeleton.world[wearer.sidecar.roles[role]];
    return Normalized(InverseOrIdentity(bone).Direction(direction));
  }

  Json Parts() const {
    const auto part = [](const char* key, const Vec3& v, rig::Evidence by) {
      return Json{{key, Significant(v)}, {"by", rig::WordFor(by)}};
    };
    return {{"forward", part("direction", anatomy.forward, anatomy.forward_by)},
            {"up", Significant(anatomy.up)},
            {"muzzle", Significant(anatomy.muzzle)},
            {"grip", part("at", anatomy.grip.centre, anatomy.grip.by)},
            {"handguard", anatomy.handguard ? part("at", anatomy.handguard->centre, anatomy.handguard->by) : Json()},
            {"stock", anatomy.stock ? part("at", *anatomy.stock, anatomy.stock_by) : Json()}};
  }

  Json Hand(const HoldingHand& hand, const HandFigures& measured) const {
    Json bones = Json::array(), fingers = Json::object();
    for (const auto& [role, bend] : hand.fingers) {
      const int node = wearer.sidecar.roles[role];
      Quaternion rotation = std::ranges::find(held.pose, node, &rig::PosedNode::node)->parts.rotation;
      for (double& part : rotation) part = Significant(part);
      bones.push_back({{"role", NameOf(role)},
                       {"bone", wearer.scene.nodes[node].name},
                       {"bend_degrees", Rounded(Degrees(bend))},
                       {"rotation", rotation}});
    }
    for (const FingerFigures& finger : measured.fingers) {
      fingers[kFingerWords[static_cast<int>(finger.finger)]] = {{"gap_mm", Millimetres(finger.gap)},
                                                                {"curl_degrees", Rounded(Degrees(finger.curl))},
                                                                {"on_trigger", finger.on_trigger}};
    }
    return {{"side", rig::WordFor(hand.shape.side)},
            {"palm_gap_mm", Millimetres(measured.palm_gap)},
            {"wrist_bend_degrees", Rounded(Degrees(measured.wrist_bend))},
            {"elbow_bend_degrees", Rounded(Degrees(measured.elbow_bend))},
            {"arm_in_trunk", measured.arm_in_trunk},
            {"curl_axis_in_bone", Significant(InBone(hand.shape.role, hand.shape.Curl()))},
            {"fingers", fingers},
            {"finger_bones", bones}};
  }

  Json Report() const {
    const rig::Role role = held.hands.front().shape.role;
    Json hands = Json::array();
    for (size_t i = 0; i < held.hands.size(); ++i) hands.push_back(Hand(held.hands[i], figures.hands[i]));
    const double apart = Distance(figures.hands.front().palm, figures.hands.back().palm);
    return {{"kind", anatomy.kind == WeaponKind::kGun ? "gun" : "melee"},
            {"mount", MountJson(wearer, role, held.Mount())},
            {"forward_in_bone", Significant(InBone(role, held.Mount().Direction(anatomy.forward)))},
            {"real_length_m", Significant(real_metres)},
            {"scale", Rounded(held.reach.scale)},
            {"regime", kRegimeWords[static_cast<int>(held.reach.regime)]},
            {"hand_separation_mm", hands.size() > 1 ? Json(Millimetres(apart)) : Json()},
            {"parts", Parts()},
            {"aim", Significant(held.pointing)},
            {"aim_error_degrees", Rounded(Degrees(figures.aim_error))},
            {"blade_degrees", Rounded(Degrees(held.blade))},
            {"stock_gap_mm", figures.stock_gap ? Json(Millimetres(*figures.stock_gap)) : Json()},
            {"stock_middle_gap_mm", figures.stock_middle_gap ? Json(Millimetres(*figures.stock_middle_gap)) : Json()},
            {"arms_crossed", figures.arms_crossed},
            {"in_head_mm", Millimetres(figures.head_depth)},
            {"in_trunk_mm", Millimetres(figures.trunk_depth)},
            {"hands", hands}};
  }

  void Warn(std::vector<std::string>& warnings) const {
    const auto if_far = [&](double length, const std::string& what) {
      if (length <= kMostGapMetres * wearer.metre) return;
      warnings.push_back(absl::StrFormat("In the hold, %s by %.0f mm.", what, Millimetres(length)));
    };
    if (const double error = Degrees(figures.aim_error); error > kMostAimDegrees) {
      warnings.push_back(absl::StrFormat("In the hold, the weapon is %.1f degrees off its aim.", error));
    }
    for (const int node : held.put_away) {
      warnings.push_back("In the hold, " + Quoted(wearer.scene.nodes[node].name) + " is hidden, to free the hand.");
    }
    if (figures.arms_crossed) warnings.emplace_back("In the hold, the arms cross.");
    if_far(figures.stock_gap.value_or(0), "the stock misses the shoulder");
    if_far(figures.head_depth, "the weapon enters the head");
    if_far(figures.trunk_depth, "the weapon enters the trunk");
    for (size_t i = 0; i < held.hands.size(); ++i) {
      const std::string the = "the " + std::string(rig::WordFor(held.hands[i].shape.side)) + " ";
      const HandFigures& hand = figures.hands[i];
      if_far(std::abs(hand.palm_gap), the + "palm is off the weapon's surface");
      if (hand.arm_in_trunk) warnings.push_back("In the hold, " + the + "forearm passes through the trunk.");
      for (const FingerFigures& finger : hand.fingers) {
        const std::string name = the + "hand's " + kFingerWords[static_cast<int>(finger.finger)];
        if_far(-finger.gap, name + " enters the weapon");
        if (!finger.on_trigger) if_far(finger.gap, name + " misses the weapon");
      }
    }
  }

  std::vector<View> Views() const {
    const hold::AimFrame& frame = held.frame;
    const Vec3 &up = frame.vertical, &first = figures.hands.front().palm, &last = figures.hands.back().palm;
    const double length = real_metres * held.reach.scale * wearer.metre;
    const double wide = std::max(0.62 * wearer.height, 1.35 * length), close = 3.4 * held.hands.front().shape.length;
    const auto from = [&](double ahead, double inward, double above) {
      return Normalized(ahead * frame.ahead + inward * frame.inward + above * up);
    };
    return {{"Hold, grip side", first, from(0.15, -1, 0.1), up, wide},
            {"Hold, from the front", first, from(0.8, 0.8, 0.15), up, wide},
            {"Hold, from above", first, up, frame.ahead, wide},
            {"Grip, outside", first, from(0.3, -1, 0.1), up, close, close},
            {"Grip, from below", first, from(0.45, 0.4, -0.8), frame.inward, close},
            {held.hands.size() > 1 ? "Support hand" : "Grip, from the front", last, from(0.9, 0.35, -0.3), up, close}};
  }
};

}  // namespace

absl::StatusOr<Fitted> WeaponStep(const Inputs& inputs, const v1::WeaponSettings& settings, JobResult& result) {
  const Wearer& wearer = inputs.wearer;
  VIX_ASSIGN_OR_RETURN(const WeaponHints hints, HintsOf(settings));
  Mesh piece = ItemOf(inputs.item);
  const TriangleMesh soup = SoupOf(piece);
  const absl::StatusOr<WeaponAnatomy> anatomy = FindAnatomy(inputs.item, soup, hints);
  VIX_RETURN_IF_ERROR(inputs.item_file.Blame(anatomy.status()));
  if (anatomy->may_be_gun) {
    result.warnings.push_back(inputs.item_file.name +
                              " shows no gun's grip, so it is held as a club would be. If it is a gun, say where its "
                              "--stock and --grip are.");
  }

  const double metres =
      settings.has_weapon_length() ? settings.weapon_length() : RealLength(inputs, soup, *anatomy, hints, result);
  const hold::WeaponSurface surface(soup);
  const absl::StatusOr<WeaponHold> held =
      HoldWeapon(wearer, surface, *anatomy,
                 {.real_scale = metres * wearer.metre / anatomy->length,
                  .side = settings.weapon_hand() == v1::WEAPON_HAND_LEFT ? rig::Side::kLeft : rig::Side::kRight,
                  .yaw = Radians(settings.aim_yaw()),
                  .pitch = Radians(settings.aim_pitch())});
  if (!held.ok()) return inputs.body_file.Refuse(held.status());

  Fitted fitted{.pose = ClipOf(wearer.scene, *held)};
  KeepPose(wearer, *fitted.pose);
  const HoldFigures figures = CheckHold(wearer, surface, *anatomy, *held, *fitted.pose);
  const Outcome outcome{wearer, *anatomy, *held, figures, metres};
  outcome.Warn(result.warnings);
  AddSection(result, "weapon", outcome.Report().dump(-1, ' ', false, Json::error_handler_t::replace),
             absl::StrFormat("Weapon: in %s, at %.0f%% of %.3g m, %.1f degrees off its aim.",
                             held->hands.size() > 1 ? "both hands" : "one hand", 100 * held->reach.scale, metres,
                             Degrees(figures.aim_error)));
  piece.name = "weapon";
  MoveItem(piece, held->Mount());
  BindTo(piece, wearer.sidecar.roles[held->hands.front().shape.role]);
  fitted.pieces.push_back(std::move(piece));
  fitted.views = outcome.Views();
  return fitted;
}

}  // namespace vix::fit
