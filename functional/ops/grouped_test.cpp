#include <cmath>

#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(GroupedTest);

TEST_P(GroupedTest, MinusOneLeavesAnElementOut) {
  const Tensor labels = Make({4}, {1, -1, 1, 0}, DType::kInt64);
  EXPECT_THAT(GroupReduce(Iota({4}), labels, "mean", 0, 3), Gives({3}, {3, 1, NAN}));
  EXPECT_THAT(ReduceGroups(Iota({4}), labels, "count", 0, 2), Gives({2}, {1, 2}, DType::kInt64));
}

TEST_P(GroupedTest, OtherLabelsMustBeInRange) {
  EXPECT_THAT(GroupReduce(Iota({1}), Make({1}, {2}, DType::kInt64), "sum", 0, 2),
              Raises(ErrorKind::kIndex, "[-1, 2)").Blaming({"labels"}));
  EXPECT_THAT(GroupReduce(Iota({1}), Make({1}, {-2}, DType::kInt64), "sum", 0),
              Raises(ErrorKind::kIndex, "is -2"));
}

TEST_P(GroupedTest, ScattersKeepWhatNoIndexNames) {
  const Tensor index = Make({2}, {1, 1}, DType::kInt64);
  const Tensor src = Make({2}, {2, 3});
  EXPECT_THAT(ScatterReduce(Make({2}, {7, 9}), 0, index, src, "amax", false), Gives({2}, {7, 3}));
  EXPECT_THAT(ScatterReduceInPlace(Make({2}, {7, 4}), 0, index, src, "mean"), Gives({2}, {7, 3}));
  EXPECT_THAT(IndexReduce(Make({2}, {7, 9}), 0, index, src, "prod"), Gives({2}, {7, 54}));
  EXPECT_THAT(IndexReduceInPlace(Make({2}, {7, 9}), 0, index, src, "amin"), Gives({2}, {7, 2}));
}

TEST_P(GroupedTest, SegmentsLeaveOutWhatIsBeforeTheFirstOffset) {
  EXPECT_THAT(ReduceSegments(Iota({4}), Make({3}, {1, 3, 4}, DType::kInt64), "sum"),
              Gives({2}, {3, 3}));
  EXPECT_THAT(ReduceSegments(Iota({4}), Iota({3}), "sum"), Raises(ErrorKind::kRuntime, "int64"));
}

TEST_P(GroupedTest, SegmentsMustCoverTheData) {
  EXPECT_THAT(SegmentReduce(Iota({3}), "sum", Make({2}, {2, 1}, DType::kInt64)),
              Gives({2}, {1, 2}));
  EXPECT_THAT(SegmentReduce(Iota({3}), "sum", Make({1}, {2}, DType::kInt64)),
              Raises(ErrorKind::kRuntime, "add up"));
}

}  // namespace
}  // namespace oneflow::functional
