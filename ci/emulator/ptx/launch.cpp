// The part of the CUDA runtime that nvcc's host code calls to register and launch its kernels.
//
// A library's PTX is in the file that has its name and ".ptx". A kernel is first looked for in the
// file that ONEFLOW_EMULATED_PTX names, with which a test replaces some.
#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <utility>

#include "ci/emulator/machine.h"
#include "ci/emulator/ptx/block.h"
#include "ci/emulator/ptx/program.h"

namespace emulator::ptx {
namespace {

struct Kernel {
  const char* name;
  const Function* function = nullptr;
};

struct Registry {
  std::mutex mutex;
  std::map<const void*, Kernel> kernels;  // By the address of the host's stub.
};

// Kernels are registered before this file's own variables are made.
Registry& TheRegistry() {
  static auto& registry = *new Registry;
  return registry;
}

const Function& FunctionOf(const void* stub) try {
  const std::lock_guard lock(TheRegistry().mutex);
  Kernel& kernel = TheRegistry().kernels.at(stub);
  const char* const replacements = std::getenv("ONEFLOW_EMULATED_PTX");
  if (kernel.function == nullptr && replacements != nullptr)
    kernel.function = FindKernel(replacements, kernel.name);
  Dl_info library{};
  if (kernel.function == nullptr && dladdr(stub, &library) != 0)
    kernel.function = FindKernel(library.dli_fname + std::string(".ptx"), kernel.name);
  if (kernel.function == nullptr)
    throw std::runtime_error(std::string("no PTX for ") + kernel.name);
  return *kernel.function;
} catch (const std::exception& error) {
  std::fprintf(stderr, "CUDA emulator: %s\n", error.what());
  std::abort();
}

thread_local cudaLaunchConfig_t pushed_config;

}  // namespace
}  // namespace emulator::ptx

using namespace emulator::ptx;

// NOLINTBEGIN(bugprone-reserved-identifier): the names are CUDA's.
extern "C" {

// Waits for the current GPU, and gives the counts since the last call. Loads are counted from the
// first call on.
void EmulatorTakeCounts(Counts* taken) {
  cudaDeviceSynchronize();
  const std::lock_guard lock(emulator::machine.mutex);
  *taken = std::exchange(counts, {});
  counts_loads = true;
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* stub,
                                void** arguments) {
  const Function& kernel = FunctionOf(stub);
  std::vector<uint4> bytes(kernel.parameter_space.size());
  for (const Variable& parameter : kernel.parameters)
    std::memcpy(reinterpret_cast<char*>(bytes.data()) + parameter.offset, *arguments++,
                parameter.size);
  return emulator::Launch(*config, stub, [&kernel, bytes, config = *config] {
    std::copy(bytes.begin(), bytes.end(), kernel.parameter_space.begin());
    return Run(kernel, config);
  });
}

void** __cudaRegisterFatBinary(void* binary) { return static_cast<void**>(binary); }
void __cudaRegisterFatBinaryEnd() {}
void __cudaUnregisterFatBinary() {}
void __cudaRegisterVar() {}
char __cudaInitModule() { return 1; }

void __cudaRegisterFunction(void** /*binary*/, const void* stub, char* /*device_stub*/,
                            const char* name) {
  const std::lock_guard lock(TheRegistry().mutex);
  TheRegistry().kernels[stub] = {name};
}

// These four make up a launch with <<<...>>>, which CUB uses.

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                     cudaStream_t stream) {
  pushed_config = {grid, block, shared_bytes, stream};
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes,
                                       cudaStream_t* stream) {
  *grid = pushed_config.gridDim;
  *block = pushed_config.blockDim;
  *shared_bytes = pushed_config.dynamicSmemBytes;
  *stream = pushed_config.stream;
  return cudaSuccess;
}

cudaError_t __cudaGetKernel(const void** kernel, const void* stub) {
  *kernel = stub;
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(const void* stub, dim3 grid, dim3 block, void** arguments,
                               size_t shared_bytes, cudaStream_t stream) {
  const cudaLaunchConfig_t config{grid, block, shared_bytes, stream};
  return cudaLaunchKernelExC(&config, stub, arguments);
}

// CUB picks its tuning by the architecture that a kernel was compiled for.
struct FunctionAttributes {
  size_t bytes[3];
  int max_threads, registers, ptx_version, binary_version;
};

cudaError_t cudaFuncGetAttributes(FunctionAttributes* attributes, const void* stub) {
  const int architecture = FunctionOf(stub).architecture;
  *attributes = {{}, emulator::kMaxBlockSize, 0, architecture, architecture};
  return cudaSuccess;
}

// Registers are unknown here, so only the number of threads limits it.
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks,
                                                                   const void* /*stub*/,
                                                                   int threads) {
  *blocks = 2048 / threads;
  return cudaSuccess;
}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier)
