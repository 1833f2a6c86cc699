#include "functional/comm.yaml.h"
#include "functional/common/collective_builder.h"
#include "oneflow/core/comm/transport/nccl/nccl.h"
#include "oneflow/core/common/config.h"

#include "oneflow/user/kernels/comm/collectives.h"

namespace oneflow::functional::impl {
namespace {

using comm::Collective;
using comm::Group;
using kernels::Route;

Maybe<void> Move(CollectiveBuilder& part, const Route& route, const Tensor& model) {
  return part.Run(JUST(kernels::PrepareMove(part.group(), route, model.dtype(), model.device())));
}

Maybe<void> ReduceTo(std::optional<int64_t> dst, const Tensor& tensor, std::string_view op_name,
                     std::optional<Group> group) {
  CollectiveBuilder part = JUST(
      CollectiveBuilder::In(dst.has_value() ? Collective::kReduce : Collective::kAllReduce, group));
  JUST(part.SetModel(tensor));
  const comm::ReduceOp op = JUST(part.SetOp(op_name));
  const std::optional<int> root =
      dst.has_value() ? std::optional(JUST(part.SetRoot(*dst, "dst"))) : std::nullopt;
  if (root.value_or(part.index()) == part.index()) JUST(part.WillWrite({&tensor, 1}));
  return part.Run(JUST(kernels::PrepareReduce(part.group(), tensor, op, root)));
}

Maybe<void> GatherEverywhere(CollectiveBuilder& part, TensorSpan outputs, const Tensor& input) {
  JUST(part.WillWrite(outputs));
  Route route(Route::Pattern::kAllGather, part.size());
  route.sends.assign(part.size(), JUST(part.Protect(input, &outputs[part.index()])));
  route.receives.assign(outputs.begin(), outputs.end());
  return Move(part, route, input);
}

Maybe<void> ReduceAndScatter(CollectiveBuilder& part, const Tensor& output, TensorSpan inputs,
                             std::string_view op_name) {
  const comm::ReduceOp op = JUST(part.SetOp(op_name));
  JUST(part.WillWrite({&output, 1}));
  TensorTuple safe;
  for (const Tensor& input : inputs)
    safe.push_back(JUST(part.Protect(input, std::ssize(safe) == part.index() ? &output : nullptr)));
  return part.Run(JUST(kernels::PrepareReduceScatter(part.group(), safe, output, op)));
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

}  // namespace

Maybe<void> AllReduce(const Tensor& tensor, std::string_view op, std::optional<Group> group) {
  return ReduceTo(std::nullopt, tensor, op, group);
}

Maybe<void> ReduceToRank(const Tensor& tensor, int64_t dst, std::string_view op,
                         std::optional<Group> group) {
  return ReduceTo(dst, tensor, op, group);
}

Maybe<void> Broadcast(const Tensor& tensor, int64_t src, std::optional<Group> group) {
  CollectiveBuilder part = JUST(CollectiveBuilder::In(Collective::kBroadcast, group));
  JUST(part.SetModel(tensor));
  const int root = JUST(part.SetRoot(src, "src"));
  Route route(Route::Pattern::kBroadcast, part.size());
  if (root == part.index()) {
    route.sends.assign(part.size(), tensor);
  } else {
    JUST(part.WillWrite({&tensor, 1}));
    route.receives[root] = tensor;
  }
  return Move(part, route, tensor);
}

Maybe<void> AllGather(TensorSpan tensor_list, const Tensor& tensor, std::optional<Group> group) {
  CollectiveBuilder part = JUST(CollectiveBuilder::In(Collective::kAllGather, group));
  JUST(part.SetModel(tensor));
  JUST(part.CheckPieces(tensor_list, "tensor_list"));
  return GatherEverywhere(part, tensor_list, tensor);
}

Maybe<void> AllGatherIntoTensor(const Tensor& output_tensor, const Tensor& input_tensor,
                                std::optional<Group> group) {
  CollectiveBuilder part = JUST(CollectiveBuilder::In(Collective::kAllGather, group));
  JUST(part.SetModel(input_tensor));
  JUST(output_tensor.CheckWritable());
  return GatherEverywhere(part, JUST(part.Cut(output_tensor, "output_tensor")), input_tensor);
}

Maybe<void> ReduceScatter(const Tensor& output, TensorSpan input_list, std::string_view op,
                          std::optional<Group> group) {
  CollectiveBuilder part = JUST(CollectiveBuilder::In(Collective::kReduceScatter, group));
  JUST(part.SetModel(output));
  JUST(part.CheckPieces(input_list, "input_list"));
  return ReduceAndScatter(part, output, input_list, op);
}

Maybe<void> ReduceScatterTensor(const Tensor& output_tensor, const Tensor& input_tensor,
                                std::string_view op, std::optional<Group> group) {
  CollectiveBuilder part = JUST(CollectiveBuilder::In(Collective::kReduceScatter, group));
  JUST(part.SetModel(output_tensor));
  return ReduceAndScatter(part, output_tensor, JUST(part.Cut(input_tensor, "input_tensor")), op);
}

Maybe<void> AllToAll(TensorSpan output_tensor_list, TensorSpan input_tensor_list,
                     std::optional<Group> group) {
  CollectiveBuilder part = JUST(CollectiveBuilder::In(Collective::kAllToAll, group));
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
  return Move(part, route, input_tensor_list[0]);
}

Maybe<void> GatherToRank(const Tensor& tensor, std::optional<TensorSpan> gather_list, int64_t dst,
                         std::optional<Group> group) {
  CollectiveBuilder part = JUST(CollectiveBuilder::In(Collective::kGather, group));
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
  return Move(part, route, tensor);
}

Maybe<void> ScatterFromRank(const Tensor& tensor, std::optional<TensorSpan> scatter_list,
                            int64_t src, std::optional<Group> group) {
  CollectiveBuilder part = JUST(CollectiveBuilder::In(Collective::kScatter, group));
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
  return Move(part, route, tensor);
}

Maybe<void> Send(const Tensor& input, int64_t dst, bool /*send_meta*/, std::optional<Group> group) {
  CollectiveBuilder part = JUST(
      CollectiveBuilder::In(Collective::kSend, JUST(PairWith(dst, "dst", /*sends=*/true, group))));
  JUST(part.SetModel(input));
  JUST(part.SetRoot(dst, "dst"));
  Route route(Route::Pattern::kPairs, 2);
  route.sends[1] = input;
  return Move(part, route, input);
}

Maybe<Tensor> Recv(int64_t src, std::optional<Int64List> shape, std::optional<DType> dtype,
                   std::optional<Device> device, const std::optional<Tensor>& out,
                   std::optional<Group> group) {
  const Group pair = JUST(PairWith(src, "src", /*sends=*/false, group));
  CollectiveBuilder part = JUST(CollectiveBuilder::In(Collective::kRecv, pair));
  JUST(part.SetRoot(src, "src"));
  comm::Descriptor& descriptor = part.descriptor();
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
    JUST(Move(part, route, *out));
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

Maybe<void> Barrier(std::optional<Group> group) {
  return JUST(CollectiveBuilder::In(Collective::kBarrier, group)).Run([](comm::Call& /*call*/) {
    return Ok();
  });
}

Maybe<Group> NewGroup(Int64List ranks) {
  return JUST_MSG(Group::Create(ranks), Named("ranks", ""));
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
