// The open borders of a character's surfaces, and where their normals are kept.
#pragma once

#include <array>
#include <utility>
#include <vector>

#include "kernel/rig/character.h"
#include "kernel/scene/decompose.h"

namespace vix::rig::borders {

// Where one corner's normal is kept.
struct NormalSlot {
  float* normal = nullptr;
  float* tangent = nullptr;
  int vertex = 0;  // Of the character.
  Transform to_world;

  Vec3 World() const {
    const Vec3 turned = Normalized(Cofactors(to_world).Direction({normal[0], normal[1], normal[2]}));
    return to_world.Mirrors() ? -turned : turned;
  }
};

// The corners of one surface that have one place on its border, and one normal.
struct BorderPoint {
  Vec3 position;
  std::vector<NormalSlot> slots;

  Vec3 Normal() const { return slots.front().World(); }
};

struct BorderEdge {
  std::array<int, 2> ends{};
  Vec3 facing;
  std::pair<int, int> part;  // The surface, and its connected piece.
};

struct Borders {
  std::vector<BorderPoint> points;
  std::vector<BorderEdge> edges;
};

// Adds those of the surface `index`, if it has normals. The slots point into the scene. `size` is the body's.
void AddBorders(Scene& scene, const Character& character, int index, double size, Borders& borders);

}  // namespace vix::rig::borders
