#include <gtest/gtest.h>
#include <iconv.h>

#include <random>

#include "platform/text.h"

namespace vix {
namespace {

std::optional<std::string> ByIconv(std::string bytes, const char* encoding) {
  const iconv_t converter = iconv_open("UTF-8", encoding);
  std::string text(4 * bytes.size(), '\0');
  char *from = bytes.data(), *to = text.data();
  size_t left = bytes.size(), room = text.size();
  iconv(converter, &from, &left, &to, &room);
  iconv_close(converter);
  text.resize(text.size() - room);
  return left == 0 ? std::optional(text) : std::nullopt;
}

TEST(Decode, AgreesWithTheCLibraryOnSoundAndBrokenText) {
  // Halves of pairs are common among these.
  constexpr unsigned char kBytes[] = {0x00, 0x41, 0x07, 0xE9, 0xD7, 0xD8, 0xDB, 0xDC, 0xDF, 0xFF};
  std::mt19937 random(1);
  int sound = 0;
  constexpr int kCases = 5000;
  for (int i = 0; i < kCases; ++i) {
    std::string bytes = i % 2 == 0 ? "\xFF\xFE" : "\xFE\xFF";
    for (unsigned count = random() % 9; count > 0; --count) bytes += static_cast<char>(kBytes[random() % 10]);
    const std::optional<std::string> text = Decode(bytes, "UTF-16");
    ASSERT_EQ(text, ByIconv(bytes, "UTF-16")) << testing::PrintToString(bytes);
    ASSERT_EQ(Decode(bytes, "ISO-8859-1"), ByIconv(bytes, "ISO-8859-1"));
    sound += text.has_value() ? 1 : 0;
  }
  EXPECT_GT(sound, kCases / 10);
  EXPECT_LT(sound, kCases / 2);
}

}  // namespace
}  // namespace vix
