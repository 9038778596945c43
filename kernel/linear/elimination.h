// The plan of a sparse Cholesky factorisation, which depends on the matrix's pattern alone.
#pragma once

#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "kernel/base/buckets.h"

namespace vix {

// Columns are in approximate minimum degree order (Amestoy et al. 1996), numbered so that each subtree of the
// elimination tree is a run.
struct Elimination {
  // Neighbouring columns with the same rows below them. They are stored as one dense panel, by columns.
  struct Supernode {
    int first = 0, width = 0;
    int first_row = 0, below = 0;  // In `rows`, `rows_in_parent` and `slots`.
    int parent = -1;
    size_t panel = 0;

    int height() const { return width + below; }
  };

  std::vector<int> column_of_variable, supernode_of_column;
  std::vector<Supernode> supernodes;  // Children come before their parent.
  Buckets children;
  std::vector<int> rows, rows_in_parent;  // As columns, and as rows of the parent's panel.
  size_t panel_entries = 0;

  // Lists of supernodes. Branches are whole subtrees, so they can be worked on side by side. The trunk is the rest.
  Buckets branches;
  std::vector<int> trunk;
  // In a solve, each branch has its own copy of the trunk's rows that it touches. `slots` is `rows` with those
  // replaced: slot size() + i stands for the row copied_rows[i].
  std::vector<int> slots, copied_rows;

  int size() const { return static_cast<int>(column_of_variable.size()); }
  std::span<const int> RowsBelow(const Supernode& node) const {
    return std::span(rows).subspan(node.first_row, node.below);
  }
  // Where a column, one of the supernode's own or one below them, is as a row of its panel.
  int PanelRow(const Supernode& node, int column) const;
};

// `links` are the places off the diagonal that may hold a value: from either side of it, and repeated at will.
std::shared_ptr<const Elimination> PlanElimination(int size, std::span<const std::pair<int, int>> links);

}  // namespace vix
