#include <cmath>

#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(SoftmaxTest);

TEST_P(SoftmaxTest, GivesEachExponentialsShareAlongTheDimensions) {
  const Tensor x = Make({2, 2}, {0, std::log(3), std::log(4), std::log(2)});
  EXPECT_THAT(Softmax(x, {-1}), GivesNear({2, 2}, {0.25, 0.75, 2.0 / 3, 1.0 / 3}));
  EXPECT_THAT(Softmax(x, {0, 1}), GivesNear({2, 2}, {0.1, 0.3, 0.4, 0.2}));
  EXPECT_THAT(LogSoftmax(x, {-2}),
              GivesNear({2, 2}, {std::log(0.2), std::log(0.6), std::log(0.8), std::log(0.4)}));
  EXPECT_THAT(LogSumExp(x, {1}, true), GivesNear({2, 1}, {std::log(4), std::log(6)}));
}

TEST_P(SoftmaxTest, LargeInputsDoNotOverflow) {
  const Tensor x = Make({3}, {1000, 1000, -INFINITY});
  EXPECT_THAT(Softmax(x, {0}), GivesNear({3}, {0.5, 0.5, 0}));
  EXPECT_THAT(LogSoftmax(x, {0}), GivesNear({3}, {-std::log(2), -std::log(2), -INFINITY}));
  EXPECT_THAT(LogSumExp(x), GivesNear({}, {1000 + std::log(2)}));
}

TEST_P(SoftmaxTest, LogSumExpOfIntegersIsFloat32) {
  EXPECT_THAT(LogSumExp(Make({2}, {1, 1}, DType::kInt64)), GivesNear({}, {1 + std::log(2)}));
}

TEST_P(SoftmaxTest, LogSumExpOfNothingIsMinusInfinity) {
  EXPECT_THAT(LogSumExp(Iota({0})), Gives({}, {-INFINITY}));
}

TEST_P(SoftmaxTest, SharesNeedAFloatingPointDType) {
  const Tensor x = Make({2}, {7, 7}, DType::kInt32);
  const Raises error(ErrorKind::kNotImplemented, "a floating-point dtype, but got int32");
  EXPECT_THAT(Softmax(x, {0}, DType::kFloat64), GivesNear({2}, {0.5, 0.5}, DType::kFloat64));
  EXPECT_THAT(Softmax(x, {0}), error.From({"CheckFloat", "Shares", "Softmax"}).Blaming({"input"}));
  EXPECT_THAT(LogSoftmax(Iota({2}), {0}, DType::kInt32),
              error.From({"CheckFloat", "Shares", "LogSoftmax"}).Blaming({"dtype"}));
}

TEST_P(SoftmaxTest, RejectsTheFirstDimensionPastEitherEnd) {
  const Tensor x = Iota({2, 3});
  const Raises error = Raises(ErrorKind::kIndex, "range of [-2, 1]").Blaming({"dim"});
  for (const int32_t dim : {2, -3}) {
    EXPECT_THAT(Softmax(x, {dim}), error.From({"WrapDim", "WrapDims", "Shares", "Softmax"}));
    EXPECT_THAT(LogSumExp(x, {dim}), error.From({"WrapDim", "WrapDims", "LogSumExp"}));
  }
}

}  // namespace
}  // namespace oneflow::functional
