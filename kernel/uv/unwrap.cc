#include "kernel/uv/unwrap.h"

#include "kernel/base/status_macros.h"

namespace vix {

absl::StatusOr<Layout> Unwrap(const PolygonMesh& mesh, const UnwrapOptions& options, Progress& progress) {
  VIX_ASSIGN_OR_RETURN(const Seams seams, Chart(mesh, options, progress));
  return Flatten(mesh, seams, progress);
}

}  // namespace vix
