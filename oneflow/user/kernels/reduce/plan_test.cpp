#include "oneflow/user/kernels/reduce/plan.h"

#include <gmock/gmock.h>

namespace oneflow::kernels {
namespace {

using ::testing::ElementsAre;

MATCHER_P3(IsAxis, size, first, second, "") {
  return arg.size == size && arg.strides[0] == first && arg.strides[1] == second;
}

const Tensor& Bytes() {
  static const Tensor bytes = Tensor::Empty({120}, DType::kInt8, Device::Cpu()).value();
  return bytes;
}

ReducePlan Plan(const Maybe<Tensor>& input, DimSet dims, bool positional) {
  return {{Reduction::kSum, input.value(), dims, {&Bytes()}}, positional};
}

TEST(ReducePlanTest, JoinsNeighborsAndDropsSizeOne) {
  const ReducePlan plan = Plan(Bytes().View({2, 3, 4, 1, 5}, {60, 20, 5, 7, 1}), 0b11101, false);
  EXPECT_EQ(plan.layout, ReducePlan::Case::kRows);
  EXPECT_THAT(plan.kept, ElementsAre(IsAxis(3, 20, 1)));
  EXPECT_THAT(plan.reduced, ElementsAre(IsAxis(20, 1, 0), IsAxis(2, 60, 0)));
}

TEST(ReducePlanTest, FollowsMemoryRatherThanTheOrderOfDimensions) {
  EXPECT_EQ(Plan(Bytes().View({4, 30}, {1, 4}), 0b10, false).layout, ReducePlan::Case::kColumns);
}

TEST(ReducePlanTest, ReadsForwardsUnlessPositionsCount) {
  const Maybe<Tensor> backwards = Bytes().View({120}, {-1}, 119);
  EXPECT_EQ(Plan(backwards, 1, false).input, Bytes().data());
  EXPECT_THAT(Plan(backwards, 1, true).reduced, ElementsAre(IsAxis(120, -1, 1)));
}

}  // namespace
}  // namespace oneflow::kernels
