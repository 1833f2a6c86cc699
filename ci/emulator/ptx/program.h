// An interpreter of the PTX that nvcc makes of our kernels. It is for tests only.
//
// An instruction runs on all the active lanes of a warp at once, so decoding it costs little, and
// the counts are those of a GPU's issue slots and memory requests.
#ifndef CI_EMULATOR_PTX_PROGRAM_H_
#define CI_EMULATOR_PTX_PROGRAM_H_

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "ci/emulator/cuda_runtime.h"

namespace emulator::ptx {

inline constexpr int kLanes = 32;
inline constexpr uint32_t kAllLanes = 0xFFFFFFFFU;

// A register of each lane. A narrower value is in the low bits, and extended as its type is.
using Row = std::array<uint64_t, kLanes>;

// A function's first registers. kFrame holds the address of the lane's local variables, and kSink
// takes results that nobody wants.
enum Special { kTid, kNtid, kCtaid, kNctaid, kLaneId, kFrame, kCarry, kSink, kSpecialCount };

struct Operand {
  int index = kSink;
  const Row* constant = nullptr;  // In place of a register.
  bool is_negated = false;        // For a predicate.
};

struct Function;
struct Instruction;

// One warp in one function.
struct Frame {
  const Row& In(const Operand& operand) const {
    return operand.constant != nullptr ? *operand.constant : registers[operand.index];
  }
  Row& Out(const Operand& operand) const { return registers[operand.index]; }

  Row* registers;
  int warp;
};

using Handler = void (*)(const Instruction&, const Frame&, uint32_t lanes);

// Bytes in a lane's frame.
struct Variable {
  int64_t offset;
  int64_t size;
};

struct Instruction {
  enum Flow { kNext, kWarpWide, kBranch, kCall, kBarrier, kReturn };

  bool Has(std::string_view modifier) const {
    return std::find(words.begin(), words.end(), modifier) != words.end();
  }

  Handler run = nullptr;
  Flow flow = kNext;
  bool is_guarded = false;
  bool is_float64 = false;
  int rounding = -1;  // As fesetround takes it, if it is not to the nearest.
  Operand guard;
  // In their order in the text. A vector gives one for each element, and an address its base.
  std::vector<Operand> operands;
  int64_t offset = 0;  // Of the address.
  int target = 0;      // Of a branch.
  const Function* callee = nullptr;
  std::vector<Variable> arguments;  // Of a call, its result first.
  std::vector<std::string> words;   // The opcode, and its modifiers and types.
  std::string text;
};

struct Function {
  std::string name;
  int architecture;                  // 90 for sm_90.
  std::vector<Variable> parameters;  // The result first, if it has one.
  std::vector<Instruction> code;
  int register_count = kSpecialCount;
  int64_t frame_bytes = 0;
  int64_t shared_bytes = 0;  // The static ones. They lie after kDynamicSharedBytes.
  // A kernel's parameters are here while it runs.
  mutable std::vector<uint4> parameter_space;
};

// The dynamic shared memory comes first in a block's, with this much room.
inline constexpr int64_t kDynamicSharedBytes = 256 << 10;

// Ends the running kernel.
struct Trap {
  cudaError_t error;
  std::string cause;
};

// The kernel `name` in the file at `path`, which `cuobjdump --dump-ptx` has written, or null.
// Throws std::runtime_error if it has something that the interpreter lacks.
const Function* FindKernel(const std::string& path, const std::string& name);

// Each returns null for an instruction that is not of its kind.
Handler DecodeArithmetic(const Instruction& instruction);
Handler DecodeMemory(const Instruction& instruction);
Handler DecodeWarpWide(const Instruction& instruction);

cudaError_t Run(const Function& kernel, const cudaLaunchConfig_t& config);

// Calls `visit.operator()<T>()` for a PTX type. A half is its bits.
template <typename Visit>
Handler VisitType(std::string_view type, const Visit& visit) {
  if (type == "f32") return visit.template operator()<float>();
  if (type == "f64") return visit.template operator()<double>();
  if (type == "s8") return visit.template operator()<int8_t>();
  if (type == "s16") return visit.template operator()<int16_t>();
  if (type == "s32") return visit.template operator()<int32_t>();
  if (type == "s64") return visit.template operator()<int64_t>();
  if (type == "u8" || type == "b8") return visit.template operator()<uint8_t>();
  if (type == "u16" || type == "b16") return visit.template operator()<uint16_t>();
  if (type == "u32" || type == "b32" || type == "pred")
    return visit.template operator()<uint32_t>();
  if (type == "u64" || type == "b64") return visit.template operator()<uint64_t>();
  return nullptr;
}

template <typename T>
T As(uint64_t bits) {
  if constexpr (std::same_as<T, float>) return std::bit_cast<float>(static_cast<uint32_t>(bits));
  if constexpr (std::same_as<T, double>) return std::bit_cast<double>(bits);
  return static_cast<T>(bits);
}

template <typename T>
uint64_t BitsOf(T value) {
  if constexpr (std::same_as<T, float>) return std::bit_cast<uint32_t>(value);
  if constexpr (std::same_as<T, double>) return std::bit_cast<uint64_t>(value);
  return static_cast<uint64_t>(value);
}

template <typename Body>
void ForEachLane(uint32_t lanes, const Body& body) {
  for (; lanes != 0; lanes &= lanes - 1) body(std::countr_zero(lanes));
}

// The lanes in which a predicate holds.
inline uint32_t LanesWhere(const Frame& frame, const Operand& predicate) {
  const Row& row = frame.In(predicate);
  uint32_t lanes = 0;
  for (int lane = kLanes - 1; lane >= 0; --lane) lanes = lanes << 1 | (row[lane] & 1);
  return predicate.is_negated ? ~lanes : lanes;
}

}  // namespace emulator::ptx

#endif  // CI_EMULATOR_PTX_PROGRAM_H_
