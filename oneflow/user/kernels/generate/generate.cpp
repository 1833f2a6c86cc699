#include "oneflow/user/kernels/generate/generate.h"

#include <algorithm>
#include <cmath>
#include <cstring>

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

// The same values as above. With a loop for each step, the calls to the math library do not wait
// for each other, and the arithmetic around them is vectorized.
template <typename T>
void StoreRandom(const Normal& normal, int64_t begin, int64_t end, T* data, int64_t count) {
  using Real = detail::RealFor<T>;
  constexpr int kPairs = DrawnBlock::kSize;
  for (; begin < end; begin += kPairs) {
    const DrawnBlock block(normal.stream, begin);
    const auto pairs = static_cast<int>(std::min<int64_t>(kPairs, end - begin));
    Real logs[kPairs];
    Real cosines[kPairs];
    Real sines[kPairs];
    RunVectorized([&] {
      for (int i = 0; i < kPairs; ++i) {
        logs[i] = Normal::Unit<Real>(block.halves[0][i]);
        sines[i] = Normal::Angle<Real>(block.halves[1][i]);
      }
    });
    for (int i = 0; i < pairs; ++i) logs[i] = std::log(logs[i]);
    for (int i = 0; i < pairs; ++i) {
      const Real angle = sines[i];
      cosines[i] = std::cos(angle);
      sines[i] = std::sin(angle);
    }
    Pair<T> values[kPairs];
    for (int i = 0; i < pairs; ++i) values[i] = normal.Combine<T>(logs[i], cosines[i], sines[i]);
    std::memcpy(data + 2 * begin, values,
                std::min<int64_t>(2 * pairs, count - 2 * begin) * sizeof(T));
  }
}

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

Maybe<void> GenerateRuns(const Sequence& sequence, TermRuns runs, const Tensor& output) {
  if (output.numel() == 0) return Generate(sequence, output);
  if constexpr (kWithCuda) {
    if (output.device().is_cuda()) return detail::GenerateRunsOnCuda(sequence, runs, output);
  }
  const int64_t positions = output.numel() / runs.length * detail::PairsPerRun(runs);
  return detail::VisitSequence(
      sequence, output, [&]<typename S, typename T>(const S& typed, T* data) -> Maybe<void> {
        if constexpr (detail::HasRuns<S>) {
          return cpu::InterruptibleFor(positions, kDrawWork, [&](int64_t begin, int64_t end) {
            for (; begin < end; ++begin) detail::StorePairOfRun(typed, runs, begin, data);
          });
        }
        RETURN_ERROR() << "this distribution cannot make a part of a tensor";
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

}  // namespace oneflow::kernels
