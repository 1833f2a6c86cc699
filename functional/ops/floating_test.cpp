#include <cmath>

#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(FloatingTest);

TEST_P(FloatingTest, TheSignOfZeroCounts) {
  EXPECT_THAT(CopySign(Make({2}, {1, -2}), Make({2}, {-0.0, 0})), Gives({2}, {-1, 2}));
  EXPECT_THAT(CopySignInPlace(Make({2}, {1, -2}), Make({2}, {-0.0, 0})), Gives({2}, {-1, 2}));
  EXPECT_THAT(SignBit(Make({3}, {-0.0, 0, -1})), Gives({3}, {1, 0, 1}, DType::kBool));
}

TEST_P(FloatingTest, SgnIsTheDirection) {
  EXPECT_THAT(Sgn(Make({2}, {3, 4, 0, 0}, DType::kComplex64)),
              GivesNear({2}, {0.6, 0.8, 0, 0}, DType::kComplex64));
}

TEST_P(FloatingTest, FracKeepsTheSign) {
  EXPECT_THAT(Frac(Make({2}, {2.5, -3.25})), Gives({2}, {0.5, -0.25}));
  EXPECT_THAT(FracInPlace(Make({2}, {2.5, -3.25})), Gives({2}, {0.5, -0.25}));
}

TEST_P(FloatingTest, NanToNumUsesTheLimitsOfTheDType) {
  EXPECT_THAT(NanToNum(Make({3}, {NAN, INFINITY, -INFINITY}, DType::kFloat16)),
              Gives({3}, {0, 65504, -65504}, DType::kFloat16));
  EXPECT_THAT(NanToNumInPlace(Make({3}, {NAN, INFINITY, -INFINITY}, DType::kFloat16)),
              Gives({3}, {0, 65504, -65504}, DType::kFloat16));
}

TEST_P(FloatingTest, SpecialValuesAreFound) {
  const Tensor x = Make({3}, {INFINITY, -INFINITY, NAN});
  EXPECT_THAT(IsPosInf(x), Gives({3}, {1, 0, 0}, DType::kBool));
  EXPECT_THAT(IsNegInf(x), Gives({3}, {0, 1, 0}, DType::kBool));
  EXPECT_THAT(IsReal(Make({2}, {1, 0, 0, 1}, DType::kComplex64)), Gives({2}, {1, 0}, DType::kBool));
}

TEST_P(FloatingTest, FMaxAndFMinIgnoreNan) {
  const Tensor a = Make({3}, {1, NAN, NAN});
  const Tensor b = Make({3}, {2, 3, NAN});
  EXPECT_THAT(FMax(a, b), Gives({3}, {2, 3, NAN}));
  EXPECT_THAT(FMin(b, a), Gives({3}, {1, 3, NAN}));
}

TEST_P(FloatingTest, NextAfterStepsInTheTensorsOwnDType) {
  EXPECT_THAT(NextAfter(Make({2}, {0, 1}), Make({}, {-1})), Gives({2}, {-0x1p-149, 1 - 0x1p-24}));
  EXPECT_THAT(NextAfterInPlace(Make({}, {1}, DType::kFloat16), Make({}, {2})),
              Gives({}, {1 + 0x1p-10}, DType::kFloat16));
}

TEST_P(FloatingTest, LdexpUndoesFrexp) {
  const auto [mantissa, exponent] = Frexp(Make({2}, {6, 0x1p127})).value();
  EXPECT_THAT(exponent, Gives({2}, {3, 128}, DType::kInt32));
  EXPECT_THAT(Ldexp(mantissa, exponent), Gives({2}, {6, 0x1p127}));
  EXPECT_THAT(LdexpInPlace(Make({}, {3}), Make({}, {-1})), Gives({}, {1.5}));
}

TEST_P(FloatingTest, HeavisideTakesItsValueAtZero) {
  EXPECT_THAT(Heaviside(Make({3}, {-1, 0, 2}), Make({}, {7})), Gives({3}, {0, 7, 1}));
  EXPECT_THAT(HeavisideInPlace(Make({}, {0}), Make({}, {7})), Gives({}, {7}));
}

TEST_P(FloatingTest, FloatPowerComputesInFloat64) {
  EXPECT_THAT(FloatPower(Make({}, {2}), -200), Gives({}, {0x1p-200}, DType::kFloat64));
}

}  // namespace
}  // namespace oneflow::functional
