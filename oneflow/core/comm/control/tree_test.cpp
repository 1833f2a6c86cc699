#include "oneflow/core/comm/control/tree.h"

#include <gtest/gtest.h>

namespace oneflow::comm {
namespace {

TEST(TreeTest, AMemberOfALargeGroupHasFewNeighborsAndIsNearTheLeader) {
  constexpr int kSize = 1024;
  for (int member = 0; member < kSize; ++member) {
    EXPECT_LE(NeighborsOf(member, kSize).size(), 9);
    int hops = 0;
    for (int node = member; node > 0; node = ParentOf(node), ++hops)
      EXPECT_EQ(std::ranges::count(ChildrenOf(ParentOf(node), kSize), node), 1);
    EXPECT_LE(hops, 4);
  }
}

}  // namespace
}  // namespace oneflow::comm
