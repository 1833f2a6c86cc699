// These run under the emulator.
#include "oneflow/core/common/maybe_matchers.h"
#include "oneflow/core/device/cuda/kernel.cuh"
#include "oneflow/core/device/cuda/runtime.h"
#include "oneflow/core/device/kernel_checks.h"

namespace oneflow::cuda {
namespace {

using ::testing::EndsWith;

__global__ void AssertBeforeBarrier(int64_t limit, FaultSink sink) {
  const KernelContext context = ContextAt(GridThreadIndex(), sink);
  OF_KERNEL_ASSERT(GridThreadIndex() < limit, "limit is %d", limit);
  __syncthreads();
}

__global__ void LoadMisaligned(const std::byte* data) { Pack<float, 4>::Load(data + 4); }

Maybe<void> AssertInFourBlocks(int64_t limit) {
  return RunChecked(JUST(Device::Cuda(0)),
                    [&](FaultSink sink) { return Launch(0, AssertBeforeBarrier, 4, limit, sink); });
}

TEST(CudaKernelTest, AFailedAssertionStrandsNoBlockAndSpoilsNoLaterKernel) {
  EXPECT_THAT(AssertInFourBlocks(kBlockSize + 5),
              FailsWith(ErrorKind::kKernelAssertion, EndsWith("(block 1, thread 5)")));
  EXPECT_THAT(AssertInFourBlocks(4 * kBlockSize), Succeeds());
}

bool allocates_at_exit = false;

// It runs after every exit handler, and so after the CUDA runtime's own teardown.
[[gnu::destructor]] void AllocateAtExit() {
  if (allocates_at_exit) std::cerr << Allocate(0, 64).error();
}

TEST(CudaKernelDeathTest, NoCallReachesCudaOnceTheProcessIsExiting) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto use_and_exit = [] {
    allocates_at_exit = Allocate(0, 64).IsOk();
    std::exit(0);
  };
  EXPECT_EXIT(use_and_exit(), ::testing::ExitedWithCode(0), "the process is exiting");
}

TEST(CudaKernelDeathTest, AFaultThatCudaMakesFatalSaysSo) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto fault = [] {
    const Buffer buffer = Allocate(0, 64).value();
    std::ignore = Launch(0, LoadMisaligned, 1, buffer.data());
    std::cerr << SynchronizeStream(0).error();
    _exit(1);
  };
  EXPECT_DEATH(fault(), "fatal: only a new process can use the GPU");
}

}  // namespace
}  // namespace oneflow::cuda
