#include "functional/common/fused_map.h"

#include "functional/common/elementwise.h"
#include "functional/global/rules.h"

namespace oneflow::functional {

Maybe<Tensor> FusedMap(const char* name, const kernels::MapOp& op, absl::Span<Operand> operands) {
  const auto run = [&] {
    absl::InlinedVector<const Operand*, kernels::kMaxMapOperands> pointers;
    for (const Operand& operand : operands) pointers.push_back(&operand);
    MapTypes types = MapTypes::Of(operands[0].dtype());
    for (const Operand& operand : operands) {
      if (operand.number() != nullptr && !operand.number()->Fits(types.compute))
        types.compute = DType::kFloat64;
    }
    return Map(op, types, pointers);
  };
  if (!AnyIsGlobal(operands)) return run();
  global::Plan plan(name);
  for (Operand& operand : operands) plan.Add(operand);
  JUST(plan.Check());
  global::rules::Elementwise(plan);
  return plan.Run(run);
}

}  // namespace oneflow::functional
