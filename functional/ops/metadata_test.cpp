#include <cstdint>

#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(MetadataTest);

TEST_P(MetadataTest, CountsBytesUpToTheLargestInt64) {
  const Tensor one = ToDType(Iota({1}), DType::kInt32).value();
  EXPECT_EQ(ItemSize(one).value(), 4);
  EXPECT_EQ(ByteCount(Expand(one, {2, 3}).value()).value(), 24);
  constexpr int64_t kTooMany = int64_t{1} << 61;
  EXPECT_THAT(ByteCount(Expand(one, {kTooMany - 1}).value()), Succeeds());
  EXPECT_THAT(ByteCount(Expand(one, {kTooMany}).value()),
              FailsWith(ErrorKind::kOverflow, ::testing::HasSubstr("overflows")));
}

TEST_P(MetadataTest, ReportsWhereTheElementsAre) {
  const Tensor x = Iota({2, 3});
  EXPECT_EQ(IsOnCpu(x).value(), x.device().is_cpu());
  EXPECT_EQ(GpuIndexOf(x).value(), x.device().is_cpu() ? -1 : 0);
  EXPECT_FALSE(IsSparse(x).value());
  EXPECT_EQ(StorageOffset(x).value(), 0);
  EXPECT_EQ(StorageOffset(x.SliceAt(1)).value(), 3);
}

}  // namespace
}  // namespace oneflow::functional
