#include "kernel/mesh/subset.h"

#include <utility>

#include "kernel/mesh/adjacency.h"

namespace vix {

int RemoveFacesIf(TriangleMesh& mesh, absl::FunctionRef<bool(int)> unwanted) {
  const int count = static_cast<int>(mesh.faces.size());
  int kept = 0;
  for (int face = 0; face < count; ++face) {
    if (unwanted(face)) continue;
    if (!mesh.regions.empty()) mesh.regions[kept] = mesh.regions[face];
    mesh.faces[kept++] = mesh.faces[face];
  }
  mesh.faces.resize(kept);
  if (!mesh.regions.empty()) mesh.regions.resize(kept);
  return count - kept;
}

void RemoveUnusedVertices(TriangleMesh& mesh) {
  std::vector<int> new_index(mesh.positions.size(), kNone);
  for (const auto& face : mesh.faces) {
    for (const int vertex : face) new_index[vertex] = 0;
  }
  int kept = 0;
  for (int vertex = 0; vertex < new_index.size(); ++vertex) {
    if (new_index[vertex] == kNone) continue;
    mesh.positions[kept] = mesh.positions[vertex];
    new_index[vertex] = kept++;
  }
  if (kept == mesh.positions.size()) return;
  mesh.positions.resize(kept);
  for (auto& face : mesh.faces) {
    for (int& vertex : face) vertex = new_index[vertex];
  }
}

void AddFaceLike(TriangleMesh& mesh, std::array<int, 3> face, int like) {
  mesh.faces.push_back(face);
  if (!mesh.regions.empty()) mesh.regions.push_back(mesh.regions[like]);
}

void Append(TriangleMesh& mesh, const TriangleMesh& more) {
  if (!mesh.regions.empty() || !more.regions.empty()) {
    mesh.regions.resize(mesh.faces.size());
    for (int face = 0; face < more.faces.size(); ++face) mesh.regions.push_back(more.Region(face));
  }
  const int offset = static_cast<int>(mesh.positions.size());
  mesh.positions.insert(mesh.positions.end(), more.positions.begin(), more.positions.end());
  for (const auto& [a, b, c] : more.faces) mesh.faces.push_back({a + offset, b + offset, c + offset});
}

std::vector<TriangleMesh> SplitIntoPieces(TriangleMesh mesh) {
  const Pieces found = FindPieces(mesh);
  std::vector<TriangleMesh> pieces(found.count);
  if (found.count == 1) {
    RemoveUnusedVertices(mesh);
    pieces[0] = std::move(mesh);
    return pieces;
  }
  std::vector<int> new_index(mesh.positions.size(), kNone);
  for (int face = 0; face < mesh.faces.size(); ++face) {
    TriangleMesh& piece = pieces[found.of_face[face]];
    for (int& vertex : piece.faces.emplace_back(mesh.faces[face])) {
      if (new_index[vertex] == kNone) {
        new_index[vertex] = static_cast<int>(piece.positions.size());
        piece.positions.push_back(mesh.positions[vertex]);
      }
      vertex = new_index[vertex];
    }
    if (!mesh.regions.empty()) piece.regions.push_back(mesh.regions[face]);
  }
  return pieces;
}

void TurnOver(TriangleMesh& mesh) {
  for (auto& face : mesh.faces) std::swap(face[1], face[2]);
}

}  // namespace vix
