#include "oneflow/user/kernels/copy/copy.h"

#include "oneflow/core/common/config.h"
#include "oneflow/core/device/cpu/thread_pool.h"
#include "oneflow/core/device/cuda/runtime.h"

namespace oneflow::kernels {
namespace {

constexpr int64_t kRunBytes = 128 << 10;

bool HaveSameDenseLayout(const Tensor& a, const Tensor& b) {
  if (a.dtype() != b.dtype() || a.shape() != b.shape()) return false;
  return (a.is_contiguous() && b.is_contiguous()) ||
         (a.strides() == b.strides() && IsDense(a.shape(), a.strides()));
}

Maybe<void> CopyDenseBytes(const Tensor& source, const Tensor& target, bool non_blocking) {
  const int64_t size = source.numel() * SizeOf(source.dtype());
  const Tensor& host = source.device().is_cpu() ? source : target;
  if (non_blocking && host.device().is_cpu() && cuda::IsPinned(host.data())) {
    return cuda::QueueCopy(target.data(), target.device(), source.data(), source.device(), size,
                           Buffer(host.data(), size, [kept = host.Alias()] {}));
  }
  return cuda::CopyBytes(target.data(), target.device(), source.data(), source.device(), size);
}

// Only dense bytes are transferred. The source is packed on its own device, and broadcasting and
// conversion happen on the target's.
Maybe<void> CopyBetweenDevices(const Tensor& source, const Tensor& target, bool non_blocking) {
  if (HaveSameDenseLayout(source, target)) return CopyDenseBytes(source, target, non_blocking);
  const Tensor arrived = JUST(Tensor::EmptyLike(source, source.dtype(), target.device()));
  Tensor packed = source;
  if (!HaveSameDenseLayout(source, arrived)) {
    packed = JUST(Tensor::EmptyLike(source, source.dtype(), source.device()));
    JUST(Copy(source, packed));
  }
  const Tensor& landing = HaveSameDenseLayout(packed, target) ? target : arrived;
  JUST(CopyDenseBytes(packed, landing, non_blocking));
  return landing.IsSameAs(target) ? Ok() : Copy(landing, target);
}

}  // namespace

void CopyBlocks(Block source, int64_t source_step, Block target, int64_t target_step, int64_t count,
                int64_t rows, int64_t columns) {
  if (columns == 1) {
    // The blocks become the columns of one block, or its rows if the target is contiguous that way.
    source.column_stride = source_step;
    target.column_stride = target_step;
    if (std::abs(target.row_stride) >= std::abs(target_step))
      return CopyBlock(source, target, rows, count);
    return CopyBlock(source.Transposed(), target.Transposed(), count, rows);
  }
  if (count > rows) {
    std::swap(count, rows);
    std::swap(source_step, source.row_stride);
    std::swap(target_step, target.row_stride);
  }
  for (; count > 0; --count, source.data += source_step, target.data += target_step)
    CopyBlock(source, target, rows, columns);
}

Maybe<void> Copy(const Tensor& source, const Tensor& target, bool non_blocking) {
  if (target.numel() == 0) return Ok();
  if (source.device() != target.device()) return CopyBetweenDevices(source, target, non_blocking);
  if constexpr (kWithCuda) {
    if (target.device().is_cuda()) return detail::CopyOnCuda(source, target);
  }
  // memcpy is at its best on long runs.
  const bool is_one_run = HaveSameDenseLayout(source, target);
  const BlockGrid<2> grid({&target, &source},
                          is_one_run ? kRunBytes / SizeOf(target.dtype()) : kBlockElements);
  return cpu::InterruptibleFor(grid.count(), grid.WorkPerBlock(0), [&](int64_t begin, int64_t end) {
    grid.Visit(begin, end, [](const auto& blocks, int64_t rows, int64_t columns) {
      CopyBlock(blocks[1], blocks[0], rows, columns);
    });
  });
}

}  // namespace oneflow::kernels
