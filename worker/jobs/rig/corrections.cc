#include "worker/jobs/rig/corrections.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "worker/formats/json_field.h"
#include "worker/formats/wording.h"
#include "worker/jobs/rig/words.h"

namespace vix::rig {
namespace {

// The role that the word is but for its case and separators.
std::optional<Role> RoleLike(const std::string& word) {
  const std::string bare = absl::StrReplaceAll(word, {{"_", ""}, {"-", ""}, {" ", ""}});
  for (const Role role : kAllRoles) {
    if (absl::EqualsIgnoreCase(bare, std::string(NameOf(role)))) return role;
  }
  return std::nullopt;
}

std::string NoSuchRole(const std::string& word) {
  const std::optional<Role> like = RoleLike(word);
  return absl::StrCat("that is not one of VRM 1.0's roles, such as hips, leftUpperArm or rightRingProximal",
                      like ? ". Write " : "", like ? std::string(NameOf(*like)) : "");
}

// "'a', 'b' and 3 more".
std::string Choices(const std::set<std::string>& names) {
  constexpr size_t kMostListed = 20;
  std::vector<std::string> listed;
  for (const std::string& name : names) {
    if (listed.size() < kMostListed) listed.push_back("'" + ValidUtf8(name) + "'");
  }
  if (listed.empty()) return "none";
  return absl::StrJoin(listed, ", ") +
         (names.size() > kMostListed ? absl::StrCat(" and ", names.size() - kMostListed, " more") : "");
}

class Reader {
 public:
  Reader(const Scene& scene, const Character& character) : scene_(scene), character_(character) {
    for (int node = 0; node < scene.nodes.size(); ++node) named_[scene.nodes[node].name].push_back(node);
  }

  Corrections Read(const JsonField& root) {
    Corrections corrections;
    const std::vector<std::string> keys = root.Keys();
    const std::vector<std::string> known = {"$schema", "version",      "roles",  "names",   "surfaces",
                                            "skipped", "chains",       "facing", "unknown", "units",
                                            "styles",  "measurements", "hands",  "twists"};
    // Only a file of roles alone has a bone's name or number at its top.
    const auto is_role = [&](const std::string& key) {
      const bool bone = root[key] && !root[key].IsObject() && !root[key].IsArray();
      return RoleLike(key) || (bone && std::ranges::count(known, key) == 0);
    };
    if (std::ranges::any_of(keys, is_role)) {
      ReadRoles(root, corrections.roles);
      return corrections;
    }
    root.RefuseOtherKeys(known);
    // A whole sidecar is taken at its word: a role that it lacks is absent.
    if (root["roles"] && root["surfaces"] && root["chains"] && root["facing"]) {
      for (const Role role : kAllRoles) corrections.roles.Set(role, kNone, Evidence::kUser);
    }
    ReadRoles(root["roles"], corrections.roles);
    corrections.rules = ReadRules(root["names"]);
    corrections.labels = ReadLabels(root);
    if (root["chains"]) corrections.chains = ReadChains(root["chains"]);
    if (root["facing"]["forward"]) corrections.facing = ReadFacing(root["facing"]);
    return corrections;
  }

  // The bones whose names and numbers disagree.
  const std::set<std::string>& renumbered() const { return renumbered_; }

 private:
  int NodeNumbered(const JsonField& number) const {
    if (number.Count() >= scene_.nodes.size()) {
      number.Fail("the model has only " + Counted(std::ssize(scene_.nodes), "node", "nodes"));
    }
    return static_cast<int>(number.Count());
  }

  // A name outlives a new export, so the number only stands in for it, or chooses between bones that share it.
  int Bone(const JsonField& name, const JsonField& number) {
    if (name.Text().empty()) return NodeNumbered(number);
    const auto found = named_.find(name.Text());
    if (found == named_.end()) name.Fail("the model has no bone " + Quoted(name.Text()));
    std::vector<int> nodes = found->second;
    if (number && std::ranges::count(nodes, number.Count()) > 0) return NodeNumbered(number);
    if (nodes.size() > 1) std::erase_if(nodes, [&](int node) { return !character_.skeleton.joints[node]; });
    if (nodes.size() != 1) name.Fail("several nodes are called " + Quoted(name.Text()) + ". Give a node's number");
    if (number) renumbered_.emplace(name.Text());
    return nodes.front();
  }

  int Bone(const JsonField& value) {
    if (value.IsObject()) return Bone(value["bone"], value["node"]);
    if (value.IsText() && value.Text().empty()) value.Fail("it should name a bone, or be null");
    const nlohmann::json nothing = nlohmann::json::object();
    return value.IsText() ? Bone(value, JsonField(nothing)["node"]) : NodeNumbered(value);
  }

  void ReadRoles(const JsonField& given, RoleMap& roles) {
    for (const std::string& key : given.Keys()) {
      if (key == "version" && given.Path().empty()) continue;
      const std::optional<Role> role = RoleNamed(key);
      if (!role) given[key].Fail(NoSuchRole(key));
      const int node = given[key] ? Bone(given[key]) : kNone;
      if (const std::optional<Role> other = roles.RoleOf(node)) {
        given[key].Fail(absl::StrCat("its bone already has the role ", std::string(NameOf(*other))));
      }
      roles.Set(*role, node, Evidence::kUser);
    }
  }

  static std::vector<NameRule> ReadRules(const JsonField& names) {
    const std::vector<std::string> meanings = NameMeanings();
    const std::vector<std::string_view> choices(meanings.begin(), meanings.end());
    std::vector<NameRule> rules;
    for (const std::string& word : names.Keys()) rules.push_back({word, meanings[names[word].OneOf(choices)]});
    return rules;
  }

  bool Selects(const JsonField& entry, const Surface& surface) const {
    const std::string_view material =
        surface.material == kNone ? std::string_view() : scene_.materials[surface.material].name;
    return (!entry["mesh"] || entry["mesh"].Text() == scene_.meshes[surface.mesh].name) &&
           (!entry["material"] || entry["material"].Text() == material) &&
           entry["primitive"].Count(surface.primitive) == surface.primitive;
  }

  std::string NoSuchSurface(const JsonField& entry) const {
    std::set<std::string> meshes, materials, nodes;
    for (const Surface& surface : character_.surfaces) {
      meshes.insert(scene_.meshes[surface.mesh].name);
      nodes.insert(absl::StrCat(surface.node));
      if (surface.material != kNone) materials.insert(scene_.materials[surface.material].name);
    }
    std::vector<std::string> asked, choices;
    const auto add = [&](const char* key, const char* many, const std::string& value,
                         const std::set<std::string>& all) {
      asked.push_back(absl::StrCat(key, " ", value));
      choices.push_back(absl::StrCat(". Its ", many, " are ", Choices(all)));
    };
    if (entry["mesh"]) add("mesh", "meshes", Quoted(entry["mesh"].Text()), meshes);
    if (entry["material"]) add("material", "materials", Quoted(entry["material"].Text()), materials);
    if (asked.empty()) add("node", "nodes with meshes", absl::StrCat(entry["node"].Count()), nodes);
    if (entry["primitive"]) asked.push_back(absl::StrCat("primitive ", entry["primitive"].Count()));
    return absl::StrCat("the model has no surface with ", absl::StrJoin(asked, " and "), absl::StrJoin(choices, ""));
  }

  std::vector<int> Selected(const JsonField& entry) const {
    entry.RefuseOtherKeys(
        {"mesh", "primitive", "material", "node", "class", "by", "guess", "outline_mm", "shading", "why"});
    if (!entry["mesh"] && !entry["material"] && !entry["node"])
      entry.Fail("it should name a mesh, a material or a node");
    std::vector<int> selected, on_node;
    for (int index = 0; index < character_.surfaces.size(); ++index) {
      if (!Selects(entry, character_.surfaces[index])) continue;
      selected.push_back(index);
      if (entry["node"] && entry["node"].Count() == character_.surfaces[index].node) on_node.push_back(index);
    }
    if (!on_node.empty() || (!entry["mesh"] && !entry["material"])) selected = on_node;
    if (selected.empty()) entry.Fail(NoSuchSurface(entry));
    return selected;
  }

  std::vector<std::optional<SurfaceLabel>> ReadLabels(const JsonField& root) const {
    std::vector<std::optional<SurfaceLabel>> labels(character_.surfaces.size());
    for (const JsonField& entry : root["skipped"].Items()) {
      for (const int surface : Selected(entry)) labels[surface] = {.by = Evidence::kUser, .stray = true};
    }
    for (const JsonField& entry : root["surfaces"].Items()) {
      const auto kind = static_cast<SurfaceClass>(entry["class"].OneOf(kSurfaceWords));
      for (const int surface : Selected(entry)) labels[surface] = {.kind = kind, .by = Evidence::kUser};
    }
    return labels;
  }

  std::vector<Chain> ReadChains(const JsonField& given) {
    std::vector<Chain> chains;
    std::set<int> taken;
    for (const JsonField& entry : given.Items()) {
      entry.RefuseOtherKeys({"class", "bones", "nodes", "grown", "by"});
      Chain chain{.kind = static_cast<ChainClass>(entry["class"].OneOf(kChainWords)),
                  .by = Evidence::kUser,
                  .grown = entry["grown"].Flag()};
      const JsonField bones = entry["bones"], nodes = entry["nodes"];
      if (bones.Size() == 0) bones.Fail("it should list 1 bone or more");
      for (int i = 0; i < bones.Size(); ++i) {
        const int node = bones[i].IsText() && nodes.Size() == bones.Size() ? Bone(bones[i], nodes[i]) : Bone(bones[i]);
        if (!taken.insert(node).second) bones[i].Fail("it is already in a chain");
        if (i > 0 && !character_.skeleton.IsUnder(node, chain.nodes.back()))
          bones[i].Fail("it is not below the bone before it");
        chain.nodes.push_back(node);
      }
      chains.push_back(std::move(chain));
    }
    return chains;
  }

  static Facing ReadFacing(const JsonField& given) {
    given.RefuseOtherKeys({"forward", "up", "by"});
    Facing facing{.forward = AxisOfWord(given["forward"].OneOf(kAxisWords)), .by = Evidence::kUser};
    facing.up = facing.forward.y == 0 ? Vec3{0, 1, 0} : Vec3{0, 0, 1};
    if (given["up"]) facing.up = AxisOfWord(given["up"].OneOf(kAxisWords));
    if (Dot(facing.up, facing.forward) != 0) given.Fail("up and forward should be different axes");
    return facing;
  }

  const Scene& scene_;
  const Character& character_;
  std::map<std::string_view, std::vector<int>> named_;
  std::set<std::string> renumbered_;
};

}  // namespace

absl::StatusOr<Corrections> ReadCorrections(const InputFile& file, const Scene& scene, const Character& character,
                                            std::vector<std::string>& warnings) {
  Reader reader(scene, character);
  Corrections corrections;
  const absl::Status read =
      ReadUserJson(file.bytes, kSidecarVersion, [&](const JsonField& root) { corrections = reader.Read(root); });
  if (!read.ok()) return file.Refuse(read);
  WarnOf(file.name + " gives these bones the number of another node, and their names are followed", reader.renumbered(),
         warnings);
  return corrections;
}

}  // namespace vix::rig
