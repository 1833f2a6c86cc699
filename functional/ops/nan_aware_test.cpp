#include <cmath>

#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(NanAwareTest);

TEST_P(NanAwareTest, PositionsSkipNans) {
  const Tensor x = Make({3}, {NAN, 3, 1});
  EXPECT_THAT(NanArgMax(x), Gives({}, {1}, DType::kInt64));
  EXPECT_THAT(NanArgMin(x), Gives({}, {2}, DType::kInt64));
}

TEST_P(NanAwareTest, ASliceOfNansHasNoPosition) {
  EXPECT_THAT(NanArgMax(Make({2, 1}, {1, NAN}), {1}), Raises(ErrorKind::kValue, "element [1]"));
}

TEST_P(NanAwareTest, VariancesCountOnlyNumbers) {
  const Tensor x = Make({4}, {NAN, 1, 3, 5});
  EXPECT_THAT(NanVar(x), Gives({}, {4}));
  EXPECT_THAT(NanStd(x), Gives({}, {2}));
  EXPECT_THAT(NanVarOfAll(x, true), Gives({}, {4}));
  EXPECT_THAT(NanStdOfAll(x, true), Gives({}, {2}));
  EXPECT_THAT(NanVarCorrected(x, std::nullopt, 2), Gives({}, {8}));
  EXPECT_THAT(NanStdCorrected(x, std::nullopt, 3), Gives({}, {NAN}));
  EXPECT_THAT(CountPresent(x), Gives({}, {3}, DType::kInt64));
}

TEST_P(NanAwareTest, ANanIsTheIdentity) {
  const Tensor x = Make({3}, {2, NAN, 3});
  EXPECT_THAT(NanProd(x), Gives({}, {6}));
  EXPECT_THAT(NanCumSum(x, 0), Gives({3}, {2, 2, 5}));
}

}  // namespace
}  // namespace oneflow::functional
