#include <algorithm>
#include <tuple>
#include <utility>

#include "kernel/base/rejection.h"
#include "kernel/rig/roles/casting.h"

namespace vix::rig::roles {
namespace {

using Chain = std::vector<int>;

struct Hand {
  int node = kNone, forearm = kNone;
  double size = 0;  // The forearm's length: no finger starts farther than twice this from the wrist.
};

// A metacarpal starts about its own length from the wrist, or nearer. A knuckle is two bones' lengths out.
Chain WithoutMetacarpal(const Bones& bones, const Hand& hand, Chain chain) {
  if (chain.size() <= 3) return chain;
  const Vec3& wrist = bones[hand.node].at;
  const double start = Dot(bones[chain[0]].at - wrist, Normalized(bones[chain[1]].at - wrist));
  if (start < 1.2 * bones.Apart(chain[0], chain[1])) chain.erase(chain.begin());
  return chain;
}

void CastChain(const Bones& bones, const Hand& hand, Side side, Finger finger, Chain chain, Evidence by,
               Casting& casting) {
  const auto evidence = [&](int node) { return bones[node].name.part == Meaning::kNothing ? Evidence::kShape : by; };
  if (finger != Finger::kThumb) chain = WithoutMetacarpal(bones, hand, std::move(chain));
  // A last bone that moves nothing, after one that does, only marks the tip.
  if (chain.size() > 1 && !bones.Moves(chain.back()) && bones.Moves(chain[chain.size() - 2]) &&
      bones[chain.back()].children.empty() && (evidence(chain.back()) == Evidence::kShape || chain.size() > 3)) {
    chain.pop_back();
  }
  const int first = finger == Finger::kThumb && chain.size() < 3 ? 1 : 0;
  for (int i = 0; i < chain.size() && first + i < 3; ++i)
    casting.Offer(FingerRole(side, finger, first + i), chain[i], evidence(chain[i]));
}

// The child in which a finger goes on, whether or not it has weights.
int Onward(const Bones& bones, int node) {
  if (bones[node].next != kNone) return bones[node].next;
  return Best(bones[node].children, [&](int child) { return bones[child].children.size(); });
}

Chain Follow(const Bones& bones, int top) {
  constexpr size_t kLongest = 16;
  Chain chain;
  for (int node = top; node != kNone && chain.size() < kLongest; node = Onward(bones, node)) chain.push_back(node);
  return chain;
}

std::array<Chain, 5> NamedBones(const Bones& bones, const Hand& hand, Side side) {
  std::array<Chain, 5> named;
  Chain numbered;
  for (const int node : bones.All()) {
    const BoneName& name = bones[node].name;
    if (name.part < Meaning::kFinger || name.part > Meaning::kLittle) continue;
    const bool beside = name.side == side && bones.Apart(node, hand.node) < 2 * hand.size;
    if (!bones.IsUnder(node, hand.forearm) && !bones.IsUnder(node, hand.node) && !beside) continue;
    if (name.part == Meaning::kFinger) {
      numbered.push_back(node);
    } else {
      named[static_cast<int>(name.part) - static_cast<int>(Meaning::kThumb)].push_back(node);
    }
  }
  // Biped's thumb is Finger0, Finger01, Finger02. Without a Finger0 the digits could as well count joints.
  if (named[0].empty() && std::ranges::any_of(numbered, [&](int node) { return bones[node].name.digits == "0"; })) {
    for (const int node : numbered) {
      const std::string& digits = bones[node].name.digits;
      if (!digits.empty() && digits[0] <= '4') named[digits[0] - '0'].push_back(node);
    }
  }
  return named;
}

Chain InOrder(const Bones& bones, const Hand& hand, Chain named) {
  int top = Best(named, [&](int node) { return bones[node].branch.area * (bones.IsUnder(node, hand.node) ? 4 : 1); });
  // A finger that is short of names may have bones without one.
  const auto belongs = [&](int node) {
    const Meaning part = bones[node].name.part;
    return std::ranges::count(named, node) > 0 ||
           (named.size() < 3 && (part == Meaning::kNothing || part == Meaning::kFinger));
  };
  for (int above = bones[top].parent;
       above != hand.node && bones.IsUnder(above, hand.node) && bones[above].children.size() == 1 && belongs(above);
       above = bones[top].parent) {
    top = above;
  }
  Chain chain = Follow(bones, top);
  std::erase_if(chain, [&](int node) { return !belongs(node); });
  std::erase_if(named, [&](int node) { return !bones.Moves(node); });
  // Where the bones that deform don't hang from each other, there is only their distance to go by.
  if (chain.size() == 1 && named.size() > 1) {
    std::ranges::stable_sort(named, {}, [&](int node) { return bones.Apart(node, hand.node); });
    chain = named;
  }
  // A hand that is hidden by a scale of zero has all its joints in one place, and they are no copies of each other.
  const auto at_wrist = [&](int node) { return bones.Apart(node, hand.node) <= 0.005 * hand.size; };
  return std::ranges::all_of(chain, at_wrist) ? chain : bones.Distinct(chain, 0.005 * hand.size);
}

// The chains that fan out from the hand, through any bone that several share. Some rigs hang them from the forearm.
std::vector<Chain> Fan(const Bones& bones, const Hand& hand) {
  Chain waiting = bones[hand.node].children;
  for (const int child : bones[hand.forearm].children) {
    const bool at_wrist = !bones.IsUnder(hand.node, child) && bones.Apart(child, hand.node) < 0.3 * hand.size;
    if (at_wrist && bones[child].next != kNone && bones[child].reach < hand.size) waiting.push_back(child);
  }
  std::vector<Chain> chains;
  while (!waiting.empty()) {
    const int top = waiting.back();
    waiting.pop_back();
    const Chain& children = bones[top].children;
    const auto fingers =
        std::ranges::count_if(children, [&](int c) { return !bones[c].children.empty() || bones.Moves(c); });
    if (fingers > 1 || (bones.Apart(top, hand.node) < 0.01 * hand.size && !bones.Moves(top))) {
      waiting.insert(waiting.end(), children.begin(), children.end());
      continue;
    }
    Chain chain = bones.Distinct(Follow(bones, top), 0.005 * hand.size);
    std::erase_if(chain, [&](int node) { return bones[node].name.IsAside(); });
    // What has more flesh than the whole forearm is a thing in the hand.
    std::erase_if(chain, [&](int node) {
      return bones.HasSurface() &&
             bones[node].own.area > bones[hand.forearm].own.area + bones[hand.node].own.area / 2 &&
             bones.Moves(hand.forearm);
    });
    if (chain.empty() || bones[top].reach > 2 * hand.size || bones.Apart(chain[0], hand.node) > 2 * hand.size) continue;
    if (bones[top].branch.area > 0 || chain.size() >= 3) chains.push_back(std::move(chain));
  }
  return chains;
}

// Drops props and correctives, which have fewer bones than the fingers beside them.
void KeepFingers(const Bones& bones, std::vector<Chain>& chains) {
  const auto moving = [&](const Chain& chain) {
    return std::ranges::count_if(chain, [&](int node) { return bones.Moves(node) || !bones[node].children.empty(); });
  };
  std::ranges::stable_sort(chains, std::greater(), [&](const Chain& chain) {
    return std::pair(std::min<int64_t>(moving(chain), 3), bones[chain[0]].branch.area);
  });
  if (chains.size() > 5) chains.resize(5);
  if (!chains.empty() && (chains.size() == 1 || moving(chains[0]) >= 3)) {
    std::erase_if(chains, [&](const Chain& chain) { return moving(chain) < 2; });
  }
}

// The thumb starts nearer to the wrist than the others, and points away from them. kNone if none does.
int Thumb(const Bones& bones, const Hand& hand, const std::vector<Chain>& chains) {
  if (chains.size() < 2) return kNone;
  Chain places;
  std::vector<double> starts;
  std::vector<Vec3> directions;
  for (const Chain& whole : chains) {
    const Chain chain = WithoutMetacarpal(bones, hand, whole);
    places.push_back(static_cast<int>(places.size()));
    starts.push_back(bones.Apart(hand.node, chain[0]));
    directions.push_back(
        Normalized(bones[chain[0]].at - bones[hand.node].at) +
        Normalized((chain.size() > 1 ? bones[chain[1]].at : bones.Tip(chain[0])) - bones[chain[0]].at));
  }
  const auto oddness = [&](int i) {
    double start = 0;
    Vec3 direction;
    for (const int other : places) {
      if (other == i) continue;
      start += starts[other] / static_cast<double>(chains.size() - 1);
      direction += directions[other];
    }
    return (start > 0 ? 1 - starts[i] / start : 0) + 2 * (1 - Dot(Normalized(directions[i]), Normalized(direction)));
  };
  return Best(places, oddness, chains.size() == 5 ? -kInfinity : 0.35);
}

// For each finger its chain, or an empty one.
std::array<Chain, 5> ByShape(const Bones& bones, const Hand& hand, const Stance& stance) {
  std::vector<Chain> chains = Fan(bones, hand);
  KeepFingers(bones, chains);
  std::array<Chain, 5> fingers;
  if (const int thumb = Thumb(bones, hand, chains); thumb != kNone) {
    fingers[0] = chains[thumb];
    chains.erase(chains.begin() + thumb);
  }
  const auto knuckle = [&](const Chain& chain) { return bones[WithoutMetacarpal(bones, hand, chain)[0]].at; };
  Vec3 row;  // Between the two knuckles that are farthest apart.
  for (const Chain& a : chains) {
    for (const Chain& b : chains) {
      if (SquaredLength(knuckle(a) - knuckle(b)) > SquaredLength(row)) row = knuckle(a) - knuckle(b);
    }
  }
  Vec3 to_thumb = stance.forward;
  if (!fingers[0].empty() && !chains.empty()) {
    Vec3 middle;
    for (const Chain& chain : chains) middle += knuckle(chain) / static_cast<double>(chains.size());
    const Vec3 thumb = bones[fingers[0][std::min<size_t>(1, fingers[0].size() - 1)]].at;
    to_thumb = Rejected(thumb - middle, Normalized(middle - bones[hand.node].at));
  }
  if (Dot(row, to_thumb) > 0) row = -row;
  std::ranges::stable_sort(chains, {}, [&](const Chain& chain) { return Dot(knuckle(chain), row); });
  std::ranges::move(chains, fingers.begin() + 1);
  // The finger that a cartoon's hand lacks is the ring finger.
  if (chains.size() == 3) std::swap(fingers[3], fingers[4]);
  return fingers;
}

}  // namespace

void CastFingers(const Bones& bones, const std::optional<Stance>& stance, Side side, Casting& casting) {
  Hand hand{.node = casting[OnSide(Role::kLeftHand, side)], .forearm = casting[OnSide(Role::kLeftLowerArm, side)]};
  if (hand.node == kNone || hand.forearm == kNone) return;
  hand.size = bones.Apart(hand.node, hand.forearm);
  const std::array<Chain, 5> named = NamedBones(bones, hand, side);
  for (int i = 0; i < 5; ++i) {
    if (!named[i].empty())
      CastChain(bones, hand, side, kFingers[i], InOrder(bones, hand, named[i]), Evidence::kName, casting);
  }
  if (!stance) return;
  const std::array<Chain, 5> shaped = ByShape(bones, hand, *stance);
  for (int i = 0; i < 5; ++i) {
    // A chain that is already another finger stays whole.
    const bool other = std::ranges::any_of(shaped[i], [&](int node) {
      const std::optional<Role> role = casting.Roles().RoleOf(node);
      return role && (role < FingerRole(side, kFingers[i], 0) || role > FingerRole(side, kFingers[i], 2));
    });
    if (!other) CastChain(bones, hand, side, kFingers[i], shaped[i], Evidence::kShape, casting);
  }
}

}  // namespace vix::rig::roles
