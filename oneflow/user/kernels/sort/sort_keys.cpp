// SortKeysOnCpu. The lines are distributed among the threads.
#include <algorithm>
#include <array>
#include <limits>
#include <numeric>

#include "oneflow/core/common/integer_math.h"
#include "oneflow/core/device/blocking_region.h"
#include "oneflow/core/device/cpu/thread_pool.h"
#include "oneflow/user/kernels/sort/sort.h"

namespace oneflow::kernels {
namespace {

// Below this length, counting 256 digits takes longer than comparing.
constexpr int64_t kMinRadixLength = 64;
// Selecting pays where fewer than one in this many elements are wanted.
constexpr int64_t kMinSelectedShare = 16;
// The standard library's selection cannot be interrupted, so more elements than this are sorted.
constexpr int64_t kMaxSelected = 1 << 18;
constexpr int64_t kWorkPerKey = 128;
constexpr int64_t kKeysBetweenInterrupts = cpu::kWorkBetweenInterrupts / kWorkPerKey;

// Calls `visit(i)` for each i in [0, count). Returns false if it was interrupted first.
template <typename Visit>
bool ForEachKey(int64_t count, cpu::Interruption& interruption, const Visit& visit) {
  for (int64_t begin = 0; begin < count; begin += kKeysBetweenInterrupts) {
    if (begin > 0 && interruption.ShouldStop()) return false;
    const int64_t end = std::min(begin + kKeysBetweenInterrupts, count);
    for (int64_t i = begin; i < end; ++i) visit(i);
  }
  return true;
}

// Ties are broken by position, so any sort of these items is stable.
template <typename Key, typename Position>
struct Item {
  bool operator<(const Item& other) const {
    return key < other.key || (key == other.key && position < other.position);
  }

  Key key;
  Position position;
};

// Sorts by bytes, the lowest first, and returns whichever of the two arrays holds the result, or
// null if it was interrupted.
template <typename T>
T* RadixSort(T* items, T* spare, int64_t length, cpu::Interruption& interruption) {
  using Key = decltype(T::key);
  const auto digit = [](const T& item, size_t place) {
    return static_cast<uint8_t>((item.key ^ std::numeric_limits<Key>::min()) >> (8 * place));
  };
  std::array<std::array<decltype(T::position), 256>, sizeof(Key)> counts{};
  const auto count = [&](int64_t i) {
    for (size_t place = 0; place < sizeof(Key); ++place) ++counts[place][digit(items[i], place)];
  };
  if (!ForEachKey(length, interruption, count)) return nullptr;
  for (size_t place = 0; place < sizeof(Key); ++place) {
    auto& next = counts[place];
    if (next[digit(items[0], place)] == length) continue;
    std::exclusive_scan(next.begin(), next.end(), next.begin(), decltype(T::position){0});
    const auto move = [&next, &digit, items, spare, place](int64_t i) {
      spare[next[digit(items[i], place)]++] = items[i];
    };
    if (!ForEachKey(length, interruption, move)) return nullptr;
    std::swap(items, spare);
  }
  return items;
}

// Leaves the smallest `count` items in `items`, sorted. Whenever the buffer of `room` items fills,
// only the smallest `count` are kept, and the largest of those is the cutoff for later keys.
template <typename T, typename Key>
void Select(const Key* keys, int64_t length, int64_t count, T* items, int64_t room,
            cpu::Interruption& interruption) {
  using Position = decltype(T::position);
  int64_t held = room;
  for (int64_t i = 0; i < room; ++i) items[i] = {keys[i], static_cast<Position>(i)};
  for (int64_t i = room; i < length;) {
    if (length > kKeysBetweenInterrupts && interruption.ShouldStop()) return;
    std::nth_element(items, items + count - 1, items + held);
    const Key bar = items[count - 1].key;
    for (held = count; i < length && held < room; ++i) {
      if (keys[i] < bar) items[held++] = {keys[i], static_cast<Position>(i)};
    }
  }
  std::nth_element(items, items + count - 1, items + held);
  std::sort(items, items + count);
}

template <typename Key, typename Position>
Maybe<void> SortLines(const Tensor& keys, const Tensor& order) {
  using T = Item<Key, Position>;
  const int64_t length = keys.shape().back();
  const int64_t count = order.shape().back();
  const int64_t lines = keys.numel() / length;
  const bool selects = count <= std::min(length / kMinSelectedShare, kMaxSelected);
  const int64_t room = selects ? 4 * count + 8 : 2 * length;
  const int64_t work = cpu::TotalWork(keys.numel(), kWorkPerKey);
  const auto threads = static_cast<int>(std::min<int64_t>(cpu::ThreadsFor(work), lines));
  const int64_t tasks = cpu::TasksFor(work, threads);
  const Buffer scratch = JUST(Buffer::Allocate(Device::Cpu(), threads * room * sizeof(T)));

  const BlockingRegion region(work >= cpu::kBlockingWork);
  cpu::Interruption interruption;
  cpu::ParallelForParts(
      lines, tasks, threads,
      [&](int64_t begin, int64_t end, int thread_index) {
        for (int64_t line = begin; line < end; ++line) {
          const Key* const line_keys = keys.data<Key>() + line * length;
          T* items = reinterpret_cast<T*>(scratch.data()) + thread_index * room;
          if (selects) {
            Select(line_keys, length, count, items, room, interruption);
          } else {
            const auto load = [=](int64_t i) {
              items[i] = {line_keys[i], static_cast<Position>(i)};
            };
            if (!ForEachKey(length, interruption, load)) return;
            if (length < kMinRadixLength) {
              std::sort(items, items + length);
            } else {
              items = RadixSort(items, items + length, length, interruption);
            }
          }
          int64_t* const positions = order.data<int64_t>() + line * count;
          const auto store = [=](int64_t i) { positions[i] = items[i].position; };
          if (items == nullptr || !ForEachKey(count, interruption, store)) return;
        }
      },
      &interruption);
  return std::move(interruption).Outcome();
}

}  // namespace

Maybe<void> detail::SortKeysOnCpu(const Tensor& keys, const Tensor& order) {
  if (keys.dtype() == DType::kInt64) return SortLines<int64_t, int64_t>(keys, order);
  if (std::in_range<int32_t>(keys.shape().back())) return SortLines<int32_t, int32_t>(keys, order);
  return SortLines<int32_t, int64_t>(keys, order);
}

}  // namespace oneflow::kernels
