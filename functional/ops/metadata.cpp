#include <cstdint>

#include "functional/metadata.yaml.h"

namespace oneflow::functional::impl {

Maybe<int64_t> ItemSize(const Tensor& input) { return SizeOf(input.dtype()); }
Maybe<bool> IsOnCpu(const Tensor& input) { return input.device().is_cpu(); }
Maybe<bool> IsSparse(const Tensor& /*input*/) { return false; }

Maybe<int64_t> ByteCount(const Tensor& input) {
  int64_t bytes = 0;
  CHECK_OR_RETURN(!__builtin_mul_overflow(input.numel(), SizeOf(input.dtype()), &bytes))
      << Error::OverflowError() << "the size in bytes of " << input << " overflows int64";
  return bytes;
}

Maybe<int64_t> GpuIndexOf(const Tensor& input) {
  return input.device().is_cuda() ? input.device().index() : -1;
}

Maybe<int64_t> StorageOffset(const Tensor& input) {
  return (input.data() - input.storage().begin()) / SizeOf(input.dtype());
}

}  // namespace oneflow::functional::impl
