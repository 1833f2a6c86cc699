// Runs a kernel's threads as fibers. Not thread-safe.

#include <algorithm>
#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <cstdio>
#include <numeric>
#include <random>
#include <vector>

#include "ci/emulator/machine.h"

dim3 threadIdx;
dim3 blockIdx;
dim3 blockDim;
dim3 gridDim;

namespace emulator {
namespace {

namespace context = boost::context;

constexpr unsigned kWarpSize = 32;
constexpr size_t kStackBytes = 128 << 10;

enum class Stop { kAtBarrier, kAtShuffle, kDone };

struct Thread {
  context::fiber fiber;  // It runs one kernel after another.
  Stop stop = Stop::kDone;
  unsigned offered = 0;
  unsigned source = 0;
  unsigned received = 0;
  unsigned ballot = 0;  // Which threads of the warp have offered something other than 0.
};

struct Faulted {
  cudaError_t error;
};

// Never destroyed: that would unwind the fibers at exit.
auto& threads = *new std::vector<Thread>(kMaxBlockSize);
auto& scheduler = *new context::fiber;
auto& dynamic_shared = *new std::vector<uint4>;
const std::function<void()>* kernel = nullptr;
cudaError_t status = cudaSuccess;
std::minstd_rand shuffler;  // NOLINT: a fixed seed makes a failure repeat.

void Yield(Stop stop) {
  threads[threadIdx.x].stop = stop;
  scheduler = std::move(scheduler).resume();
}

context::fiber Serve(context::fiber&& caller) {
  scheduler = std::move(caller);
  while (true) {
    try {
      (*kernel)();
    } catch (const Faulted& fault) {
      status = fault.error;
    }
    Yield(Stop::kDone);
  }
}

void Resume(unsigned index) {
  Thread& thread = threads[index];
  if (!thread.fiber)
    thread.fiber = {std::allocator_arg, context::protected_fixedsize_stack(kStackBytes), Serve};
  threadIdx.x = index;
  thread.fiber = std::move(thread.fiber).resume();
}

bool AllAt(Stop stop, unsigned begin, unsigned end) {
  return std::all_of(&threads[begin], &threads[begin] + (end - begin),
                     [stop](const Thread& thread) { return thread.stop == stop; });
}

// Runs a warp until it can go no further alone, so that warps get far ahead of each other.
void RunWarp(unsigned begin, unsigned end) {
  const unsigned turn = shuffler();
  while (true) {
    for (unsigned i = 0; i < end - begin; ++i) Resume(begin + (turn + i) % (end - begin));
    if (end - begin < kWarpSize || !AllAt(Stop::kAtShuffle, begin, end)) return;
    unsigned ballot = 0;
    for (unsigned i = begin; i < end; ++i)
      ballot |= unsigned{threads[i].offered != 0} << (i - begin);
    for (unsigned i = begin; i < end; ++i) {
      threads[i].received = threads[threads[i].source].offered;
      threads[i].ballot = ballot;
    }
  }
}

std::vector<unsigned> Shuffled(unsigned count) {
  std::vector<unsigned> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), shuffler);
  return order;
}

void RunBlock(unsigned size) {
  do {
    for (const unsigned warp : Shuffled((size + kWarpSize - 1) / kWarpSize)) {
      RunWarp(warp * kWarpSize, std::min(size, (warp + 1) * kWarpSize));
    }
  } while (AllAt(Stop::kAtBarrier, 0, size));
  if (status == cudaSuccess && !AllAt(Stop::kDone, 0, size)) {
    std::fputs("CUDA emulator: some threads wait at a barrier or shuffle that others skip\n",
               stderr);
    status = cudaErrorLaunchFailure;
  }
}

}  // namespace

cudaError_t RunOnFibers(const cudaLaunchConfig_t& config, const std::function<void()>& thread) {
  kernel = &thread;
  gridDim = config.gridDim;
  blockDim = config.blockDim;
  for (const unsigned block : Shuffled(gridDim.x)) {
    blockIdx = block;
    dynamic_shared.assign((config.dynamicSmemBytes + 15) / 16, {~0U, ~0U, ~0U, ~0U});
    if (status == cudaSuccess) RunBlock(blockDim.x);
  }
  return status;
}

void* DynamicSharedMemory() { return dynamic_shared.data(); }

void Fault(cudaError_t error, const char* cause) {
  std::fprintf(stderr, "CUDA emulator: %s, in block %u, thread %u\n", cause, blockIdx.x,
               threadIdx.x);
  throw Faulted{error};
}

}  // namespace emulator

void __syncthreads() { emulator::Yield(emulator::Stop::kAtBarrier); }

unsigned __shfl_xor_sync(unsigned mask, unsigned value, int lane_mask) {
  if (mask != 0xFFFFFFFFU || static_cast<unsigned>(lane_mask) >= emulator::kWarpSize) {
    emulator::Fault(cudaErrorLaunchFailure, "a shuffle must be among the whole warp");
  }
  emulator::Thread& thread = emulator::threads[threadIdx.x];
  thread.offered = value;
  thread.source = threadIdx.x ^ static_cast<unsigned>(lane_mask);
  emulator::Yield(emulator::Stop::kAtShuffle);
  return thread.received;
}

unsigned __ballot_sync(unsigned mask, int predicate) {
  __shfl_xor_sync(mask, static_cast<unsigned>(predicate), 0);
  return emulator::threads[threadIdx.x].ballot;
}
