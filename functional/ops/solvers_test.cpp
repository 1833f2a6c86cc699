#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(SolversTest);

TEST_P(SolversTest, EveryInverseIsTheSame) {
  const Tensor a = Make({2, 2}, {2, 0, 1, 1});
  const auto inverse = GivesNear({2, 2}, {0.5, 0, -0.5, 1});
  const Tensor eye = Make({2, 2}, {1, 0, 0, 1});
  EXPECT_THAT(Inv(a), inverse);
  EXPECT_THAT(Inverse(a), inverse);
  EXPECT_THAT(PInv(a), inverse);
  EXPECT_THAT(PInvWithCutoff(a, 1e-3), inverse);
  EXPECT_THAT(PInverse(a), inverse);
  EXPECT_THAT(Solve(a, eye), inverse);
  EXPECT_THAT(SolveMatrices(a, eye).value()[0], inverse);
  EXPECT_THAT(SolveTriangular(a, eye, false), inverse);
  EXPECT_THAT(LstSq(a, eye).value()[0], inverse);
  EXPECT_THAT(LeastSquares(a, eye).value()[0], inverse);
  EXPECT_THAT(MatrixPower(a, -1), inverse);
  EXPECT_THAT(MatrixPowerOf(a, -1), inverse);
}

TEST_P(SolversTest, ACholeskyFactorStandsForItsMatrix) {
  EXPECT_THAT(CholeskySolve(Make({1, 1}, {8}), Make({1, 1}, {2})), Gives({1, 1}, {2}));
  EXPECT_THAT(CholeskyInverse(Make({1, 1}, {2})), Gives({1, 1}, {0.25}));
}

TEST_P(SolversTest, ASingularMatrixHasARankButNoInverse) {
  const Tensor a = Make({2, 2}, {1, 2, 2, 4});
  EXPECT_THAT(MatrixRank(a), Gives({}, {1}, DType::kInt64));
  EXPECT_THAT(MatrixRankWithCutoff(a, 6), Gives({}, {0}, DType::kInt64));
  EXPECT_THAT(Inv(a), Raises(ErrorKind::kLinAlg, "singular").Blaming({"A"}));
}

}  // namespace
}  // namespace oneflow::functional
