// The PTX interpreter's state for the running block, and its performance counters.
#ifndef CI_EMULATOR_PTX_BLOCK_H_
#define CI_EMULATOR_PTX_BLOCK_H_

#include <cstdint>

namespace emulator::ptx {

// The counters since the last call of EmulatorTakeCounts. A warp's instruction counts as 32 however
// many of its lanes are active, since it takes the same time.
struct Counts {
  int64_t launches;
  int64_t blocks;  // The number of blocks in the largest launch.
  int64_t instructions;
  int64_t float64_operations;  // Includes conversions and comparisons.
  int64_t longest_warp;        // The most instructions that one warp issued, each counted once.
  // The remaining counters describe loads from global memory.
  int64_t bytes_loaded;
  int64_t sectors_requested;  // Distinct 32-byte sectors per instruction: requests to the L1 cache.
  int64_t sectors_fetched;    // Distinct sectors per block: what the L1 cache must fetch.
  int64_t bytes_used;         // Distinct bytes per block.
};

extern Counts counts;
// Loads are counted only while this is set, since counting them is slow.
extern bool counts_loads;

// Resets shared memory for the next block, with these dynamic and static sizes in bounds.
void StartBlock(int64_t dynamic_bytes, int64_t static_bytes);
void PassBarrier();
void EndBlock();

}  // namespace emulator::ptx

#endif  // CI_EMULATOR_PTX_BLOCK_H_
