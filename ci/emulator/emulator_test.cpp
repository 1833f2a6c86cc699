// The emulator must catch the mistakes that it exists for.

#include <gtest/gtest.h>

#include "ci/emulator/cuda_runtime.h"

namespace {

// A fault is fatal to the device, so each test runs in a child process.
class EmulatorDeathTest : public ::testing::Test {
 protected:
  static constexpr unsigned kThreads = 64;

  EmulatorDeathTest() {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const cudaMemPoolProps properties{};
    cudaMemPool_t pool = nullptr;
    cudaMemPoolCreate(&pool, &properties);
    cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking);
    cudaMallocFromPoolAsync(reinterpret_cast<void**>(&data_), kThreads * sizeof(unsigned), pool,
                            stream_);
  }

  cudaError_t Launch(void (*kernel)(unsigned*), unsigned blocks = 1) const {
    const cudaLaunchConfig_t config{blocks, kThreads, 0, stream_};
    return cudaLaunchKernelEx(&config, kernel, data_);
  }

  // Exits with status 1 on an error.
  void Run(void (*kernel)(unsigned*)) const {
    Launch(kernel);
    _exit(cudaStreamSynchronize(stream_) == cudaSuccess ? 0 : 1);
  }

  cudaStream_t stream_ = nullptr;
  unsigned* data_ = nullptr;
};

TEST_F(EmulatorDeathTest, WorkWaitsUntilSomethingSynchronizes) {
  unsigned copy[kThreads] = {};
  Launch([](unsigned* data) { data[threadIdx.x] = __shfl_xor_sync(~0U, threadIdx.x, 1); });
  cudaMemcpyAsync(copy, data_, sizeof(copy), cudaMemcpyDeviceToHost, stream_);
  EXPECT_EQ(copy[40], 0);
  EXPECT_EQ(cudaStreamSynchronize(stream_), cudaSuccess);
  EXPECT_EQ(copy[40], 41);
}

TEST_F(EmulatorDeathTest, OnlyABlockingStreamWaitsForStreamZero) {
  cudaStream_t blocking = nullptr;
  cudaStreamCreateWithFlags(&blocking, cudaStreamDefault);
  const auto first_on = [&](cudaStream_t stream) {
    unsigned first = 0;
    cudaMemcpyAsync(&first, data_, sizeof(first), cudaMemcpyDeviceToHost, stream);
    cudaStreamSynchronize(stream);
    return first;
  };
  cudaMemsetAsync(data_, 1, sizeof(unsigned), nullptr);
  EXPECT_NE(first_on(stream_), 0x01010101U);
  EXPECT_EQ(first_on(blocking), 0x01010101U);
  cudaMemsetAsync(data_, 2, sizeof(unsigned), blocking);
  EXPECT_EQ(first_on(nullptr), 0x02020202U);
}

TEST_F(EmulatorDeathTest, RefusesAnEmptyGrid) {
  EXPECT_EQ(Launch([](unsigned*) {}, 0), cudaErrorInvalidConfiguration);
  cudaGetLastError();
}

TEST_F(EmulatorDeathTest, CatchesAnOverrun) {
  EXPECT_DEATH(Run([](unsigned* data) { data[threadIdx.x + 1] = 0; }), "");
}

TEST_F(EmulatorDeathTest, CatchesTheHostTouchingDeviceMemory) { EXPECT_DEATH(*data_ = 0, ""); }

TEST_F(EmulatorDeathTest, CatchesAMisalignedLoad) {
  EXPECT_DEATH(Run([](unsigned* data) { __ldg(reinterpret_cast<uint4*>(data + 1)); }),
               "misaligned");
}

TEST_F(EmulatorDeathTest, CatchesASkippedBarrier) {
  EXPECT_DEATH(Run([](unsigned*) {
                 if (threadIdx.x > 0) __syncthreads();
               }),
               "others skip");
}

}  // namespace
