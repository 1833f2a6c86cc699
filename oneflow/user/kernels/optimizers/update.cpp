#include "oneflow/user/kernels/optimizers/update.h"

#include "oneflow/core/common/config.h"
#include "oneflow/core/device/cpu/thread_pool.h"
#include "oneflow/user/kernels/copy/copy.h"
#include "oneflow/user/kernels/simd/vectorized.h"

namespace oneflow::kernels {
namespace {

// 16-bit floats are converted in blocks of this many, which stay in the first cache.
constexpr int64_t kUpdateBlock = 1024;

template <typename T>
using UpdateArrays = std::array<T*, 2 + kMaxOptimizerStates>;

template <typename T>
void UpdateDense(const UpdateRule<T>& rule, int states, const UpdateArrays<T>& arrays,
                 int64_t count) {
  RunVectorized([&] {
    detail::VisitUpdateForm(rule.kind, states, [&]<typename Form>(Form /*form*/) {
      // Copies, which no store in the loop can change.
      const UpdateRule<T> own = rule;
      const UpdateArrays<T> data = arrays;
#pragma GCC ivdep
      for (int64_t i = 0; i < count; ++i) {
        std::array<T, kMaxOptimizerStates> state{};
        OF_UNROLL
        for (int k = 0; k < Form::kStates; ++k) state[k] = data[2 + k][i];
        own.template Apply<Form::kKind, Form::kStates>(data[0][i], data[1][i], state);
        OF_UNROLL
        for (int k = 0; k < Form::kStates; ++k) data[2 + k][i] = state[k];
      }
    });
  });
}

template <typename T>
void UpdateRange(const UpdateRule<T>& rule, const detail::UpdateOperands& operands, int64_t begin,
                 int64_t end) {
  const int used = 2 + operands.states;
  const auto at = [&](int k, int64_t i) { return operands.data[k] + i * SizeOf(operands.dtype); };
  UpdateArrays<T> arrays{};
  if (operands.dtype == kDTypeOf<T>) {
    for (int k = 0; k < used; ++k) arrays[k] = reinterpret_cast<T*>(at(k, begin));
    return UpdateDense(rule, operands.states, arrays, end - begin);
  }
  const CastRun widen = FindCastRun(operands.dtype, kDTypeOf<T>);
  const CastRun narrow = FindCastRun(kDTypeOf<T>, operands.dtype);
  T blocks[2 + kMaxOptimizerStates][kUpdateBlock];
  for (int64_t first = begin; first < end; first += kUpdateBlock) {
    const int64_t count = std::min(kUpdateBlock, end - first);
    for (int k = 0; k < used; ++k) widen(at(k, first), arrays[k] = blocks[k], count);
    UpdateDense(rule, operands.states, arrays, count);
    for (int k = 0; k < used; ++k) {
      if (k != 1) narrow(blocks[k], at(k, first), count);
    }
  }
}

template <typename T>
Maybe<void> UpdateOn(Device device, const UpdateRule<T>& rule,
                     const detail::UpdateOperands& operands) {
  if constexpr (kWithCuda) {
    if (device.is_cuda()) return detail::UpdateOnCuda(device.index(), rule, operands);
  }
  cpu::ParallelForRanges(
      operands.count, (3 + 2 * operands.states) * sizeof(T),
      [&](int64_t begin, int64_t end) { UpdateRange(rule, operands, begin, end); });
  return Ok();
}

}  // namespace

Maybe<void> Update(const UpdateRule<double>& rule, absl::Span<const Tensor> tensors) {
  const Tensor& param = tensors[0];
  if (param.numel() == 0) return Ok();
  detail::UpdateOperands operands{
      {}, static_cast<int>(tensors.size()) - 2, param.dtype(), param.numel()};
  for (size_t k = 0; k < tensors.size(); ++k) operands.data[k] = tensors[k].data();
  return param.dtype() == DType::kFloat64 ? UpdateOn(param.device(), rule, operands)
                                          : UpdateOn(param.device(), rule.As<float>(), operands);
}

}  // namespace oneflow::kernels
