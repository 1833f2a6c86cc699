// Parallel loops on the process's thread pool. "Work" is an estimate of run time, measured as the
// number of bytes that a vectorized loop would read in that time.

#ifndef ONEFLOW_CORE_DEVICE_CPU_THREAD_POOL_H_
#define ONEFLOW_CORE_DEVICE_CPU_THREAD_POOL_H_

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "oneflow/core/device/cpu/interruption.h"

namespace oneflow::cpu {

// Giving another thread less work than this costs more than it saves.
inline constexpr int64_t kMinWorkPerThread = int64_t{384} << 10;
// A kernel with at least this much work is long enough to be worth a BlockingRegion.
inline constexpr int64_t kBlockingWork = int64_t{512} << 10;

// A kernel checks for an interrupt after about this much work, which takes some milliseconds.
inline constexpr int64_t kWorkBetweenInterrupts = int64_t{64} << 20;

// Returns count * work_each, saturating because an expanded tensor may have 2^62 elements.
int64_t TotalWork(int64_t count, int64_t work_each);

// Returns how many threads `work` can keep busy, from 1 to NumThreads().
int ThreadsFor(int64_t work);

// Returns how many tasks to split `work` into, so that the load balances if a thread is delayed,
// and no task keeps an interrupt waiting.
int64_t TasksFor(int64_t work, int threads);

// Calls `body(task, thread_index)` once for each task in [0, tasks), on up to `threads` threads,
// and returns when all are done. `thread_index` is a thread index in [0, threads): concurrent calls
// have different thread indices, so it can index per-thread scratch memory. Every call runs with
// the caller's floating-point environment. `body` must not throw.
//
// If the call is nested in another, or the pool is busy, the calling thread runs all the tasks.
// Once `interruption` says to stop, no more tasks are started.
void ParallelFor(int64_t tasks, int threads,
                 absl::FunctionRef<void(int64_t task, int thread_index)> body,
                 Interruption* interruption = nullptr);

// Like ParallelFor, but splits [0, count) into at most `tasks` ranges. Requires count > 0.
void ParallelForParts(int64_t count, int64_t tasks, int threads,
                      absl::FunctionRef<void(int64_t begin, int64_t end, int thread_index)> body,
                      Interruption* interruption = nullptr);

// Calls `body(begin, end)` on ranges that partition [0, count). If there is enough work, the calls
// run in parallel and inside a BlockingRegion.
void ParallelForRanges(int64_t count, int64_t work_each,
                       absl::FunctionRef<void(int64_t begin, int64_t end)> body,
                       Interruption* interruption = nullptr);

// Like ParallelForRanges, but it fails if the user interrupts it.
inline Maybe<void> InterruptibleFor(int64_t count, int64_t work_each,
                                    absl::FunctionRef<void(int64_t begin, int64_t end)> body) {
  Interruption interruption;
  ParallelForRanges(count, work_each, body, &interruption);
  return std::move(interruption).Outcome();
}

}  // namespace oneflow::cpu

#endif  // ONEFLOW_CORE_DEVICE_CPU_THREAD_POOL_H_
