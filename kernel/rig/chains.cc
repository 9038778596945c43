#include "kernel/rig/chains.h"

#include <algorithm>
#include <optional>
#include <ranges>
#include <string>
#include <utility>

#include "absl/functional/function_ref.h"
#include "kernel/rig/chain_shapes.h"
#include "kernel/rig/skeletons.h"
#include "kernel/rig/vocabulary.h"

namespace vix::rig {
namespace {

using Runs = std::vector<std::vector<int>>;

std::optional<ChainClass> GrownClass(std::string_view name) {
  if (!name.starts_with(kGrownPrefix)) return std::nullopt;
  name.remove_prefix(kGrownPrefix.size());
  if (name.starts_with("hair_")) return ChainClass::kHair;
  if (name.starts_with("skirt_")) return ChainClass::kSkirt;
  return std::nullopt;
}

// Each step takes the nodes that it finds, so the later and weaker ones see only what is left.
class ChainFinder {
 public:
  ChainFinder(const Scene& scene, const Character& character, const RoleMap& roles)
      : scene_(scene),
        skeleton_(character.skeleton),
        shapes_(scene, character, roles),
        words_(scene.nodes.size()),
        taken_(OfOtherBodies(scene, skeleton_, roles)) {
    for (const int node : skeleton_.order) words_[node] = ReadChainName(scene.nodes[node].name);
    // A bone that carries a part of the body can't swing.
    for (const Role role : kAllRoles) {
      for (int node = roles[role]; node != kNone && !taken_[node]; node = skeleton_.parents[node]) taken_[node] = true;
    }
  }

  void TakeGrown() {
    for (std::vector<int>& run : RunsOf([&](int node) { return GrownClass(scene_.nodes[node].name).has_value(); })) {
      const ChainClass kind = *GrownClass(scene_.nodes[run.front()].name);
      Take(kind, std::move(run), Evidence::kGrown);
    }
  }

  void TakeSprings(std::span<const std::vector<int>> springs) {
    Runs runs;
    for (const std::vector<int>& spring : springs) AddSpring(spring, runs);
    const std::vector<std::optional<ChainClass>> by_shape = shapes_.Classify(runs);
    for (int i = 0; i < runs.size(); ++i) {
      const ChainClass kind = NamedClass(runs[i].front()).value_or(by_shape[i].value_or(ChainClass::kOther));
      Take(kind, std::move(runs[i]), Evidence::kVrm);
    }
  }

  void TakeNamed() {
    // A bone whose name says nothing is what its parent is.
    std::vector<std::optional<ChainClass>> named(words_.size());
    for (const int node : skeleton_.order) {
      if (taken_[node] || !IsBone(node)) continue;
      const int parent = skeleton_.parents[node];
      named[node] = words_[node] == ChainWord::kNothing && parent != kNone ? named[parent] : NamedClass(node);
    }
    for (std::vector<int>& run : RunsOf([&](int node) { return named[node].has_value(); })) {
      const ChainClass kind = *named[run.front()];
      if (skeleton_.joints[run.front()]) Take(kind, std::move(run), Evidence::kName);
    }
  }

  void TakeByShape() {
    std::vector<bool> barred(words_.size());
    for (const int node : skeleton_.order) {
      const int parent = skeleton_.parents[node];
      barred[node] = !taken_[node] && (words_[node] != ChainWord::kNothing || (parent != kNone && barred[parent]));
    }
    Runs runs = RunsOf([&](int node) { return IsBone(node) && !barred[node]; });
    const std::vector<std::optional<ChainClass>> kinds = shapes_.Classify(runs);
    for (int i = 0; i < runs.size(); ++i) {
      if (kinds[i]) Take(*kinds[i], std::move(runs[i]), Evidence::kShape);
    }
  }

  std::vector<Chain> Chains() && {
    std::ranges::sort(chains_, {}, [&](const Chain& chain) { return skeleton_.first[chain.nodes.front()]; });
    return std::move(chains_);
  }

 private:
  // Skins often leave out the node that marks a chain's end.
  bool IsBone(int node) const {
    const int parent = skeleton_.parents[node];
    const Node& own = scene_.nodes[node];
    return skeleton_.joints[node] ||
           (parent != kNone && skeleton_.joints[parent] && own.mesh == kNone && own.children.empty());
  }

  bool IsLoneEnd(int node) const {
    const int parent = skeleton_.parents[node];
    return scene_.nodes[node].children.empty() && (parent == kNone || words_[parent] != words_[node]);
  }

  std::optional<ChainClass> NamedClass(int node) const {
    const std::optional<Role> anchor = shapes_.Anchor(node);
    switch (words_[node]) {
      case ChainWord::kHair:
        return ChainClass::kHair;
      case ChainWord::kSkirt:
        return ChainClass::kSkirt;
      case ChainWord::kDangling:
        return ChainClass::kOther;
      case ChainWord::kTail:
        // Some exporters call the end of any bone its tail.
        if (anchor && anchor != Role::kHips && anchor != Role::kSpine && IsLoneEnd(node)) break;
        return anchor == Role::kHead ? ChainClass::kHair : ChainClass::kTail;
      default:
        break;
    }
    return std::nullopt;
  }

  // Cuts the free nodes that `belongs` accepts into runs. At a fork a run takes the longest way, but none starts with a
  // fork: such a bone only gathers the runs below it.
  Runs RunsOf(absl::FunctionRef<bool(int)> belongs) const {
    std::vector<int> length(words_.size()), next(words_.size(), kNone), ways(words_.size());
    for (const int node : std::views::reverse(skeleton_.order)) {
      if (taken_[node] || !belongs(node)) continue;
      ++length[node];
      const int parent = skeleton_.parents[node];
      if (parent == kNone) continue;
      ++ways[parent];
      if (!taken_[parent] && belongs(parent) && length[node] >= length[parent]) {
        length[parent] = length[node];
        next[parent] = node;
      }
    }
    Runs runs;
    for (const int first : skeleton_.order) {
      if (length[first] == 0 || ways[first] > 1) continue;
      std::vector<int>& run = runs.emplace_back();
      for (int node = first; node != kNone; node = next[node]) {
        run.push_back(node);
        length[node] = 0;
      }
    }
    return runs;
  }

  // VRM lets a spring skip nodes, which a chain must not.
  void AddSpring(std::span<const int> spring, Runs& runs) {
    int last = kNone;
    for (const int node : spring) {
      if (node < 0 || node >= taken_.size() || taken_[node]) continue;
      std::vector<int> way = {node};
      if (last != kNone && skeleton_.IsUnder(node, last)) {
        for (int up = skeleton_.parents[node]; !taken_[up]; up = skeleton_.parents[up]) way.push_back(up);
      }
      if (last == kNone || skeleton_.parents[way.back()] != last) runs.emplace_back();
      runs.back().insert(runs.back().end(), way.rbegin(), way.rend());
      for (const int step : way) taken_[step] = true;
      last = node;
    }
  }

  void Take(ChainClass kind, std::vector<int> nodes, Evidence by) {
    for (const int node : nodes) taken_[node] = true;
    chains_.push_back({.kind = kind, .nodes = std::move(nodes), .by = by, .grown = by == Evidence::kGrown});
  }

  const Scene& scene_;
  const Skeleton& skeleton_;
  ChainShapes shapes_;
  std::vector<ChainWord> words_;
  std::vector<bool> taken_;
  std::vector<Chain> chains_;
};

}  // namespace

std::vector<Chain> FindChains(const Scene& scene, const Character& character, const RoleMap& roles,
                              std::span<const std::vector<int>> springs) {
  ChainFinder finder(scene, character, roles);
  finder.TakeGrown();
  finder.TakeSprings(springs);
  finder.TakeNamed();
  finder.TakeByShape();
  return std::move(finder).Chains();
}

}  // namespace vix::rig
