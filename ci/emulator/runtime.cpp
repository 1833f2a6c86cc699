// Devices, contexts, errors and launches.

#include <cstdlib>
#include <map>
#include <utility>

#include "ci/emulator/machine.h"

namespace emulator {
namespace {

// What a block may use without asking.
constexpr size_t kPlainSharedBytes = 48 << 10;

int Setting(const char* name, int otherwise) {
  const char* const text = std::getenv(name);
  return text != nullptr ? std::atoi(text) : otherwise;
}

const int device_count = Setting("ONEFLOW_EMULATED_GPUS", kMaxDevices);
const int has_pools = Setting("ONEFLOW_EMULATED_POOLS", 1);
const int has_kernels = Setting("ONEFLOW_EMULATED_KERNELS", 1);
const int max_shared_bytes = Setting("ONEFLOW_EMULATED_SHARED_BYTES", 227 << 10);

// By device and kernel.
auto& shared_bytes_allowed = *new std::map<std::pair<int, const void*>, size_t>;
// Their addresses are the contexts that are not primary.
char other_contexts[kMaxDevices];

}  // namespace

Machine::Machine() {
  for (int device = 0; device < kMaxDevices; ++device)
    devices[device].streams = {{device, false}, {device, true}};
}

Machine& machine = *new Machine;
thread_local HostThread host_thread;

cudaError_t Launch(const cudaLaunchConfig_t& config, const void* kernel,
                   std::function<cudaError_t()> run_grid) {
  return CallOn(config.stream, [&](cudaStream_t stream) {
    const dim3 grid = config.gridDim;
    const dim3 block = config.blockDim;
    if (has_kernels == 0) return cudaErrorUnsupportedPtxVersion;
    if (grid.x == 0 || grid.x > 0x7FFFFFFFU || block.x == 0 || block.x > kMaxBlockSize ||
        grid.y * grid.z * block.y * block.z != 1) {
      return cudaErrorInvalidConfiguration;
    }
    const auto allowed = shared_bytes_allowed.find({stream->device, kernel});
    if (config.dynamicSmemBytes >
        (allowed != shared_bytes_allowed.end() ? allowed->second : kPlainSharedBytes))
      return cudaErrorInvalidValue;
    Push(stream, [&memory = CurrentDevice().memory, run_grid = std::move(run_grid)] {
      const DeviceMemory::Access access(memory);
      machine.fatal_error = run_grid();
    });
    return cudaSuccess;
  });
}

cudaError_t Enqueue(cudaStream_t handle, std::function<void()> work,
                    std::function<bool()> is_ready) {
  return CallOn(handle, [&](cudaStream_t stream) {
    const auto run = [&memory = CurrentDevice().memory, work = std::move(work)] {
      const DeviceMemory::Access access(memory);
      work();
    };
    Push(stream, run, std::move(is_ready));
    return cudaSuccess;
  });
}

}  // namespace emulator

using emulator::host_thread;
using emulator::machine;

extern "C" {

const char* cudaGetErrorName(cudaError_t error) {
  switch (error) {
#define OF_CASE(name) \
  case name: return #name;
    OF_CASE(cudaSuccess)
    OF_CASE(cudaErrorInvalidValue)
    OF_CASE(cudaErrorMemoryAllocation)
    OF_CASE(cudaErrorInvalidConfiguration)
    OF_CASE(cudaErrorInvalidDevice)
    OF_CASE(cudaErrorNoKernelImageForDevice)
    OF_CASE(cudaErrorUnsupportedPtxVersion)
    OF_CASE(cudaErrorInvalidResourceHandle)
    OF_CASE(cudaErrorNotReady)
    OF_CASE(cudaErrorIllegalAddress)
    OF_CASE(cudaErrorMisalignedAddress)
    OF_CASE(cudaErrorLaunchFailure)
#undef OF_CASE
  }
  return "unknown";
}

const char* cudaGetErrorString(cudaError_t error) {
  return error == cudaErrorMemoryAllocation ? "out of memory" : "the emulator refused the call";
}

cudaError_t cudaGetLastError() { return std::exchange(host_thread.last_error, cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return host_thread.last_error; }

cudaError_t cudaDriverGetVersion(int* version) {
  *version = CUDART_VERSION;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) {
  *count = emulator::device_count;
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* device) {
  *device = host_thread.device;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
  if (device < 0 || device >= emulator::device_count)
    return host_thread.last_error = cudaErrorInvalidDevice;
  host_thread.device = device;
  host_thread.context = &machine.devices[device];
  machine.devices[device].has_context = true;
  return cudaSuccess;
}

// Those of an H100.
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int /*device*/) {
  switch (attribute) {
    case cudaDevAttrMaxGridDimX: *value = 0x7FFFFFFF; return cudaSuccess;
    case cudaDevAttrMultiProcessorCount: *value = 132; return cudaSuccess;
    case cudaDevAttrComputeCapabilityMajor: *value = 9; return cudaSuccess;
    case cudaDevAttrComputeCapabilityMinor: *value = 0; return cudaSuccess;
    case cudaDevAttrMaxSharedMemoryPerBlockOptin:
      *value = emulator::max_shared_bytes;
      return cudaSuccess;
    case cudaDevAttrMemoryPoolsSupported: *value = emulator::has_pools; return cudaSuccess;
  }
  return host_thread.last_error = cudaErrorInvalidValue;
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute /*attribute*/, int value) {
  return emulator::Call([&] {
    if (value > emulator::max_shared_bytes) return cudaErrorInvalidValue;
    emulator::shared_bytes_allowed[{host_thread.device, kernel}] = value;
    return cudaSuccess;
  });
}

// The rest are the driver's.

int cuCtxGetCurrent(void** context) {
  *context = host_thread.context;
  return 0;
}

int cuCtxSetCurrent(void* context) {
  host_thread.context = context;
  host_thread.device = context == &machine.devices[1] || context == &emulator::other_contexts[1];
  return 0;
}

int cuCtxCreate_v2(void** context, unsigned /*flags*/, int device) {
  return cuCtxSetCurrent(*context = &emulator::other_contexts[device]);
}

int cuDevicePrimaryCtxRetain(void** context, int device) {
  *context = &machine.devices[device];
  machine.devices[device].has_context = true;
  return 0;
}

int cuDevicePrimaryCtxGetState(int device, unsigned* flags, int* is_active) {
  *flags = 0;
  *is_active = machine.devices[device].has_context ? 1 : 0;
  return 0;
}

}  // extern "C"
