#include "kernel/uv/flatten/slits.h"

#include <algorithm>

#include "kernel/uv/chart/paths.h"

namespace vix::charting {
namespace {

constexpr double kSewnGap = 0.02;   // Of the island's size.
constexpr double kIdleAngle = 0.1;  // In radians.

}  // namespace

std::optional<EdgeFlags> SewIdleDarts(const Patch& patch, const Borders& borders) {
  EdgeFlags cut = patch.cut;
  for (const std::vector<int>& loop : borders) {
    const size_t count = loop.size();
    for (size_t tip = 0; tip < count; ++tip) {
      double length = 0, widest = 0;
      size_t idle = 0;
      for (size_t step = 0; 2 * step + 4 < count; ++step) {
        const int out = loop[(tip + step) % count], in = loop[(tip + count - 1 - step) % count];
        if (patch.partner[out] != in) break;
        length += patch.EdgeLength(out);
        widest = std::max(widest, Length(patch.map[patch.Head(out)] - patch.map[patch.Tail(in)]));
        if (widest < kIdleAngle * length) idle = step + 1;
      }
      for (size_t step = 0; step < idle; ++step) {
        const int edge = loop[(tip + step) % count];
        cut[edge] = cut[patch.partner[edge]] = false;
      }
    }
  }
  if (cut == patch.cut) return std::nullopt;
  return cut;
}

std::optional<EdgeFlags> SewCrossedSlits(const Patch& patch, std::span<const Crossing> crossings) {
  const double reach = kSewnGap * std::sqrt(patch.Area());
  const auto narrow = [&](int edge) {
    const int other = patch.partner[edge];
    return other != kNone && Length(patch.map[patch.Tail(edge)] - patch.map[patch.Head(other)]) < reach &&
           Length(patch.map[patch.Head(edge)] - patch.map[patch.Tail(other)]) < reach;
  };
  std::vector<int> waiting;
  for (const Crossing& crossing : crossings) waiting.insert(waiting.end(), crossing.begin(), crossing.end());
  std::vector<int> leaving(patch.VertexCount());
  for (int edge = 0; edge < patch.CornerCount(); ++edge) {
    if (patch.cut[edge]) leaving[patch.Tail(edge)] = edge;
  }
  EdgeFlags cut = patch.cut;
  while (!waiting.empty()) {
    const int edge = waiting.back();
    waiting.pop_back();
    if (!cut[edge] || !narrow(edge)) continue;
    for (const int side : {edge, patch.partner[edge]}) {
      cut[side] = false;
      waiting.push_back(leaving[patch.Head(side)]);
    }
  }
  if (cut == patch.cut) return std::nullopt;
  return cut;
}

std::optional<EdgeFlags> OpenFaultyHoles(const Patch& patch, const Borders& borders,
                                         std::span<const Crossing> crossings) {
  EdgeFlags crossed(patch.CornerCount());
  for (const auto [a, b] : crossings) crossed[a] = crossed[b] = true;
  std::vector<int> ends;
  for (const std::vector<int>& hole : std::span(borders).subspan(1)) {
    const bool faulty =
        EnclosedArea(patch, hole) > 0 || std::ranges::any_of(hole, [&](int edge) { return crossed[edge]; });
    if (faulty) ends.push_back(patch.Tail(hole.front()));
  }
  if (ends.empty()) return std::nullopt;
  Paths paths(patch);
  paths.AddSources(borders.front());
  paths.SettleAll();
  EdgeFlags cut = patch.cut;
  for (const int end : ends) paths.CutTo(end, cut);
  return cut;
}

}  // namespace vix::charting
