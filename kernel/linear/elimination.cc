#include "kernel/linear/elimination.h"

#include <Eigen/OrderingMethods>
#include <Eigen/SparseCore>
#include <algorithm>

namespace vix {
namespace {

using Supernode = Elimination::Supernode;

// A factor with fewer entries is solved in less time than threads take to meet.
constexpr size_t kLeastEntriesToBranch = 20'000;
// Shares of the factor's entries. Smaller subtrees would leave more to the trunk, which one thread works on.
constexpr double kLargestSubtree = 0.22, kLeastBranch = 0.06;

// For each variable, itself and those linked to it, once each.
Buckets Neighbours(int size, std::span<const std::pair<int, int>> links) {
  const auto end = [&](int i) { return i % 2 == 0 ? links[i / 2].first : links[i / 2].second; };
  const Buckets ends = Buckets::Sort(size, 2 * links.size(), end);
  Buckets neighbours;
  std::vector<int> listed_for(size, -1);
  for (int v = 0; v < size; ++v) {
    const auto list = [&](int other) {
      if (std::exchange(listed_for[other], v) != v) neighbours.items.push_back(other);
    };
    list(v);
    for (const int i : ends[v]) list(end(i ^ 1));
    neighbours.starts.push_back(static_cast<int>(neighbours.items.size()));
  }
  return neighbours;
}

std::vector<int> MinimumDegreeOrder(const Buckets& neighbours) {
  const std::vector<float> ones(neighbours.items.size(), 1);
  const Eigen::Map<const Eigen::SparseMatrix<float>> pattern(neighbours.size(), neighbours.size(), std::ssize(ones),
                                                             neighbours.starts.data(), neighbours.items.data(),
                                                             ones.data());
  Eigen::AMDOrdering<int>::PermutationType order;
  Eigen::AMDOrdering<int>()(pattern.selfadjointView<Eigen::Lower>(), order);
  return {order.indices().begin(), order.indices().end()};
}

// Each variable's parent in the elimination tree, or -1 (Liu 1986).
std::vector<int> Parents(const Buckets& neighbours, std::span<const int> order) {
  constexpr int kLater = -2;
  std::vector<int> parent(order.size(), -1), ancestor(order.size(), kLater);
  for (const int v : order) {
    for (int up : neighbours[v]) {
      if (ancestor[up] == kLater) continue;
      while (up != v && ancestor[up] != -1) up = std::exchange(ancestor[up], v);
      if (up != v) parent[up] = ancestor[up] = v;
    }
    ancestor[v] = -1;
  }
  return parent;
}

// A column for each variable, such that each subtree is a run that ends in its root.
std::vector<int> NumberSubtrees(std::span<const int> parent, std::span<const int> order) {
  std::vector<int> size(order.size(), 1), column(order.size()), free_end(order.size());
  for (const int v : order) {
    if (parent[v] >= 0) size[parent[v]] += size[v];
  }
  int roots_end = static_cast<int>(order.size());
  for (size_t i = order.size(); i-- > 0;) {
    const int v = order[i];
    int& end = parent[v] >= 0 ? free_end[parent[v]] : roots_end;
    free_end[v] = column[v] = end - 1;
    end -= size[v];
  }
  return column;
}

// A column's rows are its own in the matrix and those of its children. If they are no more than its last child's, it
// joins that child's supernode.
void FindSupernodes(const Buckets& neighbours, Elimination& plan) {
  std::vector<int> variable_of_column(plan.size()), listed_for(plan.size(), -1), wanted;
  for (int v = 0; v < plan.size(); ++v) variable_of_column[plan.column_of_variable[v]] = v;
  const auto want_rows_of = [&](int child) {
    const std::span<const int> rows = plan.RowsBelow(plan.supernodes[child]).subspan(1);
    wanted.insert(wanted.end(), rows.begin(), rows.end());
  };
  std::vector<int> orphans;  // Supernodes whose parent is yet to come. The next column's children are on top.
  for (int column = 0; column < plan.size(); ++column) {
    auto children = orphans.end();
    while (children != orphans.begin() && plan.rows[plan.supernodes[children[-1]].first_row] == column) --children;
    const bool is_leaf = children == orphans.end();
    wanted.clear();
    for (const int v : neighbours[variable_of_column[column]]) {
      if (plan.column_of_variable[v] > column) wanted.push_back(plan.column_of_variable[v]);
    }
    if (!is_leaf) std::for_each(children, orphans.end() - 1, want_rows_of);

    int id = static_cast<int>(plan.supernodes.size()) - 1;
    if (!is_leaf && std::ranges::all_of(wanted, [&](int row) { return listed_for[row] == id; })) {
      Supernode& node = plan.supernodes.back();
      node = {node.first, node.width + 1, node.first_row + 1, node.below - 1};
    } else {
      if (!is_leaf) want_rows_of(id);
      ++id;
      const int first_row = static_cast<int>(plan.rows.size());
      for (const int row : wanted) {
        if (std::exchange(listed_for[row], id) != id) plan.rows.push_back(row);
      }
      std::sort(plan.rows.begin() + first_row, plan.rows.end());
      plan.supernodes.push_back({column, 1, first_row, static_cast<int>(plan.rows.size()) - first_row});
    }
    for (const int child : std::span(children, orphans.end())) {
      if (child != id) plan.supernodes[child].parent = id;
    }
    orphans.erase(children, orphans.end());
    if (plan.supernodes[id].below > 0) orphans.push_back(id);
    plan.supernode_of_column.push_back(id);
  }
}

void LayOutPanels(Elimination& plan) {
  plan.children =
      Buckets::Sort(plan.supernodes.size(), plan.supernodes.size(), [&](int s) { return plan.supernodes[s].parent; });
  plan.rows_in_parent.resize(plan.rows.size());
  std::vector<int> panel_row(plan.size());
  for (int s = 0; s < plan.supernodes.size(); ++s) {
    Supernode& node = plan.supernodes[s];
    node.panel = plan.panel_entries;
    plan.panel_entries += static_cast<size_t>(node.width) * node.height();
    std::iota(&panel_row[node.first], &panel_row[node.first] + node.width, 0);
    for (int i = node.width; const int row : plan.RowsBelow(node)) panel_row[row] = i++;
    for (const int child : plan.children[s]) {
      for (int i = plan.supernodes[child].first_row; const int row : plan.RowsBelow(plan.supernodes[child])) {
        plan.rows_in_parent[i++] = panel_row[row];
      }
    }
  }
}

void PartBranchesFromTrunk(Elimination& plan) {
  const auto all = static_cast<double>(plan.panel_entries);
  const double largest = plan.panel_entries < kLeastEntriesToBranch ? 0 : kLargestSubtree * all;
  std::vector<double> weight(plan.supernodes.size());
  for (int s = 0; s < weight.size(); ++s) {
    const Supernode& node = plan.supernodes[s];
    weight[s] += static_cast<double>(node.width) * node.height();
    if (node.parent >= 0) weight[node.parent] += weight[s];
  }
  double gathered = 0;
  Buckets& branches = plan.branches;
  for (int s = 0; s < weight.size(); ++s) {
    (weight[s] > largest ? plan.trunk : branches.items).push_back(s);
    const int parent = plan.supernodes[s].parent;
    if (weight[s] > largest || (parent >= 0 && weight[parent] <= largest)) continue;
    gathered += weight[s];
    if (gathered < kLeastBranch * all) continue;
    branches.starts.push_back(static_cast<int>(branches.items.size()));
    gathered = 0;
  }
  if (gathered > 0) branches.starts.push_back(static_cast<int>(branches.items.size()));
}

void CopyTrunkRows(Elimination& plan) {
  constexpr int kNotInTrunk = -2;
  std::vector<int> copied_for(plan.size(), kNotInTrunk), slot(plan.size());
  for (const int s : plan.trunk) std::fill_n(&copied_for[plan.supernodes[s].first], plan.supernodes[s].width, -1);
  plan.slots = plan.rows;
  for (int branch = 0; branch < plan.branches.size(); ++branch) {
    for (const int s : plan.branches[branch]) {
      for (int& row : std::span(plan.slots).subspan(plan.supernodes[s].first_row, plan.supernodes[s].below)) {
        if (copied_for[row] == kNotInTrunk) continue;
        if (std::exchange(copied_for[row], branch) != branch) {
          slot[row] = plan.size() + static_cast<int>(plan.copied_rows.size());
          plan.copied_rows.push_back(row);
        }
        row = slot[row];
      }
    }
  }
}

}  // namespace

int Elimination::PanelRow(const Supernode& node, int column) const {
  if (column < node.first + node.width) return column - node.first;
  const std::span<const int> below = RowsBelow(node);
  return node.width + static_cast<int>(std::ranges::lower_bound(below, column) - below.begin());
}

std::shared_ptr<const Elimination> PlanElimination(int size, std::span<const std::pair<int, int>> links) {
  auto plan = std::make_shared<Elimination>();
  if (size == 0) return plan;
  const Buckets neighbours = Neighbours(size, links);
  const std::vector<int> order = MinimumDegreeOrder(neighbours);
  plan->column_of_variable = NumberSubtrees(Parents(neighbours, order), order);
  FindSupernodes(neighbours, *plan);
  LayOutPanels(*plan);
  PartBranchesFromTrunk(*plan);
  CopyTrunkRows(*plan);
  return plan;
}

}  // namespace vix
