// The two steps of einsum: reading the equation, and contracting the operands two at a time.
#ifndef FUNCTIONAL_COMMON_CONTRACTION_H_
#define FUNCTIONAL_COMMON_CONTRACTION_H_

#include <string_view>
#include <vector>

#include "functional/types/signature_types.h"

namespace oneflow::functional {

// A label for each dimension. The dimensions under `...` come first, and then the letters.
using DimLabels = PerDim<int>;

struct Equation {
  std::vector<DimLabels> operands;
  DimLabels result;
};

// Fails unless the equation fits the operands' numbers of dimensions.
Maybe<Equation> ParseEquation(std::string_view text, TensorSpan operands);

Maybe<Tensor> Contract(const Equation& equation, TensorSpan operands);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_COMMON_CONTRACTION_H_
