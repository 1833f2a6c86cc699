#include "oneflow/core/device/cuda/check.h"

#include <string>

#include "absl/algorithm/container.h"
#include "absl/strings/str_format.h"

namespace oneflow::cuda {
namespace {

// The errors after which CUDA refuses all work in this process. They are given by number because
// older toolkits lack some of the names.
constexpr int kFatalErrors[] = {226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911};

// Explains the error raised when the build has no code for a kernel that this GPU can run.
std::string AdviseOnArchitecture() {
  int device = 0;
  int major = 0;
  int minor = 0;
  int driver = 0;
  cudaGetDevice(&device);
  cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device);
  cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, device);
  cudaDriverGetVersion(&driver);
  return absl::StrFormat(
      ". The build has no machine code for this GPU (sm_%d%d), and the driver (for CUDA %d.%d) "
      "cannot compile its PTX (from CUDA %d.%d). Build it again with CUDAARCHS=%d%d",
      major, minor, driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000,
      CUDART_VERSION % 1000 / 10, major, minor);
}

}  // namespace

Error ToError(cudaError_t status, const StackFrame& frame) {
  const bool lacks_code =
      status == cudaErrorNoKernelImageForDevice || status == cudaErrorUnsupportedPtxVersion;
  const std::string advice = lacks_code ? AdviseOnArchitecture() : "";
  cudaGetLastError();
  const bool is_fatal = absl::c_linear_search(kFatalErrors, static_cast<int>(status));
  return Error(status == cudaErrorMemoryAllocation ? ErrorKind::kOutOfMemory : ErrorKind::kRuntime)
             .At(frame)
         << "CUDA error: " << cudaGetErrorString(status) << " (" << cudaGetErrorName(status) << ")"
         << advice
         << (is_fatal ? ". CUDA makes this error fatal: only a new process can use the GPU" : "");
}

}  // namespace oneflow::cuda
