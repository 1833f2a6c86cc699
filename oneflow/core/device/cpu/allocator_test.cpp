#include "oneflow/core/device/cpu/allocator.h"

#include <algorithm>
#include <thread>

#include "oneflow/core/common/maybe_matchers.h"

namespace oneflow::cpu {
namespace {

constexpr int64_t kLarge = 6 << 20;

TEST(AllocatorTest, AFreedLargeBlockServesTheNextRequestButNeverTwo) {
  const std::byte* const freed = Allocate(kLarge).value().data();
  const Buffer first = Allocate(kLarge - 1).value();
  const Buffer second = Allocate(kLarge).value();
  EXPECT_EQ(first.data(), freed);
  std::fill_n(first.data(), first.size(), std::byte{1});
  std::fill_n(second.data(), second.size(), std::byte{2});
  EXPECT_EQ(std::count(first.data(), first.data() + first.size(), std::byte{1}), kLarge - 1);
}

TEST(AllocatorTest, ThreadsNeverHoldOneSpareBlockAtOnce) {
  const auto allocate_often = [](std::byte mark) {
    for (int round = 0; round < 200; ++round) {
      const Buffer buffer = Allocate(round % 2 == 0 ? kLarge : 256 << 10).value();
      buffer.data()[0] = mark;
      std::this_thread::yield();
      EXPECT_EQ(buffer.data()[0], mark);
    }
  };
  const std::jthread first(allocate_often, std::byte{1});
  const std::jthread second(allocate_often, std::byte{2});
}

}  // namespace
}  // namespace oneflow::cpu
