#include "kernel/garment/morphs.h"

#include <algorithm>
#include <map>

#include "kernel/base/parallel.h"
#include "kernel/garment/layers.h"
#include "kernel/mesh/adjacency.h"
#include "kernel/scene/decompose.h"
#include "kernel/scene/pose.h"
#include "kernel/scene/vertex_frames.h"
#include "kernel/transfer/shapes.h"

namespace vix::garment {
namespace {

constexpr double kUnseen = 1e-4;  // Metres.

std::string TargetName(const Mesh& mesh, int target) {
  const bool named = target < mesh.morph_names.size() && !mesh.morph_names[target].empty();
  return named ? mesh.morph_names[target] : mesh.name + "_" + std::to_string(target);
}

// From the mesh's space to the world's.
Transform PlacingOf(const Scene& scene, std::span<const Transform> world, int node, const Influences& influences,
                    size_t vertex) {
  if (scene.nodes[node].skin == kNone) return world[node];
  const Skin& skin = scene.skins[scene.nodes[node].skin];
  Transform blend{{}, {}, {}, {}};
  for (size_t i = vertex * influences.width; i < (vertex + 1) * influences.width; ++i) {
    const int joint = influences.joints[i];
    if (influences.weights[i] > 0)
      AddScaled(blend, influences.weights[i], world[skin.joints[joint]] * skin.inverse_bind[joint]);
  }
  return SquaredNorm(blend) > 0 ? blend : world[node];
}

struct SkinMorph {
  std::string name;
  double weight = 0;
  std::vector<Vec3> offsets;  // For each vertex of the form's skin.
};

std::vector<SkinMorph> MorphsOfSkin(const Scene& scene, const Form& form) {
  const rig::Character& character = form.character();
  std::vector<int> surface_of(character.mesh.positions.size(), kNone);
  for (int face = 0; face < character.mesh.faces.size(); ++face) {
    for (const int vertex : character.mesh.faces[face]) surface_of[vertex] = character.mesh.Region(face);
  }
  const size_t count = form.skin().positions.size();
  const Buckets vertices =
      Buckets::Sort(character.surfaces.size(), count, [&](int i) { return surface_of[form.SourceVertex(i)]; });
  std::vector<SkinMorph> morphs;
  std::map<std::string, size_t> numbers;
  for (int index = 0; index < vertices.size(); ++index) {
    const rig::Surface& surface = character.surfaces[index];
    const Mesh& mesh = scene.meshes[surface.mesh];
    const VertexSet& set = mesh.vertex_sets[mesh.primitives[surface.primitive].vertex_set];
    for (int target = 0; target < set.targets.size() && !vertices[index].empty(); ++target) {
      const Attribute* const offsets = FindAttribute(set.targets[target].offsets, kPositions);
      if (offsets == nullptr) continue;
      const auto [entry, fresh] = numbers.try_emplace(TargetName(mesh, target), morphs.size());
      if (fresh)
        morphs.push_back({entry->first, transfer::RestWeights(scene, surface.node)[target], std::vector<Vec3>(count)});
      for (const int vertex : vertices[index]) {
        const int own = form.SourceVertex(vertex) - surface.first_vertex;
        const Vec3 offset = VectorAt(*offsets, own);
        if (offset == Vec3()) continue;
        morphs[entry->second].offsets[vertex] = form.to_body().Direction(
            PlacingOf(scene, character.skeleton.world, surface.node, set.influences, own).Direction(offset));
      }
    }
  }
  return morphs;
}

// What a panel needs to follow any target.
class Follower {
 public:
  Follower(const Panel& panel, const Layers& skin)
      : panel_(panel),
        anchors_(panel.mesh.positions.size()),
        neighbours_(VertexNeighbours(panel.mesh)),
        normals_(VertexNormals(panel.mesh)),
        pieces_(FindPieces(panel.mesh)) {
    const std::vector<Part> parts = VertexParts(panel.mesh);
    ParallelFor(anchors_.size(), [&](int vertex) {
      const std::optional<Contact> near = skin.ClosestSkin(AndNeighbours(parts[vertex]), panel.mesh.positions[vertex]);
      if (!near) return;
      const TriangleMesh& patch = near->patch->tree.mesh();
      anchors_[vertex].shares = Barycentric(patch, near->point.face, near->point.position);
      for (const int i : {0, 1, 2})
        anchors_[vertex].vertices[i] = near->patch->vertices[patch.faces[near->point.face][i]];
    });
  }

  std::vector<Vec3> Follow(std::span<const Vec3> skin) const {
    std::vector<Vec3> offsets(anchors_.size());
    for (int vertex = 0; vertex < offsets.size(); ++vertex) {
      for (const int i : {0, 1, 2}) offsets[vertex] += anchors_[vertex].shares[i] * skin[anchors_[vertex].vertices[i]];
    }
    return panel_.bone == kNone ? Smoothed(offsets) : Shifted(offsets);
  }

 private:
  struct Anchor {
    std::array<int, 3> vertices{};
    Vec3 shares;
  };

  // Smoothing alone would flatten a bulge, and let the skin through.
  std::vector<Vec3> Smoothed(const std::vector<Vec3>& offsets) const {
    std::vector<Vec3> smooth = offsets;
    for (int round = 0; round < 4; ++round) {
      const std::vector<Vec3> before = smooth;
      for (int vertex = 0; vertex < smooth.size(); ++vertex) {
        Vec3 mean = before[vertex];
        for (const int other : neighbours_[vertex]) mean += before[other];
        mean = mean / static_cast<double>(neighbours_[vertex].size() + 1);
        smooth[vertex] = mean + std::max(0.0, Dot(offsets[vertex] - mean, normals_[vertex])) * normals_[vertex];
      }
    }
    return smooth;
  }

  // Each piece goes by the mean of its offsets, in which those that push hardest from below count most.
  std::vector<Vec3> Shifted(const std::vector<Vec3>& offsets) const {
    const TriangleMesh& mesh = panel_.mesh;
    std::vector<Vec3> sums(pieces_.count), shifted(offsets.size());
    std::vector<double> totals(pieces_.count);
    for (int face = 0; face < mesh.faces.size(); ++face) {
      for (const int vertex : mesh.faces[face]) {
        const double say = Square(kUnseen + std::max(0.0, Dot(offsets[vertex], normals_[vertex])));
        sums[pieces_.of_face[face]] += say * offsets[vertex];
        totals[pieces_.of_face[face]] += say;
      }
    }
    for (int face = 0; face < mesh.faces.size(); ++face) {
      for (const int vertex : mesh.faces[face])
        shifted[vertex] = sums[pieces_.of_face[face]] / totals[pieces_.of_face[face]];
    }
    return shifted;
  }

  const Panel& panel_;
  std::vector<Anchor> anchors_;
  Buckets neighbours_;
  std::vector<Vec3> normals_;
  Pieces pieces_;
};

struct Driver {
  const Track* track = nullptr;
  int column = 0;
};

// One track's keys are kept as they are. Those of several are merged, and joined by lines.
Track TrackFor(int node, std::span<const Driver> drivers, std::span<const double> rest) {
  Track made{.node = node, .property = Property::kMorphWeights, .width = static_cast<int>(drivers.size())};
  std::vector<const Track*> tracks;
  for (const Driver& driver : drivers) {
    if (driver.track == nullptr || std::ranges::count(tracks, driver.track) > 0) continue;
    tracks.push_back(driver.track);
    made.times.insert(made.times.end(), driver.track->times.begin(), driver.track->times.end());
  }
  if (tracks.size() == 1) {
    made.interpolation = tracks[0]->interpolation;
  } else {
    std::ranges::sort(made.times);
    made.times.erase(std::ranges::unique(made.times).begin(), made.times.end());
  }
  const size_t per_key = made.interpolation == Interpolation::kCubicSpline ? 3 : 1;
  for (size_t row = 0; row < per_key * made.times.size(); ++row) {
    for (size_t i = 0; i < drivers.size(); ++i) {
      const auto [track, column] = drivers[i];
      if (track == nullptr) {
        made.values.push_back(row % per_key == per_key / 2 ? static_cast<float>(rest[i]) : 0);
      } else {
        made.values.push_back(tracks.size() == 1 ? track->values[row * track->width + column]
                                                 : static_cast<float>(Sample(*track, made.times[row])[column]));
      }
    }
  }
  return made;
}

}  // namespace

std::vector<CarriedMorph> CarryMorphs(const Garment& garment, const Scene& scene, const Form& form) {
  const std::vector<SkinMorph> morphs = MorphsOfSkin(scene, form);
  if (morphs.empty()) return {};
  const Layers skin(form);
  std::vector<Follower> followers;
  followers.reserve(garment.panels.size());
  for (const Panel& panel : garment.panels) followers.emplace_back(panel, skin);
  std::vector<CarriedMorph> carried;
  for (const SkinMorph& morph : morphs) {
    CarriedMorph each{morph.name, morph.weight};
    for (const Follower& follower : followers) each.offsets.push_back(follower.Follow(morph.offsets));
    const auto moves = [](const std::vector<Vec3>& offsets) {
      return std::ranges::any_of(offsets, [](const Vec3& offset) { return Length(offset) > kUnseen; });
    };
    if (std::ranges::any_of(each.offsets, moves)) carried.push_back(std::move(each));
  }
  return carried;
}

void DriveWornMorphs(int first_worn, Scene& scene) {
  for (Clip& clip : scene.clips) {
    std::map<std::string, Driver> named;
    std::vector<bool> driven(scene.nodes.size());
    for (const Track& track : clip.tracks) {
      if (track.property != Property::kMorphWeights || track.node == kNone) continue;
      driven[track.node] = true;
      const int mesh = scene.nodes[track.node].mesh;
      if (track.node >= first_worn || mesh == kNone || track.times.empty()) continue;
      for (int i = 0; i < track.width; ++i) named.try_emplace(TargetName(scene.meshes[mesh], i), Driver{&track, i});
    }
    std::vector<Track> added;
    for (int node = first_worn; node < scene.nodes.size() && !named.empty(); ++node) {
      if (scene.nodes[node].mesh == kNone || driven[node]) continue;
      std::vector<Driver> drivers;
      for (const std::string& name : scene.meshes[scene.nodes[node].mesh].morph_names)
        drivers.push_back(named.contains(name) ? named[name] : Driver());
      Track track = TrackFor(node, drivers, transfer::RestWeights(scene, node));
      if (!track.times.empty()) added.push_back(std::move(track));
    }
    std::ranges::move(added, std::back_inserter(clip.tracks));
  }
}

}  // namespace vix::garment
