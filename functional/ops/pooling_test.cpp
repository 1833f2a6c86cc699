#include <cmath>

#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(PoolingTest);

TEST_P(PoolingTest, ANanOrTheFirstOfEqualElementsWins) {
  const auto [values, indices] =
      MaxPool(Make({1, 4}, {3, 3, NAN, 9}), {1, 2}, {1, 2}, {1, 0, 1, 2, 0, 1}).value();
  EXPECT_THAT(values, Gives({1, 2}, {3, NAN}));
  EXPECT_THAT(indices, Gives({1, 2}, {0, 2}, DType::kInt64));
}

TEST_P(PoolingTest, AFilterHasATranspose) {
  EXPECT_THAT(Resample(Make({3}, {2, 4, 8}), 0, 2, "mean", {2, 1, 0}, 0, 0, false),
              Gives({2}, {3, 6}));
  EXPECT_THAT(Resample(Make({2}, {2, 4}), 0, 3, "mean", {2, 1, 0}, 0, 0, true),
              Gives({3}, {1, 3, 2}));
  EXPECT_THAT(Resample(Make({2}, {2, 4}), 0, 3, "linear", {1, 1, 0}, 0.5, 0, false),
              Gives({3}, {2, 3, 4}));
  EXPECT_THAT(Resample(Iota({2}), 0, 3, "sharp", {1, 1, 0}, 1, 0, false),
              Raises(ErrorKind::kRuntime, "'sharp'"));
}

}  // namespace
}  // namespace oneflow::functional
