#include <cmath>

#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(BitwiseTest);

struct BitwiseCase {
  Maybe<Tensor> (*op)(const Operand&, const Operand&);
  Maybe<Tensor> (*in_place)(const Tensor&, const Operand&);
  Values expected;
};

TEST_P(BitwiseTest, BitwiseOpsCombineBitsInANewTensorAndInPlace) {
  const BitwiseCase cases[] = {
      {BitwiseAnd, BitwiseAndInPlace, {6 & 3, -8 & 1}},
      {BitwiseOr, BitwiseOrInPlace, {6 | 3, -8 | 1}},
      {BitwiseXor, BitwiseXorInPlace, {6 ^ 3, -8 ^ 1}},
      {ShiftLeft, ShiftLeftInPlace, {48, -16}},
      {ShiftRight, ShiftRightInPlace, {0, -4}},
  };
  const Tensor other = Make({2}, {3, 1}, DType::kInt32);
  for (const auto& [op, in_place, expected] : cases) {
    const Tensor x = Make({2}, {6, -8}, DType::kInt8);
    EXPECT_THAT(op(x, other), Gives({2}, expected, DType::kInt32));
    EXPECT_TRUE(in_place(x, other).value().IsSameAs(x));
    EXPECT_THAT(x, Gives({2}, expected, DType::kInt8));
  }
}

TEST_P(BitwiseTest, LogicalOpsTakeEveryNonzeroAsTrueInANewTensorAndInPlace) {
  const BitwiseCase cases[] = {
      {LogicalAnd, LogicalAndInPlace, {0, 0, 0, 1}},
      {LogicalOr, LogicalOrInPlace, {0, 1, 1, 1}},
      {LogicalXor, LogicalXorInPlace, {0, 1, 1, 0}},
  };
  const Tensor other = Make({2}, {0, 256}, DType::kInt32);
  for (const auto& [op, in_place, expected] : cases) {
    const Tensor x = Make({2, 2}, {0, 0, 0.5, NAN});
    EXPECT_THAT(op(x, other), Gives({2, 2}, expected, DType::kBool));
    EXPECT_TRUE(in_place(x, other).value().IsSameAs(x));
    EXPECT_THAT(x, Gives({2, 2}, expected));
  }
}

TEST_P(BitwiseTest, BitwiseNotFlipsEveryBit) {
  const Tensor x = Make({2}, {0, 5}, DType::kInt8);
  EXPECT_THAT(BitwiseNot(x), Gives({2}, {-1, -6}, DType::kInt8));
  EXPECT_TRUE(BitwiseNotInPlace(x).value().IsSameAs(x));
  EXPECT_THAT(x, Gives({2}, {-1, -6}, DType::kInt8));
}

TEST_P(BitwiseTest, LogicalNotFindsZeros) {
  const Tensor x = Make({2}, {0, 0.5});
  EXPECT_THAT(LogicalNot(x), Gives({2}, {1, 0}, DType::kBool));
  EXPECT_TRUE(LogicalNotInPlace(x).value().IsSameAs(x));
  EXPECT_THAT(x, Gives({2}, {1, 0}));
}

TEST_P(BitwiseTest, BoolsStayBools) {
  const Tensor mask = Make({2}, {0, 1}, DType::kBool);
  EXPECT_THAT(BitwiseNot(mask), Gives({2}, {1, 0}, DType::kBool));
  EXPECT_THAT(BitwiseXor(mask, true), Gives({2}, {1, 0}, DType::kBool));
}

TEST_P(BitwiseTest, ACountOutsideTheWidthShiftsEveryBitOut) {
  const Tensor counts = Make({4}, {-1, 0, 7, 8}, DType::kInt8);
  EXPECT_THAT(ShiftLeft(1, counts), Gives({4}, {0, 1, -128, 0}, DType::kInt8));
  EXPECT_THAT(ShiftRight(-128, counts), Gives({4}, {-1, -128, -1, -1}, DType::kInt8));
}

TEST_P(BitwiseTest, BitwiseOpsRefuseFloats) {
  const Tensor x = Make({1}, {1}, DType::kInt32);
  const Raises error(ErrorKind::kNotImplemented, "not defined for float32");
  EXPECT_THAT(BitwiseAnd(Iota({1}), x),
              error.From({"FindLoop", "Map", "BitwiseAnd"}).Blaming({"input"}));
  EXPECT_THAT(ShiftLeft(x, 1.0), error.From({"FindLoop", "Map", "ShiftLeft"}).Blaming({"other"}));
  EXPECT_THAT(BitwiseNot(Iota({1})),
              error.From({"FindLoop", "Map", "BitwiseNot"}).Blaming({"input"}));
}

TEST_P(BitwiseTest, ShapesMustBroadcast) {
  EXPECT_THAT(LogicalOr(Iota({2}), Iota({3})),
              Raises(ErrorKind::kRuntime, "a (2) must match the size of tensor b (3)")
                  .From({"BroadcastShapes", "NewOutput", "Map", "LogicalOr"})
                  .Blaming({"input", "other"}));
}

}  // namespace
}  // namespace oneflow::functional
