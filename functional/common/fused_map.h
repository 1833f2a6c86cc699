// Runs an elementwise kernel that is not an op of its own, such as a fused gradient. Autograd does
// not record it.
#ifndef FUNCTIONAL_COMMON_FUSED_MAP_H_
#define FUNCTIONAL_COMMON_FUSED_MAP_H_

#include <array>

#include "functional/types/signature_types.h"
#include "oneflow/user/kernels/elementwise/registry.h"

namespace oneflow::functional {

// The operands are broadcast together, and may be global. The result has the dtype of the first,
// which is a real floating-point tensor. `name` must have static lifetime.
Maybe<Tensor> FusedMap(const char* name, const kernels::MapOp& op, absl::Span<Operand> operands);

template <typename... Operands>
Maybe<Tensor> FusedMapOf(const char* name, const kernels::MapOp& op, const Operands&... operands) {
  std::array<Operand, sizeof...(Operands)> held = {operands...};
  return FusedMap(name, op, absl::MakeSpan(held));
}

// Runs the struct kernels::ops::Name.
#define OF_FUSED_MAP(Name, ...) \
  ::oneflow::functional::FusedMapOf(#Name, ::oneflow::kernels::map::k##Name, __VA_ARGS__)

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_COMMON_FUSED_MAP_H_
