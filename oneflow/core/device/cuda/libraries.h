// NVIDIA's libraries, which are opened at first use.
#ifndef ONEFLOW_CORE_DEVICE_CUDA_LIBRARIES_H_
#define ONEFLOW_CORE_DEVICE_CUDA_LIBRARIES_H_

#include <string>

#include "oneflow/core/common/shared_library.h"

namespace oneflow::cuda {

// In a test build, the emulator stands in for each.
Maybe<SharedLibrary> OpenLibrary(const std::string& name);

// What we need of the driver beside the runtime. Each function returns 0 or an error code.
struct Driver {
  static Maybe<Driver> Load();

  // The runtime cannot go back to no device: setting device 0 would make a context on that GPU,
  // which takes hundreds of megabytes there.
  int (*get_context)(void** context);
  int (*set_context)(void* context);
  // Unlike the runtime's, this one needs no context.
  int (*get_pointer_attributes)(unsigned count, int* attributes, void** values,
                                const void* address);
  // These two are null before the driver for CUDA 12.5.
  int (*record_context)(void* context, void* event);
  int (*make_context_wait)(void* context, void* event);
};

inline Maybe<void> CheckDriverStatus(int status) {
  CHECK_EQ_OR_RETURN(status, 0) << "the CUDA driver has failed, with code " << status;
  return Ok();
}

}  // namespace oneflow::cuda

#endif  // ONEFLOW_CORE_DEVICE_CUDA_LIBRARIES_H_
