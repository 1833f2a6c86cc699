// The internals of Take and Put: addressing the selected elements, and checking the indices.
#ifndef ONEFLOW_USER_KERNELS_INDEX_ADDRESSING_H_
#define ONEFLOW_USER_KERNELS_INDEX_ADDRESSING_H_

#include "absl/functional/function_ref.h"
#include "oneflow/core/device/kernel_assert.h"
#include "oneflow/user/kernels/index/index.h"
#include "oneflow/user/kernels/iteration/axes.h"

namespace oneflow::kernels::detail {

// The valid range [low, size) of an index, and its stride in bytes.
struct IndexBounds {
  OF_HOST_DEVICE bool Holds(int64_t index) const { return (low <= index) & (index < size); }
  // Requires Holds(index).
  OF_HOST_DEVICE int64_t Offset(int64_t index) const {
    return (index < 0 ? index + wrap_by : index) * stride;
  }

  OF_HOST_DEVICE bool Check(int64_t index, const KernelContext& context) const {
    return OF_KERNEL_CHECK(ErrorKind::kIndex, Holds(index),
                           "index %d is out of bounds for dimension %d with size %d", index, label,
                           size);
  }

  int64_t low;
  int64_t size;
  int64_t wrap_by;
  int64_t stride;
  int label;
};

// A selection reduced to one index tensor. The address of a selected element is that of the
// corresponding element of `places`, plus `bounds.Offset(index)` bytes.
struct Addressing {
  Tensor places;  // A view of the indexed tensor at index 0, with the selection's shape.
  Tensor index;
  IndexBounds bounds;
};

// Builds the Addressing. If there are several lookups, it checks them and combines them into one
// tensor of byte offsets. A single lookup is not checked here.
Maybe<Addressing> Address(const Tensor& base, const Selection& selection, FaultSink sink);

// For a contiguous index on the CPU. Much quicker than CheckLookup, but cannot say which is bad.
bool AllHold(IndexBounds bounds, const Tensor& index);

Maybe<void> CheckIndices(const Addressing& addressing, FaultSink sink);

// Calls `launch` through RunChecked, or without a fault record if the selection is trusted.
Maybe<void> RunFor(const Selection& selection, Device device,
                   absl::FunctionRef<Maybe<void>(FaultSink)> launch);

OF_HOST_DEVICE int64_t IndexAt(const std::byte* address) {
  return *reinterpret_cast<const int64_t*>(address);
}

// Checks the indices of one lookup, and adds their byte offsets to `offsets` unless that is null.
struct CheckLookup {
  OF_HOST_DEVICE void operator()(int64_t position, KernelContext context) const {
    const int64_t value = IndexAt(index + axes.At(position)[0]);
    context.place.position = position * lookups + number;
    const int64_t offset = bounds.Check(value, context) ? bounds.Offset(value) : 0;
    if (offsets != nullptr) offsets[position] = number == 0 ? offset : offsets[position] + offset;
  }

  const std::byte* index;
  IndexBounds bounds;
  int number;
  int lookups;
  int64_t* offsets;
  FixedAxes<1> axes;
};

// Calls `visitor.operator()<T>()` with a type of the size and alignment of `dtype`.
template <typename Visitor>
decltype(auto) VisitBySize(DType dtype, const Visitor& visitor) {
  return VisitDType(dtype, [&]<typename T>() {
    return visitor
        .template operator()<std::conditional_t<ComplexElement<T>, T, SignedOfSize<sizeof(T)>>>();
  });
}

Maybe<void> TakeOnCuda(const Addressing& addressing, const Tensor& output, FaultSink sink);
Maybe<void> PutOnCuda(const Addressing& addressing, const Tensor& values, PutMode mode,
                      FaultSink gate);

}  // namespace oneflow::kernels::detail

#endif  // ONEFLOW_USER_KERNELS_INDEX_ADDRESSING_H_
