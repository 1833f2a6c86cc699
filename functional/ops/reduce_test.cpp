#include <cmath>

#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(ReduceTest);

TEST_P(ReduceTest, SumRejectsTheFirstDimensionPastEitherEnd) {
  const Tensor x = Iota({2, 3, 4});
  EXPECT_THAT(ReduceSum(x, {2}), Gives({2, 3}, {6, 22, 38, 54, 70, 86}));
  EXPECT_THAT(ReduceSum(x, {-3, 1}), Gives({4}, {60, 66, 72, 78}));
  for (const int32_t dim : {3, -4}) {
    EXPECT_THAT(ReduceSum(x, {dim}),
                Raises(ErrorKind::kIndex, absl::StrCat("[-3, 2], but got ", dim))
                    .From({"WrapDim", "WrapDims", "ReduceSum"})
                    .Blaming({"dim"}));
  }
}

TEST_P(ReduceTest, SumRejectsARepeatedDimension) {
  EXPECT_THAT(ReduceSum(Iota({2, 3}), {0, -2}),
              Raises(ErrorKind::kRuntime, "dim 0 appears multiple times")
                  .From({"WrapDims", "ReduceSum"})
                  .Blaming({"dim"}));
}

TEST_P(ReduceTest, EveryReductionChecksItsDimensions) {
  const Raises error = Raises(ErrorKind::kIndex, "[-1, 0], but got 1").Blaming({"dim"});
  const Tensor x = Iota({2});
  EXPECT_THAT(ReduceNanSum(x, {1}), error.From({"WrapDim", "WrapDims", "ReduceNanSum"}));
  EXPECT_THAT(ReduceProd(x, {1}), error.From({"WrapDim", "WrapDims", "ReduceProd"}));
  EXPECT_THAT(ReduceAny(x, {1}), error.From({"WrapDim", "WrapDims", "ReduceAny"}));
  EXPECT_THAT(ReduceAll(x, {1}), error.From({"WrapDim", "WrapDims", "ReduceAll"}));
  EXPECT_THAT(CountNonzero(x, {1}), error.From({"WrapDim", "WrapDims", "CountNonzero"}));
  EXPECT_THAT(ArgMax(x, {1}), error.From({"WrapDim", "WrapDims", "ExtremumBuilder", "ArgMax"}));
}

TEST_P(ReduceTest, NoDimensionMeansAll) {
  const Tensor x = Iota({2, 3, 4});
  EXPECT_THAT(ReduceSum(x), Gives({}, {276}));
  EXPECT_THAT(ReduceSum(x, Int32List()), Gives({}, {276}));
  EXPECT_THAT(ReduceMax(x, std::nullopt, true), Gives({1, 1, 1}, {23}));
  EXPECT_THAT(MaxOfAll(x), Gives({}, {23}));
  EXPECT_THAT(MinOfAll(x), Gives({}, {0}));
}

TEST_P(ReduceTest, TotalsOfIntegersAndBoolsAreInt64) {
  const Tensor x = Make({2}, {200, 100}, DType::kUInt8);
  EXPECT_THAT(ReduceSum(x), Gives({}, {300}, DType::kInt64));
  EXPECT_THAT(ReduceNanSum(x), Gives({}, {300}, DType::kInt64));
  EXPECT_THAT(ReduceProd(x), Gives({}, {20000}, DType::kInt64));
  EXPECT_THAT(ReduceSum(Make({3}, {1, 0, 1}, DType::kBool)), Gives({}, {2}, DType::kInt64));
}

TEST_P(ReduceTest, TotalsConvertEachElementToTheDTypeFirst) {
  const Tensor x = Make({2}, {1.75, 2.75});
  EXPECT_THAT(ReduceSum(x, {0}, false, DType::kInt32), Gives({}, {3}, DType::kInt32));
  EXPECT_THAT(ReduceProd(x, {0}, false, DType::kInt32), Gives({}, {2}, DType::kInt32));
  EXPECT_THAT(ReduceProd(x, {0}, false, DType::kBool), Gives({}, {1}, DType::kBool));
}

TEST_P(ReduceTest, ALongSumIsExactWhereFloat32WouldStall) {
  const Tensor ones = Expand(Make({2}, {1, 1}), {(1 << 24) + 2, 2}).value();
  EXPECT_THAT(ReduceSum(ones, {0}), Gives({2}, {(1 << 24) + 2, (1 << 24) + 2}));
}

TEST_P(ReduceTest, ProdMultipliesRealAndComplexNumbers) {
  EXPECT_THAT(ReduceProd(Make({2, 2}, {2, 3, -4, 5}), {1}, true), Gives({2, 1}, {6, -20}));
  EXPECT_THAT(ReduceProd(Make({2}, {1, 2, 3, 4}, DType::kComplex64)),
              Gives({}, {-5, 10}, DType::kComplex64));
}

TEST_P(ReduceTest, NanSumCountsANanAsZero) {
  EXPECT_THAT(ReduceNanSum(Make({2, 2}, {1, NAN, NAN, NAN}), {1}), Gives({2}, {1, 0}));
}

TEST_P(ReduceTest, NanSumRefusesToReadFloatsAsBools) {
  EXPECT_THAT(ReduceNanSum(Make({2}, {0, 2}, DType::kInt32), {0}, false, DType::kBool),
              Gives({}, {1}, DType::kBool));
  EXPECT_THAT(
      ReduceNanSum(Iota({2}), {0}, false, DType::kBool),
      Raises(ErrorKind::kNotImplemented, "dtype must be a number type for an input of float32")
          .From({"ReduceNanSum"})
          .Blaming({"dtype"}));
}

TEST_P(ReduceTest, ExtremaReduceSeveralDimensions) {
  const Tensor x = Iota({2, 3, 4});
  EXPECT_THAT(ReduceMax(x, {0, 2}), Gives({3}, {15, 19, 23}));
  EXPECT_THAT(ReduceMin(x, {0, 2}, true), Gives({1, 3, 1}, {0, 4, 8}));
  const auto [least, most] = ReduceMinAndMax(x, {0, 2}).value();
  EXPECT_THAT(least, Gives({3}, {0, 4, 8}));
  EXPECT_THAT(most, Gives({3}, {15, 19, 23}));
}

TEST_P(ReduceTest, AnIndexIsRowMajorOverTheReducedDimensions) {
  const auto [values, indices] = MaxAlong(Iota({2, 3, 4}), {2, 0}).value();
  EXPECT_THAT(values, Gives({3}, {15, 19, 23}));
  EXPECT_THAT(indices, Gives({3}, {7, 7, 7}, DType::kInt64));
}

TEST_P(ReduceTest, ATieGoesToTheFirstOccurrence) {
  const Tensor x = Make({5}, {3, 7, 1, 7, 1}, DType::kInt16);
  EXPECT_THAT(ArgMax(x), Gives({}, {1}, DType::kInt64));
  EXPECT_THAT(ArgMin(x), Gives({}, {2}, DType::kInt64));
  const auto [value, index] = MinAlong(x, {0}, true).value();
  EXPECT_THAT(value, Gives({1}, {1}, DType::kInt16));
  EXPECT_THAT(index, Gives({1}, {2}, DType::kInt64));
}

TEST_P(ReduceTest, ANanWinsEitherExtremum) {
  const Tensor x = Make({3}, {-INFINITY, NAN, INFINITY});
  for (const auto op : {ReduceMax, ReduceMin}) EXPECT_THAT(op(x, {0}, false), Gives({}, {NAN}));
  for (const auto op : {ArgMax, ArgMin})
    EXPECT_THAT(op(x, {0}, false), Gives({}, {1}, DType::kInt64));
}

TEST_P(ReduceTest, ExtremaOfTwoTensorsBroadcastAndPromote) {
  const Tensor a = Make({2, 1}, {1, 4}, DType::kInt64);
  const Tensor b = Make({2}, {2.5, 0});
  EXPECT_THAT(MaxOfTwo(a, b), Gives({2, 2}, {2.5, 1, 4, 4}));
  EXPECT_THAT(MinOfTwo(a, b), Gives({2, 2}, {1, 0, 2.5, 0}));
}

TEST_P(ReduceTest, ExtremaRefuseComplexNumbers) {
  const Tensor z = Make({1}, {1, 2}, DType::kComplex64);
  const Raises error =
      Raises(ErrorKind::kNotImplemented, "expected a real dtype, but got complex64")
          .Blaming({"input"});
  EXPECT_THAT(MinAlong(z, {0}), error.From({"CheckOrdered", "ExtremumBuilder", "MinAlong"}));
  EXPECT_THAT(MaxOfAll(z),
              error.From({"CheckOrdered", "ExtremumBuilder", "ReduceMax", "MaxOfAll"}));
  EXPECT_THAT(
      MaxOfTwo(Iota({1}), z),
      error.From({"CheckOrdered", "PickByOrder", "Maximum", "MaxOfTwo"}).Blaming({"other"}));
}

TEST_P(ReduceTest, ATotalOfNothingIsItsIdentity) {
  const Tensor empty = Iota({0, 2});
  EXPECT_THAT(ReduceSum(empty, {0}), Gives({2}, {0, 0}));
  EXPECT_THAT(ReduceProd(empty, {0}), Gives({2}, {1, 1}));
  EXPECT_THAT(ReduceAny(empty), Gives({}, {0}, DType::kBool));
  EXPECT_THAT(ReduceAll(empty), Gives({}, {1}, DType::kBool));
}

TEST_P(ReduceTest, AnExtremumOfNothingRaisesWhatPyTorchDoes) {
  const Tensor empty = Iota({0, 2});
  const auto error = [](ErrorKind kind, const char* op) {
    return Raises(kind, "dim 0 to have non-zero size, but the input has shape [0, 2]")
        .From({"CheckNotEmptyAlong", "ExtremumBuilder", op})
        .Blaming({"input"});
  };
  EXPECT_THAT(ReduceMax(empty, {1}), Gives({0}, {}));
  EXPECT_THAT(ReduceMax(empty, {0}), error(ErrorKind::kIndex, "ReduceMax"));
  EXPECT_THAT(ReduceMin(empty), error(ErrorKind::kRuntime, "ReduceMin"));
  EXPECT_THAT(ReduceMinAndMax(empty), error(ErrorKind::kRuntime, "ReduceMinAndMax"));
  EXPECT_THAT(ArgMin(empty), error(ErrorKind::kIndex, "ArgMin"));
}

TEST_P(ReduceTest, NanMaxIsNanOnlyWhereEveryElementIs) {
  for (const DType dtype : {DType::kFloat16, DType::kBFloat16, DType::kFloat32, DType::kFloat64}) {
    const Tensor x = Make({3, 3}, {NAN, -2, -1, -INFINITY, NAN, NAN, NAN, NAN, NAN}, dtype);
    EXPECT_THAT(ReduceNanMax(x, {1}), Gives({3}, {-1, -INFINITY, NAN}, dtype));
    EXPECT_THAT(ReduceNanMax(x, {0}, true), Gives({1, 3}, {-INFINITY, -2, -1}, dtype));
  }
  EXPECT_THAT(ReduceNanMax(Make({2}, {3, 7}, DType::kInt8)), Gives({}, {7}, DType::kInt8));
  EXPECT_THAT(ReduceNanMax(Iota({0, 2}), {0}),
              Raises(ErrorKind::kIndex, "non-zero size")
                  .From({"CheckNotEmptyAlong", "ExtremumBuilder", "ReduceNanMax"}));
}

TEST_P(ReduceTest, NanMaxSharesItsGradientAmongTiesAndGivesANanNone) {
  const Tensor x = SetRequiresGrad(Make({2, 4}, {5, NAN, 5, 1, NAN, NAN, NAN, NAN})).value();
  ASSERT_THAT(Backward(ReduceNanMax(x, {1}).value(), Make({2}, {6, 1})), Succeeds());
  EXPECT_THAT(*GradOf(x).value(), Gives({2, 4}, {3, 0, 3, 0, 0, 0, 0, 0}));
}

TEST_P(ReduceTest, AnyAllAndCountNonzeroTakeEveryNonzeroAsTrue) {
  for (const DType dtype : {DType::kBool, DType::kUInt8, DType::kInt8, DType::kFloat32}) {
    SCOPED_TRACE(dtype);
    const Tensor x = Make({3, 2}, {0, 0, 0, 2, 4, 3}, dtype);
    const DType truth = dtype == DType::kUInt8 ? dtype : DType::kBool;
    EXPECT_THAT(ReduceAny(x, {1}), Gives({3}, {0, 1, 1}, truth));
    EXPECT_THAT(ReduceAll(x, {1}), Gives({3}, {0, 0, 1}, truth));
    EXPECT_THAT(CountNonzero(x, {1}), Gives({3}, {0, 1, 2}, DType::kInt64));
  }
  EXPECT_THAT(CountNonzero(Make({2}, {NAN, -0.0})), Gives({}, {1}, DType::kInt64));
}

TEST_P(ReduceTest, NanMinIgnoresNans) {
  EXPECT_THAT(ReduceNanMin(Make({2, 2}, {NAN, 3, 2, 1}), {1}), Gives({2}, {3, 1}));
}

}  // namespace
}  // namespace oneflow::functional
