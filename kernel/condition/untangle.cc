#include "kernel/condition/untangle.h"

#include <algorithm>
#include <iterator>
#include <span>
#include <utility>

#include "kernel/base/disjoint_sets.h"
#include "kernel/base/portable_math.h"
#include "kernel/condition/hard_surface.h"
#include "kernel/condition/rebuild.h"
#include "kernel/condition/survey.h"
#include "kernel/mesh/adjacency.h"
#include "kernel/mesh/topology.h"

namespace vix {
namespace {

// A piece, handle or border costs some tens of quads. A group may spend one for this many quads before it counts as
// tangled.
constexpr double kQuadsPerFeature = 400;
constexpr double kMostBuriedShare = 0.15;
constexpr double kWorthwhileSaving = 0.1;  // Of the area: less does not make up for losing the source's own faces.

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
std::vector<Group> FormGroups(std::vector<Piece> pieces, const Survey& survey, const ConditionOptions& options,
                              std::vector<Piece>& hidden) {
  std::vector<std::vector<int>> parts;
  for (const Piece& piece : pieces) parts.push_back(PartsOf(piece, options.part_of_region));
  DisjointSets sets(pieces.size());
  for (const auto& [a, b] : survey.contacts) {
    const bool same_part = std::ranges::find_first_of(parts[a], parts[b]) != parts[a].end();
    if (same_part || options.simplification > 0) sets.Join(a, b);
  }
  std::vector<Group> groups(pieces.size());
  for (int i = 0; i < pieces.size(); ++i) {
    if (survey.buried[i] == 1) {
      hidden.push_back(std::move(pieces[i]));
      continue;
    }
    groups[sets.Find(i)].buried_area += survey.buried[i] * pieces[i].area;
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

bool HasFineHandle(const Piece& piece, const Scale& scale) {
  return piece.handles > 0 && HasShortHandleLoop(piece.mesh, Twins(piece.mesh), 2 * kPi * FineRadius(scale));
}

bool IsTangled(const Group& group, const Scale& scale, const ConditionOptions& options) {
  const std::vector<Piece>& pieces = group.pieces;
  const bool buried = group.buried_area > kMostBuriedShare * TotalArea(pieces);
  const bool several = pieces.size() > 1, handles = CountHandles(pieces) > 0;
  if (options.simplification > 0 && (buried || several || handles)) return true;
  const bool suspect = options.simplification > 1 || buried || std::ranges::any_of(pieces, &Piece::torn) ||
                       (several && CountFeatures(pieces) > options.quads / kQuadsPerFeature) ||
                       std::ranges::any_of(pieces, [&](const Piece& piece) { return HasFineHandle(piece, scale); });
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
  const bool tangled = IsTangled(group, scale, options);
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

}  // namespace

std::vector<Piece> Untangle(std::vector<Piece> pieces, const Scale& scale, const ConditionOptions& options,
                            ConditionReport& report) {
  const Survey survey = SurveyPieces(pieces, scale, FineRadius(scale));
  std::vector<Piece> hidden;
  Outcome outcome;
  std::vector<Group> groups = FormGroups(std::move(pieces), survey, options, hidden);
  int handles_before = 0;
  for (Group& group : groups) {
    handles_before += CountHandles(group.pieces);
    Resolve(std::move(group), scale, options, outcome);
  }
  report.closed_handles = std::max(0, handles_before - CountHandles(outcome.kept));
  report.rebuilt_pieces = RestoreLostParts(outcome.kept, std::move(outcome.replaced), options);
  report.hidden_pieces = RestoreLostParts(outcome.kept, std::move(hidden), options);
  return std::move(outcome.kept);
}

}  // namespace vix
