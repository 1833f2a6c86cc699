// Builds an elementwise op's CPU loops (MapLoop) for one SIMD target. Most are plain loops, which
// the compiler vectorizes.
#if defined(ONEFLOW_USER_KERNELS_ELEMENTWISE_LOOPS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEFLOW_USER_KERNELS_ELEMENTWISE_LOOPS_INL_H_
#undef ONEFLOW_USER_KERNELS_ELEMENTWISE_LOOPS_INL_H_
#else
#define ONEFLOW_USER_KERNELS_ELEMENTWISE_LOOPS_INL_H_
#endif

#include <algorithm>
#include <utility>

#include "oneflow/user/kernels/elementwise/map.h"
#include "oneflow/user/kernels/elementwise/vector_forms-inl.h"

HWY_BEFORE_NAMESPACE();
namespace oneflow::kernels::HWY_NAMESPACE {

// A broadcast input, whose single value stays in a register. A contiguous input is a pointer.
template <typename T>
struct Repeated {
  HWY_INLINE T operator[](int64_t /*i*/) const { return value; }

  T value;
};

template <typename T>
HWY_INLINE Vector<T> VectorAt(Repeated<T> input, int64_t /*i*/) {
  return Splat<Vector<T>>(input.value);
}

template <typename T>
HWY_INLINE Vector<T> VectorAt(const T* input, int64_t i) {
  return hn::LoadU(hn::ScalableTag<T>(), input + i);
}

// The tail is padded to a whole vector, so that it is rounded exactly like the other elements.
template <typename Form, typename T, typename... Inputs>
HWY_INLINE void RunVectors(int64_t count, T* output, Inputs... inputs) {
  const hn::ScalableTag<T> d;
  static constexpr int64_t kN = hn::MaxLanes(d);
  int64_t i = 0;
#pragma GCC unroll 2
  for (; i + kN <= count; i += kN) hn::StoreU(Form::Apply(VectorAt(inputs, i)...), d, output + i);
  if (i == count) return;
  T rest[kN];
  const auto padded = [&](auto input) HWY_ATTR {
    for (int64_t lane = 0; lane < kN; ++lane) rest[lane] = input[std::min(i + lane, count - 1)];
    return hn::LoadU(d, rest);
  };
  hn::StoreU(Form::Apply(padded(inputs)...), d, rest);
  std::copy_n(rest, count - i, output + i);
}

// An op may provide a fast path, `Quick`, which vectorizes and equals `Apply` wherever `IsQuick`
// holds. It is used if `IsQuick` holds for all `count` elements.
template <typename Op, typename T, typename Result, typename... Inputs>
HWY_INLINE void RunElements(int64_t count, Result* output, Inputs... inputs) {
  if constexpr (requires { Op::IsQuick(inputs[0]...); }) {
    SignedOfSize<sizeof(T)> all_quick = 1;
    for (int64_t i = 0; i < count; ++i) all_quick &= Op::IsQuick(inputs[i]...) ? 1 : 0;
    if (all_quick != 0) {
#pragma GCC ivdep
      for (int64_t i = 0; i < count; ++i) output[i] = Op::Quick(inputs[i]...);
      return;
    }
  }
#pragma GCC ivdep
#pragma GCC unroll 2
  for (int64_t i = 0; i < count; ++i) output[i] = Op::template Apply<T>(inputs[i]...);
}

template <typename Op, typename T, typename Signature = SignatureOf<Op, T>>
struct LoopOf;

template <typename Op, typename T, typename Result, typename... Inputs>
struct LoopOf<Op, T, Result (*)(Inputs...)> {
  template <bool kIsRepeated, typename Input>
  HWY_INLINE static auto InputAt(const void* data) {
    if constexpr (kIsRepeated) {
      return Repeated<Input>{*static_cast<const Input*>(data)};
    } else {
      return static_cast<const Input*>(data);
    }
  }

  template <bool kFirst, bool kRest, size_t... kIndices>
  HWY_INLINE static void RunOn(void* const* operands, int64_t count,
                               std::index_sequence<kIndices...> /*indices*/) {
    auto* const output = static_cast<Result*>(operands[0]);
    if constexpr (HasVectorForm<Op, T>) {
      RunVectors<VectorForm<Op>>(
          count, output,
          InputAt<kIndices == 0 ? kFirst : kRest, Inputs>(operands[kIndices + 1])...);
    } else {
      RunElements<Op, T>(
          count, output,
          InputAt<kIndices == 0 ? kFirst : kRest, Inputs>(operands[kIndices + 1])...);
    }
  }

  template <bool kFirst, bool kRest>
  static void Run(void* const* operands, int64_t count) {
    RunOn<kFirst, kRest>(operands, count, std::index_sequence_for<Inputs...>());
  }

  // Each broadcast variant costs another loop's compile time, so only cheap float ops get them.
  template <bool kFirst, bool kRest>
  static constexpr MapLoop::Run RunRepeating() {
    if constexpr (std::floating_point<T> && Work() == 0 &&
                  (sizeof...(Inputs) == 2 || (sizeof...(Inputs) > 2 && kRest)))
      return Run<kFirst, kRest>;
    return nullptr;
  }

  static constexpr int64_t Work() {
    if constexpr (requires { Op::kWork; }) return Op::kWork;
    return 0;
  }

  static constexpr MapLoop kLoop = {Run<false, false>,
                                    {kDTypeOf<Result>, kDTypeOf<Inputs>...},
                                    Work(),
                                    RunRepeating<true, false>(),
                                    RunRepeating<false, true>()};
};

template <typename Op>
const MapLoop* FindLoop(DType compute) {
  return VisitDType(compute, []<typename T>() -> const MapLoop* {
    if constexpr (DefinedFor<Op, T>) return &LoopOf<Op, T>::kLoop;
    return nullptr;
  });
}

}  // namespace oneflow::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // ONEFLOW_USER_KERNELS_ELEMENTWISE_LOOPS_INL_H_
