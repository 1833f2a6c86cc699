#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(DifferencesTest);

TEST_P(DifferencesTest, DiffRepeatsUntilNothingIsLeft) {
  const Tensor squares = Make({4}, {0, 1, 4, 9});
  EXPECT_THAT(Diff(squares, 2), Gives({2}, {2, 2}));
  EXPECT_THAT(Diff(squares, INT64_MAX), Gives({0}, {}));
}

TEST_P(DifferencesTest, TraceSumsTheDiagonal) { EXPECT_THAT(Trace(Iota({2, 3})), Gives({}, {4})); }

TEST_P(DifferencesTest, TrapezoidsAreExactForALine) {
  const Tensor x = Make({3}, {0, 1, 3});
  EXPECT_THAT(Trapezoid(Iota({3}), 2), Gives({}, {4}));
  EXPECT_THAT(TrapezoidAt(x, x), Gives({}, {4.5}));
  EXPECT_THAT(CumulativeTrapezoid(Iota({3})), Gives({2}, {0.5, 2}));
  EXPECT_THAT(CumulativeTrapezoidAt(x, x), Gives({2}, {0.5, 4.5}));
}

TEST_P(DifferencesTest, SlopesAreExactForAParabola) {
  EXPECT_THAT(Slopes(Make({3}, {0, 1, 9}), Make({3}, {0, 1, 3}), 0, 2), GivesNear({3}, {0, 2, 6}));
}

}  // namespace
}  // namespace oneflow::functional
