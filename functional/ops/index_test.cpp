#include <cmath>
#include <limits>

#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(IndexTest);

TEST_P(IndexTest, GatherReadsAtTheIndexAlongOneDimension) {
  const Tensor x = Iota({2, 3});
  EXPECT_THAT(Gather(x, 1, Make({2, 2}, {2, 0, 1, 1}, DType::kInt64)), Gives({2, 2}, {2, 0, 4, 4}));
  EXPECT_THAT(Gather(x, -2, Make({1, 2}, {1, 0}, DType::kInt8)), Gives({1, 2}, {3, 1}));
}

TEST_P(IndexTest, IndexSelectTakesWholeSlices) {
  const Tensor x = Iota({2, 3});
  EXPECT_THAT(IndexSelect(x, 1, Make({2}, {2, 0}, DType::kInt32)), Gives({2, 2}, {2, 0, 5, 3}));
  EXPECT_THAT(IndexSelect(x, 0, Make({}, {1}, DType::kInt64)), Gives({1, 3}, {3, 4, 5}));
}

TEST_P(IndexTest, TakeAlongDimBroadcastsAndCountsFromTheEnd) {
  const Tensor indices = Make({1, 2}, {-1, 1}, DType::kInt64);
  EXPECT_THAT(TakeAlongDim(Iota({2, 3}), indices, 1), Gives({2, 2}, {2, 1, 5, 4}));
  EXPECT_THAT(TakeAlongDim(Iota({2, 3}), indices), Gives({2}, {5, 1}));
}

TEST_P(IndexTest, AZeroDimensionalInputStaysSo) {
  const Tensor x = Make({}, {7});
  const Tensor zero = Make({}, {0}, DType::kInt64);
  EXPECT_THAT(Gather(x, 0, zero), Gives({}, {7}));
  EXPECT_THAT(IndexSelect(x, 0, zero), Gives({}, {7}));
  EXPECT_THAT(TakeAlongDim(x, zero, 0), Gives({}, {7}));
  EXPECT_THAT(ScatterAdd(x, 0, zero, x), Gives({}, {14}));
}

TEST_P(IndexTest, AnEmptyIndexReadsAndWritesNothing) {
  const Tensor none = Make({0}, {}, DType::kInt64);
  EXPECT_THAT(Gather(Iota({2}), 0, none), Gives({0}, {}));
  EXPECT_THAT(ScatterValue(Iota({2}), 0, none, 9), Gives({2}, {0, 1}));
}

TEST_P(IndexTest, AnEmptyIndexMustStillHoldIntegers) {
  const Tensor x = Iota({2});
  EXPECT_THAT(Gather(x, 0, Make({0}, {}, DType::kUInt8)), Gives({0}, {}));
  for (const DType dtype : {DType::kFloat32, DType::kBool}) {
    const Tensor none = Make({0}, {}, dtype);
    EXPECT_THAT(Gather(x, 0, none), Raises(ErrorKind::kRuntime, "must hold integers"));
    EXPECT_THAT(ScatterAdd(x, 0, none, x), Raises(ErrorKind::kRuntime, "must hold integers"));
  }
}

TEST_P(IndexTest, ScatterKeepsTheLastWriteInANewTensorAndInPlace) {
  const Tensor x = Iota({2, 2});
  const Tensor index = Make({1, 2}, {1, 1}, DType::kInt64);
  const Tensor src = Make({1, 3}, {7, 8, 9});
  EXPECT_THAT(Scatter(x, 1, index, src), Gives({2, 2}, {0, 8, 2, 3}));
  EXPECT_THAT(ScatterValue(x, 0, index, 5), Gives({2, 2}, {0, 1, 5, 5}));
  EXPECT_THAT(x, Gives({2, 2}, {0, 1, 2, 3}));
  EXPECT_TRUE(ScatterInPlace(x, 1, index, src).value().IsSameAs(x));
  EXPECT_TRUE(ScatterValueInPlace(x, 0, index, 5).value().IsSameAs(x));
  EXPECT_THAT(x, Gives({2, 2}, {0, 8, 5, 5}));
}

TEST_P(IndexTest, ScatterAddTotalsRepeatsInANewTensorAndInPlace) {
  const Tensor x = Make({2}, {1, 2}, DType::kInt32);
  const Tensor index = Make({3}, {1, 0, 1}, DType::kInt64);
  const Tensor src = Make({3}, {10, 20, 30}, DType::kInt32);
  EXPECT_THAT(ScatterAdd(x, 0, index, src), Gives({2}, {21, 42}, DType::kInt32));
  EXPECT_TRUE(ScatterAddInPlace(x, 0, index, src).value().IsSameAs(x));
  EXPECT_THAT(x, Gives({2}, {21, 42}, DType::kInt32));
}

TEST_P(IndexTest, IndexAddAddsScaledSlicesInANewTensorAndInPlace) {
  const Tensor x = Iota({2, 2});
  const Tensor index = Make({2}, {1, 1}, DType::kInt64);
  const Tensor source = Make({2, 2}, {10, 20, 30, 40});
  EXPECT_THAT(IndexAdd(x, 0, index, source), Gives({2, 2}, {0, 1, 42, 63}));
  EXPECT_TRUE(IndexAddInPlace(x, 1, index, source, 0.5).value().IsSameAs(x));
  EXPECT_THAT(x, Gives({2, 2}, {0, 16, 2, 38}));
}

TEST_P(IndexTest, RejectsTheFirstDimensionPastEitherEnd) {
  const Tensor x = Iota({1});
  const Tensor index = Make({1}, {0}, DType::kInt64);
  const Raises error = Raises(ErrorKind::kIndex, "range of [-1, 0]").Blaming({"dim"});
  for (const int32_t dim : {1, -2}) {
    EXPECT_THAT(Gather(x, dim, index), error.From({"WrapDim", "Gather"}));
    EXPECT_THAT(IndexSelect(x, dim, index), error.From({"WrapDim", "IndexSelect"}));
    EXPECT_THAT(TakeAlongDim(x, index, dim), error.From({"WrapDim", "TakeAlongDim"}));
    EXPECT_THAT(Scatter(x, dim, index, x), error.From({"WrapDim", "ScatterAlong", "Scatter"}));
    EXPECT_THAT(IndexAdd(x, dim, index, x, 5), error.From({"WrapDim", "IndexAdd"}));
  }
}

TEST_P(IndexTest, RejectsTheFirstIndexPastEitherEndAndWritesNothing) {
  const Tensor x = Iota({2});
  const Raises error =
      Raises(ErrorKind::kIndex, "out of bounds for dimension 0 with size 2").Blaming({"index"});
  for (const double bad : {-1, 2}) {
    const Tensor index = Make({2}, {0, bad}, DType::kInt32);
    EXPECT_THAT(Gather(x, 0, index), error.From({"Check", "Take", "Gather"}));
    EXPECT_THAT(IndexSelect(x, 0, index), error.From({"Check", "Take", "IndexSelect"}));
    EXPECT_THAT(ScatterValueInPlace(x, 0, index, 9),
                error.From({"Check", "ScatterAlong", "ScatterValue"}));
    EXPECT_THAT(IndexAddInPlace(x, 0, index, Make({2}, {9, 9})), error.From({"Check", "IndexAdd"}));
  }
  EXPECT_THAT(x, Gives({2}, {0, 1}));
}

TEST_P(IndexTest, TakeAlongDimRejectsTheFirstIndexPastEitherEnd) {
  const Tensor x = Iota({2});
  const Raises error = Raises(ErrorKind::kIndex, "out of bounds for dimension 0 with size 2")
                           .From({"Check", "Take", "TakeAlongDim"})
                           .Blaming({"indices"});
  EXPECT_THAT(TakeAlongDim(x, Make({2}, {-2, 1}, DType::kInt64), 0), Gives({2}, {0, 1}));
  for (const double bad : {-3, 2}) {
    EXPECT_THAT(TakeAlongDim(x, Make({1}, {bad}, DType::kInt64), 0), error);
    EXPECT_THAT(TakeAlongDim(x, Make({1, 1}, {bad}, DType::kInt64)), error);
  }
}

TEST_P(IndexTest, AnIndexMustHoldIntegersOtherThanUInt8) {
  const Raises error = Raises(ErrorKind::kRuntime, "index must hold integers").Blaming({"index"});
  for (const DType dtype : {DType::kUInt8, DType::kFloat16}) {
    const Tensor x = Make({1}, {1}, dtype);
    const Tensor index = Make({1}, {0}, dtype);
    EXPECT_THAT(Gather(x, 0, index), error.From({"CheckIndexDType", "AsIndex", "Gather"}));
    EXPECT_THAT(IndexSelect(x, 0, index),
                error.From({"CheckIndexDType", "AsIndex", "Slices", "IndexSelect"}));
    EXPECT_THAT(ScatterAdd(x, 0, index, x),
                error.From({"CheckIndexDType", "AsIndex", "ScatterAlong", "ScatterAdd"}));
    const Raises in_take =
        error.From({"CheckIndexDType", "AsIndex", "TakeAlongDim"}).Blaming({"indices"});
    EXPECT_THAT(TakeAlongDim(x, index), in_take);
    EXPECT_THAT(TakeAlongDim(x, index, 0), in_take);
  }
}

TEST_P(IndexTest, AnIndexMustHaveTheRankOfTheInputAndTheSource) {
  const Tensor index = Make({1}, {0}, DType::kInt64);
  const Raises error(ErrorKind::kRuntime, "index must have as many dimensions as");
  const Raises in_scatter = error.From({"CheckWithin", "ScatterAlong", "Scatter"});
  EXPECT_THAT(Gather(Iota({2, 2}), 0, index),
              error.From({"CheckWithin", "Gather"}).Blaming({"input", "index"}));
  EXPECT_THAT(Scatter(Iota({2, 2}), 0, index, Iota({2})), in_scatter.Blaming({"input", "index"}));
  EXPECT_THAT(Scatter(Iota({2}), 0, index, Iota({2, 2})), in_scatter.Blaming({"index", "src"}));
  EXPECT_THAT(TakeAlongDim(Iota({2, 2}), index, 0),
              Raises(ErrorKind::kRuntime, "must have the input's 2 dimensions, but has 1")
                  .From({"TakeAlongDim"})
                  .Blaming({"indices"}));
}

TEST_P(IndexTest, AnIndexMayBeLongerThanTheInputOnlyAlongTheDimension) {
  const Tensor index = Make({1, 3}, {0, 1, 0}, DType::kInt64);
  EXPECT_THAT(Gather(Iota({2, 2}), 1, index), Gives({1, 3}, {0, 1, 0}));
  EXPECT_THAT(Gather(Iota({2, 3}), 0, index), Gives({1, 3}, {0, 4, 2}));
  EXPECT_THAT(Gather(Iota({2, 2}), 0, index),
              Raises(ErrorKind::kRuntime, "is longer than input of shape [2, 2] in dimension 1")
                  .From({"CheckWithin", "Gather"})
                  .Blaming({"input", "index"}));
  EXPECT_THAT(Scatter(Iota({2, 2}), 1, index, Iota({1, 2})),
              Raises(ErrorKind::kRuntime, "is longer than src of shape [1, 2] in dimension 1")
                  .From({"CheckWithin", "ScatterAlong", "Scatter"})
                  .Blaming({"index", "src"}));
}

TEST_P(IndexTest, TheOtherDimensionsOfTakeAlongDimMustBroadcast) {
  EXPECT_THAT(TakeAlongDim(Iota({2, 2}), Make({3, 1}, {0, 0, 0}, DType::kInt64), 1),
              Raises(ErrorKind::kRuntime, "a (2) must match the size of tensor b (3)")
                  .From({"BroadcastShapes", "TakeAlongDim"})
                  .Blaming({"indices"}));
}

TEST_P(IndexTest, AnIndexOfSlicesMustBeAVector) {
  const Tensor x = Iota({1});
  const Tensor index = Make({1, 1}, {0}, DType::kInt64);
  const Raises error =
      Raises(ErrorKind::kIndex, "must be a vector, but got shape [1, 1]").Blaming({"index"});
  EXPECT_THAT(IndexSelect(x, 0, index), error.From({"Slices", "IndexSelect"}));
  EXPECT_THAT(IndexAdd(x, 0, index, x), error.From({"Slices", "IndexAdd"}));
}

TEST_P(IndexTest, IndexSelectTakesOneIndexForAZeroDimensionalInput) {
  for (const Tensor& index : {Make({0}, {}, DType::kInt64), Make({2}, {0, 0}, DType::kInt64)}) {
    EXPECT_THAT(IndexSelect(Iota({}), 0, index),
                Raises(ErrorKind::kRuntime, "a 0-d input takes one index, but got")
                    .From({"IndexSelect"})
                    .Blaming({"index"}));
  }
}

TEST_P(IndexTest, ASourceMustHaveTheInputsDType) {
  const Tensor index = Make({1}, {0}, DType::kInt64);
  const Tensor src = Make({1}, {5}, DType::kInt64);
  const Raises error(ErrorKind::kRuntime, "must have the input's dtype, float32, but got int64");
  EXPECT_THAT(Scatter(Iota({1}), 0, index, src),
              error.From({"CheckSource", "ScatterAlong", "Scatter"}).Blaming({"src"}));
  EXPECT_THAT(IndexAdd(Iota({1}), 0, index, src),
              error.From({"CheckSource", "IndexAdd"}).Blaming({"source"}));
}

TEST_P(IndexTest, AScatteredNumberMustFitTheDType) {
  const Tensor x = Make({1}, {0}, DType::kInt8);
  EXPECT_THAT(ScatterValue(x, 0, x, 127), Gives({1}, {127}, DType::kInt8));
  EXPECT_THAT(ScatterValue(x, 0, x, 128),
              Raises(ErrorKind::kRuntime, "value 128 cannot be converted to type int8")
                  .From({"CheckFits", "FillInPlace", "Full", "ScatterAlong", "ScatterValue"})
                  .Blaming({"value"}));
}

TEST_P(IndexTest, IndexAddNeedsASliceForEachIndex) {
  EXPECT_THAT(IndexAdd(Iota({3, 2}), 0, Make({1}, {0}, DType::kInt64), Iota({2, 2})),
              Raises(ErrorKind::kRuntime, "source must have shape [1, 2]")
                  .From({"IndexAdd"})
                  .Blaming({"source"}));
}

TEST_P(IndexTest, AnAlphaOfAHigherCategoryIsRefusedByItsCategory) {
  const Tensor x = Make({1}, {0}, DType::kInt64);
  EXPECT_THAT(IndexAdd(x, 0, x, x, 1.0),
              Raises(ErrorKind::kRuntime,
                     "alpha must be an integer for a result of int64, but got the float 1")
                  .From({"IndexAdd"})
                  .Blaming({"alpha"}));
}

TEST_P(IndexTest, MaskedSelectBroadcastsTheInputAndTheMask) {
  const Tensor mask = Make({2, 2}, {0, 1, 1, 1}, DType::kBool);
  EXPECT_THAT(MaskedSelect(Make({2}, {5, 6}), mask), Gives({3}, {6, 5, 6}));
  EXPECT_THAT(MaskedSelect(Iota({2, 2}), Make({2}, {0, 1}, DType::kBool)), Gives({2}, {1, 3}));
  EXPECT_THAT(MaskedSelect(Iota({3}), mask),
              Raises(ErrorKind::kRuntime, "a (3) must match the size of tensor b (2)")
                  .From({"BroadcastShapes", "MaskedSelect"})
                  .Blaming({"input", "mask"}));
}

TEST_P(IndexTest, MaskedSelectNeedsABoolMask) {
  EXPECT_THAT(MaskedSelect(Iota({2}), Iota({2})),
              Raises(ErrorKind::kRuntime, "mask must be a bool tensor, but got float32")
                  .From({"CheckMask", "MaskedSelect"})
                  .Blaming({"mask"}));
}

TEST_P(IndexTest, NonzeroGivesARowOfCoordinatesForEachElement) {
  EXPECT_THAT(Nonzero(Make({2, 3}, {0, 0, 0.5, NAN, -0.0, 0})),
              Gives({2, 2}, {0, 2, 1, 0}, DType::kInt64));
  EXPECT_THAT(Nonzero(Make({}, {1})), Gives({1, 0}, {}, DType::kInt64));
}

TEST_P(IndexTest, BinCountHasAtLeastMinlengthBins) {
  const Tensor x = Make({3}, {2, 0, 2}, DType::kUInt8);
  EXPECT_THAT(BinCount(x), Gives({3}, {1, 0, 2}, DType::kInt64));
  EXPECT_THAT(BinCount(x, std::nullopt, 4), Gives({4}, {1, 0, 2, 0}, DType::kInt64));
  EXPECT_THAT(BinCount(Make({0}, {}, DType::kInt64)), Gives({0}, {}, DType::kInt64));
}

TEST_P(IndexTest, BinCountAddsWeightsAsFloat32OrFloat64) {
  const Tensor x = Make({3}, {1, 0, 1}, DType::kInt64);
  EXPECT_THAT(BinCount(x, Make({3}, {0.5, 2, 4})), Gives({2}, {2, 4.5}));
  EXPECT_THAT(BinCount(x, Make({3}, {1, 2, 4}, DType::kInt32)),
              Gives({2}, {2, 5}, DType::kFloat64));
}

TEST_P(IndexTest, BinCountNeedsAVectorOfBinNumbers) {
  const auto error = [](ErrorKind kind, const char* text) {
    return Raises(kind, text).From({"BinCount"}).Blaming({"input"});
  };
  const Tensor largest =
      Full({1}, std::numeric_limits<int64_t>::max(), DType::kInt64, device()).value();
  EXPECT_THAT(BinCount(Make({}, {0}, DType::kInt64)),
              error(ErrorKind::kRuntime, "a vector, but got shape []"));
  EXPECT_THAT(BinCount(Make({1, 1}, {0}, DType::kInt64)),
              error(ErrorKind::kRuntime, "a vector, but got shape [1, 1]"));
  EXPECT_THAT(BinCount(Iota({1})), error(ErrorKind::kNotImplemented, "integers, but got float32"));
  EXPECT_THAT(BinCount(Make({1}, {-1}, DType::kInt64)),
              error(ErrorKind::kRuntime, "no negative number, but has -1"));
  EXPECT_THAT(BinCount(largest), error(ErrorKind::kRuntime, "asks for too many bins"));
}

TEST_P(IndexTest, BinCountRejectsANegativeMinlength) {
  EXPECT_THAT(BinCount(Make({1}, {0}, DType::kInt64), std::nullopt, -1),
              Raises(ErrorKind::kRuntime, "minlength must be at least 0, but got -1")
                  .From({"BinCount"})
                  .Blaming({"minlength"}));
}

TEST_P(IndexTest, BinCountNeedsARealWeightForEachElement) {
  const Tensor x = Make({1}, {0}, DType::kInt64);
  EXPECT_THAT(BinCount(x, Iota({2})),
              Raises(ErrorKind::kRuntime, "must have the input's shape, [1], but got [2]")
                  .From({"BinCount"})
                  .Blaming({"weights"}));
  EXPECT_THAT(BinCount(x, Make({1}, {1, 2}, DType::kComplex64)),
              Raises(ErrorKind::kNotImplemented, "weights must be real, but got complex64")
                  .From({"BinCount"})
                  .Blaming({"weights"}));
}

TEST_P(IndexTest, EveryTensorMustBeOnTheInputsDevice) {
  if (device().is_cuda()) {
    const Tensor x = Make({1}, {0}, DType::kInt64);
    const Tensor on_cpu = ToCpu(x).value();
    const Raises error(ErrorKind::kRuntime, "is on cpu and not on cuda");
    EXPECT_THAT(Gather(x, 0, on_cpu),
                error.From({"CheckSameDevice", "AsIndex", "Gather"}).Blaming({"index"}));
    EXPECT_THAT(Scatter(x, 0, x, on_cpu),
                error.From({"CheckSameDevice", "ScatterAlong", "Scatter"}).Blaming({"src"}));
    EXPECT_THAT(IndexAdd(x, 0, x, on_cpu),
                error.From({"CheckSameDevice", "IndexAdd"}).Blaming({"source"}));
    EXPECT_THAT(MaskedSelect(x, ToBool(on_cpu).value()),
                error.From({"CheckSameDevice", "MaskedSelect"}).Blaming({"mask"}));
    EXPECT_THAT(BinCount(x, on_cpu),
                error.From({"CheckSameDevice", "BinCount"}).Blaming({"weights"}));
  }
}

TEST_P(IndexTest, ScatterCombinesAllTheValuesForAnElement) {
  const Tensor index = Make({3}, {1, 0, 1}, DType::kInt64);
  const Tensor src = Make({3}, {2, 3, 4});
  EXPECT_THAT(ScatterCombining(Make({2}, {1, 5}), 0, index, src, "multiply"), Gives({2}, {3, 40}));
  EXPECT_THAT(ScatterCombiningInPlace(Make({2}, {1, 5}), 0, index, src, "add"),
              Gives({2}, {4, 11}));
  EXPECT_THAT(ScatterCombiningValue(Make({2}, {1, 5}), 0, index, 2, "multiply"),
              Gives({2}, {2, 20}));
  EXPECT_THAT(ScatterCombiningValueInPlace(Iota({2}), 0, index, 2, "max"),
              Raises(ErrorKind::kRuntime, "'max'").Blaming({"reduce"}));
}

}  // namespace
}  // namespace oneflow::functional
