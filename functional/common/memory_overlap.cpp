#include "functional/common/memory_overlap.h"

#include "functional/convert.yaml.h"

namespace oneflow::functional {

Maybe<Tensor> ApartFrom(const Tensor& target, const Tensor& source) {
  if (!source.MayShareMemoryWith(target)) return source;
  return functional::Clone(source);
}

bool AreSameElements(const Tensor& a, const Tensor& b) {
  return a.data() == b.data() && a.device() == b.device() &&
         SizeOf(a.dtype()) == SizeOf(b.dtype()) && a.shape() == b.shape() &&
         a.strides() == b.strides();
}

}  // namespace oneflow::functional
