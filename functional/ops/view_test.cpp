#include "functional/testing/tensor_matchers.h"

namespace oneflow {
namespace {

TEST(ViewTest, TheBaseOfAViewOfAViewIsTheOwner) {
  const Tensor x = functional::Ones({2, 3}).value();
  const Tensor view = functional::Unsqueeze(functional::ReverseDims(x).value(), 0).value();
  EXPECT_FALSE(x.base().has_value());
  EXPECT_TRUE(view.base()->IsSameAs(x));
  EXPECT_FALSE(functional::Reshape(view, {6}).value().base().has_value());
}

TEST(ViewTest, AWriteThroughAViewCountsOnlyIfItSucceeds) {
  const Tensor x = functional::Empty({2}, DType::kInt8).value();
  const Tensor view = functional::Narrow(x, 0, 1, 1).value();
  EXPECT_FALSE(functional::FillInPlace(view, 128).IsOk());
  EXPECT_EQ(x.storage().version(), 0);
  EXPECT_THAT(functional::FillInPlace(view, 127), IsTensor({1}, {127}));
  EXPECT_EQ(x.storage().version(), 1);
}

}  // namespace
}  // namespace oneflow
