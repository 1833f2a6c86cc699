// Loads NVIDIA's libraries, including the driver API, at first use.
#ifndef ONEFLOW_CORE_DEVICE_CUDA_LIBRARIES_H_
#define ONEFLOW_CORE_DEVICE_CUDA_LIBRARIES_H_

#include <string>

#include "oneflow/core/common/shared_library.h"

namespace oneflow::cuda {

// Opens one of NVIDIA's libraries. In a test build, returns the emulator instead.
Maybe<SharedLibrary> OpenLibrary(const std::string& name);

// The driver API functions that the runtime API lacks. Each returns 0 or an error code.
struct Driver {
  static Maybe<Driver> Load();

  // The runtime API cannot restore the state of having no context: setting device 0 would create a
  // context on that GPU, which takes hundreds of megabytes.
  int (*get_context)(void** context);
  int (*set_context)(void* context);
  // Unlike the runtime API's version, this needs no current context.
  int (*get_pointer_attributes)(unsigned count, int* attributes, void** values,
                                const void* address);
  // These two are null with a driver older than CUDA 12.5.
  int (*record_context)(void* context, void* event);
  int (*make_context_wait)(void* context, void* event);
};

inline Maybe<void> CheckDriverStatus(int status) {
  CHECK_EQ_OR_RETURN(status, 0) << "the CUDA driver has failed, with code " << status;
  return Ok();
}

}  // namespace oneflow::cuda

#endif  // ONEFLOW_CORE_DEVICE_CUDA_LIBRARIES_H_
