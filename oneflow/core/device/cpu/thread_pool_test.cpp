#include "oneflow/core/device/cpu/thread_pool.h"

#include <gmock/gmock.h>

#include <atomic>
#include <cfenv>
#include <thread>
#include <vector>

namespace oneflow::cpu {
namespace {

TEST(ParallelForTest, RunsEachTaskOnceAndSharesNoSeat) {
  std::vector<int> runs(2000);
  std::atomic<bool> taken[4] = {};
  ParallelFor(2000, 4, [&](int64_t task, int thread_index) {
    EXPECT_FALSE(taken[thread_index].exchange(true));
    ++runs[task];
    std::this_thread::yield();
    taken[thread_index] = false;
  });
  EXPECT_THAT(runs, ::testing::Each(1));
}

TEST(ParallelForTest, MayBeNested) {
  std::atomic<int> count = 0;
  ParallelFor(8, 3, [&](int64_t, int) { ParallelFor(8, 3, [&](int64_t, int) { ++count; }); });
  EXPECT_EQ(count, 64);
}

TEST(ParallelForTest, ServesSeveralCallersWhileWorkersSleepAndWake) {
  const auto call_often = [] {
    std::vector<int64_t> counts(64);
    for (int round = 0; round < 300; ++round) {
      ParallelFor(std::ssize(counts), 2 + round % 3, [&](int64_t task, int) { ++counts[task]; });
      if (round % 10 == 0) std::this_thread::sleep_for(std::chrono::microseconds(300));
    }
    EXPECT_THAT(counts, ::testing::Each(300));
  };
  const std::jthread callers[] = {std::jthread(call_often), std::jthread(call_often),
                                  std::jthread(call_often)};
}

TEST(ParallelForTest, WorkersRoundAsTheCallerDoes) {
  std::fesetround(FE_UPWARD);
  ParallelFor(2000, 4, [](int64_t, int) {
    EXPECT_EQ(std::fegetround(), FE_UPWARD);
    std::this_thread::yield();
  });
  std::fesetround(FE_TONEAREST);
}

}  // namespace
}  // namespace oneflow::cpu
