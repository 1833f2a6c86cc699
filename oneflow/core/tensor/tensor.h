// Tensor, the handle that ops take and return.
// This header is public: see docs/reference/cpp-api.md.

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

// How autograd relates a view to its base, from least to most restricted. A view of a view is at
// least as restricted as that view.
enum class ViewKind : uint8_t {
  kTracked,  // An in-place write to the view or the base is recorded for both.
  kOpaque,   // The view has a gradient, but a write to one cannot be recorded for the other.
  kSevered,  // The view is detached: it has no gradient, even if the base has one.
};

// Describes externally allocated memory, for Tensor::Borrow.
struct ForeignMemory {
  void* data = nullptr;  // The element whose indices are all 0.
  DType dtype = DType::kFloat32;
  Device device;
  Shape shape;
  Strides strides;
  Access access = Access::kWritable;
  // Keeps the memory alive. It is released on whichever thread destroys the last view.
  std::shared_ptr<void> owner;
};

// A handle to a strided view of a Storage. Copies of the handle refer to the same tensor. The
// shape, strides, dtype and device never change, and every element is aligned and in bounds.
//
// A global tensor has the global shape, the storage of this rank's shard, and a null data(). An
// op's generated entry point passes the local shards to the functor instead.
class Tensor {
 public:
  // Allocates an uninitialized, contiguous tensor.
  static Maybe<Tensor> Empty(Shape shape, DType dtype, Device device);
  // Allocates an uninitialized tensor with the shape of `model` and its dimension order in memory.
  static Maybe<Tensor> EmptyLike(const Tensor& model, DType dtype, Device device);
  // Wraps external memory without copying. Fails unless the memory is aligned for its dtype.
  static Maybe<Tensor> Borrow(ForeignMemory memory);

  // Creates a global tensor. Call global::MakeTensor instead of using this directly.
  static Tensor Global(Shape shape, DType dtype, const Tensor& memory,
                       std::shared_ptr<const global::State> state);

  // Returns a new tensor that shares these elements, but has no base and no autograd state.
  Tensor Alias() const;

  // Returns a view of the same storage that starts `offset` elements after this tensor's first
  // element. Fails if the view would reach outside the storage.
  Maybe<Tensor> View(Shape shape, Strides strides, int64_t offset = 0) const;
  // Like View above, but reinterprets the bytes as `dtype`. The strides and the offset count
  // elements of the new dtype.
  Maybe<Tensor> View(Shape shape, Strides strides, DType dtype, int64_t offset = 0) const;

  // Returns the slice `index` of the first dimension, marked as a view of this tensor. Requires a
  // local tensor that is not empty, and an index in [0, shape()[0]).
  Tensor SliceAt(int64_t index) const;

  const Shape& shape() const { return impl_->shape; }
  const Strides& strides() const { return impl_->strides; }
  int ndim() const { return static_cast<int>(impl_->shape.size()); }
  int64_t numel() const { return impl_->numel; }
  DType dtype() const { return impl_->dtype; }
  Device device() const { return impl_->storage->device(); }
  Storage& storage() const { return *impl_->storage; }
  std::weak_ptr<Storage> weak_storage() const { return impl_->storage; }
  bool is_contiguous() const { return IsContiguous(shape(), strides()); }

  // Returns the address of the element whose indices are all 0.
  template <typename T = std::byte>
  T* data() const {
    return reinterpret_cast<T*>(impl_->data);
  }

  bool IsSameAs(const Tensor& other) const { return impl_ == other.impl_; }
  bool SharesStorageWith(const Tensor& other) const {
    return impl_->storage == other.impl_->storage;
  }

  // Returns whether the address ranges of the two tensors overlap, even if their storages differ.
  bool MayShareMemoryWith(const Tensor& other) const;

  // Fails if the storage is read-only, or if two of the elements share memory.
  Maybe<void> CheckWritable() const;

  // Returns the tensor that this one is a view of, if any. A base is never a view itself.
  std::optional<Tensor> base() const;
  // Sets this tensor's base to `source`, or to the base of `source` if that is a view. Does nothing
  // if this is `source` itself, or does not share its storage.
  void MarkViewOf(const Tensor& source) const;
  void DropBase() const;
  ViewKind& view_kind() const { return impl_->view_kind; }

  // is_only_handle returns whether no other handle refers to this tensor. IsSoleOwner also requires
  // that the tensor is local and that nothing else refers to its memory.
  bool is_only_handle() const { return impl_.use_count() == 1; }
  bool IsSoleOwner() const;
  // Returns whether the memory can be reached other than through `own_handles` handles to this
  // tensor. A base that only this view keeps alive does not count. Requires a local tensor.
  bool HasOtherUsers(int own_handles) const;

  // Returns whether the tensor is local and neither it nor its base has autograd state. Ops on
  // plain tensors skip autograd and SBP dispatch.
  bool is_plain() const {
    return impl_->autograd == nullptr && impl_->global == nullptr &&
           (impl_->base == nullptr || impl_->base->autograd == nullptr);
  }
  // The autograd state, which is null until it is first needed.
  std::shared_ptr<autograd::State>& autograd() const { return impl_->autograd; }
  bool is_global() const { return impl_->global != nullptr; }
  // Requires is_global().
  const global::State& global() const { return *impl_->global; }

  // The Python object that wraps this tensor, or null. That object owns a handle to the tensor, and
  // the GIL guards this pointer.
  void*& host_object() const { return impl_->host_object; }

 private:
  // The state that belongs to one tensor, as opposed to its storage.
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

// Prints, for example, "float32[2, 3] on cpu". It is defined in global/tensor_spec.cpp, because it
// also prints the layout of a global tensor.
std::ostream& operator<<(std::ostream& out, const Tensor& tensor);

}  // namespace oneflow

#endif  // ONEFLOW_CORE_TENSOR_TENSOR_H_
