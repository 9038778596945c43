// The poses that an outfit is tried in.
#pragma once

#include <string>
#include <vector>

#include "kernel/garment/form.h"

namespace vix::garment::trial {

inline constexpr int kMostClipMoments = 6;

struct Moment {
  std::string pose;  // "rest", or the name of a stock motion or of a clip.
  int clip = kNone;  // One of the body's.
  double seconds = 0;
  bool mirrored = false;
  // For each node, from where its flesh is at rest to where it is now, in body space and with the hips held still.
  std::vector<Transform> moves;
};

// Rest, the stock motions on both sides, and those moments of the body's clips that are least like these and each
// other. A pose's moments are next to each other. `stock` is the body's rig::StockClips.
std::vector<Moment> ChooseMoments(const Scene& body, const Form& form, std::span<const Clip> stock);

}  // namespace vix::garment::trial
