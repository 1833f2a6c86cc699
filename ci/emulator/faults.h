// Lets a test fail the calls of the stand-ins for CUDA and NCCL, one at a time.
#ifndef CI_EMULATOR_FAULTS_H_
#define CI_EMULATOR_FAULTS_H_

#include <cstdint>

// Makes one of this thread's calls fail, after `count` have succeeded; with a negative count, none.
// Returns what was left of the last count, which is negative once it has struck. A wait or a
// release that fails has still done its work, as it has on a lost device.
extern "C" int64_t EmulatorFailCall(int64_t count);

namespace emulator {

// Counts as one call, whatever others are made while it lives.
class CountedCall {
 public:
  explicit CountedCall(bool counts = true);
  ~CountedCall();

  bool fails() const { return fails_; }

 private:
  bool fails_;
};

}  // namespace emulator

#endif  // CI_EMULATOR_FAULTS_H_
