#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(PaddingTest);

TEST_P(PaddingTest, EachModeRepeatsOtherElements) {
  EXPECT_THAT(PadAlong(Iota({3}), 0, 2, 1, "reflect", false), Gives({6}, {2, 1, 0, 1, 2, 1}));
  EXPECT_THAT(PadAlong(Iota({3}), 0, 2, 1, "replicate", false), Gives({6}, {0, 0, 0, 1, 2, 2}));
  EXPECT_THAT(PadAlong(Iota({3}), 0, 2, 1, "circular", false), Gives({6}, {1, 2, 0, 1, 2, 0}));
  EXPECT_THAT(PadAlong(Iota({3}), 0, 3, 0, "reflect", false),
              Raises(ErrorKind::kRuntime, "too few"));
}

TEST_P(PaddingTest, TheTransposeAddsThePaddingBack) {
  EXPECT_THAT(PadAlong(Iota({6}), 0, 2, 1, "reflect", true), Gives({3}, {2, 9, 4}));
}

}  // namespace
}  // namespace oneflow::functional
