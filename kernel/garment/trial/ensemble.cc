#include "kernel/garment/trial/ensemble.h"

#include <algorithm>

#include "kernel/garment/weights.h"
#include "kernel/mesh/weld.h"
#include "kernel/rig/wear.h"

namespace vix::garment::trial {
namespace {

constexpr double kSamePlace = 1e-6;  // Of the body's height.

void AddBody(const Form& form, Ensemble& ensemble) {
  const rig::Character& character = form.character();
  TriangleMesh& mesh = ensemble.mesh;
  std::vector<Vec3> placed = character.mesh.positions;
  for (Vec3& position : placed) position = form.to_body().Point(position);
  const std::vector<int> first = FirstCoincident(placed, kSamePlace * form.height());
  std::vector<int> number(placed.size(), kNone);
  for (std::array<int, 3> face : character.mesh.faces) {
    ensemble.parts.push_back(form.PartOfNode(character.WeightsOf(face[0]).front().node));
    for (int& corner : face) {
      int& welded = number[first[corner]];
      if (welded == kNone) {
        welded = static_cast<int>(mesh.positions.size());
        mesh.positions.push_back(placed[corner]);
        ensemble.weights.emplace_back(character.WeightsOf(corner).begin(), character.WeightsOf(corner).end());
      }
      corner = welded;
    }
    if (form.to_body().Mirrors()) std::swap(face[1], face[2]);
    mesh.faces.push_back(face);
  }
  ensemble.plies.emplace_back();
  ensemble.body_faces = static_cast<int>(mesh.faces.size());
  ensemble.body_vertices = static_cast<int>(mesh.positions.size());
  mesh.regions.resize(mesh.faces.size());
  ensemble.loose.resize(mesh.faces.size());
  ensemble.skin.resize(mesh.faces.size());
  for (int face = 0; face < form.skin().faces.size(); ++face) {
    ensemble.skin[form.SourceFace(face)] = true;
    ensemble.parts[form.SourceFace(face)] = static_cast<Part>(form.skin().Region(face));
  }
}

void AddGarment(const Form& form, const Garment& garment, int index, Ensemble& ensemble) {
  TriangleMesh& mesh = ensemble.mesh;
  std::vector<Vec3> soft;
  for (const Panel& panel : garment.panels) {
    if (panel.bone == kNone) soft.insert(soft.end(), panel.mesh.positions.begin(), panel.mesh.positions.end());
  }
  const std::vector<int> first = FirstCoincident(soft, kSamePlace * form.height());
  std::vector<int> of_soft;
  for (int p = 0; p < garment.panels.size(); ++p) {
    const Panel& panel = garment.panels[p];
    const bool rigid = panel.bone != kNone;
    const size_t earlier = of_soft.size();
    std::vector<int> number;
    for (size_t vertex = 0; vertex < panel.mesh.positions.size(); ++vertex) {
      // The two sides of a slit meet too, but they part in motion.
      const int twin = rigid || first[of_soft.size()] >= earlier ? kNone : of_soft[first[of_soft.size()]];
      if (twin != kNone && ensemble.weights[twin].front().node == panel.weights[vertex].front().node) {
        number.push_back(twin);
      } else {
        number.push_back(static_cast<int>(mesh.positions.size()));
        mesh.positions.push_back(panel.mesh.positions[vertex]);
        ensemble.weights.push_back(panel.weights[vertex]);
      }
      if (!rigid) of_soft.push_back(number.back());
    }
    ensemble.plies.push_back({index, p, static_cast<int>(mesh.faces.size()), rigid, panel.look});
    for (int face = 0; face < panel.mesh.faces.size(); ++face) {
      for (int& corner : mesh.faces.emplace_back(panel.mesh.faces[face])) corner = number[corner];
      mesh.regions.push_back(static_cast<int>(ensemble.plies.size()) - 1);
      ensemble.parts.push_back(panel.PartOfFace(face));
      ensemble.loose.push_back(face < panel.loose.size() && panel.loose[face]);
    }
  }
  ensemble.skin.resize(mesh.faces.size());
}

}  // namespace

Weights Ensemble::WeightsAt(const Spot& spot) const {
  Weights sum;
  for (const int corner : {0, 1, 2}) AddWeights(weights[mesh.faces[spot.face][corner]], spot.shares[corner], sum);
  rig::Condense(sum, 2 * rig::kWornWeights);
  return sum;
}

std::vector<Vec3> Ensemble::Posed(std::span<const Transform> moves) const {
  std::vector<Vec3> posed(mesh.positions.size());
  for (size_t vertex = 0; vertex < posed.size(); ++vertex)
    posed[vertex] = Moved(mesh.positions[vertex], weights[vertex], moves);
  return posed;
}

Ensemble EnsembleOf(const Form& form, std::span<const Garment> garments) {
  Ensemble ensemble;
  AddBody(form, ensemble);
  for (int index = 0; index < garments.size(); ++index) AddGarment(form, garments[index], index, ensemble);
  ensemble.normals = VertexNormals(ensemble.mesh);
  ensemble.neighbours = VertexNeighbours(ensemble.mesh);
  return ensemble;
}

void CopyBack(const Ensemble& ensemble, std::span<Garment> garments) {
  for (const Ply& ply : std::span(ensemble.plies).subspan(1)) {
    Panel& panel = garments[ply.garment].panels[ply.panel];
    for (int face = 0; face < panel.mesh.faces.size(); ++face) {
      for (const int corner : {0, 1, 2}) {
        const int from = ensemble.mesh.faces[ply.first_face + face][corner], to = panel.mesh.faces[face][corner];
        panel.weights[to] = ensemble.weights[from];
      }
    }
  }
}

Vec3 Moved(const Vec3& point, const Weights& weights, std::span<const Transform> moves) {
  Vec3 sum;
  for (const rig::BoneWeight& each : weights) sum += each.weight * moves[each.node].Point(point);
  return sum;
}

}  // namespace vix::garment::trial
