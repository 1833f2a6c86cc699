
#include "oneflow/user/kernels/layers/layers.h"
#include "functional/autograd/formula_helpers.h"
#include "functional/common/checks.h"
#include "functional/common/elementwise.h"
#include "functional/common/index_selection.h"
#include "functional/common/matrix_product.h"
#include "functional/functional.h"
#include "functional/global/rules.h"
#include "functional/ops/layers_grad.h"

namespace oneflow::functional::impl {
namespace {

Maybe<void> CheckMatrix(const Tensor& weight) {
  CHECK_EQ_OR_RETURN(weight.ndim(), 2)
      << Named("weight") << " must be a matrix, but has shape " << ToString(weight.shape());
  return Ok();
}

// For the weight and the bias of layer_norm and rms_norm.
Maybe<void> CheckAffine(const std::optional<Tensor>& tensor, const char* name, const Tensor& input,
                        Int64List shape) {
  if (!tensor.has_value()) return Ok();
  CHECK_OR_RETURN(Int64List(tensor->shape()) == shape)
      << Named(name) << " must have the shape normalized_shape, " << ToString(shape) << ", but got "
      << ToString(tensor->shape());
  CHECK_OR_RETURN(!IsComplex(tensor->dtype()))
      << Named(name) << " must be real, but got " << tensor->dtype();
  return CheckSameDevice(input, *tensor, name);
}

// layer_norm, or unless it `centers`, rms_norm.
Maybe<Tensor> NormalizeRows(const Tensor& input, Int64List normalized_shape,
                            const std::optional<Tensor>& weight, const std::optional<Tensor>& bias,
                            double eps, bool centers) {
  JUST(CheckFloat(input.dtype()));
  CHECK_OR_RETURN(!normalized_shape.empty() && std::ssize(normalized_shape) <= input.ndim() &&
                  Int64List(input.shape()).last(normalized_shape.size()) == normalized_shape)
      << Named("normalized_shape") << " must be the last sizes of the input's shape, "
      << ToString(input.shape()) << ", but got " << ToString(normalized_shape);
  JUST(CheckAffine(weight, "weight", input, normalized_shape));
  JUST(CheckAffine(bias, "bias", input, normalized_shape));
  const auto ndim = static_cast<int>(normalized_shape.size());
  if (IsSplitWithinRows(input, ndim)) {
    Tensor output = JUST(Standardized(input, ndim, eps, centers))[0];
    if (weight.has_value()) output = JUST(functional::Mul(output, *weight));
    if (bias.has_value()) output = JUST(functional::Add(output, *bias));
    return JUST(functional::ToDType(output, input.dtype()));
  }
  TensorTuple inputs = {input};
  if (weight.has_value() || bias.has_value()) {
    inputs.push_back(weight.has_value() ? *weight : JUST(functional::NewOnes(input, {})));
    inputs.push_back(bias.has_value() ? *bias : JUST(functional::NewZeros(input, {})));
  }
  const auto rule = [ndim](global::Plan& plan) { global::rules::Rowwise(plan, ndim); };
  return JUST(global::RunWithRule(
      centers ? "layer_norm" : "rms_norm", global::FingerprintOf("", ndim, eps), inputs, rule,
      [&](const TensorTuple& pieces) -> Maybe<TensorTuple> {
        TensorTuple outputs = {JUST(functional::NewEmpty(pieces[0], pieces[0].shape()))};
        JUST(
            kernels::LayerNorm({.inputs = pieces, .outputs = outputs, .ndim = ndim}, eps, centers));
        return outputs;
      }))[0];
}

}  // namespace

Maybe<Tensor> Linear(const Tensor& input, const Tensor& weight, const std::optional<Tensor>& bias) {
  JUST(CheckMatrix(weight));
  CHECK_OR_RETURN(input.ndim() > 0 && input.shape().back() == weight.shape()[1])
      << "the last dimension of " << Named("input") << " must be that of " << Named("weight")
      << ", but their shapes are " << ToString(input.shape()) << " and "
      << ToString(weight.shape());
  if (bias.has_value()) JUST(CheckSameDType(input, *bias, "bias"));
  const Tensor transposed = JUST(functional::ReverseDims(weight));
  if (!bias.has_value()) return JUST(functional::MatMul(input, transposed));
  // The product is not rounded before the bias is added.
  const Tensor product = JUST(MatrixProduct(input, transposed, AccumulatorDType(input.dtype())));
  JUST(CheckBroadcastsTo(bias->shape(), product.shape()));
  const Tensor total = JUST(product.is_global() ? functional::Add(product, *bias)
                                                : functional::AddInPlace(product, *bias));
  return JUST(functional::ToDType(total, input.dtype()));
}

Maybe<Tensor> Embedding(const Tensor& input, const Tensor& weight,
                        std::optional<int64_t> padding_idx, std::optional<double> max_norm,
                        double norm_type, bool /*scale_grad_by_freq*/, bool /*sparse*/) {
  JUST(CheckMatrix(weight));
  const int64_t rows = weight.shape()[0];
  CHECK_OR_RETURN(!padding_idx.has_value() || (-rows <= *padding_idx && *padding_idx < rows))
      << Error::IndexError() << Named("padding_idx") << " must be in [" << -rows << ", " << rows - 1
      << "], but got " << *padding_idx;
  JUST(CheckIndexDType(input, "input"));
  Shape shape = input.shape();
  shape.push_back(weight.shape()[1]);
  const Tensor index = JUST(functional::Reshape(input, {input.numel()}));
  const Tensor found = JUST_MSG(functional::IndexSelect(weight, 0, index), About(input));
  if (!max_norm.has_value()) return JUST(functional::Reshape(found, shape));
  CHECK_OR_RETURN(*max_norm >= 0) << Named("max_norm") << " must not be negative, but got "
                                  << *max_norm;
  const Tensor shrunk = JUST(functional::Renorm(found, norm_type, 0, *max_norm));
  Tensor output = JUST(functional::Reshape(shrunk, shape));
  JUST(functional::IndexCopyInPlace(JUST(functional::Detach(weight)), 0, index, shrunk));
  return output;
}

Maybe<Tensor> ReluLayer(const Tensor& input, bool inplace) {
  return JUST(inplace ? functional::ReluInPlace(input) : functional::Relu(input));
}

Maybe<Tensor> Gelu(const Tensor& input, std::string_view approximate) {
  CHECK_OR_RETURN(approximate == "none" || approximate == "tanh")
      << Named("approximate") << " must be 'none' or 'tanh', but got '" << approximate << "'";
  JUST(CheckFloat(input.dtype()));
  return JUST(UnaryKeepDType(approximate == "none" ? kernels::map::kGelu : kernels::map::kGeluTanh,
                             input, {}));
}

Maybe<Tensor> LayerNorm(const Tensor& input, Int64List normalized_shape,
                        const std::optional<Tensor>& weight, const std::optional<Tensor>& bias,
                        double eps) {
  return JUST(NormalizeRows(input, normalized_shape, weight, bias, eps, /*centers=*/true));
}

Maybe<Tensor> RmsNorm(const Tensor& input, Int64List normalized_shape,
                      const std::optional<Tensor>& weight, std::optional<double> eps) {
  return JUST(NormalizeRows(input, normalized_shape, weight, std::nullopt,
                            RmsEpsilon(eps, input.dtype()), /*centers=*/false));
}

Maybe<Tensor> Dropout(const Tensor& input, double p, bool training, bool inplace,
                      const std::optional<Generator>& generator) {
  CHECK_OR_RETURN(0 <= p && p <= 1)
      << Error::ValueError() << Named("p") << " must be a probability from 0 to 1, but got " << p;
  if (!training || p == 0) return input;
  JUST(CheckFloatOrComplex(input.dtype()));
  const Tensor keeps = JUST(functional::BernoulliInPlace(
      JUST(functional::NewEmpty(input, input.shape(), DType::kBool)), 1 - p, generator));
  const Tensor output =
      JUST(functional::Where(keeps, JUST(functional::Mul(input, p < 1 ? 1 / (1 - p) : 0.0)), 0));
  return inplace ? JUST(functional::CopyInPlace(input, output)) : output;
}

Maybe<Tensor> OneHot(const Tensor& tensor, int64_t num_classes) {
  CHECK_OR_RETURN(CategoryOf(tensor.dtype()) == DTypeCategory::kInteger)
      << Named("tensor") << " must hold integers, but got " << tensor.dtype();
  CHECK_GE_OR_RETURN(num_classes, -1)
      << Named("num_classes") << " must be at least 0, or -1, but got " << num_classes;
  if (num_classes == -1) {
    CHECK_GT_OR_RETURN(tensor.numel(), 0) << "an empty tensor needs " << Named("num_classes");
    const int64_t largest = JUST(SaturatedItem(JUST(functional::ReduceMax(tensor))));
    num_classes = std::clamp<int64_t>(largest, 0, std::numeric_limits<int64_t>::max() - 1) + 1;
  }
  Shape shape = tensor.shape();
  shape.push_back(num_classes);
  const Tensor labels = JUST(functional::Unsqueeze(JUST(SaturatedToInt64(tensor)), -1));
  const Tensor zeros = JUST(functional::Expand(JUST(functional::NewZeros(labels, {})), shape));
  return JUST_MSG(functional::ScatterValue(zeros, -1, labels, 1),
                  Named("tensor") << " must hold labels of " << num_classes << " classes");
}

}  // namespace oneflow::functional::impl
