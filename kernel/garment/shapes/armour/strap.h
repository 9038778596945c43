// Leather that is drawn tight round the body in one plane, and what is fixed to it.
#pragma once

#include <vector>

#include "kernel/garment/loft.h"
#include "kernel/garment/shapes/armour/placing.h"
#include "kernel/garment/workbench.h"

namespace vix::garment::armour {

inline constexpr Vec3 kBrass = {0.62, 0.42, 0.12};

// The way that a strap takes over some parts of the layers. A run is a length along it from the section's front.
class Girth {
 public:
  Girth(const Form& form, const Layers& under, Part part, Parts parts, const Section& section, double width);

  // `across` is from its middle along the section's axis, and `lift` is outward from what it lies on.
  Vec3 At(double run, double across, double lift) const;
  double RunAt(double radians) const;
  double length() const { return runs_.back(); }
  double width() const { return width_; }
  Part part() const { return part_; }
  Parts parts() const { return parts_; }
  const Layers& under() const { return under_; }
  const Vec3& centre() const { return centre_; }

 private:
  double AngleAt(double run) const;

  Layers under_;
  Part part_;
  Parts parts_;
  Vec3 centre_;
  double width_;
  std::vector<Ring> edges_;
  std::vector<double> runs_;  // At each ray, and at the first again.
};

// All the way round.
Panel Loop(const Girth& girth, const Look& look, double spacing);

// From one run to a greater.
Panel Strap(const Girth& girth, double from, double to, const Look& look, double spacing);

// A frame and its tongue, `size` long, on a strap whose face is at `lift`.
void AddBuckle(const Girth& girth, double run, double lift, double size, const Vec3& colour, Workbench& bench);

// The strap's free end, which lies on it from the buckle at `run` toward greater runs, through a keeper.
void AddTail(const Girth& girth, double run, double length, const Look& look, Workbench& bench);

// A bag with a flap and a stud, on a level strap.
void AddPouch(const Girth& girth, double run, double size, const Look& look, const Vec3& stud, Workbench& bench);

// From one angle to a greater, with a small buckle. It holds a plate, and later layers don't rise for it.
void AddBuckledStrap(const Girth& girth, double from, double to, double buckle, const Look& look, Workbench& bench);

// Over each shoulder, from that station on the chest to the same on the back.
void AddShoulderStraps(double station, const Look& look, Workbench& bench);

}  // namespace vix::garment::armour
