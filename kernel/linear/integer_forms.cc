#include "kernel/linear/integer_forms.h"

#include <algorithm>
#include <numeric>

namespace vix {

Form Sum(const Form& a, const Form& b, int64_t times) {
  Form sum;
  sum.reserve(a.size() + b.size());
  const auto* next = a.begin();
  for (const Term& term : b) {
    while (next != a.end() && next->variable < term.variable) sum.push_back(*next++);
    int64_t coefficient = times * term.coefficient;
    if (next != a.end() && next->variable == term.variable) coefficient += next++->coefficient;
    if (coefficient != 0) sum.push_back({term.variable, coefficient});
  }
  sum.insert(sum.end(), next, a.end());
  return sum;
}

Form IntegerEliminator::Substitute(const Form& form) const {
  Form result;
  for (const Term& term : form) {
    if (!replacement_[term.variable]) result.push_back(term);
  }
  for (const Term& term : form) {
    if (const auto& replacement = replacement_[term.variable]) result = Sum(result, *replacement, term.coefficient);
  }
  return result;
}

// Rewrites a replacement that names variables eliminated since. Chains of these are as long as a curve, so the walk
// keeps its own stack.
void IntegerEliminator::Refresh(int variable) {
  const auto eliminated = [&](const Term& term) { return replacement_[term.variable].has_value(); };
  const auto stale = [&](int v) { return replacement_[v] && std::ranges::any_of(*replacement_[v], eliminated); };
  absl::InlinedVector<int, 16> stack{variable};
  while (!stack.empty()) {
    const int top = stack.back();
    const size_t depth = stack.size();
    if (auto& replacement = replacement_[top]; replacement && stale(top)) {
      for (const Term& term : *replacement) {
        if (stale(term.variable)) stack.push_back(term.variable);
      }
      if (stack.size() > depth) continue;
      replacement = Substitute(*replacement);
    }
    stack.pop_back();
  }
}

Form IntegerEliminator::Reduce(const Form& form) {
  for (const Term& term : form) Refresh(term.variable);
  return Substitute(form);
}

void IntegerEliminator::Require(const Form& form) {
  for (Form rest = Reduce(form); !rest.empty(); rest = Reduce(rest)) {
    int64_t divisor = 0;
    Term pivot = rest[0];
    for (const Term& term : rest) {
      divisor = std::gcd(divisor, term.coefficient);
      if (std::abs(term.coefficient) <= std::abs(pivot.coefficient)) pivot = term;
    }
    Form replacement;
    for (const Term& term : rest) {
      const int64_t quotient = term.coefficient / pivot.coefficient;
      if (term.variable != pivot.variable && quotient != 0) replacement.push_back({term.variable, -quotient});
    }
    // A pivot that does not divide the others leaves their remainders, as in Euclid's algorithm.
    if (std::abs(pivot.coefficient) != divisor) {
      replacement.push_back({variables(), 1});
      replacement_.emplace_back();
    }
    replacement_[pivot.variable] = std::move(replacement);
  }
}

}  // namespace vix
