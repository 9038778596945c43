#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "platform/file.h"

namespace vix {

// One end of a link between two processes, which carries short messages whole, each with any open files.
class MessageSocket {
 public:
  static constexpr size_t kMostBytes = 1024;
  static constexpr size_t kMostFiles = 250;

  struct Message {
    std::string bytes;
    std::vector<File> files;  // Their descriptors ascend.
  };

  static absl::StatusOr<std::pair<MessageSocket, MessageSocket>> Pair();
  explicit MessageSocket(File file) : file_(std::move(file)) {}

  const File& file() const { return file_; }

  // `bytes` must not be empty. Returns false if the other end has closed.
  bool Send(std::string_view bytes, std::span<const File* const> files = {}) const;
  // Whether Receive would return at once, now or within `patience`.
  bool Await(std::chrono::milliseconds patience) const;
  // Nothing once the other end has closed, or if a message did not arrive whole.
  std::optional<Message> Receive() const;

 private:
  File file_;
};

}  // namespace vix
