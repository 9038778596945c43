// The remeshing of one connected surface.
#pragma once

#include <optional>

#include "kernel/remesh/grid_map.h"
#include "kernel/remesh/quad_fitter.h"
#include "kernel/remesh/remesh.h"
#include "kernel/remesh/sizing.h"

namespace vix {

class PieceRemesher {
 public:
  struct Budget {
    double quads = 0, slack = 0;
    double done = 0, work = 0;  // Shares of the job: before this piece, and in it.
  };

  // Finds the curves, the working mesh and the field. `even_size` is a quad's size if all pieces' were alike.
  PieceRemesher(ConditionedSurface surface, const RemeshOptions& options, double even_size);

  // How many quads the piece wants, when one on flat ground has this size.
  double Count(double flat_size) const;

  // Sets up the grid map, which needs no count.
  void Prepare(double flat_size);

  // Fails only when cancelled.
  absl::StatusOr<Remeshed> Build(const Budget& budget, Progress& progress);

 private:
  // Quads that are not yet fitted.
  struct Draft {
    HalfEdgeMesh quads;
    std::vector<Fallback> fallbacks;
    double cells = 0;  // What to ask for, to get about this draft again.
  };

  Draft DraftFromGrid(GridMapSolver& solver, double cells, double quads, double slack) const;
  Draft DraftFromTriangles(double quads) const;
  Remeshed Finish(Draft draft) const;

  const RemeshOptions& options_;
  double quad_size_;
  bool rebuilt_;
  TriangleTree tree_;
  std::vector<Curve> curves_;
  HalfEdgeMesh working_;
  std::optional<TangentFrames> frames_;
  std::optional<CrossField> field_;  // Absent if none was found.
  Sizing sizing_;
  std::optional<GridMapSolver> solver_;  // Absent until prepared, and if the field allows none.
  std::vector<Landmark> landmarks_;
};

}  // namespace vix
