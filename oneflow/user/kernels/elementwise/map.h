// Elementwise ops. Each is a struct in ops/, which both devices' engines run:
//
//   struct Less {
//     template <Real T>
//     OF_HOST_DEVICE static Bool Apply(T a, T b) { return {a < b}; }
//   };
//
// T is the dtype to compute in, and its constraint says for which the op is defined. The engines
// broadcast each input and convert it to its parameter's type, and convert the result to the
// output's dtype. No op is defined for halves, which are computed as float32. `Apply` must return
// for any values. A slow op states `kWork`, the bytes that could be read in the time of one call.
//
// The build finds each such struct, and declares its handle kernels::map::kLess in registry.h.
#ifndef ONEFLOW_USER_KERNELS_ELEMENTWISE_MAP_H_
#define ONEFLOW_USER_KERNELS_ELEMENTWISE_MAP_H_

#include <array>
#include <cstdint>

#include "absl/types/span.h"
#include "oneflow/core/common/maybe.h"
#include "oneflow/core/device/fault_record.h"
#include "oneflow/core/tensor/tensor.h"

namespace oneflow::kernels {

inline constexpr int kMaxMapOperands = 5;

// The output, and then the inputs. An input is on the output's device, or is a 0-d CPU tensor. It
// shares no memory with the output, unless element for element.
using MapOperands = absl::Span<const Tensor* const>;

// An op at one dtype, on dense runs in host memory.
struct MapLoop {
  using Run = void (*)(void* const* operands, int64_t count);

  Run run;
  std::array<DType, kMaxMapOperands> dtypes;
  int64_t work_each = 0;
  // For where the first input, or every other, is one element. They may be null.
  Run run_with_first_repeated = nullptr;
  Run run_with_rest_repeated = nullptr;
};

struct MapOp {
  // Null if the op is not defined for `compute`.
  const MapLoop* (*find_loop)(DType compute);
  Maybe<void> (*launch)(DType compute, MapOperands operands, FaultSink gate);
};

// Requires that the op is defined for `compute`. It writes nothing if `gate` has failed.
Maybe<void> Map(const MapOp& op, DType compute, MapOperands operands, FaultSink gate = {});

// The CPU's engine. Requires that the output is not empty.
void MapOnCpu(const MapLoop& loop, MapOperands operands);

// The type of the op's function at T. nvcc finds it only where the address is an argument.
template <typename Result, typename... Inputs>
auto TypeOfFunction(Result (*)(Inputs...)) -> Result (*)(Inputs...);
template <typename Op, typename T>
using SignatureOf = decltype(TypeOfFunction(&Op::template Apply<T>));

template <typename Op, typename T>
concept DefinedFor = requires { typename SignatureOf<Op, T>; };

// Defined in map.cuh.
template <typename Op>
Maybe<void> LaunchMapOp(DType compute, MapOperands operands, FaultSink gate);

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_ELEMENTWISE_MAP_H_
