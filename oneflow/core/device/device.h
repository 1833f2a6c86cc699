// Device, which names the CPU or a GPU, and the calling thread's current GPU.
// This header is public: see docs/reference/cpp-api.md.

#ifndef ONEFLOW_CORE_DEVICE_DEVICE_H_
#define ONEFLOW_CORE_DEVICE_DEVICE_H_

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string_view>

#include "oneflow/core/common/maybe.h"

namespace oneflow {

// Get and set the calling thread's current GPU, which is unset at first. It is independent of the
// CUDA runtime's current device, which other libraries change.
std::optional<int> ChosenGpu();
void ChooseGpu(std::optional<int> index);

// Names a device, like torch.device. The device need not exist. The default is the CPU.
class Device {
 public:
  constexpr Device() = default;

  static constexpr Device Cpu() { return {}; }
  static Maybe<Device> Cuda(std::optional<int64_t> index = std::nullopt);
  // Parses "cpu", "cuda" or "cuda:1".
  static Maybe<Device> Parse(std::string_view text);

  bool is_cpu() const { return !is_cuda_; }
  bool is_cuda() const { return is_cuda_; }
  std::string_view type() const { return is_cuda_ ? "cuda" : "cpu"; }

  // A tensor's CUDA device always has an index. The CPU never has one.
  bool has_index() const { return index_ >= 0; }
  int index() const { return has_index() ? index_ : is_cuda_ ? ChosenGpu().value_or(0) : 0; }
  // Returns the device with its index filled in: plain "cuda" is the calling thread's current GPU.
  Device Resolved() const { return is_cuda_ ? Device(index()) : Cpu(); }

  bool operator==(const Device&) const = default;

 private:
  explicit Device(int cuda_index) : is_cuda_(true), index_(static_cast<int16_t>(cuda_index)) {}

  bool is_cuda_ = false;
  int16_t index_ = -1;
};

std::ostream& operator<<(std::ostream& out, Device device);

}  // namespace oneflow

#endif  // ONEFLOW_CORE_DEVICE_DEVICE_H_
