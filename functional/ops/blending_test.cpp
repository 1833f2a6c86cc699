#include <cmath>

#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(BlendingTest);

TEST_P(BlendingTest, LerpIsExactAtBothEnds) {
  EXPECT_THAT(Lerp(Make({3}, {1e20, 1e20, 0}), Make({3}, {1, 1, 4}), Make({3}, {1, 0.5, 0.25})),
              GivesNear({3}, {1, 5e19, 1}));
  EXPECT_THAT(
      LerpInPlace(Make({3}, {1e20, 1e20, 0}), Make({3}, {1, 1, 4}), Make({3}, {1, 0.5, 0.25})),
      GivesNear({3}, {1, 5e19, 1}));
}

TEST_P(BlendingTest, AProductMayLeaveTheRangeOnTheWay) {
  const Tensor large = Make({1}, {0x1p100});
  EXPECT_THAT(AddCMul(Make({1}, {0}), large, large, 0x1p-120), Gives({1}, {0x1p80}));
  EXPECT_THAT(AddCMulInPlace(Make({1}, {0}), large, large, 0x1p-120), Gives({1}, {0x1p80}));
  EXPECT_THAT(AddCDiv(Make({1}, {1}), large, large, 0x1p100), Gives({1}, {0x1p100}));
  EXPECT_THAT(AddCDivInPlace(Make({1}, {1}), large, large, 0x1p100), Gives({1}, {0x1p100}));
}

TEST_P(BlendingTest, ReverseSubScalesTheInput) {
  EXPECT_THAT(ReverseSub(Make({2}, {1, 2}, DType::kInt64), 10, 3),
              Gives({2}, {7, 4}, DType::kInt64));
}

}  // namespace
}  // namespace oneflow::functional
