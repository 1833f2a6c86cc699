#include "functional/comm.yaml.h"
#include "functional/common/collective_builder.h"
#include "functional/split.yaml.h"
#include "oneflow/core/comm/control/skip_guard.h"
#include "oneflow/core/comm/transport/nccl/nccl.h"
#include "oneflow/core/common/config.h"
#include "oneflow/user/kernels/comm/collectives.h"

namespace oneflow::functional::impl {
namespace {

using comm::Collective;
using comm::Group;
using kernels::Route;

using OptionalWork = std::optional<comm::Work>;

Maybe<void> WithoutWork(Maybe<OptionalWork> outcome) {
  if (!outcome.IsOk()) return std::move(outcome).error();
  return Ok();
}

Maybe<OptionalWork> ReduceTo(std::optional<int64_t> dst, const Tensor& tensor,
                             std::string_view op_name, std::optional<Group> group, bool is_async) {
  CollectiveBuilder part = JUST(CollectiveBuilder::In(
      dst.has_value() ? Collective::kReduce : Collective::kAllReduce, group, is_async));
  JUST(part.SetModel(tensor));
  const comm::ReduceOp op = JUST(part.SetOp(op_name));
  const std::optional<int> root =
      dst.has_value() ? std::optional(JUST(part.SetRoot(*dst, "dst"))) : std::nullopt;
  if (root.value_or(part.index()) == part.index()) JUST(part.WillWrite({&tensor, 1}));
  return part.Run(JUST(kernels::PrepareReduce(part.group(), tensor, op, root)), {&tensor, 1});
}

Maybe<OptionalWork> GatherEverywhere(CollectiveBuilder& part, TensorSpan outputs,
                                     const Tensor& input) {
  JUST(part.WillWrite(outputs));
  Route route(Route::Pattern::kAllGather, part.size());
  route.sends.assign(part.size(), JUST(part.Protect(input, &outputs[part.index()])));
  route.receives.assign(outputs.begin(), outputs.end());
  return part.Move(std::move(route));
}

Maybe<OptionalWork> ReduceAndScatter(CollectiveBuilder& part, const Tensor& output,
                                     TensorSpan inputs, std::string_view op_name) {
  const comm::ReduceOp op = JUST(part.SetOp(op_name));
  JUST(part.WillWrite({&output, 1}));
  TensorTuple safe;
  for (const Tensor& input : inputs)
    safe.push_back(JUST(part.Protect(input, std::ssize(safe) == part.index() ? &output : nullptr)));
  return part.Run(JUST(kernels::PrepareReduceScatter(part.group(), safe, output, op)), safe);
}

// Cuts the argument `name` along dimension 0, into a piece for each member.
Maybe<TensorTuple> SplitRows(const Tensor& whole, std::optional<Int64List> sizes, int members,
                             const char* name) {
  const std::string sizes_name = absl::StrCat(name, "_split_sizes");
  CHECK_GT_OR_RETURN(whole.ndim(), 0) << Named(name) << " must have a dimension to split";
  if (!sizes.has_value() || sizes->empty()) {
    CHECK_EQ_OR_RETURN(whole.shape()[0] % members, 0)
        << "without " << sizes_name << ", dimension 0 of " << Named(name)
        << " must be a multiple of the " << members << " ranks, but has size " << whole.shape()[0];
    return functional::SplitInto(whole, members);
  }
  CHECK_EQ_OR_RETURN(sizes->size(), members)
      << Error::ValueError() << Named(sizes_name) << " must hold a size for each of the " << members
      << " ranks, but has " << sizes->size();
  return JUST_MSG(functional::SplitBySizes(whole, *sizes), Named(sizes_name));
}

// The two ranks of a send, of which `other`, the argument `name`, is not this one.
Maybe<Group> PairWith(int64_t other, const char* name, bool sends, std::optional<Group> group) {
  const int rank = JUST(comm::ThisJob())->rank;
  if (!group.has_value()) group = JUST(Group::World());
  JUST(group->IndexOf(rank, "the calling rank"));
  JUST_MSG(group->IndexOf(other, name), Named(name, ""));
  CHECK_NE_OR_RETURN(other, rank) << Error::ValueError() << Named(name)
                                  << " must be another rank than the caller, but both are " << rank;
  return sends ? Group::Pair(rank, static_cast<int>(other))
               : Group::Pair(static_cast<int>(other), rank);
}

// All the messages from one rank to another are in one queue, so a send and its receive compare
// this.
Maybe<uint64_t> MessageFingerprint(std::optional<Group> group, int64_t tag) {
  return comm::MixInto((group.has_value() ? *group : JUST(Group::World())).state().channel, {tag});
}

Maybe<OptionalWork> SendOrReceive(Collective side, const Tensor& tensor, int64_t other,
                                  std::optional<Group> group, int64_t tag, bool is_async) {
  const bool sends = side == Collective::kSend;
  const char* const name = sends ? "dst" : "src";
  CollectiveBuilder part =
      JUST(CollectiveBuilder::In(side, JUST(PairWith(other, name, sends, group)), is_async));
  JUST(part.SetModel(tensor));
  JUST(part.SetRoot(other, name));
  part.descriptor().fingerprint = JUST(MessageFingerprint(group, tag));
  Route route(Route::Pattern::kPairs, 2);
  if (!sends) JUST(part.WillWrite({&tensor, 1}));
  (sends ? route.sends[1] : route.receives[0]) = tensor;
  return part.Move(std::move(route));
}

}  // namespace

Maybe<OptionalWork> AllReduceAsync(const Tensor& tensor, std::string_view op,
                                   std::optional<Group> group, bool async_op) {
  return ReduceTo(std::nullopt, tensor, op, group, async_op);
}

Maybe<OptionalWork> ReduceToRankAsync(const Tensor& tensor, int64_t dst, std::string_view op,
                                      std::optional<Group> group, bool async_op) {
  return ReduceTo(dst, tensor, op, group, async_op);
}

Maybe<OptionalWork> BroadcastAsync(const Tensor& tensor, int64_t src, std::optional<Group> group,
                                   bool async_op) {
  CollectiveBuilder part = JUST(CollectiveBuilder::In(Collective::kBroadcast, group, async_op));
  JUST(part.SetModel(tensor));
  const int root = JUST(part.SetRoot(src, "src"));
  Route route(Route::Pattern::kBroadcast, part.size());
  if (root == part.index()) {
    route.sends.assign(part.size(), tensor);
  } else {
    JUST(part.WillWrite({&tensor, 1}));
    route.receives[root] = tensor;
  }
  return part.Move(std::move(route));
}

Maybe<OptionalWork> AllGatherAsync(TensorSpan tensor_list, const Tensor& tensor,
                                   std::optional<Group> group, bool async_op) {
  CollectiveBuilder part = JUST(CollectiveBuilder::In(Collective::kAllGather, group, async_op));
  JUST(part.SetModel(tensor));
  JUST(part.CheckPieces(tensor_list, "tensor_list"));
  return GatherEverywhere(part, tensor_list, tensor);
}

Maybe<OptionalWork> AllGatherIntoTensorAsync(const Tensor& output_tensor,
                                             const Tensor& input_tensor, std::optional<Group> group,
                                             bool async_op) {
  CollectiveBuilder part = JUST(CollectiveBuilder::In(Collective::kAllGather, group, async_op));
  JUST(part.SetModel(input_tensor));
  JUST(output_tensor.CheckWritable());
  return GatherEverywhere(part, JUST(part.Cut(output_tensor, "output_tensor")), input_tensor);
}

Maybe<OptionalWork> ReduceScatterAsync(const Tensor& output, TensorSpan input_list,
                                       std::string_view op, std::optional<Group> group,
                                       bool async_op) {
  CollectiveBuilder part = JUST(CollectiveBuilder::In(Collective::kReduceScatter, group, async_op));
  JUST(part.SetModel(output));
  JUST(part.CheckPieces(input_list, "input_list"));
  return ReduceAndScatter(part, output, input_list, op);
}

Maybe<OptionalWork> ReduceScatterTensorAsync(const Tensor& output_tensor,
                                             const Tensor& input_tensor, std::string_view op,
                                             std::optional<Group> group, bool async_op) {
  CollectiveBuilder part = JUST(CollectiveBuilder::In(Collective::kReduceScatter, group, async_op));
  JUST(part.SetModel(output_tensor));
  return ReduceAndScatter(part, output_tensor, JUST(part.Cut(input_tensor, "input_tensor")), op);
}

Maybe<OptionalWork> AllToAllAsync(TensorSpan output_tensor_list, TensorSpan input_tensor_list,
                                  std::optional<Group> group, bool async_op) {
  CollectiveBuilder part = JUST(CollectiveBuilder::In(Collective::kAllToAll, group, async_op));
  if (!input_tensor_list.empty()) JUST(part.SetModel(input_tensor_list[0], /*is_uneven=*/true));
  JUST(part.CheckPieces(input_tensor_list, "input_tensor_list"));
  JUST(part.CheckPieces(output_tensor_list, "output_tensor_list"));
  JUST(part.WillWrite(output_tensor_list));
  Route route(Route::Pattern::kPairs, part.size());
  comm::Descriptor& descriptor = part.descriptor();
  for (int member = 0; member < part.size(); ++member) {
    const Tensor& input = input_tensor_list[member];
    const Tensor& output = output_tensor_list[member];
    route.sends[member] = JUST(part.Protect(input, nullptr));
    route.receives[member] = output;
    descriptor.balance += comm::MixInto(comm::MixInto(0, {part.index(), member}), input.shape()) -
                          comm::MixInto(comm::MixInto(0, {member, part.index()}), output.shape());
    descriptor.longest = std::max({descriptor.longest, input.numel(), output.numel()});
  }
  return part.Move(std::move(route));
}

Maybe<OptionalWork> AllToAllSingle(const Tensor& output, const Tensor& input,
                                   std::optional<Int64List> output_split_sizes,
                                   std::optional<Int64List> input_split_sizes,
                                   std::optional<Group> group, bool async_op) {
  const int members = group.has_value() ? group->size() : JUST(Group::World()).size();
  JUST(output.CheckWritable());
  const TensorTuple outputs = JUST(SplitRows(output, output_split_sizes, members, "output"));
  const TensorTuple inputs = JUST(SplitRows(input, input_split_sizes, members, "input"));
  CHECK_OR_RETURN(output.dtype() == input.dtype() && output.device() == input.device())
      << Named("output") << " must have the dtype and the device of " << input << ", but is "
      << output;
  return impl::AllToAllAsync(outputs, inputs, group, async_op);
}

Maybe<OptionalWork> GatherToRankAsync(const Tensor& tensor, std::optional<TensorSpan> gather_list,
                                      int64_t dst, std::optional<Group> group, bool async_op) {
  CollectiveBuilder part = JUST(CollectiveBuilder::In(Collective::kGather, group, async_op));
  JUST(part.SetModel(tensor));
  const int root = JUST(part.SetRoot(dst, "dst"));
  Route route(Route::Pattern::kPairs, part.size());
  const TensorSpan outputs =
      root == part.index() ? gather_list.value_or(TensorSpan()) : TensorSpan();
  if (root == part.index()) {
    JUST(part.CheckPieces(outputs, "gather_list"));
    JUST(part.WillWrite(outputs));
    route.receives.assign(outputs.begin(), outputs.end());
  }
  route.sends[root] = JUST(part.Protect(tensor, outputs.empty() ? nullptr : &outputs[root]));
  return part.Move(std::move(route));
}

Maybe<OptionalWork> ScatterFromRankAsync(const Tensor& tensor,
                                         std::optional<TensorSpan> scatter_list, int64_t src,
                                         std::optional<Group> group, bool async_op) {
  CollectiveBuilder part = JUST(CollectiveBuilder::In(Collective::kScatter, group, async_op));
  JUST(part.SetModel(tensor));
  const int root = JUST(part.SetRoot(src, "src"));
  JUST(part.WillWrite({&tensor, 1}));
  Route route(Route::Pattern::kPairs, part.size());
  route.receives[root] = tensor;
  if (root == part.index()) {
    const TensorSpan inputs = scatter_list.value_or(TensorSpan());
    JUST(part.CheckPieces(inputs, "scatter_list"));
    for (int member = 0; member < part.size(); ++member)
      route.sends[member] = JUST(part.Protect(inputs[member], member == root ? &tensor : nullptr));
  }
  return part.Move(std::move(route));
}

Maybe<void> Send(const Tensor& input, int64_t dst, bool /*send_meta*/, std::optional<Group> group) {
  return WithoutWork(SendOrReceive(Collective::kSend, input, dst, group, 0, /*is_async=*/false));
}

Maybe<comm::Work> StartSend(const Tensor& tensor, int64_t dst, std::optional<Group> group,
                            int64_t tag) {
  return *JUST(SendOrReceive(Collective::kSend, tensor, dst, group, tag, /*is_async=*/true));
}

Maybe<comm::Work> StartRecv(const Tensor& tensor, int64_t src, std::optional<Group> group,
                            int64_t tag) {
  return *JUST(SendOrReceive(Collective::kRecv, tensor, src, group, tag, /*is_async=*/true));
}

Maybe<Tensor> Recv(int64_t src, std::optional<Int64List> shape, std::optional<DType> dtype,
                   std::optional<Device> device, const std::optional<Tensor>& out,
                   std::optional<Group> group) {
  const Group pair = JUST(PairWith(src, "src", /*sends=*/false, group));
  CollectiveBuilder part = JUST(CollectiveBuilder::In(Collective::kRecv, pair));
  JUST(part.SetRoot(src, "src"));
  comm::Descriptor& descriptor = part.descriptor();
  descriptor.fingerprint = JUST(MessageFingerprint(group, 0));
  if (out.has_value()) {
    CHECK_OR_RETURN(shape.value_or(out->shape()) == Int64List(out->shape()) &&
                    dtype.value_or(out->dtype()) == out->dtype() &&
                    device.value_or(out->device()).type() == out->device().type())
        << Named("out") << " must have the shape, dtype and device that are given, but is " << *out;
    JUST(part.SetModel(*out));
    JUST(part.WillWrite({&*out, 1}));
    device = out->device();
  }
  if (shape.has_value()) {
    JUST(CountElements(*shape));
    descriptor.SetShape(*shape);
  }
  if (dtype.has_value()) descriptor.SetDType(*dtype);
  if (device.has_value()) {
    JUST(CheckUsable(pair, *device));
    descriptor.is_cuda = device->is_cuda();
  }

  Route route(Route::Pattern::kPairs, 2);
  if (out.has_value()) {
    route.receives[0] = out;
    JUST(part.Move(std::move(route)));
    return *out;
  }
  Maybe<Tensor> output = Error::RuntimeError();
  const auto receive = [&](comm::Call& call) -> Maybe<void> {
    const comm::Descriptor& sent = call.agreed();
    CHECK_OR_RETURN(sent.ndim >= 0 && sent.dtype >= 0)
        << "rank " << src << " did not say what it sends";
    if (!device.has_value()) device = sent.is_cuda == 1 ? JUST(OwnGpu(pair)) : Device::Cpu();
    const Shape sizes(sent.shape().begin(), sent.shape().end());
    const auto type = static_cast<DType>(sent.dtype);
    output = Tensor::Empty(sizes, type, *device);
    // The sender is already sending. Its data is dropped, so that the pair stays usable.
    route.receives[0] =
        JUST(output.IsOk() || device->is_cuda()
                 ? output
                 : JUST(Tensor::Empty({}, type, *device)).View(sizes, Strides(sizes.size(), 0)));
    return JUST(kernels::PrepareMove(pair, route, type, *device))(call);
  };
  JUST(part.Run(receive));
  return output;
}

Maybe<OptionalWork> BarrierAsync(std::optional<Group> group, bool async_op) {
  CollectiveBuilder part = JUST(CollectiveBuilder::In(Collective::kBarrier, group, async_op));
  return part.Run([](comm::Call& /*call*/) { return Ok(); });
}

// The overloads without `async_op`.

Maybe<void> AllReduce(const Tensor& tensor, std::string_view op, std::optional<Group> group) {
  return WithoutWork(impl::AllReduceAsync(tensor, op, group, false));
}

Maybe<void> ReduceToRank(const Tensor& tensor, int64_t dst, std::string_view op,
                         std::optional<Group> group) {
  return WithoutWork(impl::ReduceToRankAsync(tensor, dst, op, group, false));
}

Maybe<void> Broadcast(const Tensor& tensor, int64_t src, std::optional<Group> group) {
  return WithoutWork(impl::BroadcastAsync(tensor, src, group, false));
}

Maybe<void> AllGather(TensorSpan tensor_list, const Tensor& tensor, std::optional<Group> group) {
  return WithoutWork(impl::AllGatherAsync(tensor_list, tensor, group, false));
}

Maybe<void> AllGatherIntoTensor(const Tensor& output_tensor, const Tensor& input_tensor,
                                std::optional<Group> group) {
  return WithoutWork(impl::AllGatherIntoTensorAsync(output_tensor, input_tensor, group, false));
}

Maybe<void> ReduceScatter(const Tensor& output, TensorSpan input_list, std::string_view op,
                          std::optional<Group> group) {
  return WithoutWork(impl::ReduceScatterAsync(output, input_list, op, group, false));
}

Maybe<void> ReduceScatterTensor(const Tensor& output_tensor, const Tensor& input_tensor,
                                std::string_view op, std::optional<Group> group) {
  return WithoutWork(impl::ReduceScatterTensorAsync(output_tensor, input_tensor, op, group, false));
}

Maybe<void> AllToAll(TensorSpan output_tensor_list, TensorSpan input_tensor_list,
                     std::optional<Group> group) {
  return WithoutWork(impl::AllToAllAsync(output_tensor_list, input_tensor_list, group, false));
}

Maybe<void> GatherToRank(const Tensor& tensor, std::optional<TensorSpan> gather_list, int64_t dst,
                         std::optional<Group> group) {
  return WithoutWork(impl::GatherToRankAsync(tensor, gather_list, dst, group, false));
}

Maybe<void> ScatterFromRank(const Tensor& tensor, std::optional<TensorSpan> scatter_list,
                            int64_t src, std::optional<Group> group) {
  return WithoutWork(impl::ScatterFromRankAsync(tensor, scatter_list, src, group, false));
}

Maybe<void> Barrier(std::optional<Group> group) {
  return WithoutWork(impl::BarrierAsync(group, false));
}

Maybe<Group> NewGroup(Int64List ranks) {
  return JUST_MSG(Group::Create(ranks), Named("ranks", ""));
}

Maybe<Group> NewGroupOfMembers(Int64List ranks) {
  return JUST_MSG(Group::CreateLocally(ranks), Named("ranks", ""));
}

Maybe<Group> ShrinkGroup(std::optional<Group> group) {
  return (group.has_value() ? *group : JUST(Group::World())).Shrink();
}

Maybe<void> DestroyGroup(Group group) { return group.Destroy(); }

Maybe<void> DeclineCall(std::string_view name, std::string_view reason, std::optional<Group> group,
                        std::optional<int64_t> dst, std::optional<int64_t> src) {
  comm::SkipGuard().NotifySkipped({group, dst, src}, std::string(name).c_str(),
                                  Error(ErrorKind::kForeign) << reason);
  return Ok();
}

Maybe<void> Touch(TensorSpan tensors) {
  for (const Tensor& tensor : tensors) {
    if constexpr (kWithCuda) {
      if (tensor.device().is_cuda()) JUST(comm::OrderBeforeCommunication(tensor.device().index()));
    }
  }
  return Ok();
}

Maybe<void> SetTimeout(double seconds) {
  JUST_MSG(comm::SetTimeout(seconds), Named("seconds", ""));
  return Ok();
}

}  // namespace oneflow::functional::impl
