#include "kernel/uv/pack/press.h"

#include <algorithm>
#include <cmath>

#include "kernel/uv/pack/plane.h"

namespace vix::packer {

Press::Press(const Puzzle& puzzle, std::span<const Rim> rims, const Arrangement& start, int64_t most_steps)
    : puzzle_(puzzle), rims_(rims), start_(start), most_steps_(most_steps) {
  for (int f = 0; f < start.poses.size(); ++f) {
    levers_.push_back(std::max(start.scale * puzzle.figures[f].radius, puzzle.gap));
    growth_lever_ += Square(levers_.back());
    const int first = static_cast<int>(points_.size());
    for (const RimCorner& corner : rims[f]) points_.push_back({f, first + corner.next, corner.slack, corner.slack});
  }
  for (const RimPoint& point : points_) {
    points_[point.next].corner_slack = std::max(points_[point.next].corner_slack, point.edge_slack);
  }
  growth_lever_ = std::sqrt(growth_lever_);
  positions_.resize(points_.size());
  listed_at_.resize(points_.size());
}

void Press::Set(double skin, std::optional<double> depth) {
  skin_ = skin;
  depth_ = depth;
  leeway_ = 0;
}

double Press::ScaleAt(std::span<const double> unknowns) const {
  return start_.scale * (1 + unknowns.back() / growth_lever_);
}

// The turn is given by the tangent of half its angle, which needs no sine.
Pose Press::PoseAt(std::span<const double> unknowns, size_t figure) const {
  const Pose& start = start_.poses[figure];
  const double tangent = unknowns[3 * figure + 2] / (2 * levers_[figure]);
  return {Turn(Vec2{1 - Square(tangent), 2 * tangent} / (1 + Square(tangent)), start.axis),
          start.centre + Vec2{unknowns[3 * figure], unknowns[3 * figure + 1]}};
}

Arrangement Press::ArrangementAt(std::span<const double> unknowns) const {
  Arrangement arrangement{.scale = ScaleAt(unknowns)};
  for (size_t f = 0; f < levers_.size(); ++f) arrangement.poses.push_back(PoseAt(unknowns, f));
  return arrangement;
}

double Press::Travel(std::span<const double> change) const {
  const double growth = std::abs(change.back()) / growth_lever_, size = std::max(1.0, scale_ / start_.scale) + growth;
  double most = 0;
  for (size_t f = 0; f < levers_.size(); ++f) {
    most = std::max(most, Length(Vec2{change[3 * f], change[3 * f + 1]}) + size * std::abs(change[3 * f + 2]) +
                              growth * levers_[f]);
  }
  return most;
}

// Gives the furthest that a point has strayed since the contacts were found.
double Press::MovePoints(std::span<const double> unknowns) {
  scale_ = ScaleAt(unknowns);
  double strayed = 0;
  for (size_t f = 0, i = 0; f < levers_.size(); ++f) {
    const Pose pose = PoseAt(unknowns, f);
    const Vec2 axis = scale_ * pose.axis;
    for (const RimCorner& corner : rims_[f]) {
      positions_[i] = pose.centre + Turn(axis, corner.point);
      strayed = std::max(strayed, SquaredLength(positions_[i] - listed_at_[i]));
      ++i;
    }
  }
  return std::sqrt(strayed);
}

void Press::PressTogether(Reading& reading) {
  // A wedge can press a skin flat, and steps shrink with the distance left. So this last part resists without bound.
  const double core = (puzzle_.gap + skin_) / 4;
  for (const Contact& contact : contacts_) {
    const Vec2 a = positions_[contact.from], edge = positions_[contact.to] - a, to = positions_[contact.corner] - a;
    const double along = std::min(std::max(Dot(edge, to) / (SquaredLength(edge) + 1e-300), 0.0), 1.0);
    const Vec2 apart = to - along * edge;
    const double reach = puzzle_.gap + skin_ + scale_ * contact.slack;
    if (SquaredLength(apart) >= Square(reach)) continue;
    const double distance = Length(apart), depth = reach - distance;
    reading.energy += Square(depth);
    reading.nearest = std::min(reading.nearest, distance);
    reading.clearance = std::min(reading.clearance, skin_ - depth);
    if (distance == 0) continue;
    double force = 2 * depth;
    if (distance < core) {
      reading.energy += core * Square(core - distance) / distance;
      force += core * (Square(core / distance) - 1);
    }
    const Vec2 push = (force / distance) * apart;
    slopes_[contact.corner] -= push;
    slopes_[contact.from] += (1 - along) * push;
    slopes_[contact.to] += along * push;
    slack_slope_ += 2 * depth * contact.slack;
  }
}

void Press::PressOnWalls(Reading& reading) {
  for (size_t i = 0; i < points_.size(); ++i) {
    const double reach = puzzle_.gap / 2 + skin_ + scale_ * points_[i].corner_slack;
    for (int axis = 0; axis < 2; ++axis) {
      const double offset = positions_[i][axis] - 0.5, depth = std::abs(offset) + reach - 0.5;
      if (depth <= 0) continue;
      reading.energy += Square(depth);
      reading.clearance = std::min(reading.clearance, skin_ - depth);
      slopes_[i][axis] += std::copysign(2 * depth, offset);
      slack_slope_ += 2 * depth * points_[i].corner_slack;
    }
  }
}

// From the slopes by positions to those by unknowns.
void Press::Gather(std::span<const double> unknowns, std::vector<double>& gradient) const {
  gradient.assign(size(), 0);
  double by_scale = slack_slope_;
  for (size_t f = 0, i = 0; f < levers_.size(); ++f) {
    const Vec2 centre = start_.poses[f].centre + Vec2{unknowns[3 * f], unknowns[3 * f + 1]};
    Vec2 force;
    double torque = 0, swelling = 0;
    for (const size_t end = i + rims_[f].size(); i < end; ++i) {
      force += slopes_[i];
      torque += Cross(positions_[i] - centre, slopes_[i]);
      swelling += Dot(positions_[i] - centre, slopes_[i]);
    }
    by_scale += swelling / scale_;
    gradient[3 * f] = force.x;
    gradient[3 * f + 1] = force.y;
    if (puzzle_.turning != Turning::kAny) continue;
    gradient[3 * f + 2] = torque / (levers_[f] * (1 + Square(unknowns[3 * f + 2] / (2 * levers_[f]))));
  }
  if (depth_) gradient.back() = (by_scale * start_.scale - 2 * *depth_) / growth_lever_;
}

std::optional<Press::Reading> Press::Evaluate(std::span<const double> unknowns, std::vector<double>& gradient) {
  if (MovePoints(unknowns) >= leeway_) {
    leeway_ = std::max(skin_, 0.001);
    listed_at_ = positions_;
    // The slack grows with the scale, but by far less than the points move.
    const double range = puzzle_.gap + skin_ + 2.2 * leeway_;
    if (!FindContacts(points_, positions_, scale_, range, contacts_, steps_, most_steps_)) return std::nullopt;
  }
  steps_ += static_cast<int64_t>(points_.size() + contacts_.size() / 2 + 2 * size());
  if (steps_ > most_steps_) return std::nullopt;
  Reading reading{.energy = -2 * depth_.value_or(0) * unknowns.back() / growth_lever_,
                  .nearest = puzzle_.gap + skin_,
                  .clearance = skin_,
                  .scale = scale_};
  slopes_.assign(points_.size(), {});
  slack_slope_ = 0;
  PressTogether(reading);
  PressOnWalls(reading);
  Gather(unknowns, gradient);
  return reading;
}

}  // namespace vix::packer
