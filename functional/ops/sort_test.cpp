#include <cmath>

#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(SortTest);

TEST_P(SortTest, GivesTheValuesInOrderAndWhereEachCameFrom) {
  const Tensor x = Make({2, 3}, {3, 1, 2, 0, 5, 4}, DType::kInt16);
  const auto [values, indices] = Sort(x).value();
  EXPECT_THAT(values, Gives({2, 3}, {1, 2, 3, 0, 4, 5}, DType::kInt16));
  EXPECT_THAT(indices, Gives({2, 3}, {1, 2, 0, 0, 2, 1}, DType::kInt64));
  EXPECT_THAT(ArgSort(x, -2), Gives({2, 3}, {1, 0, 0, 0, 1, 1}, DType::kInt64));
}

TEST_P(SortTest, EqualElementsKeepTheirOrderInBothDirections) {
  const Tensor x = Make({4}, {2, 1, 2, 1});
  EXPECT_THAT(ArgSort(x), Gives({4}, {1, 3, 0, 2}, DType::kInt64));
  EXPECT_THAT(ArgSort(x, 0, true, false), Gives({4}, {0, 2, 1, 3}, DType::kInt64));
}

TEST_P(SortTest, ANanIsLargerThanAnyNumber) {
  EXPECT_THAT(Sort(Make({3}, {NAN, INFINITY, 0})).value()[0], Gives({3}, {0, INFINITY, NAN}));
}

TEST_P(SortTest, AZeroDimensionalInputStaysSo) {
  const auto [value, index] = Sort(Make({}, {7})).value();
  EXPECT_THAT(value, Gives({}, {7}));
  EXPECT_THAT(index, Gives({}, {0}, DType::kInt64));
}

TEST_P(SortTest, TopKTakesTheLargestOrTheSmallest) {
  const Tensor x = Make({4}, {3, 9, 1, 5});
  const auto [values, indices] = TopK(x, 2).value();
  EXPECT_THAT(values, Gives({2}, {9, 5}));
  EXPECT_THAT(indices, Gives({2}, {1, 3}, DType::kInt64));
  EXPECT_THAT(TopK(x, 2, 0, false).value()[0], Gives({2}, {1, 3}));
}

TEST_P(SortTest, TopKTakesFromNoElementsToAll) {
  const Tensor x = Iota({2});
  EXPECT_THAT(TopK(x, 0).value()[0], Gives({0}, {}));
  EXPECT_THAT(TopK(x, 2).value()[0], Gives({2}, {1, 0}));
  for (const int64_t k : {-1, 3}) {
    EXPECT_THAT(TopK(x, k),
                Raises(ErrorKind::kRuntime, absl::StrCat("k must be in [0, 2], but got ", k))
                    .From({"Order", "ValuesAndOrder", "TopK"})
                    .Blaming({"k"}));
  }
}

TEST_P(SortTest, RejectsTheFirstDimensionPastEitherEnd) {
  for (const int32_t dim : {2, -3}) {
    EXPECT_THAT(Sort(Iota({2, 3}), dim),
                Raises(ErrorKind::kIndex, "range of [-2, 1]")
                    .From({"WrapDim", "Transpose", "Order", "ValuesAndOrder", "Sort"})
                    .Blaming({"dim"}));
  }
}

TEST_P(SortTest, RefusesComplexNumbers) {
  EXPECT_THAT(ArgSort(Make({1}, {1, 2}, DType::kComplex64)),
              Raises(ErrorKind::kNotImplemented, "complex numbers have no order")
                  .From({"CheckOrdered", "Order", "ArgSort"})
                  .Blaming({"input"}));
}

}  // namespace
}  // namespace oneflow::functional
