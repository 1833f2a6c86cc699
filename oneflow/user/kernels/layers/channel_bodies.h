// The bodies of CenteredSums and CenteredAffine in layers.h, for the CPU and CUDA.
#ifndef ONEFLOW_USER_KERNELS_LAYERS_CHANNEL_BODIES_H_
#define ONEFLOW_USER_KERNELS_LAYERS_CHANNEL_BODIES_H_

#include "oneflow/user/kernels/iteration/rows.h"

namespace oneflow::kernels::detail {

template <typename T>
struct CenteredSumsRow {
  using Element = T;

  template <typename Row>
  OF_HOST_DEVICE void operator()(const Row& row) const {
    const auto x = row.input(0);
    const auto grad = row.input(1);
    if (has_grad)
      return Add(row, [&](int64_t i, double mean) {
        return std::array<double, 2>{grad[i], grad[i] * (x[i] - mean)};
      });
    Add(row, [&](int64_t i, double mean) {
      const double distance = x[i] - mean;
      return std::array{distance, distance * distance};
    });
  }

  template <typename Row, typename Terms>
  OF_HOST_DEVICE void Add(const Row& row, const Terms& terms) const {
    if (by_column) {
      const auto first = row.column_sum(0);
      const auto second = row.column_sum(1);
      return row.Each([&](int64_t i) {
        const auto both = terms(i, center[i]);
        first.Add(i, both[0]);
        second.Add(i, both[1]);
      });
    }
    const double mean = center[row.index()];
    const auto sums = row.Sums([&](int64_t i) { return terms(i, mean); });
    row.Set(firsts + row.index(), sums[0]);
    row.Set(seconds + row.index(), sums[1]);
  }

  const double* center;
  double* firsts;
  double* seconds;
  bool by_column;
  bool has_grad;
};

template <typename T>
struct CenteredAffineRow {
  using Element = T;

  template <typename Row>
  OF_HOST_DEVICE void operator()(const Row& row) const {
    if (by_column) return Write(row, [](int64_t i) { return i; });
    Write(row, [index = row.index()](int64_t /*i*/) { return index; });
  }

  // `place` gives the index of an element's coefficients.
  template <typename Row, typename Place>
  OF_HOST_DEVICE void Write(const Row& row, const Place& place) const {
    const auto x = row.input(0);
    const auto grad = row.input(1);
    const auto y = row.output(0);
    const auto mapped = [&](int64_t i) {
      return (x[i] - center[place(i)]) * scale[place(i)] + shift[place(i)];
    };
    if (gain == nullptr) return row.Each([&](int64_t i) { y.Store(i, mapped(i)); });
    row.Each([&](int64_t i) { y.Store(i, mapped(i) + grad[i] * gain[place(i)]); });
  }

  const double* center;
  const double* scale;
  const double* shift;
  const double* gain;
  bool by_column;
};

}  // namespace oneflow::kernels::detail

#endif  // ONEFLOW_USER_KERNELS_LAYERS_CHANNEL_BODIES_H_
