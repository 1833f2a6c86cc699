#include "functional/testing/tensor_matchers.h"

namespace oneflow {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class ReduceTest : public ::testing::TestWithParam<Device> {
 protected:
  const Tensor x_ = Iota({2, 3, 4}, GetParam());
};

INSTANTIATE_TEST_SUITE_P(Devices, ReduceTest, ::testing::ValuesIn(TestDevices()));

TEST_P(ReduceTest, SumRejectsTheFirstDimensionPastEitherEnd) {
  EXPECT_THAT(functional::ReduceSum(x_, {2}), IsTensor({2, 3}, {6, 22, 38, 54, 70, 86}));
  EXPECT_THAT(functional::ReduceSum(x_, {-3, 1}), IsTensor({4}, {60, 66, 72, 78}));
  EXPECT_THAT(functional::ReduceSum(x_, {3}), FailsWith(ErrorKind::kIndex, HasSubstr("[-3, 2]")));
  EXPECT_THAT(functional::ReduceSum(x_, {-4}), FailsWith(ErrorKind::kIndex, HasSubstr("got -4")));
}

TEST_P(ReduceTest, SumRejectsARepeatedDimension) {
  EXPECT_THAT(functional::ReduceSum(x_, {0, -3}),
              FailsWith(ErrorKind::kRuntime, HasSubstr("multiple times")));
}

TEST_P(ReduceTest, NoDimensionMeansAll) {
  EXPECT_THAT(functional::ReduceSum(x_), IsTensor({}, {276}));
  EXPECT_THAT(functional::ReduceMax(x_, std::nullopt, true), IsTensor({1, 1, 1}, {23}));
  EXPECT_THAT(functional::MinOfAll(x_), IsTensor({}, {0}));
}

TEST_P(ReduceTest, ExtremaAlongSeveralDimensions) {
  EXPECT_THAT(functional::ReduceMax(x_, {0, 2}), IsTensor({3}, {15, 19, 23}));
  EXPECT_THAT(functional::ReduceMin(x_, {0, 2}, true), IsTensor({1, 3, 1}, {0, 4, 8}));
  EXPECT_THAT(functional::MaxAlong(x_, {2, 0}),
              Holds(ElementsAre(HasValues({3}, {15, 19, 23}), HasValues({3}, {7, 7, 7}))));
}

TEST_P(ReduceTest, ATieGoesToTheFirstOccurrence) {
  const Tensor level = functional::MaxOfTwo(x_, functional::Full({}, 13).value()).value();
  const Tensor backwards =
      functional::GetItem(functional::Reshape(level, {-1}).value(), {Slice{.step = -1}}).value();
  EXPECT_THAT(functional::MinAlong(backwards, {0}),
              Holds(ElementsAre(HasValues({}, {13}), HasValues({}, {10}))));
}

TEST_P(ReduceTest, OnlyASumOfNothingHasAValue) {
  const Tensor empty = Iota({0, 2}, GetParam());
  EXPECT_THAT(functional::ReduceSum(empty, {0}), IsTensor({2}, {0, 0}));
  EXPECT_THAT(functional::ReduceMax(empty, {0}),
              FailsWith(ErrorKind::kIndex, HasSubstr("non-zero size")));
}

TEST_P(ReduceTest, ALongSumIsExactWhereFloat32WouldStall) {
  const Tensor ones = functional::Expand(functional::Ones({2}, DType::kFloat32, GetParam()).value(),
                                         {(1 << 24) + 2, 2})
                          .value();
  EXPECT_THAT(functional::ReduceSum(ones, {0}), IsTensor({2}, {(1 << 24) + 2, (1 << 24) + 2}));
}

}  // namespace
}  // namespace oneflow
