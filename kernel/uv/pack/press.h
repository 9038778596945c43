// The figures as rigid bodies in soft skins, which swell against each other and the tile's walls.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "kernel/uv/pack/arrangement.h"
#include "kernel/uv/pack/contacts.h"

namespace vix::packer {

// An energy over every pose and the scale. Its unknowns are 0 at the start, and each is about a distance moved: x, y
// and turn for each figure, and then the growth of all.
class Press {
 public:
  struct Reading {
    double energy = 0;
    double nearest = 0;    // No two rims are nearer than this.
    double clearance = 0;  // The least gap, less the one required: the arrangement is sound from 0 up.
    double scale = 0;
  };

  // Moves the figures that `start` has poses for.
  Press(const Puzzle& puzzle, std::span<const Rim> rims, const Arrangement& start, int64_t most_steps);

  // A contact costs the square of its depth in the skin. Growth goes on until a chain of contacts from wall to wall is
  // about `depth` deep. With no depth given, the scale is fixed.
  void Set(double skin, std::optional<double> depth);

  // Nothing, once the steps have run out.
  std::optional<Reading> Evaluate(std::span<const double> unknowns, std::vector<double>& gradient);

  // No point moves further than this when the unknowns change by `change`.
  double Travel(std::span<const double> change) const;

  Arrangement ArrangementAt(std::span<const double> unknowns) const;

  size_t size() const { return 3 * start_.poses.size() + 1; }
  int64_t steps() const { return steps_; }

 private:
  double ScaleAt(std::span<const double> unknowns) const;
  Pose PoseAt(std::span<const double> unknowns, size_t figure) const;
  double MovePoints(std::span<const double> unknowns);
  void PressTogether(Reading& reading);
  void PressOnWalls(Reading& reading);
  void Gather(std::span<const double> unknowns, std::vector<double>& gradient) const;

  const Puzzle& puzzle_;
  std::span<const Rim> rims_;
  Arrangement start_;
  std::vector<double> levers_;  // Each figure's radius in the tile.
  double growth_lever_ = 0;
  double skin_ = 0;
  std::optional<double> depth_;

  std::vector<RimPoint> points_;
  std::vector<Vec2> positions_;
  std::vector<Vec2> slopes_;            // Of the energy, by each position.
  double scale_ = 0, slack_slope_ = 0;  // The slope by the scale, through the slack alone.
  std::vector<Vec2> listed_at_;         // The positions when the contacts were found.
  std::vector<Contact> contacts_;
  double leeway_ = 0;  // How far a point may stray from there before the contacts are stale.
  int64_t steps_ = 0, most_steps_;
};

}  // namespace vix::packer
