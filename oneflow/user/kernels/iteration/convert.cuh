// Device-side loads and stores of elements whose dtype is known only at run time. The conversions
// are not inlined, so that they add neither code size nor registers to a kernel.

#ifndef ONEFLOW_USER_KERNELS_ITERATION_CONVERT_CUH_
#define ONEFLOW_USER_KERNELS_ITERATION_CONVERT_CUH_

#include "oneflow/core/common/dtype.h"
#include "oneflow/core/device/cuda/kernel.cuh"

namespace oneflow::kernels {
namespace detail {

template <typename T>
__device__ __attribute__((noinline)) T LoadConverting(const void* address, DType dtype) {
  switch (dtype) {
#define OF_CASE(enumerator, Element, name) \
  case DType::enumerator: return ElementCast<T>(*static_cast<const Element*>(address));
    OF_FOR_EACH_DTYPE(OF_CASE)
#undef OF_CASE
  }
  return T{};
}

template <typename T>
__device__ __attribute__((noinline)) void StoreConverting(T value, void* address, DType dtype) {
  switch (dtype) {
#define OF_CASE(enumerator, Element, name) \
  case DType::enumerator: *static_cast<Element*>(address) = ElementCast<Element>(value); return;
    OF_FOR_EACH_DTYPE(OF_CASE)
#undef OF_CASE
  }
}

}  // namespace detail

template <typename T>
__device__ __forceinline__ T LoadAs(const void* address, DType dtype) {
  return dtype == kDTypeOf<T> ? *static_cast<const T*>(address)
                              : detail::LoadConverting<T>(address, dtype);
}

template <typename T>
__device__ __forceinline__ void StoreAs(T value, void* address, DType dtype) {
  if (dtype == kDTypeOf<T>) {
    *static_cast<T*>(address) = value;
  } else {
    detail::StoreConverting(value, address, dtype);
  }
}

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_ITERATION_CONVERT_CUH_
