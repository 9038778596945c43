#include "kernel/condition/untangle.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <span>
#include <utility>

#include "kernel/base/disjoint_sets.h"
#include "kernel/condition/hard_surface.h"
#include "kernel/condition/pinholes.h"
#include "kernel/condition/rebuild.h"
#include "kernel/condition/redundant.h"
#include "kernel/condition/survey.h"
#include "kernel/mesh/adjacency.h"

namespace vix {
namespace {

// A piece, handle or border costs some tens of quads. A group may spend one for this many quads before it counts as
// tangled.
constexpr double kQuadsPerFeature = 400;
constexpr double kMostBuriedShare = 0.15;
constexpr double kWorthwhileSaving = 0.1;  // Of the area: less does not make up for losing the source's own faces.

constexpr int kMostPinholes = 8;  // A piece with more has other faults too, and is rebuilt.

// For each level of simplification, when a piece that lies on others is removed.
struct Redundancy {
  double gap;    // In fine radii.
  double quads;  // The most area.
};
constexpr std::array<Redundancy, kMaxSimplification + 1> kRedundancy = {{{0.7, 8}, {0.85, 20}, {1, 50}, {1.2, 100}}};

struct Group {
  std::vector<Piece> pieces;
  double buried_area = 0;
};

int CountFeatures(std::span<const Piece> pieces) {
  int count = 0;
  for (const Piece& piece : pieces) count += 1 + piece.handles + piece.borders;
  return count;
}

int CountHandles(std::span<const Piece> pieces) {
  int count = 0;
  for (const Piece& piece : pieces) count += piece.handles;
  return count;
}

bool IsDamaged(const Piece& piece) { return piece.torn || piece.two_sided; }

void MoveInto(std::vector<Piece>& to, std::vector<Piece> from) { std::ranges::move(from, std::back_inserter(to)); }

// Leaves out the pieces that are wholly buried, and puts them in `hidden`. Separate meshes of a file are fused only
// once the count demands it.
std::vector<Group> FormGroups(std::vector<Piece> pieces, std::span<const Probe> probes, const ConditionOptions& options,
                              std::vector<Piece>& hidden) {
  std::vector<std::vector<int>> parts;
  for (const Piece& piece : pieces) parts.push_back(PartsOf(piece, options.part_of_region));
  DisjointSets sets(pieces.size());
  std::vector<bool> shows(pieces.size());
  std::vector<double> buried_areas(pieces.size());
  for (const Probe& probe : probes) {
    if (probe.buried) buried_areas[probe.piece] += probe.area;
    if (!probe.buried) shows[probe.piece] = true;
    const std::vector<int>& own_parts = parts[probe.piece];
    for (const int other : probe.neighbours) {
      const bool same_part = std::ranges::find_first_of(own_parts, parts[other]) != own_parts.end();
      if (same_part || options.simplification > 0) sets.Join(probe.piece, other);
    }
  }
  std::vector<Group> groups(pieces.size());
  for (int i = 0; i < pieces.size(); ++i) {
    if (!shows[i]) {
      hidden.push_back(std::move(pieces[i]));
      continue;
    }
    groups[sets.Find(i)].buried_area += buried_areas[i];
    groups[sets.Find(i)].pieces.push_back(std::move(pieces[i]));
  }
  std::erase_if(groups, [](const Group& group) { return group.pieces.empty(); });
  return groups;
}

bool IsMostlyHardSurface(std::span<const Piece> pieces, const Scale& scale) {
  double area = 0;
  for (const Piece& piece : pieces) area += IsHardSurface(piece.mesh, Twins(piece.mesh), scale.quad) ? piece.area : 0;
  return 2 * area > TotalArea(pieces);
}

// Returns false if some piece has too many.
bool FillFewPinholes(std::vector<Piece>& pieces, const Scale& scale) {
  for (Piece& piece : pieces) {
    if (piece.handles == 0 || IsHardSurface(piece.mesh, Twins(piece.mesh), scale.quad)) continue;
    const int filled = FillPinholes(piece.mesh, FineRadius(scale), kMostPinholes);
    if (filled == kNone) return false;
    piece.handles -= filled;
  }
  return true;
}

bool IsCrowded(std::span<const Piece> pieces, const ConditionOptions& options) {
  return pieces.size() > 1 && CountFeatures(pieces) > options.quads / kQuadsPerFeature;
}

bool IsTangled(const Group& group, const Scale& scale, const ConditionOptions& options) {
  const std::vector<Piece>& pieces = group.pieces;
  const bool buried = group.buried_area > kMostBuriedShare * TotalArea(pieces);
  if (options.simplification > 0 && (buried || pieces.size() > 1 || CountHandles(pieces) > 0)) return true;
  const bool suspect =
      options.simplification > 1 || buried || IsCrowded(pieces, options) || std::ranges::any_of(pieces, &Piece::torn);
  return suspect && !IsMostlyHardSurface(pieces, scale);
}

struct Outcome {
  std::vector<Piece> kept;
  std::vector<Piece> replaced;
};

void RebuildIfBetter(std::vector<Piece> pieces, const Scale& scale, const ConditionOptions& options, Outcome& outcome) {
  Rebuilt rebuilt = RebuildGroup(pieces, scale, options.simplification);
  std::vector<Piece> old;
  for (int i = 0; i < pieces.size(); ++i) (rebuilt.is_sheet[i] ? outcome.kept : old).push_back(std::move(pieces[i]));
  const bool better = options.simplification > 1 || std::ranges::any_of(old, IsDamaged) ||
                      CountFeatures(rebuilt.solids) < CountFeatures(old) ||
                      TotalArea(rebuilt.solids) < (1 - kWorthwhileSaving) * TotalArea(old);
  if (better && !rebuilt.solids.empty()) {
    MoveInto(outcome.kept, std::move(rebuilt.solids));
    MoveInto(outcome.replaced, std::move(old));
  } else {
    MoveInto(outcome.kept, std::move(old));
  }
}

void Resolve(Group group, const Scale& scale, const ConditionOptions& options, Outcome& outcome) {
  const bool tangled = IsTangled(group, scale, options) || !FillFewPinholes(group.pieces, scale);
  std::vector<Piece> to_rebuild;
  for (Piece& piece : group.pieces)
    (tangled || IsDamaged(piece) ? to_rebuild : outcome.kept).push_back(std::move(piece));
  if (!to_rebuild.empty()) RebuildIfBetter(std::move(to_rebuild), scale, options, outcome);
}

// Takes back from `removed` whatever keeps a part from being gone. Returns how many stay removed.
int RestoreLostParts(std::vector<Piece>& pieces, std::vector<Piece> removed, const ConditionOptions& options) {
  std::vector<bool> unwanted(pieces.size());
  unwanted.resize(pieces.size() + removed.size(), true);
  MoveInto(pieces, std::move(removed));
  return RemovePieces(pieces, std::move(unwanted), options.part_of_region);
}

// Returns how many went. Clean hard surfaces keep all that shows until the count demands otherwise.
int RemoveRedundant(std::vector<Piece>& pieces, const Scale& scale, const ConditionOptions& options) {
  const bool pressed =
      options.simplification > 0 || (IsCrowded(pieces, options) && !IsMostlyHardSurface(pieces, scale));
  const int tears = RemovePieces(pieces, FindExpendableTears(pieces, scale), options.part_of_region);
  if (!pressed) return tears;
  const auto [gap, quads] = kRedundancy[options.simplification];
  std::vector<bool> redundant = FindRedundantPieces(pieces, scale, gap * FineRadius(scale), quads * Square(scale.quad));
  return tears + RemovePieces(pieces, std::move(redundant), options.part_of_region);
}

}  // namespace

std::vector<Piece> Untangle(std::vector<Piece> pieces, const Scale& scale, const ConditionOptions& options,
                            ConditionReport& report) {
  const std::vector<Probe> probes = ProbePieces(pieces, scale, FineRadius(scale));
  std::vector<Piece> hidden;
  Outcome outcome;
  std::vector<Group> groups = FormGroups(std::move(pieces), probes, options, hidden);
  int handles_before = 0;
  for (Group& group : groups) {
    handles_before += CountHandles(group.pieces);
    Resolve(std::move(group), scale, options, outcome);
  }
  report.closed_handles = std::max(0, handles_before - CountHandles(outcome.kept));
  report.rebuilt_pieces = RestoreLostParts(outcome.kept, std::move(outcome.replaced), options);
  report.hidden_pieces = RestoreLostParts(outcome.kept, std::move(hidden), options);
  report.hidden_pieces += RemoveRedundant(outcome.kept, scale, options);
  return std::move(outcome.kept);
}

}  // namespace vix
