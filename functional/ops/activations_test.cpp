#include <cmath>

#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(ActivationsTest);

TEST_P(ActivationsTest, SmoothOnesReachTheirLimitsAtInfinity) {
  const Tensor x = Make({3}, {-INFINITY, 0, INFINITY});
  EXPECT_THAT(Silu(x), Gives({3}, {0, 0, INFINITY}));
  EXPECT_THAT(Mish(x), Gives({3}, {0, 0, INFINITY}));
  EXPECT_THAT(HardSwish(x), Gives({3}, {0, 0, INFINITY}));
  EXPECT_THAT(Elu(x, 1, 2), Gives({3}, {-2, 0, INFINITY}));
  EXPECT_THAT(Softplus(Make({2}, {-INFINITY, 0}), 1, 20), GivesNear({2}, {0, std::log(2)}));
  EXPECT_THAT(Silu(Make({1}, {1}, DType::kInt64)), Raises(ErrorKind::kNotImplemented, "int64"));
}

TEST_P(ActivationsTest, PiecewiseOnesBendAtTheirBounds) {
  const Tensor x = Make({3}, {-4, 1, 4});
  EXPECT_THAT(LeakyRelu(x, 0.25), Gives({3}, {-1, 1, 4}));
  EXPECT_THAT(HardTanh(x, 0, 2), Gives({3}, {0, 1, 2}));
  EXPECT_THAT(HardTanh(x, 2, 0), Raises(ErrorKind::kValue, "greater"));
  EXPECT_THAT(Huber(x, Make({}, {0}), 2), Gives({3}, {6, 0.5, 6}));
}

TEST_P(ActivationsTest, ACertainAndRightPredictionHasNoLoss) {
  EXPECT_THAT(LogisticLoss(Make({3}, {-INFINITY, INFINITY, -1000}), Make({3}, {0, 1, 1})),
              Gives({3}, {0, 0, 1000}));
}

}  // namespace
}  // namespace oneflow::functional
