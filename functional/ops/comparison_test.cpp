#include <cmath>

#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(ComparisonTest);

TEST_P(ComparisonTest, EachOpFollowsItsDefinitionInANewTensorAndInPlace) {
  const struct {
    Maybe<Tensor> (*op)(const Operand&, const Operand&);
    Maybe<Tensor> (*in_place)(const Tensor&, const Operand&);
    Values expected;
  } cases[] = {
      {Equal, EqualInPlace, {0, 1, 0, 0}},     {NotEqual, NotEqualInPlace, {1, 0, 1, 1}},
      {Less, LessInPlace, {1, 0, 0, 0}},       {LessEqual, LessEqualInPlace, {1, 1, 0, 0}},
      {Greater, GreaterInPlace, {0, 0, 1, 0}}, {GreaterEqual, GreaterEqualInPlace, {0, 1, 1, 0}},
  };
  const Tensor two = Make({1}, {2}, DType::kInt64);
  for (const auto& [op, in_place, expected] : cases) {
    const Tensor x = Make({4}, {1.5, 2, 2.5, NAN});
    EXPECT_THAT(op(x, two), Gives({4}, expected, DType::kBool));
    EXPECT_TRUE(in_place(x, 2).value().IsSameAs(x));
    EXPECT_THAT(x, Gives({4}, expected));
  }
}

TEST_P(ComparisonTest, ANumberOutsideTheDTypeKeepsItsValue) {
  const Tensor x = Make({2}, {44, 255}, DType::kUInt8);
  EXPECT_THAT(Less(x, 300), Gives({2}, {1, 1}, DType::kBool));
  EXPECT_THAT(Equal(x, Make({}, {300}, DType::kInt64)), Gives({2}, {0, 0}, DType::kBool));
  EXPECT_THAT(Greater(x, -1), Gives({2}, {1, 1}, DType::kBool));
}

TEST_P(ComparisonTest, AHalfIsComparedWithTheNearestHalf) {
  const Tensor x = Make({2}, {0.1, INFINITY}, DType::kFloat16);
  EXPECT_THAT(Equal(x, 0.1), Gives({2}, {1, 0}, DType::kBool));
  EXPECT_THAT(Equal(x, 1e6), Gives({2}, {0, 0}, DType::kBool));
}

TEST_P(ComparisonTest, ComplexNumbersHaveEqualityButNoOrder) {
  const Tensor z = Make({2}, {1, 0, 1, 2}, DType::kComplex64);
  EXPECT_THAT(Equal(z, 1), Gives({2}, {1, 0}, DType::kBool));
  EXPECT_THAT(Greater(1, z), Raises(ErrorKind::kNotImplemented, "not defined for complex64")
                                 .From({"FindLoop", "Map", "Greater"})
                                 .Blaming({"other"}));
}

TEST_P(ComparisonTest, ShapesMustBroadcast) {
  EXPECT_THAT(Less(Iota({2}), Iota({3})),
              Raises(ErrorKind::kRuntime, "a (2) must match the size of tensor b (3)")
                  .From({"BroadcastShapes", "NewOutput", "Map", "Less"})
                  .Blaming({"input", "other"}));
}

TEST_P(ComparisonTest, ClassifiesRealAndComplexNumbers) {
  for (const Tensor& x : {Make({3}, {1, NAN, -INFINITY}),
                          Make({3}, {1, 1, 0, NAN, 0, INFINITY}, DType::kComplex64)}) {
    EXPECT_THAT(IsFinite(x), Gives({3}, {1, 0, 0}, DType::kBool));
    EXPECT_THAT(IsNan(x), Gives({3}, {0, 1, 0}, DType::kBool));
    EXPECT_THAT(IsInf(x), Gives({3}, {0, 0, 1}, DType::kBool));
  }
}

TEST_P(ComparisonTest, IntegersAreAlwaysFinite) {
  const Tensor x = Make({1}, {7}, DType::kInt32);
  EXPECT_THAT(IsFinite(x), Gives({1}, {1}, DType::kBool));
  EXPECT_THAT(IsNan(x), Gives({1}, {0}, DType::kBool));
  EXPECT_THAT(IsInf(x), Gives({1}, {0}, DType::kBool));
}

TEST_P(ComparisonTest, IsCloseAllowsAtolPlusRtolTimesTheSecondOperand) {
  for (const DType dtype : {DType::kUInt8, DType::kFloat32}) {
    EXPECT_THAT(IsClose(Make({4}, {4, 5, 11, 12}, dtype), 8, 0.25, 1),
                Gives({4}, {0, 1, 1, 0}, DType::kBool));
  }
}

TEST_P(ComparisonTest, ANanIsCloseToANanOnlyOnRequest) {
  const Tensor a = Make({3}, {NAN, INFINITY, 1});
  const Tensor b = Make({3}, {NAN, INFINITY, INFINITY});
  EXPECT_THAT(IsClose(a, b), Gives({3}, {0, 1, 0}, DType::kBool));
  EXPECT_THAT(IsClose(a, b, 1, 1, true), Gives({3}, {1, 1, 0}, DType::kBool));
}

TEST_P(ComparisonTest, TolerancesMustBeAtLeastZero) {
  const Tensor x = Iota({1});
  const Raises error(ErrorKind::kRuntime, "rtol and atol must be at least 0, but got");
  EXPECT_THAT(IsClose(x, x, 0, 0), Gives({1}, {1}, DType::kBool));
  for (const double bad : {-1e-300, std::nan("")}) {
    EXPECT_THAT(IsClose(x, x, bad, 0), error.From({"IsClose"}).Blaming({"rtol"}));
    EXPECT_THAT(AllClose(x, x, 0, bad), error.From({"IsClose", "AllClose"}).Blaming({"atol"}));
  }
}

TEST_P(ComparisonTest, AllCloseNeedsEveryElementToBeClose) {
  EXPECT_TRUE(AllClose(Make({2}, {1, 1.000001}), 1).value());
  EXPECT_FALSE(AllClose(Make({2}, {1, 1.001}), 1).value());
}

TEST_P(ComparisonTest, AllEqualComparesShapesAndValuesButNotDTypes) {
  const Tensor x = Iota({2});
  EXPECT_TRUE(AllEqual(x, Make({2}, {0, 1}, DType::kInt64)).value());
  EXPECT_FALSE(AllEqual(x, Make({2}, {0, 2})).value());
  EXPECT_FALSE(AllEqual(x, Iota({1, 2})).value());
}

TEST_P(ComparisonTest, AllEqualNeedsOneDevice) {
  if (device().is_cuda()) {
    EXPECT_THAT(AllEqual(Iota({2}), oneflow::Iota({2})),
                Raises(ErrorKind::kRuntime, "same device, but other is on cpu")
                    .From({"CheckSameDevice", "AllEqual"})
                    .Blaming({"other"}));
  }
}

}  // namespace
}  // namespace oneflow::functional
