// What passes between a worker and vixrunner.
//
// The worker starts vixrunner with a MessageSocket as its standard input. That process, the fork server, first sends a
// line that describes its sandbox. It then answers each Request with a Started and an Ended, and between the two a
// child of its own, the runner, does the task.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

namespace vix::runner_protocol {

// The files that come with a request, by the descriptors that they have in the runner, which has no others.
enum Descriptor : unsigned char {
  kInput = 0,       // A v1::RunnerInput.
  kStdout = 1,      // The log, whose end may explain a crash.
  kStderr = 2,      // The same file.
  kBlobs = 3,       // The task's small inputs, at the offsets that the RunnerInput gives.
  kArtefacts = 4,   // For the artefacts, end to end, in the order of the result.
  kEvents = 5,      // For v1::RunnerEvent messages, each after its length as a native uint32_t.
  kFirstWhole = 6,  // From here on, one file for each input that has no offset, in the order of InputsOf.
};

// Limits that the system enforces, with SIGXCPU and SIGXFSZ.
struct Request {
  int64_t cpu_seconds = 0;
  int64_t file_bytes = 0;
};

struct Started {
  pid_t pid = 0;
  int error = 0;  // If not 0, fork failed with this errno, and no Ended follows.
};

struct Ended {
  int exit_code = 0;
  int signal = 0;
  int64_t peak_memory_bytes = 0;
};

template <typename Message>
std::string_view BytesOf(const Message& message) {
  return {reinterpret_cast<const char*>(&message), sizeof message};
}

template <typename Message>
std::optional<Message> Parse(std::string_view bytes) {
  if (bytes.size() != sizeof(Message)) return std::nullopt;
  Message message;
  std::memcpy(&message, bytes.data(), sizeof message);
  return message;
}

}  // namespace vix::runner_protocol
