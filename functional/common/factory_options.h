// Implements `placement=`, `sbp=`, `requires_grad=` and `pin_memory=` for every factory op.
#ifndef FUNCTIONAL_COMMON_FACTORY_OPTIONS_H_
#define FUNCTIONAL_COMMON_FACTORY_OPTIONS_H_

#include <optional>

#include "absl/functional/function_ref.h"
#include "functional/types/signature_types.h"
#include "oneflow/core/global/lineage.h"

namespace oneflow::functional {

// Holds references to the functor's arguments, so that Create can rewrite them to describe this
// rank's shard of a global result.
struct FactoryOptions {
  std::optional<Placement> placement;
  std::optional<Sbp> sbp;
  bool requires_grad;
  std::optional<Device>& device;
  // The tensor that an op such as zeros_like imitates. If `size` is null, it also gives the shape.
  Tensor* model = nullptr;
  Shape* size = nullptr;
  // Whether all elements are equal, so that each rank can create only its own shard. Otherwise each
  // rank creates the whole tensor, and the values of the placement's first rank are used.
  bool is_constant = false;
  bool pin_memory = false;
  // The op and its arguments, which determine a global result. If it is absent, the elements do.
  std::optional<global::Fingerprint> arguments = std::nullopt;
  // It is set if each element is a draw that depends only on its index and on this generator. Each
  // rank can then create only its own shard too, from the generator of the placement's first rank.
  const std::optional<Generator>* draws_from = nullptr;
};

Maybe<Tensor> Create(const FactoryOptions& creation, absl::FunctionRef<Maybe<Tensor>()> functor);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_COMMON_FACTORY_OPTIONS_H_
