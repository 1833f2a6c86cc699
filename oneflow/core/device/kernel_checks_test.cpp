#include "oneflow/core/device/kernel_checks.h"

#include <thread>
#include <vector>

#include "oneflow/core/common/maybe_matchers.h"
#include "oneflow/core/device/kernel_assert.h"

namespace oneflow {
namespace {

using ::testing::HasSubstr;

template <typename Kernel>
Maybe<void> RunOnCpu(const Kernel& kernel) {
  return RunChecked(Device::Cpu(), [&](FaultSink sink) {
    kernel(KernelContext{sink, {0, 2, 3}});
    return Ok();
  });
}

TEST(KernelAssertTest, YieldsItsConditionAndEvaluatesValuesOnlyOnFailure) {
  int evaluations = 0;
  const Maybe<void> result = RunOnCpu([&](const KernelContext& context) {
    EXPECT_TRUE(OF_KERNEL_ASSERT(1 < 2, "%d", ++evaluations));
    EXPECT_FALSE(OF_KERNEL_ASSERT(2 < 1, "%d %.1f %u", -++evaluations, 0.5F, ~uint64_t{0}));
    EXPECT_FALSE(OF_KERNEL_ASSERT(3 < 1, "a later one"));
  });
  EXPECT_THAT(
      result,
      FailsWith(
          ErrorKind::kKernelAssertion,
          HasSubstr("Assertion '2 < 1' failed. -1 0.5 18446744073709551615 (block 2, thread 3)")));
}

TEST(KernelAssertTest, ShowsTheValuesEvenIfTheFormatIsWrong) {
  EXPECT_THAT(RunOnCpu([](const KernelContext& context) { OF_KERNEL_ASSERT(false, "%s", 7, 8); }),
              FailsWith(ErrorKind::kKernelAssertion, HasSubstr("failed. %s 7 8")));
}

TEST(KernelAssertTest, TheLowestPositionWinsAmongThreads) {
  const auto race = [](const KernelContext& shared) {
    std::vector<std::jthread> threads;
    for (int thread = 0; thread < 4; ++thread) {
      threads.emplace_back([&shared, thread] {
        for (int64_t position = 40'000 + thread; position >= 5; position -= 4) {
          const KernelContext context{shared.sink, {position, 0, thread}};
          OF_KERNEL_CHECK(ErrorKind::kIndex, false, "at %d of %d", position, thread);
        }
      });
    }
  };
  EXPECT_THAT(RunOnCpu(race), FailsWith(ErrorKind::kIndex, "at 5 of 1"));
}

}  // namespace
}  // namespace oneflow
