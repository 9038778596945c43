// What a bone's name says: a family and a side. Its place in a finger or the spine is left to the hierarchy.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kernel/rig/find_roles.h"

namespace vix::rig::roles {

// Of two parts in one name the later wins: LeftHandIndex1 is a finger, and LeftFootIndex1 is not.
// clang-format off
enum class Meaning : uint8_t {
  kNothing, kLeft, kRight,
  kSpine, kHips, kHead, kNeck,
  kArm, kLeg, kShoulder, kClavicle, kUpperArm, kLowerArm, kUpperLeg, kLowerLeg, kHand, kWrist,
  kFinger, kThumb, kIndex, kMiddle, kRing, kLittle,
  kFoot, kAnkle, kToes, kEye, kJaw,
  kMetacarpal, kEnd, kTwist, kControl, kSecondary,
};
// clang-format on

struct Words {
  Meaning meaning;
  std::string_view name;   // Of the meaning, in a user's rule.
  std::string_view words;  // In lower case, with spaces between them.
};

// One row for each meaning.
std::span<const Words> Vocabulary();

struct BoneName {
  Meaning part = Meaning::kNothing;
  std::optional<Side> side;
  std::string digits;  // Those that follow the part's word.
  int unread = 0;      // How many words meant nothing.

  // It names a bone that has no role.
  bool IsAside() const { return part >= Meaning::kMetacarpal; }
};

// For each node. A rule with an unknown meaning does nothing.
std::vector<BoneName> ReadNames(const Scene& scene, const Skeleton& skeleton, std::span<const NameRule> rules);

}  // namespace vix::rig::roles
