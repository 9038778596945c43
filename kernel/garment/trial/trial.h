// Tries an outfit in motion: measures what pokes through, mends it, and works out what stays covered.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "kernel/garment/panel.h"
#include "kernel/garment/trial/regions.h"

namespace vix::garment {

struct TrialOptions {
  bool keep_covered = false;
};

// Each share is of the outfit's visible area, in the pose's worst moment.
struct PoseTrial {
  std::string name;
  int clip = kNone;             // One of the body's.
  std::vector<double> seconds;  // The moments that were tried.
  double before = 0;            // As the garments were grown.
  double mended = 0;            // With every layer whole.
  double written = 0;           // Without what is left out.
  // What pokes most once mended, and through what: garments, or kNone for the body. Both are kNone if nothing does.
  int inner = kNone, outer = kNone;
};

struct OutfitTrial {
  std::vector<Clip> motions;  // The stock ones.
  std::vector<PoseTrial> poses;
  // For each of the character's faces: the model's own clothes, hair and accessories that the garments replace, and
  // what else is to be left out since no pose shows it.
  std::vector<bool> replaced, covered;
  std::vector<std::vector<std::vector<bool>>> covered_panels;  // For each garment, panel and face.
  BodyRegions regions;
  std::vector<std::vector<int>> hides;  // For each garment, the regions that it alone hides in every pose.
};

// `body` is the form's, at rest. `garments` are the innermost first; their cloth's weights are mended.
OutfitTrial TryOutfit(const Scene& body, const Form& form, std::span<Garment> garments,
                      const TrialOptions& options = {});

}  // namespace vix::garment
