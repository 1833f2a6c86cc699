#include "oneflow/core/device/device.h"

#include <charconv>
#include <limits>
#include <ostream>

namespace oneflow {
namespace {

thread_local std::optional<int> chosen_gpu;

}  // namespace

std::optional<int> ChosenGpu() { return chosen_gpu; }
void ChooseGpu(std::optional<int> index) { chosen_gpu = index; }

Maybe<Device> Device::Cuda(std::optional<int64_t> index) {
  if (!index.has_value()) return Device(-1);
  constexpr int kMaxIndex = std::numeric_limits<decltype(index_)>::max();
  CHECK_OR_RETURN(0 <= *index && *index <= kMaxIndex)
      << "a device index must be in [0, " << kMaxIndex << "], but got " << *index;
  return Device(static_cast<int>(*index));
}

Maybe<Device> Device::Parse(std::string_view text) {
  if (text == "cpu" || text == "cpu:0") return Cpu();
  if (text == "cuda") return Cuda();
  constexpr std::string_view kPrefix = "cuda:";
  if (text.starts_with(kPrefix)) {
    const char* const last = text.data() + text.size();
    int64_t index = 0;
    const auto [end, status] = std::from_chars(text.data() + kPrefix.size(), last, index);
    if (status == std::errc() && end == last) return Cuda(index);
  }
  RETURN_ERROR() << "expected a device such as 'cpu', 'cuda' or 'cuda:1', but got '" << text << "'";
}

std::ostream& operator<<(std::ostream& out, Device device) {
  out << device.type();
  return device.has_index() ? out << ":" << device.index() : out;
}

}  // namespace oneflow
