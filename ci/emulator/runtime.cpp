// Devices, streams, events and pools. Queued work runs only when something waits for it.

#include <algorithm>
#include <atomic>
#include <cstring>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>

#include "ci/emulator/cuda_runtime.h"
#include "ci/emulator/faults.h"
#include "ci/emulator/grid.h"
#include "ci/emulator/memory.h"

struct CUstream_st {
  struct Work {
    Work(std::function<void()> run, std::function<bool()> is_ready = nullptr)
        : run(std::move(run)), is_ready(std::move(is_ready)) {}

    std::function<void()> run;
    std::function<bool()> is_ready;
  };

  int device;
  std::deque<Work> queue;
  size_t done = 0;
};

struct CUevent_st {
  int device;
  cudaStream_t stream = nullptr;
  size_t position = 0;
};

struct CUmemPoolHandle_st {
  uint64_t used = 0;
  uint64_t peak = 0;
};

namespace emulator {
namespace {

constexpr int kDevices = 2;

struct Device {
  DeviceMemory memory;
  CUmemPoolHandle_st pool;
  std::deque<CUstream_st> streams;
  std::atomic<bool> has_context{false};
};

struct Callback {
  cudaStream_t stream;
  size_t position;
  std::function<void(cudaError_t)> run;
};

struct Machine {
  std::mutex mutex;
  Device devices[kDevices];
  cudaError_t fatal_error = cudaSuccess;
  std::deque<Callback> callbacks;
};

Machine& machine = *new Machine;
thread_local int current_device = 0;
thread_local bool has_context = false;
thread_local cudaError_t last_error = cudaSuccess;

enum class IfMadeToFail { kSkip, kFinish };

// Every call that touches a device goes through here.
template <typename Body>
cudaError_t Call(const Body& body, IfMadeToFail rule = IfMadeToFail::kSkip,
                 cudaError_t failure = cudaErrorInvalidValue) {
  const CountedCall call;
  const std::lock_guard lock(machine.mutex);
  cudaError_t status = cudaSuccess;
  if (machine.fatal_error == cudaSuccess && (!call.fails() || rule == IfMadeToFail::kFinish))
    status = body();
  if (call.fails()) status = failure;
  if (machine.fatal_error != cudaSuccess) status = machine.fatal_error;
  if (status != cudaSuccess && status != cudaErrorNotReady) last_error = status;
  return status;
}

// The same for a call that needs `stream` to be one of the current device's.
template <typename Body, typename... Failing>
cudaError_t Call(cudaStream_t stream, const Body& body, Failing... failing) {
  return Call(
      [&] {
        const auto& streams = machine.devices[current_device].streams;
        const bool is_known = std::any_of(streams.begin(), streams.end(),
                                          [stream](const auto& known) { return &known == stream; });
        return is_known ? body() : cudaErrorInvalidResourceHandle;
      },
      failing...);
}

size_t End(cudaStream_t stream) { return stream->done + stream->queue.size(); }

// False if it came to work that is not ready.
bool RunUntil(cudaStream_t stream, size_t position) {
  while (stream->done < position) {
    const auto& is_ready = stream->queue.front().is_ready;
    if (machine.fatal_error == cudaSuccess && is_ready && !is_ready()) return false;
    const std::function<void()> work = std::move(stream->queue.front().run);
    stream->queue.pop_front();
    ++stream->done;
    if (machine.fatal_error == cudaSuccess && work) work();
  }
  return true;
}

// Other threads may make calls meanwhile.
template <typename Query>
cudaError_t WaitFor(const Query& query) {
  const CountedCall call;
  for (;; std::this_thread::sleep_for(std::chrono::microseconds(200))) {
    if (const cudaError_t status = query(); status != cudaErrorNotReady)
      return call.fails() ? last_error = cudaErrorInvalidValue : status;
  }
}

// Runs the streams up to their callbacks, and then those.
[[noreturn]] void ServeCallbacks() {
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(20))) {
    const std::lock_guard lock(machine.mutex);
    std::erase_if(machine.callbacks, [](const Callback& callback) {
      if (!RunUntil(callback.stream, callback.position)) return false;
      callback.run(machine.fatal_error);
      return true;
    });
  }
}

DeviceMemory& MemoryOf(int device) { return machine.devices[device].memory; }

}  // namespace

cudaError_t Launch(const cudaLaunchConfig_t& config, std::function<void()> thread) {
  return Call(config.stream, [&] {
    const dim3 grid = config.gridDim;
    const dim3 block = config.blockDim;
    if (grid.x == 0 || grid.x > 0x7FFFFFFFU || block.x == 0 || block.x > kMaxBlockSize ||
        grid.y * grid.z * block.y * block.z != 1) {
      return cudaErrorInvalidConfiguration;
    }
    config.stream->queue.emplace_back(
        [grid, block, device = current_device, thread = std::move(thread)] {
          const DeviceMemory::Access access(MemoryOf(device));
          machine.fatal_error = RunGrid(grid.x, block.x, thread);
        });
    return cudaSuccess;
  });
}

cudaError_t Enqueue(cudaStream_t stream, std::function<void()> work,
                    std::function<bool()> is_ready) {
  return Call(stream, [&] {
    stream->queue.emplace_back(
        [device = stream->device, work = std::move(work)] {
          const DeviceMemory::Access access(MemoryOf(device));
          work();
        },
        std::move(is_ready));
    return cudaSuccess;
  });
}

}  // namespace emulator

using emulator::Call;
using emulator::current_device;
using emulator::DeviceMemory;
using emulator::machine;
using emulator::MemoryOf;

const char* cudaGetErrorName(cudaError_t error) {
  switch (error) {
#define OF_CASE(name) \
  case name: return #name;
    OF_CASE(cudaSuccess)
    OF_CASE(cudaErrorInvalidValue)
    OF_CASE(cudaErrorMemoryAllocation)
    OF_CASE(cudaErrorInvalidConfiguration)
    OF_CASE(cudaErrorInvalidDevice)
    OF_CASE(cudaErrorInvalidResourceHandle)
    OF_CASE(cudaErrorNotReady)
    OF_CASE(cudaErrorMisalignedAddress)
    OF_CASE(cudaErrorLaunchFailure)
#undef OF_CASE
  }
  return "unknown";
}

const char* cudaGetErrorString(cudaError_t error) {
  return error == cudaErrorMemoryAllocation ? "out of memory" : "the emulator refused the call";
}

cudaError_t cudaGetLastError() { return std::exchange(emulator::last_error, cudaSuccess); }

cudaError_t cudaDriverGetVersion(int* version) {
  *version = CUDART_VERSION;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) {
  *count = emulator::kDevices;
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* device) {
  *device = current_device;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
  if (device < 0 || device >= emulator::kDevices)
    return emulator::last_error = cudaErrorInvalidDevice;
  current_device = device;
  machine.devices[device].has_context = emulator::has_context = true;
  return cudaSuccess;
}

int cuCtxGetCurrent(void** context) {
  *context = emulator::has_context ? &machine.devices[current_device] : nullptr;
  return 0;
}

int cuCtxSetCurrent(void* context) {
  emulator::has_context = context != nullptr;
  if (context != nullptr)
    current_device = static_cast<int>(static_cast<emulator::Device*>(context) - machine.devices);
  return 0;
}

int EmulatorHasContext(int device) { return machine.devices[device].has_context ? 1 : 0; }

cudaError_t cudaDeviceSynchronize() {
  return emulator::WaitFor([] {
    return Call([] {
      bool is_idle = true;
      for (CUstream_st& stream : machine.devices[current_device].streams)
        is_idle &= emulator::RunUntil(&stream, emulator::End(&stream));
      return is_idle ? cudaSuccess : cudaErrorNotReady;
    });
  });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  return Call([&] {
    *stream =
        &machine.devices[current_device].streams.emplace_back(CUstream_st{current_device, {}});
    return cudaSuccess;
  });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return Call(stream, [&] {
    return emulator::RunUntil(stream, emulator::End(stream)) ? cudaSuccess : cudaErrorNotReady;
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return emulator::WaitFor([stream] { return cudaStreamQuery(stream); });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream,
                                  void (*callback)(cudaStream_t, cudaError_t, void*), void* data,
                                  unsigned /*flags*/) {
  static std::once_flag once;
  std::call_once(once, [] { std::thread(emulator::ServeCallbacks).detach(); });
  return Call(stream, [&] {
    machine.callbacks.push_back({stream, emulator::End(stream),
                                 [=](cudaError_t status) { callback(stream, status, data); }});
    return cudaSuccess;
  });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  return Call([&] {
    // The handles 1 and 2 are CUDA's default streams, on which nothing is ever queued here.
    if (reinterpret_cast<uintptr_t>(stream) > 2 && event->stream != nullptr) {
      stream->queue.emplace_back(nullptr, [recorded = *event] {
        return emulator::RunUntil(recorded.stream, recorded.position);
      });
    }
    return cudaSuccess;
  });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) {
  return Call([&] {
    *event = new CUevent_st{current_device};
    return cudaSuccess;
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return Call(stream, [&] {
    if (event->device != stream->device) return cudaErrorInvalidResourceHandle;
    *event = {event->device, stream, emulator::End(stream)};
    return cudaSuccess;
  });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  delete event;
  return cudaSuccess;
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  *pool = &machine.devices[properties->location.id].pool;
  return cudaSuccess;
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute,
                                    void* /*value*/) {
  return Call([&] {
    if (attribute == cudaMemPoolAttrUsedMemHigh) pool->peak = 0;
    return cudaSuccess;
  });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return Call([&] {
    *static_cast<uint64_t*>(value) =
        attribute == cudaMemPoolAttrUsedMemHigh ? pool->peak : pool->used;
    return cudaSuccess;
  });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t /*pool*/, size_t /*bytes*/) { return cudaSuccess; }

cudaError_t cudaMallocFromPoolAsync(void** data, size_t size, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  return Call(
      stream,
      [&] {
        *data = MemoryOf(stream->device).Allocate(size);
        if (*data == nullptr) return cudaErrorMemoryAllocation;
        pool->used += size;
        pool->peak = std::max(pool->peak, pool->used);
        return cudaSuccess;
      },
      emulator::IfMadeToFail::kSkip, cudaErrorMemoryAllocation);
}

cudaError_t cudaFreeAsync(void* data, cudaStream_t stream) {
  return Call(
      stream,
      [&] {
        DeviceMemory& memory = MemoryOf(stream->device);
        if (memory.SizeOf(data) == 0) return cudaErrorInvalidValue;
        machine.devices[stream->device].pool.used -= memory.SizeOf(data);
        stream->queue.emplace_back([&memory, data] { memory.Free(data); });
        return cudaSuccess;
      },
      emulator::IfMadeToFail::kFinish);
}

cudaError_t cudaMalloc(void** data, size_t size) {
  return Call([&] {
    *data = MemoryOf(current_device).Allocate(size);
    return *data != nullptr ? cudaSuccess : cudaErrorMemoryAllocation;
  });
}

cudaError_t cudaFree(void* data) {
  cudaDeviceSynchronize();
  return Call([&] {
    if (MemoryOf(current_device).SizeOf(data) == 0) return cudaErrorInvalidValue;
    MemoryOf(current_device).Free(data);
    return cudaSuccess;
  });
}

cudaError_t cudaHostAlloc(void** data, size_t size, unsigned /*flags*/) {
  return Call([&] {
    *data = std::memset(new std::byte[size], 0xFF, size);
    return cudaSuccess;
  });
}

cudaError_t cudaMemsetAsync(void* data, int value, size_t size, cudaStream_t stream) {
  return emulator::Enqueue(stream, [=] { std::memset(data, value, size); });
}

cudaError_t cudaMemcpyAsync(void* target, const void* source, size_t size, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return Call(stream, [&] {
    DeviceMemory& memory = MemoryOf(stream->device);
    if (!memory.Holds(kind == cudaMemcpyHostToDevice ? target : source, size))
      return cudaErrorInvalidValue;
    stream->queue.emplace_back([=, &memory] {
      const DeviceMemory::Access access(memory);
      std::memcpy(target, source, size);
    });
    return cudaSuccess;
  });
}

cudaError_t cudaMemcpyPeerAsync(void* target, int target_device, const void* source,
                                int source_device, size_t size, cudaStream_t stream) {
  return Call(stream, [&] {
    if (!MemoryOf(target_device).Holds(target, size) ||
        !MemoryOf(source_device).Holds(source, size))
      return cudaErrorInvalidValue;
    stream->queue.emplace_back([=] {
      const DeviceMemory::Access write(MemoryOf(target_device));
      const DeviceMemory::Access read(MemoryOf(source_device));
      std::memcpy(target, source, size);
    });
    return cudaSuccess;
  });
}
