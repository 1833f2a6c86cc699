#include <limits>

#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(ManipulationTest);

TEST_P(ManipulationTest, CatJoinsAlongADimension) {
  EXPECT_THAT(Cat({Iota({2, 2}), Make({2, 1}, {8, 9})}, -1), Gives({2, 3}, {0, 1, 8, 2, 3, 9}));
  EXPECT_THAT(Cat({Iota({1, 2}), Make({1, 2}, {8, 9})}), Gives({2, 2}, {0, 1, 8, 9}));
}

TEST_P(ManipulationTest, CatPromotesTheDTypes) {
  EXPECT_THAT(Cat({Make({1}, {-1}, DType::kInt8), Make({1}, {255}, DType::kUInt8)}),
              Gives({2}, {-1, 255}, DType::kInt16));
}

TEST_P(ManipulationTest, CatSkipsEmptyVectors) {
  EXPECT_THAT(Cat({Iota({0}), Iota({1, 2}), Iota({0})}, 1), Gives({1, 2}, {0, 1}));
}

TEST_P(ManipulationTest, StackJoinsAlongANewDimension) {
  const TensorTuple rows = {Make({2}, {1, 2}), Make({2}, {3, 4})};
  EXPECT_THAT(Stack(rows, -2), Gives({2, 2}, {1, 2, 3, 4}));
  EXPECT_THAT(Stack(rows, 1), Gives({2, 2}, {1, 3, 2, 4}));
}

TEST_P(ManipulationTest, JoiningNeedsAtLeastOneTensor) {
  const Raises error(ErrorKind::kValue, "tensors must hold at least one tensor");
  EXPECT_THAT(Cat({}), error.From({"CheckSome", "Cat"}).Blaming({"tensors"}));
  EXPECT_THAT(Stack({}), error.From({"CheckSome", "Stack"}).Blaming({"tensors"}));
}

TEST_P(ManipulationTest, JoiningNeedsShapesThatFit) {
  EXPECT_THAT(Cat({Iota({1}), Iota({})}),
              Raises(ErrorKind::kRuntime, "tensor 1 is 0-d").From({"Cat"}).Blaming({"tensors"}));
  for (const Tensor& other : {Iota({1, 3}), Iota({2})}) {
    EXPECT_THAT(Cat({Iota({1, 2}), other}),
                Raises(ErrorKind::kRuntime, "Sizes of tensors must match except in dimension 0")
                    .From({"Cat"})
                    .Blaming({"tensors"}));
  }
  EXPECT_THAT(Stack({Iota({1}), Iota({2})}),
              Raises(ErrorKind::kRuntime, "[1] at entry 0 and [2] at entry 1")
                  .From({"Stack"})
                  .Blaming({"tensors"}));
  const Tensor huge = Expand(Iota({1}), {int64_t{1} << 62}).value();
  EXPECT_THAT(Cat({huge, huge}), Raises(ErrorKind::kRuntime, "add up to more than int64 holds")
                                     .From({"Cat"})
                                     .Blaming({"tensors"}));
}

TEST_P(ManipulationTest, JoiningNeedsOneDevice) {
  const Maybe<Tensor> joined = Cat({Iota({1}), Ones({1}).value()});
  if (device().is_cuda()) {
    EXPECT_THAT(joined, Raises(ErrorKind::kRuntime, "is on cpu and not on cuda:0")
                            .From({"CheckSameDevice", "Cat"})
                            .Blaming({"tensors"}));
  } else {
    EXPECT_THAT(joined, Gives({2}, {0, 1}));
  }
}

TEST_P(ManipulationTest, RejectsTheFirstDimensionPastEitherEnd) {
  for (const int dim : {-3, 2}) {
    const Raises error(ErrorKind::kIndex, absl::StrCat("[-2, 1], but got ", dim));
    EXPECT_THAT(Cat({Iota({1, 1})}, dim), error.From({"WrapDim", "Cat"}).Blaming({"dim"}));
    EXPECT_THAT(Stack({Iota({1})}, dim),
                error.From({"WrapDim", "Unsqueeze", "Stack"}).Blaming({"dim"}));
    EXPECT_THAT(Flip(Iota({1, 1}), {dim}),
                error.From({"WrapDim", "WrapDims", "Flip"}).Blaming({"dims"}));
  }
}

TEST_P(ManipulationTest, FlipCopiesWithEachNamedDimensionReversed) {
  const Tensor x = Iota({2, 3});
  EXPECT_THAT(Flip(x, {-1}), Gives({2, 3}, {2, 1, 0, 5, 4, 3}));
  EXPECT_THAT(Flip(x, {0, 1}), Gives({2, 3}, {5, 4, 3, 2, 1, 0}));
  EXPECT_THAT(Flip(x, {}), Gives({2, 3}, {0, 1, 2, 3, 4, 5}));
  EXPECT_FALSE(Flip(x, {}).value().SharesStorageWith(x));
  EXPECT_THAT(Flip(x, {1, -1}), Raises(ErrorKind::kRuntime, "1 appears multiple times")
                                    .From({"WrapDims", "Flip"})
                                    .Blaming({"dims"}));
}

TEST_P(ManipulationTest, RepeatTilesTheInput) {
  EXPECT_THAT(Repeat(Iota({2}), {2, 2}), Gives({2, 4}, {0, 1, 0, 1, 0, 1, 0, 1}));
  EXPECT_THAT(Repeat(Iota({2, 1}), {1, 2}), Gives({2, 2}, {0, 0, 1, 1}));
  EXPECT_THAT(Repeat(Iota({2}), {0}), Gives({0}, {}));
}

TEST_P(ManipulationTest, RepeatRejectsCountsThatGiveNoShape) {
  const Tensor x = Iota({2});
  EXPECT_THAT(Repeat(x, {}), Raises(ErrorKind::kRuntime, "at least the input's 1 dimensions")
                                 .From({"Repeat"})
                                 .Blaming({"repeats"}));
  EXPECT_THAT(Repeat(x, {-1}), Raises(ErrorKind::kRuntime, "at least 0, but got [-1]")
                                   .From({"Repeat"})
                                   .Blaming({"repeats"}));
  EXPECT_THAT(Repeat(x, {int64_t{1} << 62}),
              Raises(ErrorKind::kRuntime, "make a size that overflows int64")
                  .From({"Repeat"})
                  .Blaming({"repeats"}));
  EXPECT_THAT(Repeat(x, {int64_t{1} << 62, 1}),
              Raises(ErrorKind::kRuntime, "product of its sizes overflows")
                  .From({"CountElements", "Repeat"})
                  .Blaming({"repeats"}));
}

TEST_P(ManipulationTest, DiagTurnsAVectorIntoAMatrixAndBack) {
  const Tensor vector = Make({2}, {7, 8}, DType::kInt32);
  EXPECT_THAT(Diag(vector), Gives({2, 2}, {7, 0, 0, 8}, DType::kInt32));
  EXPECT_THAT(Diag(vector, -1), Gives({3, 3}, {0, 0, 0, 7, 0, 0, 0, 8, 0}, DType::kInt32));
  const Tensor matrix = Iota({2, 3});
  EXPECT_THAT(Diag(matrix, 1), Gives({2}, {1, 5}));
  EXPECT_FALSE(Diag(matrix).value().SharesStorageWith(matrix));
}

TEST_P(ManipulationTest, DiagTakesOnlyAVectorOrAMatrix) {
  for (const Tensor& x : {Iota({}), Iota({1, 1, 1})}) {
    EXPECT_THAT(Diag(x), Raises(ErrorKind::kRuntime, "must be a vector or a matrix")
                             .From({"Diag"})
                             .Blaming({"input"}));
  }
}

TEST_P(ManipulationTest, DiagRejectsADiagonalTooFarOut) {
  using Limits = std::numeric_limits<int64_t>;
  for (const int64_t diagonal : {Limits::min(), Limits::max()}) {
    EXPECT_THAT(Diag(Iota({1}), diagonal),
                Raises(ErrorKind::kRuntime, "makes a size that overflows int64")
                    .From({"Diag"})
                    .Blaming({"diagonal"}));
  }
  EXPECT_THAT(Diag(Iota({1}), int64_t{1} << 32),
              Raises(ErrorKind::kRuntime, "product of its sizes overflows")
                  .From({"CountElements", "Diag"})
                  .Blaming({"diagonal"}));
}

}  // namespace
}  // namespace oneflow::functional
