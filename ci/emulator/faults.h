// Fault injection: lets a test make one call of the emulated CUDA or NCCL fail.
#ifndef CI_EMULATOR_FAULTS_H_
#define CI_EMULATOR_FAULTS_H_

#include <cstdint>

// Makes one of this thread's calls fail, after `count` calls have succeeded. A negative count
// disables the injection. Returns what remained of the previous count, which is negative if that
// failure has occurred. A wait or a release that fails still does its work, as on a lost device.
extern "C" int64_t EmulatorFailCall(int64_t count);

namespace emulator {

// Counts one API call toward the injected failure. Calls nested in its scope are not counted.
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
