#include "kernel/garment/trial/weight_solver.h"

#include <algorithm>
#include <vector>

namespace vix::garment::trial {
namespace {

constexpr int kSweeps = 10;
constexpr double kLeastCompliance = 1e-4;  // With less, the weights have next to no say in a bound.

// How far a unit of force on the bound goes to meet it.
double ComplianceOf(const WeightBound& bound, std::span<const FreeWeights> vertices) {
  double compliance = 0;
  for (const WeightBound::Term& term : bound.terms) {
    for (const double slope : term.slopes) compliance += vertices[term.vertex].give * Square(slope);
  }
  return compliance;
}

double ValueOf(const WeightBound& bound, std::span<const FreeWeights> vertices) {
  double value = 0;
  for (const WeightBound::Term& term : bound.terms) {
    for (int i = 0; i < rig::kWornWeights; ++i) value += term.slopes[i] * vertices[term.vertex].weights[i];
  }
  return value;
}

}  // namespace

PerBone NonNegative(PerBone weights) {
  for (int pass = 1; pass < rig::kWornWeights; ++pass) {
    double debt = 0;
    for (const double weight : weights) debt += std::min(weight, 0.0);
    if (debt == 0) break;
    const auto debtors = static_cast<double>(std::ranges::count_if(weights, [](double weight) { return weight > 0; }));
    for (double& weight : weights) weight = weight > 0 ? weight + debt / debtors : 0;
  }
  return weights;
}

void MeetBounds(std::span<const WeightBound> bounds, double strongest, std::span<FreeWeights> vertices) {
  struct Multiplier {
    double least = 0, compliance = 0, force = 0;
  };
  std::vector<Multiplier> multipliers;
  multipliers.reserve(bounds.size());
  for (const WeightBound& bound : bounds)
    multipliers.push_back({ValueOf(bound, vertices) + bound.need, ComplianceOf(bound, vertices)});
  std::vector<PerBone> pushed(vertices.size());  // Where the forces would take the weights, even below zero.
  std::ranges::transform(vertices, pushed.begin(), &FreeWeights::weights);

  const auto enforce = [&](const WeightBound& bound, Multiplier& multiplier) {
    const double shortfall = multiplier.least - ValueOf(bound, vertices);
    if (multiplier.compliance < kLeastCompliance || (shortfall <= 0 && multiplier.force == 0)) return;
    const double force = std::clamp(multiplier.force + shortfall / multiplier.compliance, 0.0, strongest);
    for (const auto& [vertex, slopes] : bound.terms) {
      for (int i = 0; i < rig::kWornWeights; ++i)
        pushed[vertex][i] += (force - multiplier.force) * vertices[vertex].give * slopes[i];
      vertices[vertex].weights = NonNegative(pushed[vertex]);
    }
    multiplier.force = force;
  };
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (size_t i = 0; i < bounds.size(); ++i) enforce(bounds[i], multipliers[i]);
  }
}

}  // namespace vix::garment::trial
