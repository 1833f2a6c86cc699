#include "functional/common/collective_builder.h"

#include <algorithm>

#include "functional/autograd/history.h"
#include "functional/common/checks.h"
#include "functional/common/memory_overlap.h"
#include "functional/convert.yaml.h"
#include "functional/split.yaml.h"
#include "oneflow/core/comm/transport/nccl/nccl.h"
#include "oneflow/core/comm/work_queue.h"
#include "oneflow/core/common/config.h"
#include "oneflow/core/device/cuda/runtime.h"

namespace oneflow::functional {

Maybe<void> CheckUsable(comm::Group group, Device device) {
  if (device.is_cpu() || group.size() == 1) return Ok();
  JUST(cuda::StreamHandle(device.index()));
  if constexpr (kWithCuda) JUST(comm::LoadNccl());
  return group.CheckGpu(device.index());
}

Maybe<Device> OwnGpu(comm::Group group) {
  if (const int used = group.state().gpu; used >= 0) return Device::Cuda(used);
  if (ChosenGpu().has_value()) return Device::Cuda(ChosenGpu());
  const int count = JUST(cuda::DeviceCount());
  const int local = JUST(comm::ThisJob())->local_rank % count;
  for (int step = 0; step < count; ++step) {
    if (cuda::WasUsed((local + step) % count)) return Device::Cuda((local + step) % count);
  }
  return Device::Cuda(local);
}

Maybe<CollectiveBuilder> CollectiveBuilder::In(comm::Collective collective,
                                               std::optional<comm::Group> group, bool is_async) {
  if (!group.has_value()) group = JUST(comm::Group::World());
  if (group->index() < 0) JUST(group->IndexOf(JUST(comm::ThisJob())->rank, "the calling rank"));
  return CollectiveBuilder(collective, *group, is_async);
}

Maybe<void> CollectiveBuilder::SetModel(const Tensor& model, bool is_uneven) {
  JUST(CheckUsable(group_, model.device()));
  model_ = &model;
  descriptor_.SetDType(model.dtype());
  descriptor_.is_cuda = model.device().is_cuda();
  descriptor_.longest = model.numel();
  if (!is_uneven) descriptor_.SetShape(model.shape());
  return Ok();
}

Maybe<int> CollectiveBuilder::SetRoot(int64_t rank, const char* name) {
  descriptor_.root = rank;
  return JUST_MSG(group_.IndexOf(rank, name), Named(name, ""));
}

Maybe<comm::ReduceOp> CollectiveBuilder::SetOp(std::string_view name) {
  const comm::ReduceOp op = JUST_MSG(comm::ParseReduceOp(name), Named("op", ""));
  if (op == comm::ReduceOp::kMax || op == comm::ReduceOp::kMin) JUST(CheckOrdered(model_->dtype()));
  CHECK_OR_RETURN(op != comm::ReduceOp::kAverage || !IsIntegerOrBool(model_->dtype()))
      << Error::NotImplementedError()
      << "an average needs a floating-point or complex dtype, but got " << Given(model_->dtype());
  const comm::ReduceOp actual = JUST(kernels::ForThisMode(op, model_->dtype()));
  descriptor_.reduce_op = static_cast<int8_t>(actual);
  return actual;
}

Maybe<void> CollectiveBuilder::CheckPieces(TensorSpan pieces, std::string_view name) const {
  CHECK_EQ_OR_RETURN(pieces.size(), size())
      << Error::ValueError() << Named(name) << " must hold a tensor for each of the " << size()
      << " ranks, but has " << pieces.size();
  for (const Tensor& piece : pieces) {
    const bool fits =
        descriptor_.ndim == comm::Descriptor::kUnset || piece.shape() == model_->shape();
    CHECK_OR_RETURN(fits && piece.dtype() == model_->dtype() && piece.device() == model_->device())
        << "each piece of " << Named(name) << " must be like " << *model_ << ", but piece "
        << &piece - pieces.data() << " is " << piece;
  }
  return Ok();
}

Maybe<TensorTuple> CollectiveBuilder::Cut(const Tensor& whole, std::string_view name) const {
  const bool is_stacked = whole.ndim() == model_->ndim() + 1 && whole.shape()[0] == size();
  CHECK_OR_RETURN(is_stacked || (whole.ndim() == model_->ndim() && whole.ndim() > 0 &&
                                 whole.shape()[0] % size() == 0))
      << Named(name) << " must be " << size() << " pieces of shape " << ToString(model_->shape())
      << ", concatenated or stacked along dimension 0, but has shape " << ToString(whole.shape());
  TensorTuple pieces =
      JUST(is_stacked ? functional::Unbind(whole) : functional::SplitInto(whole, size()));
  JUST(CheckPieces(pieces, name));
  return pieces;
}

Maybe<void> CollectiveBuilder::WillWrite(TensorSpan tensors) {
  PerDim<const Tensor*> by_address;
  for (const Tensor& tensor : tensors) {
    JUST(tensor.CheckWritable());
    if (tensor.numel() > 0) by_address.push_back(&tensor);
  }
  std::sort(by_address.begin(), by_address.end(),
            [](const Tensor* a, const Tensor* b) { return std::less()(a->data(), b->data()); });
  for (size_t i = 1; i < by_address.size(); ++i) {
    const Tensor& a = *by_address[i - 1];
    const Tensor& b = *by_address[i];
    // Tensors with gaps may interleave, as the columns of a matrix do.
    CHECK_OR_RETURN(a.data() != b.data() &&
                    !(a.is_contiguous() && a.MayShareMemoryWith(b) && b.is_contiguous()))
        << "outputs " << &a - tensors.data() << " and " << &b - tensors.data()
        << " share memory; give each rank's piece a tensor of its own" << About(a);
  }
  written_ = tensors;
  return Ok();
}

Maybe<Tensor> CollectiveBuilder::Protect(const Tensor& input, const Tensor* twin) const {
  if (twin != nullptr && AreSameElements(input, *twin)) return input;
  const auto meets = [&](const Tensor& target) { return input.MayShareMemoryWith(target); };
  if (std::none_of(written_.begin(), written_.end(), meets)) return input;
  return functional::Clone(input);
}

Maybe<std::optional<comm::Work>> CollectiveBuilder::Run(kernels::Transfer transfer,
                                                        TensorSpan inputs) {
  const Device device = model_ != nullptr ? model_->device() : Device::Cpu();
  if (is_async_) {
    comm::Work work =
        JUST(comm::StartCall(group_, descriptor_, std::move(transfer), device, inputs, written_));
    CountWrites();
    return std::optional(std::move(work));
  }
  bool has_written = false;
  const auto body = [&](comm::Call& call) {
    has_written = true;
    Maybe<void> moved = transfer(call);
    has_written = !call.is_called_off();
    return moved;
  };
  Maybe<void> outcome = comm::Call::Run(group_, descriptor_, body, device);
  if (has_written) CountWrites();
  if (!outcome.IsOk()) return std::move(outcome).error();
  return std::optional<comm::Work>();
}

Maybe<std::optional<comm::Work>> CollectiveBuilder::Move(kernels::Route route) {
  TensorTuple inputs;
  for (const std::optional<Tensor>& sent : route.sends) {
    if (is_async_ && sent.has_value() && (inputs.empty() || !inputs.back().IsSameAs(*sent)))
      inputs.push_back(*sent);
  }
  return Run(
      JUST(kernels::PrepareMove(group_, std::move(route), model_->dtype(), model_->device())),
      inputs);
}

void CollectiveBuilder::CountWrites() const {
  for (const Tensor& tensor : written_) {
    tensor.storage().CountWrite();
    if (!tensor.is_plain()) autograd::ForbidGradient(tensor, "collective");
  }
}

}  // namespace oneflow::functional
