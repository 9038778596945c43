// From the encodings that editors and old exporters save to UTF-8. iconv would load its tables from files, and a reader
// opens none.
#pragma once

#include <string>
#include <string_view>

namespace vix {

// A text without its byte order mark, and in UTF-8 if that mark said UTF-16. Other bytes are not copied.
class DecodedText {
 public:
  explicit DecodedText(std::string_view bytes);
  DecodedText(const DecodedText&) = delete;
  DecodedText& operator=(const DecodedText&) = delete;

  std::string_view View() const { return view_; }

 private:
  std::string decoded_;
  std::string_view view_;
};

bool IsUtf8(std::string_view text);

// A name from a format that states no encoding: itself if it is UTF-8, and else read as Windows-1252, which includes
// Latin-1.
std::string NameInUtf8(std::string_view name);

}  // namespace vix
