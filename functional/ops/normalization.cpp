#include "functional/autograd/formula_helpers.h"
#include "functional/common/channel_passes.h"
#include "functional/common/checks.h"
#include "functional/functional.h"

namespace oneflow::functional::impl {
namespace {

// The input of a public op, as [samples, groups, channels of a group, positions].
class Channels {
 public:
  // Without `groups`, each channel is one.
  static Maybe<Channels> Of(const Tensor& input, std::optional<int64_t> groups) {
    JUST(CheckFloat(input.dtype()));
    JUST(CheckRank(input, "input", 2));
    const int64_t channels = input.shape()[1];
    CHECK_OR_RETURN(!groups.has_value() || (*groups > 0 && channels % *groups == 0))
        << Named("num_groups") << " must be positive and divide the input's " << channels
        << " channels, but got " << *groups;
    const int64_t positions = JUST(CountElements(Int64List(input.shape()).subspan(2)));
    return Channels(input, JUST(functional::Reshape(
                               input, {input.shape()[0], groups.value_or(channels),
                                       groups.has_value() ? channels / *groups : 1, positions})));
  }

  const Tensor& grouped() const { return grouped_; }

  // Returns a vector with a number for each channel as a coefficient, or else one that is
  // `otherwise`.
  Maybe<Tensor> Coefficient(const std::optional<Tensor>& vector, const char* name,
                            double otherwise = 0) const {
    const Shape shape = {1, grouped_.shape()[1], grouped_.shape()[2], 1};
    if (!vector.has_value()) return functional::NewFull(input_, shape, otherwise, DType::kFloat64);
    CHECK_OR_RETURN(vector->shape() == Shape{input_.shape()[1]})
        << Named(name) << " must have an element for each of the " << input_.shape()[1]
        << " channels, but has shape " << ToString(vector->shape());
    JUST_MSG(CheckFloat(vector->dtype()), Named(name));
    JUST(CheckSameDevice(input_, *vector, name));
    return functional::Reshape(JUST(InDoubles(*vector)), shape);
  }

 private:
  Channels(Tensor input, Tensor grouped) : input_(std::move(input)), grouped_(std::move(grouped)) {}

  Tensor input_;
  Tensor grouped_;
};

struct RunningStatistics {
  const std::optional<Tensor>& mean;
  const std::optional<Tensor>& variance;
  double momentum;
};

// Both new averages exist before either is written, so that a failure changes neither.
Maybe<void> UpdateRunning(const Channels& channels, const RunningStatistics& running,
                          const Tensor& mean, const Tensor& variance, double count) {
  const auto next = [&](const Tensor& average, const char* name, const Tensor& sample,
                        double factor) -> Maybe<Tensor> {
    JUST(channels.Coefficient(average, name));
    JUST_MSG(average.CheckWritable(), Named(name));
    const Tensor observed =
        JUST(functional::ReduceMean(JUST(functional::Detach(sample)), {0, 2, 3}));
    const Tensor kept = JUST(
        functional::Mul(JUST(InDoubles(JUST(functional::Detach(average)))), 1 - running.momentum));
    return functional::Add(kept, observed, running.momentum * factor);
  };
  const Tensor new_mean = JUST(next(*running.mean, "running_mean", mean, 1));
  const Tensor new_variance =
      JUST(next(*running.variance, "running_var", variance, count / (count - 1)));
  const Tensor mean_target = JUST(functional::Detach(*running.mean));
  const Tensor variance_target = JUST(functional::Detach(*running.variance));
  JUST(functional::CopyInPlace(mean_target, new_mean));
  JUST(functional::CopyInPlace(variance_target, new_variance));
  return Ok();
}

// batch_norm if it `pools_batch`, and otherwise instance_norm.
Maybe<Tensor> NormalizeChannels(const Tensor& input, const RunningStatistics& running,
                                const std::optional<Tensor>& weight,
                                const std::optional<Tensor>& bias, bool uses_input,
                                bool pools_batch, double eps) {
  const Channels channels = JUST(Channels::Of(input, std::nullopt));
  CHECK_OR_RETURN(running.mean.has_value() == running.variance.has_value() &&
                  (uses_input || running.mean.has_value()))
      << Named("running_mean") << " and " << Named("running_var")
      << (uses_input ? " must be given together"
                     : " are both needed unless the input's own statistics are used");
  const Tensor scale = JUST(channels.Coefficient(weight, "weight", 1));
  const Tensor shift = JUST(channels.Coefficient(bias, "bias"));
  if (!uses_input) {
    const Tensor center = JUST(channels.Coefficient(running.mean, "running_mean"));
    const Tensor variance = JUST(channels.Coefficient(running.variance, "running_var"));
    const Tensor gain =
        JUST(functional::Mul(scale, JUST(functional::Rsqrt(JUST(functional::Add(variance, eps))))));
    return functional::Reshape(
        JUST(functional::ChannelAffine(channels.grouped(), center, gain, shift)), input.shape());
  }
  const double count = StatisticSize(channels.grouped(), pools_batch);
  CHECK_OR_RETURN(count > 1 || input.numel() == 0)
      << Error::ValueError() << "a variance needs more than 1 value for each channel, but "
      << Named("input") << " has shape " << ToString(input.shape());
  const auto [normalized, mean, variance] =
      JUST(functional::ChannelNorm(channels.grouped(), scale, shift, pools_batch, eps));
  Tensor output = JUST(functional::Reshape(normalized, input.shape()));
  if (running.mean.has_value() && input.numel() > 0)
    JUST(UpdateRunning(channels, running, mean, variance, count));
  return output;
}

// Returns the coefficients in float64.
Maybe<TensorTuple> CheckedCoefficients(const Tensor& input, TensorTuple coefficients) {
  JUST(CheckFloat(input.dtype()));
  JUST(CheckRank(input, "input", 4, 4));
  const Shape shape = {1, input.shape()[1], input.shape()[2], 1};
  for (Tensor& coefficient : coefficients) {
    CHECK_OR_RETURN(coefficient.shape() == shape)
        << "a coefficient must have shape " << ToString(shape) << ", but got " << coefficient;
    JUST(CheckFloat(coefficient.dtype()));
    JUST(CheckSameDevice(input, coefficient, "a coefficient"));
    coefficient = JUST(InDoubles(coefficient));
  }
  return coefficients;
}

// Returns the mean and the biased variance. They come from the distances to one of the elements,
// which float64 holds almost exactly if the input is narrower. A float64 input needs a second pass.
Maybe<std::array<Tensor, 2>> ChannelMoments(const Tensor& input, bool pools_batch) {
  const Shape shape = {pools_batch ? 1 : input.shape()[0], input.shape()[1], 1, 1};
  Tensor variance = JUST(functional::NewZeros(input, shape, DType::kFloat64));
  Tensor mean = JUST(functional::ZerosLike(variance));
  if (input.numel() == 0) return std::array{mean, variance};
  mean = input;
  for (const int dim : {3, 2, 0}) mean = JUST(functional::Narrow(mean, dim, 0, shape[dim]));
  mean = JUST(InDoubles(mean));
  // A group's channels share their statistics, so they can form one long row.
  const Tensor groups = JUST(functional::Unsqueeze(JUST(functional::Flatten(input, 2)), 2));
  const auto averaged =
      [count = StatisticSize(input, pools_batch)](const Tensor& sums) -> Maybe<Tensor> {
    return functional::Div(JUST(functional::ReduceSum(sums, {2}, /*keepdim=*/true)), count);
  };
  for (int pass = input.dtype() == DType::kFloat64 ? 2 : 1; pass > 0; --pass) {
    const auto [sums, squares] =
        JUST(CenteredSums(groups, std::nullopt, mean, pools_batch, /*is_fused=*/true));
    const Tensor shift = JUST(averaged(sums));
    mean = JUST(functional::Add(mean, shift));
    variance = JUST(functional::ClampMin(
        JUST(functional::Sub(JUST(averaged(squares)), JUST(functional::Square(shift)))), 0));
  }
  return std::array{mean, variance};
}

}  // namespace

Maybe<Tensor> BatchNorm(const Tensor& input, const std::optional<Tensor>& running_mean,
                        const std::optional<Tensor>& running_var,
                        const std::optional<Tensor>& weight, const std::optional<Tensor>& bias,
                        bool training, double momentum, double eps) {
  return JUST(NormalizeChannels(input, {running_mean, running_var, momentum}, weight, bias,
                                training, /*pools_batch=*/true, eps));
}

Maybe<Tensor> InstanceNorm(const Tensor& input, const std::optional<Tensor>& running_mean,
                           const std::optional<Tensor>& running_var,
                           const std::optional<Tensor>& weight, const std::optional<Tensor>& bias,
                           bool use_input_stats, double momentum, double eps) {
  return JUST(NormalizeChannels(input, {running_mean, running_var, momentum}, weight, bias,
                                use_input_stats, /*pools_batch=*/false, eps));
}

Maybe<Tensor> GroupNorm(const Tensor& input, int64_t num_groups,
                        const std::optional<Tensor>& weight, const std::optional<Tensor>& bias,
                        double eps) {
  const Channels channels = JUST(Channels::Of(input, num_groups));
  const Tensor scale = JUST(channels.Coefficient(weight, "weight", 1));
  const Tensor shift = JUST(channels.Coefficient(bias, "bias"));
  const Tensor output = JUST(
      functional::ChannelNorm(channels.grouped(), scale, shift, /*pools_batch=*/false, eps))[0];
  return JUST(functional::Reshape(output, input.shape()));
}

Maybe<std::array<Tensor, 3>> ChannelNorm(const Tensor& input, const Tensor& weight,
                                         const Tensor& bias, bool pools_batch, double eps) {
  const TensorTuple affine = JUST(CheckedCoefficients(input, {weight, bias}));
  const auto [mean, variance] = JUST(ChannelMoments(input, pools_batch));
  const Tensor scale = JUST(
      functional::Mul(JUST(functional::Rsqrt(JUST(functional::Add(variance, eps)))), affine[0]));
  const TensorTuple coefficients = {mean, scale, affine[1]};
  const Tensor output = JUST(CenteredAffine(input, std::nullopt, coefficients, /*is_fused=*/true));
  return std::array{output, mean, variance};
}

Maybe<Tensor> ChannelAffine(const Tensor& input, const Tensor& center, const Tensor& scale,
                            const Tensor& shift) {
  const TensorTuple coefficients = JUST(CheckedCoefficients(input, {center, scale, shift}));
  return JUST(CenteredAffine(input, std::nullopt, coefficients, /*is_fused=*/true));
}

}  // namespace oneflow::functional::impl
