#include <cmath>
#include <numbers>

#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(LayersTest);

TEST_P(LayersTest, LinearMultipliesByTheTransposedWeightAndAddsTheBias) {
  const Tensor x = Make({1, 2}, {1, 2});
  EXPECT_THAT(Linear(x, Iota({3, 2})), Gives({1, 3}, {2, 8, 14}));
  EXPECT_THAT(Linear(x, Iota({3, 2}), Make({3}, {10, 20, 30})), Gives({1, 3}, {12, 28, 44}));
}

TEST_P(LayersTest, AWeightMustBeAMatrix) {
  const Raises error =
      Raises(ErrorKind::kRuntime, "weight must be a matrix, but has shape").Blaming({"weight"});
  EXPECT_THAT(Linear(Iota({2}), Iota({2})), error.From({"CheckMatrix", "Linear"}));
  EXPECT_THAT(Embedding(Make({1}, {0}, DType::kInt64), Iota({2, 2, 2})),
              error.From({"CheckMatrix", "Embedding"}));
}

TEST_P(LayersTest, LinearNeedsAnInputAsWideAsTheWeight) {
  for (const Tensor& x : {Iota({3}), Iota({})}) {
    EXPECT_THAT(Linear(x, Iota({3, 2})),
                Raises(ErrorKind::kRuntime, "the last dimension of input must be that of weight")
                    .From({"Linear"})
                    .Blaming({"input", "weight"}));
  }
}

TEST_P(LayersTest, LinearDoesNotPromote) {
  const Tensor doubles = Make({1, 1}, {1}, DType::kFloat64);
  const Raises error(ErrorKind::kRuntime, "must have the input's dtype, float32, but got float64");
  EXPECT_THAT(
      Linear(Iota({1}), doubles),
      error.From({"CheckSameDType", "MultiplyLocal", "MatMul", "Linear"}).Blaming({"weight"}));
  EXPECT_THAT(Linear(Iota({1}), Iota({1, 1}), doubles),
              error.From({"CheckSameDType", "Linear"}).Blaming({"bias"}));
}

TEST_P(LayersTest, TheBiasOfLinearMustBroadcastToTheResult) {
  EXPECT_THAT(Linear(Iota({2}), Iota({3, 2}), Iota({4})),
              Raises(ErrorKind::kRuntime, "shape [4] cannot be broadcast")
                  .From({"CheckBroadcastsTo", "Linear"})
                  .Blaming({"bias"}));
}

TEST_P(LayersTest, EmbeddingLooksUpARowForEachIndex) {
  EXPECT_THAT(Embedding(Make({1, 2}, {2, 0}, DType::kInt32), Iota({3, 2})),
              Gives({1, 2, 2}, {4, 5, 0, 1}));
}

TEST_P(LayersTest, EmbeddingRejectsTheFirstIndexPastEitherEnd) {
  for (const double index : {-1, 3}) {
    EXPECT_THAT(Embedding(Make({1}, {index}, DType::kInt64), Iota({3, 2})),
                Raises(ErrorKind::kIndex, "out of bounds for dimension 0 with size 3")
                    .From({"Check", "Take", "IndexSelect", "Embedding"})
                    .Blaming({"input"}));
  }
}

TEST_P(LayersTest, ThePaddingIndexMustNameARow) {
  const Tensor index = Make({}, {2}, DType::kInt64);
  for (const int64_t row : {-3, 2})
    EXPECT_THAT(Embedding(index, Iota({3, 2}), row), Gives({2}, {4, 5}));
  for (const int64_t row : {-4, 3}) {
    EXPECT_THAT(Embedding(index, Iota({3, 2}), row),
                Raises(ErrorKind::kIndex, absl::StrCat("must be in [-3, 2], but got ", row))
                    .From({"Embedding"})
                    .Blaming({"padding_idx"}));
  }
}

TEST_P(LayersTest, EmbeddingNeedsIntegersOtherThanUInt8) {
  for (const DType dtype : {DType::kUInt8, DType::kFloat16}) {
    EXPECT_THAT(Embedding(Make({1}, {0}, dtype), Iota({3, 2})),
                Raises(ErrorKind::kRuntime, "input must hold integers")
                    .From({"CheckIndexDType", "Embedding"})
                    .Blaming({"input"}));
  }
}

TEST_P(LayersTest, ReluWritesInPlaceOnlyOnRequest) {
  const Tensor x = Make({2}, {-1, 2});
  EXPECT_THAT(ReluLayer(x), Gives({2}, {0, 2}));
  EXPECT_THAT(x, Gives({2}, {-1, 2}));
  EXPECT_TRUE(ReluLayer(x, true).value().IsSameAs(x));
  EXPECT_THAT(x, Gives({2}, {0, 2}));
}

TEST_P(LayersTest, GeluFollowsTheExactOrTheTanhFormula) {
  for (const double x : {-2.0, 0.0, 0.5, 3.0}) {
    const double exact = x / 2 * (1 + std::erf(x / std::numbers::sqrt2));
    const double inner = std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x);
    EXPECT_THAT(Gelu(Make({1}, {x})), GivesNear({1}, {exact}));
    EXPECT_THAT(Gelu(Make({1}, {x}), "tanh"), GivesNear({1}, {x / 2 * (1 + std::tanh(inner))}));
    EXPECT_THAT(Gelu(Make({1}, {x}, DType::kFloat16)),
                GivesNear({1}, {exact}, DType::kFloat16, 1e-3));
  }
}

TEST_P(LayersTest, GeluRejectsAnUnknownApproximation) {
  EXPECT_THAT(Gelu(Iota({1}), "fast"),
              Raises(ErrorKind::kRuntime, "must be 'none' or 'tanh', but got 'fast'")
                  .From({"Gelu"})
                  .Blaming({"approximate"}));
}

TEST_P(LayersTest, GeluAndLayerNormNeedFloats) {
  const Tensor x = Make({1}, {1}, DType::kInt32);
  const Raises error =
      Raises(ErrorKind::kNotImplemented, "floating-point dtype, but got int32").Blaming({"input"});
  EXPECT_THAT(Gelu(x), error.From({"CheckFloat", "Gelu"}));
  EXPECT_THAT(LayerNorm(x, {1}), error.From({"CheckFloat", "NormalizeRows", "LayerNorm"}));
}

TEST_P(LayersTest, LayerNormStandardizesTheLastDimensions) {
  const Tensor x = Make({2, 2}, {-1, 1, 7, -7});  // The variance is 25, and 1 and 49 by row.
  EXPECT_THAT(LayerNorm(x, {2}, std::nullopt, std::nullopt, 15),
              GivesNear({2, 2}, {-0.25, 0.25, 0.875, -0.875}));
  EXPECT_THAT(LayerNorm(x, {2, 2}), GivesNear({2, 2}, {-0.2, 0.2, 1.4, -1.4}));
}

TEST_P(LayersTest, LayerNormScalesAndShiftsInTheInputsDType) {
  EXPECT_THAT(
      LayerNorm(Make({2}, {1, 5}, DType::kFloat16), {2}, Make({2}, {2, 3}), Make({2}, {10, 20}), 0),
      Gives({2}, {8, 23}, DType::kFloat16));
}

TEST_P(LayersTest, TheNormalizedShapeMustEndTheInputsShape) {
  for (const Shape& shape : {Shape{}, Shape{2}, Shape{1, 2, 3}}) {
    EXPECT_THAT(LayerNorm(Iota({2, 3}), shape),
                Raises(ErrorKind::kRuntime, "must be the last sizes of the input's shape, [2, 3]")
                    .From({"NormalizeRows", "LayerNorm"})
                    .Blaming({"normalized_shape"}));
  }
}

TEST_P(LayersTest, LayerNormNeedsAWeightAndBiasOfTheNormalizedShape) {
  const Tensor x = Iota({2});
  const Raises error = Raises(ErrorKind::kRuntime, "normalized_shape, [2], but got [1]")
                           .From({"CheckAffine", "NormalizeRows", "LayerNorm"});
  EXPECT_THAT(LayerNorm(x, {2}, Iota({1}), x), error.Blaming({"weight"}));
  EXPECT_THAT(LayerNorm(x, {2}, x, Iota({1})), error.Blaming({"bias"}));
}

TEST_P(LayersTest, LayerNormRefusesAComplexWeightOrBias) {
  const Tensor x = Iota({1});
  const Tensor z = Make({1}, {1, 2}, DType::kComplex64);
  const Raises error = Raises(ErrorKind::kRuntime, "must be real, but got complex64")
                           .From({"CheckAffine", "NormalizeRows", "LayerNorm"});
  EXPECT_THAT(LayerNorm(x, {1}, z, x), error.Blaming({"weight"}));
  EXPECT_THAT(LayerNorm(x, {1}, x, z), error.Blaming({"bias"}));
}

TEST_P(LayersTest, OneHotEndsAtTheLargestLabelByDefault) {
  const Tensor labels = Make({2}, {1, 0}, DType::kUInt8);
  EXPECT_THAT(OneHot(labels), Gives({2, 2}, {0, 1, 1, 0}, DType::kInt64));
  EXPECT_THAT(OneHot(labels, 3), Gives({2, 3}, {0, 1, 0, 1, 0, 0}, DType::kInt64));
}

TEST_P(LayersTest, OneHotRejectsTheFirstLabelPastEitherEnd) {
  for (const double label : {-1, 3}) {
    EXPECT_THAT(OneHot(Make({1}, {label}, DType::kInt64), 3),
                Raises(ErrorKind::kIndex, "tensor must hold labels of 3 classes")
                    .From({"Check", "ScatterAlong", "ScatterValue", "OneHot"})
                    .Blaming({"tensor"}));
  }
}

TEST_P(LayersTest, OneHotNeedsIntegers) {
  for (const DType dtype : {DType::kBool, DType::kFloat16}) {
    EXPECT_THAT(OneHot(Make({1}, {0}, dtype)),
                Raises(ErrorKind::kRuntime, "tensor must hold integers")
                    .From({"OneHot"})
                    .Blaming({"tensor"}));
  }
}

TEST_P(LayersTest, OneHotOfNoLabelsNeedsACountOfAtLeastZero) {
  const Tensor empty = Make({0}, {}, DType::kInt64);
  EXPECT_THAT(OneHot(empty, 0), Gives({0, 0}, {}, DType::kInt64));
  EXPECT_THAT(OneHot(empty, -1), Raises(ErrorKind::kRuntime, "an empty tensor needs num_classes")
                                     .From({"OneHot"})
                                     .Blaming({"num_classes"}));
  EXPECT_THAT(OneHot(empty, -2), Raises(ErrorKind::kRuntime, "at least 0, or -1, but got -2")
                                     .From({"OneHot"})
                                     .Blaming({"num_classes"}));
}

TEST_P(LayersTest, AWeightMustBeOnTheInputsDevice) {
  if (device().is_cuda()) {
    const Raises error(ErrorKind::kRuntime, "on the same device");
    EXPECT_THAT(
        Linear(Iota({2}), oneflow::Iota({3, 2})),
        error.From({"CheckSameDevice", "MultiplyLocal", "MatMul", "Linear"}).Blaming({"weight"}));
    EXPECT_THAT(LayerNorm(Iota({2}), {2}, oneflow::Iota({2})),
                error.From({"CheckSameDevice", "NormalizeRows", "LayerNorm"}).Blaming({"weight"}));
  }
}

TEST_P(LayersTest, RmsNormLeavesTheMeanIn) {
  EXPECT_THAT(RmsNorm(Make({2}, {1, -7}), {2}, Make({2}, {5, 5}), 0.0), Gives({2}, {1, -7}));
}

TEST_P(LayersTest, DropoutTakesEveryProbability) {
  const Tensor x = Make({2}, {1, 2});
  EXPECT_THAT(Dropout(x, 0), Gives({2}, {1, 2}));
  EXPECT_THAT(Dropout(x, 1), Gives({2}, {0, 0}));
  EXPECT_THAT(Dropout(x, 1.5), Raises(ErrorKind::kValue, "got 1.5").Blaming({"p"}));
}

}  // namespace
}  // namespace oneflow::functional
