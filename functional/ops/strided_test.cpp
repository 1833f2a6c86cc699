#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(StridedTest);

TEST_P(StridedTest, AViewMayReachAllOfTheStorageAndNoMore) {
  const Tensor middle = Narrow(Iota({4}), 0, 1, 1).value();
  EXPECT_THAT(AsStrided(middle, {2}, {2}), Gives({2}, {1, 3}));
  EXPECT_THAT(AsStrided(middle, {2}, {3}, 0), Gives({2}, {0, 3}));
  EXPECT_THAT(Restride(middle, {1}, {1}, {1}, -1), Gives({1}, {0}));
  EXPECT_THAT(AsStrided(middle, {2}, {3}), Raises(ErrorKind::kRuntime, "outside the 4 elements"));
  EXPECT_THAT(AsStrided(middle, {3}, {INT64_MAX}), Raises(ErrorKind::kRuntime, "overflows"));
}

TEST_P(StridedTest, AsStridedScatterReplacesThePart) {
  EXPECT_THAT(AsStridedScatter(Iota({4}), Make({2}, {7, 8}), {2}, {2}, 1),
              Gives({4}, {0, 7, 2, 8}));
}

TEST_P(StridedTest, AnEmptyTensorHasTheLayoutAskedFor) {
  EXPECT_EQ(EmptyStrided({2, 3}, {1, 4}).value().strides(), (Strides{1, 4}));
  EXPECT_EQ(NewEmptyStrided(Iota({}), {2}, {3}).value().device(), device());
  EXPECT_EQ(EmptyPermuted({2, 3, 4}, {1, 2, 0}).value().strides(), (Strides{1, 8, 2}));
}

}  // namespace
}  // namespace oneflow::functional
