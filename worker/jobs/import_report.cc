#include "worker/jobs/import_report.h"

#include <algorithm>
#include <set>

#include <nlohmann/json.hpp>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "worker/formats/wording.h"
#include "worker/jobs/report_numbers.h"

namespace vix {
namespace {

using Json = nlohmann::ordered_json;

struct Count {
  const char *key, *one, *many;
  int64_t number;
};

std::vector<Count> Contents(const Scene& scene) {
  const std::vector<int> instances = Instances(scene);
  std::set<int> meshes, joints;
  int64_t triangles = 0, targets = 0;
  for (const int node : instances) {
    const Mesh& mesh = scene.meshes[scene.nodes[node].mesh];
    for (const Primitive& primitive : mesh.primitives) triangles += primitive.faces.TriangleCount();
    if (meshes.insert(scene.nodes[node].mesh).second) targets += std::ssize(mesh.morph_weights);
  }
  for (const Skin& skin : scene.skins) joints.insert(skin.joints.begin(), skin.joints.end());
  return {{"triangles", "triangle", "triangles", triangles},
          {"meshes", "mesh", "meshes", std::ssize(meshes)},
          {"instances", "instance", "instances", std::ssize(instances)},
          {"materials", "material", "materials", std::ssize(scene.materials)},
          {"images", "image", "images",
           std::ranges::count_if(scene.images, [](const Image& image) { return !image.bytes.empty(); })},
          {"joints", "joint", "joints", std::ssize(joints)},
          {"morph_targets", "morph target", "morph targets", targets},
          {"clips", "clip", "clips", std::ssize(scene.clips)}};
}

double ErrorPercent(const LodChain& chain, const LodLevel& level) {
  return chain.diagonal > 0 ? 100 * level.error / chain.diagonal : 0;
}

// One warning, as a scene may have thousands of meshes: it names the chain that stopped with the most to go.
void WarnOfShortChains(const Scene& scene, const LodReport& report, std::vector<std::string>& warnings) {
  const auto excess = [](const LodChain& chain) { return chain.levels.back().triangles - chain.levels.back().target; };
  const int64_t count = std::ranges::count_if(report.chains, [&](const LodChain& chain) { return excess(chain) > 0; });
  if (count == 0) return;
  const LodChain& worst = *std::ranges::max_element(report.chains, {}, excess);
  const std::string& name = scene.meshes[worst.mesh].name;
  warnings.push_back(absl::StrFormat(
      "%s could not be simplified as far as asked without tearing seams or borders: the last level of %s has %s, not "
      "%s.",
      Counted(count, "mesh", "meshes"), name.empty() ? absl::StrFormat("meshes[%d]", worst.mesh) : Quoted(name),
      Counted(worst.levels.back().triangles, "triangle", "triangles"), Grouped(worst.levels.back().target)));
}

// VRM binds an expression to one mesh or node. A clip, by contrast, is made to drive the levels too.
void WarnOfStillLevels(const Scene& scene, const LodReport& report, std::vector<std::string>& warnings) {
  const auto has = [&](const char* text) { return scene.annex.json.find(text) != std::string::npos; };
  const auto morphs = [&](const LodChain& chain) { return !scene.meshes[chain.mesh].morph_weights.empty(); };
  if ((has(R"("binds":[{)") || has(R"("morphTargetBinds":[{)")) && std::ranges::any_of(report.chains, morphs)) {
    warnings.emplace_back("The VRM expressions name the full meshes only, so they do not move the levels of detail.");
  }
}

// Gathers the report's fields and the summary's lines.
class Reporter {
 public:
  explicit Reporter(const JobResult& result) {
    if (!result.summary.empty()) lines_.push_back(result.summary);
  }

  void AddContents(const Scene& scene) {
    std::vector<std::string> words;
    for (const Count& count : Contents(scene)) {
      json_[count.key] = count.number;
      const bool says_nothing =
          count.number == 0 || (count.key == std::string("instances") && json_["meshes"] == count.number);
      if (!says_nothing) words.push_back(Counted(count.number, count.one, count.many));
    }
    std::string line = words.empty() ? "No faces." : absl::StrJoin(words, ", ") + ".";
    json_["bounds"] = nullptr;
    if (const Box box = ShownBounds(scene); !box.Empty()) {
      json_["bounds"] = {{"min", Significant(box.low)}, {"max", Significant(box.high)}};
      const Vec3 size = box.high - box.low;
      absl::StrAppendFormat(&line, " Size: %.4g × %.4g × %.4g.", size.x, size.y, size.z);
    }
    lines_.push_back(std::move(line));
  }

  void AddPlacement(const Similarity& change) {
    json_["placement"] = nullptr;
    if (change == Similarity()) return;
    const Transform& turn = change.turn;
    json_["placement"] = {{"axes", {Significant(turn.x), Significant(turn.y), Significant(turn.z)}},
                          {"scale", change.scale},
                          {"shift", {change.shift.x, change.shift.y, change.shift.z}}};
  }

  void AddEarlierSections(const std::string& report) { json_.update(Json::parse(report)); }

  void AddLods(const Scene& scene, const std::optional<LodReport>& report) {
    json_["lods"] = nullptr;
    if (!report || report->chains.empty()) return;
    for (const LodChain& chain : report->chains) {
      Json levels;
      for (const LodLevel& level : chain.levels) {
        levels.push_back({{"target", level.target},
                          {"triangles", level.triangles},
                          {"error", Significant(level.error)},
                          {"error_percent", Rounded(ErrorPercent(chain, level))}});
      }
      json_["lods"].push_back(
          {{"mesh", scene.meshes[chain.mesh].name}, {"triangles", chain.triangles}, {"levels", std::move(levels)}});
    }
    for (size_t i = 0; i < report->chains.front().levels.size(); ++i) {
      int64_t triangles = 0;
      double worst = 0;
      for (const LodChain& chain : report->chains) {
        triangles += chain.levels[i].triangles;
        worst = std::max(worst, ErrorPercent(chain, chain.levels[i]));
      }
      lines_.push_back(absl::StrFormat("Level %d: %s, at most %.3f %% of a mesh's diagonal from it.", i + 1,
                                       Counted(triangles, "triangle", "triangles"), worst));
    }
  }

  void AddMeshlets(const Scene& scene, const std::optional<MeshletReport>& report) {
    json_["meshlets"] = nullptr;
    if (!report || report->meshes.empty()) return;
    int64_t meshlets = 0, root_triangles = 0;
    int levels = 0;
    for (const MeshletSummary& mesh : report->meshes) {
      json_["meshlets"].push_back({{"mesh", scene.meshes[mesh.mesh].name},
                                   {"meshlets", mesh.meshlets},
                                   {"levels", mesh.levels},
                                   {"leaves", mesh.leaves},
                                   {"roots", mesh.roots},
                                   {"root_triangles", mesh.root_triangles},
                                   {"root_error", Significant(mesh.error)}});
      meshlets += mesh.meshlets;
      root_triangles += mesh.root_triangles;
      levels = std::max(levels, mesh.levels);
    }
    lines_.push_back(absl::StrFormat("%s in %s, down to %s.", Counted(meshlets, "meshlet", "meshlets"),
                                     Counted(levels, "level", "levels"),
                                     Counted(root_triangles, "triangle", "triangles")));
  }

  void AddField(const std::optional<DistanceGrid>& field) {
    json_["distance_field"] = nullptr;
    if (!field) return;
    const int64_t inside = std::ranges::count_if(field->distances, [](float distance) { return distance < 0; });
    json_["distance_field"] = {{"size", field->size},
                               {"origin", Significant(field->origin)},
                               {"spacing", Significant(field->spacing)},
                               {"samples_inside", inside}};
    lines_.push_back(absl::StrFormat("Distance field: %s samples, %.4g apart; %s inside.",
                                     absl::StrJoin(field->size, " × "), field->spacing, Grouped(inside)));
  }

  void AddVertexCache(const std::optional<CacheMisses>& misses) {
    json_["vertex_cache"] = nullptr;
    if (misses) json_["vertex_cache"] = {{"before", Rounded(misses->before)}, {"after", Rounded(misses->after)}};
  }

  void Finish(JobResult& result) const {
    result.report_json = json_.dump();
    result.summary = absl::StrJoin(lines_, "\n");
  }

 private:
  Json json_;
  std::vector<std::string> lines_;
};

}  // namespace

void ReportImport(const Asset& asset, const ImportSteps& steps, JobResult& result) {
  Reporter reporter(result);
  reporter.AddContents(asset.scene);
  reporter.AddPlacement(asset.placement);
  reporter.AddEarlierSections(result.report_json);
  reporter.AddLods(asset.scene, steps.lods);
  reporter.AddMeshlets(asset.scene, steps.meshlets);
  reporter.AddField(asset.scene.distance_field);
  reporter.AddVertexCache(steps.vertex_cache);
  reporter.Finish(result);
  if (!steps.lods) return;
  WarnOfShortChains(asset.scene, *steps.lods, result.warnings);
  WarnOfStillLevels(asset.scene, *steps.lods, result.warnings);
}

}  // namespace vix
