#include <limits>

#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

// Fails unless the result is a view of `base`, and passes it on.
Tensor CheckedView(const Tensor& base, const Maybe<Tensor>& view) {
  EXPECT_TRUE(view.value().SharesStorageWith(base));
  return view.value();
}

OF_FUNCTOR_TEST_SUITE(ViewTest);

TEST_P(ViewTest, TheBaseOfAViewOfAViewIsTheOwner) {
  const Tensor x = Make({2, 3}, {0, 1, 2, 3, 4, 5});
  const Tensor view = Unsqueeze(ReverseDims(x).value(), 0).value();
  EXPECT_FALSE(x.base().has_value());
  EXPECT_TRUE(view.base()->IsSameAs(x));
  EXPECT_FALSE(Reshape(view, {6}).value().base().has_value());
}

TEST_P(ViewTest, AWriteThroughAViewCountsOnlyIfItSucceeds) {
  const Tensor x = Make({2}, {1, 2}, DType::kInt8);
  const Tensor view = Narrow(x, 0, 1, 1).value();
  EXPECT_FALSE(FillInPlace(view, 128).IsOk());
  EXPECT_EQ(x.storage().version(), 0);
  EXPECT_THAT(FillInPlace(view, 127), Gives({1}, {127}, DType::kInt8));
  EXPECT_EQ(x.storage().version(), 1);
  EXPECT_THAT(x, Gives({2}, {1, 127}, DType::kInt8));
}

TEST_P(ViewTest, ANewShapeKeepsTheRowMajorOrder) {
  const Tensor x = Iota({2, 3});
  const Tensor model = Iota({3, 2});
  for (const auto& view :
       {Reshape(x, {3, -1}), View(x, {-1, 2}), ViewAs(x, model), ReshapeAs(x, model)})
    EXPECT_THAT(CheckedView(x, view), Gives({3, 2}, {0, 1, 2, 3, 4, 5}));
}

TEST_P(ViewTest, OnlyReshapeCopiesWhereNoStridesFit) {
  const Tensor x = ReverseDims(Iota({2, 3})).value();
  EXPECT_THAT(Reshape(x, {6}), Gives({6}, {0, 3, 1, 4, 2, 5}));
  EXPECT_FALSE(Reshape(x, {6}).value().SharesStorageWith(x));
  EXPECT_THAT(View(x, {6}),
              Raises(ErrorKind::kRuntime, "[3, 2] with strides [1, 3] cannot be viewed as [6]")
                  .From({"View"})
                  .Blaming({"input"}));
}

TEST_P(ViewTest, ANewShapeMustHoldTheSameElements) {
  const Tensor x = Iota({2, 3});
  EXPECT_THAT(Reshape(x, {4, -1}),
              Raises(ErrorKind::kRuntime, "'[4, -1]' is invalid for input of size 6")
                  .From({"InferShape", "Reshape"})
                  .Blaming({"shape"}));
  EXPECT_THAT(View(x, {-1, -1}), Raises(ErrorKind::kRuntime, "only one dimension can be inferred")
                                     .From({"InferShape", "View"})
                                     .Blaming({"size"}));
  EXPECT_THAT(Reshape(x, {-2, -3}), Raises(ErrorKind::kRuntime, "negative dimension -2")
                                        .From({"CountElements", "InferShape", "Reshape"})
                                        .Blaming({"shape"}));
  EXPECT_THAT(Reshape(Iota({0}), {0, -1}), Raises(ErrorKind::kRuntime, "the -1 could be any size")
                                               .From({"InferShape", "Reshape"})
                                               .Blaming({"shape"}));
  EXPECT_THAT(ViewAs(x, Iota({5})), Raises(ErrorKind::kRuntime, "'[5]' is invalid")
                                        .From({"InferShape", "View", "ViewAs"})
                                        .Blaming({"other"}));
  EXPECT_THAT(ReshapeAs(x, Iota({7})), Raises(ErrorKind::kRuntime, "'[7]' is invalid")
                                           .From({"InferShape", "Reshape", "ReshapeAs"})
                                           .Blaming({"other"}));
}

TEST_P(ViewTest, ViewAsDTypeReadsTheSameBytes) {
  const Tensor x = Make({2}, {1, -2});
  EXPECT_THAT(CheckedView(x, ViewAsDType(x, DType::kInt32)),
              Gives({2}, {0x3f800000, -0x40000000}, DType::kInt32));
  EXPECT_THAT(CheckedView(x, ViewAsDType(x, DType::kInt16)),
              Gives({4}, {0, 0x3f80, 0, -0x4000}, DType::kInt16));
  EXPECT_THAT(CheckedView(x, ViewAsDType(x, DType::kComplex64)),
              Gives({1}, {1, -2}, DType::kComplex64));
}

TEST_P(ViewTest, ViewAsDTypeNeedsWholeAlignedElements) {
  for (const Tensor& x : {Iota({}), ReverseDims(Iota({2, 2})).value()}) {
    EXPECT_THAT(ViewAsDType(x, DType::kInt16),
                Raises(ErrorKind::kRuntime, "needs a last dimension of stride 1")
                    .From({"ViewAsDType"})
                    .Blaming({"dtype"}));
  }
  EXPECT_THAT(ViewAsDType(Iota({3}), DType::kInt64),
              Raises(ErrorKind::kRuntime, "does not divide into elements of int64")
                  .From({"ViewAsDType"})
                  .Blaming({"dtype"}));
  EXPECT_THAT(ViewAsDType(Narrow(Iota({3}), 0, 1, 2).value(), DType::kInt64),
              Raises(ErrorKind::kValue, "not aligned")
                  .From({"CheckAligned", "View", "ViewAsDType"})
                  .Blaming({"dtype"}));
}

TEST_P(ViewTest, EveryTranspositionSwapsRowsAndColumns) {
  const Tensor x = Iota({2, 3});
  for (const auto& view : {Permute(x, {-1, 0}), Transpose(x, -2, 1), ReverseDims(x),
                           TransposeMatrix(x), MoveDim(x, {0}, {-1})})
    EXPECT_THAT(CheckedView(x, view), Gives({3, 2}, {0, 3, 1, 4, 2, 5}));
}

TEST_P(ViewTest, MoveDimKeepsTheOtherDimensionsInOrder) {
  const Tensor x = Iota({2, 1, 3});
  EXPECT_THAT(MoveDim(x, {2}, {0}), Gives({3, 2, 1}, {0, 3, 1, 4, 2, 5}));
  EXPECT_THAT(MoveDim(x, {}, {}), Gives({2, 1, 3}, {0, 1, 2, 3, 4, 5}));
  EXPECT_THAT(MoveDim(Iota({}), {0}, {-1}), Gives({}, {0}));
}

TEST_P(ViewTest, AReorderingNamesEachDimensionOnce) {
  const Tensor x = Iota({2, 3});
  EXPECT_THAT(Permute(x, {0}), Raises(ErrorKind::kRuntime, "each of the 2 dimensions, but has 1")
                                   .From({"Permute"})
                                   .Blaming({"dims"}));
  EXPECT_THAT(Permute(x, {1, -1}), Raises(ErrorKind::kRuntime, "1 appears multiple times")
                                       .From({"WrapDims", "Permute"})
                                       .Blaming({"dims"}));
  EXPECT_THAT(MoveDim(x, {0}, {0, 1}), Raises(ErrorKind::kRuntime, "but name 1 and 2")
                                           .From({"MoveDim"})
                                           .Blaming({"source", "destination"}));
  EXPECT_THAT(MoveDim(Iota({1, 1, 1}), {0, 0}, {1, 2}),
              Raises(ErrorKind::kRuntime, "0 appears multiple times")
                  .From({"WrapDims", "MoveDim"})
                  .Blaming({"source"}));
  EXPECT_THAT(MoveDim(Iota({1, 1, 1}), {1, 2}, {0, 0}),
              Raises(ErrorKind::kRuntime, "0 appears multiple times")
                  .From({"WrapDims", "MoveDim"})
                  .Blaming({"destination"}));
  EXPECT_THAT(TransposeMatrix(Iota({1, 1, 1})),
              Raises(ErrorKind::kRuntime, "at most 2 dimensions, but got 3")
                  .From({"TransposeMatrix"})
                  .Blaming({"input"}));
}

TEST_P(ViewTest, RejectsTheFirstDimensionPastEitherEnd) {
  const Tensor x = Iota({2, 3});
  for (const int dim : {-3, 2}) {
    const Raises error(ErrorKind::kIndex, absl::StrCat("[-2, 1], but got ", dim));
    EXPECT_THAT(Permute(x, {0, dim}),
                error.From({"WrapDim", "WrapDims", "Permute"}).Blaming({"dims"}));
    EXPECT_THAT(Transpose(x, dim, 0), error.From({"WrapDim", "Transpose"}).Blaming({"dim0"}));
    EXPECT_THAT(Transpose(x, 0, dim), error.From({"WrapDim", "Transpose"}).Blaming({"dim1"}));
    EXPECT_THAT(MoveDim(x, {dim}, {0}),
                error.From({"WrapDim", "WrapDims", "MoveDim"}).Blaming({"source"}));
    EXPECT_THAT(MoveDim(x, {0}, {dim}),
                error.From({"WrapDim", "WrapDims", "MoveDim"}).Blaming({"destination"}));
    EXPECT_THAT(Squeeze(x, {dim}), error.From({"WrapDim", "WrapDims", "Squeeze"}).Blaming({"dim"}));
    EXPECT_THAT(Unsqueeze(Iota({2}), dim), error.From({"WrapDim", "Unsqueeze"}).Blaming({"dim"}));
    EXPECT_THAT(Narrow(x, dim, 0, 1), error.From({"WrapDim", "Narrow"}).Blaming({"dim"}));
    EXPECT_THAT(Select(x, dim, 0), error.From({"WrapDim", "Select"}).Blaming({"dim"}));
    EXPECT_THAT(Flatten(x, dim), error.From({"WrapDim", "Flatten"}).Blaming({"start_dim"}));
    EXPECT_THAT(Flatten(x, 0, dim), error.From({"WrapDim", "Flatten"}).Blaming({"end_dim"}));
    EXPECT_THAT(Diagonal(x, 0, dim), error.From({"WrapDim", "Diagonal"}).Blaming({"dim1"}));
    EXPECT_THAT(Diagonal(x, 0, 0, dim), error.From({"WrapDim", "Diagonal"}).Blaming({"dim2"}));
  }
}

TEST_P(ViewTest, ExpandingRepeatsDimensionsOfSizeOne) {
  const Tensor x = Iota({2, 1});
  for (const auto& view :
       {Expand(x, {1, -1, 3}), BroadcastTo(x, {1, 2, 3}), ExpandAs(x, Iota({1, 2, 3}))})
    EXPECT_THAT(CheckedView(x, view), Gives({1, 2, 3}, {0, 0, 0, 1, 1, 1}));
}

TEST_P(ViewTest, ExpandingRejectsSizesThatDoNotBroadcast) {
  const Tensor x = Iota({2, 1});
  const Raises too_few(ErrorKind::kRuntime, "at least the input's 2 dimensions, but got [2]");
  EXPECT_THAT(Expand(x, {2}), too_few.From({"Expand"}).Blaming({"size"}));
  EXPECT_THAT(BroadcastTo(x, {2}), too_few.From({"Expand", "BroadcastTo"}).Blaming({"size"}));
  EXPECT_THAT(ExpandAs(x, Iota({2})), too_few.From({"Expand", "ExpandAs"}).Blaming({"other"}));
  EXPECT_THAT(Expand(x, {3, 1}), Raises(ErrorKind::kRuntime, "(3) must match the existing size (2)")
                                     .From({"Expand"})
                                     .Blaming({"input", "size"}));
  EXPECT_THAT(Expand(x, {-1, 2, 1}), Raises(ErrorKind::kRuntime, "negative dimension -1")
                                         .From({"CountElements", "View", "Expand"})
                                         .Blaming({"size"}));
}

TEST_P(ViewTest, SqueezeDropsOnlyDimensionsOfSizeOne) {
  const Tensor x = Iota({1, 2, 1});
  EXPECT_THAT(CheckedView(x, Squeeze(x)), Gives({2}, {0, 1}));
  EXPECT_THAT(Squeeze(x, {1, -1}), Gives({1, 2}, {0, 1}));
  EXPECT_THAT(Squeeze(x, {0, -3}), Raises(ErrorKind::kRuntime, "0 appears multiple times")
                                       .From({"WrapDims", "Squeeze"})
                                       .Blaming({"dim"}));
}

TEST_P(ViewTest, UnsqueezeAddsADimensionUpToTheLimit) {
  const Tensor x = Iota({2});
  EXPECT_THAT(CheckedView(x, Unsqueeze(x, -2)), Gives({1, 2}, {0, 1}));
  EXPECT_THAT(Unsqueeze(x, 1), Gives({2, 1}, {0, 1}));
  const Tensor widest = Unsqueeze(Iota(Shape(63, 1)), 0).value();
  EXPECT_THAT(Unsqueeze(widest, 0), Raises(ErrorKind::kRuntime, "at most 64 dimensions, but got 65")
                                        .From({"CountElements", "View", "Unsqueeze"})
                                        .Blaming({"input"}));
}

TEST_P(ViewTest, NarrowTakesARangeThatLiesInTheDimension) {
  const Tensor x = Iota({2, 3});
  EXPECT_THAT(CheckedView(x, Narrow(x, 1, 1, 2)), Gives({2, 2}, {1, 2, 4, 5}));
  EXPECT_THAT(Narrow(x, 1, -3, 1), Gives({2, 1}, {0, 3}));
  EXPECT_THAT(Narrow(x, 1, 3, 0), Gives({2, 0}, {}));
  for (const int start : {-4, 4}) {
    EXPECT_THAT(Narrow(x, 1, start, 0),
                Raises(ErrorKind::kIndex, "start out of range (expected to be in range of [-3, 3]")
                    .From({"Narrow"})
                    .Blaming({"start"}));
  }
  for (const int length : {-1, 3}) {
    EXPECT_THAT(Narrow(x, 1, 1, length),
                Raises(ErrorKind::kRuntime, "length must be in [0, 2] from start 1")
                    .From({"Narrow"})
                    .Blaming({"length"}));
  }
  EXPECT_THAT(Narrow(Iota({}), 0, 0, 0),
              Raises(ErrorKind::kRuntime, "a 0-d input cannot be narrowed")
                  .From({"Narrow"})
                  .Blaming({"input"}));
}

TEST_P(ViewTest, SelectTakesASliceThatLiesInTheDimension) {
  const Tensor x = Iota({2, 3});
  EXPECT_THAT(CheckedView(x, Select(x, 1, 2)), Gives({2}, {2, 5}));
  EXPECT_THAT(Select(x, -1, -3), Gives({2}, {0, 3}));
  for (const int index : {-4, 3}) {
    EXPECT_THAT(Select(x, 1, index),
                Raises(ErrorKind::kIndex, "out of bounds for dimension 1 with size 3")
                    .From({"operator()", "ResolveSubscript", "GetItem", "Select"})
                    .Blaming({"index"}));
  }
  EXPECT_THAT(
      Select(Iota({}), 0, 0),
      Raises(ErrorKind::kIndex, "a 0-d input has no slices").From({"Select"}).Blaming({"input"}));
}

TEST_P(ViewTest, FlattenJoinsARangeOfDimensions) {
  const Tensor x = Iota({2, 1, 2});
  EXPECT_THAT(CheckedView(x, Flatten(x)), Gives({4}, {0, 1, 2, 3}));
  EXPECT_THAT(Flatten(x, 1), Gives({2, 2}, {0, 1, 2, 3}));
  EXPECT_THAT(Flatten(Iota({})), Gives({1}, {0}));
  EXPECT_TRUE(Flatten(x, 1, 1).value().IsSameAs(x));
  EXPECT_THAT(Flatten(x, 1, 0),
              Raises(ErrorKind::kRuntime, "start_dim cannot come after end_dim, but got 1 and 0")
                  .From({"Flatten"})
                  .Blaming({"start_dim", "end_dim"}));
}

TEST_P(ViewTest, DiagonalRunsAcrossTwoDifferentDimensions) {
  const Tensor x = Iota({2, 3});
  EXPECT_THAT(CheckedView(x, Diagonal(x)), Gives({2}, {0, 4}));
  EXPECT_THAT(Diagonal(x, 1), Gives({2}, {1, 5}));
  EXPECT_THAT(Diagonal(x, 1, 1, 0), Gives({1}, {3}));
  EXPECT_THAT(Diagonal(x, std::numeric_limits<int64_t>::min()), Gives({0}, {}));
  EXPECT_THAT(Diagonal(x, 0, 1, -1),
              Raises(ErrorKind::kRuntime, "must be different dimensions, but got 1 and -1")
                  .From({"Diagonal"})
                  .Blaming({"dim1", "dim2"}));
}

TEST_P(ViewTest, ThePartsOfAComplexTensorAreViews) {
  const Tensor z = Make({2}, {1, 2, 3, 4}, DType::kComplex128);
  EXPECT_THAT(CheckedView(z, RealPart(z)), Gives({2}, {1, 3}, DType::kFloat64));
  EXPECT_THAT(CheckedView(z, ImaginaryPart(z)), Gives({2}, {2, 4}, DType::kFloat64));
}

TEST_P(ViewTest, ARealTensorHasOnlyARealPart) {
  const Tensor x = Iota({2});
  EXPECT_TRUE(RealPart(x).value().IsSameAs(x));
  EXPECT_THAT(ImaginaryPart(x), Raises(ErrorKind::kRuntime, "has imaginary parts, but got float32")
                                    .From({"ImaginaryPart"})
                                    .Blaming({"input"}));
}

}  // namespace
}  // namespace oneflow::functional
