// The memory of one emulated device.

#ifndef CI_EMULATOR_MEMORY_H_
#define CI_EMULATOR_MEMORY_H_

#include <cstddef>
#include <map>

namespace emulator {

// A fresh block is garbage, and ends just before a page that cannot be touched. No block can be
// touched by the host or by another device. Breaking these rules is a segmentation fault. Not
// thread-safe.
class DeviceMemory {
 public:
  // Lets work on this device touch its blocks while it lives.
  class Access {
   public:
    explicit Access(DeviceMemory& memory) : memory_(memory) { memory_.Protect(true); }
    Access(const Access&) = delete;
    ~Access() { memory_.Protect(false); }

   private:
    DeviceMemory& memory_;
  };

  DeviceMemory();

  // Null if the device is full.
  void* Allocate(size_t size);
  // The size that was asked for, or 0 if no block starts at `data`.
  size_t SizeOf(const void* data) const;
  void Free(void* data);
  // Whether the bytes lie inside one block.
  bool Holds(const void* data, size_t size) const;

 private:
  void Protect(bool accessible);

  // All blocks are carved from one reservation, in turn, so that a freed one is not soon reused.
  std::byte* arena_;
  size_t next_ = 0;
  size_t in_use_ = 0;
  std::map<const std::byte*, size_t> blocks_;
};

}  // namespace emulator

#endif  // CI_EMULATOR_MEMORY_H_
