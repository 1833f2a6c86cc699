// The number of threads that CPU kernels use.

#ifndef ONEFLOW_CORE_DEVICE_CPU_THREAD_COUNT_H_
#define ONEFLOW_CORE_DEVICE_CPU_THREAD_COUNT_H_

#include <cstdint>
#include <optional>
#include <string>

#include "oneflow/core/common/maybe.h"

namespace oneflow::cpu {

inline constexpr int kMaxThreads = 1024;

// Returns how many threads a kernel may use, including the caller. The default is the minimum of
// the number of CPUs in the affinity mask, the cgroup quota and OMP_NUM_THREADS.
int NumThreads();

Maybe<void> SetNumThreads(int64_t count);

// Returns the lowest CPU quota of this process's cgroup (v1 or v2) and its ancestors, rounded up to
// whole CPUs. `root` is the file system's root, which tests replace.
std::optional<int64_t> CgroupCpuQuota(const std::string& root);

}  // namespace oneflow::cpu

#endif  // ONEFLOW_CORE_DEVICE_CPU_THREAD_COUNT_H_
