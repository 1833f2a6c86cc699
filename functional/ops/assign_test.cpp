#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(AssignTest);

TEST_P(AssignTest, CopyBroadcastsAndConvertsItsSource) {
  const Tensor x = Make({2, 2}, {0, 0, 0, 0}, DType::kInt32);
  EXPECT_TRUE(CopyInPlace(x, Make({2}, {1.75, -2.75})).value().IsSameAs(x));
  EXPECT_THAT(x, Gives({2, 2}, {1, -2, 1, -2}, DType::kInt32));
  EXPECT_TRUE(CopyInPlace(x, 7).value().IsSameAs(x));
  EXPECT_THAT(x, Gives({2, 2}, {7, 7, 7, 7}, DType::kInt32));
}

TEST_P(AssignTest, CopyReadsFromAnyDevice) {
  EXPECT_THAT(CopyInPlace(Make({2}, {9, 9}), oneflow::Iota({2})), Gives({2}, {0, 1}));
  EXPECT_THAT(CopyInPlace(oneflow::Iota({2}), Make({2}, {9, 9})), Gives({2}, {9, 9}));
}

TEST_P(AssignTest, CopyReadsAnOverlappingSourceFirst) {
  const Tensor x = Iota({2, 2});
  EXPECT_THAT(CopyInPlace(x, x), Gives({2, 2}, {0, 1, 2, 3}));
  EXPECT_THAT(CopyInPlace(x, Transpose(x, 0, 1).value()), Gives({2, 2}, {0, 2, 1, 3}));
}

TEST_P(AssignTest, CopyCannotGrowTheInput) {
  for (const Tensor& src : {Iota({3}), Iota({1, 2})}) {
    EXPECT_THAT(CopyInPlace(Iota({2}), src),
                Raises(ErrorKind::kRuntime, "cannot be broadcast to the shape that is written, [2]")
                    .From({"CheckBroadcastsTo", "CopyInPlace"})
                    .Blaming({"src"}));
  }
}

TEST_P(AssignTest, FillAndZeroSetEveryElement) {
  const Tensor x = Iota({2});
  EXPECT_TRUE(FillInPlace(x, 2.5).value().IsSameAs(x));
  EXPECT_THAT(x, Gives({2}, {2.5, 2.5}));
  EXPECT_TRUE(FillFromTensor(x, Make({}, {4}, DType::kInt64)).value().IsSameAs(x));
  EXPECT_THAT(x, Gives({2}, {4, 4}));
  EXPECT_TRUE(ZeroInPlace(x).value().IsSameAs(x));
  EXPECT_THAT(x, Gives({2}, {0, 0}));
}

TEST_P(AssignTest, WritingToAViewLeavesTheRestOfItsBase) {
  const Tensor x = Iota({4});
  EXPECT_THAT(FillInPlace(GetItem(x, {Slice{.step = 2}}).value(), 9), Gives({2}, {9, 9}));
  EXPECT_THAT(x, Gives({4}, {9, 1, 9, 3}));
}

TEST_P(AssignTest, AValueMustFitTheDType) {
  const Tensor x = Make({1}, {0}, DType::kInt8);
  EXPECT_THAT(FillInPlace(x, -128), Gives({1}, {-128}, DType::kInt8));
  EXPECT_THAT(FillInPlace(x, 127), Gives({1}, {127}, DType::kInt8));
  for (const int value : {-129, 128}) {
    const Raises error(ErrorKind::kRuntime,
                       absl::StrCat("value ", value, " cannot be converted to type int8"));
    EXPECT_THAT(FillInPlace(x, value), error.From({"CheckFits", "FillInPlace"}).Blaming({"value"}));
    EXPECT_THAT(CopyInPlace(x, value),
                error.From({"CheckFits", "FillInPlace", "CopyInPlace"}).Blaming({"src"}));
    EXPECT_THAT(FillFromTensor(x, Make({}, {static_cast<double>(value)}, DType::kInt64)),
                error.From({"CheckFits", "FillFromTensor"}).Blaming({"value"}));
  }
}

TEST_P(AssignTest, FillRefusesAValueWithDimensions) {
  EXPECT_THAT(FillFromTensor(Iota({2}), Iota({1})),
              Raises(ErrorKind::kType, "value must be a number or a 0-d tensor")
                  .From({"FillFromTensor"})
                  .Blaming({"value"}));
}

TEST_P(AssignTest, RefusesAnInputWhoseElementsShareMemory) {
  EXPECT_THAT(ZeroInPlace(Expand(Iota({1}), {2}).value()),
              Raises(ErrorKind::kRuntime, "whose elements share memory")
                  .From({"CheckWritable"})
                  .Blaming({"input"}));
}

}  // namespace
}  // namespace oneflow::functional
