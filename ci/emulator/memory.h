// The memory of one emulated device.

#ifndef CI_EMULATOR_MEMORY_H_
#define CI_EMULATOR_MEMORY_H_

#include <cstddef>
#include <map>

namespace emulator {

// A new block is filled with garbage, and ends just before a guard page. Neither the host nor
// another device can access a block. An invalid access causes a segmentation fault. This class is
// not thread-safe.
class DeviceMemory {
 public:
  // Makes the device's blocks accessible for a scope, while work on this device runs.
  class Access {
   public:
    explicit Access(DeviceMemory& memory) : memory_(memory) { memory_.Protect(true); }
    Access(const Access&) = delete;
    ~Access() { memory_.Protect(false); }

   private:
    DeviceMemory& memory_;
  };

  static constexpr size_t kCapacity = size_t{1} << 30;

  DeviceMemory();

  size_t free_bytes() const { return kCapacity - in_use_; }

  // Returns null if the device is out of memory.
  void* Allocate(size_t size);
  // Returns the block's requested size, or 0 if no block starts at `data`.
  size_t SizeOf(const void* data) const;
  void Free(void* data);
  // Whether the bytes lie inside one block.
  bool Holds(const void* data, size_t size) const;

 private:
  void Protect(bool accessible);

  // Blocks are allocated round-robin from one reservation, so a freed block is not reused soon.
  std::byte* arena_;
  size_t next_ = 0;
  size_t in_use_ = 0;
  std::map<const std::byte*, size_t> blocks_;
};

}  // namespace emulator

#endif  // CI_EMULATOR_MEMORY_H_
