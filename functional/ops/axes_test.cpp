#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(AxesTest);

TEST_P(AxesTest, MatricesAreTransposedAndConjugated) {
  const Tensor z = Make({1, 2}, {1, 2, 3, 4}, DType::kComplex64);
  EXPECT_THAT(TransposeMatrices(z), Gives({2, 1}, {1, 2, 3, 4}, DType::kComplex64));
  for (const auto op : {AdjointMatrices, AdjointMatrix, Adjoint})
    EXPECT_THAT(op(z), Gives({2, 1}, {1, -2, 3, -4}, DType::kComplex64));
}

TEST_P(AxesTest, RavelFollowsTheLogicalOrder) {
  EXPECT_THAT(Ravel(SwapAxes(Iota({2, 2}), 0, -1).value()), Gives({4}, {0, 2, 1, 3}));
}

TEST_P(AxesTest, UnflattenInfersASize) {
  EXPECT_THAT(Unflatten(Iota({1, 4}), -1, {-1, 2}), Gives({1, 2, 2}, {0, 1, 2, 3}));
}

TEST_P(AxesTest, AtLeastAddsDimensionsOfSizeOne) {
  EXPECT_THAT(AtLeast1d(Iota({})), Gives({1}, {0}));
  EXPECT_THAT(AtLeast2d(Iota({2})), Gives({1, 2}, {0, 1}));
  EXPECT_THAT(AtLeast3d(Iota({2})), Gives({1, 2, 1}, {0, 1}));
  EXPECT_THAT(EachAtLeast1d({Iota({})}).value()[0], Gives({1}, {0}));
  EXPECT_THAT(EachAtLeast2d({Iota({})}).value()[0], Gives({1, 1}, {0}));
  EXPECT_THAT(EachAtLeast3d({Iota({})}).value()[0], Gives({1, 1, 1}, {0}));
}

TEST_P(AxesTest, TensorsAreExpandedToOneShape) {
  EXPECT_THAT(BroadcastTensors({Iota({2}), Iota({2, 1})}).value()[1], Gives({2, 2}, {0, 0, 1, 1}));
  EXPECT_THAT(MeshGrid({Iota({2}), Iota({1})}).value()[0], Gives({2, 1}, {0, 1}));
  EXPECT_THAT(MeshGrid({Iota({2}), Iota({1})}, "xy").value()[0], Gives({1, 2}, {0, 1}));
}

TEST_P(AxesTest, SplitsCutTheirDimension) {
  EXPECT_THAT(DSplitInto(Iota({1, 1, 4}), 2).value()[1], Gives({1, 1, 2}, {2, 3}));
  EXPECT_THAT(DSplitAt(Iota({1, 1, 4}), {3}).value()[1], Gives({1, 1, 1}, {3}));
  EXPECT_THAT(SplitWithSizes(Iota({3}), {1, 2}).value()[1], Gives({2}, {1, 2}));
}

TEST_P(AxesTest, UnfoldDropsAPartialWindow) {
  EXPECT_THAT(Unfold(Iota({6}), 0, 3, 2), Gives({2, 3}, {0, 1, 2, 2, 3, 4}));
}

TEST_P(AxesTest, SumToSizeUndoesABroadcast) {
  EXPECT_THAT(SumToSize(Iota({2, 2, 2}), {2, 1}), Gives({2, 1}, {10, 18}));
}

}  // namespace
}  // namespace oneflow::functional
