#ifndef ONEFLOW_CORE_DEVICE_CPU_THREAD_POOL_H_
#define ONEFLOW_CORE_DEVICE_CPU_THREAD_POOL_H_

#include <cstdint>

#include "absl/functional/function_ref.h"

namespace oneflow::cpu {

// Work is measured as the bytes that a vectorized loop would read in the same time.

// Handing less than this to another thread costs more than it saves.
inline constexpr int64_t kMinWorkPerThread = int64_t{384} << 10;
// From here on, a kernel is long enough to pay for a BlockingRegion.
inline constexpr int64_t kBlockingWork = int64_t{512} << 10;

// `count` items of `work_each`, saturating: an expanded tensor may have 2^62 elements.
int64_t TotalWork(int64_t count, int64_t work_each);

// How many threads `work` can keep busy, from 1 to NumThreads().
int ThreadsFor(int64_t work);

// How many tasks to cut `work` into, so that `threads` finish together even if one is held up.
int64_t TasksFor(int64_t work, int threads);

// Calls `body(task, seat)` once for each task in [0, tasks), on up to `threads` threads, and
// returns when all are done. No two calls at the same time share a seat, which is in [0, threads).
// Every call sees the caller's floating-point environment. `body` must not throw.
//
// A call that is nested in another, or finds the pool busy, runs its tasks itself.
void ParallelFor(int64_t tasks, int threads, absl::FunctionRef<void(int64_t task, int seat)> body);

// The same for [0, count), which is not empty, cut into at most `tasks` parts.
void ParallelForParts(int64_t count, int64_t tasks, int threads,
                      absl::FunctionRef<void(int64_t begin, int64_t end, int seat)> body);

// Covers [0, count) with calls of `body(begin, end)`: in parallel, and in a BlockingRegion, if
// there is enough work.
void ParallelForRanges(int64_t count, int64_t work_each,
                       absl::FunctionRef<void(int64_t begin, int64_t end)> body);

}  // namespace oneflow::cpu

#endif  // ONEFLOW_CORE_DEVICE_CPU_THREAD_POOL_H_
