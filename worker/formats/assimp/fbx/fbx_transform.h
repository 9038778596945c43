#pragma once

#include <array>

#include "kernel/scene/quaternion.h"
#include "kernel/scene/transform.h"
#include "worker/formats/assimp/fbx/fbx_document.h"

namespace vix {

// A model's transform, which FBX spreads over pivots, offsets and three rotations. They always come to one
// translation, one rotation and one scale.
class FbxTransform {
 public:
  // The properties that clips drive.
  static constexpr std::array<std::string_view, 3> kProperties = {"Lcl Translation", "Lcl Rotation", "Lcl Scaling"};
  using Values = std::array<Vec3, 3>;

  explicit FbxTransform(const FbxObject& model);

  const Values& Rest() const { return rest_; }
  // Maya's joints do not take on their parent's scale, though it moves them.
  bool IgnoresParentScale() const { return ignores_parent_scale_; }
  bool HasPivots() const { return rotation_pivot_ != Vec3() || scaling_pivot_ != Vec3() || scaling_offset_ != Vec3(); }

  TransformParts Parts(const Values& values, const Vec3& parent_scale) const;

 private:
  Values rest_;
  Vec3 rotation_offset_, rotation_pivot_, scaling_offset_, scaling_pivot_;
  Quaternion before_{0, 0, 0, 1}, after_{0, 0, 0, 1};
  int order_ = 0;
  bool ignores_parent_scale_;
};

// What moves the model's own mesh and not its children.
Transform GeometricTransform(const FbxObject& model);

Vec3 RestScale(const FbxObject& model);

}  // namespace vix
