// ForEachRow, for fused kernels that reduce a row and then use the result at each of its elements,
// as layer_norm does. The body is written once, and runs on the CPU or a GPU:
//
//   template <typename T>
//   struct Center {
//     using Element = T;  // float or double. The tensors are converted to and from it.
//
//     template <typename Row>
//     OF_HOST_DEVICE void operator()(const Row& row) const {
//       const auto x = row.input(0);
//       const auto y = row.output(0);
//       const double mean = row.Sum([&](int64_t i) { return x[i]; }) / row.length();
//       row.Each([&](int64_t i) { y.Store(i, x[i] - mean); });
//     }
//   };
//
//   JUST(ForEachRow(Center<float>(), {.inputs = {input}, .outputs = {output}}));
//
// A Row has these members:
//
//   index(), length()     The number of the row, and of its elements.
//   input(k)              Its `[i]` is an element of input k.
//   output(k)             Its `Store(i, value)` writes an element of output k, and `[i]` reads it.
//   column_sum(k)         Its `Add(i, value)` adds to element i of column sum k.
//   Each(f)               Calls f(i) for each element, in any order.
//   Sum(f), Max(f)        The sum of f(i) in float64, or the greatest f(i) that is not NaN.
//   Sums(f)               Several sums in one pass. f returns a std::array of doubles.
//   Set(address, value)   Writes a value that the row has only one of.
//
// The call f(i) may write only element i. The order of additions depends only on the shape and the
// type of device, so results are the same on every run and for any number of threads.
// This header is public: see docs/reference/cpp-api.md.
#ifndef ONEFLOW_USER_KERNELS_ITERATION_ROWS_H_
#define ONEFLOW_USER_KERNELS_ITERATION_ROWS_H_

#include <algorithm>
#include <array>
#include <limits>
#include <vector>

#include "absl/functional/function_ref.h"
#include "oneflow/core/tensor/tensor.h"
#include "oneflow/user/kernels/iteration/positions.h"
#include "oneflow/user/kernels/simd/vectorized.h"

namespace oneflow::kernels {

// The tensors of a call, all on one device. There are at most kMaxRowOperands of each kind.
struct RowCall {
  // The first input gives the shape, and its last `ndim` dimensions form a row. Each other input
  // has that shape, or broadcasts to the shape of a row.
  std::vector<Tensor> inputs;
  // Contiguous, and of the first input's shape.
  std::vector<Tensor> outputs = {};
  // Contiguous, and of a row's shape. Each is set to a sum over all the rows, taken in float64.
  std::vector<Tensor> column_sums = {};
  int ndim = 1;
};

inline constexpr int kMaxRowOperands = 4;

namespace detail {

// A tensor as a matrix of rows. The strides are in bytes.
struct RowOperand {
  std::byte* data = nullptr;
  DType dtype = DType::kFloat32;
  int64_t row_stride = 0;
  int64_t stride = 0;
};

// A "group" is a range of rows that run in order, and add to column sums of their own.
struct RowPlan {
  OF_HOST_DEVICE double* ColumnSums(int k, int64_t group) const {
    return sums + (k * groups + group) * length;
  }

  int64_t rows = 1;
  int64_t length = 1;
  int64_t groups = 0;
  int64_t rows_per_group = 1;
  std::array<RowOperand, kMaxRowOperands> inputs;
  std::array<RowOperand, kMaxRowOperands> outputs;
  double* sums = nullptr;
  int sum_count = 0;
};

// Calls `run` with the plan, if there are rows, and then adds up the groups' column sums.
Maybe<void> RunRowPlan(const RowCall& call, absl::FunctionRef<Maybe<void>(const RowPlan&)> run);

// One row in host memory, with each operand contiguous and in the body's dtype.
struct DenseRow {
  int64_t index;
  int64_t length;
  std::array<void*, kMaxRowOperands> inputs;
  std::array<void*, kMaxRowOperands> outputs;
  std::array<double*, kMaxRowOperands> sums;
};

Maybe<void> ForEachDenseRow(const RowPlan& plan, DType dtype,
                            absl::FunctionRef<void(const DenseRow&)> run);

struct ColumnSum {
  OF_HOST_DEVICE void Add(int64_t i, double value) const { data[i] += value; }

  double* data;
};

// The reductions of a Row, from the one that each device's Row defines.
template <typename Row>
class RowReductions {
 public:
  template <typename Terms>
  OF_HOST_DEVICE auto Sums(const Terms& terms) const {
    return self().Reduce(0.0, terms, [](double a, double b) { return a + b; });
  }
  template <typename Term>
  OF_HOST_DEVICE double Sum(const Term& term) const {
    return Sums([&](int64_t i) { return std::array<double, 1>{term(i)}; })[0];
  }
  template <typename Term>
  OF_HOST_DEVICE auto Max(const Term& term) const {
    using T = decltype(term(0));
    return self().Reduce(
        -std::numeric_limits<T>::infinity(), [&](int64_t i) { return std::array<T, 1>{term(i)}; },
        [](T a, T b) { return b > a ? b : a; })[0];
  }

 private:
  OF_HOST_DEVICE const Row& self() const { return static_cast<const Row&>(*this); }
};

#ifndef __CUDACC__
template <typename T>
class CpuRow : public RowReductions<CpuRow<T>> {
 public:
  struct Elements {
    T operator[](int64_t i) const { return data[i]; }
    template <typename Value>
    void Store(int64_t i, Value value) const {
      data[i] = static_cast<T>(value);
    }

    T* data;
  };

  explicit CpuRow(const DenseRow& row) : row_(row) {}

  int64_t index() const { return row_.index; }
  int64_t length() const { return row_.length; }
  Elements input(int k) const { return {static_cast<T*>(row_.inputs[k])}; }
  Elements output(int k) const { return {static_cast<T*>(row_.outputs[k])}; }
  ColumnSum column_sum(int k) const { return {row_.sums[k]}; }

  template <typename Value>
  void Set(Value* address, Value value) const {
    *address = value;
  }

  template <typename Visit>
  void Each(const Visit& visit) const {
    const int64_t count = length();
#pragma GCC ivdep
    for (int64_t i = 0; i < count; ++i) visit(i);
  }

  template <typename V, typename Terms, typename Merge>
  auto Reduce(V identity, const Terms& terms, const Merge& merge) const {
    constexpr size_t kCount = std::tuple_size_v<decltype(terms(0))>;
    std::array<V, kCount> totals;
    totals.fill(identity);
    const int64_t count = length();
    int64_t i = 0;
    while (count - i >= kLanes) {
      V lanes[kCount][kLanes];
      std::fill_n(lanes[0], kLanes, identity);
      for (size_t k = 1; k < kCount; ++k) std::fill_n(lanes[k], kLanes, identity);
      for (const int64_t last = std::min(count, i + kChunk) - kLanes; i <= last; i += kLanes) {
#pragma GCC ivdep
#pragma GCC unroll 1
        for (int lane = 0; lane < kLanes; ++lane) {
          const auto values = terms(i + lane);
          OF_UNROLL
          for (size_t k = 0; k < kCount; ++k) lanes[k][lane] = merge(lanes[k][lane], values[k]);
        }
      }
      for (size_t k = 0; k < kCount; ++k) {
        OF_UNROLL
        for (int half = kLanes / 2; half > 0; half /= 2) {
          for (int lane = 0; lane < half; ++lane)
            lanes[k][lane] = merge(lanes[k][lane], lanes[k][lane + half]);
        }
        totals[k] = merge(totals[k], lanes[k][0]);
      }
    }
    for (; i < count; ++i) {
      const auto values = terms(i);
      for (size_t k = 0; k < kCount; ++k) totals[k] = merge(totals[k], values[k]);
    }
    return totals;
  }

 private:
  // The partial results are fixed in number, so that they do not depend on the SIMD target.
  static constexpr int kLanes = 16;
  // They are merged after this many elements, which bounds the error of a long sum.
  static constexpr int64_t kChunk = 4096;

  DenseRow row_;
};
#endif

}  // namespace detail

// Defined in rows.cuh. A .cu file instantiates it with OF_INSTANTIATE_ROWS_ON_CUDA(Body).
template <typename Body>
Maybe<void> ForEachRowOnCuda(int device, const detail::RowPlan& plan, const Body& body);

#ifndef __CUDACC__
// Calls `body(row)` for each row.
template <typename Body>
Maybe<void> ForEachRow(const Body& body, const RowCall& call) {
  return detail::RunRowPlan(call, [&](const detail::RowPlan& plan) -> Maybe<void> {
    if constexpr (kWithCuda) {
      const Device device = call.inputs[0].device();
#ifdef ONEFLOW_NO_DEVICE_CODE
      CHECK_OR_RETURN(device.is_cpu()) << NoDeviceCode();
#else
      if (device.is_cuda()) return ForEachRowOnCuda(device.index(), plan, body);
#endif
    }
    using T = typename Body::Element;
    return detail::ForEachDenseRow(plan, kDTypeOf<T>, [&](const detail::DenseRow& row) {
      RunVectorized([&] { Body{body}(detail::CpuRow<T>(row)); });
    });
  });
}
#endif

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_ITERATION_ROWS_H_
