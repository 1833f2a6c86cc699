// The bodies of the kernels in layers.h, for the CPU and CUDA.
#ifndef ONEFLOW_USER_KERNELS_LAYERS_ROW_BODIES_H_
#define ONEFLOW_USER_KERNELS_LAYERS_ROW_BODIES_H_

#include <cmath>

#include "oneflow/user/kernels/iteration/rows.h"
#include "oneflow/user/kernels/simd/inline_exp.h"

namespace oneflow::kernels::detail {

// Maps the elements of a row to a mean square of 1, and if it `centers`, to a mean of 0.
template <typename T>
class Standardizer {
 public:
  template <typename Row, typename Elements>
  OF_HOST_DEVICE Standardizer(const Row& row, const Elements& x, double eps, bool centers) {
    const auto count = static_cast<double>(row.length());
    if constexpr (sizeof(T) == 4) {
      center_ = centers ? x[0] : 0;
    } else {
      // float64 has no wider type, so it is centered on its mean and scaled by a power of two.
      const double high = row.Max([&](int64_t i) { return x[i]; }) / 2;
      const double low = -row.Max([&](int64_t i) { return -x[i]; }) / 2;
      const double extent = centers ? high - low : std::fmax(high, -low);
      const double spread =
          std::fmin(std::fmax(std::fmax(extent, std::sqrt(eps)), 0x1p-1000), 0x1p1000);
      center_ = centers ? high + low : 0;
      scale_ = std::ldexp(1.0, -std::ilogb(spread));
      // An element of a wider row could be too far from the mean to subtract it.
      if (centers && spread < 0x1p1000)
        center_ += row.Sum([&](int64_t i) { return Distance(x[i]); }) / count / scale_;
    }
    const auto sums = row.Sums([&](int64_t i) {
      const double distance = Distance(x[i]);
      return std::array{distance, distance * distance};
    });
    shift_ = centers ? sums[0] / count : 0;
    const double variance = sums[1] / count - shift_ * shift_;
    gain_ = 1 / std::sqrt((variance < 0 ? 0 : variance) + eps * scale_ * scale_);
  }

  OF_HOST_DEVICE double operator()(T x) const { return (Distance(x) - shift_) * gain_; }
  // Returns value / sqrt(variance + eps).
  OF_HOST_DEVICE double Scaled(double value) const {
    return sizeof(T) == 4 ? value * gain_ : value * gain_ * scale_;
  }

 private:
  OF_HOST_DEVICE double Distance(T x) const {
    return sizeof(T) == 4 ? x - center_ : (x - center_) * scale_;
  }

  double center_;
  double scale_ = 1;
  double shift_;
  double gain_;
};

template <typename T>
struct LayerNormRow {
  using Element = T;

  template <typename Row>
  OF_HOST_DEVICE void operator()(const Row& row) const {
    const auto x = row.input(0);
    const auto y = row.output(0);
    const Standardizer<T> standard(row, x, eps, centers);
    if (!is_affine) return row.Each([&](int64_t i) { y.Store(i, standard(x[i])); });
    const auto weight = row.input(1);
    const auto bias = row.input(2);
    row.Each([&](int64_t i) { y.Store(i, standard(x[i]) * weight[i] + bias[i]); });
  }

  double eps;
  bool centers;
  bool is_affine;
};

template <typename T>
struct LayerNormBackwardRow {
  using Element = T;

  template <typename Row>
  OF_HOST_DEVICE void operator()(const Row& row) const {
    const auto x = row.input(0);
    const auto grad = row.input(1);
    const auto weight = row.input(2);
    const auto x_grad = row.output(0);
    const Standardizer<T> standard(row, x, eps, centers);
    const auto weighted = [&](int64_t i) { return static_cast<double>(grad[i]) * weight[i]; };
    const auto sums =
        row.Sums([&](int64_t i) { return std::array{weighted(i), weighted(i) * standard(x[i])}; });
    const double mean = centers ? sums[0] / static_cast<double>(row.length()) : 0;
    const double slope = sums[1] / static_cast<double>(row.length());
    const auto store = [&](int64_t i, double standardized) {
      x_grad.Store(i, standard.Scaled(weighted(i) - mean - standardized * slope));
    };
    if (!has_column_sums) return row.Each([&](int64_t i) { store(i, standard(x[i])); });
    const auto weight_grad = row.column_sum(0);
    const auto bias_grad = row.column_sum(1);
    row.Each([&](int64_t i) {
      const double standardized = standard(x[i]);
      const double own = grad[i];
      store(i, standardized);
      weight_grad.Add(i, own * standardized);
      bias_grad.Add(i, own);
    });
  }

  double eps;
  bool centers;
  bool has_column_sums;
};

template <typename T>
struct SoftmaxBackwardRow {
  using Element = T;

  template <typename Row>
  OF_HOST_DEVICE void operator()(const Row& row) const {
    const auto share = row.input(0);
    const auto grad = row.input(1);
    const auto output = row.output(0);
    const double mean = row.Sum([&](int64_t i) { return static_cast<double>(grad[i]) * share[i]; });
    row.Each([&](int64_t i) { output.Store(i, (grad[i] - mean) * share[i]); });
  }
};

// The loss is the sum of target[i] * -log(softmax(x)[i]). The sum of the exponentials is kept as
// 1 + `rest`, so that a confident row's small loss and small gradient keep their digits.
template <typename T>
struct CrossEntropyRow {
  using Element = T;

  template <typename Row>
  OF_HOST_DEVICE void operator()(const Row& row) const {
    const auto x = row.input(0);
    const auto weight = row.input(1);
    const auto slopes = row.output(0);
    const int64_t label = labels != nullptr ? labels[row.index()] : 0;
    if (label < 0 || label >= row.length()) {
      if (has_slopes) row.Each([&](int64_t i) { slopes.Store(i, 0); });
      return row.Set(losses + row.index(), 0.0);
    }
    const T peak = row.Max([&](int64_t i) { return x[i]; });
    const auto split = [&](int64_t i, T term) {
      const bool is_peak = x[i] - peak == 0;
      return std::array<double, 2>{is_peak ? T{0} : term, is_peak ? T{1} : T{0}};
    };
    if (has_slopes) row.Each([&](int64_t i) { slopes.Store(i, InlineExp(x[i] - peak)); });
    const auto sums = has_slopes
                          ? row.Sums([&](int64_t i) { return split(i, slopes[i]); })
                          : row.Sums([&](int64_t i) { return split(i, InlineExp(x[i] - peak)); });
    const Softmax softmax{peak, sums[0] + (sums[1] - 1), sums[1] == 1};

    if (labels != nullptr && smoothing == 0) return AgainstLabel(row, softmax, label);
    const double even = smoothing / static_cast<double>(row.length());
    const double kept = 1 - smoothing;
    if (labels != nullptr)
      return AgainstTargets(
          row, softmax, [&](int64_t i) { return weight[i] * (i == label ? even + kept : even); });
    const auto probability = row.input(2);
    AgainstTargets(row, softmax,
                   [&](int64_t i) { return weight[i] * (even + kept * probability[i]); });
  }

  struct Softmax {
    T peak;
    double rest;
    bool has_one_peak;
  };

  template <typename Row>
  OF_HOST_DEVICE void AgainstLabel(const Row& row, const Softmax& softmax, int64_t label) const {
    const double weight = row.input(1)[label];
    const double gap = static_cast<double>(softmax.peak) - row.input(0)[label];
    const double total = 1 + softmax.rest;
    row.Set(losses + row.index(), weight * ((weight == 0 ? 0 : gap) + std::log1p(softmax.rest)));
    if (!has_slopes) return;
    const auto slopes = row.output(0);
    const auto scale = static_cast<T>(weight / total);
    const auto own = static_cast<T>(
        -weight * (gap == 0 ? softmax.rest : total - InlineExp(static_cast<T>(-gap))) / total);
    row.Each([&](int64_t i) {
      const T other = slopes[i] * scale;
      slopes.Store(i, i == label ? own : other);
    });
  }

  template <typename Row, typename Target>
  OF_HOST_DEVICE void AgainstTargets(const Row& row, const Softmax& softmax,
                                     const Target& target) const {
    const auto x = row.input(0);
    const double peak = softmax.peak;
    const auto sums = row.Sums([&](int64_t i) {
      const double mass = target(i);
      const double gap = peak - x[i];
      // A class that is masked with -inf and has no target adds nothing.
      return std::array{mass, gap == 0 ? 0 : mass, mass * (mass == 0 ? 0 : gap)};
    });
    row.Set(losses + row.index(), sums[2] + sums[0] * std::log1p(softmax.rest));
    if (!has_slopes) return;
    const auto slopes = row.output(0);
    const double scale = sums[0] / (1 + softmax.rest);
    const double at_peak = sums[1] - scale * softmax.rest;
    const double only_peak = softmax.has_one_peak ? peak : std::numeric_limits<double>::quiet_NaN();
    row.Each([&](int64_t i) {
      const double other = slopes[i] * scale - target(i);
      slopes.Store(i, x[i] == only_peak ? at_peak : other);
    });
  }

  const int64_t* labels;
  double smoothing;
  double* losses;
  bool has_slopes;
};

template <typename T>
struct TargetBackwardRow {
  using Element = T;

  template <typename Row>
  OF_HOST_DEVICE void operator()(const Row& row) const {
    const auto x = row.input(0);
    const auto weight = row.input(1);
    const auto probability = row.input(2);
    const T peak = row.Max([&](int64_t i) { return x[i]; });
    const auto sums = row.Sums([&](int64_t i) {
      const T term = InlineExp(x[i] - peak);
      const bool is_peak = x[i] - peak == 0;
      return std::array<double, 2>{is_peak ? T{0} : term, is_peak ? T{1} : T{0}};
    });
    const double log_total = std::log1p(sums[0] + (sums[1] - 1));
    const double grad = grads[row.index()];
    const auto of_mass = [&](int64_t i) { return grad * (double{peak} - x[i] + log_total); };
    const double even = smoothing / static_cast<double>(row.length());
    const double kept = 1 - smoothing;
    const auto of_target = row.output(0);
    row.Each([&](int64_t i) { of_target.Store(i, of_mass(i) * (weight[i] * kept)); });
    if (!has_sums) return;
    const auto of_weight = row.column_sum(0);
    row.Each([&](int64_t i) {
      const double share = even + kept * probability[i];
      const double term = of_mass(i);
      // A class that is masked with -inf and has no share adds nothing.
      of_weight.Add(i, share * ((share == 0) & (std::fabs(x[i]) == HUGE_VAL) ? 0 : term));
    });
  }

  const double* grads;
  double smoothing;
  bool has_sums;
};

}  // namespace oneflow::kernels::detail

#endif  // ONEFLOW_USER_KERNELS_LAYERS_ROW_BODIES_H_
