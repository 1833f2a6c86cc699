#include <cmath>

#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(LogarithmTest);

TEST_P(LogarithmTest, OtherBasesInBothForms) {
  const std::tuple<Maybe<Tensor> (*)(const Tensor&), Maybe<Tensor> (*)(const Tensor&), double,
                   double>
      cases[] = {
          {Log10, Log10InPlace, 1000, 3},
          {Exp2, Exp2InPlace, 3, 8},
  };
  for (const auto& [op, in_place, x, expected] : cases) {
    for (const auto form : {op, in_place})
      EXPECT_THAT(form(Make({1}, {x})), GivesNear({1}, {expected}));
  }
}

TEST_P(LogarithmTest, LogAddExpDoesNotOverflow) {
  const Tensor x = Make({3}, {1000, INFINITY, -INFINITY});
  EXPECT_THAT(LogAddExp(x, x), GivesNear({3}, {1000 + std::log(2), INFINITY, -INFINITY}));
  EXPECT_THAT(LogAddExp2(x, x), GivesNear({3}, {1001, INFINITY, -INFINITY}));
}

TEST_P(LogarithmTest, XLogYIsZeroWhereTheFactorIs) {
  EXPECT_THAT(XLogY(Make({3}, {0, 0, 2}), Make({3}, {0, NAN, 3})),
              GivesNear({3}, {0, NAN, 2 * std::log(3)}));
  EXPECT_THAT(XLogYInPlace(Make({3}, {0, 0, 2}), Make({3}, {0, NAN, 3})),
              GivesNear({3}, {0, NAN, 2 * std::log(3)}));
}

}  // namespace
}  // namespace oneflow::functional
