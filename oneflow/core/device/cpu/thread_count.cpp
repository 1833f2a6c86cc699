#include "oneflow/core/device/cpu/thread_count.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <fstream>
#include <thread>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "oneflow/core/common/integer_math.h"

namespace oneflow::cpu {
namespace {

// 0 until it is first set or read.
std::atomic<int> thread_count{0};

std::optional<int64_t> QuotaOf(const std::string& folder) {
  int64_t quota = 0;
  int64_t period = 0;
  // An unlimited quota is written as "max" in cgroup v2, and as -1 in v1.
  if (!(std::ifstream(folder + "/cpu.max") >> quota >> period)) {
    std::ifstream(folder + "/cpu.cfs_quota_us") >> quota;
    std::ifstream(folder + "/cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return CeilDiv(quota, period);
}

int64_t CpusInAffinityMask() {
  cpu_set_t mask;
  if (sched_getaffinity(0, sizeof(mask), &mask) == 0) return CPU_COUNT(&mask);
  return std::max(std::thread::hardware_concurrency(), 1U);
}

// The variable may list a count for each level of nesting; ours is the first.
std::optional<int64_t> OmpNumThreads() {
  const char* const text = std::getenv("OMP_NUM_THREADS");
  int64_t count = 0;
  if (text == nullptr || !absl::SimpleAtoi(*absl::StrSplit(text, ',').begin(), &count)) return {};
  return count > 0 ? std::optional(count) : std::nullopt;
}

int DefaultNumThreads() {
  return static_cast<int>(std::min({CpusInAffinityMask(), CgroupCpuQuota("/").value_or(kMaxThreads),
                                    OmpNumThreads().value_or(kMaxThreads), int64_t{kMaxThreads}}));
}

}  // namespace

std::optional<int64_t> CgroupCpuQuota(const std::string& root) {
  std::optional<int64_t> tightest;
  std::ifstream memberships(root + "/proc/self/cgroup");
  // A line is "id:controllers:path", where v2 lists no controllers.
  for (std::string line; std::getline(memberships, line);) {
    const std::vector<std::string> fields = absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (fields.size() != 3) continue;
    const std::vector<std::string> controllers = absl::StrSplit(fields[1], ',');
    if (!fields[1].empty() && !absl::c_linear_search(controllers, "cpu")) continue;
    std::string folder = absl::StrCat(root, "/sys/fs/cgroup/", fields[1]);
    for (const auto name : absl::StrSplit(fields[2], '/')) {
      absl::StrAppend(&folder, "/", name);
      if (const auto quota = QuotaOf(folder))
        tightest = std::min(*quota, tightest.value_or(*quota));
    }
  }
  return tightest;
}

int NumThreads() {
  int count = thread_count.load(std::memory_order_relaxed);
  if (count != 0) return count;
  const int initial = DefaultNumThreads();
  return thread_count.compare_exchange_strong(count, initial) ? initial : count;
}

Maybe<void> SetNumThreads(int64_t count) {
  CHECK_OR_RETURN(1 <= count && count <= kMaxThreads)
      << "the number of threads must be in [1, " << kMaxThreads << "], but got " << count;
  thread_count.store(static_cast<int>(count), std::memory_order_relaxed);
  return Ok();
}

}  // namespace oneflow::cpu
