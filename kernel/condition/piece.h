// What passes between the stages of conditioning.
#pragma once

#include <span>
#include <vector>

#include "kernel/mesh/mesh.h"

namespace vix {

// The lengths that decide what is small.
struct Scale {
  double diagonal = 0;  // Of the source's bounds.
  double quad = 0;      // The side of a quad, if all were of one size.
};

// A connected, oriented manifold with no unused vertex.
struct Piece {
  TriangleMesh mesh;
  double area = 0;
  int handles = 0;
  int borders = 0;
  bool two_sided = false;  // The source has each of its faces back to back with another.
  bool torn = false;       // It has a border where the source has none, or is closed round nothing.
  bool rebuilt = false;
};

// Fills in the area, handles and borders.
Piece MakePiece(TriangleMesh mesh);

double TotalArea(std::span<const Piece> pieces);

// The pieces as one mesh, in order.
TriangleMesh Combine(std::span<const Piece> pieces);

// For each face of the combined mesh, its piece.
std::vector<int> PieceOfFace(std::span<const Piece> pieces);

// The parts that a piece has faces of, rising. See ConditionOptions::part_of_region.
std::vector<int> PartsOf(const Piece& piece, std::span<const int> part_of_region);

// Removes the unwanted pieces, but for the largest of any part that would otherwise be gone. Returns how many went.
int RemovePieces(std::vector<Piece>& pieces, std::vector<bool> unwanted, std::span<const int> part_of_region);

// Removes the pieces that are too small to be anything but debris, in the same way.
int RemoveSpecks(std::vector<Piece>& pieces, const Scale& scale, std::span<const int> part_of_region);

// The same for a welded soup that is all one part.
int RemoveSpecks(TriangleMesh& soup, const Scale& scale);

}  // namespace vix
