// A hatter's block or a shoemaker's last: a stack of convex outlines round a part of the body.
//
// An outline is kept as its support function, how far it reaches in each direction. Hulls, offsets and blends are then
// maxima, sums and means, and all of them stay convex, so nothing that is made on a block shows a toe or an ear.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "kernel/garment/layers.h"

namespace vix::garment::ends {

using Row = std::vector<Vec3>;

// Points all over the faces, no more than about `step` apart along their edges.
void Scatter(const TriangleMesh& mesh, double step, std::vector<Vec3>& points);
std::vector<Vec3> PointsOf(const Layers& under, Parts parts, double step);

// Heights are along the frame from its centre, and angles as Section::Toward has them.
class Block {
 public:
  // Round the points between two heights, which lie about `grain` apart. A level that has none takes the outline of the
  // nearest that has.
  Block(const Section& frame, std::span<const Vec3> points, double low, double high, double grain);

  double low() const { return low_; }
  double high() const { return HeightOf(static_cast<int>(levels_.size()) - 1); }

  // The other must have the same frame and heights.
  void TakeIn(const Block& other);
  // From that height down, each outline takes in those above it.
  void Hang(double from, double to = -kInfinity);
  // Fills hollows and rounds corners, over about this length and this angle. Nothing shrinks.
  void Smooth(double length, double radians);
  // Spans the hollows between two heights with straight lines, by a share of their depth.
  void Span(double from, double to, double share);
  // As by rolling a ball over it. The top rises too.
  void Grow(double distance);
  void Widen(absl::FunctionRef<double(double height)> distance);

  Vec3 Centre(double height) const;
  Vec3 PointAt(double height, double radians) const;
  // A polygon from the front, whose sides pass outside the outline. They are shorter where it turns.
  Row Round(double height, int count) const;
  double Girth(double height) const;
  // Heights from one to the other, about `spacing` apart on the surface and closer where it turns.
  std::vector<double> Heights(double from, double to, double spacing) const;

 private:
  static constexpr int kDirections = 64;
  using Outline = std::array<double, kDirections>;

  static const std::array<Vec2, kDirections>& Directions();
  static Vec2 CentreOf(const Outline& outline);
  static Vec2 Cast(const Outline& outline, Vec2 direction);
  static std::vector<Outline> Blurred(std::vector<Outline> levels, int rounds_along, int rounds_round);

  double HeightOf(int level) const { return low_ + level * step_; }
  int LevelAt(double height) const;
  Outline At(double height) const;
  Vec3 Placed(Vec2 point, double height) const;

  Section frame_;
  double low_, step_;
  std::vector<Outline> levels_;
};

}  // namespace vix::garment::ends
