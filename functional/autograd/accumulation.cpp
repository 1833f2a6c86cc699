#include "functional/autograd/accumulation.h"

#include <pthread.h>

#include <mutex>

#include "functional/arithmetic.yaml.h"
#include "functional/autograd/history.h"
#include "functional/convert.yaml.h"
#include "functional/global.yaml.h"
#include "functional/reduce.yaml.h"
#include "functional/view.yaml.h"
#include "oneflow/core/autograd/mode.h"
#include "oneflow/core/device/blocking_region.h"
#include "oneflow/core/device/cuda/streams.h"
#include "oneflow/core/tensor/pending_access.h"

namespace oneflow::autograd {
namespace {

Maybe<void> CheckPlacement(const Tensor& grad, const TensorSpec& spec) {
  const std::optional<Placement> placement =
      grad.is_global() ? std::optional(grad.global().layout.placement) : std::nullopt;
  CHECK_OR_RETURN(placement == spec.placement())
      << "a gradient must be placed as its tensor is, " << spec << ", but got " << grad;
  return Ok();
}

Maybe<Tensor> SumTo(const Tensor& grad, const Shape& shape) {
  // The tensor may have more dimensions than its gradient, if those are of size 1.
  const int extra = grad.ndim() - static_cast<int>(shape.size());
  PerDim<int32_t> dims;
  for (int d = std::min(extra, 0); d < grad.ndim(); ++d) {
    const int64_t size = d < 0 ? 1 : grad.shape()[d];
    const int64_t wanted = d < extra ? 1 : shape[d - extra];
    CHECK_OR_RETURN(size == wanted || wanted == 1)
        << "a gradient of shape " << ToString(grad.shape()) << " does not fit a tensor of shape "
        << ToString(shape);
    if (size != wanted) dims.push_back(d);
  }
  const Tensor total =
      dims.empty() ? grad
                   : JUST(functional::ReduceSum(grad, dims, /*keepdim=*/std::ssize(dims) != extra ||
                                                                dims.back() >= extra));
  return total.shape() == shape ? total : JUST(functional::Reshape(total, shape));
}

bool CanOverwrite(const Tensor& grad) {
  return !IsRecording() && grad.IsSoleOwner() && grad.is_plain() && grad.is_contiguous();
}

// Returns `grad` as a contiguous tensor that shares its memory with nothing, copying if necessary.
Maybe<Tensor> Owned(Tensor grad) {
  if (CanOverwrite(grad)) return grad;
  const Tensor row_major = JUST(functional::Contiguous(grad));
  return row_major.IsSameAs(grad) ? functional::Clone(grad) : row_major;
}

// The mutex is reset after a fork, since the thread that held it does not exist in the child.
std::recursive_mutex& GradUpdateMutex() {
  static std::recursive_mutex* mutex = [] {
    pthread_atfork(nullptr, nullptr, [] { new (&GradUpdateMutex()) std::recursive_mutex; });
    return new std::recursive_mutex;
  }();
  return *mutex;
}

bool CanAddInPlace(const Tensor& total) {
  return !IsRecording() && !SharesHistory(total) &&
         (total.is_global() ? total.global().is_row_major : total.CheckWritable().IsOk());
}

}  // namespace

Maybe<void> CheckGradient(const Tensor& grad, const TensorSpec& spec) {
  CHECK_OR_RETURN(grad.shape() == spec.shape && IsComplex(grad.dtype()) == IsComplex(spec.dtype))
      << "expected a gradient like its tensor, " << spec << ", but got " << grad << About(grad);
  return CheckPlacement(grad, spec);
}

Maybe<Tensor> Conform(Tensor grad, const TensorSpec& spec) {
  if (IsComplex(grad.dtype()) && !IsComplex(spec.dtype)) grad = JUST(functional::RealPart(grad));
  if (grad.shape() != spec.shape) grad = JUST(SumTo(grad, spec.shape));
  if (grad.dtype() != spec.dtype || grad.device() != spec.device)
    grad = JUST(functional::To(grad, spec.device, spec.dtype));
  JUST(CheckPlacement(grad, spec));
  return grad;
}

Maybe<Tensor> ToSbpOf(const Tensor& grad, const TensorSpec& spec) {
  if (!spec.layout.has_value()) return grad;
  return functional::ToGlobal(grad, std::nullopt, spec.layout->sbp);
}

Maybe<void> AddTo(std::optional<Tensor>& total, Tensor grad) {
  if (!total.has_value()) {
    total = std::move(grad);
  } else if (CanOverwrite(*total)) {
    JUST(functional::AddInPlace(*total, grad));
  } else {
    total = JUST(CanOverwrite(grad) ? functional::AddInPlace(grad, *total)
                                    : functional::Add(*total, grad));
  }
  return Ok();
}

Maybe<void> ApplyGradUpdates(std::vector<GradUpdate> updates) {
  for (GradUpdate& update : updates) {
    update.grad = JUST(Owned(std::move(update.grad)));
    if (const std::optional<Tensor> total = update.state->grad)
      JUST(PendingAccess::AwaitAll(*total));
  }

  // Threads may share leaves, and a large addition releases the GIL, so a lock is needed.
  std::unique_lock lock(GradUpdateMutex(), std::try_to_lock);
  if (!lock.owns_lock()) {
    const BlockingRegion region;
    lock.lock();
  }
  // The lock orders the threads, but not their streams.
  if (cuda::UsesSideStream()) JUST(cuda::OrderAfterAllWork());
  OptionalTensors before;
  std::vector<bool> adds_in_place;
  for (auto& [state, grad] : updates) {
    std::optional<Tensor> total = state->grad;
    adds_in_place.push_back(total.has_value() && CanAddInPlace(*total));
    if (total.has_value() && !adds_in_place.back()) grad = JUST(functional::Add(*total, grad));
    before.push_back(std::move(total));
  }
  // If another thread has assigned to `grad` in the meantime, its assignment wins.
  for (size_t i = 0; i < updates.size(); ++i) {
    const auto& [state, grad] = updates[i];
    if (adds_in_place[i]) {
      JUST(functional::AddInPlace(*before[i], grad));
    } else if (state->grad.has_value() ? before[i].has_value() && state->grad->IsSameAs(*before[i])
                                       : !before[i].has_value()) {
      state->grad = grad;
    }
  }
  return cuda::UsesSideStream() ? cuda::OrderBeforeAllWork() : Ok();
}

}  // namespace oneflow::autograd
