#include "oneflow/core/comm/transport/shm/adaptive_copy.h"

#include <algorithm>
#include <random>
#include <vector>

#include "gtest/gtest.h"

namespace oneflow::comm {
namespace {

// How many of 1,000 copies stream, at these costs.
int CountStreamed(StoreChooser& chooser, double plain_cost, double streaming_cost) {
  int count = 0;
  for (int i = 0; i < 1000; ++i) {
    const bool streams = chooser.ShouldStream();
    chooser.Record(streams, streams ? streaming_cost : plain_cost);
    count += streams ? 1 : 0;
  }
  return count;
}

TEST(StoreChooserTest, FollowsTheCostsAsTheyChange) {
  StoreChooser chooser;
  EXPECT_LT(CountStreamed(chooser, 1, 1), 20);
  EXPECT_GT(CountStreamed(chooser, 10, 1), 980);
  EXPECT_LT(CountStreamed(chooser, 1, 1), 150);
}

TEST(StoreChooserTest, IsNotSwayedByOneSlowCopy) {
  StoreChooser chooser;
  CountStreamed(chooser, 10, 1);
  chooser.Record(/*streamed=*/true, 1000);
  EXPECT_GT(CountStreamed(chooser, 10, 1), 980);
}

TEST(AdaptiveCopyTest, CopiesEveryByteAndNoMoreEitherWay) {
  constexpr int64_t kRoom = 40'000;
  std::mt19937 random(0);
  std::vector<std::byte> source(kRoom);
  std::ranges::generate(source, [&] { return static_cast<std::byte>(random() | 1); });
  alignas(64) std::byte destination[kRoom];
  for (int64_t size = kRoom - 100; size < kRoom - 30; ++size) {
    AdaptiveCopy copier;  // Its first four copies take both ways.
    for (int offset = 0; offset < 4; ++offset) {
      std::ranges::fill(destination, std::byte{0});
      copier.Write(destination, source.data() + offset, size);
      ASSERT_TRUE(std::equal(destination, destination + size, source.data() + offset));
      ASSERT_EQ(std::count(destination + size, destination + kRoom, std::byte{0}), kRoom - size);
    }
  }
}

}  // namespace
}  // namespace oneflow::comm
