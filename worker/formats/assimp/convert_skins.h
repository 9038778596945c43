#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "worker/formats/assimp/conversion.h"
#include "worker/formats/assimp/convert_vertices.h"

namespace vix {

// Meshes that agree on the bind pose of the joints that they share get one skin.
class SkinConverter {
 public:
  explicit SkinConverter(Conversion& conversion) : conversion_(conversion) {}

  // Gives the node a skin and its mesh influences, if any piece has bones. Each group became one vertex set.
  absl::Status Bind(int node, std::span<const std::vector<MeshPiece>> groups, Mesh& mesh);

  const std::set<std::string>& LostBones() const { return lost_bones_; }

 private:
  struct Binding {
    int node;
    Transform inverse_bind;
  };
  struct Weight {
    int vertex, binding;
    float weight;
  };

  absl::Status Gather(int node, std::span<const MeshPiece> pieces, std::vector<Binding>& bindings,
                      std::vector<Weight>& weights);
  int SkinFor(std::span<const Binding> bindings);
  int JointFor(int skin, Binding binding);

  Conversion& conversion_;
  std::map<int, std::map<int, int>> joint_of_;  // By node, then by skin.
  std::set<std::string> lost_bones_;
};

}  // namespace vix
