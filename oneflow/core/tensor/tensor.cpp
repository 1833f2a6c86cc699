#include "oneflow/core/tensor/tensor.h"

#include <limits>

#include "oneflow/core/tensor/pending_access.h"

namespace oneflow {
namespace {

// No machine addresses more, and the headroom lets kernels multiply a stride by a size unchecked.
constexpr int64_t kMaxBytes = int64_t{1} << 58;

// A tiny CPU tensor's data shares one allocation with its Storage.
struct SmallStorage {
  static constexpr int64_t kMaxBytes = 128;

  explicit SmallStorage(int64_t size)
      : storage(Buffer(bytes, size, nullptr), Device::Cpu(), Access::kWritable) {}

  alignas(16) std::byte bytes[kMaxBytes];
  Storage storage;
};

// The bytes that a view touches, relative to its first element: [low, high).
struct Extent {
  int64_t low = 0;
  int64_t high = 0;
};

// Requires a valid shape.
Maybe<Extent> ExtentOf(Int64List shape, Int64List strides, int64_t numel, DType dtype) {
  CHECK_EQ_OR_RETURN(shape.size(), strides.size())
      << "shape " << ToString(shape) << " and strides " << ToString(strides) << " differ in length";
  if (numel == 0) return Extent{};
  Extent extent{0, SizeOf(dtype)};
  for (size_t d = 0; d < shape.size(); ++d) {
    int64_t reach = 0;
    int64_t& side = strides[d] < 0 ? extent.low : extent.high;
    CHECK_OR_RETURN(!__builtin_mul_overflow(shape[d] - 1, strides[d], &reach) &&
                    !__builtin_mul_overflow(reach, SizeOf(dtype), &reach) &&
                    !__builtin_add_overflow(side, reach, &side) && -kMaxBytes <= side &&
                    side <= kMaxBytes)
        << "shape " << ToString(shape) << " with strides " << ToString(strides)
        << " spans more bytes than can be addressed";
  }
  return extent;
}

Maybe<void> CheckAligned(const void* data, DType dtype) {
  const auto offset = reinterpret_cast<uintptr_t>(data) % AlignOf(dtype);
  CHECK_EQ_OR_RETURN(offset, 0) << Error::ValueError() << "the data is not aligned: " << dtype
                                << " needs an address that is a multiple of " << AlignOf(dtype);
  return Ok();
}

}  // namespace

Tensor::Tensor(std::shared_ptr<Storage> storage, std::byte* data, Shape&& shape, Strides&& strides,
               int64_t numel, DType dtype)
    : impl_(std::make_shared<Impl>(std::move(storage), data, std::move(shape), std::move(strides),
                                   numel, dtype)) {}

Maybe<Tensor> Tensor::Allocate(Shape&& shape, Strides&& dense_strides, int64_t numel, DType dtype,
                               Device device) {
  int64_t size = 0;
  CHECK_OR_RETURN(!__builtin_mul_overflow(numel, SizeOf(dtype), &size))
      << "shape " << GivenShape(shape) << " is too large: its size in bytes as " << dtype
      << " overflows int64";
  if (device.is_cpu() && size <= SmallStorage::kMaxBytes) {
    auto small = std::make_shared<SmallStorage>(size);
    SmallStorage& parts = *small;
    return Tensor({std::move(small), &parts.storage}, parts.bytes, std::move(shape),
                  std::move(dense_strides), numel, dtype);
  }
  Buffer buffer = JUST(Buffer::Allocate(device, size));
  std::byte* const data = buffer.data();
  return Tensor(std::make_shared<Storage>(std::move(buffer), device.Resolved(), Access::kWritable),
                data, std::move(shape), std::move(dense_strides), numel, dtype);
}

Maybe<Tensor> Tensor::Empty(Shape shape, DType dtype, Device device) {
  const int64_t numel = JUST(CountElements(shape));
  Strides strides = ContiguousStrides(shape);
  return Allocate(std::move(shape), std::move(strides), numel, dtype, device);
}

Maybe<Tensor> Tensor::EmptyLike(const Tensor& model, DType dtype, Device device) {
  return Allocate(Shape(model.shape()), DenseStridesLike(model.shape(), model.strides()),
                  model.numel(), dtype, device);
}

Maybe<Tensor> Tensor::Borrow(ForeignMemory memory) {
  const int64_t numel = JUST(CountElements(memory.shape));
  const Extent extent = JUST(ExtentOf(memory.shape, memory.strides, numel, memory.dtype));
  if (numel == 0) return Empty(std::move(memory.shape), memory.dtype, memory.device);
  CHECK_NOTNULL_OR_RETURN(memory.data) << Error::ValueError() << "the data pointer is null";
  JUST(CheckAligned(memory.data, memory.dtype));
  const auto address = reinterpret_cast<intptr_t>(memory.data);
  CHECK_OR_RETURN(address > -extent.low &&
                  address < std::numeric_limits<intptr_t>::max() - extent.high)
      << Error::ValueError() << "the strides lead beyond all memory";
  // The stride of a size-1 dimension is arbitrary, and may be too large to compute with.
  for (int64_t& stride : memory.strides) {
    if (stride < -kMaxBytes || stride > kMaxBytes) stride = 1;
  }
  auto* const data = static_cast<std::byte*>(memory.data);
  Buffer buffer(data + extent.low, extent.high - extent.low, [owner = std::move(memory.owner)] {});
  auto storage =
      std::make_shared<Storage>(std::move(buffer), memory.device.Resolved(), memory.access);
  storage->MarkSharedAcrossStreams();
  return Tensor(std::move(storage), data, std::move(memory.shape), std::move(memory.strides), numel,
                memory.dtype);
}

Tensor Tensor::Global(Shape shape, DType dtype, const Tensor& memory,
                      std::shared_ptr<const global::State> state) {
  int64_t numel = 1;
  for (const int64_t size : shape) numel *= size;
  Strides strides = ContiguousStrides(shape);
  Tensor tensor(memory.impl_->storage, nullptr, std::move(shape), std::move(strides), numel, dtype);
  tensor.impl_->global = std::move(state);
  return tensor;
}

Tensor Tensor::Alias() const {
  Tensor alias(impl_->storage, data(), Shape(shape()), Strides(strides()), numel(), dtype());
  alias.impl_->global = impl_->global;
  return alias;
}

Maybe<Tensor> Tensor::View(Shape shape, Strides strides, int64_t offset) const {
  return View(std::move(shape), std::move(strides), dtype(), offset);
}

Maybe<Tensor> Tensor::View(Shape shape, Strides strides, DType dtype, int64_t offset) const {
  CHECK_OR_RETURN(!is_global())
      << "a global tensor has no strides of its own; call to_local() first";
  const int64_t numel = JUST(CountElements(shape));
  const Extent extent = JUST(ExtentOf(shape, strides, numel, dtype));
  JUST(CheckAligned(data(), dtype));
  int64_t start = 0;
  CHECK_OR_RETURN(numel == 0 || (!__builtin_mul_overflow(offset, SizeOf(dtype), &start) &&
                                 start >= storage().begin() - data() - extent.low &&
                                 start <= storage().end() - data() - extent.high))
      << "a view of shape " << ToString(shape) << ", strides " << ToString(strides)
      << " and offset " << offset << " reaches outside its storage";
  return Tensor(impl_->storage, data() + start, std::move(shape), std::move(strides), numel, dtype);
}

Tensor Tensor::SliceAt(int64_t index) const {
  auto slice =
      std::make_shared<Impl>(impl_->storage, data() + index * strides()[0] * SizeOf(dtype()));
  slice->numel = 1;
  for (int d = 1; d < ndim(); ++d) {
    slice->shape.push_back(shape()[d]);
    slice->strides.push_back(strides()[d]);
    slice->numel *= shape()[d];
  }
  slice->dtype = dtype();
  slice->view_kind = view_kind();
  slice->base = impl_->base != nullptr ? impl_->base : impl_;
  return Tensor(std::move(slice));
}

bool Tensor::MayShareMemoryWith(const Tensor& other) const {
  if (numel() == 0 || other.numel() == 0 || device() != other.device()) return false;
  if (is_global() || other.is_global()) return SharesStorageWith(other);
  const auto precedes = std::less_equal<const std::byte*>();
  if (precedes(storage().end(), other.storage().begin()) ||
      precedes(other.storage().end(), storage().begin()))
    return false;
  const Extent ours = ExtentOf(shape(), strides(), numel(), dtype()).value();
  const Extent theirs =
      ExtentOf(other.shape(), other.strides(), other.numel(), other.dtype()).value();
  return !precedes(data() + ours.high, other.data() + theirs.low) &&
         !precedes(other.data() + theirs.high, data() + ours.low);
}

Maybe<void> Tensor::CheckWritable() const {
  CHECK_OR_RETURN(storage().access() == Access::kWritable)
      << About(*this) << "cannot write to a tensor whose memory is read-only; clone() it first";
  CHECK_OR_RETURN(!MayOverlapItself(shape(), strides()))
      << About(*this) << "cannot write to a tensor whose elements share memory (shape "
      << ToString(shape()) << ", strides " << ToString(strides()) << "); clone() it first";
  return PendingAccess::AnyExists() ? PendingAccess::AwaitAll(*this) : Ok();
}

std::optional<Tensor> Tensor::base() const {
  if (impl_->base == nullptr) return std::nullopt;
  return Tensor(impl_->base);
}

void Tensor::MarkViewOf(const Tensor& source) const {
  if (IsSameAs(source) || impl_->storage != source.impl_->storage) return;
  impl_->base = source.impl_->base != nullptr ? source.impl_->base : source.impl_;
  impl_->view_kind = std::max(view_kind(), source.view_kind());
}

void Tensor::DropBase() const {
  impl_->base = nullptr;
  impl_->view_kind = ViewKind::kTracked;
}

bool Tensor::IsSoleOwner() const {
  return is_only_handle() && impl_->storage.use_count() == 1 && !is_global() &&
         !storage().is_shared_with_others();
}

bool Tensor::HasOtherUsers(int own_handles) const {
  const int own_tensors = impl_->base.use_count() == 1 ? 2 : 1;
  return impl_.use_count() > own_handles || impl_->storage.use_count() > own_tensors ||
         storage().is_shared_with_others();
}

}  // namespace oneflow
