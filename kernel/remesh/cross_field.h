// The four directions that quad edges should take on each triangle.
#pragma once

#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "kernel/mesh/half_edge_mesh.h"
#include "kernel/remesh/tangent_frames.h"

namespace vix {

struct CrossField {
  std::vector<double> angle;  // For each face, of one arm of its cross.
  // For each half-edge, the quarter turns from that arm on its own face to that arm on its twin's.
  std::vector<int> matching;
  std::vector<double> steered;  // For each face, the weight of the wishes on it.

  // How far the cross turns on crossing `h`.
  double Jump(const HalfEdgeMesh& mesh, const TangentFrames& frames, int h) const;
};

// A wish that the cross on one face has an arm along a direction.
struct Steering {
  int face = kNone;
  Vec3 direction;
  double weight = 0;  // At 1, as strong as the pull of one neighbouring face.
};

struct FieldWishes {
  std::vector<Steering> steering;
  // For each vertex, or empty: the logarithm of a quad's wanted size. Rows of quads fan out where it grows, and the
  // field takes the singularities that this needs.
  std::vector<double> log_size;
};

// The smoothest field that follows the mesh's curves exactly, and its principal curvatures where they are distinct.
// It starts from the linear solution of Knöppel et al. 2013, and is brought to unit length by diffusing and
// normalising (Viertel and Osting 2019). Its singularities are then made ones that quads can have.
absl::StatusOr<CrossField> SolveCrossField(const HalfEdgeMesh& mesh, const TangentFrames& frames,
                                           const FieldWishes& wishes, double quad_size);

}  // namespace vix
