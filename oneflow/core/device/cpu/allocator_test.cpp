#include "oneflow/core/device/cpu/allocator.h"

#include <algorithm>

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

}  // namespace
}  // namespace oneflow::cpu
