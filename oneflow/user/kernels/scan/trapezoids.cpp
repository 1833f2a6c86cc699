#include "oneflow/user/kernels/scan/trapezoids.h"

#include "oneflow/user/kernels/iteration/rows.h"

namespace oneflow::kernels {
namespace {

using Row = detail::CpuRow<float>;

// The running totals are taken between vectorized loops over this many trapezoids.
constexpr int64_t kBlock = 256;

struct Curve {
  explicit Curve(const Row& row) : y(row.input(0).data), x(row.input(1).data) {}

  double Sides(int64_t i) const { return double{y[i]} + y[i + 1]; }
  double Width(int64_t i) const { return double{x[i + 1]} - x[i]; }

  const float* y;
  const float* x;
};

// Unlike ForEachRow, it needs no CUDA kernel.
template <typename Body>
Maybe<void> ForEachRowOnCpu(const RowCall& call, const Body& body) {
  return detail::RunRowPlan(call, [&](const detail::RowPlan& plan) {
    return detail::ForEachDenseRow(plan, DType::kFloat32, [&](const detail::DenseRow& row) {
      RunVectorized([&] { body(row); });
    });
  });
}

}  // namespace

Maybe<void> SumTrapezoids(const Tensor& y, const Tensor& x, double scale, bool is_running,
                          const Tensor& areas) {
  return ForEachRowOnCpu({{y, x}}, [=, all = areas.data<float>()](detail::DenseRow dense) {
    const int64_t count = --dense.length;
    const Row row(dense);
    const Curve curve(row);
    const auto area = [&](int64_t i) { return curve.Sides(i) * curve.Width(i) * (scale / 2); };
    if (!is_running) return row.Set(all + row.index(), static_cast<float>(row.Sum(area)));
    double total = 0;
    for (int64_t start = 0; start < count; start += kBlock) {
      const int64_t size = std::min(kBlock, count - start);
      double totals[kBlock];
      for (int64_t i = 0; i < size; ++i) totals[i] = area(start + i);
      for (int64_t i = 0; i < size; ++i) totals[i] = total += totals[i];
      std::copy_n(totals, size, all + row.index() * count + start);
    }
  });
}

Maybe<void> TrapezoidsBackward(const Tensor& grad, const Tensor& y, const Tensor& x, double scale,
                               bool is_running, const Tensor& of_y, const Tensor& of_x) {
  const bool shares_x = x.shape() != y.shape();
  RowCall call{{y, x}, {of_y}};
  (shares_x ? call.column_sums : call.outputs).push_back(of_x);
  return ForEachRowOnCpu(call, [=, grads = grad.data<float>()](const detail::DenseRow& dense) {
    const Row row(dense);
    const Curve curve(row);
    const int64_t count = row.length() - 1;
    const float* const own = grads + row.index() * (is_running ? count : 1);
    // Half of what each trapezoid of a block gives to its two heights and to its last point. The
    // element after the block's last is that of the next trapezoid, and 0 at the end of the line.
    double to_heights[kBlock + 1];
    double to_point[kBlock + 1];
    to_heights[0] = to_point[0] = 0;
    const auto store = [&](int64_t first, int64_t size, const auto& heights, const auto& point) {
      for (int64_t i = 0; i < size; ++i) row.output(0).Store(first + i, heights(i));
      if (shares_x) {
        for (int64_t i = 0; i < size; ++i) row.column_sum(0).Add(first + i, point(i));
      } else {
        for (int64_t i = 0; i < size; ++i) row.output(1).Store(first + i, point(i));
      }
    };
    double total = 0;
    for (int64_t end = count; end > 0; end -= kBlock) {
      const int64_t size = std::min(kBlock, end);
      const int64_t start = end - size;
      double weights[kBlock];
      if (is_running) {
        for (int64_t i = size - 1; i >= 0; --i) weights[i] = total += own[start + i];
      } else {
        std::fill_n(weights, size, *own);
      }
      to_heights[size] = to_heights[0];
      to_point[size] = to_point[0];
      for (int64_t i = 0; i < size; ++i) {
        to_heights[i] = weights[i] * (scale / 2) * curve.Width(start + i);
        to_point[i] = weights[i] * (scale / 2) * curve.Sides(start + i);
      }
      store(
          start + 1, size, [&](int64_t i) { return to_heights[i] + to_heights[i + 1]; },
          [&](int64_t i) { return to_point[i] - to_point[i + 1]; });
    }
    store(0, 1, [&](int64_t) { return to_heights[0]; }, [&](int64_t) { return -to_point[0]; });
  });
}

}  // namespace oneflow::kernels
