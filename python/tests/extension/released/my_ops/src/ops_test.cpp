#include "my_ops/ops.h"

#include "functional/tensor_matchers.h"

namespace oneflow::functional::extension {
namespace {

using ::testing::HasSubstr;

TEST(SumSquaresTest, AddsTheSquaresAlongADimension) {
  EXPECT_THAT(SumSquares(Iota({2, 3}), {1}), IsTensor({2}, {0 + 1 + 4, 9 + 16 + 25}));
}

TEST(SumSquaresTest, RejectsADimensionPastTheEnd) {
  EXPECT_THAT(SumSquares(Iota({2, 3}), {2}), FailsWith(ErrorKind::kIndex, HasSubstr("[-2, 1]")));
}

}  // namespace
}  // namespace oneflow::functional::extension
