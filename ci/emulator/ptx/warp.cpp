// The instructions in which the lanes of a warp take part together. Their last operand names those.
#include "ci/emulator/ptx/program.h"

namespace emulator::ptx {
namespace {

void Shuffle(const Instruction& instruction, const Frame& frame, uint32_t lanes) {
  // It may also say whether the source was in range.
  const Operand* const in = &instruction.operands.back() - 3;
  const Row values = frame.In(in[0]);
  const char mode = instruction.words[2][0];  // up, down, bfly or idx
  ForEachLane(lanes, [&](int lane) {
    const auto distance = static_cast<int>(frame.In(in[1])[lane] & 31);
    const auto segment = static_cast<int>(frame.In(in[2])[lane] >> 8 & 31);
    const int limit = (lane & segment) | (static_cast<int>(frame.In(in[2])[lane] & 31) & ~segment);
    const int source = mode == 'u'   ? lane - distance
                       : mode == 'd' ? lane + distance
                       : mode == 'b' ? lane ^ distance
                                     : (lane & segment) | (distance & ~segment);
    const bool is_in_range = mode == 'u' ? source >= limit : source <= limit;
    if (is_in_range && (lanes >> source & 1) == 0)
      throw Trap{cudaErrorLaunchFailure, "a shuffle reads a lane that takes no part"};
    frame.Out(instruction.operands[0])[lane] = values[is_in_range ? source : lane];
    if (instruction.operands.size() == 6) frame.Out(instruction.operands[1])[lane] = is_in_range;
  });
}

void Ballot(const Instruction& instruction, const Frame& frame, uint32_t lanes) {
  const uint32_t ayes = LanesWhere(frame, instruction.operands[1]) & lanes;
  ForEachLane(lanes, [&](int lane) { frame.Out(instruction.operands[0])[lane] = ayes; });
}

}  // namespace

Handler DecodeWarpWide(const Instruction& instruction) {
  const std::string& op = instruction.words[0];
  if (op == "shfl") return Shuffle;
  if (op == "vote" && instruction.Has("ballot")) return Ballot;
  if (op == "bar" && instruction.Has("warp"))
    return [](const Instruction&, const Frame&, uint32_t) {};
  return nullptr;
}

}  // namespace emulator::ptx
