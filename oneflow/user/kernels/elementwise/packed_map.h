// Decides whether an elementwise op on a GPU can use the kernel of packed_map.cuh, which accesses
// four adjacent elements of each operand (a "quad") with a single instruction.
#ifndef ONEFLOW_USER_KERNELS_ELEMENTWISE_PACKED_MAP_H_
#define ONEFLOW_USER_KERNELS_ELEMENTWISE_PACKED_MAP_H_

#include <optional>

#include "oneflow/user/kernels/elementwise/map.h"
#include "oneflow/user/kernels/iteration/division.h"

namespace oneflow::kernels::detail {

// The size of the widest element whose quad is one access.
inline constexpr size_t kMaxPackedSize = 4;

struct PackedMapPlan {
  static constexpr int kMaxAxes = 3;
  static constexpr int kQuadLength = 4;

  struct Operand {
    std::byte* data;
    int64_t strides[kMaxAxes];  // In bytes. A step along the first axis is a quad.
    DType dtype;
    bool repeats;      // Whether a quad is one element, four times.
    int access_bytes;  // Of a quad, or of that one element. It is 0 for a scalar on the host.
    uint32_t number;   // The bytes of that scalar.
  };

  // `types` are those that the op returns and reads. Returns nothing if the kernel cannot be used.
  static std::optional<PackedMapPlan> Of(MapOperands operands, absl::Span<const DType> types);

  Operand operands[kMaxMapOperands];
  int axes;
  Divisor sizes[kMaxAxes - 1];
  // The number of whole quads. If there is only one axis, up to three elements may be left over.
  int64_t quads;
};

}  // namespace oneflow::kernels::detail

#endif  // ONEFLOW_USER_KERNELS_ELEMENTWISE_PACKED_MAP_H_
