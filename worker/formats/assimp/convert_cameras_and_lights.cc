// As glTF's cameras and KHR_lights_punctual, which both look along -z with +y up.
#include <algorithm>

#include <nlohmann/json.hpp>

#include "kernel/base/portable_math.h"
#include "kernel/scene/quaternion.h"
#include "worker/formats/assimp/conversion.h"
#include "worker/formats/assimp/json_annex.h"

namespace vix {
namespace {

constexpr double kLeastAngle = 1e-3;

double Positive(double number, double fallback) { return InRange(number) && number > 0 ? number : fallback; }

// The node itself if it looks that way and is free, and else a new child of it. The vectors are in the file's frame.
int Mount(Conversion& conversion, int node, const Vec3& position, const Vec3& forward, const Vec3& up, bool free) {
  const Similarity& change = conversion.change;
  const auto turned = [&](const Vec3& v) { return InRange(v) ? Normalized(change.turn.Direction(v)) : Vec3(); };
  const Vec3 z = turned(forward) == Vec3() ? Vec3{0, 0, 1} : -turned(forward);
  Vec3 x = Normalized(Cross(turned(up) == Vec3() ? Vec3{0, 1, 0} : turned(up), z));
  if (x == Vec3()) x = Perpendicular(z);
  const TransformParts parts{InRange(position) ? change.Direction(position) : Vec3(), TurnTo(x, Cross(z, x), z)};
  if (free && parts == TransformParts()) return node;
  const int child = conversion.AddChild(node, "_aim");
  conversion.scene.nodes[child].SetParts(parts);
  return child;
}

nlohmann::json CameraJson(const aiCamera& camera, double metres) {
  constexpr double kUsualView = kPi / 4, kUsualNear = 0.01;
  const double aspect = Positive(camera.mAspect, 0), near = Positive(metres * camera.mClipPlaneNear, kUsualNear);
  const double half = std::clamp(Positive(camera.mHorizontalFOV, kUsualView), kLeastAngle, kPi - kLeastAngle) / 2;
  nlohmann::json lens = {{"yfov", 2 * Atan2(Sin(half), Positive(aspect, 1) * Cos(half))}, {"znear", near}};
  if (aspect > 0) lens["aspectRatio"] = aspect;
  if (const double far = Positive(metres * camera.mClipPlaneFar, 0); far > near) lens["zfar"] = far;
  return {{"name", camera.mName.C_Str()}, {"type", "perspective"}, {"perspective", lens}};
}

nlohmann::json LightJson(const aiLight& light) {
  const Vec3 colour{Positive(light.mColorDiffuse.r, 0), Positive(light.mColorDiffuse.g, 0),
                    Positive(light.mColorDiffuse.b, 0)};
  const double intensity = std::max({colour.x, colour.y, colour.z});
  nlohmann::json json = {{"name", light.mName.C_Str()}, {"intensity", intensity}};
  if (intensity > 0) json["color"] = {colour.x / intensity, colour.y / intensity, colour.z / intensity};
  json["type"] = light.mType == aiLightSource_POINT  ? "point"
                 : light.mType == aiLightSource_SPOT ? "spot"
                                                     : "directional";
  if (light.mType == aiLightSource_SPOT) {
    // assimp's angles are across the cone, and glTF's from its axis.
    const double outer = std::clamp(Positive(light.mAngleOuterCone, kPi / 2) / 2, kLeastAngle, kPi / 2 - kLeastAngle);
    json["spot"] = {{"innerConeAngle", std::min(Positive(light.mAngleInnerCone, 0) / 2, outer - kLeastAngle)},
                    {"outerConeAngle", outer}};
  }
  return json;
}

void ConvertCameras(Conversion& conversion, std::set<std::string>& lost) {
  nlohmann::json cameras;
  std::set<int> taken;
  for (const aiCamera* camera : std::span(conversion.source.mCameras, conversion.source.mNumCameras)) {
    const int node = conversion.NodeNamed(camera->mName);
    if (node == kNone) {
      lost.insert(camera->mName.C_Str());
      continue;
    }
    const int mount = Mount(conversion, node, FromAssimp(camera->mPosition), FromAssimp(camera->mLookAt),
                            FromAssimp(camera->mUp), taken.insert(node).second);
    SetMember(conversion.scene.nodes[mount].annex, "camera", cameras.size());
    cameras.push_back(CameraJson(*camera, conversion.metres_per_unit));
  }
  if (!cameras.empty()) SetMember(conversion.scene.annex, "cameras", cameras);
}

void ConvertLights(Conversion& conversion, std::set<std::string>& lost) {
  nlohmann::json lights;
  std::set<int> taken;
  std::set<std::string> unlike;
  for (const aiLight* light : std::span(conversion.source.mLights, conversion.source.mNumLights)) {
    const int node = conversion.NodeNamed(light->mName);
    const bool point = light->mType == aiLightSource_POINT;
    if (node == kNone || (!point && light->mType != aiLightSource_SPOT && light->mType != aiLightSource_DIRECTIONAL)) {
      (node == kNone ? lost : unlike).insert(light->mName.C_Str());
      continue;
    }
    const int mount = Mount(conversion, node, FromAssimp(light->mPosition),
                            point ? Vec3() : FromAssimp(light->mDirection), {}, taken.insert(node).second);
    SetMember(conversion.scene.nodes[mount].annex, "extensions/KHR_lights_punctual/light", lights.size());
    lights.push_back(LightJson(*light));
  }
  if (!lights.empty()) SetMember(conversion.scene.annex, "extensions/KHR_lights_punctual/lights", lights);
  conversion.Warn("Ambient, area and volume lights are left out", unlike);
}

}  // namespace

void ConvertCamerasAndLights(Conversion& conversion) {
  std::set<std::string> lost;
  ConvertCameras(conversion, lost);
  ConvertLights(conversion, lost);
  conversion.Warn("Cameras and lights that have no node are left out", lost);
}

}  // namespace vix
