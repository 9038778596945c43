#include "kernel/rig/grow/loose_faces.h"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <map>
#include <optional>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "kernel/rig/grow/fabric.h"
#include "kernel/rig/grow/landmarks.h"
#include "kernel/spatial/triangle_tree.h"

namespace vix::rig {
namespace {

using grow::Fabric;
using grow::Landmarks;

constexpr double kCrotch = 0.3;  // In thighs below their joints: there, legs and trousers have parted.

class LooseFaceFinder {
 public:
  LooseFaceFinder(const Scene& scene, const Character& character, const Sidecar& sidecar)
      : scene_(scene),
        character_(character),
        mesh_(character.mesh),
        sidecar_(sidecar),
        fabric_(mesh_),
        marks_(grow::FindLandmarks(character, sidecar.roles)) {}

  LooseFaces Find() const {
    LooseFaces loose;
    loose.shells = Where([&](int face) { return Label(face).kind == SurfaceClass::kOutline; });
    loose.hair = Where([&](int face) { return Label(face).kind == SurfaceClass::kHair; });
    if (loose.hair.empty()) loose.hair = OverTheSkull();
    if (loose.hair.empty()) loose.hair = BehindTheNeck();
    loose.hair = Unchained(FromTheHead(loose.hair));
    if (marks_.thigh > 0) loose.skirt = Unchained(Skirt(fabric_.Touched(loose.hair)));
    return loose;
  }

 private:
  const SurfaceLabel& Label(int face) const { return sidecar_.labels[mesh_.Region(face)]; }
  const Surface& SurfaceOf(int face) const { return character_.surfaces[mesh_.Region(face)]; }

  template <typename Test>
  std::vector<int> Where(const Test& test) const {
    std::vector<int> faces;
    for (int face = 0; face < mesh_.faces.size(); ++face) {
      if (!Label(face).stray && test(face)) faces.push_back(face);
    }
    return faces;
  }

  // Fur on the back or on a limb must not hang from the head.
  std::vector<int> FromTheHead(std::span<const int> faces) const {
    const auto on_scalp = [&](int vertex) {
      return marks_.OnHead(vertex) && Distance(mesh_.positions[vertex], marks_.skull) < 2 * marks_.skull_radius;
    };
    return KeepPieces(faces, on_scalp, /*wanted=*/true);
  }

  bool MayBeHair(int face) const {
    const SurfaceLabel& label = Label(face);
    const bool told = label.by == Evidence::kUser || (label.by == Evidence::kName && label.kind != SurfaceClass::kBody);
    return !told && label.kind != SurfaceClass::kOutline && SurfaceOf(face).skinned &&
           std::ranges::all_of(mesh_.faces[face], [&](int vertex) { return marks_.OnHead(vertex); });
  }

  TriangleTree TreeOf(std::span<const int> faces) const {
    TriangleMesh part;
    for (const int face : faces) {
      const int first = static_cast<int>(part.positions.size());
      for (const int vertex : mesh_.faces[face]) part.positions.push_back(mesh_.positions[vertex]);
      part.faces.push_back({first, first + 1, first + 2});
    }
    return TriangleTree(std::move(part));
  }

  // The surface that is seen on the crown and on the back of the head, if another is seen on the face.
  std::vector<int> OverTheSkull() const {
    const std::vector<int> head = Where([&](int face) { return marks_.OnHead(mesh_.faces[face][0]); });
    if (head.empty() || marks_.skull_radius == 0) return {};
    const TriangleTree tree = TreeOf(head);
    const auto seen_from = [&](double up, double forward) {
      const Vec3 out = Normalized(up * marks_.axes.up + forward * marks_.axes.forward + 0.05 * marks_.axes.left);
      const auto hit = tree.FirstHit(marks_.skull + 4 * marks_.skull_radius * out, -out);
      return hit ? mesh_.Region(head[hit->face]) : kNone;
    };
    const int crown = seen_from(1, -0.3);
    if (crown != seen_from(0.2, -1) || crown == seen_from(-0.4, 1)) return {};
    return Where([&](int face) { return mesh_.Region(face) == crown && MayBeHair(face); });
  }

  // Where one material covers all: the back of the head, if it runs on well below the skull and clear of the neck.
  std::vector<int> BehindTheNeck() const {
    if (marks_.skull_radius == 0) return {};
    const auto place = [&](int vertex) {
      return marks_.InBody(mesh_.positions[vertex] - marks_.skull) / marks_.skull_radius;
    };
    const std::vector<int> back = Where([&](int face) { return MayBeHair(face) && place(mesh_.faces[face][0]).z < 0; });
    return KeepPieces(
        back, [&](int vertex) { return place(vertex).y < -2 && place(vertex).z < -0.8; }, /*wanted=*/true);
  }

  // The pieces that have a vertex that passes the test, or else those that have none.
  template <typename Test>
  std::vector<int> KeepPieces(std::span<const int> faces, const Test& test, bool wanted) const {
    std::vector<int> kept;
    for (const std::vector<int>& piece : fabric_.Pieces(faces, fabric_.Touched(faces))) {
      const bool has =
          std::ranges::any_of(piece, [&](int face) { return std::ranges::any_of(mesh_.faces[face], test); });
      if (has == wanted) kept.insert(kept.end(), piece.begin(), piece.end());
    }
    std::ranges::sort(kept);
    return kept;
  }

  std::vector<int> Unchained(std::span<const int> faces) const {
    std::vector<bool> chained(scene_.nodes.size());
    for (const Chain& chain : sidecar_.chains) {
      for (const int node : chain.nodes) chained[node] = true;
    }
    const auto swings = [&](int vertex) {
      constexpr double kNoticeable = 0.1;
      return std::ranges::any_of(character_.WeightsOf(vertex),
                                 [&](const BoneWeight& w) { return chained[w.node] && w.weight > kNoticeable; });
    };
    return KeepPieces(faces, swings, /*wanted=*/false);
  }

  bool NamedSkirt(const Surface& surface) const {
    const std::string name = absl::AsciiStrToLower(surface.material == kNone ? scene_.meshes[surface.mesh].name
                                                                             : scene_.materials[surface.material].name);
    return std::ranges::any_of(std::array{"skirt", "kilt", "スカート"},
                               [&](const char* word) { return absl::StrContains(name, word); });
  }

  // Seen from between the legs, one leg fills half of the horizon at most. A coat may be open in front.
  bool Surrounds(std::span<const int> piece) const {
    constexpr int kBins = 36, kLeast = 25;
    std::bitset<kBins> seen;
    for (const int face : piece) {
      for (int corner = 0; corner < 3; ++corner) {
        const double from = marks_.Bearing(mesh_.Corner(face, corner), marks_.pelvis);
        const double turn =
            std::remainder(marks_.Bearing(mesh_.Corner(face, (corner + 1) % 3), marks_.pelvis) - from, 1);
        const int first = static_cast<int>(kBins * (1 + std::min(from, from + turn)));
        for (int bin = first; bin <= first + kBins * std::abs(turn); ++bin) seen.set(bin % kBins);
      }
    }
    return seen.count() >= kLeast;
  }

  // Trousers and legs that touch have walls between the two thigh bones. A skirt has none.
  bool PartsTheLegs(std::span<const int> piece) const {
    const TriangleTree tree = TreeOf(piece);
    const auto on_thigh = [&](Side side, double share) {
      return Lerp(character_.skeleton.At(sidecar_.roles[OnSide(Role::kLeftUpperLeg, side)]),
                  character_.skeleton.At(sidecar_.roles[OnSide(Role::kLeftLowerLeg, side)]), share);
    };
    double hem = kInfinity;
    for (const int point : fabric_.PointsIn(piece)) hem = std::min(hem, marks_.Height(fabric_.At(point)));
    const double reach = std::min(1.0, (marks_.Height(marks_.pelvis) - hem) / marks_.thigh);
    int walls = 0;
    for (const double step : {0.1, 0.3, 0.5, 0.7, 0.9}) {
      const double share = kCrotch + step * (reach - kCrotch);
      const Vec3 from = on_thigh(Side::kLeft, share), across = on_thigh(Side::kRight, share) - from;
      walls += SquaredLength(across) > 0 && tree.AnyHit(from, Normalized(across), Length(across)) ? 1 : 0;
    }
    return walls >= 2;
  }

  // Marks the points below the crotch of what goes round both legs.
  void MarkHems(std::span<const int> faces, const std::vector<bool>& low, std::vector<bool>& marked) const {
    const auto mark = [&](std::span<const int> piece) {
      for (const int point : fabric_.PointsIn(piece)) marked[point] = marked[point] || low[point];
    };
    for (const std::vector<int>& piece : fabric_.Pieces(faces, low)) {
      if (!Surrounds(piece)) continue;
      if (!PartsTheLegs(piece)) {
        mark(piece);
        continue;
      }
      // The legs may be sewn to the skirt's underside.
      std::map<int, std::vector<int>> surfaces;
      for (const int face : piece) surfaces[mesh_.Region(face)].push_back(face);
      for (const auto& [surface, part] : surfaces) {
        if (Surrounds(part) && !PartsTheLegs(part)) mark(part);
      }
    }
  }

  std::vector<int> Skirt(const std::vector<bool>& hair) const {
    const std::vector<int> faces = Where([&](int face) {
      const auto fits = [&](int vertex) { return marks_.OnHipsOrLegs(vertex) && !hair[fabric_.PointOf(vertex)]; };
      return Label(face).kind != SurfaceClass::kOutline && std::ranges::all_of(mesh_.faces[face], fits);
    });
    std::vector<bool> low(fabric_.PointCount()), marked(low), named;
    for (int point = 0; point < low.size(); ++point) {
      low[point] = marks_.Height(fabric_.At(point) - marks_.pelvis) < -kCrotch * marks_.thigh;
    }
    std::vector<int> skinned = faces;
    std::erase_if(skinned, [&](int face) { return !SurfaceOf(face).skinned; });
    MarkHems(skinned, low, marked);
    grow::Paths(fabric_, faces).Climb(marked, marks_.axes.up, marks_.Waist());
    for (const Surface& surface : character_.surfaces) named.push_back(NamedSkirt(surface));
    std::vector<int> skirt;
    for (const int face : faces) {
      const auto is_marked = [&](int point) { return marked[point]; };
      if (named[mesh_.Region(face)] || std::ranges::any_of(fabric_.PointsOf(face), is_marked)) skirt.push_back(face);
    }
    if (!skirt.empty()) AddTrimmings(faces, skirt);
    return skirt;
  }

  // Pockets, buttons and patches are pieces of their own that lie on the skirt, and would be left behind in the air.
  void AddTrimmings(std::span<const int> faces, std::vector<int>& skirt) const {
    const TriangleTree tree = TreeOf(skirt);
    const std::vector<bool> taken = fabric_.Touched(skirt);
    const auto apart = [&](int vertex) {
      const Vec3& p = mesh_.positions[vertex];
      if (taken[fabric_.PointOf(vertex)]) return true;
      const std::optional<SurfacePoint> near = tree.ClosestWithin(p, 0.06 * marks_.thigh);
      if (!near) return true;
      const Vec3 out = marks_.InBody(near->position - marks_.pelvis), off = marks_.InBody(p - near->position);
      return Dot(Normalized({out.x, 0, out.z}), off) < -0.01 * marks_.thigh;  // Underwear lies inside.
    };
    const std::vector<int> trimmings = KeepPieces(faces, apart, /*wanted=*/false);
    skirt.insert(skirt.end(), trimmings.begin(), trimmings.end());
  }

  const Scene& scene_;
  const Character& character_;
  const TriangleMesh& mesh_;
  const Sidecar& sidecar_;
  Fabric fabric_;
  Landmarks marks_;
};

}  // namespace

LooseFaces FindLooseFaces(const Scene& scene, const Character& character, const Sidecar& sidecar) {
  return LooseFaceFinder(scene, character, sidecar).Find();
}

}  // namespace vix::rig
