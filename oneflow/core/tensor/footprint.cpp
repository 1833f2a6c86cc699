#include "oneflow/core/tensor/footprint.h"

#include <algorithm>
#include <cstdlib>

namespace oneflow {

Footprint::Footprint(const Tensor& tensor)
    : device_(tensor.device()),
      begin_(reinterpret_cast<uintptr_t>(tensor.storage().begin())),
      size_(tensor.storage().end() - tensor.storage().begin()) {
  if (tensor.is_global()) return;
  begin_ = reinterpret_cast<uintptr_t>(tensor.data());
  size_ = SizeOf(tensor.dtype());
  for (int d = 0; d < tensor.ndim(); ++d) {
    if (tensor.shape()[d] == 1 || tensor.strides()[d] == 0) continue;
    const uintptr_t stride = std::abs(tensor.strides()[d]) * SizeOf(tensor.dtype());
    dims_.push_back({stride, stride * (tensor.shape()[d] - 1)});
    size_ += dims_.back().reach;
    if (tensor.strides()[d] < 0) begin_ -= dims_.back().reach;
  }
}

uintptr_t Footprint::WidthModulo(uintptr_t period) const {
  uintptr_t width = size_;
  for (const Dim& dim : dims_) width -= dim.stride % period == 0 ? dim.reach : 0;
  return width;
}

bool Footprint::MayOverlap(const Footprint& other) const {
  if (device_ != other.device_ || size_ == 0 || other.size_ == 0 ||
      begin_ + size_ <= other.begin_ || other.begin_ + other.size_ <= begin_)
    return false;
  const auto separates = [&](const Dim& dim) {
    const uintptr_t period = dim.stride;
    const uintptr_t gap = (other.begin_ % period + period - begin_ % period) % period;
    return WidthModulo(period) <= gap && gap + other.WidthModulo(period) <= period;
  };
  return std::ranges::none_of(dims_, separates) && std::ranges::none_of(other.dims_, separates);
}

}  // namespace oneflow
