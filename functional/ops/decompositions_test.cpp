#include <cmath>

#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(DecompositionsTest);

TEST_P(DecompositionsTest, ASymmetricMatrixHasOneSpectrum) {
  const Tensor a = Make({2, 2}, {2, 1, 1, 2});
  EXPECT_THAT(Svd(a).value()[1], GivesNear({2}, {3, 1}));
  EXPECT_THAT(OlderSvd(a).value()[1], GivesNear({2}, {3, 1}));
  EXPECT_THAT(SingularValues(a), GivesNear({2}, {3, 1}));
  EXPECT_THAT(Eigh(a).value()[0], GivesNear({2}, {1, 3}));
  EXPECT_THAT(HermitianEigenvalues(a), GivesNear({2}, {1, 3}));
}

TEST_P(DecompositionsTest, ARotationHasImaginaryEigenvalues) {
  const Tensor a = Make({2, 2}, {0, -1, 1, 0});
  EXPECT_THAT(Eig(a).value()[0], GivesNear({2}, {0, 1, 0, -1}, DType::kComplex64));
  EXPECT_THAT(Eigenvalues(a), GivesNear({2}, {0, 1, 0, -1}, DType::kComplex64));
}

TEST_P(DecompositionsTest, QrFactorsMultiplyToTheMatrix) {
  const auto [q, r] = Qr(Make({2, 1}, {3, 4})).value();
  EXPECT_THAT(MatMul(q, r), GivesNear({2, 1}, {3, 4}));
  EXPECT_THAT(Abs(QrFactors(Make({2, 1}, {3, 4}), true).value()[1]), GivesNear({2, 1}, {5, 0}));
}

TEST_P(DecompositionsTest, CholeskyNamesTheMatrixThatIsNotDefinite) {
  EXPECT_THAT(Cholesky(Make({2, 2}, {4, NAN, 2, 2})), GivesNear({2, 2}, {2, 0, 1, 1}));
  EXPECT_THAT(Cholesky(Make({2, 1, 1}, {4, -1})),
              Raises(ErrorKind::kLinAlg, "batch index [1] of A is not positive"));
}

}  // namespace
}  // namespace oneflow::functional
