#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(MatMulTest);

TEST_P(MatMulTest, MultipliesMatricesInTheirDType) {
  for (const DType dtype : {DType::kInt32, DType::kFloat16, DType::kFloat32, DType::kFloat64}) {
    const Tensor a = Make({2, 3}, {1, 2, 3, 4, 5, 6}, dtype);
    const Tensor b = Make({3, 2}, {1, 0, 2, 1, 0, -1}, dtype);
    for (const auto op : {MatMul, Mm}) EXPECT_THAT(op(a, b), Gives({2, 2}, {5, -1, 14, -1}, dtype));
  }
}

TEST_P(MatMulTest, AVectorIsARowOnTheLeftAndAColumnOnTheRight) {
  const Tensor v = Make({2}, {1, 2});
  EXPECT_THAT(MatMul(v, Iota({2, 2})), Gives({2}, {4, 7}));
  EXPECT_THAT(MatMul(Iota({2, 2}), v), Gives({2}, {2, 8}));
  EXPECT_THAT(MatMul(v, v), Gives({}, {5}));
}

TEST_P(MatMulTest, BatchesBroadcast) {
  EXPECT_THAT(MatMul(Iota({2, 1, 2}), Iota({2, 2})), Gives({2, 1, 2}, {2, 3, 6, 11}));
  EXPECT_THAT(MatMul(Iota({2, 1, 1, 2}), Iota({2, 2, 1})), Gives({2, 2, 1, 1}, {1, 3, 3, 13}));
  EXPECT_THAT(MatMul(Iota({2, 1, 2}), Iota({3, 2, 1})),
              Raises(ErrorKind::kRuntime, "the batches do not broadcast")
                  .From({"BroadcastShapes", "MultiplyLocal", "MatMul"})
                  .Blaming({"input", "other"}));
}

TEST_P(MatMulTest, AnEmptyInnerDimensionGivesZeros) {
  EXPECT_THAT(MatMul(Iota({2, 0}), Iota({0, 1})), Gives({2, 1}, {0, 0}));
}

TEST_P(MatMulTest, DotConjugatesNeitherVector) {
  const Tensor z = Make({2}, {1, 2, 0, 1}, DType::kComplex64);
  EXPECT_THAT(Dot(z, z), Gives({}, {-4, 4}, DType::kComplex64));
}

TEST_P(MatMulTest, BmmPairsBatchesOfOneSize) {
  EXPECT_THAT(Bmm(Iota({2, 1, 2}), Iota({2, 2, 1})), Gives({2, 1, 1}, {1, 13}));
  EXPECT_THAT(Bmm(Iota({2, 1, 2}), Iota({1, 2, 1})),
              Raises(ErrorKind::kRuntime, "the batches must be of one size, but got 2 and 1")
                  .From({"Bmm"})
                  .Blaming({"input", "mat2"}));
}

TEST_P(MatMulTest, MmBmmAndDotBlameTheTensorOfAnotherRank) {
  EXPECT_THAT(Mm(Iota({2}), Iota({2, 2})),
              Raises(ErrorKind::kRuntime, "must be 2-D, but got shapes [2] and [2, 2]")
                  .From({"MultiplyWithRank", "Mm"})
                  .Blaming({"input"}));
  EXPECT_THAT(Bmm(Iota({1, 2, 2}), Iota({2, 2})), Raises(ErrorKind::kRuntime, "must be 3-D")
                                                      .From({"MultiplyWithRank", "Bmm"})
                                                      .Blaming({"mat2"}));
  EXPECT_THAT(Dot(Iota({2}), Iota({2, 2})), Raises(ErrorKind::kRuntime, "must be 1-D")
                                                .From({"MultiplyWithRank", "Dot"})
                                                .Blaming({"tensor"}));
}

TEST_P(MatMulTest, RefusesAZeroDimensionalTensor) {
  const Raises error =
      Raises(ErrorKind::kRuntime, "must be at least 1-D").From({"MultiplyLocal", "MatMul"});
  EXPECT_THAT(MatMul(Iota({}), Iota({1})), error.Blaming({"input"}));
  EXPECT_THAT(MatMul(Iota({1}), Iota({})), error.Blaming({"other"}));
}

TEST_P(MatMulTest, InnerSizesMustMatch) {
  EXPECT_THAT(MatMul(Iota({2, 3}), Iota({4, 2})),
              Raises(ErrorKind::kRuntime, "the first has 3 columns, and the second 4 rows")
                  .From({"MultiplyLocal", "MatMul"})
                  .Blaming({"input", "other"}));
}

TEST_P(MatMulTest, DoesNotPromote) {
  const Tensor doubles = Make({1}, {1}, DType::kFloat64);
  const Raises error(ErrorKind::kRuntime, "must have the input's dtype, float32, but got float64");
  EXPECT_THAT(MatMul(Iota({1}), doubles),
              error.From({"CheckSameDType", "MultiplyLocal", "MatMul"}).Blaming({"other"}));
  EXPECT_THAT(Dot(Iota({1}), doubles),
              error.From({"CheckSameDType", "MultiplyLocal", "MatMul", "Dot"}).Blaming({"tensor"}));
}

TEST_P(MatMulTest, RefusesBools) {
  const Tensor mask = Make({1}, {1}, DType::kBool);
  EXPECT_THAT(MatMul(mask, mask), Raises(ErrorKind::kNotImplemented, "not defined for bool")
                                      .From({"MultiplyLocal", "MatMul"})
                                      .Blaming({"input", "other"}));
}

TEST_P(MatMulTest, NeedsOneDevice) {
  if (device().is_cuda()) {
    EXPECT_THAT(MatMul(Iota({2}), oneflow::Iota({2})),
                Raises(ErrorKind::kRuntime, "same device, but the second tensor is on cpu")
                    .From({"CheckSameDevice", "MultiplyLocal", "MatMul"})
                    .Blaming({"other"}));
  }
}

}  // namespace
}  // namespace oneflow::functional
