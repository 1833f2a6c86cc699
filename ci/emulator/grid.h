// Runs a kernel's threads as fibers.

#ifndef CI_EMULATOR_GRID_H_
#define CI_EMULATOR_GRID_H_

#include <functional>

#include "ci/emulator/cuda_runtime.h"

namespace emulator {

inline constexpr unsigned kMaxBlockSize = 1024;

// Blocks run one at a time, and they and their threads in a shuffled order. Not thread-safe.
cudaError_t RunGrid(unsigned blocks, unsigned block_size, const std::function<void()>& thread);

}  // namespace emulator

#endif  // CI_EMULATOR_GRID_H_
