#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(ProductsTest);

TEST_P(ProductsTest, ProductsOfVectors) {
  EXPECT_THAT(Outer(Iota({2}), Make({2}, {3, 4})), Gives({2, 2}, {0, 0, 3, 4}));
  EXPECT_THAT(Kron(Iota({2}), Make({2}, {3, 4})), Gives({4}, {0, 0, 3, 4}));
  EXPECT_THAT(Inner(Iota({2, 2}), Iota({1, 2})), Gives({2, 1}, {1, 3}));
  EXPECT_THAT(Mv(Iota({2, 2}), Iota({2})), Gives({2}, {1, 3}));
  const Tensor z = Make({1}, {3, 4}, DType::kComplex64);
  EXPECT_THAT(VDot(z, z), Gives({}, {25, 0}, DType::kComplex64));
}

TEST_P(ProductsTest, AProductIsScaledAndAdded) {
  EXPECT_THAT(AddMm(Make({1, 1}, {10}), Iota({1, 3}), Iota({3, 1}), 2, 3), Gives({1, 1}, {35}));
  EXPECT_THAT(AddMmInPlace(Make({1, 1}, {10}), Iota({1, 3}), Iota({3, 1}), 2, 3),
              Gives({1, 1}, {35}));
  EXPECT_THAT(AddMv(Make({1}, {NAN}), Iota({1, 3}), Iota({3}), 0), Gives({1}, {5}));
  EXPECT_THAT(AddMvInPlace(Make({1}, {NAN}), Iota({1, 3}), Iota({3}), 0), Gives({1}, {5}));
  EXPECT_THAT(BAddBmm(Make({1, 1, 1}, {10}), Iota({1, 1, 3}), Iota({1, 3, 1})),
              Gives({1, 1, 1}, {15}));
  EXPECT_THAT(BAddBmmInPlace(Make({1, 1, 1}, {10}), Iota({1, 1, 3}), Iota({1, 3, 1})),
              Gives({1, 1, 1}, {15}));
}

TEST_P(ProductsTest, EinsumTakesDiagonalsAndSums) {
  EXPECT_THAT(Einsum("ii", {Iota({2, 2})}), Gives({}, {3}));
  EXPECT_THAT(Einsum("ij,kj->ki", {Iota({2, 2}), Iota({1, 2})}), Gives({1, 2}, {1, 3}));
}

TEST_P(ProductsTest, EinsumDoesNotBuildAHugeProduct) {
  // From left to right, the first product would have 2^40 elements.
  const Tensor ones = Expand(Make({}, {1}, DType::kFloat64), {1 << 20}).value();
  EXPECT_THAT(Einsum("i,j,i,j", {ones, ones, ones, ones}), Gives({}, {0x1p40}, DType::kFloat64));
}

TEST_P(ProductsTest, AddBmmSumsOverTheBatch) {
  EXPECT_THAT(AddBmm(Make({}, {1}), Iota({2, 1, 2}), Iota({2, 2, 1})), Gives({1, 1}, {15}));
  EXPECT_THAT(AddBmmInPlace(Make({1, 1}, {1}), Iota({2, 1, 2}), Iota({2, 2, 1}), 2),
              Gives({1, 1}, {16}));
}

TEST_P(ProductsTest, AddRAddsAnOuterProduct) {
  EXPECT_THAT(AddR(Make({}, {1}), Iota({2}), Iota({2})), Gives({2, 2}, {1, 1, 1, 2}));
  EXPECT_THAT(AddRInPlace(Make({}, {1}), Iota({2}), Iota({2})),
              Raises(ErrorKind::kRuntime, "the result's shape"));
}

TEST_P(ProductsTest, TensorDotPairsDimensionsInOrder) {
  EXPECT_THAT(TensorDot(Iota({2, 2}), Iota({2, 2}), {0, 1}, {1, 0}), Gives({}, {13}));
}

TEST_P(ProductsTest, CrossIsRightHanded) {
  EXPECT_THAT(Cross(Make({3}, {1, 0, 0}), Make({3}, {0, 1, 0})), Gives({3}, {0, 0, 1}));
  EXPECT_THAT(VectorCross(Iota({2}), Iota({2})), Raises(ErrorKind::kRuntime, "size 3"));
}

TEST_P(ProductsTest, VecDotBroadcasts) {
  EXPECT_THAT(VecDot(Iota({2, 2}), Make({2}, {1, 2})), Gives({2}, {2, 8}));
}

}  // namespace
}  // namespace oneflow::functional
