#include "kernel/rig/roles/bone_names.h"

#include <algorithm>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

namespace vix::rig::roles {
namespace {

constexpr size_t kLongestName = 256;  // Bytes that are read, from the end: prefixes are what grows.
constexpr size_t kLongestRun = 8;     // Tokens in one word.
constexpr size_t kLongestGlued = 24;  // Letters in a token that may be several words.

using Tokens = std::vector<std::string>;

// MMD writes digits and "IK" in full-width forms, U+FF01 to U+FF5E.
std::string Narrowed(std::string_view name) {
  std::string narrow;
  for (size_t i = 0; i < name.size(); ++i) {
    if (i + 2 < name.size() && name[i] == '\xEF' && (name[i + 1] == '\xBC' || name[i + 1] == '\xBD')) {
      narrow += static_cast<char>((name[i + 1] == '\xBC' ? 0x20 : 0x60) + (name[i + 2] & 0x3F));
      i += 2;
    } else {
      narrow += name[i];
    }
  }
  return narrow;
}

bool IsWide(char c) { return (c & 0x80) != 0; }

bool StartsToken(char before, char c, char after) {
  if (IsWide(c)) return (c & 0x40) != 0;
  if (!absl::ascii_isalnum(before) || absl::ascii_isdigit(before) != absl::ascii_isdigit(c)) return true;
  return absl::ascii_isupper(c) && (absl::ascii_islower(before) || absl::ascii_islower(after));
}

// "Bip01 REye" is bip, 01, r, eye. A character outside ASCII is a token of its own.
Tokens Split(std::string_view name) {
  const std::string text = Narrowed(name.substr(name.size() - std::min(name.size(), kLongestName)));
  Tokens tokens;
  for (size_t i = 0; i < text.size(); ++i) {
    if (!IsWide(text[i]) && !absl::ascii_isalnum(text[i])) continue;
    if (tokens.empty() || StartsToken(text[i - 1], text[i], text[i + 1])) tokens.emplace_back();
    tokens.back() += absl::ascii_tolower(text[i]);
  }
  return tokens;
}

std::string_view WithoutNamespace(std::string_view name) {
  const size_t mark = name.find_last_of(":|");
  return mark == std::string_view::npos ? name : name.substr(mark + 1);
}

struct Sense {
  Meaning meaning = Meaning::kNothing;
  bool by_user = false;
};

class Reader {
 public:
  explicit Reader(std::span<const NameRule> rules) {
    for (const NameRule& rule : rules) {
      const auto row = std::ranges::find(Vocabulary(), rule.meaning, &Words::name);
      if (row != Vocabulary().end())
        senses_.try_emplace(absl::StrJoin(Split(rule.word), ""), Sense{row->meaning, true});
    }
    for (const Words& row : Vocabulary()) {
      const std::vector<std::string> words = absl::StrSplit(std::string(row.words), ' ');
      for (const std::string& word : words) senses_.try_emplace(word, Sense{row.meaning, false});
    }
  }

  BoneName Read(const Tokens& tokens) const {
    BoneName name;
    Sense part;
    for (size_t at = 0; at < tokens.size();) {
      const bool number = absl::ascii_isdigit(tokens[at][0]);
      const std::vector<Sense> senses = Take(tokens, at);
      if (senses.empty() && !number) ++name.unread;
      for (const Sense& sense : senses) {
        if (sense.meaning == Meaning::kLeft || sense.meaning == Meaning::kRight) {
          name.side = sense.meaning == Meaning::kLeft ? Side::kLeft : Side::kRight;
        } else if (Outranks(sense, part)) {
          part = sense;
          name.digits = at < tokens.size() && absl::ascii_isdigit(tokens[at][0]) ? tokens[at] : "";
        }
      }
    }
    name.part = part.meaning;
    return name;
  }

  bool IsBuiltIn(const std::string& word) const {
    const auto entry = senses_.find(word);
    return entry != senses_.end() && !entry->second.by_user && entry->second.meaning != Meaning::kNothing;
  }

 private:
  static bool Outranks(const Sense& a, const Sense& b) {
    if (a.meaning == Meaning::kNothing) return false;
    // A user's word for a forearm must not turn its twist bone into one.
    if (a.by_user != b.by_user && std::max(a.meaning, b.meaning) < Meaning::kMetacarpal) return a.by_user;
    // The middle of a spine is no finger.
    const auto [low, high] = std::minmax(a.meaning, b.meaning);
    if (high == Meaning::kMiddle && low >= Meaning::kSpine && low <= Meaning::kNeck) return a.meaning == low;
    return a.meaning > b.meaning;
  }

  // Moves past the longest word that starts there, or else past one token.
  std::vector<Sense> Take(const Tokens& tokens, size_t& at) const {
    std::string run;
    std::optional<Sense> found;
    const size_t start = at++;
    for (size_t i = start; i < std::min(tokens.size(), start + kLongestRun); ++i) {
      run += tokens[i];
      const auto entry = senses_.find(run);
      if (entry == senses_.end() || (found && found->by_user && !entry->second.by_user)) continue;
      found = entry->second;
      at = i + 1;
    }
    return found ? std::vector{*found} : Unglue(tokens[start]);
  }

  // "lefthand" is two words, but "handle" is none: every letter must be read.
  std::vector<Sense> Unglue(const std::string& token) const {
    if (token.size() > kLongestGlued || token.size() < 4) return {};
    std::vector<std::vector<Sense>> up_to(token.size() + 1);
    for (size_t start = 0; start < token.size(); ++start) {
      if (start > 0 && up_to[start].empty()) continue;
      for (size_t end = start + 1; end <= token.size(); ++end) {
        const auto entry = senses_.find(token.substr(start, end - start));
        if (entry == senses_.end() || !up_to[end].empty()) continue;
        up_to[end] = up_to[start];
        up_to[end].push_back(entry->second);
      }
    }
    return up_to.back();
  }

  absl::flat_hash_map<std::string, Sense> senses_;
};

// A word that starts nearly every joint's name is the character's, as in Wing_Hips, whatever else it might mean.
void DropPrefix(const Skeleton& skeleton, const Reader& reader, std::vector<Tokens>& names) {
  constexpr int kFewestJoints = 15;
  const int joints = static_cast<int>(std::ranges::count(skeleton.joints, true));
  if (joints < kFewestJoints) return;
  absl::flat_hash_map<std::string, int> first;
  for (size_t node = 0; node < names.size(); ++node) {
    if (!skeleton.joints[node] || names[node].size() < 2) continue;
    ++first[names[node].front()];
  }
  for (Tokens& tokens : names) {
    if (tokens.size() >= 2 && first[tokens.front()] >= joints - 1 && reader.IsBuiltIn(tokens.front()))
      tokens.erase(tokens.begin());
  }
}

}  // namespace

std::vector<BoneName> ReadNames(const Scene& scene, const Skeleton& skeleton, std::span<const NameRule> rules) {
  std::vector<Tokens> tokens;
  tokens.reserve(scene.nodes.size());
  for (const Node& node : scene.nodes) tokens.push_back(Split(WithoutNamespace(node.name)));
  const Reader reader(rules);
  DropPrefix(skeleton, reader, tokens);
  std::vector<BoneName> names;
  names.reserve(tokens.size());
  for (const Tokens& name : tokens) names.push_back(reader.Read(name));
  return names;
}

}  // namespace vix::rig::roles
