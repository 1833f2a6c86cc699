#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>
#include <set>
#include <string>

#include "functional/testing/functor_test.h"
#include "oneflow/core/device/generator.h"

namespace oneflow::functional {
namespace {

// Enough draws that 0.1 standard deviations are over six standard errors of either moment.
constexpr int64_t kRandomDraws = 4096;

void ExpectRandomMoments(const Tensor& sample, double mean, double deviation) {
  double sum = 0;
  double squares = 0;
  for (const double value : ValuesOf(sample)) {
    sum += value;
    squares += (value - mean) * (value - mean);
  }
  EXPECT_EQ(sample.shape(), Shape{kRandomDraws});
  EXPECT_NEAR(sum / kRandomDraws, mean, 0.1 * deviation);
  EXPECT_NEAR(std::sqrt(squares / kRandomDraws), deviation, 0.1 * deviation);
}

void ExpectRandomUniform(const Tensor& sample, double low, double high) {
  ExpectRandomMoments(sample, (low + high) / 2, (high - low) / std::sqrt(12.0));
  EXPECT_GE(std::ranges::min(ValuesOf(sample)), low);
  EXPECT_LT(std::ranges::max(ValuesOf(sample)), high);
}

void ExpectRandomIntegers(const Tensor& sample, DType dtype, const Values& expected) {
  const Values values = ValuesOf(sample);
  const std::set<double> distinct(values.begin(), values.end());
  EXPECT_EQ(Values(distinct.begin(), distinct.end()), expected);
  EXPECT_EQ(sample.shape(), Shape{kRandomDraws});
  EXPECT_EQ(sample.dtype(), dtype);
}

OF_FUNCTOR_TEST_SUITE(RandomTest);

TEST_P(RandomTest, ASeedRepeatsItsDraws) {
  const auto draw = [this] { return ValuesOf(Rand({8}, {}, device()).value()); };
  EXPECT_THAT(ManualSeed(1), Succeeds());
  const Values first = draw();
  EXPECT_NE(draw(), first);
  EXPECT_THAT(ManualSeed(2), Succeeds());
  EXPECT_NE(draw(), first);
  EXPECT_THAT(ManualSeed(1), Succeeds());
  EXPECT_EQ(draw(), first);
}

TEST_P(RandomTest, UniformDrawsSpreadOverTheirInterval) {
  EXPECT_THAT(ManualSeed(0), Succeeds());
  const Tensor x = Rand({kRandomDraws}, {}, device()).value();
  ExpectRandomUniform(x, 0, 1);
  ExpectRandomUniform(RandLike(x).value(), 0, 1);
  EXPECT_TRUE(UniformInPlace(x, -3, 5).value().IsSameAs(x));
  ExpectRandomUniform(x, -3, 5);
}

TEST_P(RandomTest, NormalDrawsHaveTheirMeanAndDeviation) {
  EXPECT_THAT(ManualSeed(0), Succeeds());
  const Tensor x = Randn({kRandomDraws}, {}, device()).value();
  ExpectRandomMoments(x, 0, 1);
  ExpectRandomMoments(RandnLike(x).value(), 0, 1);
  EXPECT_TRUE(NormalInPlace(x, 10, 3).value().IsSameAs(x));
  ExpectRandomMoments(x, 10, 3);
}

TEST_P(RandomTest, EachPartOfAComplexNormalHasHalfTheVariance) {
  EXPECT_THAT(ManualSeed(0), Succeeds());
  const Tensor z = Randn({kRandomDraws}, DType::kComplex64, device()).value();
  ExpectRandomMoments(RealPart(z).value(), 0, std::sqrt(0.5));
  ExpectRandomMoments(ImaginaryPart(z).value(), 0, std::sqrt(0.5));
}

TEST_P(RandomTest, ALikeOpTakesAfterItsInput) {
  const Tensor x = Make({0, 2}, {}, DType::kFloat64);
  for (const auto& drawn : {RandLike(x), RandnLike(x), RandintLike(x, 0, 2)}) {
    EXPECT_THAT(drawn, Gives({0, 2}, {}, DType::kFloat64));
    EXPECT_EQ(drawn.value().device(), device());
  }
}

TEST_P(RandomTest, ADrawIntoAViewLeavesItsGapsAlone) {
  const Tensor x = Iota({2, 2});
  EXPECT_THAT(NormalInPlace(Select(x, 1, 0).value(), 7, 0), Gives({2}, {7, 7}));
  EXPECT_THAT(x, Gives({2, 2}, {7, 1, 7, 3}));
  EXPECT_THAT(UniformInPlace(Select(x, 1, 1).value(), 5, 5), Gives({2}, {5, 5}));
  EXPECT_THAT(x, Gives({2, 2}, {7, 5, 7, 5}));
}

TEST_P(RandomTest, IntegersIncludeLowButNotHigh) {
  EXPECT_THAT(ManualSeed(0), Succeeds());
  const Tensor x = Iota({kRandomDraws});
  ExpectRandomIntegers(RandintFromZero(3, x.shape(), {}, device()).value(), DType::kInt64,
                       {0, 1, 2});
  ExpectRandomIntegers(Randint(-2, 1, x.shape(), DType::kInt8, device()).value(), DType::kInt8,
                       {-2, -1, 0});
  ExpectRandomIntegers(RandintLikeFromZero(x, 2, DType::kBool).value(), DType::kBool, {0, 1});
  ExpectRandomIntegers(RandintLike(x, 5, 7).value(), DType::kFloat32, {5, 6});
}

TEST_P(RandomTest, IntegersNeedARangeThatIsNotEmpty) {
  const Raises error(ErrorKind::kRuntime, "low must be less than high, but got 0 and 0");
  EXPECT_THAT(Randint(0, 0, {1}), error.From({"FillIntegers", "Randint"}).Blaming({"low", "high"}));
  EXPECT_THAT(RandintFromZero(0, {1}),
              error.From({"FillIntegers", "Randint", "RandintFromZero"}).Blaming({"high"}));
  EXPECT_THAT(RandintLikeFromZero(Iota({1}), 0),
              error.From({"FillIntegers", "RandintLike", "RandintLikeFromZero"}).Blaming({"high"}));
}

TEST_P(RandomTest, IntegersNeedADTypeThatHoldsThemExactly) {
  const struct {
    DType dtype;
    int least;
    int most;
  } cases[] = {{DType::kBool, 0, 1}, {DType::kInt8, -128, 127}, {DType::kFloat16, -2048, 2048}};
  for (const auto& [dtype, least, most] : cases) {
    const Raises error(ErrorKind::kRuntime,
                       absl::StrCat("holds the integers in [", least, ", ", most, "]"));
    EXPECT_THAT(Randint(least, most + 1, {1}, dtype, device()), Succeeds());
    EXPECT_THAT(Randint(least - 1, most + 1, {1}, dtype),
                error.From({"FillIntegers", "Randint"}).Blaming({"low"}));
    EXPECT_THAT(Randint(least, most + 2, {1}, dtype),
                error.From({"FillIntegers", "Randint"}).Blaming({"high"}));
  }
}

TEST_P(RandomTest, APermutationHoldsEachIntegerOnce) {
  EXPECT_THAT(ManualSeed(0), Succeeds());
  const Tensor order = RandPerm(128, DType::kInt8, device()).value();
  EXPECT_EQ(order.dtype(), DType::kInt8);
  Values values = ValuesOf(order);
  EXPECT_FALSE(std::ranges::is_sorted(values));
  std::ranges::sort(values);
  EXPECT_EQ(values, ValuesOf(Iota({128})));
  EXPECT_THAT(RandPerm(0, {}, device()), Gives({0}, {}, DType::kInt64));
}

TEST_P(RandomTest, APermutationRejectsALengthPastEitherEnd) {
  EXPECT_THAT(
      RandPerm(-1),
      Raises(ErrorKind::kRuntime, "at least 0, but got -1").From({"RandPerm"}).Blaming({"n"}));
  EXPECT_THAT(RandPerm(129, DType::kInt8),
              Raises(ErrorKind::kRuntime, "up to 127, but n asks for 128")
                  .From({"RandPerm"})
                  .Blaming({"n"}));
}

TEST_P(RandomTest, AContinuousDistributionRejectsIntegers) {
  const Tensor x = Make({1}, {0}, DType::kInt32);
  const Raises error(ErrorKind::kNotImplemented, "floating-point or complex dtype, but got int32");
  EXPECT_THAT(Rand({1}, DType::kInt32),
              error.From({"CheckFloatOrComplex", "UniformInPlace", "Rand"}).Blaming({"dtype"}));
  EXPECT_THAT(Randn({1}, DType::kInt32),
              error.From({"CheckFloatOrComplex", "NormalInPlace", "Randn"}).Blaming({"dtype"}));
  EXPECT_THAT(RandLike(x),
              error.From({"CheckFloatOrComplex", "UniformInPlace", "RandLike"}).Blaming({"input"}));
  EXPECT_THAT(RandnLike(x),
              error.From({"CheckFloatOrComplex", "NormalInPlace", "RandnLike"}).Blaming({"input"}));
}

TEST_P(RandomTest, RejectsParametersThatGiveNoDistribution) {
  const Tensor x = Make({1}, {0}, DType::kFloat16);
  for (const double deviation : {-0.5, std::nan("")}) {
    EXPECT_THAT(NormalInPlace(x, 0, deviation),
                Raises(ErrorKind::kRuntime, "std must be at least 0")
                    .From({"NormalInPlace"})
                    .Blaming({"std"}));
  }
  for (const double b : {-0.5, HUGE_VAL}) {
    EXPECT_THAT(UniformInPlace(x, 0, b),
                Raises(ErrorKind::kRuntime, "in order and a finite distance apart")
                    .From({"UniformInPlace"})
                    .Blaming({"a", "b"}));
  }
  const Raises error(ErrorKind::kRuntime, "cannot be converted to type float16");
  EXPECT_THAT(UniformInPlace(x, -1e5, 0),
              error.From({"CheckFits", "UniformInPlace"}).Blaming({"a"}));
  EXPECT_THAT(UniformInPlace(x, 0, 1e5),
              error.From({"CheckFits", "UniformInPlace"}).Blaming({"b"}));
}

TEST_P(RandomTest, RejectsANegativeSize) {
  const Raises error(ErrorKind::kRuntime, "negative dimension -1");
  EXPECT_THAT(Rand({-1}),
              error.From({"CountElements", "Empty", "Empty", "Rand"}).Blaming({"size"}));
  EXPECT_THAT(Randn({-1}),
              error.From({"CountElements", "Empty", "Empty", "Randn"}).Blaming({"size"}));
  EXPECT_THAT(Randint(0, 2, {-1}),
              error.From({"CountElements", "Empty", "Empty", "Randint"}).Blaming({"size"}));
}

TEST_P(RandomTest, RefusesToDrawIntoElementsThatShareMemory) {
  const Tensor x = Expand(Iota({1}), {2}).value();
  const Raises error(ErrorKind::kRuntime, "whose elements share memory");
  EXPECT_THAT(NormalInPlace(x), error.From({"CheckWritable"}).Blaming({"input"}));
  EXPECT_THAT(UniformInPlace(x), error.From({"CheckWritable"}).Blaming({"input"}));
}

TEST_P(RandomTest, AGeneratorRepeatsTheDrawsOfItsSeedAndLeavesTheDefaultAlone) {
  EXPECT_THAT(ManualSeed(7), Succeeds());
  const Generator generator;
  generator.Seed(7);
  const Values own = ValuesOf(UniformInPlace(Iota({8}), 0, 1, generator).value());
  EXPECT_EQ(ValuesOf(UniformInPlace(Iota({8})).value()), own);
}

TEST_P(RandomTest, ACallThatFailsAfterDrawingGivesItsStreamBack) {
  const Generator generator;
  const std::string before = generator.SaveState();
  EXPECT_FALSE(Randint(0, 2, {1}, {}, device(), {}, {}, /*requires_grad=*/true,
                       /*pin_memory=*/false, generator)
                   .IsOk());
  EXPECT_EQ(generator.SaveState(), before);
}

TEST_P(RandomTest, NormalTakesNumbersOrTensors) {
  EXPECT_THAT(ManualSeed(0), Succeeds());
  const Tensor tens = Full({kRandomDraws}, 10.0, {}, device()).value();
  ExpectRandomMoments(NormalOfMeans(tens, 3).value(), 10, 3);
  ExpectRandomMoments(NormalOfDeviations(3, tens).value(), 3, 10);
  ExpectRandomMoments(NormalOfTensors(Make({1}, {-2}), tens).value(), -2, 10);
  ExpectRandomMoments(NormalOfSize(1, 2, {kRandomDraws}, {}, device()).value(), 1, 2);
  EXPECT_THAT(NormalOfTensors(tens, Make({1}, {-1})),
              Raises(ErrorKind::kRuntime, "std must be at least 0, but one is -1")
                  .From({"CheckElementsUpTo", "ScaledNoise", "NormalOfTensors"})
                  .Blaming({"std"}));
}

TEST_P(RandomTest, BernoulliIsCertainAtBothEnds) {
  const Tensor ends = Make({2}, {0, 1});
  EXPECT_THAT(Bernoulli(ends), Gives({2}, {0, 1}));
  EXPECT_THAT(BernoulliLike(ends, 1), Gives({2}, {1, 1}));
  EXPECT_THAT(BernoulliInPlace(Iota({2}), 0), Gives({2}, {0, 0}));
  EXPECT_THAT(BernoulliOfTensorInPlace(Iota({2, 2}), ends), Gives({2, 2}, {0, 1, 0, 1}));
  EXPECT_THAT(Bernoulli(Iota({3})), Raises(ErrorKind::kRuntime, "from 0 to 1, but one is 2")
                                        .From({"CheckElementsUpTo", "FlipCoins", "Bernoulli"})
                                        .Blaming({"input"}));
}

TEST_P(RandomTest, MultinomialNeverDrawsAWeightOfZero) {
  EXPECT_THAT(ManualSeed(0), Succeeds());
  const Tensor weights = Make({5}, {0, 1e-30, 0, 1e-30, 0});
  ExpectRandomIntegers(Multinomial(weights, kRandomDraws, /*replacement=*/true).value(),
                       DType::kInt64, {1, 3});
  EXPECT_THAT(Multinomial(Make({3}, {1e-30, 0, 1}), 2), Gives({2}, {2, 0}, DType::kInt64));
  EXPECT_THAT(Multinomial(weights, 3), Raises(ErrorKind::kRuntime, "has only 2 weights above 0")
                                           .From({"DrawWithoutReplacement", "Multinomial"})
                                           .Blaming({"input", "num_samples"}));
}

TEST_P(RandomTest, OtherDistributionsHaveTheirMoments) {
  EXPECT_THAT(ManualSeed(0), Succeeds());
  const Tensor x = Iota({kRandomDraws});
  ExpectRandomMoments(ExponentialInPlace(x, 4).value(), 0.25, 0.25);
  ExpectRandomMoments(Log(LogNormalInPlace(x, 1, 2).value()).value(), 1, 2);
  ExpectRandomMoments(GeometricInPlace(x, 0.25).value(), 4, std::sqrt(12.0));
  ExpectRandomMoments(Atan(CauchyInPlace(x).value()).value(), 0,
                      std::numbers::pi / std::sqrt(12.0));
}

TEST_P(RandomTest, RandomIntegersDefaultToTheRangeOfTheDType) {
  EXPECT_THAT(ManualSeed(0), Succeeds());
  const Tensor bytes = Empty({kRandomDraws}, DType::kInt8, device()).value();
  ExpectRandomIntegers(RandomInPlace(EmptyLike(bytes, DType::kBool).value()).value(), DType::kBool,
                       {0, 1});
  ExpectRandomIntegers(RandomBelowInPlace(bytes, 3).value(), DType::kInt8, {0, 1, 2});
  ExpectRandomIntegers(RandomBetweenInPlace(bytes, 126, std::nullopt).value(), DType::kInt8,
                       {126, 127});
}

}  // namespace
}  // namespace oneflow::functional
