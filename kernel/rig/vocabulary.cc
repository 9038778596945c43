#include "kernel/rig/vocabulary.h"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace vix::rig {
namespace {

// Words that are often written in one with another, as in "fronthair".
constexpr std::array kQualifiers = {"front", "back",  "side",  "left", "right", "upper", "lower", "long",
                                    "short", "inner", "outer", "main", "base",  "mat",   "mesh",  "tex"};

template <typename Meaning>
class Glossary {
 public:
  // Each list has spaces between its words.
  Glossary(std::initializer_list<std::pair<Meaning, const char*>> lists) {
    for (const auto& [meaning, list] : lists) {
      for (const absl::string_view word : absl::StrSplit(list, ' ')) {
        if (absl::ascii_isalpha(word.front())) {
          spaced_.emplace(word, meaning);
        } else {
          unspaced_.emplace_back(word, meaning);
        }
      }
    }
  }

  Meaning Read(std::string_view name) const {
    Meaning best = Meaning::kNothing;
    const std::vector<std::string> words = LowerCaseWords(name);
    for (size_t i = 0; i < words.size(); ++i) {
      best = std::max(best, OfCompound(words[i]));
      if (i > 0) best = std::max(best, OfWord(words[i - 1] + words[i]));  // "Pony_Tail", "OutLine".
    }
    for (const auto& [word, meaning] : unspaced_) {
      if (name.find(word) != std::string_view::npos) best = std::max(best, meaning);
    }
    return best;
  }

 private:
  Meaning OfWord(absl::string_view word) const {
    auto entry = spaced_.find(word);
    if (entry == spaced_.end() && absl::ConsumeSuffix(&word, "s")) entry = spaced_.find(word);
    return entry == spaced_.end() ? Meaning::kNothing : entry->second;
  }

  Meaning OfCompound(absl::string_view word) const {
    Meaning best = OfWord(word);
    for (const char* const qualifier : kQualifiers) {
      absl::string_view rest = word;
      if (absl::ConsumePrefix(&rest, qualifier) || absl::ConsumeSuffix(&rest, qualifier)) {
        best = std::max(best, OfWord(rest));
      }
    }
    return best;
  }

  absl::flat_hash_map<std::string, Meaning> spaced_;
  std::vector<std::pair<std::string, Meaning>> unspaced_;
};

}  // namespace

std::vector<std::string> LowerCaseWords(std::string_view name) {
  std::vector<std::string> words;
  for (size_t i = 0; i < name.size(); ++i) {
    if (!absl::ascii_isalpha(name[i])) continue;
    const bool lower_follows = i + 1 < name.size() && absl::ascii_islower(name[i + 1]);
    if (i == 0 || !absl::ascii_isalpha(name[i - 1]) ||
        (absl::ascii_isupper(name[i]) && (absl::ascii_islower(name[i - 1]) || lower_follows))) {
      words.emplace_back();
    }
    words.back() += absl::ascii_tolower(name[i]);
  }
  return words;
}

SurfaceWord ReadSurfaceName(std::string_view name) {
  using enum SurfaceWord;
  static const Glossary<SurfaceWord> glossary = {
      {kBodyPart,
       "body torso arm hand leg foot feet limb joint neck nail fingernail toenail tail karada corps cuerpo "
       "体 胴 腕 手 脚 足 爪 尻尾"},
      {kSkin, "skin flesh nude naked hada haut peau piel 肌 皮膚 素体"},
      {kHead, "head face kao gesicht visage 顔 頭 脸"},
      {kEye, "eye eyeball eyewhite iris irises pupil cornea sclera hitomi auge augen yeux ojo 目 瞳 眼"},
      {kFeature,
       "brow eyebrow lash lashes eyelash eyelashes eyelid eyeline eyeliner eyeshadow mouth lip teeth tooth tongue gum "
       "nose cheek blush mayu matsuge 眉 まゆ 睫 まつげ まつ毛 口 歯 舌 頬 表情"},
      {kCloth,
       "cloth clothe clothing outfit costume garment apparel uniform fabric top bottom shirt tshirt blouse sweater "
       "hoodie jacket coat vest suit bodysuit swimsuit dress dresses gown robe tunic kimono onepiece skirt apron "
       "pant trouser jean shorts legging tights stocking sock shoe boot sandal sneaker footwear glove sleeve cape "
       "cloak hood scarf underwear bra panties bikini corset loincloth armor armour bracer gauntlet greave fuku "
       "服 衣 スカート シャツ ズボン パンツ ドレス ワンピース コート ジャケット マント 靴 ブーツ ソックス タイツ 袖 "
       "手袋 下着 上着 水着 着物 鎧 裙"},
      {kHair,
       "hair hairstyle haircut haircard bang ponytail pigtail twintail braid ahoge wig beard moustache mustache mane "
       "kami haar haare cheveux cabello 髪 髮 头发 ヘア アホ毛 あほ毛 もみあげ ツインテ ポニテ 髭"},
      {kAccessory,
       "accessory accessories acc prop hat helmet crown tiara glasses sunglasses eyeglasses eyewear headwear goggle "
       "eyepatch earring necklace pendant choker bracelet jewel jewelry jewellery brooch badge tie necktie bowtie "
       "ribbon hairpin hairband hairclip headband headphone belt buckle pouch bag backpack satchel quiver pauldron "
       "weapon sword dagger axe spear shield staff wand gun rifle pistol scabbard "
       "アクセ 飾 リボン 帽 眼鏡 メガネ めがね 眼帯 ネクタイ ベルト ヘアピン 髪留 指輪 腕輪 首輪 鞄 武器 剣"},
      {kOutline, "outline contour invertedhull 輪郭 アウトライン エッジ 描边"}};
  return glossary.Read(name);
}

ChainWord ReadChainName(std::string_view name) {
  using enum ChainWord;
  static const Glossary<ChainWord> glossary = {
      {kFeature,
       "face eye eyelid lid brow eyebrow lash eyelash mouth lip jaw chin teeth tongue nose cheek forehead temple "
       "finger thumb index pinky palm metacarpal toe heel 目 眉 舌 口 顎 指"},
      {kTail, "tail shippo 尻尾 しっぽ 尾"},
      {kDangling,
       "cape cloak mantle scarf ribbon sleeve tie necktie hood string tassel ear earring antenna breast bust boob "
       "oppai jiggle マント リボン 袖 ネクタイ 耳 乳 おっぱい"},
      {kSkirt, "skirt dress robe coat coattail apron loincloth hem kilt スカート ｽｶｰﾄ 裾 裙"},
      {kHair,
       "hair bang fringe ponytail pigtail twintail braid ahoge beard mane kami "
       "髪 髮 头发 アホ毛 あほ毛 もみあげ ツインテ ポニテ"},
      {kMechanism,
       "twist roll ik fk pole target ctrl ctl control mch org tweak helper corrective socket slot collider "
       "捩 ＩＫ ダミー"}};
  return glossary.Read(name);
}

}  // namespace vix::rig
