// Generator, the source of every random op's numbers.
// This header is public: see docs/reference/cpp-api.md.

#ifndef ONEFLOW_CORE_DEVICE_GENERATOR_H_
#define ONEFLOW_CORE_DEVICE_GENERATOR_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "absl/container/inlined_vector.h"
#include "oneflow/core/common/maybe.h"
#include "oneflow/core/device/device.h"

namespace oneflow {

// A handle to a seed and a count of calls, like torch.Generator. Copies share them. The two numbers
// identify a stream of random bits, which is the same on every device, and each random op takes one
// stream. Threads may share a generator, and never get the same stream.
class Generator {
 public:
  struct Position {
    uint64_t seed;
    uint64_t call;
  };

  // The seed of a new generator, which is also PyTorch's.
  static constexpr uint64_t kDefaultSeed = 67280421310721;
  // The size in bytes of what SaveState returns.
  static constexpr size_t kSavedSize = 28;

  // `device` is only a label, because any generator serves any device.
  explicit Generator(Device device = Device::Cpu());

  // The generator of the ops that are given none. Until it is seeded, each process has an
  // unpredictable seed of its own, even one that was forked.
  static const Generator& Default();
  static uint64_t UnpredictableSeed();

  Device device() const;
  Position position() const;
  // Moves to the first stream of `seed`.
  void Seed(uint64_t seed) const { MoveTo({seed, 0}); }
  // Returns the current position, and moves on to the next.
  Position Advance() const;
  // Returns an independent generator at the same position.
  Generator Clone() const;

  // The position, in the format of docs/reference/formats.md. LoadState changes nothing if the
  // bytes are damaged or from a later release.
  std::string SaveState() const;
  Maybe<void> LoadState(std::string_view bytes) const;

  // Handles are equal if they share their state.
  bool operator==(const Generator&) const = default;
  const void* identity() const { return state_.get(); }

 private:
  friend class DrawTransaction;
  struct State;

  void MoveTo(Position position) const;

  std::shared_ptr<State> state_;
};

// Unless it is committed, its destructor moves every generator back over the streams that this
// thread has taken since its constructor. That is how a failed op leaves its generator unchanged.
// A stream stays taken if another thread has taken a later one. Transactions may nest.
class DrawTransaction {
 public:
  DrawTransaction();
  DrawTransaction(const DrawTransaction&) = delete;
  DrawTransaction& operator=(const DrawTransaction&) = delete;
  ~DrawTransaction();

  void Commit() { is_committed_ = true; }

 private:
  friend class Generator;
  struct Draw {
    Generator generator;
    Generator::Position position;
  };

  absl::InlinedVector<Draw, 1> draws_;  // The outermost transaction holds those of all.
  size_t earlier_draws_;
  bool is_committed_ = false;
};

}  // namespace oneflow

#endif  // ONEFLOW_CORE_DEVICE_GENERATOR_H_
