#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "server/http/spool.h"

namespace vix::http {

inline constexpr size_t kMostFiles = 10'000;

struct PostedFile {
  std::string field;
  std::string name;  // As it was sent: any bytes, and never used as a path.
  Piece piece;
};

struct Form {
  std::vector<std::pair<std::string, std::string>> fields;
  std::vector<PostedFile> files;
};

// The boundary that a multipart/form-data content type states. Nothing for another type.
std::optional<std::string> BoundaryOf(const std::string& content_type);

// Reads a form (RFC 7578) as its bytes arrive, in time and memory that no part's size changes. cpp-httplib's own reader
// matches a part's headers with std::regex, whose recursion a long one overflows.
class FormReader {
 public:
  FormReader(const std::string& boundary, Spool& spool, Form& form)
      : delimiter_("\r\n--" + boundary), spool_(spool), form_(form) {}

  absl::Status Read(std::string_view bytes);
  // Fails if the form has not ended.
  absl::Status Finish() const;

 private:
  enum class State : uint8_t { kPreamble, kHeaders, kField, kFile, kEnded };

  // These return whether they got anywhere with what is pending.
  absl::StatusOr<bool> ReadBody();
  absl::StatusOr<bool> ReadHeaders();

  const std::string delimiter_;
  Spool& spool_;
  Form& form_;
  State state_ = State::kPreamble;
  std::string pending_ = "\r\n";  // The first delimiter may start the body.
  size_t text_bytes_ = 0;
};

}  // namespace vix::http
