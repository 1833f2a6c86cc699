#include "ci/emulator/memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstring>

namespace emulator {
namespace {

constexpr size_t kArenaBytes = size_t{1} << 40;
// The widest load. A GPU aligns further, but then small overruns would not reach the guard page.
constexpr size_t kAlignment = 16;
// As floats of any width this is a NaN.
constexpr int kGarbage = 0xFF;

size_t RoundUp(size_t size, size_t multiple) { return (size + multiple - 1) / multiple * multiple; }

size_t PageSize() { return static_cast<size_t>(sysconf(_SC_PAGESIZE)); }

std::byte* PageOf(const std::byte* address) {
  return const_cast<std::byte*>(address) - reinterpret_cast<uintptr_t>(address) % PageSize();
}

void* Reserve(void* address, size_t size) {
  return mmap(address, size, PROT_NONE,
              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (address != nullptr ? MAP_FIXED : 0),
              -1, 0);
}

}  // namespace

DeviceMemory::DeviceMemory() : arena_(static_cast<std::byte*>(Reserve(nullptr, kArenaBytes))) {}

void* DeviceMemory::Allocate(size_t size) {
  if (arena_ == MAP_FAILED || size > kCapacity - in_use_) return nullptr;
  const size_t pages = RoundUp(size, PageSize());
  if (next_ + pages + PageSize() > kArenaBytes) return nullptr;
  std::byte* const first = arena_ + next_;
  next_ += pages + PageSize();
  mprotect(first, pages, PROT_READ | PROT_WRITE);
  std::memset(first, kGarbage, pages);
  mprotect(first, pages, PROT_NONE);
  std::byte* const data = first + pages - RoundUp(size, kAlignment);
  blocks_[data] = size;
  in_use_ += size;
  return data;
}

size_t DeviceMemory::SizeOf(const void* data) const {
  const auto block = blocks_.find(static_cast<const std::byte*>(data));
  return block == blocks_.end() ? 0 : block->second;
}

void DeviceMemory::Free(void* data) {
  const auto block = blocks_.extract(static_cast<std::byte*>(data));
  in_use_ -= block.mapped();
  Reserve(PageOf(block.key()), RoundUp(block.mapped(), PageSize()));
}

bool DeviceMemory::Holds(const void* data, size_t size) const {
  const auto* const begin = static_cast<const std::byte*>(data);
  auto block = blocks_.upper_bound(begin);
  if (block == blocks_.begin()) return false;
  --block;
  return begin + size <= block->first + block->second;
}

void DeviceMemory::Protect(bool accessible) {
  for (const auto& [data, size] : blocks_) {
    mprotect(PageOf(data), RoundUp(size, PageSize()),
             accessible ? PROT_READ | PROT_WRITE : PROT_NONE);
  }
}

}  // namespace emulator
