// Making panels on a block, and trimming them.
#pragma once

#include "kernel/garment/shapes/ends/block.h"
#include "kernel/garment/workbench.h"

namespace vix::garment::ends {

// An even number of columns, about `spacing` apart.
int ColumnsFor(double girth, double spacing, int fewest);

// Through closed rows. The first two rows say which side is out: that away from their middle.
Panel Tube(std::span<const Row> rows, Part part, const Look& look);

// Closes the last row of a tube with a fan.
void Cap(Panel& tube, int columns, const Vec3& apex);

// Keeps the side where `field` is positive, with a clean edge where it is zero.
void Trim(Panel& panel, absl::FunctionRef<double(const Vec3&)> field);

void DropFaces(Panel& panel, absl::FunctionRef<bool(int face)> unwanted);

// The vertices of each border, in order.
std::vector<std::vector<int>> Borders(const TriangleMesh& mesh);

// Takes the ripples out of the borders, without drawing them in.
void EvenBorders(TriangleMesh& mesh);

// A binding that lies on the panel along one of its borders, `width` wide and `rise` proud. It takes the panel's
// weights if it has any.
Panel Binding(const Panel& panel, std::span<const int> border, double width, double rise, const Look& look);

// A raised strip along a path on a surface with those normals.
Panel Rib(std::span<const Vec3> path, std::span<const Vec3> normals, double width, double rise, Part part,
          const Look& look);

// A frame and its prong, on a strap that runs along the seat's `side` and faces its `front`.
Panel Buckle(const Section& seat, double size, Part part, const Look& look);

// Raises a small plate as a whole, along its normals, until its faces are `gap` over what is under them.
void Lift(Panel& plate, const Layers& under, Parts parts, double gap);

// Each face goes to the part of the nearest skin.
void AssignParts(Panel& panel, const Layers& under, Parts parts);

}  // namespace vix::garment::ends
