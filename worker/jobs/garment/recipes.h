// Reads the recipes of garments and outfits. docs/recipes.md gives the format.
#pragma once

#include <string>
#include <vector>

#include "kernel/garment/recipe.h"
#include "vix/v1/settings.pb.h"
#include "worker/jobs/job.h"

namespace vix::garment {

// The outfit's garments and the single ones, the innermost first, with the overrides for the race. A failure names the
// file and the field.
absl::StatusOr<std::vector<Recipe>> ReadRecipes(const v1::GarmentSettings& settings, const JobInput& input,
                                                std::vector<std::string>& warnings);

}  // namespace vix::garment
