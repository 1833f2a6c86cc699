// SIMD vectors of a reducer's chains and states (see reducers/reducer-inl.h), with their loads,
// stores and widening.

#if defined(ONEFLOW_USER_KERNELS_REDUCE_CPU_CHAINS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEFLOW_USER_KERNELS_REDUCE_CPU_CHAINS_INL_H_
#undef ONEFLOW_USER_KERNELS_REDUCE_CPU_CHAINS_INL_H_
#else
#define ONEFLOW_USER_KERNELS_REDUCE_CPU_CHAINS_INL_H_
#endif

#include <cstring>

#include "oneflow/core/device/cpu/allocator.h"
#include "oneflow/user/kernels/reduce/cpu/leaf_kernels.h"
#include "oneflow/user/kernels/reduce/reducers/reducer-inl.h"

HWY_BEFORE_NAMESPACE();
namespace oneflow::kernels::HWY_NAMESPACE {

// kLanes<T> chains or states, one in each SIMD lane.
template <typename R, typename T = typename R::Lane>
using Chains = Parts<Vector<T>, R::kParts>;

template <typename R, typename T>
HWY_INLINE Chains<R, T> Identities() {
  Chains<R, T> chains;
  OF_UNROLL
  for (int k = 0; k < R::kParts; ++k) chains[k] = Splat<Vector<T>>(R::template Identity<T>()[k]);
  return chains;
}

template <typename T>
HWY_INLINE T* PartOf(States states, int k) {
  return reinterpret_cast<T*>(states.data + k * states.part_stride);
}

template <typename R, typename T>
HWY_INLINE Chains<R, T> LoadChains(States from, int64_t index) {
  Chains<R, T> chains;
  OF_UNROLL
  for (int k = 0; k < R::kParts; ++k)
    chains[k] = hn::LoadU(hn::ScalableTag<T>(), PartOf<T>(from, k) + index);
  return chains;
}

template <typename V, int kParts>
HWY_INLINE void StoreChains(const Parts<V, kParts>& chains, States to, int64_t index) {
  OF_UNROLL
  for (int k = 0; k < kParts; ++k)
    hn::StoreU(chains[k], hn::DFromV<V>(), PartOf<LaneOf<V>>(to, k) + index);
}

// Widens the lower or upper half of `chains` to states. Requires Wide to be twice the size of Lane.
template <typename R, bool kUpper>
HWY_INLINE Chains<R, typename R::Wide> WidenHalf(const Chains<R>& chains) {
  const hn::Half<hn::ScalableTag<typename R::Lane>> half;
  Chains<R, typename R::Wide> states;
  OF_UNROLL
  for (int k = 0; k < R::kParts; ++k) {
    states[k] = Promote<typename R::Wide>(kUpper ? hn::UpperHalf(half, chains[k])
                                                 : hn::LowerHalf(half, chains[k]));
  }
  return states;
}

template <typename R>
HWY_INLINE void StoreWidened(const Chains<R>& chains, States to, int64_t index) {
  if constexpr (std::same_as<typename R::Lane, typename R::Wide>) {
    StoreChains(chains, to, index);
  } else {
    StoreChains(WidenHalf<R, false>(chains), to, index);
    StoreChains(WidenHalf<R, true>(chains), to, index + kLanes<typename R::Wide>);
  }
}

// A stack buffer with kBytes for each part.
template <int kParts, int64_t kBytes>
struct ChainBuffer {
  States states() { return {bytes[0], sizeof(bytes[0])}; }

  alignas(cpu::kCacheLine) std::byte bytes[kParts][kBytes + kSlackBytes];
};

// Loads a vector from a stream of loads, and prefetches for that stream if the leaf asks for it.
// That has been seen to help only with AVX-512.
template <typename R>
HWY_INLINE auto LoadInStream(const typename R::Input* from, const Leaf& leaf) {
  constexpr bool kLoadsWholeLines = kLanes<typename R::Lane> * sizeof(*from) >= cpu::kCacheLine;
  if constexpr (HWY_MAX_BYTES >= cpu::kCacheLine && (kLoadsWholeLines || R::kCost > 1)) {
    if (leaf.prefetches) Prefetch(from, kPrefetchBytes);
  }
  return LoadLanes<typename R::Lane>(from);
}

// The most input bytes in one load: complex elements fill two vectors.
inline constexpr int64_t kMaxLoadBytes = 2 * HWY_MAX_BYTES;

HWY_INLINE void CopyPadded(const void* from, int64_t size, std::byte (&to)[kMaxLoadBytes]) {
  std::memset(to, 0, kMaxLoadBytes);
  std::memcpy(to, from, size);
}

// Loads a vector of elements. Those at or beyond `limit` are not read, and come out as zeros.
template <typename R, typename Lane = typename R::Lane>
HWY_INLINE auto LoadBefore(const typename R::Input* from, const std::byte* limit) {
  alignas(16) std::byte copy[kMaxLoadBytes];
  const int64_t readable = limit - reinterpret_cast<const std::byte*>(from);
  if (HWY_UNLIKELY(readable < kLanes<Lane> * int64_t{sizeof(*from)})) {
    CopyPadded(from, readable, copy);
    from = reinterpret_cast<decltype(from)>(copy);
  }
  return LoadLanes<Lane>(from);
}

}  // namespace oneflow::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // ONEFLOW_USER_KERNELS_REDUCE_CPU_CHAINS_INL_H_
