// The smooth surface that plates are beaten over. It has the large forms of what lies under it, and none of the small.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "kernel/garment/layers.h"
#include "kernel/garment/shapes/armour/envelope.h"

namespace vix::garment::armour {

// A place on a mandrel: an angle as Section::Toward takes it, and metres along the axis.
struct Spot {
  double angle = 0, along = 0;
};

// A straight axis with rays round it. Below `dome`, they fan out over its end.
struct Mandrel {
  Section base;
  double radius = 0;  // Roughly that of the plate.
  double dome = -kInfinity;

  Vec3 Origin(const Spot& spot) const;
  Vec3 Direction(const Spot& spot) const;
};

// From the middle of the flesh at one station toward that at another, whose section it keeps the front of.
Mandrel MandrelOf(const Form& form, Limb limb, double from, double to);

// A plate's extent: the spot for each u across it and v along it, both from -1 to 1.
struct Outline {
  std::function<Spot(double u, double v)> at;
  bool closed = false;  // A tube, in which u = -1 meets u = 1.
};

// A plate opens at a joint to the ellipse round the skin there, times a factor, so that the next piece can turn in it.
struct Flare {
  Vec2 half;        // Of the ellipse, along the section's side and its front.
  double from = 0;  // Where along the mandrel it begins,
  double to = 0;    // and where it is whole.
};

Flare FlareAt(const Form& form, Limb limb, double station, double factor, double from, double to);

struct Casting {
  Mandrel mandrel;
  std::vector<Outline> outlines;  // Only what lies under these counts.
  Parts parts;
  double thickness = 0;
  double knot_degrees = 45;  // The least turn, and the least length, in which its form can change.
  double knot_length = 0.09;
  std::optional<Flare> flare;
};

class Mould {
 public:
  Mould(Casting casting, Layers under);

  const Casting& casting() const { return casting_; }
  const Layers& under() const { return under_; }

  // On the plate's outer face, or `lift` beyond it along the ray.
  Vec3 At(const Spot& spot, double lift = 0) const;

  // How far along the ray the outer face must lie to clear what is under it, if anything is.
  std::optional<double> Need(const Spot& spot) const;

 private:
  Envelope Fit() const;

  Casting casting_;
  Layers under_;
  Envelope envelope_;
};

}  // namespace vix::garment::armour
