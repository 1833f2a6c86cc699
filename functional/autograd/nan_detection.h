// The check behind detect_nans, for an op's forward call and for its gradient.
#ifndef FUNCTIONAL_AUTOGRAD_NAN_DETECTION_H_
#define FUNCTIONAL_AUTOGRAD_NAN_DETECTION_H_

#include "functional/types/signature_types.h"

namespace oneflow::autograd {

struct LabeledOperand {
  std::string label;
  Operand value;
};

// Fails with FloatingPointError if one of `results` has a NaN and none of `inputs` does. If the
// thread detects infinities, it also fails if a result has one and all the inputs are finite. The
// message starts with `subject`, and gives the element and the inputs' values there.
Maybe<void> CheckMadeNoNan(std::string_view subject, absl::Span<const LabeledOperand> inputs,
                           TensorSpan results);

}  // namespace oneflow::autograd

#endif  // FUNCTIONAL_AUTOGRAD_NAN_DETECTION_H_
