#include "kernel/preview/sketch.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "kernel/preview/stroke_font.h"
#include "kernel/preview/visibility.h"

namespace vix {
namespace {

using Line = std::array<Vec2, 2>;

double DistanceTo(const Line& line, Vec2 point) {
  const Vec2 along = line[1] - line[0], offset = point - line[0];
  const double share = along == Vec2() ? 0 : std::clamp(Dot(offset, along) / SquaredLength(along), 0.0, 1.0);
  return Length(offset - share * along);
}

// As one shape, so that the ink is no thicker where two meet.
void DrawLines(Picture& picture, std::span<const Line> lines, double width, Ink ink) {
  const double reach = (width + 1) / 2;
  Box box;
  for (const Line& line : lines) {
    if (!std::isfinite(SquaredLength(line[0]) + SquaredLength(line[1]))) return;
    for (const Vec2 end : line) box.Add({end.x, end.y, 0});
  }
  const auto [left, right] = StepsBetween(box.low.x - reach, box.high.x + reach, picture.width);
  const auto [top, bottom] = StepsBetween(box.low.y - reach, box.high.y + reach, picture.height);
  for (int y = top; y < bottom; ++y) {
    for (int x = left; x < right; ++x) {
      double gap = kInfinity;
      for (const Line& line : lines) gap = std::min(gap, DistanceTo(line, {x + 0.5, y + 0.5}) - reach);
      if (gap >= 0) {
        x += static_cast<int>(std::min<double>(gap, right));  // No ink is nearer than that.
        continue;
      }
      const double cover = std::min({-gap, width, 1.0});
      Ink& pixel = picture.pixels[static_cast<size_t>(y) * picture.width + x];
      for (int i = 0; i < 3; ++i) pixel[i] = static_cast<uint8_t>(std::lround(pixel[i] + cover * (ink[i] - pixel[i])));
    }
  }
}

bool ContinuesCharacter(char byte) { return (static_cast<uint8_t>(byte) & 0xc0) == 0x80; }

}  // namespace

Picture BlankPicture(int width, int height, Ink ink) {
  return {width, height, std::vector<Ink>(static_cast<size_t>(width) * height, ink)};
}

void Paste(Picture& sheet, const Picture& panel, int left, int top) {
  const int first = std::max(0, -left), count = std::min(panel.width, sheet.width - left) - first;
  for (int y = std::max(0, -top); count > 0 && y < std::min(panel.height, sheet.height - top); ++y) {
    std::copy_n(&panel.pixels[static_cast<size_t>(y) * panel.width + first], count,
                &sheet.pixels[static_cast<size_t>(top + y) * sheet.width + left + first]);
  }
}

void DrawLine(Picture& picture, Vec2 from, Vec2 to, double width, Ink ink) {
  DrawLines(picture, std::array<Line, 1>{Line{from, to}}, width, ink);
}

void DrawDot(Picture& picture, Vec2 centre, double radius, Ink ink) {
  DrawLine(picture, centre, centre, 2 * radius, ink);
}

void DrawText(Picture& picture, Vec2 corner, std::string_view text, Ink ink, double size) {
  Vec2 pen = Vec2{std::round(corner.x), std::round(corner.y)} + size * Vec2{0.5, 1.5};
  for (const char character : text) {
    if (ContinuesCharacter(character)) continue;
    Glyph glyph = GlyphOf(character);
    for (Line& stroke : glyph.strokes) stroke = {pen + size * stroke[0], pen + size * stroke[1]};
    DrawLines(picture, glyph.strokes, 1.15 * size, ink);
    pen.x += size * glyph.advance;
  }
}

double TextWidth(std::string_view text, double size) {
  int width = 0;
  for (const char character : text) width += ContinuesCharacter(character) ? 0 : GlyphOf(character).advance;
  return size * width;
}

}  // namespace vix
