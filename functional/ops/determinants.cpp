#include "functional/autograd/formula_helpers.h"
#include "functional/common/matrices.h"
#include "functional/functional.h"

namespace oneflow::functional::impl {
namespace {

// Returns vectors whose products are the determinants.
Maybe<Tensor> SignedPivots(const Tensor& a) {
  JUST(CheckSquareMatrices(a, "A"));
  const Tensor work = JUST(ForLapack(a, "A"));
  const Tensor pivots =
      JUST(Tensor::Empty(WithVector(BatchShapeOf(a), RowCount(a)), a.dtype(), Device::Cpu()));
  if (a.numel() > 0)
    JUST(CheckSolved(kernels::lapack::SignedPivots(work, pivots), a, "A",
                     "overflows as it is decomposed"));
  return functional::To(pivots, a.device());
}

}  // namespace

Maybe<Tensor> Det(const Tensor& a) {
  return JUST(functional::ReduceProd(JUST(SignedPivots(a)), {-1}));
}

Maybe<Tensor> DetOf(const Tensor& input) { return JUST(functional::Det(input)); }

Maybe<std::array<Tensor, 2>> SLogDet(const Tensor& a) {
  const Tensor pivots = JUST(InDoubles(JUST(SignedPivots(a))));
  const Tensor sign = JUST(functional::ToDType(
      JUST(functional::ReduceProd(JUST(functional::Sgn(pivots)), {-1})), a.dtype()));
  const Tensor log = JUST(functional::ToDType(
      JUST(functional::ReduceSum(JUST(functional::Log(JUST(functional::Abs(pivots)))), {-1})),
      RealDType(a.dtype())));
  return std::array{sign, log};
}

Maybe<std::array<Tensor, 2>> SLogDetOf(const Tensor& input) {
  return JUST(functional::SLogDet(input));
}

Maybe<Tensor> LogDet(const Tensor& input) {
  const auto [sign, log] = JUST(functional::SLogDet(input));
  return JUST(functional::Add(JUST(functional::Log(sign)), log));
}

}  // namespace oneflow::functional::impl
