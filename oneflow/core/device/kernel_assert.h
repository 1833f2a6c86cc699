// Checks and printing inside kernels, with the same source for the CPU and CUDA. See
// docs/errors.md.
#ifndef ONEFLOW_CORE_DEVICE_KERNEL_ASSERT_H_
#define ONEFLOW_CORE_DEVICE_KERNEL_ASSERT_H_

#include <cstdio>

#include "oneflow/core/device/fault_record.h"

namespace oneflow {

// What a check needs to know. The macros below look for one under the name `context`.
struct KernelContext {
  FaultSink sink;
  FaultPlace place;
};

}  // namespace oneflow

// Yields the condition. If it is false, the op fails with an error of `kind`, whose message is
// the format with up to 8 numbers, as printf has it. The kernel goes on, and must skip the access.
#define OF_KERNEL_CHECK(kind, condition, format, ...)                                     \
  (__builtin_expect(static_cast<bool>(condition), 1)                                      \
       ? true                                                                             \
       : (::oneflow::detail::RecordFault(context.sink, context.place,                     \
                                         {kind, __FILE__, __LINE__, __func__, #condition, \
                                          format} __VA_OPT__(, ) __VA_ARGS__),            \
          false))

// The same for a condition that the kernel's author relies on. The message shows where it is.
#define OF_KERNEL_ASSERT(condition, format, ...)                     \
  OF_KERNEL_CHECK(::oneflow::ErrorKind::kKernelAssertion, condition, \
                  format __VA_OPT__(, ) __VA_ARGS__)

// printf. From a GPU the text arrives when the host next waits for it, and so before any error.
#ifdef __CUDA_ARCH__
#define OF_KERNEL_PRINTF(...) static_cast<void>(printf(__VA_ARGS__))
#else
#define OF_KERNEL_PRINTF(...) static_cast<void>((std::printf(__VA_ARGS__), std::fflush(stdout)))
#endif

#endif  // ONEFLOW_CORE_DEVICE_KERNEL_ASSERT_H_
