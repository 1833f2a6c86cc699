#include <cmath>
#include <limits>

#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(CreateTest);

TEST_P(CreateTest, ConstantsFillTheirShape) {
  EXPECT_THAT(Zeros({1, 2}, {}, device()), Gives({1, 2}, {0, 0}));
  EXPECT_THAT(Ones({2}, DType::kComplex64, device()), Gives({2}, {1, 0, 1, 0}, DType::kComplex64));
  EXPECT_THAT(Full({}, 2.5, DType::kFloat64, device()), Gives({}, {2.5}, DType::kFloat64));
  EXPECT_THAT(Empty({3, 0}, DType::kInt8, device()), Gives({3, 0}, {}, DType::kInt8));
  EXPECT_EQ(Empty({1}, {}, device()).value().device(), device());
}

TEST_P(CreateTest, FullTakesItsDTypeFromTheValue) {
  EXPECT_THAT(Full({1}, true, {}, device()), Gives({1}, {1}, DType::kBool));
  EXPECT_THAT(Full({1}, 7, {}, device()), Gives({1}, {7}, DType::kInt64));
  EXPECT_THAT(Full({1}, 0.5, {}, device()), Gives({1}, {0.5}));
}

TEST_P(CreateTest, ALikeOpTakesAfterItsInput) {
  const Tensor x = ReverseDims(Make({2, 2}, {1, 2, 3, 4}, DType::kInt16)).value();
  EXPECT_THAT(ZerosLike(x), Gives({2, 2}, {0, 0, 0, 0}, DType::kInt16));
  EXPECT_THAT(OnesLike(x, DType::kFloat32), Gives({2, 2}, {1, 1, 1, 1}));
  EXPECT_THAT(FullLike(x, 7), Gives({2, 2}, {7, 7, 7, 7}, DType::kInt16));
  const Tensor empty = EmptyLike(x).value();
  EXPECT_EQ(empty.shape(), x.shape());
  EXPECT_EQ(empty.strides(), x.strides());
  EXPECT_EQ(empty.dtype(), DType::kInt16);
  EXPECT_EQ(empty.device(), device());
}

TEST_P(CreateTest, ANewOpTakesOnlyTheDTypeAndTheDevice) {
  const Tensor x = Make({1}, {5}, DType::kInt16);
  EXPECT_THAT(NewEmpty(x, {0, 2}), Gives({0, 2}, {}, DType::kInt16));
  EXPECT_THAT(NewZeros(x, {2}), Gives({2}, {0, 0}, DType::kInt16));
  EXPECT_THAT(NewOnes(x, {2}, DType::kFloat32), Gives({2}, {1, 1}));
  EXPECT_THAT(NewFull(x, {2}, -3), Gives({2}, {-3, -3}, DType::kInt16));
  EXPECT_EQ(NewEmpty(x, {1}).value().device(), device());
}

TEST_P(CreateTest, RejectsASizeThatNoTensorHas) {
  const Raises negative(ErrorKind::kRuntime, "negative dimension -1");
  EXPECT_THAT(
      Zeros({2, -1}),
      negative.From({"CountElements", "Empty", "Empty", "Full", "Zeros"}).Blaming({"size"}));
  EXPECT_THAT(NewOnes(Iota({1}), {-1}),
              negative.From({"CountElements", "Empty", "Empty", "NewEmpty", "NewFull", "NewOnes"})
                  .Blaming({"size"}));
  EXPECT_EQ(Empty(Shape(64, 1)).value().ndim(), 64);
  EXPECT_THAT(Empty(Shape(65, 1)), Raises(ErrorKind::kRuntime, "at most 64 dimensions, but got 65")
                                       .From({"CountElements", "Empty", "Empty"})
                                       .Blaming({"size"}));
  EXPECT_THAT(Empty({int64_t{1} << 62, 2}),
              Raises(ErrorKind::kRuntime, "product of its sizes overflows")
                  .From({"CountElements", "Empty", "Empty"})
                  .Blaming({"size"}));
  EXPECT_THAT(Empty({int64_t{1} << 61}), Raises(ErrorKind::kRuntime, "bytes as float32 overflows")
                                             .From({"Allocate", "Empty"})
                                             .Blaming({"size"}));
}

TEST_P(CreateTest, AFillValueMustFitTheDType) {
  const Tensor x = Make({1}, {0}, DType::kInt8);
  EXPECT_THAT(FullLike(x, -128), Gives({1}, {-128}, DType::kInt8));
  EXPECT_THAT(FullLike(x, 127), Gives({1}, {127}, DType::kInt8));
  for (const int value : {-129, 128}) {
    const Raises error(ErrorKind::kRuntime,
                       absl::StrCat(value, " cannot be converted to type int8"));
    EXPECT_THAT(Full({1}, value, DType::kInt8, device()),
                error.From({"CheckFits", "FillInPlace", "Full"}).Blaming({"fill_value"}));
    EXPECT_THAT(FullLike(x, value),
                error.From({"CheckFits", "FillInPlace", "FullLike"}).Blaming({"fill_value"}));
    EXPECT_THAT(NewFull(x, {1}, value),
                error.From({"CheckFits", "FillInPlace", "NewFull"}).Blaming({"fill_value"}));
  }
}

TEST_P(CreateTest, ArangeStopsBeforeItsEnd) {
  EXPECT_THAT(ArangeFromZero(3, {}, device()), Gives({3}, {0, 1, 2}, DType::kInt64));
  EXPECT_THAT(Arange(5, 0, -2, {}, device()), Gives({3}, {5, 3, 1}, DType::kInt64));
  EXPECT_THAT(Arange(1, 2, 0.25, {}, device()), Gives({4}, {1, 1.25, 1.5, 1.75}));
  EXPECT_THAT(Arange(2, 2, -1, {}, device()), Gives({0}, {}, DType::kInt64));
}

TEST_P(CreateTest, ArangeNeedsAStepThatLeadsToItsEnd) {
  EXPECT_THAT(Arange(1, 2, 0), Raises(ErrorKind::kRuntime, "step must be nonzero")
                                   .From({"MakeRange", "Arange"})
                                   .Blaming({"step"}));
  EXPECT_THAT(Arange(1, 2, -1),
              Raises(ErrorKind::kRuntime, "a step of -1 does not lead from start 1 to end 2")
                  .From({"MakeRange", "Arange"})
                  .Blaming({"start", "end", "step"}));
  EXPECT_THAT(ArangeFromZero(-1),
              Raises(ErrorKind::kRuntime, "does not lead from start 0 to end -1")
                  .From({"MakeRange", "Arange", "ArangeFromZero"})
                  .Blaming({"end"}));
}

TEST_P(CreateTest, ArangeNeedsFiniteRealNumbers) {
  const Raises not_finite(ErrorKind::kRuntime, "start, end and step must be finite");
  EXPECT_THAT(Arange(std::nan(""), 2),
              not_finite.From({"CountTerms", "MakeRange", "Arange"}).Blaming({"start"}));
  EXPECT_THAT(Arange(0, HUGE_VAL),
              not_finite.From({"CountTerms", "MakeRange", "Arange"}).Blaming({"end"}));
  EXPECT_THAT(Arange(0, 2, HUGE_VAL),
              not_finite.From({"CountTerms", "MakeRange", "Arange"}).Blaming({"step"}));
  EXPECT_THAT(Arange(0, Complex<double>{1, 2}),
              Raises(ErrorKind::kType, "must be real, but got 0, (1+2j) and 1")
                  .From({"Arange"})
                  .Blaming({"end"}));
}

TEST_P(CreateTest, ArangeRejectsMoreValuesThanInt64Counts) {
  const Raises error(ErrorKind::kRuntime, "there are too many values from start to end");
  EXPECT_THAT(Arange(-1, std::numeric_limits<int64_t>::max()),
              error.From({"CountTerms", "MakeRange", "Arange"}).Blaming({"start", "end"}));
  EXPECT_THAT(Arange(0, 0x1p63),
              error.From({"CountTerms", "MakeRange", "Arange"}).Blaming({"start", "end"}));
}

TEST_P(CreateTest, ArangeNeedsADTypeThatHoldsItsValues) {
  for (const DType dtype : {DType::kBool, DType::kComplex64}) {
    EXPECT_THAT(Arange(0, 2, 1, dtype),
                Raises(ErrorKind::kNotImplemented, "needs an integer or floating-point dtype")
                    .From({"Arange"})
                    .Blaming({"dtype"}));
  }
  EXPECT_THAT(Arange(-128, 128, 255, DType::kInt8, device()),
              Gives({2}, {-128, 127}, DType::kInt8));
  EXPECT_THAT(Arange(-129, 0, 1, DType::kInt8),
              Raises(ErrorKind::kRuntime, "-129 cannot be converted to type int8")
                  .From({"CheckFits", "MakeRange", "Arange"})
                  .Blaming({"start"}));
  EXPECT_THAT(Arange(0, 129, 1, DType::kInt8),
              Raises(ErrorKind::kRuntime, "128 cannot be converted to type int8")
                  .From({"CheckFits", "MakeRange", "Arange"})
                  .Blaming({"end"}));
}

TEST_P(CreateTest, LinspaceIncludesBothEnds) {
  EXPECT_THAT(Linspace(1, -1, 5, {}, device()), Gives({5}, {1, 0.5, 0, -0.5, -1}));
  EXPECT_THAT(Linspace(3, 9, 1, {}, device()), Gives({1}, {3}));
  EXPECT_THAT(Linspace(3, 9, 0, {}, device()), Gives({0}, {}));
  EXPECT_THAT(Linspace(0, Complex<double>{2, 4}, 3, {}, device()),
              Gives({3}, {0, 0, 1, 2, 2, 4}, DType::kComplex64));
}

TEST_P(CreateTest, LinspaceRejectsWhatItCannotRepresent) {
  EXPECT_THAT(
      Linspace(0, 1, -1),
      Raises(ErrorKind::kRuntime, "at least 0, but got -1").From({"Linspace"}).Blaming({"steps"}));
  EXPECT_THAT(Linspace(0, 1, 2, DType::kBool),
              Raises(ErrorKind::kNotImplemented, "must be a number type")
                  .From({"Linspace"})
                  .Blaming({"dtype"}));
  const Raises error(ErrorKind::kRuntime, "cannot be converted to type uint8");
  EXPECT_THAT(Linspace(-1, 255, 2, DType::kUInt8),
              error.From({"CheckFits", "Linspace"}).Blaming({"start"}));
  EXPECT_THAT(Linspace(0, 256, 2, DType::kUInt8),
              error.From({"CheckFits", "Linspace"}).Blaming({"end"}));
}

TEST_P(CreateTest, EyeHasOnesOnItsDiagonal) {
  EXPECT_THAT(Eye(2, {}, {}, device()), Gives({2, 2}, {1, 0, 0, 1}));
  EXPECT_THAT(Eye(2, 3, DType::kBool, device()), Gives({2, 3}, {1, 0, 0, 0, 1, 0}, DType::kBool));
  EXPECT_THAT(Eye(0, {}, {}, device()), Gives({0, 0}, {}));
}

TEST_P(CreateTest, EyeRejectsASizeThatNoMatrixHas) {
  const Raises negative(ErrorKind::kRuntime, "negative dimension -1");
  EXPECT_THAT(Eye(-1), negative.From({"CountElements", "Eye"}).Blaming({"n"}));
  EXPECT_THAT(Eye(1, -1), negative.From({"CountElements", "Eye"}).Blaming({"m"}));
  EXPECT_THAT(Eye(int64_t{1} << 62, 2),
              Raises(ErrorKind::kRuntime, "product of its sizes overflows")
                  .From({"CountElements", "Eye"})
                  .Blaming({"n", "m"}));
}

TEST_P(CreateTest, APlacementAndAnSbpMakeAGlobalTensor) {
  const Placement placement = Placement::Of(device().type(), {0}).value();
  const Tensor ones = Ones({2}, {}, {}, placement, Sbp::Split(0)).value();
  EXPECT_THAT(ones, Gives({2}, {1, 1}));
  EXPECT_EQ(PlacementOf(ones).value(), placement);
  EXPECT_EQ(SbpOf(ZerosLike(ones).value()).value()[0], Sbp::Split(0));
  EXPECT_THAT(ArangeFromZero(2, {}, {}, placement, Sbp::Broadcast()),
              Gives({2}, {0, 1}, DType::kInt64));
}

TEST_P(CreateTest, RejectsALayoutThatIsIncompleteOrDoesNotFit) {
  const Placement placement = Placement::Of(device().type(), {0}).value();
  EXPECT_THAT(Ones({2}, {}, device(), placement, Sbp::Broadcast()),
              Raises(ErrorKind::kRuntime, "either a device or a placement, but not both")
                  .From({"LayoutFor", "Create"})
                  .Blaming({"device", "placement"}));
  const Raises incomplete(ErrorKind::kRuntime, "needs both a placement and an sbp");
  EXPECT_THAT(Ones({2}, {}, {}, placement),
              incomplete.From({"LayoutFor", "Create"}).Blaming({"placement", "sbp"}));
  EXPECT_THAT(Ones({2}, {}, {}, {}, Sbp::Broadcast()),
              incomplete.From({"LayoutFor", "Create"}).Blaming({"placement", "sbp"}));
  EXPECT_THAT(Ones({2}, {}, {}, placement, Sbp::Split(1)),
              Raises(ErrorKind::kRuntime, "sbp splits dimension 1")
                  .From({"CheckFits", "WholeShape", "CreateGlobal"})
                  .Blaming({"sbp"}));
}

TEST_P(CreateTest, OnlyADifferentiableDTypeCanRequireGrad) {
  EXPECT_TRUE(
      RequiresGrad(Ones({1}, {}, device(), {}, {}, /*requires_grad=*/true).value()).value());
  EXPECT_THAT(Ones({1}, DType::kInt32, device(), {}, {}, /*requires_grad=*/true),
              Raises(ErrorKind::kRuntime, "can require gradients, but got int32")
                  .From({"SetRequiresGrad", "Create"})
                  .Blaming({"requires_grad"}));
}

TEST_P(CreateTest, OnlyALocalTensorOnTheCpuCanBePinned) {
  const Raises error = Raises(ErrorKind::kRuntime, "only for a local tensor on the CPU")
                           .From({"Create"})
                           .Blaming({"pin_memory"});
  const Placement placement = Placement::Of("cpu", {0}).value();
  EXPECT_THAT(Ones({1}, {}, {}, placement, Sbp::Broadcast(), false, /*pin_memory=*/true), error);
  const Maybe<Tensor> pinned = Ones({1}, {}, device(), {}, {}, false, /*pin_memory=*/true);
  if (device().is_cuda()) {
    EXPECT_THAT(pinned, error);
  } else if (CudaDeviceCount().IsOk()) {
    EXPECT_TRUE(IsPinned(pinned.value()).value());
  } else {
    EXPECT_THAT(pinned, Raises(ErrorKind::kRuntime, "CUDA is not available"));
  }
}

TEST_P(CreateTest, LogspaceGivesPowersOfItsBase) {
  EXPECT_THAT(Logspace(-1, 1, 3, 2, std::nullopt, device()), Gives({3}, {0.5, 1, 2}));
}

TEST_P(CreateTest, ScalarTensorIsFloatingPoint) {
  EXPECT_THAT(ScalarTensor(3, std::nullopt, device()), Gives({}, {3}));
}

}  // namespace
}  // namespace oneflow::functional
