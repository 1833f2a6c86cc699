#include <cmath>

#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(TrigonometryTest);

TEST_P(TrigonometryTest, FunctionsFollowTheMathLibraryInBothForms) {
  const std::tuple<Maybe<Tensor> (*)(const Tensor&), Maybe<Tensor> (*)(const Tensor&), double,
                   double>
      cases[] = {
          {Tan, TanInPlace, 0.5, std::tan(0.5)},       {Asin, AsinInPlace, 0.5, std::asin(0.5)},
          {Acos, AcosInPlace, 0.5, std::acos(0.5)},    {Atan, AtanInPlace, 0.5, std::atan(0.5)},
          {Sinh, SinhInPlace, 0.5, std::sinh(0.5)},    {Cosh, CoshInPlace, 0.5, std::cosh(0.5)},
          {Asinh, AsinhInPlace, 0.5, std::asinh(0.5)}, {Acosh, AcoshInPlace, 1.5, std::acosh(1.5)},
          {Atanh, AtanhInPlace, 0.5, std::atanh(0.5)}, {ToRadians, ToRadiansInPlace, 180, M_PI},
          {ToDegrees, ToDegreesInPlace, M_PI, 180},
  };
  for (const auto& [op, in_place, x, expected] : cases) {
    for (const auto form : {op, in_place})
      EXPECT_THAT(form(Make({1}, {x})), GivesNear({1}, {expected}));
  }
}

TEST_P(TrigonometryTest, Atan2KnowsTheQuadrant) {
  EXPECT_THAT(Atan2(Make({2}, {1, -1}), Make({2}, {0, -1})),
              GivesNear({2}, {M_PI / 2, -3 * M_PI / 4}));
  EXPECT_THAT(Atan2InPlace(Make({2}, {1, -1}), Make({2}, {0, -1})),
              GivesNear({2}, {M_PI / 2, -3 * M_PI / 4}));
}

TEST_P(TrigonometryTest, HypotDoesNotOverflowOnTheWay) {
  EXPECT_THAT(Hypot(Make({1}, {3e30}), Make({1}, {4e30})), GivesNear({1}, {5e30}));
  EXPECT_THAT(HypotInPlace(Make({1}, {3e30}), Make({1}, {4e30})), GivesNear({1}, {5e30}));
}

TEST_P(TrigonometryTest, AngleTakesRealAndComplexNumbers) {
  EXPECT_THAT(Angle(Make({3}, {-2, 2, NAN})), GivesNear({3}, {M_PI, 0, NAN}));
  EXPECT_THAT(Angle(Make({1}, {0, 2}, DType::kComplex64)), GivesNear({1}, {M_PI / 2}));
}

}  // namespace
}  // namespace oneflow::functional
