// Connects a family of reducers that an extension defines to the CPU and CUDA engines. See
// docs/guides/extending.md.
#ifndef ONEFLOW_USER_KERNELS_REDUCE_EXTENSION_H_
#define ONEFLOW_USER_KERNELS_REDUCE_EXTENSION_H_

#include "oneflow/user/kernels/iteration/positions.h"
#include "oneflow/user/kernels/reduce/reduce.h"

#ifdef ONEFLOW_NO_DEVICE_CODE
#define OF_REDUCE_ON_CUDA(family, call) NoDeviceCode()
#else
#define OF_REDUCE_ON_CUDA(family, call) Reduce##family##OnCuda(call)
#endif

// Defines the ReduceFunction kernels::ReduceNAME, which runs `struct NAMEFamily`.
#define OF_DECLARE_EXTENSION_REDUCER(family)                                   \
  namespace oneflow::kernels {                                                 \
  Maybe<void> Reduce##family##OnCpu(const ReduceCall& call);                   \
  Maybe<void> Reduce##family##OnCuda(const ReduceCall& call);                  \
  inline Maybe<void> Reduce##family(const ReduceCall& call) {                  \
    if (!call.HasWork()) return Ok();                                          \
    if (call.input.device().is_cuda()) return OF_REDUCE_ON_CUDA(family, call); \
    return Reduce##family##OnCpu(call);                                        \
  }                                                                            \
  }

#endif  // ONEFLOW_USER_KERNELS_REDUCE_EXTENSION_H_
