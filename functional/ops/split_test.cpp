#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

// The values of each piece, which must be a view of `whole` with `ndim` dimensions.
std::vector<Values> SplitValues(const Tensor& whole, const Maybe<TensorTuple>& pieces,
                                int ndim = 1) {
  std::vector<Values> values;
  for (const Tensor& piece : pieces.value()) {
    EXPECT_TRUE(piece.SharesStorageWith(whole));
    EXPECT_EQ(piece.dtype(), whole.dtype());
    EXPECT_EQ(piece.ndim(), ndim);
    values.push_back(ValuesOf(piece));
  }
  return values;
}

OF_FUNCTOR_TEST_SUITE(SplitTest);

TEST_P(SplitTest, OnlyTheLastPieceOfASizeIsShorter) {
  const Tensor x = Iota({7});
  const std::vector<Values> expected = {{0, 1, 2}, {3, 4, 5}, {6}};
  for (const auto& pieces : {SplitBySize(x, 3), SplitByNamedSize(x, 3, -1), Chunk(x, 3)})
    EXPECT_EQ(SplitValues(x, pieces), expected);
}

TEST_P(SplitTest, SizesGiveEachPieceItsLength) {
  const Tensor x = Iota({3});
  const std::vector<Values> expected = {{0}, {}, {1, 2}};
  EXPECT_EQ(SplitValues(x, SplitBySizes(x, {1, 0, 2})), expected);
  EXPECT_EQ(SplitValues(x, SplitByNamedSizes(x, {1, 0, 2})), expected);
}

TEST_P(SplitTest, SectionsDifferByAtMostOne) {
  const Tensor x = Iota({7});
  const std::vector<Values> expected = {{0, 1, 2}, {3, 4}, {5, 6}};
  EXPECT_EQ(SplitValues(x, SplitInto(x, 3)), expected);
}

TEST_P(SplitTest, IndicesCutAsSlicesDo) {
  const Tensor x = Iota({4});
  const std::vector<Values> expected = {{0}, {1, 2}, {3}, {}};
  EXPECT_EQ(SplitValues(x, SplitAt(x, {1, -1, 9})), expected);
}

TEST_P(SplitTest, AnEmptyInputGivesEmptyPieces) {
  const Tensor x = Iota({0});
  EXPECT_EQ(SplitValues(x, SplitBySize(x, 0)), std::vector<Values>(1));
  EXPECT_EQ(SplitValues(x, Chunk(x, 3)), std::vector<Values>(3));
  EXPECT_TRUE(Unbind(x).value().empty());
}

TEST_P(SplitTest, HorizontalSplitsCutColumnsAndVerticalOnesRows) {
  const Tensor x = Iota({2, 2});
  const std::vector<Values> columns = {{0, 2}, {1, 3}};
  const std::vector<Values> rows = {{0, 1}, {2, 3}};
  EXPECT_EQ(SplitValues(x, HSplitInto(x, 2), 2), columns);
  EXPECT_EQ(SplitValues(x, HSplitAt(x, {1}), 2), columns);
  EXPECT_EQ(SplitValues(x, VSplitInto(x, 2), 2), rows);
  EXPECT_EQ(SplitValues(x, VSplitAt(x, {1}), 2), rows);
  EXPECT_THAT(HSplitInto(x, 2).value()[1], Gives({2, 1}, {1, 3}));
  EXPECT_THAT(HSplitInto(Iota({4}), 2).value()[1], Gives({2}, {2, 3}));
}

TEST_P(SplitTest, UnbindDropsTheDimension) {
  const Tensor x = Iota({2, 3});
  const std::vector<Values> expected = {{0, 3}, {1, 4}, {2, 5}};
  EXPECT_EQ(SplitValues(x, Unbind(x, -1)), expected);
}

TEST_P(SplitTest, RejectsAnInputWithTooFewDimensions) {
  const Tensor x = Iota({});
  const Raises error(ErrorKind::kRuntime, "a 0-d input cannot be split");
  EXPECT_THAT(SplitBySize(x, 1), error.From({"LengthAlong", "SplitBySize"}).Blaming({"input"}));
  EXPECT_THAT(SplitBySizes(x, {1}), error.From({"LengthAlong", "SplitBySizes"}).Blaming({"input"}));
  EXPECT_THAT(Chunk(x, 1), error.From({"LengthAlong", "Chunk"}).Blaming({"input"}));
  EXPECT_THAT(SplitInto(x, 1), error.From({"LengthAlong", "SplitInto"}).Blaming({"input"}));
  EXPECT_THAT(SplitAt(x, {1}), error.From({"LengthAlong", "SplitAt"}).Blaming({"input"}));
  const Raises needs_one(ErrorKind::kRuntime, "at least 1 dimensions, but has 0");
  EXPECT_THAT(HSplitInto(x, 1), needs_one.From({"SplitDim", "HSplitInto"}).Blaming({"input"}));
  EXPECT_THAT(HSplitAt(x, {1}), needs_one.From({"SplitDim", "HSplitAt"}).Blaming({"input"}));
  const Raises needs_two(ErrorKind::kRuntime, "at least 2 dimensions, but has 1");
  EXPECT_THAT(VSplitInto(Iota({2}), 1),
              needs_two.From({"SplitDim", "VSplitInto"}).Blaming({"input"}));
  EXPECT_THAT(VSplitAt(Iota({2}), {1}),
              needs_two.From({"SplitDim", "VSplitAt"}).Blaming({"input"}));
  EXPECT_THAT(Unbind(x), Raises(ErrorKind::kIndex, "tensor has no dimensions")
                             .From({"ValueAlong", "SizeAlong", "Unbind"})
                             .Blaming({"dim"}));
}

TEST_P(SplitTest, RejectsTheFirstDimensionPastEitherEnd) {
  const Tensor x = Iota({2, 3});
  for (const int dim : {-3, 2}) {
    const Raises error(ErrorKind::kIndex, absl::StrCat("[-2, 1], but got ", dim));
    EXPECT_THAT(SplitBySize(x, 1, dim),
                error.From({"WrapDim", "ValueAlong", "SizeAlong", "SplitBySize"}).Blaming({"dim"}));
    EXPECT_THAT(
        SplitBySizes(x, {1}, dim),
        error.From({"WrapDim", "ValueAlong", "SizeAlong", "SplitBySizes"}).Blaming({"dim"}));
    EXPECT_THAT(Chunk(x, 1, dim),
                error.From({"WrapDim", "ValueAlong", "SizeAlong", "Chunk"}).Blaming({"dim"}));
    EXPECT_THAT(SplitInto(x, 1, dim),
                error.From({"WrapDim", "ValueAlong", "SizeAlong", "SplitInto"}).Blaming({"dim"}));
    EXPECT_THAT(SplitAt(x, {1}, dim),
                error.From({"WrapDim", "ValueAlong", "SizeAlong", "SplitAt"}).Blaming({"dim"}));
    EXPECT_THAT(Unbind(x, dim),
                error.From({"WrapDim", "ValueAlong", "SizeAlong", "Unbind"}).Blaming({"dim"}));
  }
}

TEST_P(SplitTest, ASizeOrACountMustBePositive) {
  const Tensor x = Iota({2, 2});
  const Raises error(ErrorKind::kRuntime, "must be positive, but got 0");
  EXPECT_THAT(SplitBySize(x, 0), error.From({"SplitBySize"}).Blaming({"split_size_or_sections"}));
  EXPECT_THAT(SplitByNamedSize(x, 0),
              error.From({"SplitBySize", "SplitByNamedSize"}).Blaming({"split_size"}));
  EXPECT_THAT(Chunk(x, 0), error.From({"Chunk"}).Blaming({"chunks"}));
  EXPECT_THAT(SplitInto(x, 0), error.From({"SplitInto"}).Blaming({"sections"}));
  EXPECT_THAT(HSplitInto(x, 0), error.From({"SplitInto", "HSplitInto"}).Blaming({"sections"}));
  EXPECT_EQ(SplitBySize(x, 1).value().size(), 2);
  EXPECT_EQ(Chunk(x, 1).value().size(), 1);
  EXPECT_EQ(SplitInto(x, 1).value().size(), 1);
}

TEST_P(SplitTest, SizesMustAddUpToTheLength) {
  const Tensor x = Iota({3});
  const Raises error(ErrorKind::kRuntime, "must be at least 0 and add up to 3");
  for (const Shape& sizes : {Shape{1, 1}, Shape{2, 2}, Shape{-1, 4}}) {
    EXPECT_THAT(SplitBySizes(x, sizes),
                error.From({"SplitBySizes"}).Blaming({"split_size_or_sections"}));
    EXPECT_THAT(SplitByNamedSizes(x, sizes),
                error.From({"SplitBySizes", "SplitByNamedSizes"}).Blaming({"split_size"}));
  }
}

TEST_P(SplitTest, EqualSectionsMustDivideTheLength) {
  const Tensor x = Iota({3, 5});
  EXPECT_THAT(HSplitInto(x, 2), Raises(ErrorKind::kRuntime, "dimension 1, which is 5, but got 2")
                                    .From({"SplitEqually", "HSplitInto"})
                                    .Blaming({"sections"}));
  EXPECT_THAT(VSplitInto(x, 2), Raises(ErrorKind::kRuntime, "dimension 0, which is 3, but got 2")
                                    .From({"SplitEqually", "VSplitInto"})
                                    .Blaming({"sections"}));
}

TEST_P(SplitTest, RefusesToMakeTooManyPieces) {
  const int64_t count = (1 << 24) + 1;
  const Raises error(ErrorKind::kRuntime, "at most 16777216 pieces, but this would make 16777217");
  EXPECT_THAT(SplitInto(Iota({1}), count),
              error.From({"MakePieces", "SplitInto"}).Blaming({"sections"}));
  EXPECT_THAT(Unbind(Expand(Iota({1}), {count}).value()),
              error.From({"MakePieces", "Unbind"}).Blaming({"input"}));
}

}  // namespace
}  // namespace oneflow::functional
