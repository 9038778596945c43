// Where a recipe puts a piece of armour.
#pragma once

#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "kernel/garment/layers.h"
#include "kernel/garment/recipe.h"

namespace vix::garment::armour {

inline constexpr Parts kTorso = {Part::kTrunk, Part::kNeck, Part::kLeftLeg, Part::kRightLeg};

// Of an arm or a leg: it, and its hand or foot, to which a cuff or a boot's shaft may belong.
Parts AndEnd(Limb limb);

// A length in millimetres, at the body's scale.
double Metres(const Piece& piece, std::string_view name, const Form& form);

// Those that "on" names.
std::vector<Limb> LimbsOf(const Piece& piece);

// "from" and "to", in order and some way apart.
std::pair<double, double> SpanOf(const Piece& piece);

// Of an arm or a leg.
int BoneAt(const Form& form, Limb limb, double station);

// Of the spine's bones, the one that moves the skin most at that station, in front and behind.
int SpineBoneAt(const Form& form, const Layers& under, double station);

// Those of the outermost layer near the point, so that what lies on plate moves with the plate.
Weights WeightsUnder(const Layers& under, Parts parts, const Vec3& point);

}  // namespace vix::garment::armour
