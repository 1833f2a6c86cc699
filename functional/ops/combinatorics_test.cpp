#include "functional/testing/functor_test.h"

#include <cstdint>

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(CombinatoricsTest);

TEST_P(CombinatoricsTest, TrianglesAreListedByRows) {
  EXPECT_THAT(TrilIndices(3, 2, -1, std::nullopt, device()),
              Gives({2, 3}, {1, 2, 2, 0, 0, 1}, DType::kInt64));
  EXPECT_THAT(TriuIndices(INT64_MAX / 2, 2, 0, std::nullopt, device()),
              Gives({2, 3}, {0, 0, 1, 0, 1, 1}, DType::kInt64));
}

TEST_P(CombinatoricsTest, ChoicesComeInDictionaryOrder) {
  EXPECT_THAT(CartesianProd({Iota({2}), Iota({2})}), Gives({4, 2}, {0, 0, 0, 1, 1, 0, 1, 1}));
  EXPECT_THAT(Combinations(Iota({3})), Gives({3, 2}, {0, 1, 0, 2, 1, 2}));
  EXPECT_THAT(Combinations(Iota({2}), 2, true), Gives({3, 2}, {0, 0, 0, 1, 1, 1}));
}

TEST_P(CombinatoricsTest, UnravelIndexChecksItsRange) {
  EXPECT_THAT(UnravelIndex(Make({2}, {5, -3}, DType::kInt64), {2, 3}).value()[1],
              Gives({2}, {2, 0}, DType::kInt64));
  EXPECT_THAT(UnravelIndex(Make({}, {6}, DType::kInt64), {2, 3}),
              Raises(ErrorKind::kIndex, "holds 6"));
}

}  // namespace
}  // namespace oneflow::functional
