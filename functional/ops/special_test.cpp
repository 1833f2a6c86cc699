#include "functional/testing/functor_test.h"

#include <cmath>
#include <numbers>

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(SpecialTest);

TEST_P(SpecialTest, TheGammaFamilyHasItsKnownValues) {
  const double euler = std::numbers::egamma;
  const double pi = std::numbers::pi;
  EXPECT_THAT(LogGamma(Make({2}, {0.5, 4})), GivesNear({2}, {std::log(pi) / 2, std::log(6)}));
  EXPECT_THAT(LogGammaInPlace(Make({}, {2})), Gives({}, {0}));
  EXPECT_THAT(Digamma(Make({2}, {1, -0.5})), GivesNear({2}, {-euler, 2 - euler - std::log(4)}));
  EXPECT_THAT(DigammaInPlace(Make({}, {-1})), Gives({}, {NAN}));
  EXPECT_THAT(Polygamma(1, Make({2}, {1, -0.5})), GivesNear({2}, {pi * pi / 6, pi * pi / 2 + 4}));
  EXPECT_THAT(Polygamma(171, Iota({1})), Raises(ErrorKind::kRuntime, "0 to 170").Blaming({"n"}));
  EXPECT_THAT(MultiLogGamma(Make({}, {1}), 2), GivesNear({}, {std::log(pi)}));
}

TEST_P(SpecialTest, TheInversesUndoTheirFunctions) {
  EXPECT_THAT(ErfInv(Make({2}, {std::erf(0.25), -1})), GivesNear({2}, {0.25, -HUGE_VAL}));
  EXPECT_THAT(ErfInvInPlace(Make({}, {2})), Gives({}, {NAN}));
  EXPECT_THAT(Ndtri(Ndtr(Make({2}, {-9, 0.5})).value()), GivesNear({2}, {-9, 0.5}));
  EXPECT_THAT(Logit(Make({2}, {0.75, 2})), GivesNear({2}, {std::log(3), NAN}));
  EXPECT_THAT(LogitInPlace(Make({}, {2}), 0.25), GivesNear({}, {std::log(3)}));
}

TEST_P(SpecialTest, TheTailsDoNotUnderflow) {
  EXPECT_THAT(Erfcx(Make({}, {20})), GivesNear({}, {std::exp(400) * std::erfc(20)}));
  EXPECT_THAT(LogNdtr(Make({}, {-20})),
              GivesNear({}, {std::log(std::erfc(20 / std::sqrt(2)) / 2)}));
  EXPECT_THAT(I0e(Make({}, {-200})), GivesNear({}, {std::cyl_bessel_i(0, 200) * std::exp(-200)}));
  EXPECT_THAT(I1e(Make({}, {-200})), GivesNear({}, {-std::cyl_bessel_i(1, 200) * std::exp(-200)}));
}

TEST_P(SpecialTest, ZeroGivesTheLimit) {
  EXPECT_THAT(Sinc(Make({2}, {0, 3})), Gives({2}, {1, 0}));
  EXPECT_THAT(SincInPlace(Make({}, {0.5})), GivesNear({}, {2 / std::numbers::pi}));
  EXPECT_THAT(Entr(Make({2}, {0, -1})), Gives({2}, {0, -HUGE_VAL}));
  EXPECT_THAT(XLog1pY(Make({2}, {0, 2}), -1), Gives({2}, {0, -HUGE_VAL}));
  EXPECT_THAT(I0(Make({2}, {0, 3})), GivesNear({2}, {1, std::cyl_bessel_i(0, 3)}));
  EXPECT_THAT(I0InPlace(Make({}, {0})), Gives({}, {1}));
  EXPECT_THAT(I1(Make({2}, {0, 3})), GivesNear({2}, {0, std::cyl_bessel_i(1, 3)}));
}

}  // namespace
}  // namespace oneflow::functional
