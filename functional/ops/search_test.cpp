#include "functional/testing/functor_test.h"

#include <cmath>

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(SearchTest);

TEST_P(SearchTest, AValueGoesBeforeOrAfterItsEquals) {
  const Tensor sorted = Make({4}, {1, 3, 3, NAN});
  EXPECT_THAT(SearchSorted(sorted, Make({3}, {3, 9, NAN})), Gives({3}, {1, 3, 3}, DType::kInt64));
  EXPECT_THAT(Bucketize(3, sorted, /*out_int32=*/true, /*right=*/true),
              Gives({}, {3}, DType::kInt32));
  EXPECT_THAT(SearchSorted(sorted, 3, false, true, "left"),
              Raises(ErrorKind::kRuntime, "'left'").Blaming({"side"}));
}

TEST_P(SearchTest, IsInComparesExactly) {
  EXPECT_THAT(IsIn(Make({2}, {1, 2}, DType::kInt64), Make({2}, {1.5, 2})),
              Gives({2}, {0, 1}, DType::kBool));
}

TEST_P(SearchTest, DistinctRowsComeInDictionaryOrder) {
  const Tensor rows = Make({3, 3}, {1, 2, 3, 1, 2, 0, 1, 2, 3});
  const TensorTuple found = DistinctSlices(rows, 0, false, true, true).value();
  EXPECT_THAT(found[0], Gives({2, 3}, {1, 2, 0, 1, 2, 3}));
  EXPECT_THAT(found[1], Gives({3}, {1, 0, 1}, DType::kInt64));
  EXPECT_THAT(found[2], Gives({2}, {1, 2}, DType::kInt64));
}

TEST_P(SearchTest, MSortSortsColumns) {
  EXPECT_THAT(MSort(Make({2, 2}, {3, 0, 1, 2})), Gives({2, 2}, {1, 0, 3, 2}));
}

TEST_P(SearchTest, NonzeroStaticCutsOrPads) {
  EXPECT_THAT(NonzeroStatic(Iota({3}), 1), Gives({1, 1}, {1}, DType::kInt64));
  EXPECT_THAT(NonzeroStatic(Iota({3}), 3), Gives({3, 1}, {1, 2, -1}, DType::kInt64));
}

}  // namespace
}  // namespace oneflow::functional
