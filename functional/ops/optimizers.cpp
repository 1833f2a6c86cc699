#include <cmath>

#include "functional/common/checks.h"
#include "functional/convert.yaml.h"
#include "functional/optimizers.yaml.h"
#include "oneflow/user/kernels/copy/copy.h"
#include "oneflow/user/kernels/optimizers/update.h"

namespace oneflow::functional::impl {
namespace {

using kernels::Optimizer;
using UpdateRule = kernels::UpdateRule<double>;

// There must be from `least` to `most` states.
Maybe<void> StepBy(const UpdateRule& rule, const Tensor& param, const Tensor& gradient,
                   TensorSpan state, size_t least, size_t most) {
  JUST(CheckFloat(param.dtype()));
  CHECK_OR_RETURN(least <= state.size() && state.size() <= most)
      << Named("state") << " must have from " << least << " to " << most << " tensors, but has "
      << state.size();
  TensorTuple given = {param, gradient};
  given.insert(given.end(), state.begin(), state.end());
  TensorTuple dense;
  for (size_t k = 0; k < given.size(); ++k) {
    const Tensor& tensor = given[k];
    CHECK_OR_RETURN(tensor.shape() == param.shape() && tensor.dtype() == param.dtype() &&
                    tensor.device() == param.device())
        << Named(k == 1 ? "gradient" : "state") << " must be like its parameter, " << param
        << ", but got " << tensor;
    if (k != 1) JUST(tensor.CheckWritable());
    const Tensor own = JUST(functional::Contiguous(tensor));
    CHECK_OR_RETURN(std::ranges::none_of(dense, [&](const Tensor& other) {
      return other.MayShareMemoryWith(own);
    })) << "a parameter, its gradient and its state must not share memory";
    dense.push_back(own);
  }
  JUST(kernels::Update(rule, dense));
  for (size_t k = 0; k < given.size(); ++k) {
    if (k != 1 && !dense[k].SharesStorageWith(given[k])) JUST(kernels::Copy(dense[k], given[k]));
    if (k > 1) given[k].storage().CountWrite();
  }
  return Ok();
}

}  // namespace

Maybe<void> SgdStep(const Tensor& param, const Tensor& gradient, TensorSpan state, double lr,
                    double weight_decay, bool maximize, double momentum, double dampening,
                    bool nesterov) {
  UpdateRule rule{Optimizer::kSgd, lr, maximize ? -1.0 : 1.0, weight_decay};
  rule.momentum = {momentum, 1 - dampening};
  rule.is_nesterov = nesterov;
  return StepBy(rule, param, gradient, state, 0, 1);
}

Maybe<void> AdamStep(const Tensor& param, const Tensor& gradient, TensorSpan state, double lr,
                     double weight_decay, bool maximize, double beta1, double beta2, double eps,
                     double step, bool decouples_decay) {
  UpdateRule rule{Optimizer::kAdam, lr / (1 - std::pow(beta1, step)), maximize ? -1.0 : 1.0,
                  decouples_decay ? 0 : weight_decay};
  rule.shrinkage = decouples_decay ? 1 - lr * weight_decay : 1;
  rule.momentum = {beta1, 1 - beta1};
  rule.squares = {beta2, 1 - beta2};
  rule.correction = 1 / std::sqrt(1 - std::pow(beta2, step));
  rule.eps = eps;
  return StepBy(rule, param, gradient, state, 2, 3);
}

Maybe<void> RmsPropStep(const Tensor& param, const Tensor& gradient, TensorSpan state, double lr,
                        double weight_decay, bool maximize, double alpha, double eps,
                        double momentum, bool centered) {
  UpdateRule rule{Optimizer::kRmsProp, lr, maximize ? -1.0 : 1.0, weight_decay};
  rule.momentum = {momentum, 1};
  rule.squares = {alpha, 1 - alpha};
  rule.eps = eps;
  rule.is_centered = centered;
  return StepBy(rule, param, gradient, state, centered ? 2 : 1, centered ? 3 : 2);
}

}  // namespace oneflow::functional::impl
