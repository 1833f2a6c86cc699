// Checks and printing inside kernels, with the same source for the CPU and CUDA. See
// docs/guides/errors.md.
// This header is public: see docs/reference/cpp-api.md.
#ifndef ONEFLOW_CORE_DEVICE_KERNEL_ASSERT_H_
#define ONEFLOW_CORE_DEVICE_KERNEL_ASSERT_H_

#include <cstdio>

#include "oneflow/core/device/fault_record.h"

namespace oneflow {

// Where a check reports, and for which work item. The macros below need one in scope, named
// `context`.
struct KernelContext {
  FaultSink sink;
  FaultPlace place;
};

}  // namespace oneflow

// Evaluates to `condition`. If that is false, the op fails with an error of `kind`. The message is
// the printf-style `format` with up to 8 numeric arguments. The kernel keeps running, so it must
// skip the invalid access itself.
#define OF_KERNEL_CHECK(kind, condition, format, ...)                                     \
  (__builtin_expect(static_cast<bool>(condition), 1)                                      \
       ? true                                                                             \
       : (::oneflow::detail::RecordFault(context.sink, context.place,                     \
                                         {kind, __FILE__, __LINE__, __func__, #condition, \
                                          format} __VA_OPT__(, ) __VA_ARGS__),            \
          false))

// Like OF_KERNEL_CHECK, for an internal invariant. The message includes the source location.
#define OF_KERNEL_ASSERT(condition, format, ...)                     \
  OF_KERNEL_CHECK(::oneflow::ErrorKind::kKernelAssertion, condition, \
                  format __VA_OPT__(, ) __VA_ARGS__)

// printf for kernels. Output from a GPU appears at the next synchronization, and so before any
// error is raised.
#ifdef __CUDA_ARCH__
#define OF_KERNEL_PRINTF(...) static_cast<void>(printf(__VA_ARGS__))
#else
#define OF_KERNEL_PRINTF(...) static_cast<void>((std::printf(__VA_ARGS__), std::fflush(stdout)))
#endif

#endif  // ONEFLOW_CORE_DEVICE_KERNEL_ASSERT_H_
