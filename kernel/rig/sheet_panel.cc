#include "kernel/rig/sheet_panel.h"

#include <algorithm>
#include <utility>

namespace vix::rig {
namespace {

constexpr double kNameSize = 1, kPitch = kTextHeight + 4, kInset = 8, kTitleHeight = 36;

// The rows nearest to the wanted ones, which are sorted, that lie a pitch apart: runs that overlap are pooled.
std::vector<double> SpreadRows(const std::vector<double>& wanted, double top, double bottom) {
  struct Run {
    double sum;  // Of where each of its rows would have the very first row be.
    int count;
    double Start() const { return sum / count; }
  };
  std::vector<Run> runs;
  for (int i = 0; i < wanted.size(); ++i) {
    Run run{wanted[i] - i * kPitch, 1};
    for (; !runs.empty() && runs.back().Start() > run.Start(); runs.pop_back()) {
      run = {run.sum + runs.back().sum, run.count + runs.back().count};
    }
    runs.push_back(run);
  }
  std::vector<double> rows;
  for (const Run& run : runs) {
    const double start = std::max(top, std::min(run.Start(), bottom - static_cast<double>(wanted.size()) * kPitch));
    for (int i = 0; i < run.count; ++i) rows.push_back(std::round(start + static_cast<double>(rows.size()) * kPitch));
  }
  return rows;
}

}  // namespace

SheetPanel::SheetPanel(Picture picture, const Camera& camera) : picture_(std::move(picture)), camera_(camera) {}

Vec2 SheetPanel::Project(const Vec3& point) const {
  const Vec3 projected = camera_.Project(point);
  return {projected.x, projected.y};
}

void SheetPanel::DrawBone(const Vec3& from, const Vec3& to, double width, Ink ink) {
  DrawLine(picture_, Project(from), Project(to), width, ink);
}

void SheetPanel::DrawJoint(const Vec3& at, double radius, Ink ink) {
  DrawDot(picture_, Project(at), radius + 1, kPaper);
  DrawDot(picture_, Project(at), radius, ink);
}

void SheetPanel::DrawArrow(const Vec3& from, const Vec3& to, std::string_view text, Ink ink) {
  const Vec2 tip = Project(to), shaft = tip - Project(from);
  if (!(Length(shaft) > 1)) return;
  const Vec2 along = shaft / Length(shaft), across{-along.y, along.x};
  DrawLine(picture_, tip - shaft, tip, 2, ink);
  for (const double side : {-5, 5}) DrawLine(picture_, tip, tip - 10 * along + side * across, 2, ink);
  DrawText(picture_, tip + Vec2{-TextWidth(text) / 2, 8}, text, ink);
}

void SheetPanel::Name(const Vec3& at, std::string text, Ink ink, bool on_right) {
  const Vec2 point = Project(at);
  if (std::isfinite(SquaredLength(point))) (on_right ? right_ : left_).push_back({point, std::move(text), ink});
}

void SheetPanel::WriteMargin(std::vector<Callout>& callouts, bool on_right) {
  double widest = 0;
  for (const Callout& callout : callouts) widest = std::max(widest, TextWidth(callout.text, kNameSize));
  const double edge = on_right ? picture_.width - kInset - widest : kInset + widest;
  // Of points that are level, as along an outstretched arm, the farthest is named highest: their lines then fan out.
  const auto wanted_row = [&](const Callout& callout) { return callout.at.y - 0.2 * std::abs(callout.at.x - edge); };
  std::ranges::stable_sort(callouts, {}, wanted_row);
  std::vector<double> wanted(callouts.size());
  std::ranges::transform(callouts, wanted.begin(), wanted_row);
  const std::vector<double> rows = SpreadRows(wanted, kTitleHeight + kInset, picture_.height);
  for (int i = 0; i < callouts.size(); ++i) {
    const auto& [at, text, ink] = callouts[i];
    DrawLine(picture_, {edge + (on_right ? -3 : 3), rows[i]}, at, 0.6, ink);
    DrawText(picture_, {on_right ? edge : edge - TextWidth(text, kNameSize), rows[i] - 7}, text, ink, kNameSize);
  }
}

Picture SheetPanel::Finish(std::string_view title) && {
  WriteMargin(left_, false);
  WriteMargin(right_, true);
  DrawText(picture_, {kInset, kInset}, title, {40, 40, 40}, 1.5);
  return std::move(picture_);
}

}  // namespace vix::rig
