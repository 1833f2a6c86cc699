#include "functional/common/checks.h"
#include "functional/convert.yaml.h"
#include "functional/inspect.yaml.h"
#include "functional/view.yaml.h"
#include "oneflow/core/device/cuda/runtime.h"
#include "oneflow/user/kernels/copy/copy.h"

namespace oneflow::functional::impl {

Maybe<Tensor> To(const Tensor& input, std::optional<Device> device, std::optional<DType> dtype,
                 bool non_blocking, bool copy) {
  const Device new_device = device.value_or(input.device()).Resolved();
  const DType new_dtype = dtype.value_or(input.dtype());
  if (!copy && new_device == input.device() && new_dtype == input.dtype()) return input;
  Tensor output = JUST(Tensor::EmptyLike(input, new_dtype, new_device));
  JUST(kernels::Copy(input, output, non_blocking));
  return output;
}

Maybe<Tensor> ToDType(const Tensor& input, DType dtype, bool non_blocking, bool copy) {
  return JUST(functional::To(input, std::nullopt, dtype, non_blocking, copy));
}

Maybe<Tensor> ToLike(const Tensor& input, const Tensor& other, bool non_blocking, bool copy) {
  return JUST(functional::To(input, other.device(), other.dtype(), non_blocking, copy));
}

Maybe<Tensor> ToCpu(const Tensor& input) { return JUST(functional::To(input, Device::Cpu())); }

Maybe<Tensor> ToCuda(const Tensor& input, std::optional<Device> device, bool non_blocking) {
  if (!device.has_value())
    device = input.device().is_cuda() ? input.device() : JUST(Device::Cuda());
  CHECK_OR_RETURN(device->is_cuda())
      << Named("device") << " must be a CUDA device, but got " << *device;
  return JUST(functional::To(input, device, std::nullopt, non_blocking));
}

Maybe<bool> IsPinned(const Tensor& input) {
  return input.device().is_cpu() && cuda::IsPinned(input.storage().begin());
}

Maybe<Tensor> PinMemory(const Tensor& input) {
  CHECK_OR_RETURN(input.device().is_cpu())
      << "only a tensor on the CPU can be pinned, but got " << Given(input);
  if (JUST(impl::IsPinned(input))) return input;
  int64_t size = 0;
  CHECK_OR_RETURN(!__builtin_mul_overflow(input.numel(), SizeOf(input.dtype()), &size))
      << Given(input) << " is too large: its size in bytes overflows int64";
  auto buffer = std::make_shared<Buffer>(JUST(cuda::AllocatePinned(size)));
  ForeignMemory memory;
  memory.data = buffer->data();
  memory.dtype = input.dtype();
  memory.shape = input.shape();
  memory.strides = DenseStridesLike(input.shape(), input.strides());
  memory.owner = std::move(buffer);
  Tensor output = JUST(Tensor::Borrow(std::move(memory)));
  JUST(kernels::Copy(input, output));
  return output;
}

Maybe<Tensor> Clone(const Tensor& input) {
  return JUST(functional::ToLike(input, input, /*non_blocking=*/false, /*copy=*/true));
}

Maybe<Tensor> ContiguousAs(const Tensor& input, std::string_view memory_format) {
  const int ndim = JUST(RankOfMemoryFormat(memory_format));
  if (ndim == 0) return JUST(functional::Contiguous(input));
  CHECK_EQ_OR_RETURN(input.ndim(), ndim)
      << Named("memory_format") << " " << memory_format << " is for " << ndim
      << " dimensions, but the tensor has " << input.ndim();
  if (JUST(functional::IsContiguousAs(input, memory_format))) return input;
  const Tensor copy = JUST(functional::Contiguous(JUST(functional::MoveDim(input, {1}, {-1}))));
  return JUST(functional::MoveDim(copy, {-1}, {1}));
}

Maybe<Tensor> Contiguous(const Tensor& input) {
  if (input.is_contiguous()) return input;
  Tensor output = JUST(Tensor::Empty(input.shape(), input.dtype(), input.device()));
  JUST(kernels::Copy(input, output));
  return output;
}

#define OF_DEFINE_CONVERSION(Name) \
  Maybe<Tensor> To##Name(const Tensor& input) { return functional::ToDType(input, DType::k##Name); }
OF_DEFINE_CONVERSION(Bool)
OF_DEFINE_CONVERSION(UInt8)
OF_DEFINE_CONVERSION(Int8)
OF_DEFINE_CONVERSION(Int16)
OF_DEFINE_CONVERSION(Int32)
OF_DEFINE_CONVERSION(Int64)
OF_DEFINE_CONVERSION(Float16)
OF_DEFINE_CONVERSION(BFloat16)
OF_DEFINE_CONVERSION(Float32)
OF_DEFINE_CONVERSION(Float64)
OF_DEFINE_CONVERSION(Complex64)
OF_DEFINE_CONVERSION(Complex128)
#undef OF_DEFINE_CONVERSION

Maybe<Tensor> TypeAs(const Tensor& input, const Tensor& other) {
  return JUST(functional::ToLike(input, other));
}

}  // namespace oneflow::functional::impl
