#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

Tensor AutogradLeaf(const Tensor& values) { return SetRequiresGrad(values).value(); }
Tensor AutogradSquare(const Tensor& x) { return Mul(x, x).value(); }
Tensor AutogradGrad(const Tensor& x) { return GradOf(x).value().value(); }

OF_FUNCTOR_TEST_SUITE(AutogradTest);

TEST_P(AutogradTest, AResultOfALeafRequiresGradButIsNoLeaf) {
  const Tensor x = Make({}, {3});
  EXPECT_FALSE(RequiresGrad(x).value());
  EXPECT_TRUE(SetRequiresGrad(x).value().IsSameAs(x));
  const Tensor y = AutogradSquare(x);
  EXPECT_TRUE(IsLeaf(x).value());
  EXPECT_FALSE(IsLeaf(y).value());
  EXPECT_TRUE(RequiresGrad(y).value());
  EXPECT_FALSE(RequiresGrad(SetRequiresGrad(x, false).value()).value());
}

TEST_P(AutogradTest, OnlyADifferentiableLeafHasItsFlagSet) {
  EXPECT_THAT(SetRequiresGrad(Make({}, {3}, DType::kInt32)),
              Raises(ErrorKind::kRuntime, "can require gradients, but got int32")
                  .From({"SetRequiresGrad", "SetRequiresGrad"})
                  .Blaming({"input"}));
  EXPECT_THAT(SetRequiresGrad(AutogradSquare(AutogradLeaf(Iota({}))), false),
              Raises(ErrorKind::kRuntime, "flags of leaf variables")
                  .From({"SetRequiresGrad", "SetRequiresGrad"})
                  .Blaming({"input"}));
}

TEST_P(AutogradTest, DetachSharesTheMemoryButNotTheHistory) {
  const Tensor y = AutogradSquare(AutogradLeaf(Make({}, {3})));
  const Tensor detached = Detach(y).value();
  EXPECT_THAT(detached, Gives({}, {9}));
  EXPECT_FALSE(RequiresGrad(detached).value());
  EXPECT_TRUE(RequiresGrad(y).value());
  EXPECT_TRUE(SharesStorage(y, detached).value());
  EXPECT_FALSE(SharesStorage(y, Iota({})).value());
}

TEST_P(AutogradTest, DetachInPlaceLeavesALeafWithoutGrad) {
  const Tensor x = AutogradLeaf(Make({}, {3}));
  for (const Tensor& tensor : {AutogradSquare(x), x}) {
    EXPECT_TRUE(DetachInPlace(tensor).value().IsSameAs(tensor));
    EXPECT_TRUE(IsLeaf(tensor).value());
    EXPECT_FALSE(RequiresGrad(tensor).value());
  }
}

TEST_P(AutogradTest, TheVersionCountsWritesThroughAnyAlias) {
  const Tensor x = Make({}, {3});
  const int64_t before = Version(x).value();
  EXPECT_THAT(FillInPlace(Detach(x).value(), 1), Succeeds());
  EXPECT_EQ(Version(x).value(), before + 1);
}

TEST_P(AutogradTest, BackwardAddsToTheGradient) {
  const Tensor x = AutogradLeaf(Make({2}, {1, 3}));
  EXPECT_FALSE(GradOf(x).value().has_value());
  EXPECT_THAT(Backward(ReduceSum(AutogradSquare(x)).value()), Succeeds());
  EXPECT_THAT(AutogradGrad(x), Gives({2}, {2, 6}));
  EXPECT_THAT(Backward(AutogradSquare(x), Make({2}, {10, 100})), Succeeds());
  EXPECT_THAT(AutogradGrad(x), Gives({2}, {22, 606}));
}

TEST_P(AutogradTest, BackwardToOneReachesNoOtherLeaf) {
  const Tensor a = AutogradLeaf(Make({}, {2}));
  const Tensor b = AutogradLeaf(Make({}, {5}));
  EXPECT_THAT(BackwardToOne(Mul(a, b).value(), std::nullopt, std::nullopt, false, a), Succeeds());
  EXPECT_THAT(AutogradGrad(a), Gives({}, {5}));
  EXPECT_FALSE(GradOf(b).value().has_value());
}

TEST_P(AutogradTest, BackwardFromSumsOverItsOutputs) {
  const Tensor x = AutogradLeaf(Make({}, {3}));
  EXPECT_THAT(BackwardFrom({AutogradSquare(x), x}, {Make({}, {1}), Make({}, {10})}, std::nullopt,
                           false, std::nullopt),
              Succeeds());
  EXPECT_THAT(AutogradGrad(x), Gives({}, {16}));
}

TEST_P(AutogradTest, GradientsCanBeDifferentiatedAgain) {
  const Tensor x = AutogradLeaf(Make({}, {3}));
  const Tensor one = Make({}, {1});
  const Tensor cube = Mul(AutogradSquare(x), x).value();
  const Tensor first =
      Gradients({cube}, {x}, {one}, std::nullopt, /*create_graph=*/true, false).value()[0].value();
  EXPECT_THAT(first, Gives({}, {27}));
  EXPECT_THAT(Gradients({first}, {x}, {one}, std::nullopt, false, false).value()[0].value(),
              Gives({}, {18}));
  EXPECT_FALSE(GradOf(x).value().has_value());
}

TEST_P(AutogradTest, AResultKeepsItsGradientOnlyIfAsked) {
  const Tensor y = AutogradSquare(AutogradLeaf(Make({}, {3})));
  EXPECT_FALSE(RetainsGrad(y).value());
  EXPECT_THAT(RetainGrad(y), Succeeds());
  EXPECT_TRUE(RetainsGrad(y).value());
  EXPECT_THAT(Backward(AutogradSquare(y)), Succeeds());
  EXPECT_THAT(AutogradGrad(y), Gives({}, {18}));
  EXPECT_THAT(RetainGrad(Iota({})),
              Raises(ErrorKind::kRuntime,
                     "cannot retain the gradient of a tensor that does not require grad")
                  .From({"OutputOf", "RetainGrad"})
                  .Blaming({"input"}));
}

TEST_P(AutogradTest, SetGradReplacesOrClearsTheGradient) {
  const Tensor x = AutogradLeaf(Iota({2}));
  const Tensor grad = Make({2}, {5, 6});
  EXPECT_THAT(SetGrad(x, grad), Succeeds());
  EXPECT_TRUE(AutogradGrad(x).IsSameAs(grad));
  EXPECT_THAT(SetGrad(x, std::nullopt), Succeeds());
  EXPECT_FALSE(GradOf(x).value().has_value());
}

TEST_P(AutogradTest, SetGradNeedsAnotherTensorLikeTheInput) {
  const Tensor x = Iota({2});
  EXPECT_THAT(
      SetGrad(x, x),
      Raises(ErrorKind::kRuntime, "cannot be its own grad").From({"SetGrad"}).Blaming({"grad"}));
  for (const Tensor& grad : {Iota({3}), Make({2}, {0, 0}, DType::kFloat64)}) {
    EXPECT_THAT(SetGrad(x, grad), Raises(ErrorKind::kRuntime, "must be like its tensor, float32[2]")
                                      .From({"SetGrad"})
                                      .Blaming({"grad"}));
  }
}

TEST_P(AutogradTest, OnlyOneRealNumberHasAnImplicitGradient) {
  EXPECT_THAT(ImplicitGradient(Make({1, 1}, {7}, DType::kFloat64)),
              Gives({1, 1}, {1}, DType::kFloat64));
  const Raises error(ErrorKind::kRuntime, "grad can be implicitly created only for scalar outputs");
  for (const Tensor& x : {Iota({0}), Iota({2}), Make({}, {1, 2}, DType::kComplex64)}) {
    EXPECT_THAT(ImplicitGradient(x), error.From({"ImplicitGradient"}).Blaming({"output"}));
    EXPECT_THAT(Backward(AutogradLeaf(x)),
                error.From({"ImplicitGradient", "Backward"}).Blaming({"gradient"}));
  }
}

TEST_P(AutogradTest, EachOutputNeedsAHistoryAndAGradientLikeIt) {
  const Tensor x = AutogradLeaf(Iota({2}));
  EXPECT_THAT(Backward(Iota({})),
              Raises(ErrorKind::kRuntime, "element 0 of tensors does not require grad")
                  .From({"Prepare", "Accumulate"})
                  .Blaming({"input"}));
  EXPECT_THAT(
      Backward(x, Iota({3})),
      Raises(ErrorKind::kRuntime, "the gradient of output 0: expected a gradient like its tensor")
          .From({"CheckGradient", "Prepare", "Accumulate"})
          .Blaming({"gradient"}));
  EXPECT_THAT(BackwardFrom({x}, {}, std::nullopt, false, std::nullopt),
              Raises(ErrorKind::kRuntime, "a gradient for each of the 1 outputs, but got 0")
                  .From({"CheckCounts", "Accumulate"}));
  const Tensor global =
      ToGlobal(Iota({2}), Placement::Of(device().type(), {0}).value(), Sbp::Broadcast()).value();
  EXPECT_THAT(Backward(x, global),
              Raises(ErrorKind::kRuntime, "a gradient must be placed as its tensor is")
                  .From({"CheckPlacement", "Prepare", "Accumulate"}));
}

TEST_P(AutogradTest, EachInputMustBeInTheGraphUnlessThatIsAllowed) {
  const Tensor y = AutogradSquare(AutogradLeaf(Iota({})));
  const Tensor unused = AutogradLeaf(Iota({}));
  const auto by = [&](TensorSpan inputs, bool allow_unused = false) {
    return Gradients({y}, inputs, {Make({}, {1})}, std::nullopt, false, allow_unused);
  };
  EXPECT_THAT(by({}), Raises(ErrorKind::kRuntime, "inputs must hold at least one tensor")
                          .From({"KeepPathsToInputs", "Prepare", "Differentiate"}));
  EXPECT_THAT(by({Iota({})}),
              Raises(ErrorKind::kRuntime, "element 0 of inputs does not require grad")
                  .From({"KeepPathsToInputs", "Prepare", "Differentiate"}));
  EXPECT_THAT(by({unused}), Raises(ErrorKind::kRuntime, "not have been used in the graph")
                                .From({"KeepPathsToInputs", "Prepare", "Differentiate"}));
  EXPECT_FALSE(by({unused}, /*allow_unused=*/true).value()[0].has_value());
}

TEST_P(AutogradTest, AGraphRunsAgainOnlyIfItWasRetained) {
  const Tensor x = AutogradLeaf(Make({}, {3}));
  const Tensor y = AutogradSquare(x);
  EXPECT_THAT(Backward(y, std::nullopt, /*retain_graph=*/true), Succeeds());
  EXPECT_THAT(Backward(y), Succeeds());
  EXPECT_THAT(AutogradGrad(x), Gives({}, {12}));
  EXPECT_THAT(Backward(y), Raises(ErrorKind::kRuntime, "through the graph a second time")
                               .From({"CheckSaved", "Accumulate"})
                               .Blaming({}));
}

TEST_P(AutogradTest, BackwardNoticesAWriteToASavedTensor) {
  const Tensor x = AutogradLeaf(Make({}, {3}));
  const Tensor y = AutogradSquare(x);
  EXPECT_THAT(FillInPlace(Detach(x).value(), 1), Succeeds());
  EXPECT_THAT(Backward(y), Raises(ErrorKind::kRuntime, "modified by an inplace operation")
                               .From({"CheckSaved", "Accumulate"})
                               .Blaming({}));
}

TEST_P(AutogradTest, NothingIsRecordedWhileGradIsDisabled) {
  const Tensor x = AutogradLeaf(Iota({}));
  EXPECT_TRUE(SwapGradMode(false).value());
  EXPECT_FALSE(IsGradEnabled().value());
  EXPECT_FALSE(RequiresGrad(AutogradSquare(x)).value());
  EXPECT_FALSE(SwapGradMode(true).value());
  EXPECT_TRUE(IsGradEnabled().value());
}

TEST_P(AutogradTest, NothingIsRecordedInInferenceMode) {
  const Tensor x = AutogradLeaf(Iota({}));
  EXPECT_FALSE(SwapInferenceMode(true).value());
  EXPECT_TRUE(IsInferenceModeEnabled().value());
  EXPECT_FALSE(RequiresGrad(AutogradSquare(x)).value());
  EXPECT_TRUE(SwapInferenceMode(false).value());
  EXPECT_FALSE(IsInferenceModeEnabled().value());
}

TEST_P(AutogradTest, NoBackwardIsRunningOutsideOne) { EXPECT_EQ(NumberOfBackward().value(), 0); }

TEST_P(AutogradTest, AnExpandedTensorIsNotWritable) {
  EXPECT_THAT(CheckIsWritable(Iota({2})), Succeeds());
  EXPECT_THAT(CheckIsWritable(Expand(Iota({1}), {2}).value()),
              Raises(ErrorKind::kRuntime, "whose elements share memory"));
}

TEST_P(AutogradTest, AGradientThatMakesANanNamesItsModule) {
  const Tensor x = SetRequiresGrad(Make({2}, {1, 0})).value();
  EXPECT_EQ(SwapNanDetection(1).value(), 0);
  ASSERT_TRUE(SetModulePath("Net.head").IsOk());
  const Tensor y = Sqrt(x).value();
  ASSERT_TRUE(SetModulePath("").IsOk());
  EXPECT_THAT(Backward(y, Make({2}, {0, 0})),
              Raises(ErrorKind::kFloatingPoint, "in module Net.head"));
  EXPECT_EQ(SwapNanDetection(0).value(), 1);
}

}  // namespace
}  // namespace oneflow::functional
