#include "kernel/transfer/inpainting.h"

namespace vix::transfer {
namespace {

constexpr int kMostShares = 24;
constexpr int kSweeps = 16;  // Enough for a harmonic fill of a hole some eight edges wide. Most are one vertex.

Blend BlendAt(const Donor& donor, const Match& match) {
  const std::array<double, 3> weights = donor.Barycentric(match.face, match.position);
  Blend blend;
  for (int i = 0; i < 3; ++i) blend.push_back({donor.soup().faces[match.face][i], weights[i]});
  Condense(blend, kMostShares);
  return blend;
}

// The untrusted vertices that edges lead to from trusted ones, the nearest first.
std::vector<int> FillingOrder(const Recipient& recipient, std::span<const Match> matches) {
  std::vector<bool> listed(matches.size());
  std::vector<int> order;
  const auto spread = [&](int from) {
    for (const int v : recipient.vertices[from].neighbours) {
      if (matches[v].trusted || listed[v]) continue;
      listed[v] = true;
      order.push_back(v);
    }
  };
  for (int v = 0; v < matches.size(); ++v) {
    if (matches[v].trusted) spread(v);
  }
  for (size_t next = 0; next < order.size();) spread(order[next++]);
  return order;
}

Blend MeanOfNeighbours(const Recipient& recipient, int v, std::span<const Blend> blends) {
  constexpr double kLeastLength = 0.1;  // Of the mean edge.
  const Recipient::Vertex& vertex = recipient.vertices[v];
  Blend mean;
  for (const int w : vertex.neighbours) {
    const double length = Distance(vertex.position, recipient.vertices[w].position);
    const double pull = length > 0 ? 1 / std::max(length / vertex.mean_edge, kLeastLength) : 1 / kLeastLength;
    for (const Share& share : blends[w]) mean.push_back({share.of, pull * share.weight});
  }
  Condense(mean, kMostShares);
  return mean;
}

}  // namespace

Stencils Inpaint(const Donor& donor, const Recipient& recipient, std::span<const Match> matches) {
  const std::vector<int> order = FillingOrder(recipient, matches);
  Stencils stencils{.blends = std::vector<Blend>(matches.size()), .inpainted = static_cast<int>(order.size())};
  for (int v = 0; v < matches.size(); ++v) {
    if (matches[v].face == kNone) continue;
    stencils.blends[v] = BlendAt(donor, matches[v]);
    ++stencils.matched;
  }
  stencils.matched -= stencils.inpainted;
  for (const int v : order) stencils.blends[v].clear();
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (const int v : order) stencils.blends[v] = MeanOfNeighbours(recipient, v, stencils.blends);
  }
  return stencils;
}

}  // namespace vix::transfer
