#pragma once

#include <vector>

#include "absl/status/status.h"
#include "kernel/base/status_macros.h"
#include "worker/formats/limits.h"
#include "worker/formats/wording.h"

namespace vix {

// assimp builds, searches and frees a tree of nodes by recursion. This many levels fit its stack with room to spare.
inline constexpr int kMaxAssimpDepth = 1000;

// Refuses a tree that has a loop, or that is too deep or too large once its instances are spelled out.
template <typename Handle, typename ChildrenOf>
absl::Status CheckTree(Handle root, const ChildrenOf& children_of) {
  std::vector<Handle> level = {root};
  int64_t count = 0;
  for (int depth = 0; !level.empty(); ++depth) {
    if (depth > kMaxAssimpDepth) {
      return absl::ResourceExhaustedError("has a node that contains itself, or nodes more than " +
                                          Grouped(kMaxAssimpDepth) + " levels deep, which is the limit.");
    }
    std::vector<Handle> next;
    for (const Handle& node : level) {
      for (const Handle& child : children_of(node)) next.push_back(child);
      VIX_RETURN_IF_ERROR(CheckNodeCount(count + std::ssize(next)));
    }
    count += std::ssize(next);
    level = std::move(next);
  }
  return absl::OkStatus();
}

}  // namespace vix
