#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(SubscriptTest);

TEST_P(SubscriptTest, IntegersAndSlicesGiveAView) {
  const Tensor x = Iota({2, 3});
  EXPECT_THAT(GetItem(x, {1}), Gives({3}, {3, 4, 5}));
  EXPECT_THAT(GetItem(x, {-2, Slice{1, 9}}), Gives({2}, {1, 2}));
  EXPECT_THAT(GetItem(x, {Ellipsis(), NewAxis(), 2}), Gives({2, 1}, {2, 5}));
  const Tensor reversed = GetItem(x, {Slice(), Slice{.step = -2}}).value();
  EXPECT_THAT(reversed, Gives({2, 2}, {2, 0, 5, 3}));
  EXPECT_TRUE(reversed.SharesStorageWith(x));
}

TEST_P(SubscriptTest, TensorsOfPositionsGiveACopy) {
  const Tensor x = Iota({2, 3});
  const Tensor columns = Make({2}, {2, -3}, DType::kInt32);
  EXPECT_THAT(GetItem(x, {Slice(), columns}), Gives({2, 2}, {2, 0, 5, 3}));
  EXPECT_THAT(GetItem(x, {Make({2}, {1, 0}, DType::kInt64), columns}), Gives({2}, {5, 0}));
  EXPECT_FALSE(GetItem(x, {Slice(), columns}).value().SharesStorageWith(x));
}

TEST_P(SubscriptTest, AMaskSelectsInRowMajorOrder) {
  const Tensor x = Iota({2, 2});
  const Tensor mask = Make({2, 2}, {0, 1, 1, 1}, DType::kBool);
  EXPECT_THAT(GetItem(x, {mask}), Gives({3}, {1, 2, 3}));
  EXPECT_THAT(GetItem(ReverseDims(x).value(), {mask}), Gives({3}, {2, 1, 3}));
}

TEST_P(SubscriptTest, SetItemWritesThroughEveryKindOfIndex) {
  const Tensor x = Iota({2, 2});
  EXPECT_THAT(SetItem(x, {0}, Make({1, 2}, {5, 6})), Succeeds());
  EXPECT_THAT(x, Gives({2, 2}, {5, 6, 2, 3}));
  EXPECT_THAT(SetItem(x, {Slice(), Make({1}, {1}, DType::kInt64)}, 7), Succeeds());
  EXPECT_THAT(x, Gives({2, 2}, {5, 7, 2, 7}));
  EXPECT_THAT(SetItem(x, {Make({2, 2}, {1, 0, 0, 1}, DType::kBool)}, -1), Succeeds());
  EXPECT_THAT(x, Gives({2, 2}, {-1, 7, 2, -1}));
}

TEST_P(SubscriptTest, AddItemAddsOnceForEachOccurrence) {
  const Tensor x = Iota({3});
  EXPECT_THAT(AddItem(x, {Make({3}, {0, 0, 2}, DType::kInt64)}, 10), Gives({3}, {20, 1, 12}));
  EXPECT_TRUE(AddItem(x, {Slice{1}}, Make({2}, {1, 2})).value().IsSameAs(x));
  EXPECT_THAT(x, Gives({3}, {20, 2, 14}));
}

TEST_P(SubscriptTest, IndexPutLeavesItsInputAlone) {
  const Tensor x = Iota({3});
  const Tensor values = Make({2}, {10, 20});
  EXPECT_THAT(IndexPut(x, {Make({2}, {2, 0}, DType::kInt64)}, values), Gives({3}, {20, 1, 10}));
  EXPECT_THAT(IndexPut(x, {Make({2}, {1, 1}, DType::kInt64)}, values, /*accumulate=*/true),
              Gives({3}, {0, 31, 2}));
  EXPECT_THAT(x, Gives({3}, {0, 1, 2}));
}

TEST_P(SubscriptTest, IndexPutInPlaceWritesToItsInput) {
  const Tensor x = Iota({3});
  EXPECT_TRUE(
      IndexPutInPlace(x, {Make({}, {1}, DType::kInt64)}, Make({}, {9})).value().IsSameAs(x));
  EXPECT_THAT(x, Gives({3}, {0, 9, 2}));
}

TEST_P(SubscriptTest, RejectsAMalformedIndex) {
  const Tensor x = Iota({2, 3});
  EXPECT_THAT(GetItem(x, {Make({1}, {0}, DType::kUInt8)}),
              Raises(ErrorKind::kIndex, "a uint8 index is ambiguous")
                  .From({"CountIndexedDims", "ResolveSubscript", "GetItem"})
                  .Blaming({"index"}));
  EXPECT_THAT(SetItem(x, {Iota({1})}, 1),
              Raises(ErrorKind::kIndex, "integers or bools, but got float32")
                  .From({"CountIndexedDims", "ResolveSubscript", "SetItem"})
                  .Blaming({"index"}));
  EXPECT_THAT(AddItem(x, {Ellipsis(), Ellipsis()}, 1),
              Raises(ErrorKind::kIndex, "an index can have only one ellipsis")
                  .From({"CountIndexedDims", "ResolveSubscript", "AddItem"})
                  .Blaming({"index"}));
  EXPECT_THAT(GetItem(x, {0, 0, 0}),
              Raises(ErrorKind::kIndex, "too many indices for tensor of dimension 2: got 3")
                  .From({"CountIndexedDims", "ResolveSubscript", "GetItem"})
                  .Blaming({"index"}));
  EXPECT_THAT(GetItem(x, {Slice{.step = 0}}),
              Raises(ErrorKind::kValue, "slice step cannot be zero")
                  .From({"operator()", "ResolveSubscript", "GetItem"})
                  .Blaming({"index"}));
  EXPECT_THAT(GetItem(x, {Make({1}, {1}, DType::kBool)}),
              Raises(ErrorKind::kIndex, "shape of the mask [1] does not match")
                  .From({"AddMask", "ResolveSubscript", "GetItem"})
                  .Blaming({"index"}));
  EXPECT_THAT(IndexPut(x, {}, Iota({})), Raises(ErrorKind::kIndex, "must hold at least one tensor")
                                             .From({"IndexPut"})
                                             .Blaming({"indices"}));
}

TEST_P(SubscriptTest, TensorsOfPositionsMustBroadcastTogether) {
  const Tensor x = Iota({2, 3});
  const Tensor two = Make({2}, {0, 0}, DType::kInt64);
  const Tensor three = Make({3}, {0, 0, 0}, DType::kInt64);
  const Raises error(ErrorKind::kIndex, "shapes [2] and [3] could not be broadcast together");
  EXPECT_THAT(GetItem(x, {two, three}),
              error.From({"Arrange", "Finish", "GetItem"}).Blaming({"index"}));
  EXPECT_THAT(IndexPut(x, {two, three}, Iota({})),
              error.From({"Arrange", "Finish", "IndexPut"}).Blaming({"indices"}));
}

TEST_P(SubscriptTest, RejectsTheFirstPositionPastEitherEnd) {
  const Tensor x = Iota({3});
  for (const int at : {-4, 3}) {
    const Raises error(ErrorKind::kIndex,
                       absl::StrCat("index ", at, " is out of bounds for dimension 0 with size 3"));
    const Tensor index = Make({1}, {static_cast<double>(at)}, DType::kInt64);
    EXPECT_THAT(GetItem(x, {at}),
                error.From({"operator()", "ResolveSubscript", "GetItem"}).Blaming({"index"}));
    EXPECT_THAT(GetItem(x, {index}), error.From({"Check", "Take", "GetItem"}).Blaming({"index"}));
    EXPECT_THAT(SetItem(x, {index}, 9), error.From({"Check"}).Blaming({"index"}));
    EXPECT_THAT(IndexPutInPlace(x, {index}, Make({}, {9})),
                error.From({"Check", "IndexPut"}).Blaming({"indices"}));
  }
  EXPECT_THAT(x, Gives({3}, {0, 1, 2}));
}

TEST_P(SubscriptTest, AnIndexIsOnTheCpuOrBesideTheInput) {
  const Tensor index = Make({1}, {1}, DType::kInt64);
  EXPECT_THAT(GetItem(Iota({2}), {ToCpu(index).value()}), Gives({1}, {1}));
  if (device().is_cuda()) {
    EXPECT_THAT(GetItem(Ones({2}).value(), {index}),
                Raises(ErrorKind::kRuntime, "device, cpu, but is on cuda:0")
                    .From({"operator()", "ResolveSubscript", "GetItem"})
                    .Blaming({"index"}));
  }
}

TEST_P(SubscriptTest, AValueMustFitWhatIsWritten) {
  const Tensor x = Make({3}, {0, 1, 2}, DType::kInt8);
  const Tensor index = Make({1}, {0}, DType::kInt64);
  const Tensor pair = Make({2}, {1, 2}, DType::kInt8);
  EXPECT_THAT(IndexPut(x, {index}, Iota({1})),
              Raises(ErrorKind::kRuntime, "dtype, int8, but got float32")
                  .From({"CheckSameDType", "WriteSelected", "IndexPut"})
                  .Blaming({"values"}));
  const Raises misfit(ErrorKind::kRuntime, "shape [2] cannot be broadcast");
  EXPECT_THAT(AddItem(x, {index}, pair),
              misfit.From({"CheckBroadcastsTo", "WriteSelected", "AddItem"}).Blaming({"value"}));
  EXPECT_THAT(SetItem(x, {Slice()}, pair),
              misfit.From({"CheckBroadcastsTo", "CopyInPlace", "SetItem"}).Blaming({"value"}));
  EXPECT_THAT(SetItem(x, {index}, 128),
              Raises(ErrorKind::kRuntime, "128 cannot be converted to type int8")
                  .From({"CheckFits", "FillInPlace", "Full", "WriteSelected"})
                  .Blaming({"value"}));
}

TEST_P(SubscriptTest, RefusesToWriteToElementsThatShareMemory) {
  const Tensor x = Expand(Iota({1}), {2}).value();
  const Raises error(ErrorKind::kRuntime, "whose elements share memory");
  EXPECT_THAT(SetItem(x, {0}, 1), error.From({"CheckWritable"}).Blaming({"input"}));
  EXPECT_THAT(AddItem(x, {0}, 1), error.From({"CheckWritable"}).Blaming({"input"}));
  EXPECT_THAT(IndexPutInPlace(x, {Make({1}, {0}, DType::kInt64)}, Iota({})),
              error.From({"CheckWritable"}).Blaming({"input"}));
}

}  // namespace
}  // namespace oneflow::functional
