// The outline of the neck and trunk in one half-plane about the neck's axis.
//
// Parallel rays leave the axis upward and outward. At that slant they meet the neck's wall, the top of a shoulder and
// the chest all squarely enough, so the outermost layer of skin or clothing is a height field along them.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "kernel/fit/necklace/bust.h"

namespace vix::fit::necklace {

enum class Layering : uint8_t {
  kOver,   // The outermost layer.
  kUnder,  // The first that has room above it: inside a high collar or a hood.
};

// Points in the half-plane are (distance from the axis, height above the neck's joint). Rays are cast when needed.
class Profile {
 public:
  // `azimuth` is 0 straight ahead. The outline stands `clearance` off the body.
  Profile(const Bust& bust, double azimuth, double clearance, Layering layering);

  Vec3 InWorld(Vec2 point) const;
  Vec2 InPlane(const Vec3& point) const;
  Vec3 RayDirection() const;

  // Where the neck meets the trunk: the outline's deepest corner. None if no ray meets anything.
  std::optional<Vec2> Nook();

  // The outline's outermost point at this height, or else the nearest to it.
  std::optional<Vec2> AtHeight(double height);

  // The point itself if it is outside the outline and below the head, or else a point near it that is.
  Vec2 Outside(Vec2 point);

  // Keeps points below this one from now on, if it is in the head. Says whether it was.
  bool DuckHead(Vec2 point);

 private:
  std::optional<double> Reach(int row);
  std::optional<double> Cast(int row) const;
  Vec2 PointAt(double row, double reach) const;
  double RowOf(Vec2 point) const;

  const Bust& bust_;
  Layering layering_;
  Vec3 outward_;
  double clearance_, spacing_;
  int top_row_;
  std::vector<bool> cast_;
  std::vector<std::optional<double>> reaches_;
};

}  // namespace vix::fit::necklace
