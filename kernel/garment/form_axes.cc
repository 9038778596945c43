// The form's axes. They run through the middle of the flesh, as bones often lie far from it.
#include <algorithm>

#include "kernel/base/portable_math.h"
#include "kernel/base/rejection.h"
#include "kernel/garment/form.h"
#include "kernel/rig/motion/t_pose.h"
#include "kernel/scene/quaternion.h"

namespace vix::garment {
namespace {

constexpr double kStep = 0.125;  // Of a station, between measured centres.

bool IsArm(Limb limb) { return limb == Limb::kLeftArm || limb == Limb::kRightArm; }
Side SideOfLimb(Limb limb) { return limb == Limb::kLeftArm || limb == Limb::kLeftLeg ? Side::kLeft : Side::kRight; }

// Fills each gap from its nearest neighbour, and evens out the result.
std::vector<Vec3> Evened(const std::vector<std::optional<Vec3>>& measured) {
  const int count = static_cast<int>(measured.size());
  std::vector<Vec3> values(count);
  for (int i = 0; i < count; ++i) {
    for (int away = count - 1; away >= 0; --away) {
      for (const int j : {i - away, i + away}) {
        if (j >= 0 && j < count) values[i] = measured[j].value_or(values[i]);
      }
    }
  }
  for (int round = 0; round < 4; ++round) {
    const std::vector<Vec3> before = values;
    for (int i = 0; i < count; ++i)
      values[i] = 0.25 * (before[std::max(i - 1, 0)] + 2 * before[i] + before[std::min(i + 1, count - 1)]);
  }
  return values;
}

template <typename Values>
auto Interpolated(const Values& values, double index) {
  const int low = std::clamp(static_cast<int>(std::floor(index)), 0, static_cast<int>(values.size()) - 2);
  return values[low] + (index - low) * (values[low + 1] - values[low]);
}

}  // namespace

Part PartOf(Limb limb) {
  return limb == Limb::kTrunk ? Part::kTrunk : OnSide(IsArm(limb) ? Part::kLeftArm : Part::kLeftLeg, SideOfLimb(limb));
}

Vec3 Section::Toward(double radians) const { return Cos(radians) * front + Sin(radians) * side; }

Box SliceBounds(const TriangleMesh& mesh, Parts parts, const Section& section) {
  Box bounds;
  for (int face = 0; face < mesh.faces.size(); ++face) {
    if (!parts.Has(static_cast<Part>(mesh.Region(face)))) continue;
    for (const int corner : {0, 1, 2}) {
      const Vec3 a = mesh.Corner(face, corner) - section.centre,
                 b = mesh.Corner(face, (corner + 1) % 3) - section.centre;
      const double over_a = Dot(a, section.along), over_b = Dot(b, section.along);
      if ((over_a < 0) == (over_b < 0)) continue;
      const Vec3 crossing = Lerp(a, b, over_a / (over_a - over_b));
      bounds.Add({Dot(crossing, section.side), Dot(crossing, section.front), 0});
    }
  }
  return bounds;
}

std::array<Vec3, 3> Form::JointsOf(Limb limb) const {
  using enum Role;
  const auto at = [&](Role arm, Role leg) { return At(OnSide(IsArm(limb) ? arm : leg, SideOfLimb(limb))); };
  return {at(kLeftUpperArm, kLeftUpperLeg), at(kLeftLowerArm, kLeftLowerLeg), at(kLeftHand, kLeftFoot)};
}

double Form::HeightAt(double station) const { return Interpolated(levels_, station + 2); }

double Form::StationAtHeight(double y) const {
  const auto low = std::upper_bound(levels_.begin() + 1, levels_.end() - 1, y) - 1;
  return static_cast<double>(low - levels_.begin()) - 2 + (y - low[0]) / (low[1] - low[0]);
}

// Sections fan out round the middle joint, so that they don't cross on its inner side.
Section Form::BoneSection(Limb limb, double station) const {
  if (limb == Limb::kTrunk) return {{0, HeightAt(station), 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 0}};
  constexpr double kFan = 0.4;
  const std::array<Vec3, 3> joints = JointsOf(limb);
  const Vec3 upper = Normalized(joints[1] - joints[0]), lower = Normalized(joints[2] - joints[1]);
  Section section{.centre = Interpolated(joints, station),
                  .along = Normalized(Lerp(upper, lower, std::clamp(0.5 + (station - 1) / (2 * kFan), 0.0, 1.0)))};
  section.front = Turned(TurnBetween(upper, section.along), Normalized(Rejected({0, 0, 1}, upper)));
  section.side = (SideOfLimb(limb) == Side::kLeft ? 1 : -1) * Cross(section.front, section.along);
  return section;
}

void Form::MeasureTrunk() {
  using enum Role;
  const auto level = [&](Role left) { return 0.5 * (At(left).y + At(OnSide(left, Side::kRight)).y); };
  const double hips = level(kLeftUpperLeg), shoulders = level(kLeftUpperArm), head = At(kHead).y;
  // Rigs put the neck's joint anywhere from between the shoulders to under the jaw.
  const double neck = std::clamp(sidecar_->roles.Has(kNeck) ? At(kNeck).y : shoulders,
                                 shoulders + 0.1 * (shoulders - hips), shoulders + 0.22 * std::abs(shoulders - hips));
  levels_ = {level(kLeftFoot),
             level(kLeftLowerLeg),
             hips,
             hips + 0.3 * (neck - hips),
             hips + 0.68 * (neck - hips),
             neck,
             head,
             skin_.Bounds().high.y};
  for (size_t i = 1; i < levels_.size(); ++i) levels_[i] = std::max(levels_[i], levels_[i - 1] + 0.01 * height_);

  Axis& axis = axes_[static_cast<int>(Limb::kTrunk)] = {.first = -2, .step = kStep};
  std::vector<std::optional<Vec3>> centres;
  for (int i = 0; i <= 7 / kStep; ++i) {
    const double station = axis.first + i * kStep;
    const Parts parts = station < 0.5 ? Parts{Part::kTrunk, Part::kLeftLeg, Part::kRightLeg}
                                      : Parts{Part::kTrunk, Part::kNeck, Part::kHead};
    const Box slice = SliceBounds(skin_, parts, BoneSection(Limb::kTrunk, station));
    centres.push_back(slice.Empty() ? std::nullopt : std::optional(Vec3{slice.Centre().x, 0, slice.Centre().y}));
  }
  axis.offsets = Evened(centres);
}

void Form::MeasureLimb(Limb limb) {
  constexpr double kClearOfTrunk = 0.3;  // Nearer to its root, a section runs into the trunk.
  Axis& axis = axes_[static_cast<int>(limb)] = {.first = 0, .step = kStep};
  std::vector<std::optional<Vec3>> offsets;
  for (int i = 0; i <= 2 / kStep; ++i) {
    const Section section = BoneSection(limb, i * kStep);
    const Box slice = i * kStep < kClearOfTrunk ? Box() : SliceBounds(skin_, {PartOf(limb)}, section);
    offsets.push_back(slice.Empty()
                          ? std::nullopt
                          : std::optional(slice.Centre().x * section.side + slice.Centre().y * section.front));
  }
  axis.offsets = Evened(offsets);
}

Section Form::SectionAt(Limb limb, double station) const {
  const Axis& axis = axes_[static_cast<int>(limb)];
  Section section = BoneSection(limb, station);
  const double index =
      std::clamp((station - axis.first) / axis.step, 0.0, static_cast<double>(axis.offsets.size() - 1));
  section.centre += Rejected(Interpolated(axis.offsets, index), section.along);
  return section;
}

double Form::Length(Limb limb, double from, double to) const {
  if (limb == Limb::kTrunk) return std::abs(HeightAt(to) - HeightAt(from));
  const std::array<Vec3, 3> joints = JointsOf(limb);
  const std::array<double, 3> runs = {0, Distance(joints[0], joints[1]),
                                      Distance(joints[0], joints[1]) + Distance(joints[1], joints[2])};
  return std::abs(Interpolated(runs, to) - Interpolated(runs, from));
}

}  // namespace vix::garment
