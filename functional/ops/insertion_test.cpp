#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(InsertionTest);

TEST_P(InsertionTest, PositionsAreInRowMajorOrder) {
  EXPECT_THAT(TakeFlat(Iota({2, 2}), Make({}, {-1}, DType::kInt64)), Gives({}, {3}));
  EXPECT_THAT(ArgWhere(Iota({3})), Gives({2, 1}, {1, 2}, DType::kInt64));
}

TEST_P(InsertionTest, IndexedSlicesAreReplaced) {
  EXPECT_THAT(IndexFill(Iota({3}), 0, Make({2}, {2, 0}, DType::kInt64), 9), Gives({3}, {9, 1, 9}));
  EXPECT_THAT(IndexFillInPlace(Iota({3}), 0, Make({2}, {2, 0}, DType::kInt64), 9),
              Gives({3}, {9, 1, 9}));
  EXPECT_THAT(IndexCopy(Iota({3}), 0, Make({2}, {2, 0}, DType::kInt64), Make({2}, {5, 6})),
              Gives({3}, {6, 1, 5}));
  EXPECT_THAT(IndexCopyInPlace(Iota({3}), 0, Make({2}, {2, 0}, DType::kInt64), Make({2}, {5, 6})),
              Gives({3}, {6, 1, 5}));
}

TEST_P(InsertionTest, MaskedScatterTakesTheFirstElements) {
  EXPECT_THAT(MaskedScatter(Iota({3}), Make({3}, {1, 0, 1}, DType::kBool), Make({3}, {5, 6, 7})),
              Gives({3}, {5, 1, 6}));
  EXPECT_THAT(
      MaskedScatterInPlace(Iota({3}), Make({3}, {1, 0, 1}, DType::kBool), Make({3}, {5, 6, 7})),
      Gives({3}, {5, 1, 6}));
}

TEST_P(InsertionTest, APartOfACopyIsReplaced) {
  const Tensor x = Iota({2, 2});
  EXPECT_THAT(SelectScatter(x, Make({2}, {5, 6}), 1, -1), Gives({2, 2}, {0, 5, 2, 6}));
  EXPECT_THAT(SliceScatter(x, Make({1, 2}, {5, 6}), 0, 1), Gives({2, 2}, {0, 1, 5, 6}));
  EXPECT_THAT(DiagonalScatter(x, Make({2}, {5, 6})), Gives({2, 2}, {5, 1, 2, 6}));
  EXPECT_THAT(x, Gives({2, 2}, {0, 1, 2, 3}));
}

TEST_P(InsertionTest, PutCountsInRowMajorOrder) {
  const Tensor index = Make({2}, {1, 1}, DType::kInt64);
  EXPECT_THAT(PutFlat(Iota({2, 2}), index, Make({2}, {7, 8}), true), Gives({2, 2}, {0, 16, 2, 3}));
  EXPECT_THAT(PutFlatInPlace(ReverseDims(Iota({2, 2})).value(), index, Make({2}, {7, 8})),
              Gives({2, 2}, {0, 8, 1, 3}));
}

TEST_P(InsertionTest, FillingWritesOneNumber) {
  EXPECT_THAT(Filled(Iota({2}), 7), Gives({2}, {7, 7}));
  EXPECT_THAT(FillDiagonalInPlace(Iota({4, 1}), 7, /*wrap=*/true), Gives({4, 1}, {7, 1, 7, 3}));
}

}  // namespace
}  // namespace oneflow::functional
