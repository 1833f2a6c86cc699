#include "oneflow/user/kernels/elementwise/ops/comparison.h"

#include <algorithm>
#include "functional/common/checks.h"
#include "functional/common/elementwise.h"
#include "functional/comparison.yaml.h"
#include "functional/convert.yaml.h"
#include "functional/create.yaml.h"
#include "functional/inspect.yaml.h"
#include "functional/reduce.yaml.h"

namespace oneflow::functional::impl {
namespace {

namespace map = kernels::map;

// A half is compared with the half nearest to the other operand, so that half(0.1) == 0.1.
Maybe<Operand> RoundedTo(DType half, const Operand& operand) {
  if (operand.tensor() != nullptr) return JUST(functional::ToDType(*operand.tensor(), half));
  if (!operand.number()->Fits(half)) return operand;
  uint16_t bits = 0;
  operand.number()->Store(&bits, half);
  return Scalar::Load(&bits, half);
}

bool IsIntegerTensor(const Operand& operand) {
  return operand.tensor() != nullptr && IsIntegerOrBool(operand.dtype());
}

// Widens the dtype that an integer tensor is compared in, so that it rounds neither operand. That
// is as far as float64 can: it does not hold every int64.
MapTypes ComparisonTypes(const Operand& a, const Operand& b) {
  MapTypes types = MapTypes::Exact({&a, &b});
  if (IsIntegerOrBool(types.common) || !(IsIntegerTensor(a) || IsIntegerTensor(b))) return types;
  for (const Operand* const operand : {&a, &b}) {
    const bool fits_float = operand->tensor() != nullptr
                                ? AlignOf(operand->dtype()) <= (IsIntegerTensor(*operand) ? 2 : 4)
                                : operand->number()->As<double>() == operand->number()->As<float>();
    if (!fits_float) types.compute = WidestLike(types.compute);
  }
  return types;
}

// For operands that no dtype holds both of. `kernel` takes the integer of dtype `wide` first, which
// is `a` if `is_first`.
Maybe<Tensor> CompareExactly(const kernels::MapOp& op, const kernels::MapOp& kernel, DType wide,
                             bool is_first, const Operand& a, const Operand& b,
                             Destination destination) {
  using enum kernels::ops::CompareMixed::Outcome;
  const int below = is_first ? kLess : kGreater;
  const Operand accepted = &op == &map::kLess        ? below
                           : &op == &map::kLessEqual ? below | kEqual
                           : &op == &map::kEqual     ? kEqual
                                                     : kLess | kGreater | kUnordered;
  return Map(kernel, MapTypes::Of(wide), {is_first ? &a : &b, is_first ? &b : &a, &accepted},
             destination);
}

bool NeedsUInt64(const Operand& operand) {
  return operand.tensor() != nullptr ? operand.dtype() == DType::kUInt64
                                     : operand.number()->IsBeyondInt64();
}

Maybe<Tensor> Compare(const kernels::MapOp& op, const Operand& a, const Operand& b,
                      Destination destination) {
  if (NeedsUInt64(a) != NeedsUInt64(b) && IsIntegerOrBool(std::max(a.dtype(), b.dtype())))
    return CompareExactly(op, map::kCompareWithSigned, DType::kUInt64, NeedsUInt64(a), a, b,
                          destination);
  const MapTypes types = ComparisonTypes(a, b);
  if (IsFloat(types.common) && (IsIntegerTensor(a) || IsIntegerTensor(b))) {
    const DType integer = (IsIntegerTensor(a) ? a : b).dtype();
    return SizeOf(integer) == 8 ? CompareExactly(op, map::kCompareMixed, integer,
                                                 IsIntegerTensor(a), a, b, destination)
                                : Map(op, types, {&a, &b}, destination);
  }
  if (!IsFloat(types.common) || SizeOf(types.common) > 2)
    return Map(op, types, {&a, &b}, destination);
  const Operand left = JUST(RoundedTo(types.common, a));
  const Operand right = JUST(RoundedTo(types.common, b));
  return Map(op, types, {&left, &right}, destination);
}

Maybe<Tensor> Classify(const kernels::MapOp& op, const Tensor& input, bool for_integers) {
  if (IsIntegerOrBool(input.dtype()))
    return functional::FullLike(input, for_integers, DType::kBool);
  const Operand x = input;
  return Map(op, MapTypes::Of(x.dtype()), {&x});
}

constexpr int64_t kFirstComparedPiece = 4096;

Maybe<bool> AllOf(const Tensor& truths) {
  return JUST(functional::Item(JUST(functional::ReduceAll(truths)))).As<int64_t>() != 0;
}

}  // namespace

Maybe<Tensor> Equal(const Operand& input, const Operand& other, Destination destination) {
  return JUST(Compare(map::kEqual, input, other, destination));
}

Maybe<Tensor> NotEqual(const Operand& input, const Operand& other, Destination destination) {
  return JUST(Compare(map::kNotEqual, input, other, destination));
}

Maybe<Tensor> Less(const Operand& input, const Operand& other, Destination destination) {
  return JUST(Compare(map::kLess, input, other, destination));
}

Maybe<Tensor> LessEqual(const Operand& input, const Operand& other, Destination destination) {
  return JUST(Compare(map::kLessEqual, input, other, destination));
}

Maybe<Tensor> Greater(const Operand& input, const Operand& other, Destination destination) {
  return JUST(Compare(map::kLess, other, input, destination));
}

Maybe<Tensor> GreaterEqual(const Operand& input, const Operand& other, Destination destination) {
  return JUST(Compare(map::kLessEqual, other, input, destination));
}

Maybe<Tensor> IsNan(const Tensor& input) { return JUST(Classify(map::kIsNan, input, false)); }
Maybe<Tensor> IsInf(const Tensor& input) { return JUST(Classify(map::kIsInf, input, false)); }
Maybe<Tensor> IsFinite(const Tensor& input) { return JUST(Classify(map::kIsFinite, input, true)); }

Maybe<Tensor> IsClose(const Operand& input, const Operand& other, double rtol, double atol,
                      bool equal_nan) {
  CHECK_OR_RETURN(rtol >= 0 && atol >= 0)
      << Named(rtol >= 0 ? "atol" : "rtol", "rtol and atol") << " must be at least 0, but got "
      << rtol << " and " << atol;
  MapTypes types = ComparisonTypes(input, other);
  if (types.compute == DType::kUInt64) {
    JUST(MapTypes::Fitting({&input, &other}));
  } else if (IsIntegerOrBool(types.compute)) {
    types.compute = DType::kInt64;
  }
  const Operand relative = rtol;
  const Operand absolute = atol;
  return JUST(Map(equal_nan ? map::kIsCloseOrBothNan : map::kIsClose, types,
                  {&input, &other, &relative, &absolute}));
}

Maybe<bool> AllClose(const Operand& input, const Operand& other, double rtol, double atol,
                     bool equal_nan) {
  return JUST(AllOf(JUST(functional::IsClose(input, other, rtol, atol, equal_nan))));
}

Maybe<bool> AllEqual(const Tensor& input, const Tensor& other) {
  JUST(CheckSameDevice(input, other, "other"));
  if (input.shape() != other.shape()) return false;
  if (input.is_global() || !input.device().is_cpu() || !input.is_contiguous() ||
      !other.is_contiguous() || input.numel() <= kFirstComparedPiece)
    return JUST(AllOf(JUST(functional::Equal(input, other))));
  // Pieces of growing size, so that an early difference ends the comparison.
  const int64_t count = input.numel();
  for (int64_t start = 0, size = 0; start < count; start += size) {
    size = std::min(kFirstComparedPiece + 7 * std::min(start, count / 8), count - start);
    const Tensor a = JUST(input.View({size}, {1}, start));
    const Tensor b = JUST(other.View({size}, {1}, start));
    if (!JUST(AllOf(JUST(functional::Equal(a, b))))) return false;
  }
  return true;
}

}  // namespace oneflow::functional::impl
