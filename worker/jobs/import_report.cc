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

  void AddRetopology(const std::string& report) { json_["retopo"] = report.empty() ? Json() : Json::parse(report); }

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
  reporter.AddRetopology(result.report_json);
  reporter.AddField(asset.scene.distance_field);
  reporter.AddVertexCache(steps.vertex_cache);
  reporter.Finish(result);
}

}  // namespace vix
