#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(MatrixNormsTest);

TEST_P(MatrixNormsTest, EachOrderOfADiagonalMatrix) {
  const Tensor a = Make({2, 2}, {3, 0, 0, -4});
  EXPECT_THAT(NamedMatrixNorm(a), GivesNear({}, {5}));
  EXPECT_THAT(NamedVectorOrMatrixNorm(a, "nuc"), GivesNear({}, {7}));
  EXPECT_THAT(MatrixNorm(a, -1), GivesNear({}, {3}));
  EXPECT_THAT(VectorOrMatrixNorm(a, 2), GivesNear({}, {4}));
  EXPECT_THAT(Cond(a, -2), GivesNear({}, {0.75}));
  EXPECT_THAT(NamedCond(a, "fro"), GivesNear({}, {25.0 / 12}));
  EXPECT_THAT(MatrixNorm(a, 3), Raises(ErrorKind::kRuntime, "got 3"));
}

}  // namespace
}  // namespace oneflow::functional
