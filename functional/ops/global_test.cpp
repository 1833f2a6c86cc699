#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

Placement OnlyRankPlacement(Device device) { return Placement::Of(device.type(), {0}).value(); }

Tensor GlobalOnOnlyRank(const Tensor& local, Sbp sbp) {
  return ToGlobal(local, OnlyRankPlacement(local.device()), sbp).value();
}

OF_FUNCTOR_TEST_SUITE(GlobalTest);

TEST_P(GlobalTest, TheOnlyPieceIsTheWholeUnderEverySbp) {
  for (const Sbp sbp : {Sbp::Split(0), Sbp::Split(1), Sbp::Broadcast(), Sbp::PartialSum()}) {
    const Tensor x = GlobalOnOnlyRank(Iota({2, 2}), sbp);
    EXPECT_EQ(PlacementOf(x).value(), OnlyRankPlacement(device()));
    EXPECT_EQ(SbpOf(x).value(), std::vector{sbp});
    EXPECT_THAT(ToLocal(x), Gives({2, 2}, {0, 1, 2, 3}));
    EXPECT_THAT(Whole(x), Gives({2, 2}, {0, 1, 2, 3}));
    EXPECT_THAT(CompareLineage(x), Succeeds());
  }
}

TEST_P(GlobalTest, ATensorIsEitherLocalOrGlobal) {
  const Tensor x = GlobalOnOnlyRank(Iota({2}), Sbp::Broadcast());
  EXPECT_TRUE(IsGlobal(x).value());
  EXPECT_FALSE(IsLocal(x).value());
  for (const Tensor& local : {ToLocal(x).value(), Whole(x).value()}) {
    EXPECT_FALSE(IsGlobal(local).value());
    EXPECT_TRUE(IsLocal(local).value());
  }
}

TEST_P(GlobalTest, MemoryIsSharedUnlessACopyIsAskedFor) {
  const Tensor local = Iota({2});
  const Tensor x = GlobalOnOnlyRank(local, Sbp::Split(0));
  EXPECT_TRUE(ToLocal(x).value().SharesStorageWith(local));
  EXPECT_FALSE(ToLocal(x, /*copy=*/true).value().SharesStorageWith(local));
  EXPECT_TRUE(ToGlobal(x).value().IsSameAs(x));
  EXPECT_FALSE(ToGlobal(x, {}, {}, {}, true, /*copy=*/true).value().SharesStorageWith(local));
}

TEST_P(GlobalTest, ANewLayoutKeepsTheValues) {
  const Tensor x = GlobalOnOnlyRank(Iota({2, 2}), Sbp::Split(0));
  const Tensor moved = ToGlobal(x, OnlyRankPlacement(Device::Cpu()), Sbp::Split(1)).value();
  EXPECT_THAT(moved, Gives({2, 2}, {0, 1, 2, 3}));
  EXPECT_EQ(SbpOf(moved).value(), std::vector{Sbp::Split(1)});
  EXPECT_FALSE(PlacementOf(moved).value().is_cuda());
}

TEST_P(GlobalTest, AGradientFlowsBackToTheLocalTensor) {
  const Tensor local = SetRequiresGrad(Make({2}, {1, 2})).value();
  const Tensor x = ToGlobal(GlobalOnOnlyRank(local, Sbp::Split(0)), {}, Sbp::Broadcast()).value();
  EXPECT_THAT(Backward(ToLocal(x).value(), Make({2}, {3, 4})), Succeeds());
  EXPECT_THAT(GradOf(local).value().value(), Gives({2}, {3, 4}));
}

TEST_P(GlobalTest, ALocalTensorHasNoLayout) {
  const Tensor x = Iota({2});
  const Raises error(ErrorKind::kRuntime, "expected a global tensor, but got a local one");
  EXPECT_THAT(ToLocal(x), error.From({"LayoutOf", "ToLocal"}).Blaming({"input"}));
  EXPECT_THAT(PlacementOf(x), error.From({"LayoutOf", "PlacementOf"}).Blaming({"input"}));
  EXPECT_THAT(SbpOf(x), error.From({"LayoutOf", "SbpOf"}).Blaming({"input"}));
}

TEST_P(GlobalTest, ALocalTensorNeedsBothAPlacementAndAnSbp) {
  const Raises error(ErrorKind::kRuntime, "needs both a placement and an sbp to become global");
  EXPECT_THAT(ToGlobal(Iota({2}), OnlyRankPlacement(device())),
              error.From({"ToGlobal"}).Blaming({"placement", "sbp"}));
  EXPECT_THAT(ToGlobal(Iota({2}), {}, Sbp::Broadcast()),
              error.From({"ToGlobal"}).Blaming({"placement", "sbp"}));
}

TEST_P(GlobalTest, ASplitNeedsItsDimension) {
  const Tensor local = Iota({2});
  const Tensor x = GlobalOnOnlyRank(local, Sbp::Split(0));
  const Placement placement = OnlyRankPlacement(device());
  const Raises error(ErrorKind::kRuntime, "sbp splits dimension 1, but the tensor has shape [2]");
  EXPECT_THAT(
      ToGlobal(local, placement, Sbp::Split(1)),
      error.From({"CheckFits", "GatherShardSummary", "Assemble", "LocalToGlobal", "ToGlobal"}));
  EXPECT_THAT(ToGlobal(local, placement, Sbp::Split(0), Sbp::Split(1)),
              error.From({"CheckFits", "LocalToGlobal", "ToGlobal"}).Blaming({"grad_sbp"}));
  EXPECT_THAT(ToGlobal(x, {}, Sbp::Split(1)),
              error.From({"CheckFits", "GlobalToGlobal", "ToGlobal"}).Blaming({"sbp"}));
  EXPECT_THAT(ToGlobal(x, {}, {}, Sbp::Split(1)),
              error.From({"CheckFits", "GlobalToGlobal", "ToGlobal"}).Blaming({"grad_sbp"}));
}

TEST_P(GlobalTest, TheGradientOfAPieceIsSplitOnlyAsThePieceIs) {
  const Tensor split = GlobalOnOnlyRank(Iota({2}), Sbp::Split(0));
  const Tensor broadcast = GlobalOnOnlyRank(Iota({2}), Sbp::Broadcast());
  EXPECT_THAT(ToLocal(split, false, Sbp::Split(0)), Gives({2}, {0, 1}));
  EXPECT_THAT(ToLocal(broadcast, false, Sbp::PartialSum()), Gives({2}, {0, 1}));
  const Raises error(ErrorKind::kRuntime, "cannot make up one that is");
  EXPECT_THAT(ToLocal(split, false, Sbp::Broadcast()),
              error.From({"ToLocal"}).Blaming({"grad_sbp"}));
  EXPECT_THAT(ToLocal(broadcast, false, Sbp::Split(0)),
              error.From({"ToLocal"}).Blaming({"grad_sbp"}));
}

TEST_P(GlobalTest, SplitSbpTakesADimensionThatATensorCanHave) {
  for (const int dim : {0, 63}) EXPECT_EQ(SplitSbp(dim).value(), Sbp::Split(dim));
  for (const int dim : {-1, 64}) {
    EXPECT_THAT(
        SplitSbp(dim),
        Raises(ErrorKind::kRuntime, "dim must be in [0, 63]").From({"SplitSbp"}).Blaming({"dim"}));
  }
}

}  // namespace
}  // namespace oneflow::functional
