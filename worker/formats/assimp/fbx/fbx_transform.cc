#include "worker/formats/assimp/fbx/fbx_transform.h"

#include "kernel/base/portable_math.h"

namespace vix {
namespace {

// The axes in the order that they are applied, for each value of RotationOrder.
constexpr std::array<std::array<int, 3>, 6> kOrders = {
    {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}};
constexpr double kInheritWithoutScale = 2;

Quaternion FromEuler(const Vec3& degrees, int order = 0) {
  Quaternion turn{0, 0, 0, 1};
  for (const int axis : kOrders[order]) turn = Product(TurnAbout(axis, Radians(degrees[axis])), turn);
  return turn;
}

}  // namespace

FbxTransform::FbxTransform(const FbxObject& model)
    : rest_{model.Vector(kProperties[0]), model.Vector(kProperties[1]), RestScale(model)},
      rotation_offset_(model.Vector("RotationOffset")),
      rotation_pivot_(model.Vector("RotationPivot")),
      scaling_offset_(model.Vector("ScalingOffset")),
      scaling_pivot_(model.Vector("ScalingPivot")),
      ignores_parent_scale_(model.Number("InheritType") == kInheritWithoutScale) {
  if (model.Number("RotationActive", 1) == 0) return;
  before_ = Inverse(FromEuler(model.Vector("PostRotation")));
  after_ = FromEuler(model.Vector("PreRotation"));
  const double order = model.Number("RotationOrder");
  if (order >= 0 && order < kOrders.size()) order_ = static_cast<int>(order);
}

// T * Roff * Rp * Rpre * R * Rpost^-1 * Rp^-1 * Soff * Sp * S * Sp^-1, as the FBX SDK's manual gives it.
TransformParts FbxTransform::Parts(const Values& values, const Vec3& parent_scale) const {
  const auto& [translation, degrees, scale] = values;
  TransformParts parts{.rotation = Product(after_, Product(FromEuler(degrees, order_), before_)), .scale = scale};
  Vec3 arm = scaling_offset_ + scaling_pivot_ - rotation_pivot_;
  for (int axis = 0; axis < 3; ++axis) {
    arm[axis] -= scale[axis] * scaling_pivot_[axis];
    if (ignores_parent_scale_ && parent_scale[axis] != 0) parts.scale[axis] /= parent_scale[axis];
  }
  parts.translation =
      Transform::FromParts(translation + rotation_offset_ + rotation_pivot_, parts.rotation, {1, 1, 1}).Point(arm);
  return parts;
}

Transform GeometricTransform(const FbxObject& model) {
  return Transform::FromParts(model.Vector("GeometricTranslation"), FromEuler(model.Vector("GeometricRotation")),
                              model.Vector("GeometricScaling", {1, 1, 1}));
}

Vec3 RestScale(const FbxObject& model) { return model.Vector(FbxTransform::kProperties[2], {1, 1, 1}); }

}  // namespace vix
