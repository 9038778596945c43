#include "kernel/preview/camera.h"

#include "kernel/base/portable_math.h"

namespace vix {

Camera Frame(std::span<const Vec3> points, const Viewpoint& viewpoint, int width, int height) {
  constexpr double kFilled = 0.92;
  const double azimuth = Radians(viewpoint.azimuth), elevation = Radians(viewpoint.elevation);
  Camera camera{.right = {Cos(azimuth), 0, -Sin(azimuth)},
                .back = {Sin(azimuth) * Cos(elevation), Sin(elevation), Cos(azimuth) * Cos(elevation)},
                .width = width,
                .height = height};
  camera.up = Cross(camera.back, camera.right);

  Box seen;
  for (const Vec3& point : points) seen.Add({Dot(point, camera.right), Dot(point, camera.up), Dot(point, camera.back)});
  if (seen.Empty()) return camera;
  const Vec3 centre = seen.Centre(), size = seen.high - seen.low;
  camera.target = centre.x * camera.right + centre.y * camera.up + centre.z * camera.back;
  if (const double needed = std::max(size.x / width, size.y / height); needed > 0) camera.pixel_size = needed / kFilled;
  return camera;
}

}  // namespace vix
