// What a new panel goes over: the skin, and the panels so far, each face under the part of the body that it moves with.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "kernel/garment/panel.h"
#include "kernel/spatial/triangle_tree.h"

namespace vix::garment {

// The faces of the skin or of one panel that lie on one part.
struct Patch {
  Part part = Part::kTrunk;
  bool skin = false;
  bool rigid = false;
  TriangleTree tree;
  std::vector<Vec3> normals;     // For each vertex, of the whole surface that it came from.
  std::vector<Weights> weights;  // For each vertex.
  std::vector<int> vertices;     // For each vertex, its number in that surface.
  Box bounds;
};

struct Contact {
  const Patch* patch = nullptr;
  SurfacePoint point;

  Vec3 Normal() const;  // Smooth.
};

// Copies share their patches, so one is cheap.
class Layers {
 public:
  explicit Layers(const Form& form);

  // It must have its weights.
  void Add(const Panel& panel);

  // How far the outermost surface of those parts lies from `centre` along the unit `direction`, by a ray that is cast
  // inward from `limit`. None if it meets nothing before it reaches the centre.
  std::optional<double> Reach(Parts parts, const Vec3& centre, const Vec3& direction, double limit) const;

  std::optional<Contact> Closest(Parts parts, const Vec3& point, double limit = kInfinity) const;
  std::optional<Contact> ClosestSkin(Parts parts, const Vec3& point) const;

  // The skin's first, and then the panels' in their order.
  void ForEach(Parts parts, absl::FunctionRef<void(const Patch&)> visit) const;

 private:
  void Add(const TriangleMesh& mesh, absl::FunctionRef<Weights(int vertex)> weights, bool skin, bool rigid);
  std::optional<Contact> Nearest(Parts parts, const Vec3& point, double limit, bool only_skin) const;

  std::vector<std::shared_ptr<const Patch>> patches_;
};

}  // namespace vix::garment
