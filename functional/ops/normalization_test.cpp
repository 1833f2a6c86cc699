#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(NormalizationTest);

TEST_P(NormalizationTest, BatchNormUpdatesItsRunningStatistics) {
  const Tensor mean = Make({1}, {0});
  const Tensor variance = Make({1}, {1});
  EXPECT_THAT(BatchNorm(Make({2, 1}, {1, 3}), mean, variance, {}, {}, true, 0.5, 0),
              Gives({2, 1}, {-1, 1}));
  EXPECT_THAT(mean, Gives({1}, {1}));
  EXPECT_THAT(variance, Gives({1}, {1.5}));
  EXPECT_THAT(BatchNorm(Iota({1, 1}), mean, variance, {}, {}, true),
              Raises(ErrorKind::kValue, "more than 1 value"));
  EXPECT_THAT(BatchNorm(Iota({2, 1}), mean, Iota({2}), {}, {}, true),
              Raises(ErrorKind::kRuntime, "each of the 1").Blaming({"running_var"}));
  EXPECT_THAT(mean, Gives({1}, {1}));
}

TEST_P(NormalizationTest, EachSampleHasItsOwnStatistics) {
  const Tensor x = Make({2, 1, 2}, {1, 3, 10, 0});
  EXPECT_THAT(InstanceNorm(x, {}, {}, {}, {}, true, 0.1, 0), Gives({2, 1, 2}, {-1, 1, 1, -1}));
  EXPECT_THAT(GroupNorm(x, 1, Make({1}, {2}), {}, 0), Gives({2, 1, 2}, {-2, 2, 2, -2}));
  EXPECT_THAT(GroupNorm(x, 2), Raises(ErrorKind::kRuntime, "divide").Blaming({"num_groups"}));
}

TEST_P(NormalizationTest, ALargeMeanCostsNoDigits) {
  const Tensor x = Make({2, 1, 1, 1}, {0x1p24 - 2, 0x1p24});
  const Tensor one = Make({1, 1, 1, 1}, {1});
  const auto [output, mean, variance] = ChannelNorm(x, one, one, true, 0).value();
  EXPECT_THAT(output, Gives({2, 1, 1, 1}, {0, 2}));
  EXPECT_THAT(variance, Gives({1, 1, 1, 1}, {1}, DType::kFloat64));
  EXPECT_THAT(ChannelAffine(x, mean, one, one), Gives({2, 1, 1, 1}, {0, 2}));
}

}  // namespace
}  // namespace oneflow::functional
