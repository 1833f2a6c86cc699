#include <cmath>

#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(UnaryTest);

struct UnaryCase {
  const char* name;
  Maybe<Tensor> (*op)(const Tensor&);
  Maybe<Tensor> (*in_place)(const Tensor&);
  double (*expected)(double);
};

constexpr UnaryCase kUnaryKeepingDType[] = {
    {"neg", Neg, NegInPlace, [](double x) { return -x; }},
    {"abs", Abs, AbsInPlace, [](double x) { return std::abs(x); }},
    {"sign", Sign, SignInPlace, [](double x) { return x == 0 ? 0 : x / std::abs(x); }},
    {"square", Square, SquareInPlace, [](double x) { return x * x; }},
    {"relu", Relu, ReluInPlace, [](double x) { return std::fmax(x, 0); }},
    {"floor", Floor, FloorInPlace, [](double x) { return std::floor(x); }},
    {"ceil", Ceil, CeilInPlace, [](double x) { return std::ceil(x); }},
    {"trunc", Trunc, TruncInPlace, [](double x) { return std::trunc(x); }},
    {"round", [](const Tensor& x) { return Round(x); },
     [](const Tensor& x) { return RoundInPlace(x); }, [](double x) { return std::nearbyint(x); }},
};

constexpr UnaryCase kUnaryGivingFloats[] = {
    {"sqrt", Sqrt, SqrtInPlace, [](double x) { return std::sqrt(x); }},
    {"rsqrt", Rsqrt, RsqrtInPlace, [](double x) { return 1 / std::sqrt(x); }},
    {"reciprocal", Reciprocal, ReciprocalInPlace, [](double x) { return 1 / x; }},
    {"exp", Exp, ExpInPlace, [](double x) { return std::exp(x); }},
    {"expm1", Expm1, Expm1InPlace, [](double x) { return std::expm1(x); }},
    {"log", Log, LogInPlace, [](double x) { return std::log(x); }},
    {"log1p", Log1p, Log1pInPlace, [](double x) { return std::log1p(x); }},
    {"log2", Log2, Log2InPlace, [](double x) { return std::log2(x); }},
    {"sin", Sin, SinInPlace, [](double x) { return std::sin(x); }},
    {"cos", Cos, CosInPlace, [](double x) { return std::cos(x); }},
    {"tanh", Tanh, TanhInPlace, [](double x) { return std::tanh(x); }},
    {"erf", Erf, ErfInPlace, [](double x) { return std::erf(x); }},
    {"erfc", Erfc, ErfcInPlace, [](double x) { return std::erfc(x); }},
    {"sigmoid", Sigmoid, SigmoidInPlace, [](double x) { return 1 / (1 + std::exp(-x)); }},
};

Values ExpectedOfUnary(const UnaryCase& each, Values inputs) {
  for (double& x : inputs) x = each.expected(x);
  return inputs;
}

TEST_P(UnaryTest, FloatsFollowTheDefinitionInANewTensorAndInPlace) {
  const Values inputs = {-2.5, -0.75, 0, 0.25, 1.5, 4};
  const auto check = [&](const UnaryCase& each, DType dtype, double tolerance) {
    SCOPED_TRACE(each.name);
    const Tensor x = Make({2, 3}, inputs, dtype);
    const auto is_right = GivesNear({2, 3}, ExpectedOfUnary(each, inputs), dtype, tolerance);
    EXPECT_THAT(each.op(x), is_right);
    EXPECT_THAT(x, Gives({2, 3}, inputs, dtype));
    EXPECT_TRUE(each.in_place(x).value().IsSameAs(x));
    EXPECT_THAT(x, is_right);
  };
  for (const UnaryCase& each : kUnaryKeepingDType) check(each, DType::kFloat32, 0);
  for (const UnaryCase& each : kUnaryGivingFloats) {
    check(each, DType::kFloat16, 1e-3);
    check(each, DType::kFloat32, 1e-6);
    check(each, DType::kFloat64, 1e-14);
  }
}

TEST_P(UnaryTest, ExactOpsKeepIntegers) {
  const Tensor x = Make({3}, {-3, 0, 2}, DType::kInt16);
  for (const UnaryCase& each : kUnaryKeepingDType) {
    EXPECT_THAT(each.op(x), Gives({3}, ExpectedOfUnary(each, {-3, 0, 2}), DType::kInt16))
        << each.name;
  }
  EXPECT_FALSE(Floor(x).value().IsSameAs(x));
  EXPECT_TRUE(FloorInPlace(x).value().IsSameAs(x));
}

TEST_P(UnaryTest, OtherOpsTurnIntegersIntoFloat32) {
  const Tensor x = Make({2}, {1, 3}, DType::kInt64);
  for (const UnaryCase& each : kUnaryGivingFloats)
    EXPECT_THAT(each.op(x), GivesNear({2}, ExpectedOfUnary(each, {1, 3}))) << each.name;
}

TEST_P(UnaryTest, AFloatResultCannotBeWrittenToIntegers) {
  EXPECT_THAT(SqrtInPlace(Make({1}, {4}, DType::kInt64)),
              Raises(ErrorKind::kRuntime, "float32 can't be cast to the desired output type int64")
                  .From({"CheckedTarget", "Map", "Sqrt"})
                  .Blaming({"input"}));
}

TEST_P(UnaryTest, Expm1AndLog1pAreAccurateNearZero) {
  for (const auto op : {Expm1, Log1p})
    EXPECT_THAT(op(Make({}, {1e-20})), GivesNear({}, {1e-20}, DType::kFloat32, 1e-26));
}

TEST_P(UnaryTest, TheSignOfANanIsZero) { EXPECT_THAT(Sign(Make({}, {NAN})), Gives({}, {0})); }

TEST_P(UnaryTest, TheSquareOfBoolsIsInt64) {
  EXPECT_THAT(Square(Make({2}, {0, 1}, DType::kBool)), Gives({2}, {0, 1}, DType::kInt64));
}

TEST_P(UnaryTest, NegRefusesBools) {
  EXPECT_THAT(Neg(Make({1}, {1}, DType::kBool)),
              Raises(ErrorKind::kNotImplemented, "bools cannot be negated")
                  .From({"Neg"})
                  .Blaming({"input"}));
}

TEST_P(UnaryTest, AbsOfAComplexNumberIsRealAndSoNeverInPlace) {
  const Tensor z = Make({1}, {3, -4}, DType::kComplex64);
  EXPECT_THAT(Abs(z), GivesNear({1}, {5}));
  EXPECT_THAT(
      AbsInPlace(z),
      Raises(ErrorKind::kRuntime, "cannot be taken in place").From({"Abs"}).Blaming({"input"}));
}

TEST_P(UnaryTest, OpsOfRealNumbersRefuseComplexOnes) {
  const Tensor z = Make({1}, {3, -4}, DType::kComplex64);
  const Raises error =
      Raises(ErrorKind::kNotImplemented, "not defined for complex64").Blaming({"input"});
  EXPECT_THAT(Erf(z), error.From({"FindLoop", "Map", "Erf"}));
  EXPECT_THAT(Relu(z), error.From({"FindLoop", "Map", "Relu"}));
  EXPECT_THAT(Floor(z), error.From({"FindLoop", "Map", "Floor"}));
}

TEST_P(UnaryTest, ConjNegatesTheImaginaryPartAndReturnsARealTensorItself) {
  EXPECT_THAT(Conj(Make({1}, {3, -4}, DType::kComplex64)), Gives({1}, {3, 4}, DType::kComplex64));
  const Tensor x = Iota({2});
  EXPECT_TRUE(Conj(x).value().IsSameAs(x));
}

TEST_P(UnaryTest, RoundTakesDecimalsOnEitherSideOfThePoint) {
  const Tensor x = Make({2}, {1.375, 250});
  EXPECT_THAT(Round(x, 2), GivesNear({2}, {1.38, 250}));
  EXPECT_TRUE(RoundInPlace(x, -2).value().IsSameAs(x));
  EXPECT_THAT(x, Gives({2}, {0, 200}));
}

TEST_P(UnaryTest, RoundRejectsDecimalsBeyondTheRangeOfFloat64) {
  const Tensor x = Make({1}, {1.5});
  EXPECT_THAT(Round(x, 308), Gives({1}, {1.5}));
  EXPECT_THAT(Round(x, -308), Gives({1}, {0}));
  for (const int64_t decimals : {309, -309}) {
    EXPECT_THAT(Round(x, decimals),
                Raises(ErrorKind::kValue, absl::StrCat("[-308, 308], but got ", decimals))
                    .From({"Round"})
                    .Blaming({"decimals"}));
  }
}

TEST_P(UnaryTest, PositiveChangesNothing) {
  EXPECT_THAT(Positive(Make({}, {-2})), Gives({}, {-2}));
}

}  // namespace
}  // namespace oneflow::functional
