#include "oneflow/core/device/cpu/allocator.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

namespace oneflow::cpu {
namespace {

constexpr size_t kHugePage = size_t{2} << 20;

// Alignment is padding on top of malloc, whose fast paths the aligned allocators miss. Small blocks
// go without; large ones start on a huge page, which spares 511 of every 512 page faults.
size_t AlignmentFor(size_t size) {
  if (size >= 2 * kHugePage) return kHugePage;
  return size >= 8 * kCacheLine ? kCacheLine : 1;
}

}  // namespace

Maybe<Buffer> Allocate(int64_t size) {
  const size_t bytes = std::max<size_t>(size, 1);
  const size_t alignment = AlignmentFor(bytes);
  size_t space = bytes + alignment - 1;
  void* const block = std::malloc(space);
  CHECK_NOTNULL_OR_RETURN(block) << Error::OutOfMemoryError()
                                 << "out of host memory: tried to allocate " << size << " bytes";
  void* data = block;
  std::align(alignment, bytes, data, space);
  if (alignment == kHugePage) madvise(data, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
  return Buffer(data, size, [block] { std::free(block); });
}

}  // namespace oneflow::cpu
