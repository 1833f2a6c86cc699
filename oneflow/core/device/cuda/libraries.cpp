#include "oneflow/core/device/cuda/libraries.h"

#include <tuple>

#include "oneflow/core/device/cuda/runtime.h"

namespace oneflow::cuda {

// Only this file uses the macro, so that the emulated builds can share all other object files with
// the real build.
bool IsEmulated() { return ONEFLOW_CUDA_IS_EMULATED; }

Maybe<SharedLibrary> OpenLibrary(const std::string& name) {
  return SharedLibrary::Open(IsEmulated() ? "liboneflow_functional.so" : name);
}

Maybe<Driver> Driver::Load() {
  const SharedLibrary file = JUST(OpenLibrary("libcuda.so.1"));
  Driver driver{};
  JUST(file.Bind("cuCtxGetCurrent", driver.get_context));
  JUST(file.Bind("cuCtxSetCurrent", driver.set_context));
  JUST(file.Bind("cuPointerGetAttributes", driver.get_pointer_attributes));
  std::ignore = file.Bind("cuCtxRecordEvent", driver.record_context);
  std::ignore = file.Bind("cuCtxWaitEvent", driver.make_context_wait);
  return driver;
}

}  // namespace oneflow::cuda
