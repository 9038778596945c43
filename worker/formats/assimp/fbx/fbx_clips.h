#pragma once

#include <span>
#include <vector>

#include "worker/formats/assimp/conversion.h"
#include "worker/formats/assimp/fbx/fbx_document.h"

namespace vix {

// One slider of a mesh. It has several morph targets if it passes through in-between shapes.
struct FbxChannel {
  const FbxObject* object;
  std::vector<double> full_at;  // For each of its targets, the percentage that shows it in full. Rising.

  // Adds the weight of each of its targets.
  void AppendWeights(double percent, std::vector<double>& weights) const;
};

double RestPercent(const FbxObject& channel);

// What stands behind a node of the scene.
struct FbxNode {
  const FbxObject* model = nullptr;
  std::vector<FbxChannel> channels;
};

// Adds a clip for each animation stack. assimp's own would have lines for all curves and no pivots.
void AddFbxClips(const FbxDocument& document, std::span<const FbxNode> nodes, Conversion& conversion);

}  // namespace vix
