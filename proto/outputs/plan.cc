#include "proto/outputs/plan.h"

#include <algorithm>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "platform/names.h"
#include "proto/artefact_names.h"
#include "proto/files.h"

namespace vix {
namespace {

namespace fs = std::filesystem;

// How a file in `format` spells the name of one beside it.
std::string Spelled(const std::string& format, const std::string& name) {
  return format == "gltf" ? UrlEscaped(name) : name;
}

// Starts the names of the files beside `model`. An OBJ or .mtl has no way to quote a name, so what its readers would
// take for a comment, an option, a folder or a gap is replaced. A tag then keeps "a#1" apart from "a_1".
std::string StemOfCompanions(const fs::path& model) {
  const std::string own = model.stem();
  std::string stem = own;
  for (size_t i = 0; i < stem.size(); ++i) {
    const char c = own[i];
    const bool starts_word = i == 0 || own[i - 1] == ' ';
    const bool is_option = c == '-' && (i == 0 || (starts_word && absl::ascii_isalpha(own[i + 1])));
    if (absl::ascii_iscntrl(c) || c == '#' || c == '\\' || c == '"' || is_option || (starts_word && c == ' '))
      stem[i] = '_';
  }
  return stem == own ? stem : stem + "_" + DigestOf(own).sha256.substr(0, 4);
}

class Planner {
 public:
  explicit Planner(const v1::Result& result) : result_(result) {}

  absl::Status AddModel(const fs::path& path) {
    const auto in_folder = [](const v1::Artefact& artefact) { return artefact.name().starts_with(kResultFolder); };
    if (std::ranges::any_of(result_.artefacts(), in_folder)) return AddExtra(std::string(kResultFolder), path);
    return Add(std::string(kResultStem) + "." + ExtensionOf(path), path, StemOfCompanions(path));
  }

  absl::Status AddExtra(const std::string& output, const fs::path& path) {
    if (!IsFolderOutput(output)) return Add(output, path, path.stem());
    bool found = false;
    for (const v1::Artefact& artefact : result_.artefacts()) {
      if (!artefact.name().starts_with(output)) continue;
      const fs::path inside = artefact.name().substr(output.size());
      if (inside.is_absolute() || std::ranges::count(inside, "..") > 0) return BadName(artefact.name());
      found = true;
      if (planned_.insert((path / inside).lexically_normal()).second) files_.push_back({artefact, path / inside});
    }
    return found ? absl::OkStatus() : NotAskedFor(output, path);
  }

  std::vector<OutputFile> Finish() && { return std::move(files_); }

 private:
  static absl::Status NotAskedFor(const std::string& name, const fs::path& path) {
    return absl::InvalidArgumentError(
        absl::StrCat("Can't write ", path.native(), ": the job was not asked for ", name, "."));
  }

  static bool GoesBeside(const std::string& name) {
    return name.starts_with(kResultStem) && name.find('/') == std::string::npos;
  }

  static absl::Status BadName(const std::string& name) {
    return absl::InternalError(
        absl::StrCat("The server gave an artefact the name '", name, "', which is not safe to write."));
  }

  absl::Status Add(const std::string& name, const fs::path& path, const std::string& stem) {
    if (!planned_.insert(path.lexically_normal()).second) return absl::OkStatus();
    const auto artefact = std::ranges::find(result_.artefacts(), name, &v1::Artefact::name);
    if (artefact == result_.artefacts().end()) return NotAskedFor(name, path);
    OutputFile file = {.artefact = *artefact, .path = path};
    for (const std::string& other : artefact->refers_to()) {
      if (!GoesBeside(other)) return BadName(other);
      const std::string renamed = stem + other.substr(kResultStem.size());
      VIX_RETURN_IF_ERROR(Add(other, path.parent_path() / renamed, stem));
      file.renames[other] = Spelled(ExtensionOf(name), renamed);
    }
    files_.push_back(std::move(file));
    for (const std::string& other : artefact->companions()) {
      if (!GoesBeside(other)) return BadName(other);
      VIX_RETURN_IF_ERROR(
          Add(other, path.parent_path() / (path.stem().native() + other.substr(kResultStem.size())), stem));
    }
    return absl::OkStatus();
  }

  const v1::Result& result_;
  std::set<fs::path> planned_;
  std::vector<OutputFile> files_;
};

}  // namespace

absl::StatusOr<std::vector<OutputFile>> PlanFiles(const std::vector<fs::path>& models,
                                                  const std::map<std::string, fs::path>& extras,
                                                  const v1::Result& result) {
  Planner planner(result);
  for (const fs::path& path : models) VIX_RETURN_IF_ERROR(planner.AddModel(path));
  for (const auto& [output, path] : extras) VIX_RETURN_IF_ERROR(planner.AddExtra(output, path));
  return std::move(planner).Finish();
}

}  // namespace vix
