// The files that a worker hands its runner, which needs no others.
#pragma once

namespace vix {

enum RunnerDescriptor : unsigned char {
  kRunnerInput = 0,       // A v1::RunnerInput.
  kRunnerStdout = 1,      // The log, whose end may explain a crash.
  kRunnerStderr = 2,      // The same file.
  kRunnerBlobs = 3,       // The task's small inputs, at the offsets that the RunnerInput gives.
  kRunnerArtefacts = 4,   // For the artefacts, end to end, in the order of the result.
  kRunnerEvents = 5,      // A pipe for v1::RunnerEvent messages, each after its length as a native uint32_t.
  kRunnerFirstWhole = 6,  // From here on, one file for each input that has no offset, in the order of InputsOf.
};

}  // namespace vix
