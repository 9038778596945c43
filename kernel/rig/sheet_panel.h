// One view on the rig sheet, with bones drawn over it and named in its margins.
#pragma once

#include <string>
#include <vector>

#include "kernel/preview/camera.h"
#include "kernel/preview/sketch.h"

namespace vix::rig {

inline constexpr Ink kPaper = {250, 250, 248};

class SheetPanel {
 public:
  SheetPanel(Picture picture, const Camera& camera);

  Vec2 Project(const Vec3& point) const;

  void DrawBone(const Vec3& from, const Vec3& to, double width, Ink ink);
  void DrawJoint(const Vec3& at, double radius, Ink ink);
  void DrawArrow(const Vec3& from, const Vec3& to, std::string_view text, Ink ink);

  // Names a point in the left or the right margin.
  void Name(const Vec3& at, std::string text, Ink ink, bool on_right);

  // Writes the title, and the names: each as level with its point as the others allow, and tied to it by a line.
  Picture Finish(std::string_view title) &&;

 private:
  struct Callout {
    Vec2 at;
    std::string text;
    Ink ink;
  };

  void WriteMargin(std::vector<Callout>& callouts, bool on_right);

  Picture picture_;
  Camera camera_;
  std::vector<Callout> left_, right_;
};

}  // namespace vix::rig
