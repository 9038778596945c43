#include "kernel/sample/mannequin.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include "kernel/base/portable_math.h"
#include "kernel/mesh/adjacency.h"
#include "kernel/mesh/topology.h"
#include "kernel/scene/flatten.h"
#include "kernel/scene/quaternion.h"
#include "kernel/spatial/triangle_tree.h"
#include "kernel/spatial/winding_number.h"

namespace vix {
namespace {

using rig::Role;
using enum rig::Role;

TriangleMesh SkinOf(const Mannequin& body) { return Flatten(body.scene).soup; }

Vec3 JointOf(const Mannequin& body, Role role) { return WorldTransforms(body.scene)[body.roles[role]].origin; }

double SixVolumes(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& d) {
  return Dot(Cross(b - a, c - a), d - a);
}

double VolumeOf(const TriangleMesh& mesh) {
  double volume = 0;
  for (const auto& [a, b, c] : mesh.faces)
    volume += SixVolumes({}, mesh.positions[a], mesh.positions[b], mesh.positions[c]) / 6;
  return volume;
}

// The middles of those edges of `mesh` that pass through a face of `other` without ending at one of its corners.
std::vector<Vec3> Crossings(const TriangleMesh& mesh, const TriangleMesh& other) {
  const TriangleTree tree(other);
  std::vector<Vec3> found;
  const auto follow = [&](const Vec3& a, const Vec3& b) {
    Box box;
    box.Add(a);
    box.Add(b);
    tree.ForEachNear(box, [&](int face) {
      const Vec3 p = other.Corner(face, 0), q = other.Corner(face, 1), r = other.Corner(face, 2);
      if (a == p || a == q || a == r || b == p || b == q || b == r) return;
      if (SixVolumes(p, q, r, a) * SixVolumes(p, q, r, b) >= 0) return;
      const double u = SixVolumes(a, b, p, q), v = SixVolumes(a, b, q, r), w = SixVolumes(a, b, r, p);
      if (u * v > 0 && v * w > 0) found.push_back(Lerp(a, b, 0.5));
    });
  };
  for (const auto& face : mesh.faces) {
    for (int i = 0; i < 3; ++i) follow(mesh.positions[face[i]], mesh.positions[face[(i + 1) % 3]]);
  }
  return found;
}

testing::AssertionResult Nowhere(const std::vector<Vec3>& places) {
  if (places.empty()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << places.size() << " places, first " << places[0].x << ", " << places[0].y << ", "
                                     << places[0].z;
}

// The weights of a vertex, by the names of their bones.
std::map<std::string, float> WeightsOf(const Scene& scene, int mesh, int vertex) {
  const Influences& influences = scene.meshes[mesh].vertex_sets[0].influences;
  std::map<std::string, float> weights;
  for (int i = vertex * influences.width; i < (vertex + 1) * influences.width; ++i) {
    if (influences.weights[i] != 0)
      weights[scene.nodes[scene.skins[0].joints[influences.joints[i]]].name] += influences.weights[i];
  }
  return weights;
}

std::string OtherSide(std::string name) {
  if (name.ends_with("_l") || name.ends_with("_r")) name.back() = name.back() == 'l' ? 'r' : 'l';
  return name;
}

TEST(MannequinCheckTest, FindsAVertexPushedThroughTheBody) {
  TriangleMesh skin = SkinOf(MakeMannequin({.detail = 0}));
  std::ranges::max_element(skin.positions, {}, &Vec3::y)->y = 0;
  EXPECT_FALSE(Nowhere(Crossings(skin, skin)));
}

class MannequinTest : public testing::TestWithParam<MannequinBuild> {
 protected:
  const Mannequin body_ = MakeMannequin({.build = GetParam()});
  const TriangleMesh skin_ = SkinOf(body_);
};

TEST_P(MannequinTest, IsOneClosedSkinOfItsHeight) {
  const std::map<std::string_view, double> heights = {{"man", 1.79},   {"woman", 1.65}, {"human", 1.79},
                                                      {"elf", 1.85},   {"dwarf", 1.32}, {"orc", 2.1},
                                                      {"goblin", 1.1}, {"lizard", 1.9}};
  EXPECT_EQ(MannequinNamed(NameOf(GetParam())), GetParam());
  for (const TriangleMesh& skin : {skin_, SkinOf(MakeMannequin({.build = GetParam(), .detail = 0}))}) {
    std::set<std::pair<int, int>> sides;
    for (const auto& [a, b, c] : skin.faces) sides.insert({{a, b}, {b, c}, {c, a}});
    ASSERT_EQ(sides.size(), 3 * skin.faces.size());
    EXPECT_EQ(FindTopology(skin, Twins(skin)), (Topology{.pieces = 1, .handles = 0, .borders = 0}));
    EXPECT_GT(VolumeOf(skin), 0);
    EXPECT_TRUE(Nowhere(Crossings(skin, skin)));
    // Skinning rounds the last bit.
    EXPECT_NEAR(skin.Bounds().low.y, 0, 1e-15);
    EXPECT_DOUBLE_EQ(skin.Bounds().high.y, heights.at(NameOf(GetParam())));
  }
}

TEST_P(MannequinTest, IsTheSameOnBothSides) {
  std::map<std::array<double, 3>, int> vertex_at;
  for (int vertex = 0; const Vec3& p : skin_.positions) vertex_at[{p.x, p.y, p.z}] = vertex++;
  for (const auto& [p, vertex] : vertex_at) {
    const auto image = vertex_at.find({-p[0], p[1], p[2]});
    ASSERT_NE(image, vertex_at.end());
    auto mirrored = WeightsOf(body_.scene, 0, image->second);
    for (const auto& [bone, weight] : WeightsOf(body_.scene, 0, vertex))
      ASSERT_EQ(mirrored[OtherSide(bone)], weight) << bone;
  }
  for (const Role role : rig::kAllRoles) {
    if (!body_.roles.Has(role)) continue;
    const Vec3 left = JointOf(body_, rig::OnSide(role, rig::Side::kLeft));
    EXPECT_LT(Distance(JointOf(body_, rig::OnSide(role, rig::Side::kRight)), {-left.x, left.y, left.z}), 1e-12);
  }
}

TEST_P(MannequinTest, WeightsAddUpToOneAndEveryBoneLeadsSomewhere) {
  const Scene scene = MakeMannequin({.build = GetParam(), .hair = true, .skirt = true}).scene;
  std::map<std::string, float> largest;
  for (int mesh = 0; mesh < scene.meshes.size(); ++mesh) {
    EXPECT_EQ(scene.meshes[mesh].vertex_sets[0].influences.width, 4);
    for (int vertex = 0; vertex < scene.meshes[mesh].vertex_sets[0].positions.size(); ++vertex) {
      double sum = 0;
      for (const auto& [bone, weight] : WeightsOf(scene, mesh, vertex)) {
        ASSERT_GT(weight, 0);
        sum += weight;
        largest[bone] = std::max(largest[bone], weight);
      }
      ASSERT_NEAR(sum, 1, 1e-6);
    }
  }
  for (const int joint : scene.skins[0].joints) {
    if (const std::string& bone = scene.nodes[joint].name; bone != "root") {
      EXPECT_GT(largest[bone], 0.5) << bone;
    }
  }
}

TEST_P(MannequinTest, JointsAreInsideTheSkin) {
  const WindingNumber winding(skin_);
  const TriangleTree tree(skin_);
  const std::vector<Transform> world = WorldTransforms(body_.scene);
  for (const int joint : body_.scene.skins[0].joints) {
    const std::string& bone = body_.scene.nodes[joint].name;
    if (bone == "root") continue;
    EXPECT_GT(winding.At(world[joint].origin), 0.5) << bone;
    EXPECT_GT(tree.Closest(world[joint].origin).distance, 0.003) << bone;
  }
}

TEST_P(MannequinTest, FingersHaveRoomForRings) {
  const TriangleTree tree(skin_);
  const auto middle = [&](int finger) {
    const auto joint = [&](int i) {
      return JointOf(body_, rig::FingerRole(rig::Side::kLeft, rig::kFingers[finger], i));
    };
    return Lerp(joint(0), joint(1), 0.5);
  };
  for (int finger = 1; finger < 4; ++finger) {
    const Vec3 a = middle(finger), b = middle(finger + 1);
    const auto from_a = tree.FirstHit(a, Normalized(b - a)), from_b = tree.FirstHit(b, Normalized(a - b));
    if (!from_a || !from_b) FAIL() << "A bone lies outside its finger";
    ASSERT_GT(Distance(a, b), from_a->distance + from_b->distance) << finger;
    // The way between the bones is oblique, so the gap is taken as the largest ball about its middle.
    EXPECT_GE(2 * tree.Closest(Lerp(from_a->position, from_b->position, 0.5)).distance, 0.005) << finger;
  }
}

// How far a ray goes to a face that it leaves by. In a fold it may first enter another limb, as a calf does its thigh.
double WayOut(const TriangleTree& skin, const Vec3& origin, const Vec3& way) {
  const TriangleMesh& mesh = skin.mesh();
  for (auto hit = skin.FirstHit(origin, way); hit; hit = skin.FirstHit(hit->position + 1e-6 * way, way)) {
    const auto corner = [&](int i) { return mesh.Corner(hit->face, i); };
    if (SixVolumes(corner(0), corner(1), corner(2), origin) < 0) return Distance(origin, hit->position);
  }
  ADD_FAILURE() << "A bone lies outside the skin";
  return 0;
}

// Through the bone at that share of its length, in a direction that turns with it.
double Thickness(const Mannequin& body, const TriangleTree& skin, Role from, Role to, double share, const Vec3& way) {
  const Vec3 centre = Lerp(JointOf(body, from), JointOf(body, to), share);
  const Transform frame = WorldTransforms(body.scene)[body.roles[from]];
  const Vec3 turned = frame.Point(way) - frame.origin;
  return WayOut(skin, centre, turned) + WayOut(skin, centre, -1 * turned);
}

TEST_P(MannequinTest, BentLimbsKeepTheirGirth) {
  struct Bend {
    Role from, to;
    Vec3 axis;
    double degrees;
  };
  const TriangleTree rest(skin_);
  for (const auto& [from, to, axis, degrees] :
       {Bend{kLeftUpperLeg, kLeftLowerLeg, {1, 0, 0}, -80}, Bend{kLeftLowerLeg, kLeftFoot, {1, 0, 0}, 90},
        Bend{kLeftUpperArm, kLeftLowerArm, {0, 0, 1}, 60},
        Bend{kLeftLowerArm, kLeftHand, Normalized({1, 1, 0}), -90}}) {
    Mannequin posed = body_;
    Node& node = posed.scene.nodes[posed.roles[from]];
    node.SetParts({.translation = node.transform.origin, .rotation = TurnAbout(axis, Radians(degrees))});
    const TriangleTree bent(SkinOf(posed));
    const Vec3 way = Normalized(Cross(axis, JointOf(body_, to) - JointOf(body_, from)));
    for (const double share : {0.25, 0.4, 0.6, 0.8}) {
      const double before = Thickness(body_, rest, from, to, share, way);
      EXPECT_GT(Thickness(posed, bent, from, to, share, way) / before, 0.9) << NameOf(from) << " at " << share;
    }
  }
}

TEST_P(MannequinTest, MorphTargetsSwellTheSkinWithoutCrossingIt) {
  ASSERT_EQ(body_.scene.meshes[0].morph_names, (std::vector<std::string>{"belly", "muscle"}));
  for (int target = 0; target < 2; ++target) {
    Mannequin morphed = body_;
    morphed.scene.meshes[0].morph_weights[target] = 1;
    const TriangleMesh skin = SkinOf(morphed);
    EXPECT_GT(VolumeOf(skin), 1.005 * VolumeOf(skin_)) << target;
    EXPECT_EQ(skin.Bounds().high.y, skin_.Bounds().high.y);
    EXPECT_TRUE(Nowhere(Crossings(skin, skin))) << target;
  }
}

TEST_P(MannequinTest, HairAndSkirtClearTheSkin) {
  for (const int detail : {0, 1}) {
    const TriangleMesh skin = SkinOf(MakeMannequin({.build = GetParam(), .detail = detail}));
    const WindingNumber winding(skin);
    for (const bool hair : {true, false}) {
      SCOPED_TRACE(testing::Message() << (hair ? "hair" : "skirt") << " at detail " << detail);
      TriangleMesh worn = SkinOf(MakeMannequin({.build = GetParam(), .hair = hair, .skirt = !hair, .detail = detail}));
      worn.faces.erase(worn.faces.begin(), worn.faces.begin() + std::ssize(skin.faces));
      ASSERT_FALSE(worn.faces.empty());
      std::vector<Vec3> faults = Crossings(worn, skin);
      std::ranges::copy(Crossings(skin, worn), std::back_inserter(faults));
      for (const auto& face : worn.faces) {
        if (winding.At(worn.positions[face[0]]) > 0.5) faults.push_back(worn.positions[face[0]]);
      }
      // The skirt has no slit for a tail.
      if (!hair && GetParam() == MannequinBuild::kLizard)
        std::erase_if(faults, [](const Vec3& p) { return p.z < -0.1 && std::abs(p.x) < 0.08; });
      EXPECT_TRUE(Nowhere(faults));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Builds, MannequinTest, testing::ValuesIn(kMannequinBuilds),
                         [](const auto& build) { return std::string(NameOf(build.param)); });

}  // namespace
}  // namespace vix
