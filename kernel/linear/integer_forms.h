// Linear forms with integer coefficients, and the integer solutions of equations between them.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "absl/container/inlined_vector.h"

namespace vix {

struct Term {
  int variable;
  int64_t coefficient;

  friend auto operator<=>(const Term&, const Term&) = default;
};

// Terms in order of variable, none zero.
using Form = absl::InlinedVector<Term, 2>;

// a + times * b.
Form Sum(const Form& a, const Form& b, int64_t times = 1);

inline double Evaluate(const Form& form, std::span<const double> values) {
  double sum = 0;
  for (const Term& term : form) sum += static_cast<double>(term.coefficient) * values[term.variable];
  return sum;
}

// Eliminates one variable for each equation, by steps that neither lose nor add an integer solution.
class IntegerEliminator {
 public:
  explicit IntegerEliminator(int variables) : replacement_(variables) {}

  // Requires `form` to be zero. Later variables are eliminated first.
  void Require(const Form& form);
  // `form` in terms of free variables, to which any integers may be given. Some may be new.
  Form Reduce(const Form& form);
  int variables() const { return static_cast<int>(replacement_.size()); }

 private:
  void Refresh(int variable);
  Form Substitute(const Form& form) const;

  std::vector<std::optional<Form>> replacement_;
};

}  // namespace vix
