#include "kernel/garment/workbench.h"

#include "kernel/garment/hemming.h"
#include "kernel/garment/weights.h"

namespace vix::garment {

void Workbench::Add(Panel panel) {
  if (panel.mesh.faces.empty()) return;
  Weigh(panel, form_, under_);
  panel.hem_depths = HemDepths(panel, under_);
  if (panel.bears) under_.Add(panel);
  panels_.push_back(std::move(panel));
}

}  // namespace vix::garment
