#include "kernel/rig/surface_classes.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "absl/functional/function_ref.h"
#include "kernel/rig/surface_survey.h"
#include "kernel/rig/vocabulary.h"

namespace vix::rig {
namespace {

using enum SurfaceClass;

// Shares of a surface's area.
constexpr double kOnHead = 0.6;    // The rest of a head may be a bust, or hair on the shoulders.
constexpr double kOnChains = 0.1;  // The roots of hair and the waist of a skirt stay on the body's bones.
constexpr double kLayered = 0.3;   // Half of thick cloth faces inward, and has nothing under it.
constexpr double kCovering = 0.6;

constexpr size_t kMostCompared = 256;  // Surfaces of one name that a shell is tried round, or time would be quadratic.

// Each step labels some of the surfaces that are still open, from the strongest evidence to the weakest.
class Classifier {
 public:
  Classifier(const Scene& scene, const Character& character, const RoleMap& roles, std::span<const Chain> chains,
             std::span<const MaterialLook> looks)
      : scene_(scene),
        surfaces_(character.surfaces),
        looks_(looks),
        survey_(scene, character, roles, chains),
        labels_(surfaces_.size()),
        skinned_(std::ranges::any_of(surfaces_, &Surface::skinned)) {
    for (int i = 0; i < surfaces_.size(); ++i) {
      const Surface& surface = surfaces_[i];
      labels_[i].stray = survey_.rigged() && !survey_[i].held;
      material_words_.push_back(ReadSurfaceName(MaterialOf(i).name));
      // A mesh often keeps the name of what it was copied from, so its node's name comes first.
      const SurfaceWord word = ReadSurfaceName(scene.nodes[surface.node].name);
      mesh_words_.push_back(word != SurfaceWord::kNothing ? word : ReadSurfaceName(scene.meshes[surface.mesh].name));
      std::vector<int>& alike = outward_by_word_[material_words_[i]];
      if (!survey_[i].inverted && alike.size() < kMostCompared) alike.push_back(i);
      if (!labels_[i].stray) area_ += survey_[i].area;
    }
  }

  std::vector<SurfaceLabel> Run() && {
    Label(Evidence::kFlags, [&](int i) { return SharesNameWithInside(i) && IsOutline(i) ? kOutline : kUnknown; });
    Label(Evidence::kName, [&](int i) { return Named(i, material_words_[i]); });
    // A shell shares its mesh and its bones with what it wraps, so they must not speak first.
    Label(Evidence::kFlags, [&](int i) { return IsOutline(i) ? kOutline : kUnknown; });
    Label(Evidence::kName, [&](int i) { return ByMeshName(i); });
    Label(Evidence::kBones, [&](int i) { return ByBones(i); });
    LabelWholeBodies();
    LabelHead();
    Label(Evidence::kBones, [&](int i) { return IsProp(i) ? kAccessory : kUnknown; });
    LabelParts();
    return std::move(labels_);
  }

 private:
  bool IsOpen(int i) const { return labels_[i].kind == kUnknown && !labels_[i].stray; }
  bool IsSkin(int i) const { return labels_[i].kind == kBody || labels_[i].kind == kFace; }
  bool IsOnHead(int i) const { return survey_[i].HeadShare() > kOnHead && !survey_[i].whole; }
  bool IsProp(int i) const { return skinned_ && !surfaces_[i].skinned; }
  bool IsPlaced(int i) const { return survey_[i].Share(BodyZone::kElsewhere) < 0.5; }

  const Material& MaterialOf(int i) const {
    return surfaces_[i].material == kNone ? no_material_ : scene_.materials[surfaces_[i].material];
  }
  const MaterialLook* LookOf(int i) const {
    return surfaces_[i].material == kNone || looks_.empty() ? nullptr : &looks_[surfaces_[i].material];
  }

  void Label(Evidence by, absl::FunctionRef<SurfaceClass(int)> judge) {
    for (int i = 0; i < labels_.size(); ++i) {
      if (!IsOpen(i)) continue;
      if (const SurfaceClass kind = judge(i); kind != kUnknown) labels_[i] = {.kind = kind, .by = by};
    }
  }

  // The surface with the highest score above 0, or kNone.
  int Best(absl::FunctionRef<double(int)> score) const {
    std::pair<double, int> best = {0, kNone};
    for (int i = 0; i < labels_.size(); ++i) {
      if (const double own = score(i); own > best.first) best = {own, i};
    }
    return best.second;
  }

  // What the word says, unless the surface can't be that.
  SurfaceClass Named(int i, SurfaceWord word) const {
    const bool off_head = IsPlaced(i) && survey_[i].HeadShare() < 1 - kOnHead;
    switch (word) {
      case SurfaceWord::kNothing:
        return kUnknown;
      case SurfaceWord::kBodyPart:
      case SurfaceWord::kSkin:
        if (IsProp(i) && (word == SurfaceWord::kBodyPart || !IsOnHead(i))) return kUnknown;  // The body of a gun.
        return IsOnHead(i) ? kFace : kBody;
      case SurfaceWord::kHead:
      case SurfaceWord::kFeature:
        return off_head ? kUnknown : kFace;
      case SurfaceWord::kEye:
        return off_head ? kUnknown : kEye;
      case SurfaceWord::kCloth:
        return kCloth;
      case SurfaceWord::kHair:
        return kHair;
      case SurfaceWord::kAccessory:
        return kAccessory;
      case SurfaceWord::kOutline:
        return kOutline;
    }
    return kUnknown;
  }

  bool IsOutline(int i) {
    if (LookOf(i) != nullptr && LookOf(i)->shows_back) return surfaces_.size() > 1;
    // Drawn on both sides, a shell would hide the model. Exporters do leave that flag on, but then the shell is unlit.
    const bool unlit = LookOf(i) != nullptr && LookOf(i)->unlit;
    return (!MaterialOf(i).double_sided || unlit) && survey_.IsInvertedShell(i);
  }

  // A shell's material is often a copy of the one that it wraps, Body.001 of Body.
  bool SharesNameWithInside(int i) const {
    const SurfaceWord word = material_words_[i];
    const bool reversed = survey_[i].inverted || (LookOf(i) != nullptr && LookOf(i)->shows_back);
    if (!reversed || word == SurfaceWord::kNothing || word == SurfaceWord::kOutline) return false;
    const Box& outer = survey_[i].bounds;
    for (const int other : outward_by_word_.at(word)) {
      if (other == i) continue;
      Box both = outer;
      both.Add(survey_[other].bounds.low);
      both.Add(survey_[other].bounds.high);
      if (both.Diagonal() <= 1.01 * outer.Diagonal()) return true;
    }
    return false;
  }

  // A mesh called Body or Head says where it is, and may well be the clothes or the hair there.
  SurfaceClass ByMeshName(int i) const {
    const SurfaceWord word = mesh_words_[i];
    const bool alone = scene_.meshes[surfaces_[i].mesh].primitives.size() == 1;
    if (word == SurfaceWord::kBodyPart) return !IsPlaced(i) && alone ? Named(i, word) : kUnknown;
    if (word == SurfaceWord::kHead && !alone) return kUnknown;
    if (word == SurfaceWord::kCloth && IsProp(i)) return kUnknown;
    const bool head_to_toe = survey_[i].whole && survey_[i].Share(BodyZone::kHead) > 0.03;
    return head_to_toe && word != SurfaceWord::kSkin ? kUnknown : Named(i, word);
  }

  SurfaceClass ByBones(int i) const {
    const SurfaceSpread& spread = survey_[i];
    if (spread.Share(BodyZone::kEyes) > 0.5) return kEye;
    if (spread.whole) return kUnknown;
    if (spread.Share(BodyZone::kHairChains) > kOnChains) return kHair;
    return spread.Share(BodyZone::kSkirtChains) > kOnChains ? kCloth : kUnknown;
  }

  void LabelWholeBodies() {
    const auto is_whole = [&](int i) { return survey_[i].whole && (IsOpen(i) || labels_[i].kind == kBody); };
    int count = 0;
    for (int i = 0; i < labels_.size(); ++i) count += is_whole(i) ? 1 : 0;
    const int innermost = count < 2 ? kNone : Best([&](int i) { return is_whole(i) ? 2 - survey_.Overlay(i) : 0; });
    Label(Evidence::kShape, [&](int i) {
      if (!is_whole(i)) return kUnknown;
      // What is much smaller is no suit, but such as the joints of a doll.
      if (count == 1 || i == innermost || survey_[i].area < kCovering * survey_[innermost].area) return kBody;
      return survey_.Overlay(i) < kCovering ? kBody : kCloth;
    });
  }

  void LabelHead() {
    const int largest =
        Best([&](int i) { return IsSkin(i) || (IsOpen(i) && !IsProp(i)) ? survey_[i].In(BodyZone::kHead) : 0; });
    const double head_area = largest == kNone ? 0 : survey_[largest].In(BodyZone::kHead);
    const auto is_large = [&](int i) { return survey_[i].In(BodyZone::kHead) > 0.15 * head_area; };
    int face = Best([&](int i) { return IsSkin(i) && is_large(i) ? survey_[i].In(BodyZone::kHead) : 0; });
    if (face == kNone) {
      // Hair and hats sit higher and farther back, and the mouth faces inward.
      face = Best([&](int i) {
        if (!IsOpen(i) || !IsOnHead(i) || !is_large(i) || survey_[i].inverted) return 0.0;
        const Vec3 offset = (survey_[i].centre - survey_[largest == kNone ? i : largest].centre) / survey_.size();
        return 2 + offset.z - offset.y;
      });
      if (face == kNone) return;
      labels_[face] = {.kind = kFace, .by = Evidence::kShape};
    }
    const double skin_area = survey_[face].In(BodyZone::kHead);
    Label(Evidence::kShape, [&](int i) {
      if (!IsOnHead(i) || IsProp(i)) return kUnknown;
      if (survey_[i].area > 0.3 * skin_area) return kHair;
      return survey_.IsPair(i) ? kEye : survey_.Overlay(i) > kLayered ? kHair : kFace;
    });
  }

  SurfaceClass Worn(int i) const {
    constexpr double kTrinket = 0.01;  // Of the character's area.
    if (survey_[i].Share(BodyZone::kFeet) > 0.5) return kCloth;
    return survey_[i].area < kTrinket * area_ || (skinned_ && survey_[i].one_bone) ? kAccessory : kCloth;
  }

  // What is left lies on the torso and the limbs: layers, or the pieces that together make the figure.
  void LabelParts() {
    const bool has_whole = Best([&](int i) { return labels_[i].kind == kBody && survey_[i].whole ? 1 : 0; }) != kNone;
    Label(Evidence::kShape, [&](int i) {
      if (!survey_.rigged()) return has_whole && survey_.Overlay(i) > kLayered ? Worn(i) : kUnknown;
      if (has_whole) return Worn(i);
      return survey_.Overlay(i) > (survey_[i].one_bone ? kCovering : kLayered) ? Worn(i) : kUnknown;
    });
    if (!survey_.rigged()) return;
    if (!skinned_) return Label(Evidence::kShape, [&](int i) { return IsHeldOut(i) ? kAccessory : kBody; });
    const std::vector<bool> worn = MaterialsOf([&](int i) { return labels_[i].kind == kCloth; });
    const int skin = SampleOfSkin(worn);
    if (skin == kNone) return;
    const std::vector<bool> bare = MaterialsOf([&](int i) { return IsSkin(i); });
    Label(Evidence::kShape, [&](int i) {
      if (IsHeldOut(i)) return kAccessory;
      if (bare[surfaces_[i].material + 1]) return kBody;
      return worn[surfaces_[i].material + 1] || material_words_[skin] == SurfaceWord::kSkin ? Worn(i) : kUnknown;
    });
    Label(Evidence::kColour, [&](int i) { return AreAlike(ColourOf(i), ColourOf(skin)) ? kBody : Worn(i); });
  }

  // In the hand, and far too long to be one.
  bool IsHeldOut(int i) const {
    const SurfaceSpread& spread = survey_[i];
    return spread.one_bone && spread.Share(BodyZone::kHands) > 0.5 && spread.bounds.Diagonal() > 0.2 * survey_.size();
  }

  // A surface of the body. If none is known, the hands are likeliest to be bare, and after them whatever is largest.
  int SampleOfSkin(const std::vector<bool>& worn) {
    int skin = Best([&](int i) { return labels_[i].kind == kBody ? survey_[i].area : 0; });
    if (skin != kNone) return skin;
    skin = Best([&](int i) {
      const double doubt = worn[surfaces_[i].material + 1] ? 10 : 1;  // It may be a glove.
      return IsOpen(i) && !IsHeldOut(i) ? survey_[i].In(BodyZone::kHands) / doubt : 0;
    });
    if (skin == kNone) skin = Best([&](int i) { return IsOpen(i) ? survey_[i].area : 0; });
    if (skin != kNone) labels_[skin] = {.kind = kBody, .by = Evidence::kShape};
    return skin;
  }

  // For no material and then for each, whether such a surface uses it.
  std::vector<bool> MaterialsOf(absl::FunctionRef<bool(int)> counts) const {
    std::vector<bool> used(scene_.materials.size() + 1);
    for (int i = 0; i < surfaces_.size(); ++i) {
      if (counts(i)) used[surfaces_[i].material + 1] = true;
    }
    return used;
  }

  Vec3 ColourOf(int i) const {
    if (LookOf(i) != nullptr && LookOf(i)->colour) return LookOf(i)->colour();
    const auto& [red, green, blue, alpha] = MaterialOf(i).base_colour;
    return {red, green, blue};
  }

  static bool AreAlike(const Vec3& a, const Vec3& b) { return Distance(a, b) <= 0.25 * std::max(Length(a), Length(b)); }

  const Scene& scene_;
  const std::vector<Surface>& surfaces_;
  std::span<const MaterialLook> looks_;
  const Material no_material_;
  SurfaceSurvey survey_;
  std::vector<SurfaceLabel> labels_;
  std::vector<SurfaceWord> material_words_, mesh_words_;
  std::map<SurfaceWord, std::vector<int>> outward_by_word_;
  bool skinned_;  // If no surface is, the character is built of rigid parts.
  double area_ = 0;
};

}  // namespace

std::vector<SurfaceLabel> ClassifySurfaces(const Scene& scene, const Character& character, const RoleMap& roles,
                                           std::span<const Chain> chains, std::span<const MaterialLook> looks) {
  return Classifier(scene, character, roles, chains, looks).Run();
}

}  // namespace vix::rig
