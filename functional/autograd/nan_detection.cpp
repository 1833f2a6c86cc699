#include "functional/autograd/nan_detection.h"

#include <cmath>

#include "functional/common/checks.h"
#include "functional/functional.h"
#include "oneflow/core/autograd/mode.h"

namespace oneflow::autograd {
namespace {

enum class Finiteness { kFinite, kHasInfinity, kHasNan };

Finiteness FinitenessOf(const Scalar& number) {
  const auto value = number.As<Complex<double>>();
  if (std::isnan(value.real) || std::isnan(value.imag)) return Finiteness::kHasNan;
  return std::isinf(value.real) || std::isinf(value.imag) ? Finiteness::kHasInfinity
                                                          : Finiteness::kFinite;
}

Maybe<bool> IsAnyTrue(const Tensor& mask) {
  return JUST(functional::Item(JUST(functional::ReduceAny(mask)))).As<int64_t>() != 0;
}

Maybe<Finiteness> FinitenessOf(const Operand& operand) {
  if (operand.number() != nullptr) return FinitenessOf(*operand.number());
  const Tensor& tensor = *operand.tensor();
  if (IsIntegerOrBool(tensor.dtype())) return Finiteness::kFinite;
  // A sum is the fastest pass over the elements, and is finite only if they all are.
  const Tensor total = JUST(functional::ReduceSum(tensor, std::nullopt, false,
                                                  PromoteTypes(tensor.dtype(), DType::kFloat32)));
  if (FinitenessOf(JUST(functional::Item(total))) == Finiteness::kFinite)
    return Finiteness::kFinite;
  if (JUST(IsAnyTrue(JUST(functional::IsNan(tensor))))) return Finiteness::kHasNan;
  return JUST(IsAnyTrue(JUST(functional::IsInf(tensor)))) ? Finiteness::kHasInfinity
                                                          : Finiteness::kFinite;
}

// Returns the element at a row-major position of `shape`, which the tensor broadcasts to.
Maybe<Scalar> ElementAt(const Tensor& tensor, const Shape& shape, int64_t position) {
  Tensor element = JUST(functional::Expand(tensor, shape));
  for (auto size = shape.rbegin(); size != shape.rend(); position /= *size++)
    element = JUST(functional::Select(element, -1, position % *size));
  return functional::Item(element);
}

// An input that does not broadcast to the result, as in a reduction, is described by its range.
Maybe<std::string> DescribeInput(const Operand& input, const Shape& shape, int64_t position) {
  using oneflow::detail::ToText;
  if (input.number() != nullptr) return ToText(*input.number());
  const Tensor& tensor = *input.tensor();
  if (functional::CheckBroadcastsTo(tensor.shape(), shape).IsOk())
    return ToText(JUST(ElementAt(tensor, shape, position))) + " there, in " + ToText(tensor);
  if (tensor.numel() == 0 || IsComplex(tensor.dtype())) return ToText(tensor);
  const auto [least, most] = JUST(functional::ReduceMinAndMax(tensor));
  const Scalar low = JUST(functional::Item(least));
  const Scalar high = JUST(functional::Item(most));
  return absl::StrCat("from ", ToText(low), " to ", ToText(high), ", in ", ToText(tensor));
}

}  // namespace

Maybe<void> CheckMadeNoNan(std::string_view subject, absl::Span<const LabeledOperand> inputs,
                           TensorSpan results) {
  const GradMode paused(false);
  for (const Tensor& result : results) {
    // A local tensor differs between the ranks, so they might not all go on to look at a global
    // one. The ops that have both only move elements.
    const auto is_unlike = [&](const LabeledOperand& input) {
      return input.value.tensor() != nullptr &&
             input.value.tensor()->is_global() != result.is_global();
    };
    if (std::ranges::any_of(inputs, is_unlike)) continue;
    const Finiteness made = JUST(FinitenessOf(Operand(result)));
    if (made < (ThreadMode().detects_infinities ? Finiteness::kHasInfinity : Finiteness::kHasNan))
      continue;
    Finiteness given = Finiteness::kFinite;
    for (const LabeledOperand& input : inputs)
      given = std::max(given, JUST(FinitenessOf(input.value)));
    if (given >= made) continue;

    const bool is_nan = made == Finiteness::kHasNan;
    const Tensor is_faulty = JUST(is_nan ? functional::IsNan(result) : functional::IsInf(result));
    const auto position =
        JUST(functional::Item(JUST(functional::ArgMax(JUST(functional::ToUInt8(is_faulty))))))
            .As<int64_t>();
    std::string message = oneflow::detail::ToText(result);
    message = absl::StrCat(std::string(subject), " made the first ", is_nan ? "NaN" : "infinity",
                           ", at element ", functional::IndexText(position, result.shape()), " of ",
                           message, ". Its inputs:");
    for (const LabeledOperand& input : inputs)
      absl::StrAppend(&message, "\n  ", input.label, ": ",
                      JUST(DescribeInput(input.value, result.shape(), position)));
    return Error(ErrorKind::kFloatingPoint) << message;
  }
  return Ok();
}

}  // namespace oneflow::autograd
