#include <cstdint>
#include <cub/device/device_reduce.cuh>

// The time of `calls` float32 sums over `size` bytes on the GPU; negative if a CUDA call fails.
extern "C" double SecondsToRead(const char* /*host_data*/, int64_t size, int /*threads*/,
                                int calls) {
  const int64_t count = size / 4;
  float* input = nullptr;
  void* scratch = nullptr;
  size_t scratch_size = 0;
  cudaMalloc(&input, size + 4);
  cudaMemsetAsync(input, 0, size);
  cub::DeviceReduce::Sum(scratch, scratch_size, input, input + count, count);
  cudaMalloc(&scratch, scratch_size);

  cudaEvent_t start;
  cudaEvent_t end;
  cudaEventCreateWithFlags(&start, cudaEventDefault);
  cudaEventCreateWithFlags(&end, cudaEventDefault);
  cub::DeviceReduce::Sum(scratch, scratch_size, input, input + count, count);
  cudaEventRecord(start);
  for (int call = 0; call < calls; ++call)
    cub::DeviceReduce::Sum(scratch, scratch_size, input, input + count, count);
  cudaEventRecord(end);
  cudaEventSynchronize(end);
  float milliseconds = 0;
  cudaEventElapsedTime(&milliseconds, start, end);

  cudaEventDestroy(start);
  cudaEventDestroy(end);
  cudaFree(scratch);
  cudaFree(input);
  return cudaGetLastError() == cudaSuccess ? milliseconds / 1000.0 : -1;
}
