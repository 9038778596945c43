#include "client/outputs.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "client/references.h"
#include "kernel/base/status_macros.h"
#include "proto/artefact_names.h"
#include "proto/files.h"
#include "proto/settings/schema.h"

namespace vix {
namespace {

namespace fs = std::filesystem;

// As many as Linux follows.
constexpr int kMostLinks = 40;

// Folders that are missing will be made, so the nearest that exists decides.
absl::Status CheckCanWriteIn(fs::path folder, const fs::path& output) {
  std::error_code error;
  while (!folder.empty() && folder != folder.root_path() && !fs::exists(folder, error)) folder = folder.parent_path();
  if (folder.empty()) folder = ".";
  const bool is_folder = fs::is_directory(folder, error);
  if (is_folder && access(folder.c_str(), W_OK | X_OK) == 0) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat("Can't write ", output.native(), ": ", folder.native(),
                                                 is_folder ? " is not writable." : " is not a folder."));
}

absl::Status CannotWrite(const fs::path& path, const std::string& why) {
  return absl::InvalidArgumentError(absl::StrCat("Can't write ", path.native(), ": ", why, "."));
}

// Knows the inputs under any of their names.
class InputGuard {
 public:
  explicit InputGuard(const std::vector<fs::path>& inputs) {
    for (const fs::path& input : inputs) {
      if (struct stat facts = {}; stat(input.c_str(), &facts) == 0) inputs_.emplace(facts.st_dev, facts.st_ino);
    }
  }

  absl::Status Check(const fs::path& output) const {
    struct stat facts = {};
    if (stat(Destination(output).c_str(), &facts) != 0 || !inputs_.contains({facts.st_dev, facts.st_ino}))
      return absl::OkStatus();
    return CannotWrite(output, "it is an input of the job. Choose another name or folder");
  }

 private:
  std::set<std::pair<dev_t, ino_t>> inputs_;
};

absl::Status CheckFile(const fs::path& path, const std::vector<std::string>& extensions,
                       const std::vector<fs::path>& inputs) {
  VIX_RETURN_IF_ERROR(CheckExtension(path, extensions));
  VIX_RETURN_IF_ERROR(InputGuard(inputs).Check(path));
  VIX_RETURN_IF_ERROR(CheckCanWriteIn(path.parent_path(), path));
  return CheckReplaceable(path);
}

bool Holds(const fs::path& path, const v1::Digest& digest) {
  const absl::StatusOr<File> file = File::OpenToRead(path);
  return file.ok() && file->Size().value_or(-1) == digest.size() &&
         DigestOf(*file).value_or(Digest()) == FromProto(digest);
}

}  // namespace

absl::Status CheckExtension(const fs::path& path, const std::vector<std::string>& allowed) {
  if (std::ranges::count(allowed, ExtensionOf(path)) > 0) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("Can't write '", path.native(), "': its name must end in .", absl::StrJoin(allowed, " or ."), "."));
}

absl::Status CheckOutputs(const Outputs& outputs, const std::vector<std::string>& formats) {
  const bool folder = WritesFolder(formats);
  if (folder && (outputs.models.empty() || std::ranges::count(outputs.models, fs::path()) > 0)) {
    return absl::InvalidArgumentError("Say which folder to write to: -o DIR.");
  }
  if (outputs.models.empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat("Say where to write: -o NAME.", absl::StrJoin(formats, " or -o NAME."), "."));
  }
  for (const fs::path& path : outputs.models) {
    VIX_RETURN_IF_ERROR(folder ? CheckCanWriteIn(path, path) : CheckFile(path, formats, outputs.inputs));
  }
  for (const auto& [output, path] : outputs.extras) {
    if (path.empty()) return absl::InvalidArgumentError("Can't write to a path that is empty.");
    VIX_RETURN_IF_ERROR(IsFolderOutput(output) ? CheckCanWriteIn(path, path)
                                               : CheckFile(path, {ExtensionOf(output)}, outputs.inputs));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<OutputFile>> PlanOutputs(const Outputs& outputs, const v1::Result& result) {
  VIX_ASSIGN_OR_RETURN(std::vector<OutputFile> files, PlanFiles(outputs.models, outputs.extras, result));
  const InputGuard guard(outputs.inputs);
  for (const OutputFile& file : files) VIX_RETURN_IF_ERROR(guard.Check(file.path));
  return files;
}

std::vector<fs::path> FindInputs(const Outputs& outputs, const v1::JobRequest& request) {
  const fs::path named = request.source().name();
  std::vector<fs::path> candidates = {named};
  for (const fs::path& model : outputs.models)
    candidates.push_back(Destination(model).parent_path() / named.filename());
  std::vector<fs::path> inputs;
  v1::Settings settings = request.settings();
  for (const v1::File* file : FilesIn(settings)) {
    if (Holds(file->name(), file->digest())) inputs.emplace_back(file->name());
  }
  for (const fs::path& source : candidates) {
    if (!Holds(source, request.source().digest())) continue;
    inputs.push_back(source);
    Spellings spellings;
    const ReferenceFinder finder(source, {}, spellings);
    for (const v1::Dependency& dependency : request.dependencies()) {
      const Reference reference = finder.Find(dependency.name());
      inputs.insert(inputs.end(), {reference.file, reference.left_out});
    }
  }
  return inputs;
}

fs::path NamedAfter(const fs::path& model, const fs::path& name) {
  const fs::path last = (name.has_filename() ? name : name.parent_path()).filename();
  return model.parent_path() / (model.stem().native() + "." + last.native());
}

fs::path Destination(const fs::path& path) {
  std::error_code error;
  fs::path resolved = fs::absolute(path, error);
  for (int round = 0; round < kMostLinks; ++round) {
    fs::path next = fs::weakly_canonical(resolved, error);
    if (error) break;
    if (fs::is_symlink(next, error)) next = next.parent_path() / fs::read_symlink(next, error);
    if (std::exchange(resolved, next) == next) break;
  }
  return resolved;
}

absl::Status CheckReplaceable(const fs::path& path) {
  const fs::path destination = Destination(path);
  std::error_code error;
  const fs::file_status status = fs::status(destination, error);
  if (status.type() == fs::file_type::not_found) return absl::OkStatus();
  if (error) return CannotWrite(path, error.message());
  if (fs::is_directory(status)) return CannotWrite(path, "it is a folder");
  if (!fs::is_regular_file(status)) return CannotWrite(path, "it is a pipe or a device");
  return access(destination.c_str(), W_OK) == 0 ? absl::OkStatus() : CannotWrite(path, "it is read-only");
}

}  // namespace vix
