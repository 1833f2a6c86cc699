#include <cmath>

#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(LossesTest);

// The shares of the classes are 1/2, 1/4, 1/4 in the first row, and 1/8, 1/8, 3/4 in the second.
Tensor TwoRowsOfScores(Device device) {
  return MakeTensor({2, 3}, {std::log(2), 0, 0, 0, 0, std::log(6)}, DType::kFloat32, device);
}

TEST_P(LossesTest, CrossEntropyIsMinusTheLogOfTheLabelsShare) {
  const Tensor x = TwoRowsOfScores(device());
  const Tensor labels = Make({2}, {0, 1}, DType::kInt32);
  EXPECT_THAT(CrossEntropy(x, labels, std::nullopt, -100, "none"),
              GivesNear({2}, {std::log(2), std::log(8)}));
  EXPECT_THAT(CrossEntropy(x, labels, std::nullopt, -100, "sum"), GivesNear({}, {std::log(16)}));
  EXPECT_THAT(CrossEntropy(x, labels), GivesNear({}, {std::log(4)}));
}

TEST_P(LossesTest, TheClassesOfAVectorLieAlongIt) {
  EXPECT_THAT(CrossEntropy(Make({2}, {3, 3}, DType::kFloat16), Make({}, {1}, DType::kInt64)),
              GivesNear({}, {std::log(2)}, DType::kFloat16, 1e-3));
}

TEST_P(LossesTest, TheMeanDividesByTheWeightsOfTheLabelsThatCount) {
  const Tensor x = TwoRowsOfScores(device());
  const Tensor weight = Make({3}, {1, 3, 5});
  EXPECT_THAT(CrossEntropy(x, Make({2}, {0, 1}, DType::kInt64), weight),
              GivesNear({}, {(std::log(2) + 3 * std::log(8)) / 4}));
  const Tensor one_ignored = Make({2}, {-100, 1}, DType::kInt64);
  EXPECT_THAT(CrossEntropy(x, one_ignored), GivesNear({}, {std::log(8)}));
  EXPECT_THAT(CrossEntropy(x, one_ignored, weight), GivesNear({}, {std::log(8)}));
}

TEST_P(LossesTest, ProbabilitiesWeightTheLogsAndPromote) {
  const Tensor target = Make({2, 3}, {0.5, 0.5, 0, 1, 0, 0}, DType::kFloat64);
  EXPECT_THAT(CrossEntropy(TwoRowsOfScores(device()), target, std::nullopt, -100, "none"),
              GivesNear({2}, {1.5 * std::log(2), std::log(8)}, DType::kFloat64));
}

TEST_P(LossesTest, SmoothingMixesInAUniformTarget) {
  const Tensor x = Make({2}, {0, std::log(3)});
  const double uniform = -(std::log(0.25) + std::log(0.75)) / 2;
  for (const Tensor& target : {Make({}, {0}, DType::kInt64), Make({2}, {1, 0})}) {
    for (const double share : {0.0, 0.25, 1.0}) {
      EXPECT_THAT(CrossEntropy(x, target, std::nullopt, -100, "mean", share),
                  GivesNear({}, {(1 - share) * std::log(4) + share * uniform}));
    }
  }
}

TEST_P(LossesTest, SmoothingMustBeFromZeroToOne) {
  for (const double share : {-1e-9, 1 + 1e-9, std::nan("")}) {
    EXPECT_THAT(CrossEntropy(Iota({2}), Iota({2}), std::nullopt, -100, "mean", share),
                Raises(ErrorKind::kRuntime, "label_smoothing must be in [0, 1]")
                    .From({"CrossEntropy"})
                    .Blaming({"label_smoothing"}));
  }
}

TEST_P(LossesTest, RejectsAnUnknownReduction) {
  const Tensor x = Iota({2});
  const Raises error =
      Raises(ErrorKind::kValue, "'mean', 'sum' or 'none', but got 'max'").Blaming({"reduction"});
  EXPECT_THAT(CrossEntropy(x, x, std::nullopt, -100, "max"),
              error.From({"CheckReduction", "CrossEntropy"}));
  EXPECT_THAT(MseLoss(x, x, "max"), error.From({"CheckReduction", "MseLoss"}));
}

TEST_P(LossesTest, CrossEntropyNeedsFloatScoresAlongADimension) {
  for (const Tensor& x : {Iota({}), Make({2}, {1, 2}, DType::kInt64)}) {
    EXPECT_THAT(CrossEntropy(x, Iota({2})),
                Raises(ErrorKind::kRuntime, "a floating-point score for each class")
                    .From({"CrossEntropy"})
                    .Blaming({"input"}));
  }
}

TEST_P(LossesTest, CrossEntropyNeedsARealWeightForEachClass) {
  const Tensor x = Iota({2});
  EXPECT_THAT(CrossEntropy(x, x, Iota({3})),
              Raises(ErrorKind::kRuntime, "each of the 2 classes, but has shape [3]")
                  .From({"CrossEntropy"})
                  .Blaming({"weight"}));
  EXPECT_THAT(CrossEntropy(x, x, Make({2}, {1, 2, 3, 4}, DType::kComplex64)),
              Raises(ErrorKind::kRuntime, "weight must be real, but got complex64")
                  .From({"CrossEntropy"})
                  .Blaming({"weight"}));
}

TEST_P(LossesTest, ATargetMustHoldLabelsOrProbabilities) {
  for (const Tensor& target : {Make({}, {1}, DType::kBool), Make({}, {1, 0}, DType::kComplex64)}) {
    EXPECT_THAT(CrossEntropy(Iota({2}), target),
                Raises(ErrorKind::kRuntime, "must hold integer labels or probabilities")
                    .From({"CrossEntropy"})
                    .Blaming({"target"}));
  }
}

TEST_P(LossesTest, TheShapeOfATargetDependsOnWhatItHolds) {
  const Tensor x = Iota({2, 3});
  EXPECT_THAT(CrossEntropy(x, Make({3}, {0, 0, 0}, DType::kInt64)),
              Raises(ErrorKind::kValue, "a target of labels must have shape [2], but got [3]")
                  .From({"CrossEntropy"})
                  .Blaming({"target"}));
  EXPECT_THAT(CrossEntropy(x, Iota({3})),
              Raises(ErrorKind::kValue, "a target of probabilities must have shape [2, 3]")
                  .From({"CrossEntropy"})
                  .Blaming({"target"}));
  EXPECT_THAT(CrossEntropy(x, Iota({2})),
              Raises(ErrorKind::kValue, "class labels, which must be integers")
                  .From({"CrossEntropy"})
                  .Blaming({"target"}));
}

TEST_P(LossesTest, RowCrossEntropyGivesTheLossAndTheSlopesOfEachRow) {
  const Tensor scores = Make({2, 2}, {3, 3, 0, 1});
  const Tensor labels = Make({2, 1}, {1, -1}, DType::kInt64);
  const auto [losses, slopes] = RowCrossEntropy(scores, labels, std::nullopt, 0, true).value();
  EXPECT_THAT(Contiguous(losses), Gives({2, 1}, {std::log(2.0), 0}, DType::kFloat64));
  EXPECT_THAT(Contiguous(slopes), Gives({2, 2}, {0.5, -0.5, 0, 0}));
}

TEST_P(LossesTest, RejectsTheFirstLabelPastEitherEnd) {
  const Tensor x = Make({2}, {0, 0});
  EXPECT_THAT(CrossEntropy(x, Make({}, {1}, DType::kInt64)), GivesNear({}, {std::log(2)}));
  for (const double label : {-1, 2}) {
    EXPECT_THAT(CrossEntropy(x, Make({}, {label}, DType::kInt64)),
                Raises(ErrorKind::kIndex, "target must hold labels of 2 classes")
                    .From({"Check", "Take", "Gather", "AgainstLabels", "CrossEntropy"})
                    .Blaming({"target"}));
  }
}

TEST_P(LossesTest, MseLossReducesTheSquaredErrors) {
  const Tensor x = Make({2}, {1, 5});
  const Tensor target = Make({2}, {2, 2}, DType::kFloat64);
  EXPECT_THAT(MseLoss(x, target, "none"), Gives({2}, {1, 9}, DType::kFloat64));
  EXPECT_THAT(MseLoss(x, target, "sum"), Gives({}, {10}, DType::kFloat64));
  EXPECT_THAT(MseLoss(x, Make({2}, {2, 2}, DType::kInt64)), Gives({}, {5}));
}

TEST_P(LossesTest, MseLossBroadcastsOnlyTheTarget) {
  EXPECT_THAT(MseLoss(Iota({2, 2}), Iota({2})), Gives({}, {2}));
  EXPECT_THAT(MseLoss(Iota({2, 1}), Iota({2})),
              Raises(ErrorKind::kValue, "must have the input's shape, [2, 1], but got [2]")
                  .From({"MseLoss"})
                  .Blaming({"target"}));
}

TEST_P(LossesTest, MseLossNeedsAFloatingPointResult) {
  const Raises error = Raises(ErrorKind::kNotImplemented, "expected a floating-point dtype")
                           .From({"CheckFloat", "MseLoss"});
  EXPECT_THAT(MseLoss(Make({1}, {1}, DType::kUInt8), Make({1}, {1}, DType::kInt8)),
              error.Blaming({"input"}));
  EXPECT_THAT(MseLoss(Iota({1}), Make({1}, {1, 2}, DType::kComplex64)), error.Blaming({"target"}));
}

}  // namespace
}  // namespace oneflow::functional
