#include "kernel/fit/weapon/anatomy/clues.h"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "absl/strings/str_split.h"
#include "kernel/rig/vocabulary.h"
#include "kernel/scene/placement.h"

namespace vix::fit::anatomy {
namespace {

enum Part : uint8_t { kNoPart, kMuzzle, kBarrel, kGrip, kHandle, kHandguard, kStock, kPartCount };

class Name {
 public:
  explicit Name(std::string_view name) : words_(rig::LowerCaseWords(name)) {}

  // The list has spaces between its words.
  bool Says(const char* list) const {
    const std::vector<std::string> wanted = absl::StrSplit(list, ' ');
    return std::ranges::find_first_of(words_, wanted) != words_.end();
  }

  Part NamedPart() const {
    if (Says("bolt charging cocking carry carrying safety sling end")) return kNoPart;
    if (Says("foregrip handguard forend forestock pump")) return kHandguard;
    if (Says("fore front forward support secondary vertical") && Says("grip handle stock")) return kHandguard;
    if (Says("hand") && Says("guard")) return kHandguard;
    if (Says("grip pistolgrip handgrip hilt")) return kGrip;
    if (Says("handle")) return kHandle;
    if (Says("stock butt buttstock buttplate buttpad")) return kStock;
    if (Says("muzzle tip")) return kMuzzle;
    return Says("barrel blade") ? kBarrel : kNoPart;
  }

 private:
  std::vector<std::string> words_;
};

// All that bears one part's name.
struct Bearers {
  Vec3 moment;
  double area = 0;
  std::optional<Vec3> empty;

  void Add(const Mesh& mesh, const Placement& placement) {
    for (const Primitive& primitive : mesh.primitives) {
      const Vec3* points = placement.positions.data() + placement.first_vertex[primitive.vertex_set];
      for (int face = 0; face < primitive.faces.Count(); ++face) {
        const std::span<const int> corners = primitive.faces[face];
        for (size_t i = 2; i < corners.size(); ++i) {
          const Vec3 a = points[corners[0]], b = points[corners[i - 1]], c = points[corners[i]];
          const double size = Length(AreaVector(a, b, c));
          moment += size / 3 * (a + b + c);
          area += size;
        }
      }
    }
  }

  std::optional<Landmark> Mark(double whole_area) const {
    if (empty) return Landmark{.point = *empty, .exact = true};
    if (area <= 0 || area > 0.8 * whole_area) return std::nullopt;
    return Landmark{.point = moment / area};
  }
};

// A mesh with no telling name belongs to the part that is named above it.
std::array<Bearers, kPartCount> FindBearers(const Scene& scene) {
  const std::vector<Transform> world = WorldTransforms(scene);
  // A gun's bones are its moving parts, so their "handle" is the bolt's, and their pivots may lie anywhere.
  std::vector<bool> joint(scene.nodes.size());
  for (const Skin& skin : scene.skins) {
    for (const int node : skin.joints) joint[node] = true;
  }
  std::array<Bearers, kPartCount> bearers;
  std::vector<std::pair<int, Part>> open;
  open.reserve(scene.roots.size());
  for (const int root : scene.roots) open.emplace_back(root, kNoPart);
  while (!open.empty()) {
    const auto [index, above] = open.back();
    open.pop_back();
    const Node& node = scene.nodes[index];
    const Part own = Name(node.name).NamedPart(), part = own == kNoPart ? above : own;
    if (node.mesh != kNone && part != kNoPart) {
      bearers[part].Add(scene.meshes[node.mesh], Place(scene, world, index));
    } else if (joint[index] ? own == kMuzzle || own == kGrip : own != kNoPart && node.children.empty()) {
      bearers[own].empty = world[index].origin;
    }
    for (const int child : node.children) open.emplace_back(child, node.mesh == kNone ? part : kNoPart);
  }
  return bearers;
}

std::optional<WeaponKind> NamedKind(const Scene& scene) {
  bool gun = false, melee = false;
  for (const int node : ShownNodes(scene)) {
    const Name name(scene.nodes[node].name);
    gun |= name.Says("barrel trigger magazine stock gun rifle pistol revolver shotgun musket carbine smg crossbow");
    melee |= name.Says("blade hilt pommel haft sword dagger knife katana axe mace club spear staff wand");
  }
  if (gun == melee) return std::nullopt;
  return gun ? WeaponKind::kGun : WeaponKind::kMelee;
}

}  // namespace

Clues CluesInNames(const Scene& scene, double whole_area) {
  std::array<Bearers, kPartCount> bearers = FindBearers(scene);
  bearers[kBarrel].empty.reset();  // It could be at either end of the barrel.
  const auto mark = [&](Part part) { return bearers[part].Mark(whole_area); };
  return {.kind = NamedKind(scene),
          .front = mark(kMuzzle) ? mark(kMuzzle) : mark(kBarrel),
          .grip = mark(kGrip),
          .handguard = mark(kHandguard),
          .stock = mark(kStock),
          .handle = mark(kHandle)};
}

}  // namespace vix::fit::anatomy
