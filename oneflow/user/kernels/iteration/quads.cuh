// A "quad" is four adjacent elements that one CUDA thread handles. It is loaded and stored with
// vector instructions where it is contiguous and aligned, and otherwise one element at a time.
#ifndef ONEFLOW_USER_KERNELS_ITERATION_QUADS_CUH_
#define ONEFLOW_USER_KERNELS_ITERATION_QUADS_CUH_

#include <algorithm>

#include "oneflow/core/device/cuda/kernel.cuh"
#include "oneflow/user/kernels/iteration/convert.cuh"

namespace oneflow::kernels::detail {

inline constexpr int kQuad = 4;

template <typename T>
struct Quad {
  T elements[kQuad];
};

// Where one operand's quad is in memory.
struct QuadPlace {
  std::byte* data;
  DType dtype;
  int64_t stride;
  int count;
};

// Vector loads and stores of a full quad that is contiguous, aligned and stored as S. For any other
// quad, Load and Store do nothing and return false.
template <typename S>
struct Packed {
  static constexpr int kPerPack = std::min<int>(kQuad, 16 / sizeof(S));
  using Pack = cuda::Pack<S, kPerPack>;

  __device__ __forceinline__ static bool Suits(const QuadPlace& place) {
    return place.dtype == kDTypeOf<S> && place.count == kQuad && place.stride == sizeof(S) &&
           Pack::IsAligned(place.data);
  }

  template <typename T>
  __device__ __forceinline__ static bool Load(const QuadPlace& place, Quad<T>& quad) {
    if (!Suits(place)) return false;
    OF_UNROLL
    for (int first = 0; first < kQuad; first += kPerPack) {
      const Pack pack = Pack::LoadWritable(place.data + first * sizeof(S));
      OF_UNROLL
      for (int i = 0; i < kPerPack; ++i)
        quad.elements[first + i] = ElementCast<T>(pack.elements[i]);
    }
    return true;
  }

  template <typename T>
  __device__ __forceinline__ static bool Store(const QuadPlace& place, const Quad<T>& quad) {
    if (!Suits(place)) return false;
    OF_UNROLL
    for (int first = 0; first < kQuad; first += kPerPack) {
      Pack pack;
      OF_UNROLL
      for (int i = 0; i < kPerPack; ++i)
        pack.elements[i] = ElementCast<S>(quad.elements[first + i]);
      pack.Store(place.data + first * sizeof(S));
    }
    return true;
  }
};

template <typename T>
__device__ __forceinline__ Quad<T> LoadQuad(const QuadPlace& place) {
  Quad<T> quad = {};
  if (Packed<T>::Load(place, quad)) return quad;
  if constexpr (std::same_as<T, float>) {
    if (Packed<Float16>::Load(place, quad) || Packed<BFloat16>::Load(place, quad)) return quad;
  }
  // With the test of the dtype outside the loop, all four loads are in flight at once.
  const auto load_each = [&](const auto& load) {
    OF_UNROLL
    for (int i = 0; i < kQuad; ++i) {
      if (i < place.count) quad.elements[i] = load(place.data + i * place.stride);
    }
  };
  if (place.dtype == kDTypeOf<T>) {
    load_each([](const void* address) { return *static_cast<const T*>(address); });
  } else {
    load_each([&](const void* address) { return LoadConverting<T>(address, place.dtype); });
  }
  return quad;
}

template <typename T>
__device__ __forceinline__ void StoreQuad(const QuadPlace& place, const Quad<T>& quad) {
  if (Packed<T>::Store(place, quad)) return;
  if constexpr (std::same_as<T, float>) {
    if (Packed<Float16>::Store(place, quad) || Packed<BFloat16>::Store(place, quad)) return;
  }
  OF_UNROLL
  for (int i = 0; i < kQuad; ++i) {
    if (i < place.count) StoreAs(quad.elements[i], place.data + i * place.stride, place.dtype);
  }
}

}  // namespace oneflow::kernels::detail

#endif  // ONEFLOW_USER_KERNELS_ITERATION_QUADS_CUH_
