#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(DivisibilityTest);

TEST_P(DivisibilityTest, ResultsAreNotNegative) {
  EXPECT_THAT(Gcd(Make({3}, {12, -9, 0}, DType::kInt64), Make({3}, {-18, 0, 0}, DType::kInt64)),
              Gives({3}, {6, 9, 0}, DType::kInt64));
  EXPECT_THAT(
      GcdInPlace(Make({3}, {12, -9, 0}, DType::kInt64), Make({3}, {-18, 0, 0}, DType::kInt64)),
      Gives({3}, {6, 9, 0}, DType::kInt64));
  EXPECT_THAT(Lcm(Make({3}, {12, -9, 0}, DType::kInt64), Make({3}, {-18, 0, 0}, DType::kInt64)),
              Gives({3}, {36, 0, 0}, DType::kInt64));
  EXPECT_THAT(
      LcmInPlace(Make({3}, {12, -9, 0}, DType::kInt64), Make({3}, {-18, 0, 0}, DType::kInt64)),
      Gives({3}, {36, 0, 0}, DType::kInt64));
}

TEST_P(DivisibilityTest, FloatsAreRefused) {
  EXPECT_THAT(Gcd(Iota({1}), Iota({1})), Raises(ErrorKind::kNotImplemented, "must be integers")
                                             .From({"MapIntegers", "Gcd"})
                                             .Blaming({"input", "other"}));
}

}  // namespace
}  // namespace oneflow::functional
