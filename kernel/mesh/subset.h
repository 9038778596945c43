// Taking meshes apart and putting them together. Regions follow their faces.
#pragma once

#include <vector>

#include "absl/functional/function_ref.h"
#include "kernel/mesh/mesh.h"

namespace vix {

// Returns how many faces went. The vertices stay as they are.
int RemoveFacesIf(TriangleMesh& mesh, absl::FunctionRef<bool(int face)> unwanted);

void RemoveUnusedVertices(TriangleMesh& mesh);

// Adds a face in the same region as the face `like`.
void AddFaceLike(TriangleMesh& mesh, std::array<int, 3> face, int like);

void Append(TriangleMesh& mesh, const TriangleMesh& more);

// One mesh for each set of faces joined through vertices, in order of their first face.
std::vector<TriangleMesh> SplitIntoPieces(TriangleMesh mesh);

void TurnOver(TriangleMesh& mesh);

}  // namespace vix
