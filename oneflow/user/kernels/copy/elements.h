// Packs and unpacks ranges of a strided CPU tensor.

#ifndef ONEFLOW_USER_KERNELS_COPY_ELEMENTS_H_
#define ONEFLOW_USER_KERNELS_COPY_ELEMENTS_H_

#include "oneflow/core/tensor/tensor.h"
#include "oneflow/user/kernels/copy/copy.h"
#include "oneflow/user/kernels/iteration/broadcast.h"

namespace oneflow::kernels {

// Reads and writes any range of a CPU tensor's elements in row-major order, whatever its strides.
class Elements {
 public:
  Elements() = default;
  explicit Elements(const Tensor& tensor)
      : data_(tensor.data()), dtype_(tensor.dtype()), count_(tensor.numel()) {
    if (!tensor.is_contiguous()) axes_ = RowMajorAxes<1>(tensor.shape(), {&tensor});
  }

  // Contiguous elements that belong to no tensor.
  Elements(std::byte* data, DType dtype, int64_t count)
      : data_(data), dtype_(dtype), count_(count) {}

  DType dtype() const { return dtype_; }

  // Returns how many of the elements [first, first + count) exist.
  int64_t Available(int64_t first, int64_t count) const {
    return std::clamp<int64_t>(count_ - first, 0, count);
  }

  // Returns the address of element `first` if the tensor is contiguous, and otherwise null.
  std::byte* DenseFrom(int64_t first) const {
    return axes_.empty() ? data_ + first * SizeOf(dtype_) : nullptr;
  }

  // Returns the address of the range if it is contiguous, and otherwise null.
  std::byte* Find(int64_t first, int64_t count) const {
    if (axes_.empty()) return DenseFrom(first);
    const Axis<1> inner = axes_[0];
    const bool is_one_run =
        inner.strides[0] == SizeOf(dtype_) && first % inner.size + count <= inner.size;
    return is_one_run ? data_ + OffsetsAt(axes_, first)[0] : nullptr;
  }

  // Returns the range as contiguous bytes: in place if possible, and otherwise copied to `spare`.
  std::byte* Read(int64_t first, int64_t count, std::byte* spare) const {
    if (axes_.empty()) return DenseFrom(first);
    CopyTo(first, count, spare, dtype_);
    return spare;
  }

  // Packs the range and converts it to `dtype`. Requires that the tensor is not contiguous.
  void CopyTo(int64_t first, int64_t count, std::byte* target, DType dtype) const {
    ForEachBlock(first, count, target, dtype,
                 [](const Block& ours, const Block& dense, int64_t rows, int64_t columns) {
                   CopyBlock(ours, dense, rows, columns);
                 });
  }

  void Write(int64_t first, int64_t count, std::byte* values) const {
    if (values == DenseFrom(first) || count == 0) return;
    if (axes_.empty())
      return static_cast<void>(std::memcpy(DenseFrom(first), values, count * SizeOf(dtype_)));
    ForEachBlock(first, count, values, dtype_,
                 [](const Block& ours, const Block& dense, int64_t rows, int64_t columns) {
                   CopyBlock(dense, ours, rows, columns);
                 });
  }

 private:
  template <typename Body>
  void ForEachBlock(int64_t first, int64_t count, std::byte* dense, DType dtype,
                    const Body& body) const {
    const Axis<1> across = axes_[0];
    const Axis<1> down = axes_.size() > 1 ? axes_[1] : Axis<1>();
    for (const int64_t end = first + count; first < end;) {
      const int64_t columns = std::min(across.size - first % across.size, end - first);
      const int64_t rows =
          columns < across.size
              ? 1
              : std::min((end - first) / columns, down.size - first / columns % down.size);
      body(Block{data_ + OffsetsAt(axes_, first)[0], dtype_, down.strides[0], across.strides[0]},
           Block::Dense(dense, dtype, columns), rows, columns);
      first += rows * columns;
      dense += rows * columns * SizeOf(dtype);
    }
  }

  std::byte* data_ = nullptr;
  DType dtype_ = DType::kUInt8;
  int64_t count_ = 0;
  Axes<1> axes_;  // Empty for a contiguous tensor.
};

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_COPY_ELEMENTS_H_
