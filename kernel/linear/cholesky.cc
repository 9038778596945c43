#include "kernel/linear/cholesky.h"

#include <algorithm>
#include <array>
#include <atomic>

#include "kernel/base/parallel.h"
#include "kernel/base/wide.h"
#include "kernel/linear/dense.h"

namespace vix {
namespace {

using Supernode = Elimination::Supernode;

// One row of several right-hand sides.
struct BlockRow {
  std::array<double, SparseCholesky::kBlock> lanes{};

  friend bool operator==(const BlockRow&, const BlockRow&) = default;
  friend BlockRow operator*(double factor, BlockRow row) {
    for (double& lane : row.lanes) lane *= factor;
    return row;
  }
  void operator+=(BlockRow other) {
    for (int i = 0; i < lanes.size(); ++i) lanes[i] += other.lanes[i];
  }
  void operator-=(BlockRow other) {
    for (int i = 0; i < lanes.size(); ++i) lanes[i] -= other.lanes[i];
  }
};

template <typename Scalar>
std::vector<Scalar> Assemble(const Elimination& plan, std::span<const Entry<Scalar>> entries) {
  std::vector<size_t> places(entries.size());
  const auto find_place = [&](int i) {
    if (entries[i].row < entries[i].column) return;
    const auto [column, row] =
        std::minmax(plan.column_of_variable[entries[i].row], plan.column_of_variable[entries[i].column]);
    const Supernode& node = plan.supernodes[plan.supernode_of_column[column]];
    places[i] = node.panel + static_cast<size_t>(column - node.first) * node.height() + plan.PanelRow(node, row);
  };
  ParallelFor(entries.size(), find_place, 8192);
  std::vector<Scalar> panels(plan.panel_entries);
  for (size_t i = 0; const auto& [row, column, value] : entries) {
    const size_t place = places[i++];
    if (row < column) continue;
    panels[place] += plan.column_of_variable[row] < plan.column_of_variable[column] ? Conjugate(value) : value;
  }
  return panels;
}

// Finishes a supernode's panel. It takes its children's updates, which are what their subtrees add to the rows below
// them, and leaves its own. Returns false if a pivot is not positive.
template <typename Scalar>
bool Eliminate(const Elimination& plan, int s, Scalar* panels, std::vector<std::vector<Scalar>>& updates) {
  const Supernode& node = plan.supernodes[s];
  const size_t width = node.width, below = node.below, height = node.height();
  Scalar* const panel = panels + node.panel;
  std::vector<Scalar>& update = updates[s] = std::vector<Scalar>(below * below);
  for (const int child : plan.children[s]) {
    const std::vector<Scalar> added = std::move(updates[child]);
    const size_t count = plan.supernodes[child].below;
    const int* const rows = &plan.rows_in_parent[plan.supernodes[child].first_row];
    for (size_t j = 0; j < count; ++j) {
      const size_t skipped = rows[j] < width ? 0 : width;
      Scalar* const column = rows[j] < width ? panel + rows[j] * height : &update[(rows[j] - width) * below];
      for (size_t i = j; i < count; ++i) column[rows[i] - skipped] += added[j * count + i];
    }
  }
  const bool definite = FactorizePanel(panel, height, width);
  for (size_t j = 0; j < below; ++j) {
    SubtractColumns(std::span(&update[j * below + j], below - j), panel + width + j, height, width);
  }
  return definite;
}

// The steps of L y = b and L' x = y for one supernode. `rows` says where its rows below are in `x`.
template <typename Scalar, typename Row>
void SubstituteForward(const Supernode& node, const Scalar* panels, const int* rows, Row* x) {
  const Scalar* column = panels + node.panel;
  Row* const own = x + node.first;
  rows += node.first_row;
  for (int k = 0; k < node.width; ++k, column += node.height()) {
    if (own[k] == Row{}) continue;
    const Row pivot = own[k] = std::real(column[k]) * own[k];
    for (int i = k + 1; i < node.width; ++i) own[i] -= column[i] * pivot;
    for (int i = 0; i < node.below; ++i) x[rows[i]] -= column[node.width + i] * pivot;
  }
}

template <typename Scalar, typename Row>
void SubstituteBack(const Supernode& node, const Scalar* panels, const int* rows, Row* x) {
  Row* const own = x + node.first;
  rows += node.first_row;
  for (int k = node.width; k-- > 0;) {
    const Scalar* const column = panels + node.panel + static_cast<size_t>(k) * node.height();
    // From the far end, as the near rows were found last and may still be on their way.
    Row sum = own[k], other{};
    int i = node.below;
    for (; i > 1; i -= 2) {
      other -= Conjugate(column[node.width + i - 1]) * x[rows[i - 1]];
      sum -= Conjugate(column[node.width + i - 2]) * x[rows[i - 2]];
    }
    if (i > 0) other -= Conjugate(column[node.width]) * x[rows[0]];
    for (i = node.width - 1; i > k; --i) other -= Conjugate(column[i]) * own[i];
    sum += other;
    own[k] = std::real(column[k]) * sum;
  }
}

template <typename Scalar, typename Row>
void SolveRows(const Elimination& plan, const Scalar* panels, Row* values) {
  std::vector<Row> x(plan.size() + plan.copied_rows.size());
  const auto forward = [&](std::span<const int> list) {
    RunWide([&] {
      for (const int s : list) SubstituteForward(plan.supernodes[s], panels, plan.slots.data(), x.data());
    });
  };
  const auto back = [&](std::span<const int> list) {
    RunWide([&] {
      for (size_t i = list.size(); i-- > 0;) {
        SubstituteBack(plan.supernodes[list[i]], panels, plan.slots.data(), x.data());
      }
    });
  };
  for (int i = 0; i < plan.size(); ++i) x[plan.column_of_variable[i]] = values[i];
  ParallelFor(plan.branches.size(), [&](int branch) { forward(plan.branches[branch]); }, 1);
  for (int slot = plan.size(); const int row : plan.copied_rows) x[row] += x[slot++];
  forward(plan.trunk);
  back(plan.trunk);
  for (int slot = plan.size(); const int row : plan.copied_rows) x[slot++] = x[row];
  ParallelFor(plan.branches.size(), [&](int branch) { back(plan.branches[branch]); }, 1);
  for (int i = 0; i < plan.size(); ++i) values[i] = x[plan.column_of_variable[i]];
}

}  // namespace

template <typename Scalar>
std::optional<Cholesky<Scalar>> Cholesky<Scalar>::Factorize(int size, std::span<const Entry<Scalar>> entries) {
  std::vector<std::pair<int, int>> links;
  links.reserve(entries.size());
  for (const Entry<Scalar>& entry : entries) {
    if (entry.row > entry.column) links.emplace_back(entry.row, entry.column);
  }
  return Factorize(PlanElimination(size, links), entries);
}

template <typename Scalar>
std::optional<Cholesky<Scalar>> Cholesky<Scalar>::Factorize(std::shared_ptr<const Elimination> plan,
                                                            std::span<const Entry<Scalar>> entries) {
  Cholesky factor;
  factor.panels_ = Assemble(*plan, entries);
  std::vector<std::vector<Scalar>> updates(plan->supernodes.size());
  std::atomic<bool> definite = true;
  const auto eliminate = [&](std::span<const int> list) {
    RunWide([&] {
      for (const int s : list) {
        if (!Eliminate(*plan, s, factor.panels_.data(), updates)) definite = false;
      }
    });
  };
  ParallelFor(plan->branches.size(), [&](int branch) { eliminate(plan->branches[branch]); }, 1);
  eliminate(plan->trunk);
  if (!definite) return std::nullopt;
  factor.plan_ = std::move(plan);
  return factor;
}

template <typename Scalar>
void Cholesky<Scalar>::Solve(std::span<Scalar> values) const {
  SolveRows(*plan_, panels_.data(), values.data());
}

template <typename Scalar>
void Cholesky<Scalar>::SolveBlock(std::span<double> values) const
  requires std::is_same_v<Scalar, double>
{
  SolveRows(*plan_, panels_.data(), reinterpret_cast<BlockRow*>(values.data()));
}

template <typename Scalar>
void Cholesky<Scalar>::SolveAxes(std::span<Vec2> points) const
  requires std::is_same_v<Scalar, double>
{
  SolveRows(*plan_, panels_.data(), points.data());
}

// It is the squared length of L's solution, which is zero off the ways from the load's rows to the root.
template <typename Scalar>
double Cholesky<Scalar>::Compliance(std::span<const std::pair<int, double>> load) const
  requires std::is_same_v<Scalar, double>
{
  const Elimination& plan = *plan_;
  std::vector<double> x(plan.size());
  std::vector<bool> reached(plan.supernodes.size());
  std::vector<int> ways;
  for (const auto& [row, value] : load) {
    const int column = plan.column_of_variable[row];
    x[column] += value;
    for (int s = plan.supernode_of_column[column]; s >= 0 && !reached[s]; s = plan.supernodes[s].parent) {
      reached[s] = true;
      ways.push_back(s);
    }
  }
  std::ranges::sort(ways);
  double sum = 0;
  for (const int s : ways) {
    const Supernode& node = plan.supernodes[s];
    SubstituteForward(node, panels_.data(), plan.rows.data(), x.data());
    for (const double value : std::span(x).subspan(node.first, node.width)) sum += value * value;
  }
  return sum;
}

template class Cholesky<double>;
template class Cholesky<std::complex<double>>;

}  // namespace vix
