// The consumers' own checks of a glTF, run by Node. deploy/test.sh installs what they need.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <string>

#include "absl/strings/str_replace.h"
#include "tests/support/scratch.h"

namespace vix {

// For the shell.
inline std::string ShellWord(const std::string& word) {
  return "'" + absl::StrReplaceAll(word, {{"'", "'\\''"}}) + "'";
}

// Test programs are in BUILD/tests, and BUILD/include/tests/tests is a link to their sources.
inline std::filesystem::path SourceRoot() {
  return std::filesystem::canonical(std::filesystem::read_symlink("/proc/self/exe").parent_path() /
                                    "../include/tests/tests")
      .parent_path();
}

// Runs a script of tests/validator on the file "in" of `scratch`. What it prints goes to the file "log".
inline bool RunValidatorScript(const std::string& script, const Scratch& scratch, const std::string& more = "") {
  const std::filesystem::path folder = SourceRoot() / "tests/validator";
  const std::string command =
      "cd " + ShellWord(scratch.path()) + " && node " + ShellWord(folder / script) + " in " + more + " >log 2>&1";
  return std::system(command.c_str()) == 0;
}

// Whether the Khronos validator finds no error in a GLB or a .gltf that is whole in one file.
inline testing::AssertionResult IsValidGltf(const std::string& bytes) {
  const Scratch scratch;
  scratch.Write("in", bytes);
  if (RunValidatorScript("validate.mjs", scratch)) return testing::AssertionSuccess();
  return testing::AssertionFailure() << scratch.Read("log");
}

// The file with its EXT_meshopt_compression undone by meshoptimizer's JavaScript decoder.
inline std::string UnpackedGltf(const std::string& bytes) {
  const Scratch scratch;
  scratch.Write("in", bytes);
  EXPECT_TRUE(RunValidatorScript("unpack.mjs", scratch, "out")) << scratch.Read("log");
  return scratch.Read("out");
}

}  // namespace vix
