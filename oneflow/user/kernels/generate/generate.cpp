#include "oneflow/user/kernels/generate/generate.h"

#include <pthread.h>

#include <atomic>
#include <random>

#include "oneflow/core/common/config.h"
#include "oneflow/core/common/integer_math.h"
#include "oneflow/core/device/cpu/thread_pool.h"
#include "oneflow/user/kernels/copy/copy.h"
#include "oneflow/user/kernels/simd/vectorized.h"

namespace oneflow::kernels {
namespace {

// A random draw takes about as long as reading this many bytes.
constexpr int64_t kDrawWork = 256;

// Above this many elements, the CPU's copy kernel is faster, despite allocating a source tensor.
constexpr int64_t kMaxPlainFill = 128;

// Consecutive values of a random stream, computed side by side in vectors.
struct DrawnBlock {
  static constexpr int kSize = 32;

  [[gnu::noinline]] DrawnBlock(RandomStream stream, int64_t first) {
    RunVectorized([=, this] {
      for (int i = 0; i < kSize; ++i) {
        const Pair<uint64_t> bits = stream.At(first + i);
        halves[0][i] = bits[0];
        halves[1][i] = bits[1];
      }
    });
  }

  uint64_t halves[2][kSize];
};

template <typename S, typename T>
void StoreRandom(const S& sequence, int64_t begin, int64_t end, T* data, int64_t count) {
  constexpr int kPairs = DrawnBlock::kSize / S::kDraws;
  for (; begin < end; begin += kPairs) {
    const DrawnBlock block(sequence.stream, begin * S::kDraws);
    for (int i = 0; i < std::min<int64_t>(kPairs, end - begin); ++i) {
      Draws<S::kDraws> draws;
      for (int k = 0; k < S::kDraws; ++k)
        draws[k] = {block.halves[0][i * S::kDraws + k], block.halves[1][i * S::kDraws + k]};
      StorePair(sequence.template From<T>(draws), begin + i, data, count);
    }
  }
}

uint64_t FreshSeed() {
  std::random_device entropy;
  return uint64_t{entropy()} << 32 | entropy();
}

// Until it is set, each process has a seed of its own, even one that was forked.
std::atomic<bool> is_seeded{false};
std::atomic<uint64_t> seed_in_use = [] {
  pthread_atfork(nullptr, nullptr, [] {
    if (!is_seeded) seed_in_use = FreshSeed();
  });
  return FreshSeed();
}();
std::atomic<uint64_t> random_calls{0};

}  // namespace

Maybe<void> Generate(const Sequence& sequence, const Tensor& output) {
  if constexpr (kWithCuda) {
    if (output.device().is_cuda()) return detail::GenerateOnCuda(sequence, output);
  }
  return detail::VisitSequence(
      sequence, output, [count = output.numel()]<typename S, typename T>(const S& typed, T* data) {
        constexpr int64_t kWork = IsRandom<S> ? kDrawWork : 4 * sizeof(T);
        return cpu::InterruptibleFor(CeilDiv(count, 2), kWork, [&](int64_t begin, int64_t end) {
          const S local = typed;
          if constexpr (IsRandom<S>) {
            StoreRandom(local, begin, end, data, count);
          } else {
            for (int64_t pair = begin; pair < end; ++pair)
              StorePair(PairAt<T>(local, pair), pair, data, count);
          }
        });
      });
}

Maybe<void> Fill(const Scalar& value, const Tensor& output) {
  Constant constant{};
  value.Store(constant.bytes, output.dtype());
  if ((output.device().is_cuda() || output.numel() <= kMaxPlainFill) && output.is_contiguous())
    return Generate(constant, output);
  const Tensor element = JUST(Tensor::Empty({}, output.dtype(), output.device()));
  JUST(Generate(constant, element));
  return Copy(element, output);
}

RandomStream NextRandomStream() { return {seed_in_use, random_calls++}; }

void SetSeed(uint64_t seed) {
  is_seeded = true;
  seed_in_use = seed;
  random_calls = 0;
}

}  // namespace oneflow::kernels
