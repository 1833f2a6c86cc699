// Loads, stores and atomics. An address in shared memory is an offset, and any other is the host's
// own. So an access beyond a block of device memory meets the emulator's guard page.
#include <cstdio>
#include <unordered_map>

#include "absl/strings/str_cat.h"
#include "ci/emulator/ptx/block.h"
#include "ci/emulator/ptx/program.h"

namespace emulator::ptx {
namespace {

constexpr int64_t kSharedBytes = kDynamicSharedBytes + (48 << 10);
constexpr uint64_t kSectorBytes = 32;

// Who has last used an address in shared memory, and between which two barriers.
struct Use {
  static constexpr int kSeveral = -1;

  int64_t write_epoch;
  int64_t read_epoch;
  int writer;
  int reader;
};

alignas(16) std::byte shared[kSharedBytes];
Use uses[kSharedBytes];
int64_t epoch = 0;
uint64_t dynamic_end = 0;
uint64_t static_end = 0;
// The bytes of each sector that this block has loaded.
auto& sectors = *new std::unordered_map<uint64_t, uint32_t>;

// An atomic counts as a read, since it may race with another.
void CheckShared(uint64_t offset, uint64_t size, int warp, bool writes) {
  if (offset + size > (offset < kDynamicSharedBytes ? dynamic_end : static_end))
    throw Trap{cudaErrorIllegalAddress, "an access is beyond the block's shared memory"};
  Use& use = uses[offset];
  if ((use.write_epoch == epoch && use.writer != warp) ||
      (writes && use.read_epoch == epoch && use.reader != warp)) {
    throw Trap{cudaErrorLaunchFailure,
               "two warps use the same shared memory with no barrier between them"};
  }
  if (writes) {
    use.write_epoch = epoch;
    use.writer = warp;
  } else {
    use.reader = use.read_epoch == epoch && use.reader != warp ? Use::kSeveral : warp;
    use.read_epoch = epoch;
  }
}

enum class Space { kShared, kGlobal, kOther };

// Where `count` elements of one lane's access are on the host.
template <typename T, Space kSpace>
T* Resolve(uint64_t address, int count, int warp, bool writes) {
  const auto base = reinterpret_cast<uint64_t>(shared);
  if (kSpace == Space::kShared) address = base + static_cast<uint32_t>(address);
  if ((address & (count * sizeof(T) - 1)) != 0)
    throw Trap{cudaErrorMisalignedAddress,
               absl::StrCat("an access of ", count * sizeof(T), " bytes is misaligned")};
  if (kSpace == Space::kShared || address - base < kSharedBytes) {
    for (int k = 0; k < count; ++k)
      CheckShared(address - base + k * sizeof(T), sizeof(T), warp, writes);
  }
  return reinterpret_cast<T*>(address);
}

void CountLoad(const Row& bases, int64_t offset, uint32_t lanes, int size) {
  std::vector<uint64_t> requested;
  ForEachLane(lanes, [&](int lane) {
    const uint64_t address = bases[lane] + offset;
    sectors[address / kSectorBytes] |= ((1U << size) - 1) << address % kSectorBytes;
    requested.push_back(address / kSectorBytes);
  });
  std::sort(requested.begin(), requested.end());
  counts.sectors_requested += std::unique(requested.begin(), requested.end()) - requested.begin();
  counts.bytes_loaded += int64_t{size} * std::popcount(lanes);
}

template <typename T, Space kSpace>
void Load(const Instruction& instruction, const Frame& frame, uint32_t lanes) {
  const auto count = static_cast<int>(instruction.operands.size()) - 1;
  const Operand& base = instruction.operands.back();
  const Row& bases = frame.In(base);
  if (kSpace == Space::kGlobal && counts_loads)
    CountLoad(bases, instruction.offset, lanes, count * sizeof(T));
  if (kSpace == Space::kOther && base.constant != nullptr && lanes == kAllLanes) {
    const T* const from =
        Resolve<T, kSpace>(bases[0] + instruction.offset, count, frame.warp, false);
    for (int k = 0; k < count; ++k) frame.Out(instruction.operands[k]).fill(BitsOf(from[k]));
    return;
  }
  ForEachLane(lanes, [&](int lane) {
    const T* const from =
        Resolve<T, kSpace>(bases[lane] + instruction.offset, count, frame.warp, false);
    for (int k = 0; k < count; ++k) frame.Out(instruction.operands[k])[lane] = BitsOf(from[k]);
  });
}

template <typename T, Space kSpace>
void Store(const Instruction& instruction, const Frame& frame, uint32_t lanes) {
  const auto count = static_cast<int>(instruction.operands.size()) - 1;
  const Row& bases = frame.In(instruction.operands[0]);
  ForEachLane(lanes, [&](int lane) {
    T* const to = Resolve<T, kSpace>(bases[lane] + instruction.offset, count, frame.warp, true);
    for (int k = 0; k < count; ++k) to[k] = As<T>(frame.In(instruction.operands[k + 1])[lane]);
  });
}

template <typename T, Space kSpace>
void Atomic(const Instruction& instruction, const Frame& frame, uint32_t lanes) {
  const Operand* const in = &instruction.operands[1];
  const std::string& op = instruction.words[instruction.words.size() - 2];
  ForEachLane(lanes, [&](int lane) {
    T& target =
        *Resolve<T, kSpace>(frame.In(in[0])[lane] + instruction.offset, 1, frame.warp, false);
    const T old = target;
    const T value = As<T>(frame.In(in[1])[lane]);
    if (op == "cas") {
      if (old == value) target = As<T>(frame.In(in[2])[lane]);
    } else {
      target = op == "add"   ? T(BitsOf(old) + BitsOf(value))
               : op == "max" ? std::max(old, value)
                             : value;
    }
    frame.Out(instruction.operands[0])[lane] = BitsOf(old);
  });
}

template <int kSharedBases>
void ConvertAddress(const Instruction& instruction, const Frame& frame, uint32_t lanes) {
  const uint64_t shift = instruction.offset + kSharedBases * reinterpret_cast<int64_t>(shared);
  const Row& in = frame.In(instruction.operands[1]);
  Row& out = frame.Out(instruction.operands[0]);
  ForEachLane(lanes, [&](int lane) { out[lane] = in[lane] + shift; });
}

// vprintf, for numbers. They lie one after another, each aligned to its size.
void Print(const Instruction& call, const Frame& frame, uint32_t lanes) {
  ForEachLane(lanes, [&](int lane) {
    const auto argument = [&](int k) {
      return *reinterpret_cast<const char**>(frame.registers[kFrame][lane] +
                                             call.arguments[k].offset);
    };
    auto next = reinterpret_cast<uintptr_t>(argument(2));
    const auto take = [&]<typename T>(T /*type*/) {
      next = (next + sizeof(T) - 1) / sizeof(T) * sizeof(T) + sizeof(T);
      return *reinterpret_cast<const T*>(next - sizeof(T));
    };
    for (const char* text = argument(1); *text != '\0';) {
      const std::string part(text, *text == '%' ? std::strcspn(text + 1, "%diuxefg") + 2 : 1);
      text += part.size();
      if (part.size() == 1 || part == "%%") {
        std::putchar(part[0]);
      } else if (std::strchr("efg", part.back()) != nullptr) {
        std::printf(part.c_str(), take(0.0));
      } else if (part.find('l') != std::string::npos) {
        std::printf(part.c_str(), take(0L));
      } else {
        std::printf(part.c_str(), take(0));
      }
    }
  });
}

template <Space kSpace>
Handler Access(const Instruction& instruction) {
  const std::string& op = instruction.words[0];
  return VisitType(instruction.words.back(), [&]<typename T>() -> Handler {
    if (op == "ld") return Load<T, kSpace>;
    if (op == "st") return Store<T, kSpace>;
    // The order of floating-point atomics would show in the results, so there are none.
    if constexpr (std::integral<T> && sizeof(T) >= 4) {
      for (const char* const known : {"add", "cas", "exch", "max"}) {
        if (op == "atom" && instruction.Has(known)) return Atomic<T, kSpace>;
      }
    }
    return nullptr;
  });
}

}  // namespace

Counts counts{};
bool counts_loads = false;

void StartBlock(int64_t dynamic_bytes, int64_t static_bytes) {
  dynamic_end = dynamic_bytes;
  static_end = kDynamicSharedBytes + static_bytes;
  // As floats of any width this is a NaN.
  std::memset(shared, 0xFF, dynamic_bytes);
  std::memset(shared + kDynamicSharedBytes, 0xFF, static_bytes);
  ++epoch;
}

void PassBarrier() { ++epoch; }

void EndBlock() {
  if (sectors.empty()) return;
  counts.sectors_fetched += std::ssize(sectors);
  for (const auto& [sector, bytes] : sectors) counts.bytes_used += std::popcount(bytes);
  sectors.clear();
}

Handler DecodeMemory(const Instruction& instruction) {
  const std::string& op = instruction.words[0];
  // One warp runs at a time, so memory is always in order. There are no caches.
  if (op == "membar" || op == "fence" || op == "prefetch")
    return [](const Instruction&, const Frame&, uint32_t) {};
  if (op == "call") return Print;
  if (op == "cvta") {
    return !instruction.Has("shared") ? ConvertAddress<0>
           : instruction.Has("to")    ? ConvertAddress<-1>
                                      : ConvertAddress<1>;
  }
  if (instruction.Has("shared")) return Access<Space::kShared>(instruction);
  const bool is_private =
      instruction.Has("param") || instruction.Has("local") || instruction.Has("const");
  return is_private ? Access<Space::kOther>(instruction) : Access<Space::kGlobal>(instruction);
}

}  // namespace emulator::ptx
