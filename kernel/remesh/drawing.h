// Pictures of the remesher's stages, for people.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "kernel/base/vec.h"

namespace vix {

class Curve;
class HalfEdgeMesh;
struct CrossField;
struct TangentFrames;

// Polygons and lines over coloured vertices.
struct Drawing {
  std::string name;
  std::vector<Vec3> positions;
  std::vector<Vec3> colours;  // For each position: sRGB, from 0 to 1.
  std::vector<std::vector<int>> polygons;
  std::vector<std::array<int, 2>> lines;

  int AddVertex(const Vec3& position, const Vec3& colour);
  void AddLine(const Vec3& from, const Vec3& to, const Vec3& colour);
};

// Adds a drawing to the one of the same name, or to the end.
void Merge(Drawing drawing, std::vector<Drawing>& drawings);

Drawing DrawMesh(std::string name, const HalfEdgeMesh& mesh);
Drawing DrawCurves(std::span<const Curve> curves);
Drawing DrawField(const HalfEdgeMesh& mesh, const TangentFrames& frames, const CrossField& field);
// An octahedron at each: red where fewer than four quads meet, blue where more do.
Drawing DrawSingularities(const HalfEdgeMesh& mesh, const TangentFrames& frames, const CrossField& field, double size);
// The blocks of regular grid between the edge rows that leave irregular vertices, each in its own colour.
Drawing DrawPatches(const HalfEdgeMesh& quads);

}  // namespace vix
