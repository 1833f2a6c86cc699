// Lists and selects the SIMD instruction sets ("targets") that the CPU kernels dispatch to.

#ifndef ONEFLOW_CORE_DEVICE_CPU_SIMD_TARGET_H_
#define ONEFLOW_CORE_DEVICE_CPU_SIMD_TARGET_H_

#include <string>
#include <string_view>
#include <vector>

#include "oneflow/core/common/maybe.h"

namespace oneflow::cpu {

// Returns the targets that the kernels were built for and this processor supports, best first. The
// names are Highway's: "AVX3" is AVX-512.
std::vector<std::string> SimdTargets();

// Returns the size of a vector of the target that is in use.
int VectorBytes();

// Forces one target, for tests and benchmarks. Requires that no kernel is running.
Maybe<void> SetSimdTarget(std::string_view name);

}  // namespace oneflow::cpu

#endif  // ONEFLOW_CORE_DEVICE_CPU_SIMD_TARGET_H_
