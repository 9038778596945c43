// A skeleton that a test lays out bone by bone, with a prism of flesh on each, and the roles that it is built to have.
#pragma once

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "kernel/base/random.h"
#include "kernel/rig/role.h"
#include "kernel/scene/scene.h"

namespace vix::rig {

struct StickBody {
  struct Stick {
    std::string name;
    int parent = kNone;
    Vec3 from, to;
    double radius = 0;  // With none, the bone moves nothing.
  };

  std::vector<Stick> sticks;
  RoleMap truth;

  int Add(Stick stick) {
    sticks.push_back(std::move(stick));
    return static_cast<int>(sticks.size()) - 1;
  }
  int Add(Role role, Stick stick) {
    truth.Set(role, Add(std::move(stick)), Evidence::kUser);
    return truth[role];
  }
  Stick& operator[](Role role) { return sticks[truth[role]]; }

  void AddChain(int parent, Vec3 from, const Vec3& step, int count, double radius) {
    for (int i = 0; i < count; ++i, from += step) parent = Add({"", parent, from, from + step, radius});
  }

  void EraseNames() {
    for (Stick& stick : sticks) stick.name.clear();
  }

  void Shuffle(Random& random) {
    std::vector<int> to(sticks.size());
    std::iota(to.begin(), to.end(), 0);
    for (int i = static_cast<int>(to.size()); i > 1; --i) std::swap(to[i - 1], to[random.Below(i)]);
    const StickBody old = std::exchange(*this, {.sticks = sticks});
    for (size_t i = 0; i < to.size(); ++i) {
      Stick& stick = sticks[to[i]] = old.sticks[i];
      if (stick.parent != kNone) stick.parent = to[stick.parent];
    }
    for (const Role role : kAllRoles) {
      if (old.truth.Has(role)) truth.Set(role, to[old.truth[role]], Evidence::kUser);
    }
  }

  // Moves a bone and all below it, or with kNone the whole body.
  void Move(int top, const Transform& by) {
    for (int i = 0; i < sticks.size(); ++i) {
      int above = i;
      while (above != top && above != kNone) above = sticks[above].parent;
      if (above != top) continue;
      sticks[i].from = by.Point(sticks[i].from);
      sticks[i].to = by.Point(sticks[i].to);
      sticks[i].radius *= Length(by.x);
    }
  }

  // Each stick is the node of its number. Without a skin, each node holds its own prism.
  Scene ToScene(bool skinned = true) const {
    Scene scene;
    scene.nodes.resize(sticks.size());
    Skin skin;
    Mesh whole{.vertex_sets = {{.influences = {.width = 1}}}, .primitives = {{}}};
    for (int i = 0; i < sticks.size(); ++i) {
      const Stick& stick = sticks[i];
      scene.nodes[i].name = stick.name;
      scene.nodes[i].transform.origin = stick.from - (stick.parent == kNone ? Vec3{} : sticks[stick.parent].from);
      (stick.parent == kNone ? scene.roots : scene.nodes[stick.parent].children).push_back(i);
      skin.joints.push_back(i);
      skin.inverse_bind.emplace_back().origin = -stick.from;
      if (stick.radius == 0) continue;
      if (skinned) {
        AddPrism(stick, {}, whole);
        whole.vertex_sets[0].influences.joints.resize(whole.vertex_sets[0].positions.size(), i);
        whole.vertex_sets[0].influences.weights.resize(whole.vertex_sets[0].positions.size(), 1);
      } else {
        scene.nodes[i].mesh = static_cast<int>(scene.meshes.size());
        AddPrism(stick, stick.from, scene.meshes.emplace_back(Mesh{.vertex_sets = {{}}, .primitives = {{}}}));
      }
    }
    if (!skinned) return scene;
    scene.skins = {skin};
    scene.AddRoot(std::move(whole));
    scene.nodes.back().skin = 0;
    return scene;
  }

  static void AddPrism(const Stick& stick, const Vec3& origin, Mesh& mesh) {
    std::vector<Vec3>& positions = mesh.vertex_sets[0].positions;
    const int first = static_cast<int>(positions.size());
    const Vec3 along = Normalized(stick.to - stick.from), u = Perpendicular(along), v = Cross(along, u);
    for (const Vec3& out : {u, v, -u, -v}) {
      for (const Vec3& end : {stick.from, stick.to}) positions.push_back(end + stick.radius * out - origin);
    }
    for (int i = 0; i < 8; i += 2) {
      mesh.primitives[0].faces.Add(std::vector{first + i, first + (i + 2) % 8, first + i + 1});
      mesh.primitives[0].faces.Add(std::vector{first + i + 1, first + (i + 2) % 8, first + (i + 3) % 8});
    }
  }
};

}  // namespace vix::rig
