// The CUDA implementation of ForEachRow (rows.h). Include it in a .cu file. A "team" of threads,
// one warp or a whole block, works on each row.
// This header is public: see docs/reference/cpp-api.md.
#ifndef ONEFLOW_USER_KERNELS_ITERATION_ROWS_CUH_
#define ONEFLOW_USER_KERNELS_ITERATION_ROWS_CUH_

#include "oneflow/core/common/integer_math.h"
#include "oneflow/core/device/cuda/kernel.cuh"
#include "oneflow/user/kernels/iteration/convert.cuh"
#include "oneflow/user/kernels/iteration/rows.h"

namespace oneflow::kernels {

namespace detail {

inline constexpr int kWarpsPerBlock = cuda::kBlockSize / cuda::kWarpSize;
// A longer row gets a block.
inline constexpr int64_t kMaxWarpRowLength = 1024;

template <typename T>
class CudaRow : public RowReductions<CudaRow<T>> {
 public:
  struct Elements {
    __device__ __forceinline__ T operator[](int64_t i) const {
      const std::byte* const address = data + i * stride;
      if constexpr (sizeof(T) == 4) {
        if (dtype == DType::kFloat16)
          return ElementCast<T>(*reinterpret_cast<const Float16*>(address));
        if (dtype == DType::kBFloat16)
          return ElementCast<T>(*reinterpret_cast<const BFloat16*>(address));
      }
      return LoadAs<T>(address, dtype);
    }
    template <typename Value>
    __device__ __forceinline__ void Store(int64_t i, Value value) const {
      StoreAs(static_cast<T>(value), data + i * stride, dtype);
    }

    std::byte* data;
    int64_t stride;
    DType dtype;
  };

  // `of_warps` is shared memory, with a number for each warp of the block.
  __device__ __forceinline__ CudaRow(const RowPlan& plan, int team, int64_t group, int64_t index,
                                     double* of_warps)
      : plan_(plan),
        team_(team),
        member_(static_cast<int>(threadIdx.x) & (team - 1)),
        group_(group),
        index_(index),
        of_warps_(of_warps) {}

  __device__ __forceinline__ int64_t index() const { return index_; }
  __device__ __forceinline__ int64_t length() const { return plan_.length; }
  __device__ __forceinline__ Elements input(int k) const { return RowOf(plan_.inputs[k]); }
  __device__ __forceinline__ Elements output(int k) const { return RowOf(plan_.outputs[k]); }
  // A thread has the same columns in every row, so it needs no atomics.
  __device__ __forceinline__ ColumnSum column_sum(int k) const {
    return {plan_.ColumnSums(k, group_)};
  }

  template <typename Value>
  __device__ __forceinline__ void Set(Value* address, Value value) const {
    if (member_ == 0) *address = value;
  }

  template <typename Visit>
  __device__ __forceinline__ void Each(const Visit& visit) const {
    OF_DO_NOT_UNROLL
    for (int64_t i = member_; i < plan_.length; i += team_) visit(i);
  }

  template <typename V, typename Terms, typename Merge>
  __device__ __forceinline__ auto Reduce(V identity, const Terms& terms, const Merge& merge) const {
    constexpr size_t kCount = std::tuple_size_v<decltype(terms(0))>;
    std::array<V, kCount> totals;
    OF_UNROLL
    for (size_t k = 0; k < kCount; ++k) totals[k] = identity;
    Each([&](int64_t i) {
      const auto values = terms(i);
      OF_UNROLL
      for (size_t k = 0; k < kCount; ++k) totals[k] = merge(totals[k], values[k]);
    });
    OF_UNROLL
    for (size_t k = 0; k < kCount; ++k) totals[k] = MergeTeam(totals[k], merge);
    return totals;
  }

 private:
  __device__ __forceinline__ Elements RowOf(const RowOperand& operand) const {
    return {operand.data + index_ * operand.row_stride, operand.stride, operand.dtype};
  }

  template <typename V, typename Merge>
  __device__ __forceinline__ V MergeTeam(V value, const Merge& merge) const {
    OF_UNROLL
    for (int distance = 1; distance < cuda::kWarpSize; distance *= 2)
      value = merge(value, cuda::ShuffleXor(value, distance));
    if (team_ == cuda::kWarpSize) return value;
    __syncthreads();  // Every thread has read the previous merge.
    if (member_ % cuda::kWarpSize == 0) of_warps_[member_ / cuda::kWarpSize] = value;
    __syncthreads();
    value = static_cast<V>(of_warps_[0]);
    for (int warp = 1; warp < kWarpsPerBlock; ++warp)
      value = merge(value, static_cast<V>(of_warps_[warp]));
    return value;
  }

  const RowPlan& plan_;
  int team_;
  int member_;
  int64_t group_;
  int64_t index_;
  double* of_warps_;
};

template <typename Body>
__global__ void __launch_bounds__(cuda::kBlockSize, 1)
    RowsKernel(const __grid_constant__ Body body, const __grid_constant__ RowPlan plan, int team) {
  __shared__ double of_warps[kWarpsPerBlock];
  for (int64_t group = cuda::GridThreadIndex() / team; group < plan.groups;
       group += cuda::GridThreadCount() / team) {
    const int64_t first = group * plan.rows_per_group;
    for (int64_t row = first; row < first + plan.rows_per_group && row < plan.rows; ++row)
      body(CudaRow<typename Body::Element>(plan, team, group, row, of_warps));
  }
}

}  // namespace detail

template <typename Body>
Maybe<void> ForEachRowOnCuda(int device, const detail::RowPlan& plan, const Body& body) {
  const int team = plan.length <= detail::kMaxWarpRowLength ? cuda::kWarpSize : cuda::kBlockSize;
  return cuda::Launch(device, detail::RowsKernel<Body>,
                      CeilDiv(plan.groups, cuda::kBlockSize / team), body, plan, team);
}

// Instantiates ForEachRowOnCuda for a body type. Use it in namespace oneflow::kernels.
#define OF_INSTANTIATE_ROWS_ON_CUDA(...) \
  template Maybe<void> ForEachRowOnCuda(int, const detail::RowPlan&, const __VA_ARGS__&)

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_ITERATION_ROWS_CUH_
