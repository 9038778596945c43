#include "kernel/remesh/remesh.h"

#include <memory>
#include <numeric>

#include "kernel/base/background.h"
#include "kernel/base/parallel.h"
#include "kernel/base/status_macros.h"
#include "kernel/mesh/subset.h"
#include "kernel/remesh/piece_remesher.h"

namespace vix {
namespace {

using Pieces = std::vector<std::unique_ptr<PieceRemesher>>;

constexpr double kCountSlack = 0.02, kPreviewCountSlack = 0.07;

std::vector<ConditionedSurface> SplitIntoPieces(const ConditionedSurface& surface) {
  TriangleMesh numbered = surface.mesh;
  numbered.regions.resize(numbered.faces.size());
  std::iota(numbered.regions.begin(), numbered.regions.end(), 0);
  std::vector<ConditionedSurface> pieces;
  for (TriangleMesh& mesh : SplitIntoPieces(std::move(numbered))) {
    if (mesh.Area() == 0) continue;
    ConditionedSurface& piece = pieces.emplace_back(ConditionedSurface{.mesh = std::move(mesh)});
    for (int& label : piece.mesh.regions) {
      if (!surface.rebuilt.empty()) piece.rebuilt.push_back(surface.rebuilt[label]);
      label = surface.mesh.Region(label);
    }
  }
  return pieces;
}

double Count(const Pieces& pieces, double flat_size) {
  return ParallelSum(pieces.size(), [&](int i) { return pieces[i]->Count(flat_size); }, 1);
}

// The size of a quad on flat ground at which all pieces together want `quads`.
double SolveFlatSize(const Pieces& pieces, int quads, double even_size) {
  // Where bending alone asks for more quads than there are, flat parts must still get some.
  constexpr double kLargest = 3;
  constexpr int kSteps = 8;
  double size = even_size;
  for (int step = 0; step < kSteps; ++step) {
    size = std::min(size * std::sqrt(Count(pieces, size) / quads), kLargest * even_size);
  }
  return size;
}

void Append(Remeshed part, Remeshed& whole) {
  const int first = static_cast<int>(whole.mesh.positions.size());
  const auto append = [](auto& to, const auto& from) { to.insert(to.end(), from.begin(), from.end()); };
  for (auto& face : part.mesh.faces) {
    for (int& corner : face) corner += first;
  }
  append(whole.mesh.positions, part.mesh.positions);
  append(whole.mesh.faces, part.mesh.faces);
  append(whole.mesh.regions, part.mesh.regions);
  append(whole.unsound_regions, part.unsound_regions);
  append(whole.fallbacks, part.fallbacks);
  for (Drawing& drawing : part.stages) Merge(std::move(drawing), whole.stages);
}

}  // namespace

absl::StatusOr<Remeshed> Remesh(const ConditionedSurface& surface, const RemeshOptions& options, Progress& progress) {
  VIX_RETURN_IF_ERROR(progress.Begin("field", 0.25));
  const double even_size = std::sqrt(surface.mesh.Area() / options.quads);
  std::vector<ConditionedSurface> surfaces = SplitIntoPieces(surface);
  Pieces pieces(surfaces.size());
  ParallelFor(
      pieces.size(),
      [&](int i) { pieces[i] = std::make_unique<PieceRemesher>(std::move(surfaces[i]), options, even_size); }, 1);

  // A small piece cannot hit a count, so each takes its share of what is left, and the largest comes last.
  const double flat_size = SolveFlatSize(pieces, options.quads, even_size);
  std::vector<std::pair<double, int>> shares;
  for (int i = 0; i < pieces.size(); ++i) shares.emplace_back(pieces[i]->Count(flat_size), i);
  std::ranges::sort(shares);
  const double all_shares = Count(pieces, flat_size);
  const double slack = (options.preview ? kPreviewCountSlack : kCountSlack) * options.quads;
  double shares_left = all_shares;
  Remeshed whole;
  if (pieces.empty()) return whole;
  BackgroundTask preparing_last([&] { pieces[shares.back().second]->Prepare(flat_size); });
  for (const auto& [share, i] : shares) {
    const double quads_left = options.quads - static_cast<double>(whole.mesh.faces.size());
    const double quads = share * std::max(quads_left / std::max(shares_left, share), 0.25 * options.quads / all_shares);
    const bool last = i == shares.back().second;
    const PieceRemesher::Budget budget{.quads = quads,
                                       .slack = last ? slack : std::max(2.0, 0.1 * quads),
                                       .done = 0.9 - 0.5 * shares_left / all_shares,
                                       .work = 0.5 * share / all_shares};
    VIX_RETURN_IF_ERROR(progress.Begin("grid", budget.done));
    if (last) {
      preparing_last.Wait();
    } else {
      pieces[i]->Prepare(flat_size);
    }
    VIX_ASSIGN_OR_RETURN(Remeshed part, pieces[i]->Build(budget, progress));
    Append(std::move(part), whole);
    pieces[i].reset();
    shares_left -= share;
  }
  return whole;
}

}  // namespace vix
