// The CUDA kernel for the elementwise ops that packed_map.h accepts. A thread starts all the loads
// of several quads before it converts any of them, which keeps enough bytes in flight to saturate
// the memory even with narrow dtypes.
#ifndef ONEFLOW_USER_KERNELS_ELEMENTWISE_PACKED_MAP_CUH_
#define ONEFLOW_USER_KERNELS_ELEMENTWISE_PACKED_MAP_CUH_

#include "oneflow/core/common/integer_math.h"
#include "oneflow/user/kernels/elementwise/packed_map.h"
#include "oneflow/user/kernels/iteration/quads.cuh"

namespace oneflow::kernels::detail {

static_assert(PackedMapPlan::kQuadLength == kQuad);
inline constexpr int kPackedThreads = 128;

// Describes one input: operand number kIndex, read as T.
template <typename T, size_t kNumber>
struct MapInput {
  using Type = T;
  static constexpr size_t kIndex = kNumber;
};

template <typename Op, typename... Ts>
__device__ __forceinline__ auto ApplyToQuads(const Op& op, const Quad<Ts>&... inputs) {
  Quad<std::invoke_result_t<Op, Ts...>> results;
  OF_UNROLL
  for (int i = 0; i < kQuad; ++i) results.elements[i] = op(inputs.elements[i]...);
  return results;
}

// The offsets of one quad along the plan's axes.
struct QuadSteps {
  __device__ __forceinline__ std::byte* In(const PackedMapPlan& plan, size_t k) const {
    const PackedMapPlan::Operand& operand = plan.operands[k];
    std::byte* const address = operand.data + steps[0] * operand.strides[0];
    if (plan.axes == 1) return address;
    return address + (steps[1] * operand.strides[1] + steps[2] * operand.strides[2]);
  }

  int64_t steps[PackedMapPlan::kMaxAxes];
};

// One input's quads, as they are stored.
template <typename Input, int kQuads>
class LoadedQuads {
 public:
  using T = typename Input::Type;

  __device__ __forceinline__ LoadedQuads(const PackedMapPlan& plan, const QuadSteps (&at)[kQuads])
      : operand_(plan.operands[Input::kIndex]) {
    const std::byte* addresses[kQuads];
    OF_UNROLL
    for (int j = 0; j < kQuads; ++j) {
      addresses[j] = at[j].In(plan, Input::kIndex);
      words_[j][0] = operand_.number;
    }
    Load<uint4>(addresses) || Load<uint2>(addresses) || Load<unsigned>(addresses) ||
        Load<unsigned short>(addresses) || Load<unsigned char>(addresses);
  }

  // Returns the next quad. Moving the others down keeps every index constant.
  __device__ __forceinline__ Quad<T> Take() {
    Quad<T> quad = FirstFrom<T>();
    if constexpr (std::same_as<T, float>) {
      if (operand_.dtype == DType::kFloat16) quad = FirstFrom<Float16>();
      if (operand_.dtype == DType::kBFloat16) quad = FirstFrom<BFloat16>();
      if (operand_.dtype == DType::kBool) quad = FirstFrom<Bool>();
    }
    if (operand_.repeats) {
      OF_UNROLL
      for (int i = 1; i < kQuad; ++i) quad.elements[i] = quad.elements[0];
    }
    OF_UNROLL
    for (int j = 1; j < kQuads; ++j) memcpy(words_[j - 1], words_[j], sizeof(words_[j]));
    return quad;
  }

 private:
  template <typename Access>
  __device__ __forceinline__ bool Load(const std::byte* const (&addresses)[kQuads]) {
    if constexpr (sizeof(Access) <= sizeof(words_[0])) {
      if (operand_.access_bytes != sizeof(Access)) return false;
      OF_UNROLL
      for (int j = 0; j < kQuads; ++j) {
        const std::conditional_t<sizeof(Access) < 4, unsigned, Access> loaded =
            __ldca(reinterpret_cast<const Access*>(addresses[j]));
        memcpy(words_[j], &loaded, sizeof(loaded));
      }
      return true;
    }
    return false;
  }

  template <typename Stored>
  __device__ __forceinline__ Quad<T> FirstFrom() const {
    Stored stored[kQuad];
    memcpy(stored, words_[0], sizeof(stored));
    Quad<T> quad;
    OF_UNROLL
    for (int i = 0; i < kQuad; ++i) quad.elements[i] = ElementCast<T>(stored[i]);
    return quad;
  }

  const PackedMapPlan::Operand& operand_;
  unsigned words_[kQuads][kQuad * sizeof(T) / sizeof(unsigned)] = {};
};

template <typename Stored, typename T>
__device__ __forceinline__ void StorePackedAs(const Quad<T>& quad, std::byte* address) {
  cuda::Pack<Stored, kQuad> pack;
  OF_UNROLL
  for (int i = 0; i < kQuad; ++i) pack.elements[i] = ElementCast<Stored>(quad.elements[i]);
  pack.Store(address);
}

template <typename T>
__device__ __forceinline__ void StorePacked(const Quad<T>& quad, std::byte* address, DType dtype) {
  if constexpr (std::same_as<T, float>) {
    if (dtype == DType::kFloat16) return StorePackedAs<Float16>(quad, address);
    if (dtype == DType::kBFloat16) return StorePackedAs<BFloat16>(quad, address);
  }
  StorePackedAs<T>(quad, address);
}

template <typename... Inputs>
inline constexpr int kQuadsPerThread = (sizeof(typename Inputs::Type) + ...) <= 8 ? 4 : 2;

template <typename Op, typename... Inputs>
__global__ void __launch_bounds__(kPackedThreads, 4)
    PackedMapKernel(Op op, const __grid_constant__ PackedMapPlan plan, int64_t first_block,
                    FaultSink gate) {
  constexpr int kQuads = kQuadsPerThread<Inputs...>;
  if (gate.failed()) return;
  const int64_t first = (first_block + blockIdx.x) * (kPackedThreads * kQuads) + threadIdx.x;
  if (first >= plan.quads) return;
  const int64_t after = plan.quads - first;
  const auto left =
      static_cast<int>(after < kQuads * kPackedThreads ? after : kQuads * kPackedThreads);
  QuadSteps at[kQuads];
  std::byte* outputs[kQuads];
  OF_UNROLL
  for (int j = 0; j < kQuads; ++j) {
    // Past the end, a thread reads its first quad again.
    int64_t rest = first + (j * kPackedThreads < left ? j * kPackedThreads : 0);
    at[j] = {{rest, 0, 0}};
    if (plan.axes > 1) {
      at[j].steps[0] = plan.sizes[0].TakeRemainder(rest);
      at[j].steps[1] = plan.axes > 2 ? plan.sizes[1].TakeRemainder(rest) : rest;
      at[j].steps[2] = rest;
    }
    outputs[j] = at[j].In(plan, 0);
  }
  const auto compute = [&](LoadedQuads<Inputs, kQuads>... inputs) {
    // The loop is not unrolled, so that the kernel has the op's code only four times.
    OF_DO_NOT_UNROLL
    for (int done = 0; done < left; done += kPackedThreads) {
      StorePacked(ApplyToQuads(op, inputs.Take()...), outputs[0], plan.operands[0].dtype);
      OF_UNROLL
      for (int j = 1; j < kQuads; ++j) outputs[j - 1] = outputs[j];
    }
  };
  compute(LoadedQuads<Inputs, kQuads>(plan, at)...);
}

template <typename Op, typename... Inputs>
Maybe<void> LaunchPackedMap(int device, const Op& op, const PackedMapPlan& plan, FaultSink gate) {
  const int64_t blocks = CeilDiv(plan.quads, kPackedThreads * kQuadsPerThread<Inputs...>);
  for (int64_t first = 0; first < blocks; first += cuda::kMaxBlocks) {
    JUST(cuda::Launch(device, PackedMapKernel<Op, Inputs...>,
                      cuda::LaunchShape{blocks - first, kPackedThreads}, op, plan, first, gate));
  }
  return Ok();
}

}  // namespace oneflow::kernels::detail

#endif  // ONEFLOW_USER_KERNELS_ELEMENTWISE_PACKED_MAP_CUH_
