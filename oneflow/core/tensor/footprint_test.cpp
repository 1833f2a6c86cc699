#include "oneflow/core/tensor/footprint.h"

#include <gtest/gtest.h>

#include <random>
#include <set>

namespace oneflow {
namespace {

TEST(FootprintTest, TellsTheEdgesOfAGridApart) {
  const Tensor grid = Tensor::Empty({6, 8}, DType::kFloat32, Device::Cpu()).value();
  const auto column = [&](int index) { return Footprint(grid.View({6}, {8}, index).value()); };
  const Footprint inner_row(grid.View({6}, {1}, 9).value());
  EXPECT_FALSE(column(0).MayOverlap(column(1)));
  EXPECT_FALSE(column(7).MayOverlap(column(0)));
  EXPECT_FALSE(column(0).MayOverlap(inner_row));
  EXPECT_FALSE(inner_row.MayOverlap(column(7)));
  EXPECT_TRUE(column(1).MayOverlap(inner_row));
  EXPECT_TRUE(inner_row.MayOverlap(column(6)));
}

TEST(FootprintTest, NeverMissesACommonElement) {
  const Tensor memory = Tensor::Empty({120}, DType::kInt16, Device::Cpu()).value();
  std::mt19937 random(0);
  const auto draw = [&](int low, int high) -> int64_t { return low + random() % (high - low + 1); };
  const auto draw_view = [&](std::set<int64_t>& places) {
    const Shape shape = {draw(1, 4), draw(1, 4)};
    const Strides strides = {draw(-9, 9), draw(-3, 3)};
    const int64_t offset = draw(50, 60);
    for (int64_t i = 0; i < shape[0] * shape[1]; ++i)
      places.insert(offset + i / shape[1] * strides[0] + i % shape[1] * strides[1]);
    return Footprint(memory.View(shape, strides, offset).value());
  };
  for (int trial = 0; trial < 20000; ++trial) {
    std::set<int64_t> ours;
    std::set<int64_t> theirs;
    if (draw_view(ours).MayOverlap(draw_view(theirs))) continue;
    for (const int64_t place : ours) ASSERT_FALSE(theirs.contains(place)) << trial;
  }
}

}  // namespace
}  // namespace oneflow
