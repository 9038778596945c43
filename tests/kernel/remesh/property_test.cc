// Random shapes must all come out sound. VIX_PROPERTY_CASES sets how many are tried.
#include <cstdlib>

#include "absl/strings/numbers.h"
#include "kernel/base/portable_math.h"
#include "kernel/base/random.h"
#include "kernel/mesh/subset.h"
#include "kernel/sample/figures.h"
#include "kernel/sample/sample.h"
#include "tests/kernel/remesh/test_shapes.h"

namespace vix::remesh_test {
namespace {

int Cases() {
  const char* text = std::getenv("VIX_PROPERTY_CASES");
  int cases = 0;
  return text != nullptr && absl::SimpleAtoi(text, &cases) ? cases : 24;
}

void TurnScaleAndShuffle(TriangleMesh& mesh, Random& random) {
  const Vec3 x = Normalized({random.Uniform(-1, 1), random.Uniform(-1, 1), random.Uniform(-1, 1)});
  const Vec3 y = Perpendicular(x), z = Cross(x, y), shift{random.Uniform(-50, 50), 0, 0};
  const double scale = Pow(10, random.Uniform(-4, 4));
  for (Vec3& p : mesh.positions) p = scale * (p.x * x + p.y * y + p.z * z + shift);
  for (int i = static_cast<int>(mesh.faces.size()); i > 1; --i)
    std::swap(mesh.faces[i - 1], mesh.faces[random.Below(i)]);
}

TriangleMesh RandomShape(int seed, Random& random) {
  const Growths growths{.limbs = 1 + random.Below(7), .rings = random.Below(7), .thin_parts = random.Below(5)};
  SampleOptions flaws{.triangles = 6000 + random.Below(14000), .seed = random.Next()};
  if (random.Below(2) == 0) flaws.roughness = random.Uniform(0, 0.003);
  if (random.Below(2) == 0) std::tie(flaws.specks, flaws.holes) = std::pair(random.Below(30), random.Below(40));
  TriangleMesh mesh = MeshSample(RandomSolid(seed, growths), flaws);
  switch (seed % 6) {
    case 0: {  // Shells that pass through each other.
      Append(mesh, Cuboid({random.Uniform(0.3, 1.5), random.Uniform(0.05, 1), random.Uniform(0.3, 1.5)}));
      Append(mesh, Washer(0.6, 0.9, random.Uniform(0.03, 0.4)));
      break;
    }
    case 1: {  // A large opening with a ragged border.
      const Vec3 centre = mesh.positions[random.Below(static_cast<int>(mesh.positions.size()))];
      RemoveFacesIf(mesh, [&](int f) { return Distance(mesh.Corner(f, 0), centre) < 0.4; });
      break;
    }
    default:
      break;
  }
  TurnScaleAndShuffle(mesh, random);
  return mesh;
}

class RandomShapes : public ::testing::TestWithParam<int> {};

TEST_P(RandomShapes, ComeOutSound) {
  Random random(GetParam());
  const RetopoSource source{RandomShape(GetParam(), random)};
  const RetopoOptions options{.quads = 800 + random.Below(1400), .adaptivity = random.Uniform()};
  const Retopology result = MustRetopologize(source, options);
  ASSERT_TRUE(IsSound(result.mesh, options.quads));
  EXPECT_EQ(result.distance.new_open_edges, 0);
  EXPECT_LE(result.distance.p99, 0.01);
}

INSTANTIATE_TEST_SUITE_P(Seeded, RandomShapes, ::testing::Range(0, Cases()));

}  // namespace
}  // namespace vix::remesh_test
