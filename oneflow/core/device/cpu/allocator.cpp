#include "oneflow/core/device/cpu/allocator.h"

#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <memory>

#include "oneflow/core/common/integer_math.h"

namespace oneflow::cpu {
namespace {

constexpr int64_t kHugePage = int64_t{2} << 20;
// Blocks of at least this size are aligned to huge pages, which avoids 511 of 512 page faults.
constexpr int64_t kLargeBytes = 2 * kHugePage;
// The OS's zeroing of fresh pages takes longer than most ops, and a loop requests the same sizes
// repeatedly. So a few freed blocks ("spares"), each up to this size, are cached for reuse.
constexpr int64_t kMaxSpareBytes = int64_t{2} << 30;
constexpr int kSpares = 4;
// Spares of at least this size get MADV_FREE. For smaller ones it would slow the next op too much.
constexpr int64_t kReclaimableBytes = int64_t{32} << 20;

// malloc also returns blocks of this size and above to the system. A training step frees several
// such blocks at once, so more of them are cached.
constexpr int64_t kMediumBytes = 128 << 10;
constexpr int kMediumSpares = 8;

// Our spares are given up before an allocation fails.
void* AllocateOrReclaim(size_t size) {
  if (void* const memory = std::malloc(size)) return memory;
  ReleaseSpares();
  return std::malloc(size);
}

struct Block {
  Block(int64_t size, int64_t alignment)
      : size(size),
        memory(AllocateOrReclaim(static_cast<size_t>(size) + alignment - 1)),
        data(memory) {
    size_t space = static_cast<size_t>(size) + alignment - 1;
    if (memory != nullptr) std::align(alignment, size, data, space);
  }

  int64_t size;
  void* memory;
  void* data;
};

struct FreeBlock {
  void operator()(Block* block) const {
    std::free(block->memory);
    delete block;
  }
};

using LargeBlock = std::unique_ptr<Block, FreeBlock>;

// Most recently freed first. The cache is lock-free, so a fork cannot leave a lock held.
std::atomic<Block*> spares[kSpares];

void KeepOrFree(LargeBlock block) {
  // Under a limit, a large spare would take address space that other libraries may need.
  if (block->size > kMaxSpareBytes || (block->size >= kReclaimableBytes && IsAddressSpaceLimited()))
    return;
  // The system may take the pages back whenever it is short of memory.
  if (block->size >= kReclaimableBytes) madvise(block->data, block->size, MADV_FREE);
  for (auto& spare : spares) {
    block.reset(spare.exchange(block.release()));
    if (block == nullptr) return;
  }
}

// If no spare has this size, all are freed, so that spares never raise the peak memory use.
LargeBlock TakeSpare(int64_t size) {
  LargeBlock taken[kSpares];
  for (int i = 0; i < kSpares; ++i) {
    taken[i].reset(spares[i].exchange(nullptr));
    if (taken[i] == nullptr || taken[i]->size != size) continue;
    for (int j = 0; j < i; ++j) taken[j].reset(spares[j].exchange(taken[j].release()));
    return std::move(taken[i]);
  }
  return nullptr;
}

// The sizes are only hints, which avoid removing each block from the cache to read its size.
std::atomic<Block*> medium_spares[kMediumSpares];
std::atomic<int64_t> medium_sizes[kMediumSpares];

void KeepMedium(LargeBlock block) {
  static std::atomic<unsigned> evictions{0};
  auto* place = std::find(std::begin(medium_spares), std::end(medium_spares), nullptr);
  if (place == std::end(medium_spares)) place = &medium_spares[evictions++ % kMediumSpares];
  medium_sizes[place - medium_spares] = block->size;
  block.reset(place->exchange(block.release()));
}

LargeBlock TakeMedium(int64_t size) {
  for (int i = 0; i < kMediumSpares; ++i) {
    LargeBlock block(medium_sizes[i] == size ? medium_spares[i].exchange(nullptr) : nullptr);
    if (block != nullptr && block->size == size) return block;
  }
  // Frees as many cached bytes as are requested, so that these spares do not raise the peak either.
  for (int64_t i = 0, freed = 0; i < kMediumSpares && freed < size; ++i) {
    if (const LargeBlock block{medium_spares[i].exchange(nullptr)}) freed += block->size;
  }
  return LargeBlock(new Block(size, kCacheLine));
}

Error OutOfMemory(int64_t size) {
  return Error::OutOfMemoryError() << "out of host memory: tried to allocate " << size << " bytes";
}

Maybe<Buffer> AllocateLarge(int64_t size) {
  const int64_t rounded = size <= kMaxSpareBytes ? RoundUp(size, kHugePage) : size;
  LargeBlock block = TakeSpare(rounded);
  if (block == nullptr) {
    block.reset(new Block(rounded, kHugePage));
    CHECK_NOTNULL_OR_RETURN(block->memory) << OutOfMemory(size);
    madvise(block->data, size / kHugePage * kHugePage, MADV_HUGEPAGE);
  }
  void* const data = block->data;
  return Buffer(data, size, [owned = block.release()] { KeepOrFree(LargeBlock(owned)); });
}

}  // namespace

void ReleaseSpares() {
  for (auto& spare : spares) LargeBlock(spare.exchange(nullptr)).reset();
  for (auto& spare : medium_spares) LargeBlock(spare.exchange(nullptr)).reset();
}

bool IsAddressSpaceLimited() {
  return std::ranges::any_of(std::array{RLIMIT_AS, RLIMIT_DATA}, [](auto resource) {
    rlimit limit{};
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
  });
}

bool CanMap(int64_t size) {
  const auto probe = [size] {
    void* const memory =
        mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return memory != MAP_FAILED && munmap(memory, size) == 0;
  };
  if (probe()) return true;
  ReleaseSpares();
  return probe();
}

Maybe<Buffer> Allocate(int64_t size) {
  if (size >= kLargeBytes) return AllocateLarge(size);
  if (size >= kMediumBytes) {
    LargeBlock block = TakeMedium(size);
    CHECK_NOTNULL_OR_RETURN(block->memory) << OutOfMemory(size);
    void* const data = block->data;
    return Buffer(data, size, [owned = block.release()] { KeepMedium(LargeBlock(owned)); });
  }
  // Aligns by padding a malloc block, because the aligned allocators miss malloc's fast paths.
  const Block block(std::max<int64_t>(size, 1), size >= 8 * kCacheLine ? kCacheLine : 1);
  CHECK_NOTNULL_OR_RETURN(block.memory) << OutOfMemory(size);
  return Buffer(block.data, size, [memory = block.memory] { std::free(memory); });
}

}  // namespace oneflow::cpu
