#ifndef ONEFLOW_CORE_DEVICE_CPU_SIMD_TARGET_H_
#define ONEFLOW_CORE_DEVICE_CPU_SIMD_TARGET_H_

#include <string>
#include <string_view>
#include <vector>

#include "oneflow/core/common/maybe.h"

namespace oneflow::cpu {

// The instruction sets that the kernels were built for and this processor runs, best first, by
// Highway's names: "AVX3" is AVX-512.
std::vector<std::string> SimdTargets();

// For tests and benchmarks. No kernel may be running.
Maybe<void> SetSimdTarget(std::string_view name);

}  // namespace oneflow::cpu

#endif  // ONEFLOW_CORE_DEVICE_CPU_SIMD_TARGET_H_
