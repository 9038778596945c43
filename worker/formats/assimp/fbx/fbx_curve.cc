#include "worker/formats/assimp/fbx/fbx_curve.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

namespace vix {
namespace {

// The FBX SDK's FbxAnimCurveDef.
constexpr uint32_t kConstant = 0x2, kCubic = 0x8, kConstantNext = 0x100, kUserTangents = 0x400, kBrokenTangents = 0x800,
                   kClampProgressive = 0x4000, kWeightedRight = 0x1000000, kWeightedNextLeft = 0x2000000;

uint32_t Bits(double number) { return static_cast<uint32_t>(static_cast<int64_t>(std::clamp(number, -5e9, 5e9))); }

// The text form spells these floats as the integers of their bits.
std::vector<float> AttributeData(const FbxValue& array) {
  const bool as_bits = array.type == FbxValue::kTextArray && array.bytes.find('.') == std::string_view::npos;
  std::vector<float> data;
  for (const double number : array.Numbers()) {
    const float value = as_bits ? std::bit_cast<float>(Bits(number)) : static_cast<float>(number);
    data.push_back(std::isfinite(value) ? value : 0);
  }
  return data;
}

// `data` is the two slopes, then the two handles' reaches in one word.
void SetAttributes(FbxCurve::Key& key, uint32_t flags, std::span<const float> data) {
  using Shape = FbxCurve::Shape;
  constexpr double kFullReach = 9999;
  if (flags & kConstant) key.shape = flags & kConstantNext ? Shape::kEarlyStep : Shape::kStep;
  if (flags & kCubic) key.shape = Shape::kCubic;
  key.slopes_given = flags & (kUserTangents | kBrokenTangents);
  key.clamped = flags & kClampProgressive;
  key.start_slope = data[0];
  key.end_slope = data[1];
  const auto reaches = std::bit_cast<uint32_t>(data[2]);
  if (flags & kWeightedRight) key.start_reach = std::min((reaches & 0xFFFF) / kFullReach, 1.0);
  if (flags & kWeightedNextLeft) key.end_reach = std::min((reaches >> 16) / kFullReach, 1.0);
}

double Bezier(double a, double b, double c, double d, double t) {
  const double s = 1 - t;
  return s * s * (s * a + 3 * t * b) + t * t * (3 * s * c + t * d);
}

// Where along the arc that share of its time has passed.
double ParameterAt(const FbxCurve::Key& key, double share) {
  constexpr int kHalvings = 40;
  if (key.start_reach == 1.0 / 3 && key.end_reach == 1.0 / 3) return share;
  double low = 0, high = 1;
  for (int i = 0; i < kHalvings; ++i) {
    const double middle = (low + high) / 2;
    (Bezier(0, key.start_reach, 1 - key.end_reach, 1, middle) < share ? low : high) = middle;
  }
  return low;
}

}  // namespace

FbxCurve::FbxCurve(const FbxRecord& record) {
  const auto array = [&](std::string_view name) { return record[name].Value().Numbers(); };
  const std::vector<double> ticks = array("KeyTime"), values = array("KeyValueFloat");
  const std::vector<double> flags = array("KeyAttrFlags"), runs = array("KeyAttrRefCount");
  const std::vector<float> data = AttributeData(record["KeyAttrDataFloat"].Value());
  const size_t run_count = std::min({flags.size(), runs.size(), data.size() / 4});

  size_t run = 0;
  double keys_before_run = 0;
  for (size_t i = 0; i < std::min(ticks.size(), values.size()); ++i) {
    while (run < run_count && static_cast<double>(i) >= keys_before_run + runs[run]) keys_before_run += runs[run++];
    Key key{.seconds = ticks[i] / kFbxTicksPerSecond, .value = values[i]};
    if (run < run_count) SetAttributes(key, Bits(flags[run]), std::span(data).subspan(4 * run));
    if (keys_.empty() || key.seconds > keys_.back().seconds) keys_.push_back(key);
  }
  for (size_t i = 0; i + 1 < keys_.size(); ++i) {
    if (!keys_[i].slopes_given) keys_[i].start_slope = AutomaticSlope(i);
    if (!keys_[i + 1].slopes_given && keys_[i + 1].shape == Shape::kCubic) keys_[i].end_slope = AutomaticSlope(i + 1);
  }
}

// Catmull and Rom's slope. Clamped, it is Fritsch and Carlson's: the arc overshoots neither neighbour.
double FbxCurve::AutomaticSlope(size_t key) const {
  const auto secant = [&](size_t a, size_t b) {
    return a == b ? 0 : (keys_[b].value - keys_[a].value) / (keys_[b].seconds - keys_[a].seconds);
  };
  const size_t before = key - (key > 0), after = std::min(key + 1, keys_.size() - 1);
  const double slope = secant(before, after), in = secant(before, key), out = secant(key, after);
  if (!keys_[key].clamped) return slope;
  const double steepest = in * out > 0 ? 3 * std::min(std::abs(in), std::abs(out)) : 0;
  return std::clamp(slope, -steepest, steepest);
}

double FbxCurve::At(double seconds) const {
  const auto next = std::ranges::upper_bound(keys_, seconds, {}, &Key::seconds);
  if (next == keys_.begin()) return next->value;
  const Key& key = next[-1];
  if (next == keys_.end() || key.shape == Shape::kStep || seconds == key.seconds) return key.value;
  if (key.shape == Shape::kEarlyStep) return next->value;
  const double span = next->seconds - key.seconds, share = (seconds - key.seconds) / span;
  if (key.shape == Shape::kLine) return key.value + share * (next->value - key.value);
  return Bezier(key.value, key.value + key.start_slope * key.start_reach * span,
                next->value - key.end_slope * key.end_reach * span, next->value, ParameterAt(key, share));
}

}  // namespace vix
