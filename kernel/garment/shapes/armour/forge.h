// From a mould to the panels of one rigid plate: its face, its rolled rim, and the leather that closes it to the cloth.
#pragma once

#include <vector>

#include "kernel/garment/recipe.h"
#include "kernel/garment/shapes/armour/mould.h"
#include "kernel/garment/workbench.h"

namespace vix::garment::armour {

struct Plate {
  Part part = Part::kTrunk;
  int bone = kNone;
  double keel = 0;  // The height of a ridge along u = 0.
  double boss = 0;  // That of a swelling in the middle.
  // A skirt of leather runs from the edge at v = -1 to the cloth beside it, and stretches as they part.
  bool lined = false;
};

// Those that every shape of plate has, after its own.
std::vector<Parameter> WithPlateParameters(std::vector<Parameter> own);

// Of the piece's straps and lining.
Look LeatherOf(const Piece& piece);

void Forge(const Piece& piece, const Mould& mould, const Outline& outline, const Plate& plate, Workbench& bench);

// Draws the corners of the square of u and v inward: not at all at 0, and to a disc at 1.
Vec2 Rounded(double u, double v, double roundness);

}  // namespace vix::garment::armour
