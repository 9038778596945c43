#include "server/http/form.h"

#include <algorithm>
#include <cstring>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "kernel/base/status_macros.h"
#include "proto/errors.h"

namespace vix::http {
namespace {

constexpr size_t kLongestHeaders = 8192;
constexpr size_t kMostText = size_t{4} << 20;

absl::Status Malformed(const std::string& why) {
  return absl::InvalidArgumentError("The form is malformed: " + why + ".");
}

// A parameter of a header such as `form-data; name="input"; filename=a.glb`.
std::optional<std::string> Parameter(absl::string_view header, absl::string_view wanted) {
  for (size_t at = header.find(';'); at < header.size(); at = header.find(';', at)) {
    const size_t equals = header.find_first_of("=;", ++at);
    if (equals == absl::string_view::npos || header[equals] == ';') continue;
    const absl::string_view name = absl::StripAsciiWhitespace(header.substr(at, equals - at));
    std::string value;
    at = equals + 1;
    if (header.substr(at, 1) == "\"") {
      // Any other backslash is a Windows path's.
      for (++at; at < header.size() && header[at] != '"'; ++at)
        value += header[header.substr(at, 2) == "\\\"" ? ++at : at];
    } else {
      value = std::string(absl::StripAsciiWhitespace(header.substr(at, header.find(';', at) - at)));
    }
    if (absl::EqualsIgnoreCase(name, wanted)) return value;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> BoundaryOf(const std::string& content_type) {
  if (!absl::StartsWithIgnoreCase(content_type, "multipart/form-data")) return std::nullopt;
  return Parameter(content_type, "boundary").value_or("");
}

absl::Status FormReader::Read(std::string_view bytes) {
  if (state_ != State::kEnded) pending_ += bytes;
  for (bool advanced = true; advanced && state_ != State::kEnded;) {
    VIX_ASSIGN_OR_RETURN(advanced, state_ == State::kHeaders ? ReadHeaders() : ReadBody());
  }
  return absl::OkStatus();
}

absl::Status FormReader::Finish() const {
  return state_ == State::kEnded ? absl::OkStatus() : Malformed("it ends before its last boundary");
}

absl::StatusOr<bool> FormReader::ReadBody() {
  const auto* found =
      static_cast<const char*>(memmem(pending_.data(), pending_.size(), delimiter_.data(), delimiter_.size()));
  // The end of what is pending may be the start of a delimiter.
  const size_t count =
      found != nullptr ? found - pending_.data() : pending_.size() - std::min(pending_.size(), delimiter_.size());
  const std::string_view body(pending_.data(), count);
  if (state_ == State::kFile) VIX_RETURN_IF_ERROR(spool_.Append(body));
  if (state_ == State::kField) form_.fields.back().second += body;
  if (state_ != State::kFile && (text_bytes_ += count) > kMostText) return Malformed("its text is longer than 4 MiB");
  pending_.erase(0, found == nullptr ? count : count + delimiter_.size());
  if (found == nullptr) return false;
  if (state_ == State::kFile) form_.files.back().piece = spool_.Cut();
  state_ = State::kHeaders;
  return true;
}

absl::StatusOr<bool> FormReader::ReadHeaders() {
  if (pending_.starts_with("--")) {
    state_ = State::kEnded;
    return true;
  }
  const size_t end = pending_.find("\r\n\r\n");
  if (std::min(end, pending_.size()) > kLongestHeaders) return Malformed("a part's headers are longer than 8 KiB");
  if (end == std::string::npos) return false;
  if ((text_bytes_ += end) > kMostText) return Malformed("its text is longer than 4 MiB");

  std::optional<std::string> field;
  std::optional<std::string> file;
  for (const absl::string_view line : absl::StrSplit(absl::string_view(pending_).substr(0, end), "\r\n")) {
    if (!absl::StartsWithIgnoreCase(line, "content-disposition:")) continue;
    field = Parameter(line, "name");
    file = Parameter(line, "filename");
  }
  if (!field) return Malformed("a part has no name");
  pending_.erase(0, end + 4);
  state_ = file ? State::kFile : State::kField;
  if (!file) {
    form_.fields.emplace_back(*field, "");
    return true;
  }
  if (form_.files.size() == kMostFiles) return Failure(v1::ERROR_CODE_TOO_LARGE, "A form has up to 10,000 files.");
  // Browsers and curl spell these three so.
  form_.files.push_back({*field, absl::StrReplaceAll(*file, {{"%22", "\""}, {"%0D", "\r"}, {"%0A", "\n"}})});
  return true;
}

}  // namespace vix::http
