#include <cmath>

#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(StatisticsTest);

TEST_P(StatisticsTest, MeanDividesTheSumByTheCount) {
  EXPECT_THAT(ReduceMean(Iota({2, 3}), {0}, true), Gives({1, 3}, {1.5, 2.5, 3.5}));
  EXPECT_THAT(ReduceMean(Iota({0})), Gives({}, {NAN}));
}

TEST_P(StatisticsTest, NanMeanLeavesNansOutOfTheCount) {
  EXPECT_THAT(ReduceNanMean(Make({2, 3}, {1, NAN, 4, NAN, NAN, NAN}), {1}), Gives({2}, {2.5, NAN}));
}

TEST_P(StatisticsTest, AMeanOfIntegersNeedsAFloatingPointDType) {
  const Tensor x = Make({2}, {1, 2}, DType::kInt32);
  const Raises error(ErrorKind::kRuntime, "floating-point or complex dtype, but got int32");
  EXPECT_THAT(ReduceMean(x, {0}, false, DType::kFloat64), Gives({}, {1.5}, DType::kFloat64));
  EXPECT_THAT(ReduceMean(x),
              error.From({"CheckFloatOrComplex", "Mean", "ReduceMean"}).Blaming({"input"}));
  EXPECT_THAT(ReduceNanMean(Iota({2}), {0}, false, DType::kInt32),
              error.From({"CheckFloatOrComplex", "Mean", "ReduceNanMean"}).Blaming({"dtype"}));
}

// In the next three tests, the mean is 3 and the squared distances from it add up to 14.
TEST_P(StatisticsTest, VarAndStdDivideByTheCountLessTheCorrection) {
  const Tensor x = Make({1, 4}, {1, 2, 3, 6});
  EXPECT_THAT(Var(x), GivesNear({}, {14.0 / 3}));
  EXPECT_THAT(Var(x, {1}, false, true), GivesNear({1, 1}, {3.5}));
  EXPECT_THAT(VarOfAll(x, false), GivesNear({}, {3.5}));
  EXPECT_THAT(VarCorrected(x, {1}, 0.5), GivesNear({1}, {4}));
  EXPECT_THAT(VarCorrected(x, {1}, std::nullopt), GivesNear({1}, {14.0 / 3}));
  EXPECT_THAT(Std(x, {1}), GivesNear({1}, {std::sqrt(14.0 / 3)}));
  EXPECT_THAT(StdOfAll(x, false), GivesNear({}, {std::sqrt(3.5)}));
  EXPECT_THAT(StdCorrected(x, {1}, 0.5), GivesNear({1}, {2}));
}

TEST_P(StatisticsTest, ACorrectionOfTheCountOrMoreDividesByZero) {
  for (const double correction : {4, 5})
    EXPECT_THAT(VarCorrected(Make({4}, {1, 2, 3, 6}), {0}, correction), Gives({}, {INFINITY}));
}

TEST_P(StatisticsTest, VarMeanAndStdMeanAlsoGiveTheMean) {
  const Tensor x = Make({4}, {1, 2, 3, 6});
  const struct {
    Maybe<std::array<Tensor, 2>> result;
    double spread;
  } cases[] = {{VarMean(x), 14.0 / 3},
               {VarMeanOfAll(x, false), 3.5},
               {VarMeanCorrected(x, {0}, 2), 7},
               {StdMean(x), std::sqrt(14.0 / 3)},
               {StdMeanOfAll(x, false), std::sqrt(3.5)},
               {StdMeanCorrected(x, {0}, 0.5), 2}};
  for (const auto& [result, spread] : cases) {
    EXPECT_THAT(result.value()[0], GivesNear({}, {spread}));
    EXPECT_THAT(result.value()[1], GivesNear({}, {3}));
  }
}

TEST_P(StatisticsTest, TheSpreadOfComplexNumbersIsReal) {
  const Tensor z = Make({2}, {0, 0, 6, 8}, DType::kComplex64);
  const auto [variance, mean] = VarMeanOfAll(z, false).value();
  EXPECT_THAT(variance, GivesNear({}, {25}));
  EXPECT_THAT(mean, GivesNear({}, {3, 4}, DType::kComplex64));
  EXPECT_THAT(VectorNorm(z), GivesNear({}, {10}));
}

TEST_P(StatisticsTest, VarianceAndNormsRefuseIntegers) {
  const Tensor x = Make({2}, {1, 2}, DType::kInt32);
  const Raises error(ErrorKind::kRuntime, "floating-point or complex dtype, but got int32");
  EXPECT_THAT(Var(x),
              error.From({"CheckFloatOrComplex", "VarianceDims", "Dispersion", "VarCorrected"})
                  .Blaming({"input"}));
  EXPECT_THAT(VectorNorm(x), error.From({"CheckFloatOrComplex", "VectorNorm"}).Blaming({"x"}));
  EXPECT_THAT(Norm(x),
              error.From({"CheckFloatOrComplex", "VectorNorm", "Norm"}).Blaming({"input"}));
}

TEST_P(StatisticsTest, TheCorrectionMustNotBeNan) {
  EXPECT_THAT(StdCorrected(Iota({2}), {0}, NAN),
              Raises(ErrorKind::kValue, "correction must be a number, but got nan")
                  .From({"CheckNotNan", "VarianceDims", "Dispersion", "StdCorrected"})
                  .Blaming({"correction"}));
}

TEST_P(StatisticsTest, RejectsTheFirstDimensionPastEitherEnd) {
  const Tensor x = Iota({2, 3});
  const Raises error = Raises(ErrorKind::kIndex, "range of [-2, 1]").Blaming({"dim"});
  for (const int32_t dim : {2, -3}) {
    EXPECT_THAT(ReduceMean(x, {dim}), error.From({"WrapDim", "WrapDims", "Mean", "ReduceMean"}));
    EXPECT_THAT(VarMean(x, {dim}), error.From({"WrapDim", "WrapDims", "VarianceDims",
                                               "DispersionAndMean", "VarMeanCorrected"}));
    EXPECT_THAT(VectorNorm(x, 1, {dim}), error.From({"WrapDim", "WrapDims", "VectorNorm"}));
  }
}

TEST_P(StatisticsTest, NormsFollowTheirOrder) {
  const Tensor x = Make({2}, {3, -4});
  const double cases[][2] = {{0, 2},         {1, 7},        {2, 5},        {3, std::cbrt(91)},
                             {-1, 12.0 / 7}, {INFINITY, 4}, {-INFINITY, 3}};
  for (const auto& [order, norm] : cases) {
    EXPECT_THAT(VectorNorm(x, order), GivesNear({}, {norm})) << order;
    EXPECT_THAT(Norm(x, order, {0}, true), GivesNear({1}, {norm})) << order;
  }
  EXPECT_THAT(Norm(x), GivesNear({}, {5}));
}

TEST_P(StatisticsTest, ANormOverflowsOnlyIfItsResultDoes) {
  EXPECT_THAT(VectorNorm(Make({2}, {3e30, 4e30})), GivesNear({}, {5e30}));
}

TEST_P(StatisticsTest, TheOrderMustNotBeNan) {
  const Raises error(ErrorKind::kValue, "the order must be a number, but got nan");
  EXPECT_THAT(VectorNorm(Iota({2}), NAN), error.From({"VectorNorm"}).Blaming({"ord"}));
  EXPECT_THAT(Norm(Iota({2}), NAN), error.From({"VectorNorm", "Norm"}).Blaming({"p"}));
}

TEST_P(StatisticsTest, TheDTypeOfANormMayOnlyWiden) {
  const Tensor x = Make({2}, {3, 4});
  EXPECT_THAT(VectorNorm(x, 2, {0}, false, DType::kFloat64), GivesNear({}, {5}, DType::kFloat64));
  for (const DType dtype : {DType::kFloat16, DType::kComplex64}) {
    EXPECT_THAT(VectorNorm(x, 2, {0}, false, dtype),
                Raises(ErrorKind::kRuntime, "dtype must be float32 or a wider type of its kind")
                    .From({"VectorNorm"})
                    .Blaming({"dtype"}));
  }
}

TEST_P(StatisticsTest, ANegativeOrInfiniteOrderNeedsElements) {
  EXPECT_THAT(VectorNorm(Iota({0}), 0), Gives({}, {0}));
  for (const double order : {-0.5, HUGE_VAL}) {
    EXPECT_THAT(VectorNorm(Iota({0}), order),
                Raises(ErrorKind::kRuntime, "dim 0 to have non-zero size")
                    .From({"CheckNotEmptyAlong", "VectorNorm"})
                    .Blaming({"x"}));
  }
}

TEST_P(StatisticsTest, TheNamedNormsAreFrobeniusAndNuclear) {
  const Tensor x = Make({2, 2}, {1, 2, 2, 4});
  EXPECT_THAT(NamedNorm(x, "fro"), GivesNear({}, {5}));
  EXPECT_THAT(NamedNorm(x, "nuc"), GivesNear({}, {5}));
  EXPECT_THAT(
      NamedNorm(x, "max"),
      Raises(ErrorKind::kRuntime, "or 'nuc', but got 'max'").From({"NamedNorm"}).Blaming({"p"}));
}

}  // namespace
}  // namespace oneflow::functional
