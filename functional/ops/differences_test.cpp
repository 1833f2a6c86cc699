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

}  // namespace
}  // namespace oneflow::functional
