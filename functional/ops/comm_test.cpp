#include <cmath>

#include "functional/testing/functor_test.h"
#include "oneflow/core/comm/control/wait.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(CommTest);

TEST_P(CommTest, AReductionOverOneRankKeepsTheValues) {
  const Tensor x = Make({2}, {3, -4});
  for (const char* op : {"sum", "max", "min", "avg"}) {
    EXPECT_THAT(AllReduce(x, op), Succeeds());
    EXPECT_THAT(ReduceToRank(x, 0, op), Succeeds());
    EXPECT_THAT(x, Gives({2}, {3, -4}));
  }
}

TEST_P(CommTest, TheSourceOfABroadcastIsOnlyRead) {
  const Tensor x = Expand(Make({1}, {5}), {2}).value();
  EXPECT_THAT(Broadcast(x, 0), Succeeds());
  EXPECT_THAT(x, Gives({2}, {5, 5}));
  EXPECT_EQ(x.storage().version(), 0);
}

TEST_P(CommTest, OneRankReceivesItsOwnPiece) {
  const Tensor input = Make({2}, {3, -4}, DType::kInt32);
  const TensorTuple inputs = {input};
  const Tensor output = Make({2}, {0, 0}, DType::kInt32);
  const TensorTuple outputs = {output};
  const auto expect_received = [&](const Maybe<void>& outcome) {
    EXPECT_THAT(outcome, Succeeds());
    EXPECT_THAT(output, Gives({2}, {3, -4}, DType::kInt32));
    EXPECT_THAT(ZeroInPlace(output), Succeeds());
  };
  expect_received(AllGather(outputs, input));
  expect_received(AllGatherIntoTensor(output, input));
  expect_received(AllGatherIntoTensor(Unsqueeze(output, 0).value(), input));
  expect_received(ReduceScatter(output, inputs));
  expect_received(ReduceScatterTensor(output, input));
  expect_received(ReduceScatterTensor(output, Unsqueeze(input, 0).value()));
  expect_received(AllToAll(outputs, inputs));
  expect_received(GatherToRank(input, outputs));
  expect_received(ScatterFromRank(output, inputs));
}

TEST_P(CommTest, AnAsynchronousCallReturnsItsWork) {
  const Tensor input = Make({2}, {3, -4});
  const TensorTuple inputs = {input};
  const Tensor output = Make({2}, {3, -4});
  const TensorTuple outputs = {output};
  const auto expect_received = [&](const Maybe<std::optional<comm::Work>>& started) {
    const comm::Work work = started.value().value();
    EXPECT_THAT(work.Wait(), Succeeds());
    EXPECT_TRUE(work.IsCompleted().value());
    EXPECT_THAT(output, Gives({2}, {3, -4}));
  };
  expect_received(AllReduceAsync(output, "sum", {}, true));
  expect_received(ReduceToRankAsync(output, 0, "sum", {}, true));
  expect_received(BroadcastAsync(output, 0, {}, true));
  expect_received(BarrierAsync({}, true));
  const auto zeroed = [&] { return ZeroInPlace(output).value(); };
  expect_received(AllGatherAsync({zeroed()}, input, {}, true));
  expect_received(AllGatherIntoTensorAsync(zeroed(), input, {}, true));
  expect_received(ReduceScatterAsync(zeroed(), inputs, "sum", {}, true));
  expect_received(ReduceScatterTensorAsync(zeroed(), input, "sum", {}, true));
  expect_received(AllToAllAsync({zeroed()}, inputs, {}, true));
  expect_received(AllToAllSingle(zeroed(), input, {}, {}, {}, true));
  expect_received(GatherToRankAsync(input, TensorTuple{zeroed()}, 0, {}, true));
  expect_received(ScatterFromRankAsync(zeroed(), inputs, 0, {}, true));
  EXPECT_FALSE(BarrierAsync({}, false).value().has_value());
}

TEST_P(CommTest, AllToAllSingleNeedsASizeForEachRank) {
  const Tensor x = Iota({2});
  EXPECT_THAT(AllToAllSingle(x, x, Shape{2}, Shape{2}), Succeeds());
  EXPECT_THAT(AllToAllSingle(x, x, Shape{1, 1}),
              Raises(ErrorKind::kValue, "must hold a size for each of the 1 ranks")
                  .From({"SplitRows", "AllToAllSingle"})
                  .Blaming({"output_split_sizes"}));
}

TEST_P(CommTest, AShrunkOrDestroyedGroupRefusesCalls) {
  const comm::Group group = NewGroupOfMembers({0}).value();
  const comm::Group survivors = ShrinkGroup(group).value();
  EXPECT_EQ(survivors.ranks(), std::vector{0});
  EXPECT_THAT(Barrier(group), Raises(ErrorKind::kRuntime, "has been shrunk"));
  EXPECT_THAT(DeclineCall("barrier", "no reason", survivors), Succeeds());
  EXPECT_THAT(Barrier(survivors), Succeeds());
  for (int time = 0; time < 2; ++time) EXPECT_THAT(DestroyGroup(survivors), Succeeds());
  EXPECT_THAT(Barrier(survivors), Raises(ErrorKind::kRuntime, "has been destroyed"));
}

TEST_P(CommTest, AnInputMayOverlapItsOutput) {
  const Tensor x = Iota({4});
  EXPECT_THAT(AllGatherIntoTensor(Narrow(x, 0, 1, 3).value(), Narrow(x, 0, 0, 3).value()),
              Succeeds());
  EXPECT_THAT(x, Gives({4}, {0, 0, 1, 2}));
}

TEST_P(CommTest, BarrierAndTouchChangeNothing) {
  const Tensor x = Iota({2});
  EXPECT_THAT(Barrier(), Succeeds());
  EXPECT_THAT(Touch({x}), Succeeds());
  EXPECT_THAT(x, Gives({2}, {0, 1}));
}

TEST_P(CommTest, ANewGroupIsApartFromTheWorld) {
  const comm::Group group = NewGroup({0}).value();
  EXPECT_EQ(group.ranks(), std::vector{0});
  EXPECT_FALSE(group == comm::Group::World().value());
  EXPECT_THAT(Barrier(group), Succeeds());
}

TEST_P(CommTest, ANewGroupHoldsRanksOfTheWorldOnce) {
  EXPECT_THAT(NewGroup({}), Raises(ErrorKind::kValue, "at least one rank")
                                .From({"SortMembers", "Create", "NewGroup"})
                                .Blaming({"ranks"}));
  EXPECT_THAT(NewGroup({0, 0}), Raises(ErrorKind::kValue, "rank 0 is in ranks twice")
                                    .From({"SortMembers", "Create", "NewGroup"})
                                    .Blaming({"ranks"}));
}

TEST_P(CommTest, RejectsTheFirstRankPastEitherEnd) {
  const Tensor x = Iota({2});
  const TensorTuple list = {x};
  for (const int rank : {-1, 1}) {
    const Raises error(ErrorKind::kValue,
                       absl::StrCat("must be in the group, which has rank 0, but got ", rank));
    EXPECT_THAT(ReduceToRank(x, rank),
                error.From({"IndexOf", "SetRoot", "ReduceTo"}).Blaming({"dst"}));
    EXPECT_THAT(Broadcast(x, rank),
                error.From({"IndexOf", "SetRoot", "BroadcastAsync"}).Blaming({"src"}));
    EXPECT_THAT(GatherToRank(x, list, rank),
                error.From({"IndexOf", "SetRoot", "GatherToRankAsync"}).Blaming({"dst"}));
    EXPECT_THAT(ScatterFromRank(x, list, rank),
                error.From({"IndexOf", "SetRoot", "ScatterFromRankAsync"}).Blaming({"src"}));
    EXPECT_THAT(Send(x, rank),
                error.From({"IndexOf", "PairWith", "SendOrReceive"}).Blaming({"dst"}));
    EXPECT_THAT(Recv(rank), error.From({"IndexOf", "PairWith", "Recv"}).Blaming({"src"}));
    EXPECT_THAT(NewGroup({rank}),
                error.From({"IndexOf", "SortMembers", "Create", "NewGroup"}).Blaming({"ranks"}));
  }
}

TEST_P(CommTest, ARankCannotSendToItself) {
  const Raises error(ErrorKind::kValue, "must be another rank than the caller, but both are 0");
  EXPECT_THAT(Send(Iota({2}), 0), error.From({"PairWith", "SendOrReceive"}).Blaming({"dst"}));
  EXPECT_THAT(StartSend(Iota({2}), 0),
              error.From({"PairWith", "SendOrReceive", "StartSend"}).Blaming({"dst"}));
  EXPECT_THAT(StartRecv(Iota({2}), 0),
              error.From({"PairWith", "SendOrReceive", "StartRecv"}).Blaming({"src"}));
  EXPECT_THAT(Recv(0), error.From({"PairWith", "Recv"}).Blaming({"src"}));
}

TEST_P(CommTest, AReductionNeedsAnOpThatSuitsTheDType) {
  const Tensor x = Iota({2});
  const Raises unknown(ErrorKind::kValue, "but got 'median'");
  EXPECT_THAT(AllReduce(x, "median"),
              unknown.From({"ParseReduceOp", "SetOp", "ReduceTo"}).Blaming({"op"}));
  EXPECT_THAT(ReduceScatter(x, {x}, "median"),
              unknown.From({"ParseReduceOp", "SetOp", "ReduceAndScatter"}).Blaming({"op"}));
  for (const char* op : {"max", "min"}) {
    EXPECT_THAT(AllReduce(Make({1}, {1, 2}, DType::kComplex64), op),
                Raises(ErrorKind::kNotImplemented, "complex numbers have no order")
                    .From({"CheckOrdered", "SetOp", "ReduceTo"})
                    .Blaming({"tensor"}));
  }
  EXPECT_THAT(AllReduce(Make({1}, {1}, DType::kInt32), "avg"),
              Raises(ErrorKind::kNotImplemented,
                     "an average needs a floating-point or complex dtype, but got int32")
                  .From({"SetOp", "ReduceTo"})
                  .Blaming({"tensor"}));
}

TEST_P(CommTest, AListHoldsOneTensorForEachRank) {
  const Tensor x = Iota({2});
  const Raises error(ErrorKind::kValue, "must hold a tensor for each of the 1 ranks");
  for (const TensorTuple& list : {TensorTuple(), TensorTuple{x, x}}) {
    EXPECT_THAT(AllGather(list, x),
                error.From({"CheckPieces", "AllGatherAsync"}).Blaming({"tensor_list"}));
    EXPECT_THAT(ReduceScatter(x, list),
                error.From({"CheckPieces", "ReduceScatterAsync"}).Blaming({"input_list"}));
    EXPECT_THAT(AllToAll({x}, list),
                error.From({"CheckPieces", "AllToAllAsync"}).Blaming({"input_tensor_list"}));
    EXPECT_THAT(AllToAll(list, {x}),
                error.From({"CheckPieces", "AllToAllAsync"}).Blaming({"output_tensor_list"}));
    EXPECT_THAT(GatherToRank(x, list),
                error.From({"CheckPieces", "GatherToRankAsync"}).Blaming({"gather_list"}));
    EXPECT_THAT(ScatterFromRank(x, list),
                error.From({"CheckPieces", "ScatterFromRankAsync"}).Blaming({"scatter_list"}));
  }
}

TEST_P(CommTest, EachPieceIsLikeTheRanksOwnTensor) {
  const Tensor x = Iota({2});
  TensorTuple misfits = {Iota({3}), Make({2}, {0, 0}, DType::kInt32)};
  if (device().is_cuda()) misfits.push_back(Ones({2}).value());
  const Raises error(ErrorKind::kRuntime, "must be like float32[2]");
  for (const Tensor& piece : misfits) {
    EXPECT_THAT(AllGather({piece}, x),
                error.From({"CheckPieces", "AllGatherAsync"}).Blaming({"tensor_list"}));
    EXPECT_THAT(
        AllGatherIntoTensor(piece, x),
        error.From({"CheckPieces", "Cut", "AllGatherIntoTensorAsync"}).Blaming({"output_tensor"}));
  }
}

TEST_P(CommTest, AWholeIsItsPiecesConcatenatedOrStacked) {
  const Tensor x = Iota({2});
  const Raises error(ErrorKind::kRuntime, "must be 1 pieces of shape [2]");
  EXPECT_THAT(AllGatherIntoTensor(Iota({2, 2}), x),
              error.From({"Cut", "AllGatherIntoTensorAsync"}).Blaming({"output_tensor"}));
  EXPECT_THAT(ReduceScatterTensor(x, Iota({})),
              error.From({"Cut", "ReduceScatterTensorAsync"}).Blaming({"input_tensor"}));
}

TEST_P(CommTest, AnOutputMustBeWritable) {
  const Tensor x = Iota({2});
  const TensorTuple inputs = {x};
  const Tensor shared = Expand(Iota({1}), {2}).value();
  const TensorTuple outputs = {shared};
  const Raises error(ErrorKind::kRuntime, "whose elements share memory");
  EXPECT_THAT(AllReduce(shared),
              error.From({"CheckWritable", "WillWrite", "ReduceTo"}).Blaming({"tensor"}));
  EXPECT_THAT(
      AllGather(outputs, x),
      error.From({"CheckWritable", "WillWrite", "GatherEverywhere"}).Blaming({"tensor_list"}));
  EXPECT_THAT(AllGatherIntoTensor(shared, x),
              error.From({"CheckWritable", "AllGatherIntoTensorAsync"}).Blaming({"output_tensor"}));
  EXPECT_THAT(ReduceScatter(shared, inputs),
              error.From({"CheckWritable", "WillWrite", "ReduceAndScatter"}).Blaming({"output"}));
  EXPECT_THAT(
      AllToAll(outputs, inputs),
      error.From({"CheckWritable", "WillWrite", "AllToAllAsync"}).Blaming({"output_tensor_list"}));
  EXPECT_THAT(
      GatherToRank(x, outputs),
      error.From({"CheckWritable", "WillWrite", "GatherToRankAsync"}).Blaming({"gather_list"}));
  EXPECT_THAT(
      ScatterFromRank(shared, inputs),
      error.From({"CheckWritable", "WillWrite", "ScatterFromRankAsync"}).Blaming({"tensor"}));
}

TEST_P(CommTest, TheTimeoutIsPositiveAndFinite) {
  const double before = comm::Timeout().count();
  EXPECT_THAT(SetTimeout(0.5), Succeeds());
  for (const double seconds : {0.0, HUGE_VAL, std::nan("")}) {
    EXPECT_THAT(SetTimeout(seconds), Raises(ErrorKind::kValue, "must be positive and finite")
                                         .From({"SetTimeout", "SetTimeout"})
                                         .Blaming({"seconds"}));
  }
  EXPECT_EQ(comm::Timeout().count(), 0.5);
  EXPECT_THAT(SetTimeout(before), Succeeds());
}

}  // namespace
}  // namespace oneflow::functional
