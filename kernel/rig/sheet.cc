#include "kernel/rig/sheet.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "kernel/preview/photograph.h"
#include "kernel/rig/loose_bones.h"
#include "kernel/rig/sheet_panel.h"
#include "kernel/scene/srgb.h"

namespace vix::rig {
namespace {

constexpr int kFrontWidth = 860, kSideWidth = 440, kHandWidth = 560, kViewHeight = 840, kLegendHeight = 84;
constexpr int kNameMargin = 100;

struct Key {
  const char* name;
  Ink ink;
};

// In the order of SurfaceClass, and pale, so that the lines over them stand out.
constexpr std::array<Key, 8> kClassKeys = {{{"body", {236, 200, 176}},
                                            {"face", {250, 232, 150}},
                                            {"eye", {70, 215, 225}},
                                            {"hair", {205, 170, 235}},
                                            {"cloth", {160, 212, 165}},
                                            {"accessory", {250, 160, 80}},
                                            {"outline", {60, 60, 60}},
                                            {"unknown", {185, 185, 190}}}};
// In the order of ChainClass.
constexpr std::array<Key, 4> kChainKeys = {
    {{"hair", {135, 20, 190}}, {"skirt", {0, 125, 50}}, {"tail", {170, 95, 0}}, {"other", {0, 135, 145}}}};
constexpr Ink kLeftInk = {15, 75, 210}, kRightInk = {205, 25, 35}, kMiddleInk = {30, 30, 30};
constexpr Ink kSpareInk = {125, 125, 130}, kAxisInk = {190, 0, 150}, kLooseInk = {255, 110, 0};

Ink InkOf(Role role) { return !SideOf(role) ? kMiddleInk : SideOf(role) == Side::kLeft ? kLeftInk : kRightInk; }
bool IsFinger(Role role) { return OnSide(role, Side::kLeft) > Role::kLeftHand; }

Vec3 Linear(Ink ink) {
  return {LinearFromSrgb(ink[0] / 255.0), LinearFromSrgb(ink[1] / 255.0), LinearFromSrgb(ink[2] / 255.0)};
}

// Shows all the points within the picture, but for a margin at each side.
Camera Framing(std::span<const Vec3> points, const Vec3& back, const Vec3& up, int width, int height, int margin) {
  Camera camera = CloseUp({}, back, up, 0, width, height);
  Box seen;
  for (const Vec3& point : points) seen.Add({Dot(point, camera.right), Dot(point, camera.up), Dot(point, camera.back)});
  if (seen.Diagonal() == 0) return camera;
  const Vec3 centre = seen.Centre(), size = seen.high - seen.low;
  camera.target = centre.x * camera.right + centre.y * camera.up + centre.z * camera.back;
  camera.pixel_size = std::max({size.x / (width - 2 * margin), size.y / (height - 80), 1e-6 * size.z});
  return camera;
}

class RigSheet {
 public:
  RigSheet(const Scene& scene, const Character& character, const Sidecar& sidecar)
      : character_(character),
        skeleton_(character.skeleton),
        sidecar_(sidecar),
        roles_(sidecar.roles),
        loose_(LooseRoles(skeleton_, roles_)),
        stage_(StageOf(scene)),
        shot_{.background = Linear(kPaper), .shadows = false} {
    for (int i = 0; i < character.surfaces.size(); ++i) {
      const SurfaceLabel label = i < sidecar.labels.size() ? sidecar.labels[i] : SurfaceLabel();
      // An outline would hide all that it wraps.
      shot_.overrides.push_back({.hidden = label.stray || label.kind == SurfaceClass::kOutline,
                                 .colour = Linear(kClassKeys[static_cast<int>(label.kind)].ink)});
    }
    for (int face = 0; face < stage_.mesh.faces.size(); ++face) {
      if (shot_.overrides[stage_.mesh.Region(face)].hidden) continue;
      for (int corner = 0; corner < 3; ++corner) extent_.push_back(stage_.mesh.Corner(face, corner));
    }
    for (const Role role : kAllRoles) {
      if (roles_.Has(role)) extent_.push_back(At(role));
    }
  }

  Picture Draw() const {
    const std::array hands = {HandView(Side::kLeft), HandView(Side::kRight)};
    const int width = kFrontWidth + kSideWidth + (hands[0] || hands[1] ? kHandWidth : 0);
    Picture sheet = BlankPicture(width, kViewHeight + kLegendHeight, kPaper);
    // The facing is drawn as the sidecar gives it, so that a wrong one shows.
    const auto& [forward, up, by] = sidecar_.facing;
    Camera front = Framing(extent_, forward, up, kFrontWidth, kViewHeight, kNameMargin);
    Camera side = Framing(extent_, Cross(up, forward), up, kSideWidth, kViewHeight, kNameMargin / 2);
    side.pixel_size = std::max(side.pixel_size, front.pixel_size);
    Paste(sheet, FrontView(front), 0, 0);
    Paste(sheet, SideView(side), kFrontWidth, 0);
    for (int i = 0; i < 2; ++i) {
      if (hands[i]) Paste(sheet, *hands[i], kFrontWidth + kSideWidth, i * kViewHeight / 2);
    }
    for (const double x : {kFrontWidth, kFrontWidth + kSideWidth})
      DrawLine(sheet, {x, 0}, {x, kViewHeight}, 0.5, kSpareInk);
    DrawLine(sheet, {0, kViewHeight}, {1.0 * width, kViewHeight}, 0.5, kSpareInk);
    WriteLegend(sheet);
    return sheet;
  }

 private:
  const Vec3& At(Role role) const { return skeleton_.At(roles_[role]); }

  // A loose role is drawn from the node that it truly hangs from.
  void DrawRole(SheetPanel& panel, Role role, double width) const {
    if (std::ranges::count(loose_, role) > 0) {
      const int parent = skeleton_.parents[roles_[role]];
      if (parent != kNone) panel.DrawBone(skeleton_.At(parent), At(role), width, kLooseInk);
      panel.DrawJoint(At(role), 3 * width, kLooseInk);
    } else if (const std::optional<Role> above = roles_.Above(role)) {
      panel.DrawBone(At(*above), At(role), width, InkOf(role));
    }
  }

  void DrawSpareBones(SheetPanel& panel, std::span<const int> nodes) const {
    for (const int node : nodes) {
      if (!skeleton_.joints[node] || roles_.RoleOf(node)) continue;
      const int parent = skeleton_.parents[node];
      if (parent != kNone && skeleton_.joints[parent]) {
        panel.DrawBone(skeleton_.At(parent), skeleton_.At(node), 0.7, kSpareInk);
      }
      panel.DrawJoint(skeleton_.At(node), 1.5, kSpareInk);
    }
  }

  SheetPanel WholeFigure(const Camera& camera) const {
    SheetPanel panel(Photograph(stage_, camera, shot_), camera);
    DrawSpareBones(panel, skeleton_.order);
    for (const Chain& chain : sidecar_.chains) {
      const Ink ink = kChainKeys[static_cast<int>(chain.kind)].ink;
      for (size_t i = 1; i < chain.nodes.size(); ++i) {
        panel.DrawBone(skeleton_.At(chain.nodes[i - 1]), skeleton_.At(chain.nodes[i]), 2, ink);
      }
      for (const int node : chain.nodes) panel.DrawJoint(skeleton_.At(node), 2.2, ink);
    }
    for (const Role role : kAllRoles) {
      if (roles_.Has(role)) DrawRole(panel, role, IsFinger(role) ? 1 : 2.2);
    }
    for (const Role role : kAllRoles) {
      if (roles_.Has(role) && !IsFinger(role)) panel.DrawJoint(At(role), 3.5, InkOf(role));
    }
    return panel;
  }

  Picture FrontView(const Camera& camera) const {
    SheetPanel panel = WholeFigure(camera);
    const double middle = roles_.Has(Role::kHips) ? panel.Project(At(Role::kHips)).x : kFrontWidth / 2.0;
    for (const Role role : kAllRoles) {
      if (!roles_.Has(role) || !SideOf(role) || IsFinger(role)) continue;
      panel.Name(At(role), std::string(NameOf(role)), InkOf(role), panel.Project(At(role)).x > middle);
    }
    return std::move(panel).Finish("Front");
  }

  Picture SideView(const Camera& camera) const {
    SheetPanel panel = WholeFigure(camera);
    for (const Role role : kAllRoles) {
      if (roles_.Has(role) && !SideOf(role)) panel.Name(At(role), std::string(NameOf(role)), InkOf(role), true);
    }
    return std::move(panel).Finish("Side, facing left");
  }

  // The back of the hand, with the fingers up.
  std::optional<Picture> HandView(Side side) const {
    const Role hand = OnSide(Role::kLeftHand, side);
    const std::optional<HandAxes>& axes = sidecar_.proportions.hands[static_cast<int>(side)];
    if (!axes || !roles_.Has(hand)) return std::nullopt;
    std::vector<Role> shown = {hand};
    std::vector<Vec3> points = {At(hand)};
    for (const Role role : kAllRoles) {
      if (!roles_.Has(role) || !IsFinger(role) || SideOf(role) != side) continue;
      shown.push_back(role);
      points.insert(points.end(), {At(role), TipOf(character_, roles_[role])});
    }
    Camera camera = Framing(points, -axes->palm, axes->along, kHandWidth, kViewHeight / 2, kNameMargin * 3 / 2);
    camera.pixel_size *= 1.1;
    const double reach = 0.3 * kViewHeight / 2 * camera.pixel_size;
    SheetPanel panel(Photograph(stage_, camera, HandShot(reach)), camera);
    DrawSpareBones(panel, skeleton_.Branch(roles_[hand]));
    for (const Role role : std::span(shown).subspan(1)) DrawRole(panel, role, 2);
    const bool thumb_on_right =
        panel.Project(At(shown[shown.size() > 1 ? 1 : 0])).x > panel.Project(At(shown.back())).x;
    for (const Role role : shown) {
      panel.DrawJoint(At(role), 3.5, InkOf(role));
      const bool by_thumb = role != hand && role < FingerRole(side, Finger::kMiddle, 0);
      panel.Name(At(role), std::string(NameOf(role)), InkOf(role), by_thumb == thumb_on_right);
    }
    panel.DrawArrow(At(hand), At(hand) + 0.8 * reach * axes->curl, "curl axis", kAxisInk);
    return std::move(panel).Finish(side == Side::kLeft ? "Left hand, from its back" : "Right hand, from its back");
  }

  // Without what lies beyond the hand, or is held in it.
  Shot HandShot(double reach) const {
    Shot shot = shot_;
    shot.in_front = shot.behind = 1.5 * reach;
    for (size_t i = 0; i < std::min(shot.overrides.size(), sidecar_.labels.size()); ++i) {
      if (sidecar_.labels[i].kind == SurfaceClass::kAccessory) shot.overrides[i].hidden = true;
    }
    return shot;
  }

  std::string Doubts() const {
    std::string unknown;
    for (const Role role : kAllRoles) {
      if (IsRequired(role) && !roles_.Has(role)) absl::StrAppend(&unknown, " ", std::string(NameOf(role)));
    }
    if (unknown.empty()) return "";
    const bool any = std::ranges::any_of(kAllRoles, [&](Role role) { return roles_.Has(role); });
    return any || character_.HasSkeleton() ? "Unknown roles:" + unknown : "The model has no skeleton.";
  }

  void WriteLegend(Picture& sheet) const {
    constexpr double kSize = 1.25, kRow = 24;
    Vec2 pen{10, kViewHeight + 10};
    const auto entry = [&](const std::string& text, Ink ink, double radius) {
      DrawDot(sheet, pen + Vec2{7, 8}, radius, ink);
      DrawText(sheet, pen + Vec2{20, 0}, text, kMiddleInk, kSize);
      pen.x += TextWidth(text, kSize) + 40;
    };
    const std::vector<SurfaceLabel>& labels = sidecar_.labels;
    for (int i = 0; i < kClassKeys.size(); ++i) {
      const auto count = std::ranges::count_if(labels, [&](const SurfaceLabel& label) {
        return !label.stray && label.kind == static_cast<SurfaceClass>(i);
      });
      entry(absl::StrCat(kClassKeys[i].name, ": ", count), kClassKeys[i].ink, 8);
    }
    entry(absl::StrCat("stray: ", std::ranges::count(labels, true, &SurfaceLabel::stray),
                       "     guessed by colour: ", std::ranges::count(labels, Evidence::kColour, &SurfaceLabel::by),
                       "     Outlines and strays are not drawn."),
          kPaper, 0);
    pen = {10, pen.y + kRow};
    for (const auto& [name, ink] : {Key{"left", kLeftInk}, Key{"right", kRightInk}, Key{"no role", kSpareInk}}) {
      entry(name, ink, 4);
    }
    for (int i = 0; i < kChainKeys.size(); ++i) {
      const auto count = std::ranges::count(sidecar_.chains, static_cast<ChainClass>(i), &Chain::kind);
      entry(absl::StrCat(kChainKeys[i].name, " chains: ", count), kChainKeys[i].ink, 4);
    }
    if (!loose_.empty()) entry(absl::StrCat("not below their parent role: ", loose_.size()), kLooseInk, 4);
    DrawText(sheet, {10, pen.y + kRow}, Doubts(), kRightInk);
  }

  const Character& character_;
  const Skeleton& skeleton_;
  const Sidecar& sidecar_;
  const RoleMap& roles_;
  std::vector<Role> loose_;
  Stage stage_;  // Its surfaces are the character's.
  Shot shot_;
  std::vector<Vec3> extent_;
};

}  // namespace

Picture DrawRigSheet(const Scene& scene, const Character& character, const Sidecar& sidecar) {
  return RigSheet(scene, character, sidecar).Draw();
}

}  // namespace vix::rig
