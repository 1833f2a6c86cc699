// Declares the entry points of each family of reducers. A family is one header in reducers/. It
// gets one source file for each device, so that the families compile in parallel.

#ifndef ONEFLOW_USER_KERNELS_REDUCE_FAMILIES_H_
#define ONEFLOW_USER_KERNELS_REDUCE_FAMILIES_H_

#include "oneflow/core/common/maybe.h"
#include "oneflow/user/kernels/reduce/reduce.h"

namespace oneflow::kernels {

#define OF_DECLARE(family)                                   \
  Maybe<void> Reduce##family##OnCpu(const ReduceCall& call); \
  Maybe<void> Reduce##family##OnCuda(const ReduceCall& call);
OF_FOR_EACH_REDUCER_FAMILY(OF_DECLARE)
#undef OF_DECLARE

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_REDUCE_FAMILIES_H_
