#ifndef CI_EMULATOR_FAULTS_H_
#define CI_EMULATOR_FAULTS_H_

#include <cstdint>

namespace emulator {

// Makes one of this thread's calls that touch a device fail, after `count` have succeeded; with a
// negative count, none. Returns what was left of the last count, which is negative once it has
// struck. A wait or a release that fails has still done its work, as it has on a lost device.
int64_t FailCall(int64_t count);

}  // namespace emulator

#endif  // CI_EMULATOR_FAULTS_H_
