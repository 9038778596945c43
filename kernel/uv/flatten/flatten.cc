#include <algorithm>
#include <map>

#include "absl/strings/str_format.h"
#include "kernel/uv/chart/elements.h"
#include "kernel/uv/chart/rounds.h"
#include "kernel/uv/chart/surface.h"
#include "kernel/uv/flatten/island.h"
#include "kernel/uv/flatten/projection.h"
#include "kernel/uv/unwrap.h"

namespace vix {
namespace charting {
namespace {

absl::Status CheckSeams(const Seams& seams, size_t corners) {
  if (seams.cut.size() != corners || (!seams.price.empty() && seams.price.size() != corners)) {
    return absl::InvalidArgumentError(absl::StrFormat("The seams are not those of a mesh with %d corners.", corners));
  }
  if (!std::ranges::all_of(seams.price, [](float price) { return price > 0 && std::isfinite(price); })) {
    return absl::InvalidArgumentError("The price of a seam must be a finite number above 0.");
  }
  return absl::OkStatus();
}

std::vector<Draft> FirstDrafts(Patch whole, const Seams& seams) {
  for (int edge = 0; edge < whole.CornerCount(); ++edge) {
    whole.cut[edge] = seams.cut[whole.source[edge]];
    if (!seams.price.empty()) whole.price[edge] = seams.price[whole.source[edge]];
  }
  std::vector<Draft> drafts;
  for (Patch& patch : Open(whole, whole.cut)) drafts.push_back({std::move(patch)});
  return drafts;
}

// The scale that gives the map its area on the surface. An island of nothing but slivers keeps their thickened area.
double TrueScale(const Patch& patch, double size) {
  double area = 0, flat_area = 0;
  for (const std::array<int, 3>& corners : Triangulate(patch.faces, patch.positions)) {
    const int a = patch.Tail(corners[0]), b = patch.Tail(corners[1]), c = patch.Tail(corners[2]);
    area += Length(AreaVector(patch.positions[a], patch.positions[b], patch.positions[c]));
    flat_area += Cross(patch.map[b] - patch.map[a], patch.map[c] - patch.map[a]) / 2;
  }
  const double thickened = MakeTriangles(patch, size).area;
  return std::sqrt((2 * area > thickened ? area : thickened) / flat_area);
}

// Gives a corner that repeats the next one's vertex its coordinate. Returns the island, or kNone if the face has none.
int CompleteFace(int start, int end, std::vector<int>& island_of_corner, Layout& layout) {
  int known = start;
  while (known < end && island_of_corner[known] == kNone) ++known;
  if (known == end) return kNone;
  for (int corner = end - 1; corner >= start; --corner) {
    if (island_of_corner[corner] != kNone) known = corner;
    layout.coordinates[corner] = layout.coordinates[known];
  }
  return island_of_corner[known];
}

// A face that is only a line or a point shrinks to a point of an island of its region: at one of its vertices, if it
// can.
void PlaceCollapsedFaces(const PolygonMesh& mesh, Layout& layout) {
  const auto region = [&](int face) { return mesh.regions.empty() ? 0 : mesh.regions[face]; };
  struct Host {
    int face = kNone, corner = kNone;
  };
  std::vector<Host> at_vertex(mesh.positions.size());
  std::map<int, Host> in_region;
  for (int face = 0; face < mesh.faces.Count(); ++face) {
    if (layout.island_of_face[face] == kNone) continue;
    in_region.try_emplace(region(face), Host{face, mesh.faces.Start(face)});
    for (int corner = mesh.faces.Start(face); corner < mesh.faces.Start(face + 1); ++corner) {
      at_vertex[mesh.faces.Corners()[corner]] = {face, corner};
    }
  }
  for (int face = 0; face < mesh.faces.Count(); ++face) {
    if (layout.island_of_face[face] != kNone) continue;
    Host host = in_region.try_emplace(region(face), Host{face, mesh.faces.Start(face)}).first->second;
    for (const int vertex : mesh.faces[face]) {
      if (at_vertex[vertex].face != kNone && region(at_vertex[vertex].face) == region(face)) host = at_vertex[vertex];
    }
    layout.island_of_face[face] = host.face == face ? layout.island_count++ : layout.island_of_face[host.face];
    for (int corner = mesh.faces.Start(face); corner < mesh.faces.Start(face + 1); ++corner) {
      layout.coordinates[corner] = layout.coordinates[host.corner];
    }
  }
}

Layout Assemble(const PolygonMesh& mesh, const std::vector<Draft>& islands,
                absl::FunctionRef<double(const Patch&)> scale_of) {
  Layout layout{.coordinates = std::vector<Vec2>(mesh.faces.Corners().size()),
                .island_count = static_cast<int>(islands.size())};
  std::vector<int> island_of_corner(layout.coordinates.size(), kNone);
  ParallelFor(
      islands.size(),
      [&](int island) {
        const Patch& patch = islands[island].patch;
        const double scale = scale_of(patch);
        for (int corner = 0; corner < patch.CornerCount(); ++corner) {
          layout.coordinates[patch.source[corner]] = scale * (patch.map[patch.Tail(corner)] - patch.map[0]);
          island_of_corner[patch.source[corner]] = island;
        }
      },
      1);
  for (int face = 0; face < mesh.faces.Count(); ++face) {
    layout.island_of_face.push_back(
        CompleteFace(mesh.faces.Start(face), mesh.faces.Start(face + 1), island_of_corner, layout));
  }
  PlaceCollapsedFaces(mesh, layout);
  return layout;
}

struct Opened {
  std::vector<Draft> islands;
  double size = 1;
};

absl::StatusOr<Opened> CutUntilFlat(const PolygonMesh& mesh, const Seams& seams, IslandSize wanted,
                                    Progress& progress) {
  VIX_RETURN_IF_ERROR(progress.Begin("flatten", 0));
  VIX_RETURN_IF_ERROR(CheckSeams(seams, mesh.faces.Corners().size()));
  VIX_ASSIGN_OR_RETURN(Surface surface, ReadSurface(mesh));
  const auto step = [&](Draft& draft, int round) { return Advance(draft, round, surface.size, wanted); };
  VIX_ASSIGN_OR_RETURN(std::vector<Draft> islands,
                       RunRounds(FirstDrafts(std::move(surface.whole), seams), step, "flatten", progress));
  return Opened{std::move(islands), surface.size};
}

}  // namespace
}  // namespace charting

absl::StatusOr<Layout> Flatten(const PolygonMesh& mesh, const Seams& seams, Progress& progress, IslandSize wanted) {
  VIX_ASSIGN_OR_RETURN(const charting::Opened opened, charting::CutUntilFlat(mesh, seams, wanted, progress));
  return charting::Assemble(mesh, opened.islands,
                            [&](const charting::Patch& patch) { return charting::TrueScale(patch, opened.size); });
}

absl::StatusOr<Layout> ProjectCharts(const PolygonMesh& mesh, const Seams& seams, Progress& progress) {
  VIX_ASSIGN_OR_RETURN(charting::Opened opened, charting::CutUntilFlat(mesh, seams, IslandSize::kLarge, progress));
  for (charting::Draft& chart : opened.islands) chart.patch.map = charting::ProjectOnBestPlane(chart.patch);
  return charting::Assemble(mesh, opened.islands, [](const charting::Patch&) { return 1.0; });
}

}  // namespace vix
