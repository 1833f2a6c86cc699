#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(JoiningTest);

TEST_P(JoiningTest, EachStackHasItsOwnDimension) {
  const TensorTuple two = {Iota({2}), Make({2}, {5, 6})};
  EXPECT_THAT(HStack(two), Gives({4}, {0, 1, 5, 6}));
  EXPECT_THAT(VStack(two), Gives({2, 2}, {0, 1, 5, 6}));
  EXPECT_THAT(DStack(two), Gives({1, 2, 2}, {0, 5, 1, 6}));
  EXPECT_THAT(ColumnStack(two), Gives({2, 2}, {0, 5, 1, 6}));
}

TEST_P(JoiningTest, CopiesAreTiledOrInterleaved) {
  EXPECT_THAT(Tile(Iota({1, 2}), {2}), Gives({1, 4}, {0, 1, 0, 1}));
  EXPECT_THAT(RepeatEvenly(Iota({1, 2}), 2), Gives({4}, {0, 0, 1, 1}));
  EXPECT_THAT(RepeatIndices(Make({3}, {1, 0, 2}, DType::kInt64)),
              Gives({3}, {0, 2, 2}, DType::kInt64));
  EXPECT_THAT(RepeatEach(Iota({4}), Make({4}, {0, 2, 0, 1}, DType::kInt32)), Gives({3}, {1, 1, 3}));
}

TEST_P(JoiningTest, RollWrapsAnyShift) {
  EXPECT_THAT(Roll(Iota({2, 2}), {INT64_MIN + 1}), Gives({2, 2}, {3, 0, 1, 2}));
}

TEST_P(JoiningTest, FlipsAndTurns) {
  EXPECT_THAT(FlipColumns(Iota({2, 2})), Gives({2, 2}, {1, 0, 3, 2}));
  EXPECT_THAT(FlipRows(Iota({2, 2})), Gives({2, 2}, {2, 3, 0, 1}));
  EXPECT_THAT(Rot90(Iota({2, 2})), Gives({2, 2}, {1, 3, 0, 2}));
  EXPECT_THAT(Rot90(Iota({2, 2}), -1), Gives({2, 2}, {2, 0, 3, 1}));
}

TEST_P(JoiningTest, VectorsBecomeDiagonals) {
  EXPECT_THAT(DiagEmbed(Make({1, 1}, {7}), -1), Gives({1, 2, 2}, {0, 0, 7, 0}));
  EXPECT_THAT(DiagFlat(Make({2, 1}, {7, 8})), Gives({2, 2}, {7, 0, 0, 8}));
}

TEST_P(JoiningTest, BlockDiagTakesAVectorAsARow) {
  EXPECT_THAT(BlockDiag({Make({2}, {1, 2}), Make({}, {3})}), Gives({2, 3}, {1, 2, 0, 0, 0, 3}));
}

TEST_P(JoiningTest, ANegativePadRemovesElements) {
  EXPECT_THAT(ConstantPad(Iota({3}), {-1, 2}, 7), Gives({4}, {1, 2, 7, 7}));
  EXPECT_THAT(ConstantPad(Iota({3}), {-2, -2}),
              Raises(ErrorKind::kRuntime, "does not fit").Blaming({"pad"}));
}

}  // namespace
}  // namespace oneflow::functional
