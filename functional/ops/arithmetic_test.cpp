#include <cmath>

#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(ArithmeticTest);

TEST_P(ArithmeticTest, EachOpFollowsItsDefinitionInANewTensorAndInPlace) {
  const Values inputs = {7, -7, 3, -3};
  const Tensor a = Make({2, 2}, inputs);
  const Tensor b = Make({2}, {2, -4});
  const struct {
    Maybe<Tensor> result;
    Maybe<Tensor> (*in_place)(const Tensor&, const Operand&);
    Values expected;
  } cases[] = {
      {Add(a, b),
       [](const Tensor& x, const Operand& y) { return AddInPlace(x, y); },
       {9, -11, 5, -7}},
      {Sub(a, b),
       [](const Tensor& x, const Operand& y) { return SubInPlace(x, y); },
       {5, -3, 1, 1}},
      {Div(a, b),
       [](const Tensor& x, const Operand& y) { return DivInPlace(x, y); },
       {3.5, 1.75, 1.5, 0.75}},
      {Mul(a, b), MulInPlace, {14, 28, 6, 12}},
      {FloorDivide(a, b), FloorDivideInPlace, {3, 1, 1, 0}},
      {Remainder(a, b), RemainderInPlace, {1, -3, 1, -3}},
      {Fmod(a, b), FmodInPlace, {1, -3, 1, -3}},
      {Pow(a, b), PowInPlace, {49, 1.0 / 2401, 9, 1.0 / 81}},
  };
  for (const auto& [result, in_place, expected] : cases) {
    EXPECT_THAT(result, GivesNear({2, 2}, expected));
    const Tensor x = Make({2, 2}, inputs);
    EXPECT_TRUE(in_place(x, b).value().IsSameAs(x));
    EXPECT_THAT(x, GivesNear({2, 2}, expected));
  }
}

TEST_P(ArithmeticTest, DivisionsRoundDownOrTowardZero) {
  for (const DType dtype : {DType::kInt32, DType::kFloat32}) {
    const Tensor a = Make({2}, {-7, 7}, dtype);
    const Tensor b = Make({2}, {2, -2}, dtype);
    EXPECT_THAT(Div(a, b), Gives({2}, {-3.5, -3.5}));
    EXPECT_THAT(Div(a, b, "trunc"), Gives({2}, {-3, -3}, dtype));
    EXPECT_THAT(Div(a, b, "floor"), Gives({2}, {-4, -4}, dtype));
    EXPECT_THAT(FloorDivide(a, b), Gives({2}, {-4, -4}, dtype));
    EXPECT_THAT(Remainder(a, b), Gives({2}, {1, -1}, dtype));
    EXPECT_THAT(Fmod(a, b), Gives({2}, {-1, 1}, dtype));
    EXPECT_THAT(RemainderInPlace(Clone(a).value(), b), Gives({2}, {1, -1}, dtype));
    EXPECT_THAT(FmodInPlace(a, b), Gives({2}, {-1, 1}, dtype));
  }
}

TEST_P(ArithmeticTest, TensorsWithDimensionsPromoteEachOther) {
  const Tensor x = Make({1}, {200}, DType::kUInt8);
  EXPECT_THAT(Add(x, Make({1}, {100}, DType::kInt8)), Gives({1}, {300}, DType::kInt16));
  EXPECT_THAT(Add(x, Make({1}, {1}, DType::kFloat16)), Gives({1}, {201}, DType::kFloat16));
}

TEST_P(ArithmeticTest, NumbersAndZeroDimensionalTensorsPromoteOnlyToAHigherCategory) {
  const Tensor x = Make({1}, {3}, DType::kInt8);
  EXPECT_THAT(Sub(10, x), Gives({1}, {7}, DType::kInt8));
  EXPECT_THAT(Mul(x, Make({}, {2}, DType::kInt64)), Gives({1}, {6}, DType::kInt8));
  EXPECT_THAT(Mul(x, 0.5), Gives({1}, {1.5}));
  EXPECT_THAT(Mul(x, Make({}, {2}, DType::kFloat64)), Gives({1}, {6}, DType::kFloat64));
  EXPECT_THAT(Mul(x, Complex<double>{0, 1}), Gives({1}, {0, 3}, DType::kComplex64));
}

TEST_P(ArithmeticTest, AlphaScalesTheSecondOperand) {
  const Tensor x = Make({2}, {1, 2});
  EXPECT_THAT(Add(x, x, 3), Gives({2}, {4, 8}));
  EXPECT_THAT(Sub(x, 4, 0.5), Gives({2}, {-1, 0}));
  EXPECT_THAT(Sub(Make({1}, {9}, DType::kUInt8), 2, 3), Gives({1}, {3}, DType::kUInt8));
}

TEST_P(ArithmeticTest, AnAlphaOfAHigherCategoryIsRefusedByItsCategory) {
  const Tensor x = Make({1}, {1}, DType::kInt64);
  const Raises error = Raises(ErrorKind::kRuntime,
                              "alpha must be an integer for a result of int64, but got the float 1")
                           .Blaming({"alpha"});
  EXPECT_THAT(Add(x, 1, 1.0), error.From({"CheckFactor", "AddScaled", "Add"}));
  EXPECT_THAT(Sub(x, 1, 1.0), error.From({"CheckFactor", "Sub"}));
  EXPECT_THAT(Add(x, 0.5, Complex<double>{1, 0}),
              Raises(ErrorKind::kRuntime,
                     "a real number for a result of float32, but got the complex number (1+0j)")
                  .From({"CheckFactor", "AddScaled", "Add"})
                  .Blaming({"alpha"}));
}

TEST_P(ArithmeticTest, BoolsAddButDoNotSubtract) {
  const Tensor mask = Make({2}, {0, 1}, DType::kBool);
  const Raises error =
      Raises(ErrorKind::kNotImplemented, "bools cannot be subtracted").From({"Sub"});
  EXPECT_THAT(Add(mask, mask), Gives({2}, {0, 1}, DType::kBool));
  EXPECT_THAT(Sub(mask, 1), error.Blaming({"input"}));
  EXPECT_THAT(Sub(Iota({2}), true), error.Blaming({"other"}));
}

TEST_P(ArithmeticTest, DivRejectsAnUnknownRoundingMode) {
  EXPECT_THAT(Div(Iota({2}), 2, "ceil"),
              Raises(ErrorKind::kRuntime, "must be None, 'trunc' or 'floor', but got 'ceil'")
                  .From({"Div"})
                  .Blaming({"rounding_mode"}));
}

TEST_P(ArithmeticTest, OnlyIntegerDivisionByZeroIsAnError) {
  const Tensor x = Make({2}, {4, 6}, DType::kInt64);
  const Raises error =
      Raises(ErrorKind::kDivisionByZero, "integer division by zero").Blaming({"other"});
  EXPECT_THAT(Div(x, 0), Gives({2}, {INFINITY, INFINITY}));
  EXPECT_THAT(Remainder(x, 0.0), Gives({2}, {NAN, NAN}));
  EXPECT_THAT(FloorDivide(x, 0), error.From({"Divide", "FloorDivide"}));
  EXPECT_THAT(Remainder(x, 0), error.From({"Divide", "Remainder"}));
  EXPECT_THAT(Div(x, 0, "trunc"), error.From({"Divide", "Div"}));
  // On a GPU, a kernel finds the zero.
  EXPECT_THAT(FmodInPlace(x, Make({2}, {3, 0}, DType::kInt64)),
              device().is_cuda() ? error.From({"operator()", "Divide", "Fmod"})
                                 : error.From({"Divide", "Fmod"}));
  EXPECT_THAT(x, Gives({2}, {4, 6}, DType::kInt64));
}

TEST_P(ArithmeticTest, RoundingDivisionsRefuseComplexNumbers) {
  EXPECT_THAT(FloorDivide(Iota({1}), Complex<double>{1, 1}),
              Raises(ErrorKind::kNotImplemented, "not defined for complex64")
                  .From({"FindLoop", "Map", "Divide", "FloorDivide"})
                  .Blaming({"other"}));
}

TEST_P(ArithmeticTest, PowIsRightForTheExponentsThatHaveShortcuts) {
  for (const double power : {2.0, 1.0, -1.0, 3.0, 0.5, -0.5, 0.0, 1.5}) {
    EXPECT_THAT(Pow(Make({2}, {4, 0.25}), power),
                GivesNear({2}, {std::pow(4, power), std::pow(0.25, power)}))
        << power;
  }
}

TEST_P(ArithmeticTest, IntegersTakeANegativePowerOnlyFromATensor) {
  const Tensor x = Make({2}, {2, -1}, DType::kInt32);
  EXPECT_THAT(Pow(x, 0), Gives({2}, {1, 1}, DType::kInt32));
  EXPECT_THAT(Pow(x, Make({1}, {-1}, DType::kInt32)), Gives({2}, {0, -1}, DType::kInt32));
  EXPECT_THAT(Pow(x, -1),
              Raises(ErrorKind::kRuntime, "negative integer powers are not allowed, but got -1")
                  .From({"Pow"})
                  .Blaming({"exponent"}));
}

TEST_P(ArithmeticTest, ShapesMustBroadcast) {
  EXPECT_THAT(Add(Iota({2, 1}), Iota({3})), Gives({2, 3}, {0, 1, 2, 1, 2, 3}));
  EXPECT_THAT(Add(Iota({2}), Iota({3})),
              Raises(ErrorKind::kRuntime, "a (2) must match the size of tensor b (3)")
                  .From({"BroadcastShapes", "NewOutput", "Map", "Add"})
                  .Blaming({"input", "other"}));
}

TEST_P(ArithmeticTest, WritingInPlaceCannotGrowTheInput) {
  EXPECT_THAT(
      MulInPlace(Iota({1}), Iota({3})),
      Raises(ErrorKind::kRuntime, "shape [3] cannot be broadcast to the shape that is written, [1]")
          .From({"CheckBroadcastsTo", "CheckedTarget", "Map", "Mul"})
          .Blaming({"other"}));
}

TEST_P(ArithmeticTest, WritingInPlaceMayNarrowButNotLowerTheCategory) {
  EXPECT_THAT(AddInPlace(Iota({1}), Make({1}, {2}, DType::kFloat64)), Gives({1}, {2}));
  EXPECT_THAT(AddInPlace(Make({1}, {1}, DType::kInt64), 0.5),
              Raises(ErrorKind::kRuntime, "float32 can't be cast to the desired output type int64")
                  .From({"CheckedTarget", "Map", "Add"})
                  .Blaming({"input"}));
}

TEST_P(ArithmeticTest, WritingInPlaceReadsAnOverlappingOperandFirst) {
  const Tensor x = Iota({2, 2});
  EXPECT_THAT(AddInPlace(x, Transpose(x, 0, 1).value()), Gives({2, 2}, {0, 3, 3, 6}));
}

TEST_P(ArithmeticTest, OnlyAZeroDimensionalCpuTensorMixesWithAnotherDevice) {
  const Tensor x = Iota({2});
  const Tensor on_cpu = MakeTensor({}, {5}, DType::kFloat32, Device::Cpu());
  EXPECT_THAT(Add(x, on_cpu), Gives({2}, {5, 6}));
  if (device().is_cuda()) {
    const Raises error =
        Raises(ErrorKind::kRuntime, "on the same device").Blaming({"input", "other"});
    EXPECT_THAT(Add(x, ToCpu(x).value()), error.From({"CommonDevice", "Map", "Add"}));
    EXPECT_THAT(AddInPlace(on_cpu, Make({}, {1})), error.From({"CheckedTarget", "Map", "Add"}));
  }
}

}  // namespace
}  // namespace oneflow::functional
