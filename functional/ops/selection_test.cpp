#include <cmath>
#include <limits>

#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(SelectionTest);

TEST_P(SelectionTest, MaximumAndMinimumPromoteAndLetANanWin) {
  const Tensor a = Make({3}, {1.5, 2.5, NAN});
  const Tensor b = Make({1}, {2}, DType::kInt64);
  EXPECT_THAT(Maximum(a, b), Gives({3}, {2, 2.5, NAN}));
  EXPECT_THAT(Minimum(b, a), Gives({3}, {1.5, 2, NAN}));
}

TEST_P(SelectionTest, ClampAppliesTheBoundsThatItIsGiven) {
  const Tensor x = Iota({4});
  EXPECT_THAT(Clamp(x, 1, 2), Gives({4}, {1, 1, 2, 2}));
  EXPECT_THAT(Clamp(x, 1), Gives({4}, {1, 1, 2, 3}));
  EXPECT_THAT(Clamp(x, std::nullopt, 2), Gives({4}, {0, 1, 2, 2}));
  EXPECT_THAT(ClampMin(x, Make({4}, {3, 2, 1, 0})), Gives({4}, {3, 2, 2, 3}));
  EXPECT_THAT(ClampMax(Make({2}, {0, 1}, DType::kInt32), 0.5), Gives({2}, {0, 0.5}));
}

TEST_P(SelectionTest, TheUpperBoundWinsWhenTheBoundsCross) {
  EXPECT_THAT(Clamp(Iota({4}), 2, 1), Gives({4}, {1, 1, 1, 1}));
}

TEST_P(SelectionTest, ClampsInPlaceWriteToTheirInput) {
  const Tensor x = Iota({6});
  EXPECT_TRUE(ClampMinInPlace(x, 1).value().IsSameAs(x));
  EXPECT_TRUE(ClampMaxInPlace(x, 4).value().IsSameAs(x));
  EXPECT_THAT(x, Gives({6}, {1, 1, 2, 3, 4, 4}));
  EXPECT_TRUE(ClampInPlace(x, 2, 3).value().IsSameAs(x));
  EXPECT_THAT(x, Gives({6}, {2, 2, 2, 3, 3, 3}));
}

TEST_P(SelectionTest, ClampNeedsABound) {
  EXPECT_THAT(Clamp(Iota({2})),
              Raises(ErrorKind::kRuntime, "at least one of min and max must not be None")
                  .From({"Clamp"})
                  .Blaming({"min", "max"}));
}

TEST_P(SelectionTest, ANumberMustFitTheResult) {
  const Tensor x = Make({1}, {7}, DType::kInt8);
  const Tensor mask = Make({1}, {1}, DType::kBool);
  const Raises error(ErrorKind::kRuntime, "cannot be converted to type int8 without overflow");
  EXPECT_THAT(Clamp(x, -128, 127), Gives({1}, {7}, DType::kInt8));
  const Raises in_clamp = error.From({"CheckFits", "Fitting", "PickByOrder", "Clamp"});
  EXPECT_THAT(Clamp(x, -129, 127), in_clamp.Blaming({"min"}));
  EXPECT_THAT(Clamp(x, -128, 128), in_clamp.Blaming({"max"}));
  EXPECT_THAT(Maximum(x, 128),
              error.From({"CheckFits", "Fitting", "PickByOrder", "Maximum"}).Blaming({"other"}));
  EXPECT_THAT(Where(mask, 128, x),
              error.From({"CheckFits", "Fitting", "Where"}).Blaming({"input"}));
  const Raises in_fill = error.From({"CheckFits", "MaskedFill"}).Blaming({"value"});
  EXPECT_THAT(MaskedFill(x, mask, 128), in_fill);
  EXPECT_THAT(MaskedFill(x, mask, MakeTensor({}, {128}, DType::kInt64, Device::Cpu())), in_fill);
}

TEST_P(SelectionTest, PickingByOrderRefusesComplexNumbers) {
  const Tensor z = Make({1}, {1, 2}, DType::kComplex64);
  const Raises error(ErrorKind::kNotImplemented, "complex numbers have no order");
  EXPECT_THAT(Minimum(z, 1),
              error.From({"CheckOrdered", "PickByOrder", "Minimum"}).Blaming({"input"}));
  EXPECT_THAT(ClampMin(Iota({1}), z),
              error.From({"CheckOrdered", "PickByOrder", "ClampMin"}).Blaming({"min"}));
}

TEST_P(SelectionTest, WhereBroadcastsAndPromotes) {
  const Tensor mask = Make({2, 1}, {1, 0}, DType::kBool);
  EXPECT_THAT(Where(mask, Make({2}, {1, 2}, DType::kInt32), 0.5), Gives({2, 2}, {1, 2, 0.5, 0.5}));
  EXPECT_THAT(Where(mask, 3, 4), Gives({2, 1}, {3, 4}, DType::kInt64));
}

TEST_P(SelectionTest, WhereBlamesTheShapesThatDoNotBroadcast) {
  EXPECT_THAT(Where(Make({2}, {1, 0}, DType::kBool), 1, Iota({3})),
              Raises(ErrorKind::kRuntime, "a (2) must match the size of tensor b (3)")
                  .From({"BroadcastShapes", "NewOutput", "Map", "Where"})
                  .Blaming({"condition", "other"}));
}

TEST_P(SelectionTest, WhereTrueGivesTheCoordinatesAlongEachDimension) {
  const TensorTuple coordinates = WhereTrue(Make({2, 3}, {0, 0, 5, 7, 0, 0})).value();
  ASSERT_EQ(std::ssize(coordinates), 2);
  EXPECT_THAT(coordinates[0], Gives({2}, {0, 1}, DType::kInt64));
  EXPECT_THAT(coordinates[1], Gives({2}, {2, 0}, DType::kInt64));
  EXPECT_THAT(WhereTrue(Make({}, {1})).value().at(0), Gives({1}, {0}, DType::kInt64));
}

TEST_P(SelectionTest, AMaskMustBeBool) {
  const Tensor x = Iota({2});
  const Raises error(ErrorKind::kRuntime, "must be a bool tensor, but got float32");
  EXPECT_THAT(Where(x, x, x), error.From({"CheckMask", "Where"}).Blaming({"condition"}));
  EXPECT_THAT(MaskedFill(x, x, 0), error.From({"CheckMask", "MaskedFill"}).Blaming({"mask"}));
}

TEST_P(SelectionTest, MaskedFillKeepsTheInputsDType) {
  const Tensor x = Make({2, 2}, {1, 2, 3, 4}, DType::kInt32);
  const Tensor mask = Make({2}, {0, 1}, DType::kBool);
  EXPECT_THAT(MaskedFill(x, mask, 9.5), Gives({2, 2}, {1, 9, 3, 9}, DType::kInt32));
  EXPECT_THAT(MaskedFill(mask, mask, 256), Gives({2}, {0, 1}, DType::kBool));
  EXPECT_TRUE(MaskedFillInPlace(x, mask, Make({}, {7})).value().IsSameAs(x));
  EXPECT_THAT(x, Gives({2, 2}, {1, 7, 3, 7}, DType::kInt32));
}

TEST_P(SelectionTest, MaskedFillRefusesAValueWithDimensions) {
  EXPECT_THAT(MaskedFill(Iota({1}), Make({1}, {1}, DType::kBool), Iota({1})),
              Raises(ErrorKind::kRuntime, "value must be a number or a 0-d tensor")
                  .From({"MaskedFill"})
                  .Blaming({"value"}));
}

TEST_P(SelectionTest, TrianglesZeroOneSideOfADiagonalInANewTensorAndInPlace) {
  using Limits = std::numeric_limits<int64_t>;
  const Values all = {1, 2, 3, 4, 5, 6};
  const struct {
    int64_t diagonal;
    Values lower, upper;
  } cases[] = {
      {0, {1, 0, 0, 4, 5, 0}, {1, 2, 3, 0, 5, 6}},
      {1, {1, 2, 0, 4, 5, 6}, {0, 2, 3, 0, 0, 6}},
      {-1, {0, 0, 0, 4, 0, 0}, all},
      {Limits::max(), all, Values(6)},
      {Limits::min(), Values(6), all},
  };
  for (const auto& [diagonal, lower, upper] : cases) {
    SCOPED_TRACE(diagonal);
    const Tensor x = Make({1, 2, 3}, all, DType::kInt16);
    const Tensor y = Make({2, 3}, all);
    EXPECT_THAT(Tril(x, diagonal), Gives({1, 2, 3}, lower, DType::kInt16));
    EXPECT_THAT(Triu(x, diagonal), Gives({1, 2, 3}, upper, DType::kInt16));
    EXPECT_TRUE(TrilInPlace(x, diagonal).value().IsSameAs(x));
    EXPECT_THAT(x, Gives({1, 2, 3}, lower, DType::kInt16));
    EXPECT_TRUE(TriuInPlace(y, diagonal).value().IsSameAs(y));
    EXPECT_THAT(y, Gives({2, 3}, upper));
  }
}

TEST_P(SelectionTest, TrianglesNeedTwoDimensions) {
  const Raises error =
      Raises(ErrorKind::kRuntime, "at least 2 dimensions, but has 1").Blaming({"input"});
  EXPECT_THAT(Tril(Iota({0, 3})), Gives({0, 3}, {}));
  EXPECT_THAT(Tril(Iota({3})), error.From({"Triangle", "Tril"}));
  EXPECT_THAT(Triu(Iota({3})), error.From({"Triangle", "Triu"}));
}

}  // namespace
}  // namespace oneflow::functional
