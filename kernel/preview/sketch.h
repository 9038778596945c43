// Putting a contact sheet together: panels, lines, dots and text. Points are in pixels from the top left corner, as
// Camera::Project gives them, and whatever falls outside the picture is left off.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "kernel/base/vec.h"
#include "kernel/preview/picture.h"

namespace vix {

using Ink = std::array<uint8_t, 3>;  // sRGB.

Picture BlankPicture(int width, int height, Ink ink);

void Paste(Picture& sheet, const Picture& panel, int left, int top);

// Antialiased, with round ends.
void DrawLine(Picture& picture, Vec2 from, Vec2 to, double width, Ink ink);
void DrawDot(Picture& picture, Vec2 centre, double radius, Ink ink);

// A line of text at size 1 takes this many pixels, of which capitals fill nine.
inline constexpr int kTextHeight = 13;

// One line, from its top left corner. Each character of UTF-8 beyond ASCII shows as a question mark.
void DrawText(Picture& picture, Vec2 corner, std::string_view text, Ink ink, double size = 1);
double TextWidth(std::string_view text, double size = 1);

}  // namespace vix
