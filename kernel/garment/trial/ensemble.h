// The body and all that it wears as one skinned mesh, in body space.
#pragma once

#include <span>
#include <vector>

#include "kernel/garment/panel.h"

namespace vix::garment::trial {

// A point on a face.
struct Spot {
  int face = kNone;
  Vec3 shares;  // Of its corners.
};

// The body, or one panel.
struct Ply {
  int garment = kNone, panel = kNone;
  int first_face = 0;
  bool rigid = false;
  Look look;
};

struct Ensemble {
  // A face's region is its ply. The character's faces come first, under their own numbers. The body is welded, and so
  // are the seams between a garment's soft panels.
  TriangleMesh mesh;
  std::vector<Ply> plies;  // The body, and then the panels from the innermost on.
  int body_faces = 0, body_vertices = 0;

  std::vector<Weights> weights;  // For each vertex.
  std::vector<Vec3> normals;     // For each vertex, at rest.
  Buckets neighbours;            // For each vertex.
  std::vector<Part> parts;       // For each face.
  std::vector<bool> loose;       // For each face.
  std::vector<bool> skin;        // For each face: whether it is of the form's skin.

  const Ply& PlyOf(int face) const { return plies[mesh.regions[face]]; }
  // Of values that are given for each vertex.
  Vec3 At(std::span<const Vec3> values, const Spot& spot) const {
    const std::array<int, 3>& face = mesh.faces[spot.face];
    return spot.shares.x * values[face[0]] + spot.shares.y * values[face[1]] + spot.shares.z * values[face[2]];
  }
  Vec3 NormalOf(std::span<const Vec3> positions, int face) const {
    const auto [a, b, c] = mesh.faces[face];
    return Normalized(AreaVector(positions[a], positions[b], positions[c]));
  }
  Weights WeightsAt(const Spot& spot) const;
  std::vector<Vec3> Posed(std::span<const Transform> moves) const;
};

Ensemble EnsembleOf(const Form& form, std::span<const Garment> garments);

// Gives the panels that it was made of their positions and weights as they are now.
void CopyBack(const Ensemble& ensemble, std::span<Garment> garments);

Vec3 Moved(const Vec3& point, const Weights& weights, std::span<const Transform> moves);

}  // namespace vix::garment::trial
