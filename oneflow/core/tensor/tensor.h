#ifndef ONEFLOW_CORE_TENSOR_TENSOR_H_
#define ONEFLOW_CORE_TENSOR_TENSOR_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <iosfwd>
#include <memory>
#include <optional>
#include <utility>

#include "oneflow/core/common/dtype.h"
#include "oneflow/core/common/maybe.h"
#include "oneflow/core/common/shape.h"
#include "oneflow/core/device/device.h"
#include "oneflow/core/tensor/storage.h"

namespace oneflow {

namespace autograd {
struct State;
}
namespace global {
struct State;
}

// What a view has to do with its base's gradient. A view of a view is of at least that one's kind.
enum class ViewKind : uint8_t {
  kTracked,  // A write to either is recorded for both.
  kOpaque,   // It has a gradient, but a write to one cannot be recorded for the other.
  kSevered,  // It has no gradient, whatever the base has.
};

// Memory that someone else allocated, as Tensor::Borrow takes it.
struct ForeignMemory {
  void* data = nullptr;  // The element whose indices are all 0.
  DType dtype = DType::kFloat32;
  Device device;
  Shape shape;
  Strides strides;
  Access access = Access::kWritable;
  // Keeps the memory alive. It is dropped on whichever thread drops the last view.
  std::shared_ptr<void> owner;
};

// A handle to a strided view of a Storage; copies of the handle are the same tensor. Its shape,
// strides, dtype and device never change, and every element lies inside the storage, aligned.
//
// A global tensor has the shape of the whole, the storage of this rank's piece, and no data(). The
// entries hand functors its pieces instead.
class Tensor {
 public:
  // Uninitialized and contiguous.
  static Maybe<Tensor> Empty(Shape shape, DType dtype, Device device);
  // Uninitialized, with the shape of `model` and its order of dimensions in memory.
  static Maybe<Tensor> EmptyLike(const Tensor& model, DType dtype, Device device);
  // Shares the memory. Fails unless it is aligned for its dtype.
  static Maybe<Tensor> Borrow(ForeignMemory memory);

  // See global::MakeTensor.
  static Tensor Global(Shape shape, DType dtype, const Tensor& memory,
                       std::shared_ptr<const global::State> state);

  // Another tensor of the same elements, with no base and no gradient.
  Tensor Alias() const;

  // Another view of the same storage, which starts `offset` elements after this one. Fails if it
  // reaches outside.
  Maybe<Tensor> View(Shape shape, Strides strides, int64_t offset = 0) const;
  // The same, of the same bytes as another dtype.
  Maybe<Tensor> View(Shape shape, Strides strides, DType dtype, int64_t offset = 0) const;

  const Shape& shape() const { return impl_->shape; }
  const Strides& strides() const { return impl_->strides; }
  int ndim() const { return static_cast<int>(impl_->shape.size()); }
  int64_t numel() const { return impl_->numel; }
  DType dtype() const { return impl_->dtype; }
  Device device() const { return impl_->storage->device(); }
  Storage& storage() const { return *impl_->storage; }
  bool is_contiguous() const { return IsContiguous(shape(), strides()); }

  // The element whose indices are all 0.
  template <typename T = std::byte>
  T* data() const {
    return reinterpret_cast<T*>(impl_->data);
  }

  bool IsSameAs(const Tensor& other) const { return impl_ == other.impl_; }
  bool SharesStorageWith(const Tensor& other) const {
    return impl_->storage == other.impl_->storage;
  }

  // Whether the ranges of addresses that the two span meet, whatever their storages.
  bool MayShareMemoryWith(const Tensor& other) const;

  // Fails if the storage is read-only, or if two of the elements share memory.
  Maybe<void> CheckWritable() const;

  // The tensor that this one is a view of, which is never a view itself.
  std::optional<Tensor> base() const;
  // Records `source`, or its base, as the base. Does nothing unless this is a new view of it.
  void MarkViewOf(const Tensor& source) const;
  void DropBase() const;
  ViewKind& view_kind() const { return impl_->view_kind; }

  // Whether there is no other handle to this tensor; and whether there is none to its memory
  // either.
  bool is_only_handle() const { return impl_.use_count() == 1; }
  bool IsSoleOwner() const;

  // Whether it is local, and neither it nor its base has had to do with gradients.
  bool is_plain() const {
    return impl_->autograd == nullptr && impl_->global == nullptr &&
           (impl_->base == nullptr || impl_->base->autograd == nullptr);
  }
  // Null until it is needed.
  std::shared_ptr<autograd::State>& autograd() const { return impl_->autograd; }
  bool is_global() const { return impl_->global != nullptr; }
  // Requires is_global().
  const global::State& global() const { return *impl_->global; }

  // The host language's object for this tensor, while there is one. That object owns a handle, and
  // the host's lock guards this pointer.
  void*& host_object() const { return impl_->host_object; }

 private:
  // All that is per tensor rather than per storage belongs here.
  struct Impl {
    std::shared_ptr<Storage> storage;
    std::byte* data;
    Shape shape;
    Strides strides;
    int64_t numel;
    DType dtype;
    ViewKind view_kind = ViewKind::kTracked;
    std::shared_ptr<Impl> base = nullptr;
    std::shared_ptr<autograd::State> autograd = nullptr;
    std::shared_ptr<const global::State> global = nullptr;
    void* host_object = nullptr;
  };

  explicit Tensor(std::shared_ptr<Impl> impl) : impl_(std::move(impl)) {}
  Tensor(std::shared_ptr<Storage> storage, std::byte* data, Shape&& shape, Strides&& strides,
         int64_t numel, DType dtype);

  static Maybe<Tensor> Allocate(Shape&& shape, Strides&& dense_strides, int64_t numel, DType dtype,
                                Device device);

  std::shared_ptr<Impl> impl_;
};

// Prints "float32[2, 3] on cpu". It is defined with TensorSpec, which knows global layouts.
std::ostream& operator<<(std::ostream& out, const Tensor& tensor);

}  // namespace oneflow

#endif  // ONEFLOW_CORE_TENSOR_TENSOR_H_
