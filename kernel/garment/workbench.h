#pragma once

#include <utility>
#include <vector>

#include "kernel/garment/layers.h"

namespace vix::garment {

// What a shape builds on, and where its panels go.
class Workbench {
 public:
  // `plain` makes it Coarse at any spacing.
  Workbench(const Form& form, double spacing, bool plain = false)
      : form_(form), under_(form), spacing_(spacing), plain_(plain) {}

  const Form& form() const { return form_; }
  // The skin and every panel so far, this garment's too.
  const Layers& under() const { return under_; }
  // The length of edge to aim for. A shape's triangles must fall as it grows, and small details go when it is Coarse.
  double spacing() const { return spacing_; }
  bool Coarse() const { return plain_ || spacing_ > 0.055 * form_.scale(); }

  // Weighs the panel, and lays it on the body.
  void Add(Panel panel);

  // Those added since the last call.
  std::vector<Panel> TakePanels() { return std::exchange(panels_, {}); }

 private:
  const Form& form_;
  Layers under_;
  double spacing_;
  bool plain_;
  std::vector<Panel> panels_;
};

}  // namespace vix::garment
