#include "worker/jobs/retopo_stages.h"

#include "absl/strings/str_format.h"
#include "worker/formats/obj/obj_writer.h"

namespace vix {

std::vector<Artefact> StageFiles(const std::vector<Drawing>& drawings, const Scene& result) {
  std::vector<Drawing> stages = {{"conditioned"},   {"creases"}, {"working"}, {"field"},
                                 {"singularities"}, {"grid"},    {"patches"}};
  for (const Drawing& drawing : drawings) Merge(drawing, stages);

  std::vector<Artefact> files;
  const auto add = [&](const std::string& name, std::string obj) {
    files.push_back({.name = absl::StrFormat("stages/%d-%s.obj", files.size() + 1, name), .bytes = std::move(obj)});
  };
  for (const Drawing& stage : stages) add(stage.name, WriteObj(stage));
  add("quads", WriteObj(result));
  return files;
}

}  // namespace vix
