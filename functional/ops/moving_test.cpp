#include <cmath>

#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(MovingTest);

TEST_P(MovingTest, AHugeElementLeavesNoTrace) {
  EXPECT_THAT(MovingReduce(Make({4}, {0x1p100, 1, 2, 3}), 2, "sum", 0),
              Gives({4}, {NAN, 0x1p100, 3, 5}));
}

TEST_P(MovingTest, TheWindowMustFitTheLine) {
  EXPECT_THAT(MovingReduce(Iota({3}), 3, "amax", 0, 1, true), Gives({3}, {1, 2, 2}));
  EXPECT_THAT(MovingReduce(Iota({3}), 4, "amax", 0),
              Raises(ErrorKind::kValue, "from 1 to 3").Blaming({"window"}));
  EXPECT_THAT(MovingReduce(Iota({3}), 0, "amax", 0), Raises(ErrorKind::kValue, "got 0"));
}

}  // namespace
}  // namespace oneflow::functional
