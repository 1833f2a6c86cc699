#include "oneflow/core/device/cpu/thread_pool.h"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <chrono>
#include <condition_variable>
#include <limits>
#include <mutex>
#include <new>
#include <thread>

#include "absl/cleanup/cleanup.h"
#include "oneflow/core/common/background_thread.h"
#include "oneflow/core/common/integer_math.h"
#include "oneflow/core/device/blocking_region.h"
#include "oneflow/core/device/cpu/allocator.h"
#include "oneflow/core/device/cpu/thread_count.h"

namespace oneflow::cpu {
namespace {

using Body = absl::FunctionRef<void(int64_t, int)>;

// How long an idle worker spins: long enough to pick up the next op of a loop without a system
// call, and short enough to leave the core to other libraries.
constexpr auto kSpinTime = std::chrono::microseconds(80);
// More tasks balance the load better, but each costs a contended atomic operation.
constexpr int64_t kTasksPerThread = 32;
// Tasks are divided into at most this many queues. Each thread scans them all before it stops.
constexpr int kMaxShares = 16;

void Pause() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

// Whether `condition` came true within kSpinTime.
template <typename Condition>
bool SpinUntil(const Condition& condition) {
  const auto deadline = std::chrono::steady_clock::now() + kSpinTime;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    Pause();
  }
  return true;
}

// The caller offers one thread index for each worker that it wants, and starts running
// tasks itself. When the tasks run out it withdraws the unclaimed indices, so it never waits for a
// worker that is still waking up.
class Pool {
 public:
  // Returns false, and runs nothing, if the pool is in use.
  bool TryRun(int64_t tasks, int helpers, Body body, Interruption* interruption) {
    if (busy_.exchange(true, std::memory_order_acquire)) return false;
    const absl::Cleanup free = [this] { busy_.store(false, std::memory_order_release); };
    Grow(helpers);
    helpers = std::min(helpers, workers_);
    body_ = &body;
    interruption_ = interruption;
    share_count_ = std::min(helpers + 1, kMaxShares);
    for (int i = 0; i < share_count_; ++i) {
      shares_[i].next.store(tasks * i / share_count_, std::memory_order_relaxed);
      shares_[i].end = tasks * (i + 1) / share_count_;
    }
    std::fegetenv(&environment_);

    finished_.store(0, std::memory_order_relaxed);
    open_indices_.store(helpers);
    if (sleepers_.load() > 0) {
      const std::lock_guard lock(mutex_);
      for (int i = 0; i < helpers; ++i) seat_offered_.notify_one();
    }

    RunTasks(0);

    const int joined = helpers - open_indices_.exchange(0);
    const auto all_finished = [&] { return finished_.load(std::memory_order_acquire) == joined; };
    if (!SpinUntil(all_finished)) {
      while (!all_finished()) {
        // A worker's task may be a long one that watches for an interrupt itself.
        if (interruption != nullptr) interruption->ShouldStop();
        std::this_thread::yield();
      }
    }
    return true;
  }

 private:
  // If the system refuses a thread, the work is shared among fewer.
  void Grow(int count) {
    while (workers_ < count && StartBackgroundThread("oneflow-worker", [this] { Serve(); }).IsOk())
      ++workers_;
  }

  [[noreturn]] void Serve() {
    while (true) {
      const int thread_index = ClaimThreadIndex();
      std::fesetenv(&environment_);
      RunTasks(thread_index);
      finished_.fetch_add(1, std::memory_order_release);
    }
  }

  int ClaimThreadIndex() {
    const auto offered = [this] { return open_indices_.load() > 0; };
    while (true) {
      if (!SpinUntil(offered)) {
        std::unique_lock lock(mutex_);
        ++sleepers_;
        // After any wake-up, even a late one, the worker spins again: another job is likely soon.
        if (!offered()) seat_offered_.wait(lock);
        --sleepers_;
      }
      int thread_index = open_indices_.load();
      if (thread_index > 0 && open_indices_.compare_exchange_strong(thread_index, thread_index - 1))
        return thread_index;
    }
  }

  // A thread starts with its own queue and then steals from the others, so that from one op to the
  // next it tends to get the data that is already in its cache.
  void RunTasks(int thread_index) {
    for (int i = 0; i < share_count_; ++i) {
      Share& share = shares_[(thread_index + i) % share_count_];
      while (share.next.load(std::memory_order_relaxed) < share.end) {
        if (interruption_ != nullptr && interruption_->ShouldStop()) return;
        const int64_t task = share.next.fetch_add(1, std::memory_order_relaxed);
        if (task < share.end) (*body_)(task, thread_index);
      }
    }
  }

  struct alignas(kCacheLine) Share {
    std::atomic<int64_t> next{0};
    int64_t end = 0;
  };

  std::atomic<bool> busy_{false};
  int workers_ = 0;
  const Body* body_ = nullptr;
  Interruption* interruption_ = nullptr;
  int share_count_ = 0;
  std::fenv_t environment_{};

  alignas(kCacheLine) std::atomic<int> open_indices_{0};
  Share shares_[kMaxShares];
  alignas(kCacheLine) std::atomic<int> finished_{0};

  std::atomic<int> sleepers_{0};
  std::mutex mutex_;
  std::condition_variable seat_offered_;
};

// The pool is never destroyed, so exit does not wait for it. A forked child has none of its
// threads, and gets a fresh pool in the same place.
alignas(Pool) std::byte pool_memory[sizeof(Pool)];
Pool* const pool = [] {
  pthread_atfork(nullptr, nullptr, [] { new (pool_memory) Pool; });
  return new (pool_memory) Pool;
}();

}  // namespace

int64_t TotalWork(int64_t count, int64_t work_each) {
  int64_t work;
  return __builtin_mul_overflow(count, work_each, &work) ? std::numeric_limits<int64_t>::max()
                                                         : work;
}

int ThreadsFor(int64_t work) {
  if (work < 2 * kMinWorkPerThread) return 1;
  return static_cast<int>(std::min<int64_t>(work / kMinWorkPerThread, NumThreads()));
}

int64_t TasksFor(int64_t work, int threads) {
  const int64_t for_balance =
      threads == 1
          ? 1
          : threads * std::clamp<int64_t>(work / threads / kMinWorkPerThread, 1, kTasksPerThread);
  return std::max(for_balance, work / kWorkBetweenInterrupts);
}

void ParallelFor(int64_t tasks, int threads, Body body, Interruption* interruption) {
  const auto helpers = static_cast<int>(std::min<int64_t>(threads, tasks) - 1);
  if (helpers > 0 && pool->TryRun(tasks, helpers, body, interruption)) return;
  for (int64_t task = 0; task < tasks; ++task) {
    if (task > 0 && interruption != nullptr && interruption->ShouldStop()) return;
    body(task, 0);
  }
}

void ParallelForParts(int64_t count, int64_t tasks, int threads,
                      absl::FunctionRef<void(int64_t, int64_t, int)> body,
                      Interruption* interruption) {
  const int64_t step = CeilDiv(count, tasks);
  ParallelFor(
      CeilDiv(count, step), threads,
      [&](int64_t task, int thread_index) {
        const int64_t begin = task * step;
        body(begin, begin + std::min(step, count - begin), thread_index);
      },
      interruption);
}

void ParallelForRanges(int64_t count, int64_t work_each,
                       absl::FunctionRef<void(int64_t, int64_t)> body, Interruption* interruption) {
  if (count == 0) return;
  const int64_t work = TotalWork(count, work_each);
  const BlockingRegion region(work >= kBlockingWork);
  const int threads = ThreadsFor(work);
  ParallelForParts(
      count, TasksFor(work, threads), threads,
      [&](int64_t begin, int64_t end, int /*thread_index*/) { body(begin, end); }, interruption);
}

}  // namespace oneflow::cpu
