// A fused op of an extension: its row kernels, and the formula for its second derivatives.
#ifndef PYTHON_TESTS_EXTENSION_SCALE_CENTERED_H_
#define PYTHON_TESTS_EXTENSION_SCALE_CENTERED_H_

#include "functional/functional.h"
#include "oneflow/user/kernels/iteration/rows.h"

namespace oneflow::kernels {

struct ScaleCenteredRow {
  using Element = double;

  template <typename Row>
  OF_HOST_DEVICE void operator()(const Row& row) const {
    const auto x = row.input(0);
    const double mean = row.Sum([&](int64_t i) { return x[i]; }) / row.length();
    row.Each([&](int64_t i) { row.output(0).Store(i, (x[i] - mean) * row.input(1)[i]); });
  }
};

struct ScaleCenteredBackwardRow {
  using Element = double;

  template <typename Row>
  OF_HOST_DEVICE void operator()(const Row& row) const {
    const auto grad = row.input(0);
    const auto x = row.input(1);
    const auto weight = row.input(2);
    const auto sums = row.Sums([&](int64_t i) { return std::array{x[i], grad[i] * weight[i]}; });
    row.Each([&](int64_t i) {
      row.output(0).Store(i, grad[i] * weight[i] - sums[1] / row.length());
      row.column_sum(0).Add(i, grad[i] * (x[i] - sums[0] / row.length()));
    });
  }
};

}  // namespace oneflow::kernels

namespace oneflow::functional::extension {

inline Maybe<OptionalTensors> ScaleCenteredGrads(const Tensor& grad, const Tensor& x,
                                                 const Tensor& weight, std::array<bool, 2> needs) {
  const auto centered = [](const Tensor& rows) -> Maybe<Tensor> {
    return Sub(rows, JUST(ReduceMean(rows, {-1}, true)));
  };
  OptionalTensors grads(2);
  if (needs[0]) grads[0] = JUST(centered(JUST(Mul(grad, weight))));
  if (needs[1]) grads[1] = JUST(Mul(grad, JUST(centered(x))));
  return grads;
}

}  // namespace oneflow::functional::extension

#endif  // PYTHON_TESTS_EXTENSION_SCALE_CENTERED_H_
