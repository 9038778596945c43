// What a job gets and what it gives back. Each kind is one function, in a file of its own:
//
//   absl::StatusOr<JobResult> RunRetopo(const v1::RetopoSettings& settings, const JobInput& input, Progress& progress);
//
// Its settings are valid and have their defaults filled in, and its thread count is set. It opens no file, and its
// result depends on its arguments alone, because that result is cached for every equal request.
//
// A failure's message is shown to the user as it is, and its status code decides the error's code:
//
//   kInvalidArgument     bad_input          The file is broken, or holds nothing to work on.
//   kUnimplemented       unsupported_input  The file is sound, but needs something that Vix lacks.
//   kNotFound            missing_file       A file that the source can't do without is absent.
//   kResourceExhausted   too_large          The file is past a stated limit.
//   kOutOfRange          too_few_quads      The shape needs more quads than were asked for.
//   kAborted             does_not_fit       The islands need more room than the atlas has.
//   kFailedPrecondition  no_sound_result    The input was read, and no sound result was found.
//   any other            internal
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "kernel/base/progress.h"
#include "proto/artefact_names.h"

namespace vix {

struct InputFile {
  // Put this wherever a message names the file. The real name is not in the cache key, so a job never sees it: this
  // is a stand-in, which the server replaces in the warnings, summary, report and error of each request.
  // Keep it out of artefacts.
  std::string name;
  std::string_view bytes;  // Valid until the job returns.

  // Puts this file's name before a failure's message.
  absl::Status Blame(const absl::Status& status) const {
    return status.ok() ? status : absl::Status(status.code(), name + ": " + std::string(status.message()));
  }
  // The same, for a reader's message, which is a sentence without its subject.
  absl::Status Refuse(const absl::Status& status) const {
    return {status.code(), name + " " + std::string(status.message())};
  }
};

// What a model among the settings has besides its contents, as the source does.
struct SettingModel {
  std::string extension;
  std::map<std::string, std::string_view, std::less<>> dependencies;
};

struct JobInput {
  InputFile source;
  std::string source_extension;  // In lower case, without the dot; may be empty. It is in the key.

  // The files that the source refers to, by the names that the scan gave. One that the user lacks, or that the
  // client would not send, is absent. These names are in the key, so messages may use them as they are.
  std::map<std::string, std::string_view, std::less<>> dependencies;

  // The contents of each v1::File among the settings, by its name(), which is a stand-in like the source's.
  std::map<std::string, std::string_view, std::less<>> setting_files;
  std::map<std::string, SettingModel, std::less<>> setting_models;

  // The formats to write, such as "glb" and "obj": sorted, each once, at least one, all listed in the kind's options.
  std::vector<std::string> formats;

  InputFile SettingFile(const std::string& name) const { return {name, setting_files.at(name)}; }
};

struct Artefact {
  // A name that starts with kResultStem, or the `output` of a setting that asked for it ("thumbnail.png"), or a name
  // under such an output if it is a folder ("stages/field.obj"), or under kResultFolder.
  std::string name;
  std::string bytes;
  // The artefacts that `bytes` names, as an .obj does its .mtl. The client writes them beside this one and replaces
  // their names in it.
  std::vector<std::string> refers_to;
  std::vector<std::string> companions;  // Those that go beside it, and that it does not name.
};

struct JobResult {
  std::vector<Artefact> artefacts;
  std::vector<std::string> warnings;  // Whole sentences.
  std::string report_json;            // One object, with no times in it.
  std::string summary;                // The report in a few lines for people, with no last newline.
};

}  // namespace vix
