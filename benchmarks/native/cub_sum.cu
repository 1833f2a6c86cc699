#include <cstdint>
#include <cub/device/device_reduce.cuh>

// The time of `calls` float32 sums over `size` bytes on the GPU; negative if a CUDA call fails.
extern "C" double SecondsToRead(const float* input, int64_t size, int /*threads*/, int calls) {
  const int64_t count = size / 4;
  float* output = nullptr;
  void* scratch = nullptr;
  size_t scratch_size = 0;
  cudaMalloc(&output, sizeof(float));
  cub::DeviceReduce::Sum(scratch, scratch_size, input, output, count);
  cudaMalloc(&scratch, scratch_size);

  cudaEvent_t start;
  cudaEvent_t end;
  cudaEventCreateWithFlags(&start, cudaEventDefault);
  cudaEventCreateWithFlags(&end, cudaEventDefault);
  cub::DeviceReduce::Sum(scratch, scratch_size, input, output, count);
  cudaEventRecord(start);
  for (int call = 0; call < calls; ++call)
    cub::DeviceReduce::Sum(scratch, scratch_size, input, output, count);
  cudaEventRecord(end);
  cudaEventSynchronize(end);
  float milliseconds = 0;
  cudaEventElapsedTime(&milliseconds, start, end);

  cudaEventDestroy(start);
  cudaEventDestroy(end);
  cudaFree(scratch);
  cudaFree(output);
  return cudaGetLastError() == cudaSuccess ? milliseconds / 1000.0 : -1;
}
