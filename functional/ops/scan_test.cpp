#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(ScanTest);

TEST_P(ScanTest, KeepsARunningTotalAlongTheDimension) {
  const Tensor x = Make({2, 3}, {1, 2, 3, 4, 5, 6});
  EXPECT_THAT(CumSum(x, 1), Gives({2, 3}, {1, 3, 6, 4, 9, 15}));
  EXPECT_THAT(CumSum(x, -2), Gives({2, 3}, {1, 2, 3, 5, 7, 9}));
  EXPECT_THAT(CumProd(x, -1), Gives({2, 3}, {1, 2, 6, 4, 20, 120}));
}

TEST_P(ScanTest, IntegersGiveInt64) {
  const Tensor x = Make({2}, {200, 100}, DType::kUInt8);
  EXPECT_THAT(CumSum(x, 0), Gives({2}, {200, 300}, DType::kInt64));
  EXPECT_THAT(CumProd(x, 0), Gives({2}, {200, 20000}, DType::kInt64));
}

TEST_P(ScanTest, ConvertsEachElementToTheDTypeFirst) {
  EXPECT_THAT(CumSum(Make({2}, {1.75, 2.75}), 0, DType::kInt32), Gives({2}, {1, 3}, DType::kInt32));
}

TEST_P(ScanTest, RoundsEachTotalOnce) {
  EXPECT_THAT(CumSum(Make({3}, {1 << 24, 1, 1}), 0), Gives({3}, {1 << 24, 1 << 24, (1 << 24) + 2}));
}

TEST_P(ScanTest, KeepsTheShapeOfAZeroDimensionalOrEmptyInput) {
  EXPECT_THAT(CumSum(Make({}, {3}), 0), Gives({}, {3}));
  EXPECT_THAT(CumProd(Iota({2, 0}), 1), Gives({2, 0}, {}));
}

TEST_P(ScanTest, RejectsTheFirstDimensionPastEitherEnd) {
  const Tensor x = Iota({2, 3});
  const Raises error = Raises(ErrorKind::kIndex, "range of [-2, 1]").Blaming({"dim"});
  for (const int32_t dim : {2, -3}) {
    EXPECT_THAT(CumSum(x, dim), error.From({"WrapDim", "RunningTotals", "CumSum"}));
    EXPECT_THAT(CumProd(x, dim), error.From({"WrapDim", "RunningTotals", "CumProd"}));
  }
}

TEST_P(ScanTest, RunningExtremaPreferTheLaterOfEqualElements) {
  const Tensor x = Make({4}, {2, 2, 1, 3});
  EXPECT_THAT(CumMax(x, 0).value()[1], Gives({4}, {0, 1, 1, 3}, DType::kInt64));
  EXPECT_THAT(CumMin(x, 0).value()[0], Gives({4}, {2, 2, 1, 1}));
}

TEST_P(ScanTest, LogCumSumExpDoesNotOverflow) {
  EXPECT_THAT(LogCumSumExp(Make({2}, {1000, 1000}), 0), GivesNear({2}, {1000, 1000.693147}));
}

}  // namespace
}  // namespace oneflow::functional
