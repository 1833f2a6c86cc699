// The emulator's shared state: devices, streams and memory pools. Queued work runs only when
// something waits for it, which exposes missing synchronization.
//
// These environment variables change the emulated machine:
//   ONEFLOW_EMULATED_GPUS=1               one GPU instead of two
//   ONEFLOW_EMULATED_POOLS=0              a driver without memory pools
//   ONEFLOW_EMULATED_KERNELS=0            a driver that cannot compile the build's PTX
//   ONEFLOW_EMULATED_SHARED_BYTES=65536   less shared memory than an H100 has
#ifndef CI_EMULATOR_MACHINE_H_
#define CI_EMULATOR_MACHINE_H_

#include <atomic>
#include <chrono>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "ci/emulator/cuda_runtime.h"
#include "ci/emulator/faults.h"
#include "ci/emulator/memory.h"

struct CUstream_st {
  struct Work {
    std::function<void()> run;
    std::function<bool()> is_ready;
  };

  size_t end() const { return done + queue.size(); }

  int device;
  bool is_blocking;  // Whether it synchronizes implicitly with stream 0.
  std::deque<Work> queue = {};
  size_t done = 0;
};

struct CUmemPoolHandle_st {
  uint64_t used = 0;
  uint64_t peak = 0;
  // As on a GPU, a request that fails leaves all free memory in the pool until it is trimmed.
  bool holds_all = false;
};

namespace emulator {

inline constexpr int kMaxDevices = 2;
inline constexpr unsigned kMaxBlockSize = 1024;

struct Device {
  DeviceMemory memory;
  CUmemPoolHandle_st pool;
  // Begins with the legacy default stream (stream 0) and then the per-thread default stream.
  std::deque<CUstream_st> streams;
  std::atomic<bool> has_context{false};
};

struct Machine {
  Machine();

  std::mutex mutex;
  Device devices[kMaxDevices];
  cudaError_t fatal_error = cudaSuccess;
};

// The CUDA runtime's thread-local state.
struct HostThread {
  int device = 0;
  void* context = nullptr;  // The primary context of a device is the address of its Device.
  cudaError_t last_error = cudaSuccess;
};

extern Machine& machine;
extern thread_local HostThread host_thread;

inline Device& CurrentDevice() { return machine.devices[host_thread.device]; }

// Returns null unless the handle refers to a stream of the current context.
cudaStream_t FindStream(cudaStream_t handle);
// Queues work on a stream, after any work that implicit synchronization with stream 0 requires.
void Push(cudaStream_t stream, std::function<void()> run, std::function<bool()> is_ready = nullptr);

enum class OnInjectedFailure { kSkip, kFinish };

// Runs `body` as an API call, with locking, fault injection and sticky errors. Every call that
// touches a device goes through it.
template <typename Body>
cudaError_t Call(const Body& body, OnInjectedFailure rule = OnInjectedFailure::kSkip,
                 cudaError_t failure = cudaErrorInvalidValue) {
  const CountedCall call;
  const std::lock_guard lock(machine.mutex);
  cudaError_t status = cudaSuccess;
  if (machine.fatal_error == cudaSuccess && (!call.fails() || rule == OnInjectedFailure::kFinish))
    status = body();
  if (call.fails()) status = failure;
  if (machine.fatal_error != cudaSuccess) status = machine.fatal_error;
  if (status != cudaSuccess && status != cudaErrorNotReady) host_thread.last_error = status;
  return status;
}

// Like Call, for an API call on a stream. `body` receives the stream that `handle` refers to.
template <typename Body, typename... Failing>
cudaError_t CallOn(cudaStream_t handle, const Body& body, Failing... failing) {
  return Call(
      [&] {
        cudaStream_t const stream = FindStream(handle);
        return stream != nullptr ? body(stream) : cudaErrorInvalidResourceHandle;
      },
      failing...);
}

}  // namespace emulator

#endif  // CI_EMULATOR_MACHINE_H_
