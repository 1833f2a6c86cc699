#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(OptimizersTest);

TEST_P(OptimizersTest, SgdKeepsItsMomentum) {
  const Tensor param = Make({1}, {10});
  const Tensor buffer = Make({1}, {4});
  ASSERT_TRUE(SgdStep(param, Make({1}, {1}), {buffer}, 2, 0, false, 0.5, 0, false).IsOk());
  EXPECT_THAT(buffer, Gives({1}, {3}));
  EXPECT_THAT(param, Gives({1}, {4}));
  EXPECT_THAT(SgdStep(param, Make({1}, {1}), {Iota({2})}, 2, 0, false, 0.5, 0, false),
              Raises(ErrorKind::kRuntime, "like its parameter").Blaming({"state"}));
  EXPECT_THAT(param, Gives({1}, {4}));
}

TEST_P(OptimizersTest, TheFirstAdaptiveStepIgnoresTheGradientsSize) {
  const Tensor param = Make({2}, {0, 0});
  const Tensor gradient = Make({2}, {1000, -0.25});
  ASSERT_TRUE(AdamStep(param, gradient, {Make({2}, {0, 0}), Make({2}, {0, 0})}, 1, 0, false, 0.9,
                       0.999, 0, 1, false)
                  .IsOk());
  EXPECT_THAT(param, GivesNear({2}, {-1, 1}));
  ASSERT_TRUE(
      RmsPropStep(param, gradient, {Make({2}, {0, 0})}, 1, 0, false, 0.75, 0, 0, false).IsOk());
  EXPECT_THAT(param, GivesNear({2}, {-3, 3}));
}

}  // namespace
}  // namespace oneflow::functional
