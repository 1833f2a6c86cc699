// What the interpreter keeps for the running block, and what it counts.
#ifndef CI_EMULATOR_PTX_BLOCK_H_
#define CI_EMULATOR_PTX_BLOCK_H_

#include <cstdint>

namespace emulator::ptx {

// Since the last call of EmulatorTakeCounts. A warp's instruction counts as 32, however many of its
// lanes are active, since it takes the same time.
struct Counts {
  int64_t launches;
  int64_t blocks;  // Of the launch that has the most.
  int64_t instructions;
  int64_t float64_operations;  // Conversions and comparisons too.
  int64_t longest_warp;        // The instructions of one warp, each counted once.
  // The rest are about loads from global memory.
  int64_t bytes_loaded;
  int64_t sectors_requested;  // Each instruction's distinct 32-byte sectors, from the L1 cache.
  int64_t sectors_fetched;    // Each block's distinct sectors, which that cache must fetch.
  int64_t bytes_used;         // Each block's distinct bytes.
};

extern Counts counts;
// Loads are counted only while this is set, since that is slow.
extern bool counts_loads;

// Gives the next block fresh shared memory, of which these ranges are in bounds.
void StartBlock(int64_t dynamic_bytes, int64_t static_bytes);
void PassBarrier();
void EndBlock();

}  // namespace emulator::ptx

#endif  // CI_EMULATOR_PTX_BLOCK_H_
