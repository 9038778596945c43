#include "worker/jobs/rig/sidecar_json.h"

#include <nlohmann/json.hpp>

#include "kernel/scene/decompose.h"
#include "worker/jobs/report_numbers.h"

namespace vix::rig {
namespace {

using Json = nlohmann::ordered_json;

Json DirectionJson(const Vec3& v) {
  const Vec3 unit = Normalized(v);
  const auto digits = [](double x) { return 0 + std::round(x * 1e6) / 1e6; };
  return {digits(unit.x), digits(unit.y), digits(unit.z)};
}

Json LengthOrNull(const std::optional<double>& length) { return length ? Json(Significant(*length)) : Json(); }

Json BySide(const std::array<std::optional<double>, 2>& lengths) {
  return {{"left", LengthOrNull(lengths[0])}, {"right", LengthOrNull(lengths[1])}};
}

// One line for each entry of each section, so that a person can read, edit and compare it.
std::string Print(const Json& root) {
  const auto dump = [](const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); };
  std::string text;
  for (const auto& [key, section] : root.items()) {
    text += (text.empty() ? "{\n  " : ",\n  ") + dump(key) + ": ";
    if (!section.is_structured() || section.empty()) {
      text += dump(section);
      continue;
    }
    const char* before = section.is_array() ? "[\n    " : "{\n    ";
    for (const auto& [name, entry] : section.items()) {
      text += std::exchange(before, ",\n    ") + (section.is_array() ? "" : dump(name) + ": ") + dump(entry);
    }
    text += section.is_array() ? "\n  ]" : "\n  }";
  }
  return text + "\n}\n";
}

class Writer {
 public:
  Writer(const Scene& scene, const Survey& survey)
      : scene_(scene), character_(survey.character), sidecar_(survey.sidecar) {}

  Json Units() const {
    const double metres = MetresPerUnit(sidecar_.roles.Has(Role::kHips) ? sidecar_.proportions.height.value_or(1) : 1);
    return {{"metres_per_unit", metres}, {"by", metres == 1 ? "format" : "shape"}};
  }

  Json Roles() const {
    Json all = Json::object();
    for (const Role role : kAllRoles) {
      const int node = sidecar_.roles[role];
      if (node == kNone) continue;
      all[std::string(NameOf(role))] = {{"bone", Name(node)},
                                        {"node", node},
                                        {"by", WordFor(sidecar_.roles.By(role))},
                                        {"path", Path(node)},
                                        {"position", Significant(skeleton_.At(node))},
                                        {"axes", Axes(role)}};
    }
    return all;
  }

  Json Surfaces(const SurfaceStyles& styles) const {
    Json all = Json::array();
    for (size_t i = 0; i < sidecar_.labels.size(); ++i) {
      const SurfaceLabel& label = sidecar_.labels[i];
      if (label.stray) continue;
      const SurfaceStyle& style = styles[static_cast<int>(label.kind)];
      all.emplace_back(Place(character_.surfaces[i]))
          .update({{"class", WordFor(label.kind)},
                   {"by", WordFor(label.by)},
                   {"guess", label.by == Evidence::kColour},
                   {"outline_mm", style.outline_mm},
                   {"shading", style.shading}});
    }
    return all;
  }

  Json Skipped() const {
    Json all = Json::array();
    for (size_t i = 0; i < sidecar_.labels.size(); ++i) {
      if (!sidecar_.labels[i].stray) continue;
      all.emplace_back(Place(character_.surfaces[i]))["by"] =
          sidecar_.labels[i].by == Evidence::kUser ? "user" : "bones";
    }
    return all;
  }

  Json Chains() const {
    Json all = Json::array();
    for (const Chain& chain : sidecar_.chains) {
      Json bones = Json::array();
      for (const int node : chain.nodes) bones.push_back(Name(node));
      all.push_back({{"class", WordFor(chain.kind)},
                     {"bones", bones},
                     {"nodes", chain.nodes},
                     {"grown", chain.grown},
                     {"by", WordFor(chain.by)}});
    }
    return all;
  }

  Json Twists(std::span<const TwistEntry> twists) const {
    Json all = Json::array();
    for (const TwistEntry& twist : twists) {
      all.push_back({{"bone", Name(twist.node)},
                     {"node", twist.node},
                     {"source", Name(twist.source)},
                     {"source_node", twist.source},
                     {"share", Rounded(twist.share)}});
    }
    return all;
  }

  Json FacingJson() const {
    const Facing& facing = sidecar_.facing;
    const bool known = facing.by != Evidence::kUnknown;
    return {{"forward", known ? Json(WordForAxis(facing.forward)) : Json()},
            {"up", known ? Json(WordForAxis(facing.up)) : Json()},
            {"by", WordFor(facing.by)}};
  }

  Json Measurements() const {
    const Proportions& sizes = sidecar_.proportions;
    return {{"height", LengthOrNull(sizes.height)},
            {"shoulder_width", LengthOrNull(sizes.shoulder_width)},
            {"arm_reach", BySide(sizes.arm_reach)},
            {"leg_length", BySide(sizes.leg_length)},
            {"by", "shape"}};
  }

  Json Hand(Side side) const {
    const std::optional<HandAxes>& hand = sidecar_.proportions.hands[static_cast<int>(side)];
    if (!hand) return nullptr;
    const int node = sidecar_.roles[OnSide(Role::kLeftHand, side)];
    return {{"curl_axis", LocalHinge(node, hand->curl)},
            {"palm", Local(node, hand->palm)},
            {"thumb_normal", LocalHinge(node, hand->thumb_normal)},
            {"by", "shape"}};
  }

  Json Unknown() const {
    Json roles = Json::array(), surfaces = Json::array(), measurements = Json::array();
    for (const Role role : kAllRoles) {
      if (!sidecar_.roles.Has(role)) roles.push_back(NameOf(role));
    }
    for (size_t i = 0; i < sidecar_.labels.size(); ++i) {
      const SurfaceLabel& label = sidecar_.labels[i];
      if (!label.stray && label.kind == SurfaceClass::kUnknown) surfaces.push_back(Place(character_.surfaces[i]));
    }
    const Proportions& sizes = sidecar_.proportions;
    for (const auto& [name, known] : {std::pair{"facing", sidecar_.facing.by != Evidence::kUnknown},
                                      {"height", sizes.height.has_value()},
                                      {"shoulder_width", sizes.shoulder_width.has_value()},
                                      {"arm_reach", sizes.arm_reach[0] && sizes.arm_reach[1]},
                                      {"leg_length", sizes.leg_length[0] && sizes.leg_length[1]},
                                      {"hands", sizes.hands[0] && sizes.hands[1]}}) {
      if (!known) measurements.push_back(name);
    }
    return {{"roles", roles}, {"surfaces", surfaces}, {"measurements", measurements}};
  }

 private:
  const std::string& Name(int node) const { return scene_.nodes[node].name; }

  // A list, as a name may hold any character.
  Json Path(int node) const {
    std::vector<std::string> names;
    for (; node != kNone; node = skeleton_.parents[node]) names.push_back(Name(node));
    std::ranges::reverse(names);
    return names;
  }

  Json Place(const Surface& surface) const {
    return {{"mesh", scene_.meshes[surface.mesh].name},
            {"primitive", surface.primitive},
            {"material", surface.material == kNone ? "" : scene_.materials[surface.material].name},
            {"node", surface.node}};
  }

  Json Local(int node, const Vec3& direction) const {
    return DirectionJson(InverseOrIdentity(skeleton_.world[node]).Direction(direction));
  }

  // A mirror reverses the sense of a turn.
  Json LocalHinge(int node, const Vec3& axis) const {
    return Local(node, skeleton_.world[node].Mirrors() ? -axis : axis);
  }

  Json Axes(Role role) const {
    const int node = sidecar_.roles[role];
    Json axes = {{"along", Local(node, BoneDirection(character_, sidecar_.roles, role))},
                 {"forward", Local(node, body_.forward)},
                 {"up", Local(node, body_.up)}};
    const std::optional<Side> side = SideOf(role);
    if (!side || OnSide(role, Side::kLeft) < Role::kLeftThumbMetacarpal) return axes;
    if (const std::optional<HandAxes>& hand = sidecar_.proportions.hands[static_cast<int>(*side)]) {
      axes["curl"] =
          LocalHinge(node, OnSide(role, Side::kLeft) <= Role::kLeftThumbDistal ? hand->thumb_curl : hand->curl);
    }
    return axes;
  }

  const Scene& scene_;
  const Character& character_;
  const Sidecar& sidecar_;
  const Skeleton& skeleton_ = character_.skeleton;
  BodyAxes body_ = MeasureAxes(skeleton_, sidecar_.roles);
};

Json StylesJson(const SurfaceStyles& styles) {
  Json all;
  for (size_t i = 0; i < styles.size(); ++i) {
    all[std::string(kSurfaceWords[i])] = {
        {"outline_mm", styles[i].outline_mm}, {"shading", styles[i].shading}, {"shadow_edge", styles[i].shadow_edge}};
  }
  return all;
}

}  // namespace

std::string SidecarJson(const Scene& scene, const Survey& survey, const SurfaceStyles& styles,
                        std::span<const TwistEntry> twists) {
  const Writer writer(scene, survey);
  return Print({{"version", kSidecarVersion},
                {"units", writer.Units()},
                {"facing", writer.FacingJson()},
                {"measurements", writer.Measurements()},
                {"hands", {{"left", writer.Hand(Side::kLeft)}, {"right", writer.Hand(Side::kRight)}}},
                {"roles", writer.Roles()},
                {"surfaces", writer.Surfaces(styles)},
                {"skipped", writer.Skipped()},
                {"styles", StylesJson(styles)},
                {"chains", writer.Chains()},
                {"twists", writer.Twists(twists)},
                {"unknown", writer.Unknown()}});
}

}  // namespace vix::rig
