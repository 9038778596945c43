// What the names of materials, meshes and secondary bones say. Only whole words count, so a chair is not hair. Japanese
// has no spaces, and its words count anywhere in a name.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace vix::rig {

// Runs of letters in lower case, also cut where the case turns: "MIEyeWhite_01" gives mi, eye and white.
std::vector<std::string> LowerCaseWords(std::string_view name);

// Of several words in a name, the one that comes last here wins: Body_Belt is a belt, and Face_SKIN a face.
enum class SurfaceWord : uint8_t {
  kNothing,
  kBodyPart,  // "Body", "Arms".
  kSkin,
  kHead,
  kEye,
  kFeature,  // "Brow", "Teeth".
  kCloth,
  kHair,
  kAccessory,
  kOutline,
};

SurfaceWord ReadSurfaceName(std::string_view name);

// Likewise: a coat's tail is a skirt, and hair_ik is no hair.
enum class ChainWord : uint8_t {
  kNothing,
  kFeature,  // Of the face or the hand.
  kTail,
  kDangling,  // "Cape", "Ear".
  kSkirt,
  kHair,
  kMechanism,  // "Twist", "IK".
};

ChainWord ReadChainName(std::string_view name);

}  // namespace vix::rig
