// An interpreter for the PTX that nvcc generates from our kernels. It is for tests only.
//
// An instruction runs on all the active lanes of a warp at once. That amortizes decoding, and makes
// the counters correspond to a GPU's issue slots and memory requests.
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

// One register, for all lanes. A narrower value is sign- or zero-extended according to its type.
using Row = std::array<uint64_t, kLanes>;

// The special registers, which come first in every function. kFrame holds the address of the lane's
// local variables, and kSink receives discarded results.
enum Special { kTid, kNtid, kCtaid, kNctaid, kLaneId, kFrame, kCarry, kSink, kSpecialCount };

struct Operand {
  int index = kSink;
  const Row* constant = nullptr;  // If not null, used instead of a register.
  bool is_negated = false;        // For a predicate.
};

struct Function;
struct Instruction;

// The registers of one warp in one function call.
struct Frame {
  const Row& In(const Operand& operand) const {
    return operand.constant != nullptr ? *operand.constant : registers[operand.index];
  }
  Row& Out(const Operand& operand) const { return registers[operand.index]; }

  Row* registers;
  int warp;
};

using Handler = void (*)(const Instruction&, const Frame&, uint32_t lanes);

// A range of bytes in a lane's stack frame.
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
  int rounding = -1;  // A mode for fesetround, or -1 for round to nearest.
  Operand guard;
  // In source order. A vector contributes one operand for each element, and an address its base.
  std::vector<Operand> operands;
  int64_t offset = 0;  // The constant offset of an address operand.
  int target = 0;      // The destination of a branch.
  const Function* callee = nullptr;
  std::vector<Variable> arguments;  // A call's result, followed by its arguments.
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
  int64_t shared_bytes = 0;  // Static shared memory, located after kDynamicSharedBytes.
  // Holds a kernel's parameter values while it runs.
  mutable std::vector<uint4> parameter_space;
};

// The space reserved for dynamic shared memory, at the start of a block's shared memory.
inline constexpr int64_t kDynamicSharedBytes = 256 << 10;

// Thrown to abort the running kernel.
struct Trap {
  cudaError_t error;
  std::string cause;
};

// Returns the kernel `name` from the file at `path`, the output of `cuobjdump --dump-ptx`, or null
// if it is absent. Throws std::runtime_error if the kernel uses an unsupported feature.
const Function* FindKernel(const std::string& path, const std::string& name);

// Each returns null for an instruction that is not of its kind.
Handler DecodeArithmetic(const Instruction& instruction);
Handler DecodeMemory(const Instruction& instruction);
Handler DecodeWarpWide(const Instruction& instruction);

cudaError_t Run(const Function& kernel, const cudaLaunchConfig_t& config);

// Calls `visit.operator()<T>()` with the C++ type for a PTX type. 16-bit floats are raw bits.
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

// Returns the mask of the lanes in which a predicate is true.
inline uint32_t LanesWhere(const Frame& frame, const Operand& predicate) {
  const Row& row = frame.In(predicate);
  uint32_t lanes = 0;
  for (int lane = kLanes - 1; lane >= 0; --lane) lanes = lanes << 1 | (row[lane] & 1);
  return predicate.is_negated ? ~lanes : lanes;
}

}  // namespace emulator::ptx

#endif  // CI_EMULATOR_PTX_PROGRAM_H_
