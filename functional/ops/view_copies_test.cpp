#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(ViewCopiesTest);

TEST_P(ViewCopiesTest, ACopyHasTheValuesOfItsView) {
  const Tensor x = Iota({2, 2});
  EXPECT_THAT(AsStridedCopy(x, {2}, {3}), Gives({2}, {0, 3}));
  EXPECT_THAT(DiagonalCopy(x), Gives({2}, {0, 3}));
  EXPECT_THAT(ExpandCopy(x, {1, 2, 2}), Gives({1, 2, 2}, {0, 1, 2, 3}));
  EXPECT_THAT(NarrowCopy(x, 0, 1, 1), Gives({1, 2}, {2, 3}));
  EXPECT_THAT(PermuteCopy(x, {1, 0}), Gives({2, 2}, {0, 2, 1, 3}));
  EXPECT_THAT(SqueezeCopy(Iota({1, 2})), Gives({2}, {0, 1}));
  EXPECT_THAT(TransposeMatrixCopy(x), Gives({2, 2}, {0, 2, 1, 3}));
  EXPECT_THAT(UnfoldCopy(Iota({3}), 0, 2, 1), Gives({2, 2}, {0, 1, 1, 2}));
  EXPECT_THAT(UnsqueezeCopy(Iota({2}), 0), Gives({1, 2}, {0, 1}));
  EXPECT_THAT(ReshapeCopy(x, {4}), Gives({4}, {0, 1, 2, 3}));
  EXPECT_THAT(SplitWithSizesCopy(x, {1, 1}).value()[1], Gives({1, 2}, {2, 3}));
}

TEST_P(ViewCopiesTest, ACopyIsContiguousAndSharesNothing) {
  const Tensor x = Iota({2, 2});
  EXPECT_TRUE(TransposeCopy(x, 0, 1).value().is_contiguous());
  EXPECT_FALSE(AliasCopy(x).value().SharesStorageWith(x));
  EXPECT_FALSE(UnbindCopy(x).value()[0].SharesStorageWith(x));
}

}  // namespace
}  // namespace oneflow::functional
