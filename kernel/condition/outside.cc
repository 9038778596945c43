#include "kernel/condition/outside.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "kernel/base/lanes.h"
#include "kernel/base/parallel.h"

namespace vix {
namespace {

constexpr int kChunk = 1 << 16;

using lanes::Bytes;  // Sixteen points at once.

Bytes Load(const uint8_t* from) { return lanes::Load<Bytes>(from); }

// Adds 1 to `views` wherever every point at a multiple of `step` is clear. Such a line leaves one side of the
// lattice and comes in at the other, so it starts afresh wherever `on_boundary`.
void AddViews(const Mask& clear, const Mask& on_boundary, int step, Mask& lit, std::vector<uint8_t>& views) {
  const int count = static_cast<int>(clear.size()), reach = std::abs(step);
  const int width = reach >= sizeof(Bytes) ? sizeof(Bytes) : 1;
  std::ranges::fill(lit, 1);
  for (int done = reach; done + width <= count; done += width) {
    const int i = step < 0 ? done : count - width - done;
    if (width == 1) {
      lit[i] = (lit[i + step] & clear[i]) | on_boundary[i];
      views[i] += lit[i];
      continue;
    }
    const Bytes now_lit = (Load(&lit[i + step]) & Load(&clear[i])) | Load(&on_boundary[i]);
    const Bytes sum = Load(&views[i]) + now_lit;
    lanes::Store(now_lit, &lit[i]);
    lanes::Store(sum, &views[i]);
  }
}

Mask Boundary(const Lattice& lattice) {
  Mask boundary(lattice.Count(), 1);
  for (int z = 1; z + 1 < lattice.size[2]; ++z) {
    for (int y = 1; y + 1 < lattice.size[1]; ++y)
      std::fill_n(&boundary[lattice.Index(1, y, z)], lattice.size[0] - 2, 0);
  }
  return boundary;
}

struct Ball {
  int x, y;
  float radius;
};

// Only a ball at the edge of the set of centres reaches anywhere that the others do not.
std::vector<Ball> OutermostBalls(const Lattice& lattice, const std::vector<float>& clearance, const Mask& centres,
                                 int z) {
  std::vector<Ball> balls;
  if (z == 0 || z + 1 == lattice.size[2]) return balls;
  const auto [dx, dy, dz] = lattice.Strides();
  for (int y = 1; y + 1 < lattice.size[1]; ++y) {
    for (int x = 1, i = lattice.Index(x, y, z); x + 1 < lattice.size[0]; ++x, ++i) {
      if (!centres[i]) continue;
      if (centres[i - dx] & centres[i + dx] & centres[i - dy] & centres[i + dy] & centres[i - dz] & centres[i + dz]) {
        continue;
      }
      balls.push_back({x, y, clearance[i]});
    }
  }
  return balls;
}

// Raises plane `z` of the field to the depth within a ball that is `height` planes away.
void DrawBall(const Lattice& lattice, const Ball& ball, int z, int height, float depth, std::vector<float>& field) {
  const float reach2 = (ball.radius + depth) * (ball.radius + depth) - static_cast<float>(height * height);
  if (reach2 <= 0) return;
  const int reach_y = static_cast<int>(std::sqrt(reach2));
  for (int y = std::max(ball.y - reach_y, 0); y <= std::min(ball.y + reach_y, lattice.size[1] - 1); ++y) {
    const int across2 = (y - ball.y) * (y - ball.y);
    const int reach_x = static_cast<int>(std::sqrt(std::max(0.0F, reach2 - static_cast<float>(across2))));
    float* row = &field[lattice.Index(0, y, z)];
    for (int x = std::max(ball.x - reach_x, 0); x <= std::min(ball.x + reach_x, lattice.size[0] - 1); ++x) {
      const auto distance2 = static_cast<float>((x - ball.x) * (x - ball.x) + across2 + height * height);
      row[x] = std::max(row[x], ball.radius - std::sqrt(distance2));
    }
  }
}

}  // namespace

Mask Above(const std::vector<float>& field, float level) {
  Mask mask(field.size());
  ParallelChunks(static_cast<int>(field.size()), kChunk, [&](int begin, int end) {
    std::transform(&field[begin], field.data() + end, &mask[begin], [level](float value) { return value > level; });
  });
  return mask;
}

// Fills a whole run along x at a time.
Mask Flood(const Lattice& lattice, Mask open) {
  Mask reached(open.size());
  const auto find = [&](int begin, int end, int value) {
    const void* found = std::memchr(open.data() + begin, value, end - begin);
    return found ? static_cast<int>(static_cast<const uint8_t*>(found) - open.data()) : end;
  };
  for (std::vector<int> seeds = {0}; !seeds.empty();) {
    int begin = seeds.back();
    seeds.pop_back();
    if (!open[begin]) continue;
    const std::array<int, 3> at = lattice.Coordinates(begin);
    const int row = begin - at[0], end = find(begin, row + lattice.size[0], 0);
    while (begin > row && open[begin - 1]) --begin;
    std::fill(open.begin() + begin, open.begin() + end, 0);
    std::fill(reached.begin() + begin, reached.begin() + end, 1);
    for (const int axis : {1, 2}) {
      for (const int side : {-1, 1}) {
        if (at[axis] + side < 0 || at[axis] + side == lattice.size[axis]) continue;
        const int shift = side * lattice.Strides()[axis], last = end + shift;
        for (int i = find(begin + shift, last, 1); i < last; i = find(find(i, last, 0), last, 1)) seeds.push_back(i);
      }
    }
  }
  return reached;
}

std::vector<uint8_t> CountViews(const Lattice& lattice, const Mask& clear) {
  const Mask boundary = Boundary(lattice);
  std::array<std::vector<uint8_t>, 3> views;
  const auto look = [&](int task) {
    views[task].resize(clear.size());
    Mask lit(clear.size());
    for (int i = 0; i < 9; ++i) {
      const int step = lattice.Index(task - 1, i % 3 - 1, i / 3 - 1);
      if (step != 0) AddViews(clear, boundary, step, lit, views[task]);
    }
  };
  ParallelFor(views.size(), look, 1);
  for (size_t i = 0; i < clear.size(); ++i) views[0][i] += views[1][i] + views[2][i];
  return std::move(views[0]);
}

std::vector<float> SweepBalls(const Lattice& lattice, const std::vector<float>& clearance, const Mask& centres,
                              float depth) {
  const int planes = lattice.size[2];
  std::vector<std::vector<Ball>> balls(planes);
  ParallelFor(planes, [&](int z) { balls[z] = OutermostBalls(lattice, clearance, centres, z); }, 1);
  float largest = 0;
  for (const auto& in_plane : balls) {
    for (const Ball& ball : in_plane) largest = std::max(largest, ball.radius);
  }
  const int reach = static_cast<int>(largest + depth);

  std::vector<float> field(clearance.size());
  const auto draw_plane = [&](int z) {
    for (int i = lattice.Index(0, 0, z), end = lattice.Index(0, 0, z + 1); i < end; ++i) {
      field[i] = centres[i] ? clearance[i] : -depth;
    }
    for (int from = std::max(z - reach, 0); from <= std::min(z + reach, planes - 1); ++from) {
      for (const Ball& ball : balls[from]) DrawBall(lattice, ball, z, from - z, depth, field);
    }
  };
  ParallelFor(planes, draw_plane, 1);
  return field;
}

}  // namespace vix
