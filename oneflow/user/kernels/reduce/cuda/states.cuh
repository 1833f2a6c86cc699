// What the CUDA kernels do with packs and states.

#ifndef ONEFLOW_USER_KERNELS_REDUCE_CUDA_STATES_CUH_
#define ONEFLOW_USER_KERNELS_REDUCE_CUDA_STATES_CUH_

#include "oneflow/core/device/cuda/kernel.cuh"
#include "oneflow/user/kernels/copy/convert.cuh"
#include "oneflow/user/kernels/reduce/cuda/grid.h"
#include "oneflow/user/kernels/reduce/reducers/reducer-inl.h"

namespace oneflow::kernels::one_lane {

// The packs that a thread has in flight. Elements past a pack's length mean nothing. kWhole
// is ReduceGrid::is_whole.
template <typename T, int kLength, bool kWhole>
struct Packs {
  using Pack = cuda::Pack<T, kLength>;

  // Each way of loading is one run of instructions, so that no load waits for the one before.
  // Alignment picks only the way, and so cannot change a result.
  __device__ __forceinline__ void Load(const ReduceGrid& grid) {
    bool is_whole = grid.is_packed;
    OF_UNROLL
    for (int j = 0; j < kLoadsInFlight; ++j) {
      is_whole =
          is_whole && (lengths[j] == 0 || (lengths[j] == kLength && Pack::IsAligned(addresses[j])));
    }
    if (kWhole || is_whole) {
      OF_UNROLL
      for (int j = 0; j < kLoadsInFlight; ++j)
        packs[j] = Pack::Load(lengths[j] == 0 ? addresses[0] : addresses[j]);
    } else if (grid.input_dtype == kDTypeOf<T>) {
      OF_UNROLL
      for (int j = 0; j < kLoadsInFlight; ++j) {
        OF_UNROLL
        for (int i = 0; i < kLength; ++i) {
          packs[j].elements[i] =
              i < lengths[j] ? *reinterpret_cast<const T*>(addresses[j] + i * grid.inner.strides[0])
                             : T{};
        }
      }
    } else {
      OF_UNROLL
      for (int j = 0; j < kLoadsInFlight; ++j) {
        packs[j] =
            LoadConverting(addresses[j], grid.inner.strides[0], lengths[j], grid.input_dtype);
      }
    }
  }

  static __device__ __attribute__((noinline)) Pack LoadConverting(const std::byte* address,
                                                                  int64_t stride, int length,
                                                                  DType dtype) {
    Pack pack{};
    OF_UNROLL
    for (int i = 0; i < kLength; ++i) {
      if (i < length) pack.elements[i] = detail::LoadConverting<T>(address + i * stride, dtype);
    }
    return pack;
  }

  // The first pack is never empty.
  int lengths[kLoadsInFlight] = {};
  const std::byte* addresses[kLoadsInFlight] = {};
  int64_t positions[kLoadsInFlight] = {};
  Pack packs[kLoadsInFlight];
};

// How many elements the pack with number `index` has, in the series of all rows' packs.
template <int kLength, bool kWhole>
__device__ __forceinline__ int PackLength(const ReduceGrid& grid, int64_t index) {
  if constexpr (kWhole) return kLength;
  const int last = static_cast<int>(grid.inner.size % kLength);
  return last != 0 && index % grid.packs == grid.packs - 1 ? last : kLength;
}

// The chain's element at offset i has the position first + i * step.
template <typename R>
__device__ __forceinline__ State<R> Widen(const Chain<R>& chain, int64_t first, int64_t step) {
  using Wide = typename R::Wide;
  State<R> state;
  OF_UNROLL
  for (int k = 0; k < R::kParts; ++k) state[k] = static_cast<Wide>(chain[k]);
  if constexpr (R::kPositional) {
    Wide& position = state[R::kParts - 1];
    position = static_cast<Wide>(first) + position * static_cast<Wide>(step);
  }
  return state;
}

// Merges the states of `team` threads that lie `spacing` apart, where team * spacing is a power of
// two up to the block's size. The first of them gets the result. The whole block must call.
template <typename R>
__device__ __forceinline__ State<R> MergeTeam(const R& reducer, State<R> state, int team,
                                              int spacing) {
  const int span = team * spacing;
  for (int distance = spacing; distance < span && distance < cuda::kWarpSize; distance *= 2) {
    state = reducer.Merge(state, cuda::ShuffleXor(state, distance));
  }
  if (team == 1 || span <= cuda::kWarpSize) return state;

  __shared__ State<R> shared[cuda::kBlockSize];
  const int thread = static_cast<int>(threadIdx.x);
  const int step = spacing > cuda::kWarpSize ? spacing : cuda::kWarpSize;
  __syncthreads();  // The last call's readers are done.
  shared[thread] = state;
  __syncthreads();
  if ((thread & (span - 1)) < spacing) {
    for (int distance = step; distance < span; distance += step)
      state = reducer.Merge(state, shared[thread + distance]);
  }
  return state;
}

// `offset` is in elements of the outputs.
template <typename R>
__device__ __forceinline__ void StoreResults(const R& reducer,
                                             const std::array<ReduceOutput, 2>& outputs,
                                             State<R> state, int64_t offset) {
  if constexpr (Settles<R>) state = reducer.Settle(state);
  if (outputs[0].data != nullptr) {
    StoreAs(reducer.Finish(state), outputs[0].data + offset * outputs[0].element_size,
            outputs[0].dtype);
  }
  if constexpr (HasSecondResult<R>) {
    if (outputs[1].data != nullptr) {
      StoreAs(reducer.FinishSecond(state), outputs[1].data + offset * outputs[1].element_size,
              outputs[1].dtype);
    }
  }
}

template <typename R>
__device__ __forceinline__ void StoreSegment(const R& reducer, const ReduceGrid& grid,
                                             const State<R>& state, int64_t offset,
                                             int64_t segment) {
  if (grid.partials == nullptr) {
    StoreResults(reducer, grid.outputs, state, offset);
  } else {
    static_cast<State<R>*>(grid.partials)[(grid.first_result + offset) * grid.segments + segment] =
        state;
  }
}

}  // namespace oneflow::kernels::one_lane

#endif  // ONEFLOW_USER_KERNELS_REDUCE_CUDA_STATES_CUH_
