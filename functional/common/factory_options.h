// What `placement=`, `sbp=`, `requires_grad=` and `pin_memory=` do, for every op that makes a
// tensor.
#ifndef FUNCTIONAL_COMMON_FACTORY_OPTIONS_H_
#define FUNCTIONAL_COMMON_FACTORY_OPTIONS_H_

#include <optional>

#include "absl/functional/function_ref.h"
#include "functional/types/signature_types.h"

namespace oneflow::functional {

// It refers to the functor's arguments, and rewrites them for a global result.
struct FactoryOptions {
  std::optional<Placement> placement;
  std::optional<Sbp> sbp;
  bool requires_grad;
  std::optional<Device>& device;
  Tensor* model = nullptr;  // What the result takes after. With no `size`, that includes its shape.
  Shape* size = nullptr;
  // If every element is the same, each rank makes only its piece. Otherwise each makes the whole,
  // and the values are those of the placement's first rank.
  bool is_constant = false;
  bool pin_memory = false;
};

Maybe<Tensor> Create(const FactoryOptions& creation, absl::FunctionRef<Maybe<Tensor>()> functor);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_COMMON_FACTORY_OPTIONS_H_
