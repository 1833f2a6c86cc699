// Runs a kernel's blocks one at a time, and their warps from barrier to barrier, both in a shuffled
// order. Of a warp's lanes, those that are furthest back in the code run next, so that lanes which
// a branch has parted meet again.
#include <cfenv>
#include <cstdio>
#include <memory>
#include <numeric>
#include <random>

#include "ci/emulator/ptx/block.h"
#include "ci/emulator/ptx/program.h"

namespace emulator::ptx {
namespace {

// Some lanes at one place in the code.
struct Path {
  int position;
  uint32_t lanes;
  bool waits = false;
};

// One warp's call of one function. Its memory serves later calls too.
class Activation {
 public:
  // `caller` has the special registers.
  void Start(const Function& function, const Row* caller, int warp, uint32_t lanes) {
    function_ = &function;
    const auto frame_words = static_cast<size_t>(function.frame_bytes) / sizeof(uint4) + 1;
    if (std::ssize(registers_) < function.register_count)
      registers_.resize(function.register_count);
    if (memory_.size() < frame_words * kLanes) memory_.resize(frame_words * kLanes);
    std::copy_n(caller, kFrame, registers_.begin());
    for (int lane = 0; lane < kLanes; ++lane)
      registers_[kFrame][lane] = reinterpret_cast<uint64_t>(&memory_[lane * frame_words]);
    frame_ = {registers_.data(), warp};
    paths_ = {{0, lanes}};
    live_ = lanes;
    steps_ = 0;
  }

  // Runs until every lane has returned, or until all are at one barrier. Returns that, or null.
  const Instruction* Resume() {
    for (bool is_spinning = false; !paths_.empty();) {
      const auto is_ready = [](const Path& path) { return !path.waits; };
      auto next = std::find_if(paths_.begin(), paths_.end(), is_ready);
      if (next == paths_.end())
        throw Trap{cudaErrorLaunchFailure,
                   "some threads wait at a barrier or shuffle that others skip"};
      // A lane that has tried for a lock lets the one that holds it go on.
      if (is_spinning && !paths_.back().waits) next = paths_.end() - 1;
      const Path path = *next;
      paths_.erase(next);
      is_spinning = false;
      if (const Instruction* const barrier = Follow(path, is_spinning)) return barrier;
    }
    return nullptr;
  }

  const Frame& frame() const { return frame_; }
  uint32_t live() const { return live_; }
  int64_t steps() const { return steps_; }

 private:
  // In order of position. Lanes that come to the same place go on together.
  void Add(Path path) {
    if (path.lanes == 0) return;
    const auto at = std::find_if(paths_.begin(), paths_.end(), [&](const Path& other) {
      return other.position >= path.position;
    });
    if (at != paths_.end() && at->position == path.position) {
      *at = {path.position, at->lanes | path.lanes};
    } else {
      paths_.insert(at, path);
    }
  }

  // Runs the lanes up to a branch, or to where others are.
  const Instruction* Follow(Path path, bool& is_spinning) {
    int meeting = -1;
    for (const Path& other : paths_) {
      if (meeting < 0 && other.position > path.position) meeting = other.position;
    }
    for (; path.position != meeting; ++path.position) {
      const Instruction& instruction = function_->code[path.position];
      const uint32_t lanes =
          instruction.is_guarded ? path.lanes & LanesWhere(frame_, instruction.guard) : path.lanes;
      if (lanes != 0 && (NeededBy(instruction, lanes) & ~path.lanes) != 0) {
        Add({path.position, path.lanes, /*waits=*/true});
        return nullptr;
      }
      ++steps_;
      counts.float64_operations += instruction.is_float64 && lanes != 0 ? kLanes : 0;
      if (lanes == 0) continue;
      switch (instruction.flow) {
        case Instruction::kNext:
        case Instruction::kWarpWide:
          Execute(instruction, lanes);
          is_spinning |= !paths_.empty() && instruction.words[0] == "atom";
          continue;
        case Instruction::kCall: Call(instruction, lanes); continue;
        case Instruction::kBarrier: Add({path.position + 1, lanes}); return &instruction;
        case Instruction::kReturn: live_ &= ~lanes; break;
        case Instruction::kBranch: Add({instruction.target, lanes}); break;
      }
      Add({path.position + 1, path.lanes & ~lanes});
      // A barrier does not wait for lanes that have returned.
      if (instruction.flow == Instruction::kReturn) {
        for (Path& other : paths_) other.waits = false;
      }
      return nullptr;
    }
    Add(path);
    return nullptr;
  }

  // The lanes that must have come to the instruction.
  uint32_t NeededBy(const Instruction& instruction, uint32_t lanes) const {
    if (instruction.flow == Instruction::kBarrier) return live_;
    if (instruction.flow != Instruction::kWarpWide) return 0;
    return live_ & frame_.In(instruction.operands.back())[std::countr_zero(lanes)];
  }

  void Execute(const Instruction& instruction, uint32_t lanes) const {
    if (instruction.rounding >= 0) std::fesetround(instruction.rounding);
    try {
      instruction.run(instruction, frame_, lanes);
    } catch (Trap& trap) {
      trap.cause += ", at " + instruction.text;
      throw;
    }
    if (instruction.rounding >= 0) std::fesetround(FE_TONEAREST);
  }

  void Call(const Instruction& call, uint32_t lanes) {
    if (callee_ == nullptr) callee_ = std::make_unique<Activation>();
    callee_->Start(*call.callee, registers_.data(), frame_.warp, lanes);
    // A result goes in as well as out, and an argument out as well as in, which does no harm.
    const auto copy = [&](bool inwards) {
      for (size_t k = 0; k < call.arguments.size(); ++k) {
        ForEachLane(lanes, [&](int lane) {
          auto* const ours =
              reinterpret_cast<char*>(registers_[kFrame][lane]) + call.arguments[k].offset;
          auto* const theirs = reinterpret_cast<char*>(callee_->registers_[kFrame][lane]) +
                               call.callee->parameters[k].offset;
          std::memcpy(inwards ? theirs : ours, inwards ? ours : theirs, call.arguments[k].size);
        });
      }
    };
    copy(true);
    if (callee_->Resume() != nullptr)
      throw Trap{cudaErrorLaunchFailure, "a barrier in a called function"};
    copy(false);
    steps_ += callee_->steps_;
  }

  const Function* function_ = nullptr;
  std::vector<Row> registers_;
  std::vector<uint4> memory_;
  Frame frame_{};
  std::vector<Path> paths_;
  uint32_t live_ = 0;
  int64_t steps_ = 0;
  std::unique_ptr<Activation> callee_;
};

auto& warps = *new std::array<Activation, 32>;
std::minstd_rand shuffler;  // NOLINT: a fixed seed makes a failure repeat.

std::vector<unsigned> Shuffled(unsigned count) {
  std::vector<unsigned> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), shuffler);
  return order;
}

// For __syncthreads_or.
void VoteInBlock(const Instruction& barrier, unsigned warp_count) {
  const bool any =
      std::any_of(warps.begin(), warps.begin() + warp_count, [&](const Activation& warp) {
        return (LanesWhere(warp.frame(), barrier.operands[1]) & warp.live()) != 0;
      });
  for (unsigned warp = 0; warp < warp_count; ++warp)
    warps[warp].frame().Out(barrier.operands[0]).fill(any);
}

void RunBlock(const Function& kernel, const cudaLaunchConfig_t& config, unsigned block) {
  const unsigned threads = config.blockDim.x;
  const unsigned warp_count = (threads + kLanes - 1) / kLanes;
  StartBlock(static_cast<int64_t>(config.dynamicSmemBytes), kernel.shared_bytes);
  Row specials[kFrame];
  specials[kNtid].fill(threads);
  specials[kCtaid].fill(block);
  specials[kNctaid].fill(config.gridDim.x);
  std::iota(specials[kLaneId].begin(), specials[kLaneId].end(), 0);
  for (unsigned warp = 0; warp < warp_count; ++warp) {
    std::iota(specials[kTid].begin(), specials[kTid].end(), warp * kLanes);
    const unsigned missing = kLanes - std::min<unsigned>(threads - warp * kLanes, kLanes);
    warps[warp].Start(kernel, specials, static_cast<int>(warp), kAllLanes >> missing);
  }
  for (bool is_at_barrier = true; is_at_barrier; PassBarrier()) {
    std::vector<const Instruction*> stops;
    for (const unsigned warp : Shuffled(warp_count)) stops.push_back(warps[warp].Resume());
    std::erase(stops, nullptr);
    is_at_barrier = !stops.empty();
    if (is_at_barrier && std::count(stops.begin(), stops.end(), stops[0]) != std::ssize(stops))
      throw Trap{cudaErrorLaunchFailure, "some threads wait at a barrier that others skip"};
    if (is_at_barrier && !stops[0]->operands.empty()) VoteInBlock(*stops[0], warp_count);
  }
  for (unsigned warp = 0; warp < warp_count; ++warp) {
    counts.instructions += warps[warp].steps() * kLanes;
    counts.longest_warp = std::max(counts.longest_warp, warps[warp].steps());
  }
  EndBlock();
}

}  // namespace

cudaError_t Run(const Function& kernel, const cudaLaunchConfig_t& config) {
  ++counts.launches;
  counts.blocks = std::max<int64_t>(counts.blocks, config.gridDim.x);
  for (const unsigned block : Shuffled(config.gridDim.x)) {
    try {
      RunBlock(kernel, config, block);
    } catch (const Trap& trap) {
      std::fprintf(stderr, "CUDA emulator: %s, in block %u of %s\n", trap.cause.c_str(), block,
                   kernel.name.c_str());
      return trap.error;
    }
  }
  return cudaSuccess;
}

}  // namespace emulator::ptx
