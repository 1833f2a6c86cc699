#include "oneflow/user/kernels/elementwise/binary.h"

#include "oneflow/core/common/config.h"
#include "oneflow/user/kernels/copy/copy.h"
#include "oneflow/user/kernels/elementwise/binary_ops.h"

namespace oneflow::kernels {
namespace {

using Loop = void (*)(const void* a, const void* b, void* output, int64_t count);

template <typename T, typename Op>
void DenseLoop(const void* a, const void* b, void* output, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    static_cast<T*>(output)[i] = Op()(static_cast<const T*>(a)[i], static_cast<const T*>(b)[i]);
  }
}

// A block that has gaps or another dtype goes through a dense copy.
void Run(Loop loop, const Tensor& a, const Tensor& b, const Tensor& output) {
  const DType dtype = output.dtype();
  ForEachBlock<3>({&output, &a, &b}, [&](const auto& blocks, int64_t rows, int64_t columns) {
    Complex<double> staging[3][kBlockElements];
    Block dense[3];
    for (int k = 0; k < 3; ++k) {
      const bool is_ready = blocks[k].dtype == dtype && blocks[k].IsDense(rows, columns);
      dense[k] = is_ready ? blocks[k] : Block::Dense(staging[k], dtype, columns);
      if (!is_ready && k > 0) CopyBlock(blocks[k], dense[k], rows, columns);
    }
    loop(dense[1].data, dense[2].data, dense[0].data, rows * columns);
    if (dense[0].data != blocks[0].data) CopyBlock(dense[0], blocks[0], rows, columns);
  });
}

}  // namespace

Maybe<void> Binary(BinaryOp op, const Tensor& a, const Tensor& b, const Tensor& output) {
  if (output.numel() == 0) return Ok();
  if constexpr (kWithCuda) {
    if (output.device().is_cuda()) return detail::BinaryOnCuda(op, a, b, output);
  }
  return VisitBinaryOp(op, output.dtype(), [&]<typename T, typename Op>(Op) {
    Run(DenseLoop<T, Op>, a, b, output);
    return Ok();
  });
}

}  // namespace oneflow::kernels
