#include "kernel/rig/roles/bone_names.h"

namespace vix::rig::roles {
namespace {

using enum Meaning;

// A word is written without its separators: "upperarm" reads UpperArm, upper_arm and "upper arm".
constexpr Words kVocabulary[] = {
    {kNothing, "nothing", "bone joint jnt def bip bend 指 d"},
    {kLeft, "left", "left l lf lft lt 左"},
    {kRight, "right", "right r rt rgt 右"},
    {kSpine, "spine",
     "spine chest torso abdomen waist tummy belly stomach ribcage thorax upperbody lowerback upperback 上半身"},
    {kHips, "hips", "hips hip pelvis lowertorso lowerbody rootx 下半身"},
    {kHead, "head", "head skull 頭"},
    {kNeck, "neck", "neck 首"},
    {kArm, "arm", "arm 腕"},
    {kLeg, "leg", "leg 足"},
    {kShoulder, "shoulder", "shoulder shldr 肩"},
    {kClavicle, "clavicle", "clavicle clav collar collarbone scapula"},
    {kUpperArm, "upperArm", "upperarm uparm armupper humerus bicep 上腕"},
    {kLowerArm, "lowerArm", "lowerarm lowarm loarm armlower forearm elbow radius ひじ 肘 前腕"},
    {kUpperLeg, "upperLeg", "upperleg upleg legupper thigh femur 太もも"},
    {kLowerLeg, "lowerLeg", "lowerleg lowleg loleg leglower shin calf knee tibia ひざ 膝"},
    {kHand, "hand", "hand 手"},
    {kWrist, "wrist", "wrist 手首"},
    {kFinger, "finger", "finger fingers digit"},
    {kThumb, "thumb", "thumb thumbmetacarpal 親指"},
    {kIndex, "index", "index pointer fore forefinger 人指 人差指 人差し指"},
    {kMiddle, "middle", "middle mid 中指"},
    {kRing, "ring", "ring third 薬指"},
    {kLittle, "little", "little pinky pinkie 小指"},
    {kFoot, "foot", "foot feet"},
    {kAnkle, "ankle", "ankle 足首"},
    {kToes, "toes", "toe toes toebase ball つま先 爪先 足先"},
    {kEye, "eye", "eye eyeball 目"},
    {kJaw, "jaw", "jaw mandible あご 顎"},
    {kMetacarpal, "metacarpal", "metacarpal meta carpal palm inhand metatarsal metatarsals"},
    {kEnd, "end", "end nub tip leaf top site 先"},
    {kTwist, "twist", "twist roll share sharebone corrective helper 捩 捻 補助"},
    {kControl, "control",
     "ik pole target ctrl control mch tweak vis wgt effector socket slot attach attachment dummy heel footsteps "
     "ダミー キャンセル"},
    {kSecondary, "secondary",
     "hair bang bangs ponytail braid beard skirt dress coat cape cloak cloth sleeve ribbon scarf tail wing ear horn "
     "breast bust boob pectoral butt brow eyebrow lid eyelid lash eyelash blink lip cheek nose tongue teeth hat "
     "weapon sword shield prop armor armour pad sec 髪 スカート 袖 リボン 尻尾 胸 乳 耳 舌 眉"},
};

}  // namespace

std::span<const Words> Vocabulary() { return kVocabulary; }

}  // namespace vix::rig::roles
