#include "client/outputs.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "kernel/base/status_macros.h"
#include "proto/artefact_names.h"
#include "proto/errors.h"
#include "proto/files.h"

namespace vix {
namespace {

namespace fs = std::filesystem;

bool IsFolderOutput(const std::string& output) { return output.ends_with('/'); }

absl::Status CheckExtension(const fs::path& path, const std::vector<std::string>& allowed) {
  if (std::ranges::count(allowed, ExtensionOf(path)) > 0) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("Can't write '", path.native(), "': its name must end in .", absl::StrJoin(allowed, " or ."), "."));
}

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

absl::Status CheckFile(const fs::path& path, const std::vector<std::string>& extensions, const fs::path& source) {
  VIX_RETURN_IF_ERROR(CheckExtension(path, extensions));
  std::error_code error;
  if (fs::is_directory(path, error))
    return absl::InvalidArgumentError("Can't write " + path.native() + ": it is a folder.");
  if (fs::equivalent(path, source, error)) {
    return absl::InvalidArgumentError("Can't write " + path.native() + ": it is the input. Choose another name.");
  }
  return CheckCanWriteIn(path.parent_path(), path);
}

// How a file in `format` spells the name of one beside it.
std::string Reference(const std::string& format, const std::string& name) {
  if (format != "gltf") return name;
  std::string uri;
  for (const unsigned char c : name) {
    const bool plain = absl::ascii_isalnum(c) || c == '-' || c == '.' || c == '_' || c == '~';
    absl::StrAppend(&uri, plain ? absl::StrFormat("%c", c) : absl::StrFormat("%%%02X", c));
  }
  return uri;
}

class Planner {
 public:
  explicit Planner(const v1::Result& result) : result_(result) {}

  absl::Status AddModel(const fs::path& path) {
    std::string stem = path.stem();
    std::ranges::replace_if(stem, absl::ascii_iscntrl, '_');  // A newline would end the reference in a text format.
    return Add(std::string(kResultStem) + "." + ExtensionOf(path), path, stem);
  }

  absl::Status AddExtra(const std::string& output, const fs::path& path) {
    if (!IsFolderOutput(output)) return Add(output, path, path.stem());
    for (const v1::Artefact& artefact : result_.artefacts()) {
      if (!artefact.name().starts_with(output)) continue;
      const fs::path inside = artefact.name().substr(output.size());
      if (inside.is_absolute() || std::ranges::count(inside, "..") > 0) return BadName(artefact.name());
      files_.push_back({.artefact = artefact, .path = path / inside});
    }
    return absl::OkStatus();
  }

  std::vector<OutputFile> Finish() && { return std::move(files_); }

 private:
  static absl::Status BadName(const std::string& name) {
    return absl::InternalError(
        absl::StrCat("The server gave an artefact the name '", name, "', which is not safe to write."));
  }

  absl::Status Add(const std::string& name, const fs::path& path, const std::string& stem) {
    if (!planned_.insert(path.lexically_normal()).second) return absl::OkStatus();
    const auto artefact = std::ranges::find(result_.artefacts(), name, &v1::Artefact::name);
    if (artefact == result_.artefacts().end()) {
      return absl::InvalidArgumentError(
          absl::StrCat("Can't write ", path.native(), ": the job was not asked for ", name, "."));
    }
    OutputFile file = {.artefact = *artefact, .path = path};
    for (const std::string& other : artefact->refers_to()) {
      if (!other.starts_with(kResultStem) || other.find('/') != std::string::npos) return BadName(other);
      const std::string renamed = stem + other.substr(kResultStem.size());
      VIX_RETURN_IF_ERROR(Add(other, path.parent_path() / renamed, stem));
      file.renames[other] = Reference(ExtensionOf(name), renamed);
    }
    files_.push_back(std::move(file));
    return absl::OkStatus();
  }

  const v1::Result& result_;
  std::set<fs::path> planned_;
  std::vector<OutputFile> files_;
};

// Writes `file` under a passing name beside its own, which it adds to `drafts`.
absl::Status Draft(const OutputFile& file, const std::string& bytes, std::vector<fs::path>& drafts) {
  if (std::error_code error; fs::is_directory(file.path, error)) {
    return absl::FailedPreconditionError("Can't write " + file.path.native() + ": it is a folder.");
  }
  if (file.path.has_parent_path()) VIX_RETURN_IF_ERROR(MakeFolders(file.path.parent_path()));
  const fs::path draft = file.path.parent_path() / (".vix-" + RandomId());
  const int descriptor = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0) return SystemError("write", file.path.native());
  drafts.push_back(draft);
  const File output(descriptor, file.path);  // Errors name the user's file, not the draft.
  return file.renames.empty() ? output.Write(bytes) : output.Write(absl::StrReplaceAll(bytes, file.renames));
}

}  // namespace

absl::Status CheckOutputs(const Outputs& outputs, const std::vector<std::string>& formats, const fs::path& source) {
  if (outputs.models.empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat("Say where to write: -o NAME.", absl::StrJoin(formats, " or -o NAME."), "."));
  }
  for (const fs::path& path : outputs.models) VIX_RETURN_IF_ERROR(CheckFile(path, formats, source));
  for (const auto& [output, path] : outputs.extras) {
    VIX_RETURN_IF_ERROR(IsFolderOutput(output) ? CheckCanWriteIn(path, path)
                                               : CheckFile(path, {ExtensionOf(output)}, source));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<OutputFile>> PlanOutputs(const Outputs& outputs, const v1::Result& result) {
  Planner planner(result);
  for (const fs::path& path : outputs.models) VIX_RETURN_IF_ERROR(planner.AddModel(path));
  for (const auto& [output, path] : outputs.extras) VIX_RETURN_IF_ERROR(planner.AddExtra(output, path));
  return std::move(planner).Finish();
}

absl::Status WriteOutputs(const std::vector<OutputFile>& files, const std::map<std::string, std::string>& contents) {
  std::vector<fs::path> drafts;
  absl::Status status;
  for (size_t i = 0; i < files.size() && status.ok(); ++i)
    status = Draft(files[i], contents.at(files[i].artefact.name()), drafts);
  for (size_t i = 0; i < files.size() && status.ok(); ++i) status = Rename(drafts[i], files[i].path);
  if (status.ok()) return status;
  for (const fs::path& draft : drafts) unlink(draft.c_str());
  return Failure(v1::ERROR_CODE_CANNOT_WRITE, std::string(status.message()));
}

}  // namespace vix
