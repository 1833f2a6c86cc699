#ifndef ONEFLOW_CORE_DEVICE_CPU_THREAD_COUNT_H_
#define ONEFLOW_CORE_DEVICE_CPU_THREAD_COUNT_H_

#include <cstdint>
#include <optional>
#include <string>

#include "oneflow/core/common/maybe.h"

namespace oneflow::cpu {

inline constexpr int kMaxThreads = 1024;

// How many threads a kernel may use, the caller's included. Until it is set, it is the least of the
// CPUs in the affinity mask, the cgroup quota and OMP_NUM_THREADS.
int NumThreads();

Maybe<void> SetNumThreads(int64_t count);

// The tightest CPU quota on this process's cgroup (v1 or v2) and its ancestors, rounded up to whole
// CPUs. `root` stands for "/".
std::optional<int64_t> CgroupCpuQuota(const std::string& root);

}  // namespace oneflow::cpu

#endif  // ONEFLOW_CORE_DEVICE_CPU_THREAD_COUNT_H_
