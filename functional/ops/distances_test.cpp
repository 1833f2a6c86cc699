#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(DistancesTest);

TEST_P(DistancesTest, DistIsTheNormOfTheDifference) {
  EXPECT_THAT(Dist(Make({2}, {4, 5}), Make({}, {1})), Gives({}, {5}));
}

TEST_P(DistancesTest, RenormShrinksOnlyTheLongSlices) {
  EXPECT_THAT(Renorm(Make({2, 2}, {6, 8, 0, 1}), 2, 0, 5), GivesNear({2, 2}, {3, 4, 0, 1}));
  EXPECT_THAT(RenormInPlace(Iota({2, 2}), 0, 0, 5),
              Raises(ErrorKind::kRuntime, "positive").Blaming({"p"}));
}

TEST_P(DistancesTest, CDistPairsTheRows) {
  EXPECT_THAT(CDist(Make({1, 2}, {0, 0}), Make({2, 2}, {3, 4, 0, 1})), Gives({1, 2}, {5, 1}));
  EXPECT_THAT(CDist(Iota({1, 2}), Iota({1, 3})), Raises(ErrorKind::kRuntime, "rows of one length"));
}

}  // namespace
}  // namespace oneflow::functional
