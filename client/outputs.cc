#include "client/outputs.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <set>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "kernel/base/status_macros.h"
#include "proto/artefact_names.h"
#include "proto/errors.h"
#include "proto/files.h"
#include "proto/settings/schema.h"

namespace vix {
namespace {

namespace fs = std::filesystem;

// As many as Linux follows.
constexpr int kMostLinks = 40;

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

// The file that writing to `path` changes, once its missing folders are made. Links are followed, even to nothing.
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

absl::Status CannotWrite(const fs::path& path, const std::string& why) {
  return absl::InvalidArgumentError(absl::StrCat("Can't write ", path.native(), ": ", why, "."));
}

// Passes if nothing is at `path`, or a file that the user may change.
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

absl::Status CheckIsNoInput(const fs::path& path, const std::vector<fs::path>& inputs) {
  const fs::path destination = Destination(path);
  for (const fs::path& input : inputs) {
    if (std::error_code absent; fs::equivalent(destination, input, absent))
      return CannotWrite(path, "it is an input of the job. Choose another name or folder");
  }
  return absl::OkStatus();
}

absl::Status CheckFile(const fs::path& path, const std::vector<std::string>& extensions,
                       const std::vector<fs::path>& inputs) {
  VIX_RETURN_IF_ERROR(CheckExtension(path, extensions));
  VIX_RETURN_IF_ERROR(CheckIsNoInput(path, inputs));
  VIX_RETURN_IF_ERROR(CheckCanWriteIn(path.parent_path(), path));
  return CheckReplaceable(path);
}

bool Holds(const fs::path& path, const v1::Digest& digest) {
  const absl::StatusOr<File> file = File::OpenToRead(path);
  return file.ok() && file->Size().value_or(-1) == digest.size() &&
         DigestOf(*file).value_or(Digest()) == FromProto(digest);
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
    const size_t before = files_.size();
    for (const v1::Artefact& artefact : result_.artefacts()) {
      if (!artefact.name().starts_with(output)) continue;
      const fs::path inside = artefact.name().substr(output.size());
      if (inside.is_absolute() || std::ranges::count(inside, "..") > 0) return BadName(artefact.name());
      files_.push_back({.artefact = artefact, .path = path / inside});
    }
    return files_.size() > before ? absl::OkStatus() : NotAskedFor(output, path);
  }

  std::vector<OutputFile> Finish() && { return std::move(files_); }

 private:
  static absl::Status NotAskedFor(const std::string& name, const fs::path& path) {
    return absl::InvalidArgumentError(
        absl::StrCat("Can't write ", path.native(), ": the job was not asked for ", name, "."));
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

// Files that take their places together. Until all have, whatever they replace can be put back.
class Replacement {
 public:
  Replacement() = default;
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement() {
    for (const Draft& draft : drafts_) {
      unlink(draft.path.c_str());
      unlink(draft.Backup().c_str());
    }
  }

  // Writes `file` under a passing name beside its own.
  absl::Status Add(const OutputFile& file, const std::string& bytes) {
    VIX_RETURN_IF_ERROR(CheckReplaceable(file.path));
    if (file.path.has_parent_path()) VIX_RETURN_IF_ERROR(MakeFolders(file.path.parent_path()));
    const fs::path destination = Destination(file.path);
    const fs::path path = destination.parent_path() / (".vix-" + RandomId());
    const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0) return SystemError("write", file.path.native());
    const File output(descriptor, file.path);  // Errors name the user's file, not the draft.
    struct stat old = {};
    const bool replaces = stat(destination.c_str(), &old) == 0;
    if (replaces) fchmod(descriptor, old.st_mode & ACCESSPERMS);
    drafts_.push_back({.path = path, .destination = destination, .replaces = replaces});
    return file.renames.empty() ? output.Write(bytes) : output.Write(absl::StrReplaceAll(bytes, file.renames));
  }

  absl::Status Commit() const {
    for (size_t i = 0; i < drafts_.size(); ++i) {
      absl::Status placed = drafts_[i].Place();
      if (placed.ok()) continue;
      while (i > 0) drafts_[--i].TakeBack();
      return placed;
    }
    return absl::OkStatus();
  }

 private:
  struct Draft {
    fs::path path;
    fs::path destination;
    bool replaces = false;

    fs::path Backup() const { return path.native() + ".old"; }

    absl::Status Place() const {
      std::error_code ignored;  // A file system without hard links can't give the old file back.
      if (replaces) fs::create_hard_link(destination, Backup(), ignored);
      return Rename(path, destination);
    }

    void TakeBack() const {
      if (replaces) {
        Rename(Backup(), destination).IgnoreError();
      } else {
        unlink(destination.c_str());
      }
    }
  };

  std::vector<Draft> drafts_;
};

}  // namespace

absl::Status CheckOutputs(const Outputs& outputs, const std::vector<std::string>& formats) {
  if (outputs.models.empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat("Say where to write: -o NAME.", absl::StrJoin(formats, " or -o NAME."), "."));
  }
  for (const fs::path& path : outputs.models) VIX_RETURN_IF_ERROR(CheckFile(path, formats, outputs.inputs));
  for (const auto& [output, path] : outputs.extras) {
    if (path.empty()) return absl::InvalidArgumentError("Can't write to a path that is empty.");
    VIX_RETURN_IF_ERROR(IsFolderOutput(output) ? CheckCanWriteIn(path, path)
                                               : CheckFile(path, {ExtensionOf(output)}, outputs.inputs));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<OutputFile>> PlanOutputs(const Outputs& outputs, const v1::Result& result) {
  Planner planner(result);
  for (const fs::path& path : outputs.models) VIX_RETURN_IF_ERROR(planner.AddModel(path));
  for (const auto& [output, path] : outputs.extras) VIX_RETURN_IF_ERROR(planner.AddExtra(output, path));
  std::vector<OutputFile> files = std::move(planner).Finish();
  for (const OutputFile& file : files) VIX_RETURN_IF_ERROR(CheckIsNoInput(file.path, outputs.inputs));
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
    for (const v1::Dependency& dependency : request.dependencies()) {
      if (dependency.has_digest()) inputs.push_back(source.parent_path() / dependency.name());
    }
  }
  return inputs;
}

absl::Status WriteOutputs(const std::vector<OutputFile>& files, const std::map<std::string, std::string>& contents) {
  Replacement replacement;
  absl::Status status;
  for (size_t i = 0; i < files.size() && status.ok(); ++i)
    status = replacement.Add(files[i], contents.at(files[i].artefact.name()));
  if (status.ok()) status = replacement.Commit();
  if (status.ok()) return status;
  return Failure(v1::ERROR_CODE_CANNOT_WRITE, std::string(status.message()));
}

}  // namespace vix
