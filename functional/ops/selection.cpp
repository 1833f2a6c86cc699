#include "functional/common/checks.h"
#include "functional/common/elementwise.h"
#include "functional/common/type_promotion.h"
#include "functional/comparison.yaml.h"
#include "functional/create.yaml.h"
#include "functional/index.yaml.h"
#include "functional/inspect.yaml.h"
#include "functional/selection.yaml.h"
#include "functional/split.yaml.h"
#include "functional/view.yaml.h"

namespace oneflow::functional::impl {
namespace {

namespace map = kernels::map;

Maybe<Tensor> PickByOrder(const kernels::MapOp& op, Operands operands, Destination destination) {
  const MapTypes types = JUST(MapTypes::Fitting(operands));
  JUST(CheckOrdered(types.common));
  return Map(op, types, operands, destination);
}

// Zeros where the column less the row is beyond `diagonal`: above it, or below.
Maybe<Tensor> Triangle(const Tensor& input, int64_t diagonal, bool keeps_lower,
                       Destination destination) {
  CHECK_GE_OR_RETURN(input.ndim(), 2)
      << Named("input") << " must have at least 2 dimensions, but has " << input.ndim();
  if (input.numel() == 0) return Unchanged(input, destination);
  const int64_t rows = input.shape()[input.ndim() - 2];
  const int64_t columns = input.shape().back();
  diagonal = std::clamp(diagonal, -rows, columns);
  const Tensor column = JUST(functional::ArangeFromZero(columns, std::nullopt, input.device()));
  const Tensor edge = JUST(functional::Unsqueeze(
      JUST(functional::Arange(diagonal, diagonal + rows, 1, std::nullopt, input.device())), 1));
  const Tensor beyond =
      JUST(keeps_lower ? functional::Greater(column, edge) : functional::Less(column, edge));
  return destination.target() != nullptr ? functional::MaskedFillInPlace(input, beyond, 0)
                                         : functional::MaskedFill(input, beyond, 0);
}

}  // namespace

Maybe<Tensor> Maximum(const Operand& input, const Operand& other) {
  return JUST(PickByOrder(map::kMaximum, {&input, &other}, {}));
}

Maybe<Tensor> Minimum(const Operand& input, const Operand& other) {
  return JUST(PickByOrder(map::kMinimum, {&input, &other}, {}));
}

Maybe<Tensor> Clamp(const Tensor& input, const std::optional<Operand>& min,
                    const std::optional<Operand>& max, Destination destination) {
  CHECK_OR_RETURN(min.has_value() || max.has_value())
      << "at least one of " << Named("min") << " and " << Named("max") << " must not be None";
  if (!max.has_value()) return ClampMin(input, *min, destination);
  if (!min.has_value()) return ClampMax(input, *max, destination);
  const Operand x = input;
  return JUST(PickByOrder(map::kClamp, {&x, &*min, &*max}, destination));
}

Maybe<Tensor> ClampMin(const Tensor& input, const Operand& min, Destination destination) {
  const Operand x = input;
  return JUST(PickByOrder(map::kMaximum, {&x, &min}, destination));
}

Maybe<Tensor> ClampMax(const Tensor& input, const Operand& max, Destination destination) {
  const Operand x = input;
  return JUST(PickByOrder(map::kMinimum, {&x, &max}, destination));
}

Maybe<Tensor> Where(const Tensor& condition, const Operand& input, const Operand& other) {
  JUST(CheckMask(condition, "condition"));
  const Operand mask = condition;
  return JUST(Map(map::kWhere, JUST(MapTypes::Fitting({&input, &other})), {&mask, &input, &other}));
}

Maybe<TensorTuple> WhereTrue(const Tensor& condition) {
  const Tensor flags =
      condition.ndim() == 0 ? JUST(functional::Unsqueeze(condition, 0)) : condition;
  return JUST(functional::Unbind(JUST(functional::Nonzero(flags)), 1));
}

Maybe<Tensor> MaskedFill(const Tensor& input, const Tensor& mask, const Operand& value,
                         Destination destination) {
  JUST(CheckMask(mask, "mask"));
  if (const Tensor* const tensor = value.tensor()) {
    CHECK_EQ_OR_RETURN(tensor->ndim(), 0)
        << Named("value") << " must be a number or a 0-d tensor, but got " << *tensor;
    if (tensor->device().is_cpu()) {
      const Scalar number = JUST(functional::Item(*tensor));
      JUST_MSG(number.CheckFits(input.dtype()), AboutParameter("value"));
      return MaskedFill(input, mask, number, destination);
    }
  } else {
    JUST(value.number()->CheckFits(input.dtype()));
  }
  const Operand condition = mask;
  const Operand x = input;
  // As a uint8, which is how bools are computed, 256 would be false.
  const Operand fill = input.dtype() == DType::kBool ? JUST(functional::NotEqual(value, 0)) : value;
  return JUST(Map(map::kWhere, MapTypes::Of(input.dtype()), {&condition, &fill, &x}, destination));
}

Maybe<Tensor> Tril(const Tensor& input, int64_t diagonal, Destination destination) {
  return JUST(Triangle(input, diagonal, /*keeps_lower=*/true, destination));
}

Maybe<Tensor> Triu(const Tensor& input, int64_t diagonal, Destination destination) {
  return JUST(Triangle(input, diagonal, /*keeps_lower=*/false, destination));
}

}  // namespace oneflow::functional::impl
