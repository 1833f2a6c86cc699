#include <cmath>

#include "functional/create.yaml.h"
#include "functional/functional.h"
#include "oneflow/user/kernels/generate/generate.h"

namespace oneflow::functional::impl {
namespace {

// The number of terms from `start` up to `end`, which lies in the direction of `step`.
Maybe<int64_t> CountTerms(int64_t start, int64_t end, int64_t step) {
  const auto as_unsigned = [](int64_t value) { return static_cast<uint64_t>(value); };
  const uint64_t distance =
      step > 0 ? as_unsigned(end) - as_unsigned(start) : as_unsigned(start) - as_unsigned(end);
  const uint64_t count =
      distance == 0 ? 0 : (distance - 1) / (step > 0 ? as_unsigned(step) : -as_unsigned(step)) + 1;
  CHECK_OR_RETURN(std::in_range<int64_t>(count))
      << "there are too many values from " << Named("start") << " to " << Named("end") << ": "
      << count;
  return static_cast<int64_t>(count);
}

Maybe<int64_t> CountTerms(double start, double end, double step) {
  for (const double number : {start, end, step}) {
    CHECK_OR_RETURN(std::isfinite(number))
        << "start, end and step must be finite, but got " << start << ", " << end << " and " << step
        << About(number);
  }
  const double count = std::ceil((end - start) / step);
  CHECK_LT_OR_RETURN(count, 0x1p63) << "there are too many values from " << Named("start") << " to "
                                    << Named("end") << ": " << count;
  return static_cast<int64_t>(count);
}

template <typename Number>
Maybe<Tensor> MakeRange(Number start, Number end, Number step, DType dtype, Device device) {
  CHECK_NE_OR_RETURN(step, 0) << Named("step") << " must be nonzero";
  CHECK_OR_RETURN(!(step > 0 ? end < start : end > start))
      << "a " << Named("step") << " of " << step << " does not lead from " << Named("start") << " "
      << start << " to " << Named("end") << " " << end;
  const int64_t count = JUST(CountTerms(start, end, step));
  const kernels::Progression<Number> progression{start, step};
  if (count > 0) {
    JUST(Scalar(start).CheckFits(dtype));
    JUST_MSG(Scalar(progression.Term(count - 1)).CheckFits(dtype), About(end));
  }
  Tensor output = JUST(Tensor::Empty({count}, dtype, device));
  JUST(kernels::Generate(progression, output));
  return output;
}

}  // namespace

Maybe<Tensor> Empty(Int64List size, std::optional<DType> dtype, std::optional<Device> device) {
  return JUST(Tensor::Empty(Shape(size.begin(), size.end()), dtype.value_or(DefaultFloat()),
                            device.value_or(Device::Cpu())));
}

Maybe<Tensor> Zeros(Int64List size, std::optional<DType> dtype, std::optional<Device> device) {
  return JUST(functional::Full(size, 0.0, dtype, device));
}

Maybe<Tensor> Ones(Int64List size, std::optional<DType> dtype, std::optional<Device> device) {
  return JUST(functional::Full(size, 1.0, dtype, device));
}

Maybe<Tensor> Full(Int64List size, Scalar fill_value, std::optional<DType> dtype,
                   std::optional<Device> device) {
  const Tensor output =
      JUST(functional::Empty(size, dtype.value_or(fill_value.default_dtype()), device));
  return JUST(functional::FillInPlace(output, fill_value));
}

Maybe<Tensor> EmptyLike(const Tensor& input, std::optional<DType> dtype,
                        std::optional<Device> device) {
  return JUST(
      Tensor::EmptyLike(input, dtype.value_or(input.dtype()), device.value_or(input.device())));
}

Maybe<Tensor> ZerosLike(const Tensor& input, std::optional<DType> dtype,
                        std::optional<Device> device) {
  return JUST(functional::FullLike(input, 0, dtype, device));
}

Maybe<Tensor> OnesLike(const Tensor& input, std::optional<DType> dtype,
                       std::optional<Device> device) {
  return JUST(functional::FullLike(input, 1, dtype, device));
}

Maybe<Tensor> FullLike(const Tensor& input, Scalar fill_value, std::optional<DType> dtype,
                       std::optional<Device> device) {
  const Tensor output = JUST(functional::EmptyLike(input, dtype, device));
  return JUST(functional::FillInPlace(output, fill_value));
}

Maybe<Tensor> ArangeFromZero(Scalar end, std::optional<DType> dtype, std::optional<Device> device) {
  return JUST(functional::Arange(0, end, 1, dtype, device));
}

Maybe<Tensor> Arange(Scalar start, Scalar end, Scalar step, std::optional<DType> dtype,
                     std::optional<Device> device) {
  for (const Scalar& number : {start, end, step}) {
    CHECK_OR_RETURN(number.category() != DTypeCategory::kComplex)
        << Error::TypeError() << "start, end and step must be real, but got " << start << ", "
        << end << " and " << step << About(number);
  }
  const DTypeCategory category = std::max({start.category(), end.category(), step.category()});
  const bool is_float = category == DTypeCategory::kFloat;
  const DType result_dtype = dtype.value_or(is_float ? DefaultFloat() : DType::kInt64);
  CHECK_OR_RETURN(result_dtype != DType::kBool && !IsComplex(result_dtype))
      << Error::NotImplementedError() << "a range needs an integer or floating-point "
      << Named("dtype") << ", but got " << result_dtype;
  const Device place = device.value_or(Device::Cpu());
  if (is_float)
    return JUST(
        MakeRange(start.As<double>(), end.As<double>(), step.As<double>(), result_dtype, place));
  for (const Scalar& number : {start, end, step}) JUST(number.CheckFits(DType::kInt64));
  return JUST(
      MakeRange(start.As<int64_t>(), end.As<int64_t>(), step.As<int64_t>(), result_dtype, place));
}

Maybe<Tensor> Linspace(Scalar start, Scalar end, int64_t steps, std::optional<DType> dtype,
                       std::optional<Device> device) {
  CHECK_GE_OR_RETURN(steps, 0) << Named("steps") << " must be at least 0, but got " << steps;
  const bool is_complex = std::max(start.category(), end.category()) == DTypeCategory::kComplex;
  const DType result_dtype = dtype.value_or(is_complex ? DefaultComplex() : DefaultFloat());
  CHECK_OR_RETURN(result_dtype != DType::kBool)
      << Error::NotImplementedError() << Named("dtype") << " must be a number type, but got bool";
  JUST(start.CheckFits(result_dtype));
  JUST(end.CheckFits(result_dtype));
  const auto step = [gaps = static_cast<double>(steps - 1)](double from, double to) {
    return std::isfinite(to - from) ? (to - from) / gaps : to / gaps - from / gaps;
  };
  const auto from = start.As<Complex<double>>();
  const auto to = end.As<Complex<double>>();
  Tensor output = JUST(functional::Empty({steps}, result_dtype, device));
  if (IsIntegerOrBool(result_dtype) && from.real == std::trunc(from.real) &&
      to.real == std::trunc(to.real)) {
    for (const Scalar& number : {start, end}) JUST(number.CheckFits(DType::kInt64));
    JUST(kernels::Generate(kernels::EvenIntegerSteps{start.As<int64_t>(), end.As<int64_t>(),
                                                     std::max<int64_t>(steps - 1, 1)},
                           output));
    return output;
  }
  JUST(kernels::Generate(
      kernels::EvenSteps{from, to, {step(from.real, to.real), step(from.imag, to.imag)}, steps},
      output));
  return output;
}

Maybe<Tensor> Eye(int64_t n, std::optional<int64_t> m, std::optional<DType> dtype,
                  std::optional<Device> device) {
  const int64_t columns = m.value_or(n);
  // A negative size is at fault alone. An overflow is the fault of both.
  JUST_MSG(CountElements({n, columns}), About(columns < 0 ? columns : n)
                                            << About(n < 0 ? n : columns));
  Tensor output = JUST(functional::Zeros({n, columns}, dtype, device));
  JUST(functional::FillInPlace(JUST(functional::Diagonal(output)), 1));
  return output;
}

Maybe<Tensor> NewEmpty(const Tensor& input, Int64List size, std::optional<DType> dtype,
                       std::optional<Device> device) {
  return JUST(
      functional::Empty(size, dtype.value_or(input.dtype()), device.value_or(input.device())));
}

Maybe<Tensor> NewZeros(const Tensor& input, Int64List size, std::optional<DType> dtype,
                       std::optional<Device> device) {
  return JUST(functional::NewFull(input, size, 0, dtype, device));
}

Maybe<Tensor> NewOnes(const Tensor& input, Int64List size, std::optional<DType> dtype,
                      std::optional<Device> device) {
  return JUST(functional::NewFull(input, size, 1, dtype, device));
}

Maybe<Tensor> NewFull(const Tensor& input, Int64List size, Scalar fill_value,
                      std::optional<DType> dtype, std::optional<Device> device) {
  return JUST(
      functional::FillInPlace(JUST(functional::NewEmpty(input, size, dtype, device)), fill_value));
}

Maybe<Tensor> Logspace(Scalar start, Scalar end, int64_t steps, double base,
                       std::optional<DType> dtype, std::optional<Device> device) {
  const bool is_complex = std::max(start.category(), end.category()) == DTypeCategory::kComplex;
  const DType result_dtype = dtype.value_or(is_complex ? DefaultComplex() : DefaultFloat());
  CHECK_OR_RETURN(result_dtype != DType::kBool && (!is_complex || IsComplex(result_dtype)))
      << Named("dtype") << " must be a " << (is_complex ? "complex" : "number") << " type, but got "
      << result_dtype;
  const Tensor exponents = JUST(
      functional::Linspace(start, end, steps, PromoteTypes(result_dtype, DType::kFloat64), device));
  return JUST(functional::ToDType(JUST(functional::Pow(base, exponents)), result_dtype));
}

Maybe<Tensor> ScalarTensor(Scalar s, std::optional<DType> dtype, std::optional<Device> device) {
  return JUST(functional::Full({}, s, dtype.value_or(DefaultFloat()), device));
}

}  // namespace oneflow::functional::impl
