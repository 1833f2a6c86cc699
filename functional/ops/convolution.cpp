#include "oneflow/user/kernels/windows/convolution.h"

#include "functional/autograd/formula_helpers.h"
#include "functional/common/checks.h"
#include "functional/common/window_axes.h"
#include "functional/functional.h"

namespace oneflow::functional::impl {
namespace {

using kernels::ConvolutionPart;

struct ConvOptions {
  bool is_transposed() const { return output_padding.has_value(); }

  int dims;
  Int64List stride;
  Int64List padding;
  Int64List dilation;
  int64_t groups;
  std::string_view named_padding = "valid";
  std::optional<Int64List> output_padding = std::nullopt;
};

// The arguments of the private ops, for two dimensions.
struct ConvGeometry {
  Shape size;
  Shape steps;
};

Maybe<int64_t> StepAlong(Int64List values, int axis, int dims, const char* name, int64_t least) {
  CHECK_OR_RETURN(values.size() == 1 || std::ssize(values) == dims)
      << Named(name) << " must be an int or a sequence of " << dims << ", but got "
      << ToString(values);
  const int64_t value = values[values.size() == 1 ? 0 : axis];
  JUST(CheckWindowStep(value, name, least));
  return value;
}

Maybe<void> AddAxis(int axis, int64_t length, int64_t taps, const ConvOptions& options,
                    ConvGeometry& geometry) {
  const int64_t stride = JUST(StepAlong(options.stride, axis, options.dims, "stride", 1));
  const int64_t dilation = JUST(StepAlong(options.dilation, axis, options.dims, "dilation", 1));
  int64_t padding = JUST(StepAlong(options.padding, axis, options.dims, "padding", 0));
  CHECK_OR_RETURN(taps > 0 && length > 0)
      << Named("input") << " and " << Named("weight")
      << " must have positions, but their sizes are " << length << " and " << taps;
  JUST(CheckedAxis(length, taps, {stride, padding, dilation}, length));
  const int64_t reach = (taps - 1) * dilation + 1;
  int64_t size = length;
  if (options.is_transposed()) {
    const int64_t extra =
        JUST(StepAlong(*options.output_padding, axis, options.dims, "output_padding", 0));
    CHECK_LT_OR_RETURN(extra, std::max(stride, dilation))
        << Named("output_padding") << " must be less than the stride or the dilation, but got "
        << extra;
    size = (length - 1) * stride + reach + extra - 2 * padding;
    CHECK_GT_OR_RETURN(size, 0) << "a " << Named("padding") << " of " << padding
                                << " leaves nothing of the result";
  } else if (options.named_padding == "same") {
    CHECK_EQ_OR_RETURN(stride, 1) << "padding='same' needs a " << Named("stride")
                                  << " of 1, but got " << stride;
    padding = (reach - 1) / 2;
  } else {
    CHECK_LE_OR_RETURN(reach, length + 2 * padding)
        << "a window of " << Named("weight") << " spans " << reach << " elements, but the padded "
        << Named("input") << " has only " << length + 2 * padding;
    size = (length + 2 * padding - reach) / stride + 1;
  }
  geometry.size.push_back(size);
  geometry.steps.insert(geometry.steps.end(), {stride, padding, dilation});
  return Ok();
}

// Returns the number of channels in the result.
Maybe<int64_t> CheckChannels(int64_t channels, const Tensor& weight, int64_t groups,
                             bool is_transposed) {
  JUST(CheckWindowStep(groups, "groups", 1));
  const int64_t first = weight.shape()[0];
  const int64_t second = weight.shape()[1];
  CHECK_OR_RETURN(first % groups == 0 && second <= kMaxWindowStep &&
                  channels == (is_transposed ? first : second * groups))
      << "with " << Named("groups") << "=" << groups << ", a " << Named("weight") << " of shape "
      << ToString(weight.shape()) << " does not fit an " << Named("input") << " of " << channels
      << " channels";
  return is_transposed ? second * groups : first;
}

// A complex convolution is four real ones.
Maybe<Tensor> ConvolveParts(const Tensor& x, const Tensor& w, const ConvGeometry& geometry,
                            const ConvOptions& options) {
  const auto real = [&](const Tensor& a, const Tensor& b) {
    return (options.is_transposed() ? functional::ConvolutionToInput : functional::Convolution)(
        a, b, geometry.size, geometry.steps, options.groups);
  };
  if (!IsComplex(x.dtype())) return real(x, w);
  const Tensor a = JUST(functional::RealPart(x));
  const Tensor b = JUST(functional::ImaginaryPart(x));
  const Tensor c = JUST(functional::RealPart(w));
  const Tensor d = JUST(functional::ImaginaryPart(w));
  const Tensor real_part = JUST(functional::Sub(JUST(real(a, c)), JUST(real(b, d))));
  const Tensor imaginary_part = JUST(functional::Add(JUST(real(a, d)), JUST(real(b, c))));
  return functional::MakeComplex(real_part, imaginary_part);
}

Maybe<Tensor> Convolve(const Tensor& input, const Tensor& weight, const std::optional<Tensor>& bias,
                       const ConvOptions& options) {
  const int dims = options.dims;
  JUST(CheckFloatOrComplex(input.dtype()));
  JUST(CheckRank(input, "input", dims + 1, dims + 2));
  JUST(CheckRank(weight, "weight", dims + 2, dims + 2));
  JUST(CheckSameDType(input, weight, "weight"));
  JUST(CheckSameDevice(input, weight, "weight"));
  CHECK_OR_RETURN(options.named_padding == "valid" || options.named_padding == "same")
      << Named("padding") << " must be 'valid', 'same' or numbers, but got '"
      << options.named_padding << "'";
  const bool is_batched = input.ndim() == dims + 2;
  const int64_t filters = JUST(CheckChannels(input.shape()[is_batched ? 1 : 0], weight,
                                             options.groups, options.is_transposed()));
  if (bias.has_value()) {
    CHECK_OR_RETURN(bias->shape() == Shape{filters})
        << Named("bias") << " must have an element for each of the " << filters
        << " channels of the result, but has shape " << ToString(bias->shape());
    JUST(CheckSameDType(input, *bias, "bias"));
    JUST(CheckSameDevice(input, *bias, "bias"));
  }
  ConvGeometry geometry;
  if (dims == 1) geometry = {{1}, {1, 0, 1}};
  for (int axis = 0; axis < dims; ++axis)
    JUST(AddAxis(axis, input.shape()[input.ndim() - dims + axis], weight.shape()[2 + axis], options,
                 geometry));

  Tensor x = JUST(Widened(is_batched ? input : JUST(functional::Unsqueeze(input, 0))));
  Tensor w = JUST(Widened(weight));
  if (dims == 1) {
    x = JUST(functional::Unsqueeze(x, 2));
    w = JUST(functional::Unsqueeze(w, 2));
  }
  Tensor output = JUST(ConvolveParts(x, w, geometry, options));
  if (bias.has_value()) {
    const Tensor offsets = JUST(functional::Reshape(*bias, {filters, 1, 1}));
    output = JUST(output.is_global() ? functional::Add(output, offsets)
                                     : functional::AddInPlace(output, offsets));
  }
  if (dims == 1) output = JUST(functional::Squeeze(output, {2}));
  if (!is_batched) output = JUST(functional::Squeeze(output, {0}));
  return functional::ToDType(output, input.dtype());
}

// `a` and `b` are the two tensors of the convolution other than the wanted one, in the YAML's
// order.
Maybe<Tensor> SolveConvolution(ConvolutionPart wanted, const Tensor& a, const Tensor& b,
                               Int64List size, Int64List geometry, int64_t groups) {
  CHECK_OR_RETURN(a.dtype() == DType::kFloat32 || a.dtype() == DType::kFloat64)
      << Error::NotImplementedError() << "expected float32 or float64, but got "
      << Given(a.dtype());
  JUST(CheckSameDType(a, b, "the second tensor"));
  JUST(CheckSameDevice(a, b, "the second tensor"));
  CHECK_OR_RETURN(a.ndim() == 4 && b.ndim() == 4 && size.size() >= 2 && geometry.size() == 6)
      << "expected two 4-D tensors, two sizes and six steps";
  JUST(CheckWindowStep(groups, "groups", 1));
  Shape shape = {a.shape()[0], 0, size[size.size() - 2], size.back()};
  if (wanted == ConvolutionPart::kWeight) {
    CHECK_OR_RETURN(a.shape()[0] == b.shape()[0] && a.shape()[1] % groups == 0 &&
                    b.shape()[1] % groups == 0)
        << "the input, " << a << ", does not fit the output, " << b;
    shape[0] = b.shape()[1];
    shape[1] = a.shape()[1] / groups;
  } else {
    shape[1] = JUST(CheckChannels(a.shape()[1], b, groups, wanted == ConvolutionPart::kInput));
  }
  if (a.numel() == 0 || b.numel() == 0 || JUST(CountElements(shape)) == 0)
    return functional::NewZeros(a, shape);

  Tensor result = JUST(functional::NewEmpty(a, shape));
  const Tensor first = JUST(functional::Contiguous(a));
  const Tensor second = JUST(functional::Contiguous(b));
  const Tensor& input = wanted == ConvolutionPart::kInput ? result : first;
  const Tensor& weight = wanted == ConvolutionPart::kWeight ? result : second;
  const Tensor& output = wanted == ConvolutionPart::kOutput  ? result
                         : wanted == ConvolutionPart::kInput ? first
                                                             : second;
  const kernels::WindowAxis y =
      JUST(CheckedAxis(input.shape()[2], weight.shape()[2], geometry.first(3), output.shape()[2]));
  const kernels::WindowAxis x =
      JUST(CheckedAxis(input.shape()[3], weight.shape()[3], geometry.last(3), output.shape()[3]));
  JUST(kernels::Convolve({input, weight, output, y, x, groups}, wanted));
  return result;
}

}  // namespace

Maybe<Tensor> Conv1d(const Tensor& input, const Tensor& weight, const std::optional<Tensor>& bias,
                     Int64List stride, Int64List padding, Int64List dilation, int64_t groups) {
  return JUST(Convolve(input, weight, bias, {1, stride, padding, dilation, groups}));
}

Maybe<Tensor> Conv1dByKeyword(const Tensor& input, const Tensor& weight,
                              const std::optional<Tensor>& bias, Int64List stride,
                              std::string_view padding, Int64List dilation, int64_t groups) {
  return JUST(Convolve(input, weight, bias, {1, stride, {0}, dilation, groups, padding}));
}

Maybe<Tensor> Conv1dByPosition(const Tensor& input, const Tensor& weight,
                               const std::optional<Tensor>& bias, Int64List stride,
                               std::string_view padding, Int64List dilation, int64_t groups) {
  return Conv1dByKeyword(input, weight, bias, stride, padding, dilation, groups);
}

Maybe<Tensor> ConvTranspose1d(const Tensor& input, const Tensor& weight,
                              const std::optional<Tensor>& bias, Int64List stride,
                              Int64List padding, Int64List output_padding, int64_t groups,
                              Int64List dilation) {
  return JUST(Convolve(input, weight, bias,
                       {1, stride, padding, dilation, groups, "valid", output_padding}));
}

Maybe<Tensor> Conv2d(const Tensor& input, const Tensor& weight, const std::optional<Tensor>& bias,
                     Int64List stride, Int64List padding, Int64List dilation, int64_t groups) {
  return JUST(Convolve(input, weight, bias, {2, stride, padding, dilation, groups}));
}

Maybe<Tensor> Conv2dByKeyword(const Tensor& input, const Tensor& weight,
                              const std::optional<Tensor>& bias, Int64List stride,
                              std::string_view padding, Int64List dilation, int64_t groups) {
  return JUST(Convolve(input, weight, bias, {2, stride, {0}, dilation, groups, padding}));
}

Maybe<Tensor> Conv2dByPosition(const Tensor& input, const Tensor& weight,
                               const std::optional<Tensor>& bias, Int64List stride,
                               std::string_view padding, Int64List dilation, int64_t groups) {
  return Conv2dByKeyword(input, weight, bias, stride, padding, dilation, groups);
}

Maybe<Tensor> ConvTranspose2d(const Tensor& input, const Tensor& weight,
                              const std::optional<Tensor>& bias, Int64List stride,
                              Int64List padding, Int64List output_padding, int64_t groups,
                              Int64List dilation) {
  return JUST(Convolve(input, weight, bias,
                       {2, stride, padding, dilation, groups, "valid", output_padding}));
}

Maybe<Tensor> Convolution(const Tensor& input, const Tensor& weight, Int64List size,
                          Int64List geometry, int64_t groups) {
  return JUST(SolveConvolution(ConvolutionPart::kOutput, input, weight, size, geometry, groups));
}

Maybe<Tensor> ConvolutionToInput(const Tensor& output, const Tensor& weight, Int64List size,
                                 Int64List geometry, int64_t groups) {
  return JUST(SolveConvolution(ConvolutionPart::kInput, output, weight, size, geometry, groups));
}

Maybe<Tensor> ConvolutionToWeight(const Tensor& input, const Tensor& output, Int64List size,
                                  Int64List geometry, int64_t groups) {
  return JUST(SolveConvolution(ConvolutionPart::kWeight, input, output, size, geometry, groups));
}

}  // namespace oneflow::functional::impl
