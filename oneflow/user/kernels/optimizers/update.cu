#include "oneflow/user/kernels/iteration/convert.cuh"
#include "oneflow/user/kernels/iteration/positions.cuh"
#include "oneflow/user/kernels/optimizers/update.h"

namespace oneflow::kernels::detail {
namespace {

template <typename T>
struct ApplyUpdateForm {
  template <typename Form>
  OF_HOST_DEVICE void operator()(Form /*form*/) const {
    rule.template Apply<Form::kKind, Form::kStates>(param, grad, state);
  }

  const UpdateRule<T>& rule;
  T& param;
  T grad;
  std::array<T, kMaxOptimizerStates>& state;
};

template <typename T>
struct UpdateElement {
  __device__ __forceinline__ void operator()(int64_t position, KernelContext /*context*/) const {
    const int64_t offset = position * element_size;
    T param = LoadAs<T>(operands.data[0] + offset, operands.dtype);
    const T grad = LoadAs<T>(operands.data[1] + offset, operands.dtype);
    std::array<T, kMaxOptimizerStates> state{};
    OF_UNROLL
    for (int k = 0; k < kMaxOptimizerStates; ++k) {
      if (k < operands.states) state[k] = LoadAs<T>(operands.data[2 + k] + offset, operands.dtype);
    }
    VisitUpdateForm(rule.kind, operands.states, ApplyUpdateForm<T>{rule, param, grad, state});
    StoreAs(param, operands.data[0] + offset, operands.dtype);
    OF_UNROLL
    for (int k = 0; k < kMaxOptimizerStates; ++k) {
      if (k < operands.states) StoreAs(state[k], operands.data[2 + k] + offset, operands.dtype);
    }
  }

  UpdateRule<T> rule;
  UpdateOperands operands;
  int64_t element_size;
};

}  // namespace

template <typename T>
Maybe<void> UpdateOnCuda(int device, const UpdateRule<T>& rule, const UpdateOperands& operands) {
  return ForEachPositionOnCuda(device, operands.count,
                               UpdateElement<T>{rule, operands, SizeOf(operands.dtype)}, {});
}

template Maybe<void> UpdateOnCuda(int, const UpdateRule<float>&, const UpdateOperands&);
template Maybe<void> UpdateOnCuda(int, const UpdateRule<double>&, const UpdateOperands&);

}  // namespace oneflow::kernels::detail
