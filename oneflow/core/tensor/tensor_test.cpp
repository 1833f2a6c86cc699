#include "oneflow/core/tensor/tensor.h"

#include "oneflow/core/common/maybe_matchers.h"

namespace oneflow {
namespace {

using ::testing::HasSubstr;

TEST(TensorTest, AViewMayReachEitherEndOfItsStorageButNoFurther) {
  const Tensor x = Tensor::Empty({6}, DType::kInt32, Device::Cpu()).value();
  const auto outside = FailsWith(ErrorKind::kRuntime, HasSubstr("outside"));
  EXPECT_THAT(x.View({3}, {2}, 1), Succeeds());
  EXPECT_THAT(x.View({3}, {2}, 2), outside);
  EXPECT_THAT(x.View({3}, {-2}, 4), Succeeds());
  EXPECT_THAT(x.View({3}, {-2}, 3), outside);
  EXPECT_THAT(x.View({1}, {1}, int64_t{1} << 62), outside);
}

TEST(TensorTest, ABaseIsAnotherUserOnlyWhileItCanBeReached) {
  std::optional<Tensor> base = Tensor::Empty({2, 3}, DType::kInt32, Device::Cpu()).value();
  const Tensor row = base->SliceAt(1);
  EXPECT_TRUE(row.HasOtherUsers(1));
  EXPECT_TRUE(base->HasOtherUsers(1));
  base.reset();
  EXPECT_FALSE(row.HasOtherUsers(1));
  std::optional<Tensor> other = row;
  EXPECT_TRUE(row.HasOtherUsers(1));
  EXPECT_FALSE(row.HasOtherUsers(2));
  other = row.Alias();
  EXPECT_TRUE(row.HasOtherUsers(1));
}

TEST(TensorTest, BorrowedMemoryIsReleasedWithItsLastView) {
  auto owner = std::make_shared<double>(1);
  std::optional<Tensor> view =
      Tensor::Borrow(
          {owner.get(), DType::kFloat64, Device::Cpu(), {1}, {1}, Access::kReadOnly, owner})
          .value()
          .View({5}, {0})
          .value();
  EXPECT_EQ(owner.use_count(), 2);
  EXPECT_THAT(view->CheckWritable(), FailsWith(ErrorKind::kRuntime, HasSubstr("read-only")));
  view.reset();
  EXPECT_EQ(owner.use_count(), 1);
}

}  // namespace
}  // namespace oneflow
