// The interface of elementwise ops ("maps"). Each op is a struct in ops/ with one function of
// scalars, which the CPU engine (map.cpp) and the CUDA engine (map.cuh) both run:
//
//   struct Less {
//     template <Real T>
//     OF_HOST_DEVICE static Bool Apply(T a, T b) { return {a < b}; }
//   };
//
// T is the compute dtype, and its constraint says which dtypes the op supports. The engines
// broadcast each input, convert it to the type of its parameter, and convert the result to the
// output's dtype. Ops are not defined for float16 and bfloat16, which are computed as float32,
// nor for uint16 and uint32, which are computed as int32 and int64.
// `Apply` must return for any values, without trapping. A slow op declares `kWork`, the cost of one
// call in the units of cpu/thread_pool.h: the bytes that could be read in the same time.
//
// The build finds each such struct and declares its handle, here map::kLess, in registry.h.
#ifndef ONEFLOW_USER_KERNELS_ELEMENTWISE_MAP_H_
#define ONEFLOW_USER_KERNELS_ELEMENTWISE_MAP_H_

#include <array>
#include <concepts>
#include <cstdint>

#include "absl/types/span.h"
#include "oneflow/core/common/maybe.h"
#include "oneflow/core/device/fault_record.h"
#include "oneflow/core/tensor/tensor.h"

namespace oneflow::kernels {

inline constexpr int kMaxMapOperands = 5;

// The output, followed by the inputs. Each input is on the output's device or is a 0-d CPU tensor.
// An input must either be exactly the output's elements or not overlap the output at all.
using MapOperands = absl::Span<const Tensor* const>;

// An op's CPU loop for one compute dtype, over contiguous arrays.
struct MapLoop {
  using Run = void (*)(void* const* operands, int64_t count);

  Run run;
  std::array<DType, kMaxMapOperands> dtypes;
  int64_t work_each = 0;
  // Variants of `run` in which the first input, or all the inputs after the first, are a single
  // broadcast element. Either may be null.
  Run run_with_first_repeated = nullptr;
  Run run_with_rest_repeated = nullptr;
};

struct MapOp {
  // Returns null if the op is not defined for `compute`.
  const MapLoop* (*find_loop)(DType compute);
  Maybe<void> (*launch)(DType compute, MapOperands operands, FaultSink gate);
};

// Returns the dtype that ops compute elements of `dtype` in.
inline DType ComputeDTypeOf(DType dtype) {
  if (dtype == DType::kUInt16 || dtype == DType::kUInt32) return PromoteTypes(dtype, DType::kInt8);
  return IsFloat(dtype) && SizeOf(dtype) == 2 ? DType::kFloat32 : dtype;
}

// Runs `op` on the output's device. Requires that the op is defined for `compute`. Writes nothing
// if a kernel check has already failed in `gate`.
Maybe<void> Map(const MapOp& op, DType compute, MapOperands operands, FaultSink gate = {});

// Runs `loop` over CPU tensors of any layout and dtype. Requires that the output is not empty.
Maybe<void> MapOnCpu(const MapLoop& loop, MapOperands operands);

// SignatureOf is the function pointer type of Op::Apply<T>. It goes through a function call because
// nvcc resolves the address only when it is an argument.
template <typename Result, typename... Inputs>
auto TypeOfFunction(Result (*)(Inputs...)) -> Result (*)(Inputs...);
template <typename Op, typename T>
using SignatureOf = decltype(TypeOfFunction(&Op::template Apply<T>));

template <typename Op, typename T>
concept DefinedFor = !std::same_as<T, uint16_t> && !std::same_as<T, uint32_t> &&
                     requires { typename SignatureOf<Op, T>; };

// Defined in map.cuh.
template <typename Op>
Maybe<void> LaunchMapOp(DType compute, MapOperands operands, FaultSink gate);

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_ELEMENTWISE_MAP_H_
