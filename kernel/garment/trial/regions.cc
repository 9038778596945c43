#include "kernel/garment/trial/regions.h"

#include <algorithm>
#include <map>
#include <span>
#include <string_view>
#include <utility>

namespace vix::garment {
namespace {

struct Stretch {
  std::string_view name;
  double end = kInfinity;  // A station.
};

constexpr std::array<Stretch, 5> kTrunk = {{{"hips", 0.4}, {"waist", 1.1}, {"belly", 1.7}, {"chest", 2.3}, {"collar"}}};
constexpr std::array<Stretch, 5> kArm = {
    {{"shoulder", 0.3}, {"upper_arm", 0.8}, {"elbow", 1.2}, {"forearm", 1.7}, {"wrist"}}};
constexpr std::array<Stretch, 5> kLeg = {{{"hips", 0.25}, {"thigh", 0.75}, {"knee", 1.2}, {"shin", 1.7}, {"ankle"}}};

std::string NameAt(std::span<const Stretch> stretches, double station) {
  return std::string(std::ranges::find_if(stretches.begin(), stretches.end() - 1, [&](const Stretch& each) {
                       return station < each.end;
                     })->name);
}

// Of the nearest point on a limb's two bones.
double StationOn(const Form& form, std::array<Role, 3> roles, Side side, const Vec3& point) {
  std::pair<double, double> nearest{kInfinity, 0};
  for (const int bone : {0, 1}) {
    const Vec3 from = form.At(OnSide(roles[bone], side)), way = form.At(OnSide(roles[bone + 1], side)) - from;
    const double share = std::clamp(Dot(point - from, way) / std::max(SquaredLength(way), 1e-12), 0.0, 1.0);
    nearest = std::min(nearest, {Distance(point, from + share * way), bone + share});
  }
  return nearest.second;
}

std::string RegionAt(const Form& form, Part part, const Vec3& point) {
  using enum Role;
  for (const Side side : rig::kSides) {
    std::string name;
    if (part == OnSide(Part::kLeftHand, side)) name = "hand";
    if (part == OnSide(Part::kLeftFoot, side)) name = "foot";
    if (part == OnSide(Part::kLeftArm, side))
      name = NameAt(kArm, StationOn(form, {kLeftUpperArm, kLeftLowerArm, kLeftHand}, side, point));
    if (part == OnSide(Part::kLeftLeg, side))
      name = NameAt(kLeg, StationOn(form, {kLeftUpperLeg, kLeftLowerLeg, kLeftFoot}, side, point));
    if (!name.empty()) return name == "hips" ? name : name + (side == Side::kLeft ? "_l" : "_r");
  }
  if (part == Part::kTrunk) return NameAt(kTrunk, form.StationAtHeight(point.y));
  return part == Part::kHead ? "head" : part == Part::kNeck ? "neck" : "tail";
}

}  // namespace

BodyRegions RegionsOf(const Form& form) {
  const TriangleMesh& skin = form.skin();
  std::map<std::string, std::vector<int>> faces;
  for (int face = 0; face < skin.faces.size(); ++face) {
    const Vec3 middle = (skin.Corner(face, 0) + skin.Corner(face, 1) + skin.Corner(face, 2)) / 3;
    faces[RegionAt(form, static_cast<Part>(skin.Region(face)), middle)].push_back(form.SourceFace(face));
  }
  BodyRegions regions{.of_face = std::vector<int>(form.character().mesh.faces.size(), kNone)};
  for (const auto& [name, own] : faces) {
    for (const int face : own) regions.of_face[face] = static_cast<int>(regions.names.size());
    regions.names.push_back(name);
  }
  return regions;
}

}  // namespace vix::garment
