#include "kernel/sample/mannequin.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "kernel/sample/mannequin/dress.h"
#include "kernel/sample/mannequin/figure.h"
#include "kernel/sample/mannequin/sculpt.h"
#include "kernel/sample/mannequin/skeleton.h"
#include "kernel/sample/mannequin/whole.h"

namespace vix {
namespace {

using mannequin::Cage;
using mannequin::Physique;

Cage Sculpted(const Physique& physique, Cage skin, const Cage& man) {
  const std::vector<Vec3> moves = Sculpt(physique, skin, man);
  for (int vertex = 0; vertex < moves.size(); ++vertex) {
    Vec3& point = skin.points[vertex];
    point += moves[vertex];
    point.y = std::max(point.y, 0.0);  // The soles are lofted a little too low, to come out flat.
  }
  return skin;
}

Physique With(Physique physique, double Physique::* form, double more) {
  physique.*form += more;
  return physique;
}

void Show(Mesh mesh, const char* name, Material material, Scene& scene) {
  mesh.name = name;
  mesh.primitives[0].material = static_cast<int>(scene.materials.size());
  scene.materials.push_back(std::move(material));
  scene.AddRoot(std::move(mesh));
  scene.nodes.back().skin = 0;
}

}  // namespace

std::string_view NameOf(MannequinBuild build) { return mannequin::PhysiqueOf(build).name; }

std::optional<MannequinBuild> MannequinNamed(std::string_view name) {
  for (const MannequinBuild build : kMannequinBuilds) {
    if (NameOf(build) == name) return build;
  }
  return std::nullopt;
}

Mannequin MakeMannequin(const MannequinOptions& options) {
  const Physique physique = mannequin::PhysiqueOf(options.build);
  const int levels = std::clamp(options.detail, 0, 1);
  mannequin::Figure figure = Loft(physique);
  const Cage plain = Smooth(figure.cage, levels), man = Smooth(Loft(Physique{.tail = physique.tail}).cage, levels);
  figure.cage = Sculpted(physique, plain, man);

  const double top = std::ranges::max(figure.cage.points, {}, &Vec3::y).y;
  const auto to_metres = [&](Vec3& point) {
    point = physique.height * Vec3{point.x / top, point.y / top, point.z / top};
  };
  const auto in_metres = [&](Cage cage) {
    std::ranges::for_each(cage.points, to_metres);
    return cage;
  };
  auto joints = figure.joints;
  std::ranges::for_each(joints, to_metres);

  Mannequin made;
  const auto nodes = mannequin::AddSkeleton(joints, physique.tail, made);
  const std::array shapes = {in_metres(Sculpted(With(physique, &Physique::belly, 1), plain, man)),
                             in_metres(Sculpted(With(physique, &Physique::muscle, 1.2), plain, man))};
  Mesh body = Whole(in_metres(figure.cage), shapes, nodes);
  body.morph_names = {"belly", "muscle"};
  const Vec3& tint = physique.colour;
  Show(std::move(body), "Body", {.name = "Skin", .base_colour = {tint.x, tint.y, tint.z, 1}, .roughness = 0.6},
       made.scene);
  if (options.hair) {
    Show(Whole(in_metres(Hair(physique, figure)), {}, nodes), "Hair",
         {.name = "Hair", .base_colour = {0.12, 0.05, 0.02, 1}, .roughness = 0.45}, made.scene);
  }
  if (options.skirt) {
    Show(Whole(in_metres(Skirt(figure)), {}, nodes), "Skirt",
         {.name = "Skirt", .base_colour = {0.08, 0.16, 0.35, 1}, .roughness = 0.9, .double_sided = true}, made.scene);
  }
  return made;
}

}  // namespace vix
