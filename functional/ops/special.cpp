#include <cmath>
#include <limits>
#include <numbers>

#include "functional/autograd/formula_helpers.h"
#include "functional/common/checks.h"
#include "functional/common/elementwise.h"
#include "functional/common/line_batches.h"
#include "functional/common/type_promotion.h"
#include "functional/functional.h"
#include "oneflow/user/kernels/elementwise/registry.h"

namespace oneflow::functional::impl {
namespace {

// A higher order's factorial would overflow float64.
constexpr int64_t kMaxPolygammaOrder = 170;
constexpr int64_t kMaxGammaDimension = 1 << 16;

Maybe<Tensor> BesselOfOrder(const Operand& order, const Operand& is_scaled, const Operand& input,
                            Destination destination = {}) {
  return Map(kernels::map::kBesselI, MapTypes::Floating({&input}), {&input, &order, &is_scaled},
             destination);
}

}  // namespace

Maybe<Tensor> Polygamma(int64_t n, const Tensor& input) {
  CHECK_OR_RETURN(0 <= n && n <= kMaxPolygammaOrder)
      << Named("n") << " must be from 0 to " << kMaxPolygammaOrder << ", but got " << n;
  if (n == 0) return JUST(functional::Digamma(input));
  const Operand x = input;
  const Operand order = n;
  return JUST(Map(kernels::map::kPolygamma, MapTypes::Floating({&x}), {&x, &order}));
}

Maybe<Tensor> MultiLogGamma(const Tensor& input, int64_t p) {
  CHECK_OR_RETURN(1 <= p && p <= kMaxGammaDimension)
      << Named("p") << " must be from 1 to " << kMaxGammaDimension << ", but got " << p;
  JUST(CheckOrdered(input.dtype()));
  const double constant = static_cast<double>(p * (p - 1)) * std::log(std::numbers::pi) / 4;
  return JUST(InBatches({input}, kNoDim, [&](TensorSpan parts) -> Maybe<TensorTuple> {
    const Tensor x = JUST(InDoubles(parts[0]));
    const Tensor total = JUST(functional::LogGamma(x));
    for (int64_t k = 1; k < p; ++k) {
      const Tensor shifted = JUST(functional::Sub(x, static_cast<double>(k) / 2));
      JUST(functional::AddInPlace(total, JUST(functional::LogGamma(shifted))));
    }
    return TensorTuple{JUST(functional::ToDType(JUST(functional::AddInPlace(total, constant)),
                                                FloatingDType(input.dtype())))};
  }))[0];
}

Maybe<Tensor> I0(const Tensor& input, Destination destination) {
  return JUST(BesselOfOrder(0, false, input, destination));
}
Maybe<Tensor> I0e(const Tensor& input) { return JUST(BesselOfOrder(0, true, input)); }
Maybe<Tensor> I1(const Tensor& input) { return JUST(BesselOfOrder(1, false, input)); }
Maybe<Tensor> I1e(const Tensor& input) { return JUST(BesselOfOrder(1, true, input)); }

Maybe<Tensor> Logit(const Tensor& input, std::optional<double> eps, Destination destination) {
  const Operand x = input;
  const Operand low = eps.value_or(-1) >= 0 ? *eps : std::numeric_limits<double>::quiet_NaN();
  return JUST(Map(kernels::map::kLogit, MapTypes::Floating({&x}), {&x, &low}, destination));
}

Maybe<Tensor> XLog1pY(const Operand& input, const Operand& other) {
  return JUST(MapFloating(kernels::map::kXLog1pY, input, other));
}

}  // namespace oneflow::functional::impl
