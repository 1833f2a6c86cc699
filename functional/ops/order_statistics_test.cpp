#include <cmath>

#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(OrderStatisticsTest);

TEST_P(OrderStatisticsTest, AMedianIsTheLowerMiddleElement) {
  const Tensor x = Make({4}, {4, 1, 3, 2});
  EXPECT_THAT(MedianOfAll(x), Gives({}, {2}));
  EXPECT_THAT(Median(x, 0).value()[1], Gives({}, {3}, DType::kInt64));
}

TEST_P(OrderStatisticsTest, OnlyTheNanFormsSkipNans) {
  const Tensor x = Make({3}, {4, NAN, 2});
  EXPECT_THAT(MedianOfAll(x), Gives({}, {NAN}));
  EXPECT_THAT(NanMedianOfAll(x), Gives({}, {2}));
  EXPECT_THAT(NanMedian(x, 0).value()[1], Gives({}, {2}, DType::kInt64));
  EXPECT_THAT(Quantile(x, 0.25), Gives({}, {NAN}));
  EXPECT_THAT(NanQuantile(x, 0.25), Gives({}, {2.5}));
}

TEST_P(OrderStatisticsTest, RanksAndFractionsMustBeInRange) {
  EXPECT_THAT(KthValue(Iota({3}), 3).value()[0], Gives({}, {2}));
  EXPECT_THAT(KthValue(Iota({3}), 4), Raises(ErrorKind::kRuntime, "[1, 3]").Blaming({"k"}));
  EXPECT_THAT(Quantile(Iota({3}), 1.5), Raises(ErrorKind::kRuntime, "[0, 1]").Blaming({"q"}));
}

TEST_P(OrderStatisticsTest, EqualElementsAreRankedInOrder) {
  const Tensor x = Make({4}, {5, 1, 5, 5});
  const Tensor ranks = Make({2}, {2, 0}, DType::kInt64);
  EXPECT_THAT(RankedValues(x, ranks, 0), Gives({2}, {5, 1}));
  EXPECT_THAT(RankedPositions(x, ranks, 0), Gives({2}, {2, 1}, DType::kInt64));
}

TEST_P(OrderStatisticsTest, TheSmallestOfTheMostFrequentIsTheMode) {
  const Tensor x = Make({5}, {4, 2, 2, 4, 1});
  EXPECT_THAT(Mode(x).value()[0], Gives({}, {2}));
  EXPECT_THAT(ModePositions(x, 0), Gives({1}, {2}, DType::kInt64));
}

}  // namespace
}  // namespace oneflow::functional
