#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(CovarianceTest);

TEST_P(CovarianceTest, RowsAreVariables) {
  const Tensor x = Make({2, 3}, {0, 1, 2, 4, 2, 0});
  EXPECT_THAT(Cov(x), GivesNear({2, 2}, {1, -2, -2, 4}));
  EXPECT_THAT(CorrCoef(x), GivesNear({2, 2}, {1, -1, -1, 1}));
}

}  // namespace
}  // namespace oneflow::functional
