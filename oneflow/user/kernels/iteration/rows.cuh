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

inline constexpr int kMaxRowTeam = 512;
// With fewer, merging the threads' sums weighs more. With more, too few rows' loads are in flight.
inline constexpr int64_t kRowElementsPerThread = 16;

// The elements of one row of any dtype.
template <typename T>
struct ConvertedElements {
  __device__ __forceinline__ T operator[](int64_t i) const {
    return LoadAs<T>(data + i * stride, dtype);
  }
  template <typename Value>
  __device__ __forceinline__ void Store(int64_t i, Value value) const {
    StoreAs(static_cast<T>(value), data + i * stride, dtype);
  }

  std::byte* data;
  int64_t stride;
  DType dtype;
};

// The same for float32, float16 and bfloat16. Without a call or a jump, the compiler can start the
// loads of several elements at once, even across stores if nothing writes to the row.
struct NarrowElements {
  __device__ __forceinline__ float operator[](int64_t i) const {
    const auto load = [this, address = At(i)]<typename Bits>(Bits) {
      return is_read_only ? __ldg(reinterpret_cast<const Bits*>(address))
                          : *reinterpret_cast<const Bits*>(address);
    };
    const unsigned bits = dtype == DType::kFloat32 ? load(0U) : load(uint16_t{0});
    const float half = ElementCast<float>(std::bit_cast<Float16>(static_cast<uint16_t>(bits)));
    const float other = std::bit_cast<float>(bits << (dtype == DType::kBFloat16 ? 16 : 0));
    return dtype == DType::kFloat16 ? half : other;
  }
  template <typename Value>
  __device__ __forceinline__ void Store(int64_t i, Value value) const {
    const auto number = static_cast<float>(value);
    const auto half = std::bit_cast<uint16_t>(ElementCast<Float16>(number));
    const auto brain = std::bit_cast<uint16_t>(ElementCast<BFloat16>(number));
    if (dtype == DType::kFloat32) {
      *reinterpret_cast<float*>(At(i)) = number;
    } else {
      *reinterpret_cast<uint16_t*>(At(i)) = dtype == DType::kFloat16 ? half : brain;
    }
  }
  __device__ __forceinline__ std::byte* At(int64_t i) const {
    return data + int64_t{static_cast<int>(i)} * static_cast<int>(stride);
  }

  std::byte* data;
  int64_t stride;
  DType dtype;
  bool is_read_only = false;  // A constant, once the body is inlined.
};

// Whether NarrowElements can access every operand.
inline bool HasNarrowRows(const RowPlan& plan) {
  const auto is_narrow = [](const RowOperand& operand) {
    return IsFloat(operand.dtype) && SizeOf(operand.dtype) <= 4 &&
           std::in_range<int>(operand.stride);
  };
  const auto is_read = [&](const RowOperand& output) {
    return output.data != nullptr &&
           std::ranges::count(plan.inputs, output.data, &RowOperand::data) > 0;
  };
  return plan.length <= std::numeric_limits<int>::max() / 2 &&
         std::ranges::all_of(plan.inputs, is_narrow) &&
         std::ranges::all_of(plan.outputs, is_narrow) &&
         std::ranges::none_of(plan.outputs, is_read);
}

template <typename T, bool kIsNarrow>
class CudaRow : public RowReductions<CudaRow<T, kIsNarrow>> {
 public:
  using Elements = std::conditional_t<kIsNarrow, NarrowElements, ConvertedElements<T>>;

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
  __device__ __forceinline__ Elements input(int k) const { return RowOf<true>(plan_.inputs[k]); }
  __device__ __forceinline__ Elements output(int k) const { return RowOf<false>(plan_.outputs[k]); }
  // A thread has the same columns in every row, so it needs no atomics.
  __device__ __forceinline__ ColumnSum column_sum(int k) const {
    return {plan_.ColumnSums(k, group_)};
  }

  // Asks for the whole row at once, so that the body's first pass does not wait for each element.
  __device__ __forceinline__ void PrefetchInputs() const {
    OF_DO_NOT_UNROLL
    for (const RowOperand& operand : plan_.inputs) {
      if (operand.row_stride == 0 || operand.stride > cuda::kSectorBytes) continue;
      const std::byte* const row = operand.data + index_ * operand.row_stride;
      OF_DO_NOT_UNROLL
      for (int64_t at = member_ * cuda::kSectorBytes; at < plan_.length * operand.stride;
           at += team_ * cuda::kSectorBytes)
        cuda::Prefetch(row + at);
    }
  }

  template <typename Value>
  __device__ __forceinline__ void Set(Value* address, Value value) const {
    if (member_ == 0) *address = value;
  }

  template <typename Visit>
  __device__ __forceinline__ void Each(const Visit& visit) const {
    std::conditional_t<kIsNarrow, int, int64_t> i = member_;
    const auto length = static_cast<decltype(i)>(plan_.length);
    if constexpr (kIsNarrow) {
      constexpr int kAtOnce = 4;
      OF_DO_NOT_UNROLL
      for (; i + (kAtOnce - 1) * team_ < length; i += kAtOnce * team_) {
        OF_UNROLL
        for (int j = 0; j < kAtOnce; ++j) visit(int64_t{i + j * team_});
      }
    }
    OF_DO_NOT_UNROLL
    for (; i < length; i += team_) visit(int64_t{i});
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
  template <bool kIsInput>
  __device__ __forceinline__ Elements RowOf(const RowOperand& operand) const {
    Elements row{operand.data + index_ * operand.row_stride, operand.stride, operand.dtype};
    if constexpr (kIsNarrow) row.is_read_only = kIsInput;
    return row;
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
    for (int warp = 1; warp < team_ / cuda::kWarpSize; ++warp)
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

template <typename Body, bool kIsNarrow>
__global__ void __launch_bounds__(kMaxRowTeam, 1)
    RowsKernel(const __grid_constant__ Body body, const __grid_constant__ RowPlan plan, int team) {
  __shared__ double of_warps[kMaxRowTeam / cuda::kWarpSize];
  const int64_t teams = blockDim.x / team;
  for (int64_t group = blockIdx.x * teams + threadIdx.x / team; group < plan.groups;
       group += gridDim.x * teams) {
    const int64_t first = group * plan.rows_per_group;
    for (int64_t row = first; row < first + plan.rows_per_group && row < plan.rows; ++row) {
      const CudaRow<typename Body::Element, kIsNarrow> own(plan, team, group, row, of_warps);
      own.PrefetchInputs();
      body(own);
    }
  }
}

}  // namespace detail

template <typename Body>
Maybe<void> ForEachRowOnCuda(int device, const detail::RowPlan& plan, const Body& body) {
  const auto team = static_cast<int>(
      std::clamp<int64_t>(CeilPowerOfTwo(CeilDiv(plan.length, detail::kRowElementsPerThread)),
                          cuda::kWarpSize, detail::kMaxRowTeam));
  const int threads = team > cuda::kWarpSize ? team : cuda::kBlockSize / 2;
  auto kernel = detail::RowsKernel<Body, false>;
  if constexpr (std::same_as<typename Body::Element, float>) {
    if (detail::HasNarrowRows(plan)) kernel = detail::RowsKernel<Body, true>;
  }
  return cuda::Launch(device, kernel,
                      cuda::LaunchShape{CeilDiv(plan.groups, threads / team), threads}, body, plan,
                      team);
}

// Instantiates ForEachRowOnCuda for a body type. Use it in namespace oneflow::kernels.
#define OF_INSTANTIATE_ROWS_ON_CUDA(...) \
  template Maybe<void> ForEachRowOnCuda(int, const detail::RowPlan&, const __VA_ARGS__&)

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_ITERATION_ROWS_CUH_
