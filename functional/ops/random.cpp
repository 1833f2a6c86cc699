#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <limits>
#include <numbers>
#include <optional>
#include <utility>

#include "functional/arithmetic.yaml.h"
#include "functional/common/checks.h"
#include "functional/common/line_batches.h"
#include "functional/comparison.yaml.h"
#include "functional/convert.yaml.h"
#include "functional/create.yaml.h"
#include "functional/global/random_shard.h"
#include "functional/inspect.yaml.h"
#include "functional/random.yaml.h"
#include "functional/reduce.yaml.h"
#include "functional/scan.yaml.h"
#include "functional/sort.yaml.h"
#include "functional/unary.yaml.h"
#include "functional/view.yaml.h"
#include "oneflow/core/common/integer_math.h"
#include "oneflow/core/device/generator.h"
#include "oneflow/user/kernels/copy/copy.h"
#include "oneflow/user/kernels/generate/categories.h"
#include "oneflow/user/kernels/generate/generate.h"
#include "oneflow/user/kernels/iteration/broadcast.h"
#include "oneflow/user/kernels/iteration/positions.h"

namespace oneflow::functional::impl {
namespace {

using OptionalGenerator = std::optional<Generator>;

// If the op fails later, its entry point gives the stream back.
kernels::RandomStream NextStream(const OptionalGenerator& generator) {
  const auto [seed, call] = (generator.has_value() ? *generator : Generator::Default()).Advance();
  if (const global::RandomShard* const shard = global::RandomShard::Current())
    return {shard->position.seed, shard->position.call};
  return {seed, call};
}

// Each part of a complex element is drawn as a real number.
Maybe<Tensor> Draw(const kernels::Sequence& distribution, const Tensor& output) {
  const bool is_dense = IsDense(output.shape(), output.strides());
  const Tensor dense = is_dense ? output : JUST(functional::EmptyLike(output));
  const int64_t parts = IsComplex(dense.dtype()) ? 2 : 1;
  const Tensor reals = JUST(dense.View({parts * dense.numel()}, {1}, RealDType(dense.dtype())));
  if (const global::RandomShard* const shard = global::RandomShard::Current()) {
    const kernels::TermRuns runs{parts * shard->first, parts * shard->length,
                                 parts * shard->stride};
    JUST(kernels::GenerateRuns(distribution, runs, reals));
  } else {
    JUST(kernels::Generate(distribution, reals));
  }
  if (!is_dense) JUST(kernels::Copy(dense, output));
  return output;
}

// For a distribution whose kernel makes only `dtype`.
Maybe<Tensor> DrawAs(DType dtype, const kernels::Sequence& distribution, const Tensor& output) {
  if (output.dtype() == dtype) return Draw(distribution, output);
  JUST(kernels::Copy(JUST(Draw(distribution, JUST(functional::EmptyLike(output, dtype)))), output));
  return output;
}

Maybe<void> CheckDrawsReals(DType dtype) {
  CHECK_OR_RETURN(IsFloat(dtype)) << Error::NotImplementedError()
                                  << "expected a real floating-point dtype, but got "
                                  << Given(dtype);
  return Ok();
}

Maybe<void> CheckDrawsIntegers(DType dtype) {
  CHECK_OR_RETURN(!IsComplex(dtype))
      << Error::NotImplementedError() << "expected a dtype that is not complex, but got "
      << Given(dtype);
  return Ok();
}

Maybe<void> CheckAboveZero(double value, const char* name) {
  CHECK_GT_OR_RETURN(value, 0) << Named(name) << " must be greater than 0, but got " << value;
  return Ok();
}

// Returns the least of some totals, which have one element for each row of `weights`. Fails if a
// row has no weight.
Maybe<double> LeastOfRows(const Tensor& totals, const Tensor& weights) {
  if (totals.numel() == 0) return HUGE_VAL;
  const Tensor least = totals.numel() == 1 ? totals : JUST(functional::ReduceMin(totals));
  const auto total = JUST(functional::Item(least)).As<double>();
  CHECK_GT_OR_RETURN(total, 0) << "the weights in " << (weights.ndim() == 2 ? "a row of " : "")
                               << Named("input") << " are all 0";
  return total;
}

// Fails unless every element is from 0 to `most`, which `rule` says in words.
Maybe<void> CheckElementsUpTo(const Tensor& tensor, double most, const char* name,
                              const char* rule) {
  if (tensor.numel() == 0) return Ok();
  const std::array<Tensor, 2> extremes = JUST(functional::ReduceMinAndMax(tensor));
  for (const Tensor& extreme : extremes) {
    const Scalar element = JUST(functional::Item(extreme));
    CHECK_OR_RETURN(0 <= element.As<double>() && element.As<double>() <= most)
        << "every element of " << Named(name) << " must be " << rule << ", but one is " << element;
  }
  return Ok();
}

// The dtype holds every integer from the first to the second.
std::pair<int64_t, int64_t> ExactIntegers(DType dtype) {
  return VisitDType(dtype, []<typename T>() -> std::pair<int64_t, int64_t> {
    if constexpr (std::integral<T>) {
      constexpr uint64_t kMost = std::numeric_limits<int64_t>::max();
      return {std::numeric_limits<T>::min(),
              std::min<uint64_t>(std::numeric_limits<T>::max(), kMost)};
    } else if constexpr (FloatElement<T>) {
      return {-(int64_t{1} << kDigits<T>), int64_t{1} << kDigits<T>};
    } else if constexpr (ComplexElement<T>) {
      return ExactIntegers(kDTypeOf<decltype(T::real)>);
    } else {
      return {0, 1};
    }
  });
}

// Both bounds are included.
Maybe<Tensor> DrawIntegers(const Tensor& output, int64_t first, int64_t last,
                           const OptionalGenerator& generator) {
  const uint64_t range = static_cast<uint64_t>(last) - static_cast<uint64_t>(first) + 1;
  return DrawAs(RealDType(output.dtype()),
                kernels::UniformInteger{NextStream(generator), first, range}, output);
}

Maybe<Tensor> FillIntegers(const Tensor& output, int64_t low, int64_t high,
                           const OptionalGenerator& generator) {
  CHECK_LT_OR_RETURN(low, high) << Named("low") << " must be less than " << Named("high")
                                << ", but got " << low << " and " << high;
  const auto [least, most] = ExactIntegers(output.dtype());
  CHECK_OR_RETURN(least <= low && high - 1 <= most)
      << output.dtype() << " holds the integers in [" << least << ", " << most
      << "], but low and high ask for [" << low << ", " << high - 1 << "]"
      << Named(low < least ? "low" : "high", "");
  return JUST(DrawIntegers(output, low, high - 1, generator));
}

// Fills `output` with 1 with the probabilities `p`, which are the parameter `name`.
Maybe<Tensor> FlipCoins(const Tensor& output, const Tensor& p, const char* name,
                        const OptionalGenerator& generator) {
  JUST(CheckDrawsReals(p.dtype()));
  JUST_MSG(CheckBroadcastsTo(p.shape(), output.shape()), Named(name));
  JUST(CheckElementsUpTo(p, 1, name, "a probability from 0 to 1"));
  // Fewer bits would overstate a small probability.
  const kernels::Uniform uniform{NextStream(generator)};
  const Tensor chances = JUST(functional::To(p, output.device()));
  if (output.numel() <= kBatchElements || output.device().is_cuda() || !output.is_contiguous() ||
      global::RandomShard::Current() != nullptr) {
    const Tensor draws = JUST(Draw(uniform, JUST(functional::EmptyLike(output, DType::kFloat64))));
    JUST(kernels::Copy(JUST(functional::Less(draws, chances)), output));
    return output;
  }
  // The same draws, a few rows at a time.
  const Tensor heads = JUST(functional::EmptyLike(output, DType::kBool));
  const Tensor spread = JUST(functional::Expand(chances, output.shape()));
  const int64_t rows = output.shape()[0];
  const int64_t width = output.numel() / rows;
  for (int64_t row = 0, step = CeilDiv(kBatchElements, width); row < rows; row += step) {
    const Tensor part = JUST(kernels::RowsOf(heads, row, std::min(step, rows - row)));
    const Tensor draws = JUST(functional::Empty(part.shape(), DType::kFloat64, part.device()));
    JUST(kernels::GenerateRuns(uniform, {row * width, part.numel(), part.numel()}, draws));
    JUST(kernels::Copy(
        JUST(functional::Less(draws, JUST(kernels::RowsOf(spread, row, part.shape()[0])))), part));
  }
  JUST(kernels::Copy(heads, output));
  return output;
}

// Returns normal values with mean 0 and the deviations `std`.
Maybe<Tensor> ScaledNoise(Int64List shape, DType dtype, Device device, const Tensor& std,
                          const OptionalGenerator& generator) {
  JUST(CheckOrdered(std.dtype()));
  JUST(CheckElementsUpTo(std, HUGE_VAL, "std", "at least 0"));
  return functional::MulInPlace(JUST(impl::Randn(shape, dtype, device, generator)), std);
}

// Inverts the cumulative distribution of each row.
Maybe<Tensor> DrawWithReplacement(const Tensor& weights, const Tensor& output,
                                  const OptionalGenerator& generator) {
  // Each row is scaled to integers that add up to about this, which leaves room for rounding.
  constexpr double kTickets = 0x1p62;
  // Only weights of float64 could overflow or underflow on the way.
  const Tensor bounded =
      weights.dtype() == DType::kFloat64
          ? JUST(functional::Div(weights,
                                 JUST(functional::ReduceMax(weights, {-1}, /*keepdim=*/true))))
          : weights;
  const Tensor sums = JUST(functional::ReduceSum(bounded, {-1}, /*keepdim=*/true, DType::kFloat64));
  JUST(LeastOfRows(sums, weights));
  const Tensor tickets =
      JUST(functional::Mul(bounded, JUST(functional::Div(Scalar(kTickets), sums))));
  const Tensor totals =
      JUST(functional::CumSum(JUST(functional::ToDType(tickets, DType::kInt64)), -1));
  using Body = kernels::DrawCategories;
  const Body body{NextStream(generator),  totals.data<int64_t>(), weights.shape().back(),
                  output.data<int64_t>(), output.shape().back(),  output.numel()};
  // A draw and its search take about as long as reading this many bytes.
  constexpr int64_t kSearchWork = 512;
  JUST(kernels::ForEachPosition(output.device(), CeilDiv(output.numel(), Body::kBatch), body, {},
                                Body::kBatch * kSearchWork));
  return output;
}

// Each category arrives after an exponential time whose rate is its weight, and the order of
// arrival is that of drawing one at a time (Efraimidis and Spirakis, 2006). The logarithms keep
// extreme weights apart from 0 and from infinity.
Maybe<Tensor> DrawWithoutReplacement(const Tensor& weights, int64_t samples,
                                     const OptionalGenerator& generator) {
  const double possible =
      std::min(static_cast<double>(weights.shape().back()),
               JUST(LeastOfRows(JUST(functional::CountNonzero(weights, {-1})), weights)));
  CHECK_LE_OR_RETURN(static_cast<double>(samples), possible)
      << "cannot draw " << samples << " samples without replacement, because "
      << (weights.ndim() == 2 ? "a row of " : "") << Named("input") << " has only "
      << static_cast<int64_t>(possible) << " weights above 0; lower " << Named("num_samples")
      << ", or pass replacement=True";
  const Tensor times = JUST(functional::Empty(weights.shape(), DType::kFloat64, weights.device()));
  JUST(Draw(kernels::Sampled<kernels::Exponential>{NextStream(generator), {1}}, times));
  JUST(functional::LogInPlace(times));
  const auto first_arrivals = [samples](TensorSpan rows) -> Maybe<TensorTuple> {
    JUST(functional::SubInPlace(
        rows[0], JUST(functional::Log(JUST(functional::ToDType(rows[1], DType::kFloat64))))));
    return TensorTuple{JUST(functional::TopK(rows[0], samples, -1, /*largest=*/false))[1]};
  };
  return JUST(
      InBatches({times, weights}, weights.ndim() - 1, first_arrivals, kBatchElements / 2))[0];
}

}  // namespace

Maybe<void> ManualSeed(uint64_t seed) {
  Generator::Default().Seed(seed);
  return Ok();
}

Maybe<Tensor> Rand(Int64List size, std::optional<DType> dtype, std::optional<Device> device,
                   const OptionalGenerator& generator) {
  const Tensor output = JUST(functional::Empty(size, dtype, device));
  return JUST(functional::UniformInPlace(output, 0, 1, generator));
}

Maybe<Tensor> Randn(Int64List size, std::optional<DType> dtype, std::optional<Device> device,
                    const OptionalGenerator& generator) {
  const Tensor output = JUST(functional::Empty(size, dtype, device));
  return JUST(functional::NormalInPlace(output, 0, 1, generator));
}

Maybe<Tensor> RandintFromZero(int64_t high, Int64List size, std::optional<DType> dtype,
                              std::optional<Device> device, const OptionalGenerator& generator) {
  return JUST(impl::Randint(0, high, size, dtype, device, generator));
}

Maybe<Tensor> Randint(int64_t low, int64_t high, Int64List size, std::optional<DType> dtype,
                      std::optional<Device> device, const OptionalGenerator& generator) {
  const Tensor output = JUST(functional::Empty(size, dtype.value_or(DType::kInt64), device));
  return JUST(FillIntegers(output, low, high, generator));
}

Maybe<Tensor> RandLike(const Tensor& input, std::optional<DType> dtype,
                       std::optional<Device> device, const OptionalGenerator& generator) {
  const Tensor output = JUST(functional::EmptyLike(input, dtype, device));
  return JUST(functional::UniformInPlace(output, 0, 1, generator));
}

Maybe<Tensor> RandnLike(const Tensor& input, std::optional<DType> dtype,
                        std::optional<Device> device, const OptionalGenerator& generator) {
  const Tensor output = JUST(functional::EmptyLike(input, dtype, device));
  return JUST(functional::NormalInPlace(output, 0, 1, generator));
}

Maybe<Tensor> RandintLikeFromZero(const Tensor& input, int64_t high, std::optional<DType> dtype,
                                  std::optional<Device> device,
                                  const OptionalGenerator& generator) {
  return JUST(impl::RandintLike(input, 0, high, dtype, device, generator));
}

Maybe<Tensor> RandintLike(const Tensor& input, int64_t low, int64_t high,
                          std::optional<DType> dtype, std::optional<Device> device,
                          const OptionalGenerator& generator) {
  const Tensor output = JUST(functional::EmptyLike(input, dtype, device));
  return JUST(FillIntegers(output, low, high, generator));
}

Maybe<Tensor> RandPerm(int64_t n, std::optional<DType> dtype, std::optional<Device> device,
                       const OptionalGenerator& generator) {
  CHECK_GE_OR_RETURN(n, 0) << Named("n") << " must be at least 0, but got " << n;
  const DType result_dtype = dtype.value_or(DType::kInt64);
  const int64_t most = ExactIntegers(result_dtype).second;
  CHECK_LE_OR_RETURN(n - 1, most) << result_dtype << " holds the integers up to " << most
                                  << ", but " << Named("n") << " asks for " << n - 1;
  // Keys of 64 bits all but never tie, so every order is as likely.
  using Limits = std::numeric_limits<int64_t>;
  const Tensor keys =
      JUST(impl::Randint(Limits::min(), Limits::max(), {n}, DType::kInt64, device, generator));
  return JUST(functional::ToDType(JUST(functional::ArgSort(keys)), result_dtype));
}

Maybe<Tensor> NormalInPlace(const Tensor& input, double mean, double std,
                            const OptionalGenerator& generator) {
  JUST(CheckFloatOrComplex(input.dtype(), ErrorKind::kNotImplemented));
  CHECK_GE_OR_RETURN(std, 0) << Named("std") << " must be at least 0, but got " << std;
  const double deviation = IsComplex(input.dtype()) ? std * (1 / std::numbers::sqrt2) : std;
  return JUST(Draw(kernels::Normal{NextStream(generator), deviation, mean}, input));
}

Maybe<Tensor> UniformInPlace(const Tensor& input, double a, double b,
                             const OptionalGenerator& generator) {
  JUST(CheckFloatOrComplex(input.dtype(), ErrorKind::kNotImplemented));
  CHECK_OR_RETURN(a <= b && std::isfinite(b - a))
      << Named("a") << " and " << Named("b")
      << " must be in order and a finite distance apart, but got " << a << " and " << b;
  JUST(Scalar(a).CheckFits(input.dtype()));
  JUST(Scalar(b).CheckFits(input.dtype()));
  return JUST(Draw(kernels::Uniform{NextStream(generator), a, b}, input));
}

Maybe<Tensor> NormalOfMeans(const Tensor& mean, double std, const OptionalGenerator& generator) {
  const Tensor noise = JUST(functional::EmptyLike(mean));
  return JUST(
      functional::AddInPlace(JUST(functional::NormalInPlace(noise, 0, std, generator)), mean));
}

Maybe<Tensor> NormalOfDeviations(double mean, const Tensor& std,
                                 const OptionalGenerator& generator) {
  const Tensor noise = JUST(ScaledNoise(std.shape(), std.dtype(), std.device(), std, generator));
  return JUST(functional::AddInPlace(noise, Scalar(mean)));
}

Maybe<Tensor> NormalOfTensors(const Tensor& mean, const Tensor& std,
                              const OptionalGenerator& generator) {
  const Shape shape = JUST(BroadcastShapes(mean.shape(), std.shape()));
  // As in arithmetic, a 0-d tensor on the CPU goes with a tensor on any device.
  const Device device = mean.ndim() == 0 && mean.device().is_cpu() ? std.device() : mean.device();
  return JUST(
      functional::AddInPlace(JUST(ScaledNoise(shape, mean.dtype(), device, std, generator)), mean));
}

Maybe<Tensor> NormalOfSize(double mean, double std, Int64List size, std::optional<DType> dtype,
                           std::optional<Device> device, const OptionalGenerator& generator) {
  const Tensor output = JUST(functional::Empty(size, dtype, device));
  return JUST(functional::NormalInPlace(output, mean, std, generator));
}

Maybe<Tensor> Bernoulli(const Tensor& input, const OptionalGenerator& generator) {
  return JUST(FlipCoins(JUST(functional::EmptyLike(input)), input, "input", generator));
}

Maybe<Tensor> BernoulliLike(const Tensor& input, double p, const OptionalGenerator& generator) {
  return JUST(functional::BernoulliInPlace(JUST(functional::EmptyLike(input)), p, generator));
}

Maybe<Tensor> BernoulliInPlace(const Tensor& input, double p, const OptionalGenerator& generator) {
  JUST(CheckDrawsIntegers(input.dtype()));
  CHECK_OR_RETURN(0 <= p && p <= 1)
      << Named("p") << " must be a probability from 0 to 1, but got " << p;
  const kernels::Bernoulli coin{static_cast<uint64_t>(p * 0x1p63)};
  return JUST(DrawAs(DType::kBool,
                     kernels::Sampled<kernels::Bernoulli>{NextStream(generator), coin}, input));
}

Maybe<Tensor> BernoulliOfTensorInPlace(const Tensor& input, const Tensor& p,
                                       const OptionalGenerator& generator) {
  JUST(CheckDrawsIntegers(input.dtype()));
  return JUST(FlipCoins(input, p, "p", generator));
}

Maybe<Tensor> Multinomial(const Tensor& input, int64_t num_samples, bool replacement,
                          const OptionalGenerator& generator) {
  JUST(CheckRank(input, "input", 1, 2));
  JUST(CheckFloat(input.dtype()));
  CHECK_GT_OR_RETURN(num_samples, 0)
      << Named("num_samples") << " must be at least 1, but got " << num_samples;
  CHECK_GT_OR_RETURN(input.shape().back(), 0)
      << Named("input") << " must have at least one category, but has shape "
      << ToString(input.shape());
  JUST(CheckElementsUpTo(input, std::numeric_limits<double>::max(), "input",
                         "a finite weight of at least 0"));
  if (!replacement && num_samples > 1)
    return JUST(DrawWithoutReplacement(input, num_samples, generator));
  Shape shape = input.shape();
  shape.back() = num_samples;
  return JUST(DrawWithReplacement(input, JUST(Tensor::Empty(shape, DType::kInt64, input.device())),
                                  generator));
}

Maybe<Tensor> ExponentialInPlace(const Tensor& input, double lambd,
                                 const OptionalGenerator& generator) {
  JUST(CheckDrawsReals(input.dtype()));
  JUST(CheckAboveZero(lambd, "lambd"));
  return JUST(
      Draw(kernels::Sampled<kernels::Exponential>{NextStream(generator), {1 / lambd}}, input));
}

Maybe<Tensor> CauchyInPlace(const Tensor& input, double median, double sigma,
                            const OptionalGenerator& generator) {
  JUST(CheckDrawsReals(input.dtype()));
  JUST(CheckAboveZero(sigma, "sigma"));
  return JUST(
      Draw(kernels::Sampled<kernels::Cauchy>{NextStream(generator), {median, sigma}}, input));
}

Maybe<Tensor> LogNormalInPlace(const Tensor& input, double mean, double std,
                               const OptionalGenerator& generator) {
  JUST(CheckDrawsReals(input.dtype()));
  JUST(CheckAboveZero(std, "std"));
  return JUST(Draw(kernels::LogNormal{NextStream(generator), std, mean}, input));
}

Maybe<Tensor> GeometricInPlace(const Tensor& input, double p, const OptionalGenerator& generator) {
  JUST(CheckDrawsIntegers(input.dtype()));
  CHECK_OR_RETURN(0 < p && p < 1) << Named("p")
                                  << " must be greater than 0 and less than 1, but got " << p;
  // The largest int64 would round up to a float64 that does not convert back.
  const double most = IsFloat(input.dtype())
                          ? HUGE_VAL
                          : std::min(static_cast<double>(ExactIntegers(input.dtype()).second),
                                     std::nextafter(0x1p63, 0));
  const kernels::Geometric trials{std::log1p(-p), most};
  return JUST(DrawAs(input.dtype() == DType::kFloat32 ? DType::kFloat32 : DType::kFloat64,
                     kernels::Sampled<kernels::Geometric>{NextStream(generator), trials}, input));
}

Maybe<Tensor> RandomInPlace(const Tensor& input, const OptionalGenerator& generator) {
  return JUST(functional::RandomBetweenInPlace(input, 0, std::nullopt, generator));
}

Maybe<Tensor> RandomBelowInPlace(const Tensor& input, int64_t to,
                                 const OptionalGenerator& generator) {
  return JUST(functional::RandomBetweenInPlace(input, 0, to, generator));
}

Maybe<Tensor> RandomBetweenInPlace(const Tensor& input, int64_t start, std::optional<int64_t> to,
                                   const OptionalGenerator& generator) {
  JUST(CheckDrawsIntegers(input.dtype()));
  CHECK_OR_RETURN(!to.has_value() || start < *to)
      << Named("to") << " must be greater than " << start << ", but got " << *to;
  const auto [least, most] = ExactIntegers(input.dtype());
  const int64_t last = to.has_value() ? *to - 1 : std::max(start, most);
  CHECK_OR_RETURN(least <= start && last <= most)
      << input.dtype() << " holds the integers in [" << least << ", " << most
      << "], but start and to ask for [" << start << ", " << last << "]"
      << Named(start < least || start > most ? "start" : "to", "");
  return JUST(DrawIntegers(input, start, last, generator));
}

}  // namespace oneflow::functional::impl
