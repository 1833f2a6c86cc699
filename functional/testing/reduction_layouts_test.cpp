// Checks the SIMD reduction kernels against plain loops, on each kind of layout. The Python tests
// do this far more widely; this one needs no Python, so ci/arm can run it under qemu.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "functional/testing/functor_test.h"

namespace oneflow::functional {
namespace {

struct Extents {
  int64_t outer;
  int64_t length;  // The reduced dimension.
  int64_t inner;
};

// One long row, long rows, short rows, wide columns, narrow columns, and a middle dimension. No
// size is a multiple of a vector.
constexpr Extents kExtents[] = {{1, 20011, 1}, {5, 1031, 1}, {131, 3, 1},
                                {1, 37, 259},  {1, 1031, 3}, {3, 19, 21}};

using Line = std::vector<double>;

double SumOfLine(const Line& line) { return std::accumulate(line.begin(), line.end(), 0.0); }
double MaxOfLine(const Line& line) { return *std::ranges::max_element(line); }
double MinOfLine(const Line& line) { return *std::ranges::min_element(line); }
double ArgMaxOfLine(const Line& line) {
  return static_cast<double>(std::ranges::max_element(line) - line.begin());
}
double NonzerosOfLine(const Line& line) {
  return static_cast<double>(line.size() - std::ranges::count(line, 0.0));
}

double VarianceOfLine(const Line& line) {
  const double mean = SumOfLine(line) / static_cast<double>(line.size());
  double squares = 0;
  for (const double x : line) squares += (x - mean) * (x - mean);
  return squares / static_cast<double>(line.size() - 1);
}

double NormOfLine(const Line& line) {
  return std::sqrt(std::inner_product(line.begin(), line.end(), line.begin(), 0.0));
}

double LogSumExpOfLine(const Line& line) {
  double sum = 0;
  for (const double x : line) sum += std::exp(x);
  return std::log(sum);
}

// Small integers, which every dtype holds exactly, reduced along dimension 1.
class ReductionInput {
 public:
  ReductionInput(Extents extents, DType dtype)
      : extents_(extents), values_(extents.outer * extents.length * extents.inner), dtype_(dtype) {
    std::mt19937 random(0);
    const int lowest = dtype == DType::kUInt8 ? 0 : -50;
    for (double& value : values_) value = lowest + static_cast<int>(random() % 100);
  }

  Tensor On(Device device) const {
    return MakeTensor({extents_.outer, extents_.length, extents_.inner}, values_, dtype_, device);
  }

  void SetNan(int64_t position) { values_[position] = NAN; }

  TensorMatcher Expect(double (*reduce)(const Line&), DType dtype, double tolerance = 0) const {
    const auto [outer, length, inner] = extents_;
    Values results;
    Line line(length);
    for (int64_t result = 0; result < outer * inner; ++result) {
      for (int64_t i = 0; i < length; ++i)
        line[i] = values_[(result / inner * length + i) * inner + result % inner];
      const bool has_nan = std::ranges::any_of(line, [](double x) { return std::isnan(x); });
      results.push_back(has_nan ? NAN : reduce(line));
    }
    return GivesNear({outer, inner}, results, dtype, tolerance);
  }

 private:
  Extents extents_;
  Values values_;
  DType dtype_;
};

OF_FUNCTOR_TEST_SUITE(ReductionLayoutsTest);

TEST_P(ReductionLayoutsTest, ExactReductionsOfEveryRealDType) {
  for (const DType dtype :
       {DType::kUInt8, DType::kInt8, DType::kInt16, DType::kInt32, DType::kInt64, DType::kFloat16,
        DType::kBFloat16, DType::kFloat32, DType::kFloat64}) {
    for (const Extents extents : kExtents) {
      const ReductionInput input(extents, dtype);
      const Tensor x = input.On(device());
      SCOPED_TRACE(x);
      const DType total = IsFloat(dtype) ? PromoteTypes(dtype, DType::kFloat32) : DType::kInt64;
      EXPECT_THAT(ReduceSum(x, {1}, false, total), input.Expect(SumOfLine, total));
      EXPECT_THAT(ReduceMax(x, {1}), input.Expect(MaxOfLine, dtype));
      EXPECT_THAT(ReduceMin(x, {1}), input.Expect(MinOfLine, dtype));
      EXPECT_THAT(ArgMax(x, {1}), input.Expect(ArgMaxOfLine, DType::kInt64));
      EXPECT_THAT(CountNonzero(x, {1}), input.Expect(NonzerosOfLine, DType::kInt64));
    }
  }
}

TEST_P(ReductionLayoutsTest, RoundedReductionsOfFloats) {
  for (const auto& [dtype, tolerance] :
       {std::pair(DType::kBFloat16, 1e-2), std::pair(DType::kFloat16, 1e-3),
        std::pair(DType::kFloat32, 1e-6), std::pair(DType::kFloat64, 1e-12)}) {
    for (const Extents extents : kExtents) {
      const ReductionInput input(extents, dtype);
      const Tensor x = input.On(device());
      SCOPED_TRACE(x);
      EXPECT_THAT(Var(x, {1}), input.Expect(VarianceOfLine, dtype, tolerance));
      EXPECT_THAT(VectorNorm(x, 2, {1}), input.Expect(NormOfLine, dtype, tolerance));
      EXPECT_THAT(LogSumExp(x, {1}), input.Expect(LogSumExpOfLine, dtype, tolerance));
    }
  }
}

TEST_P(ReductionLayoutsTest, AProductOfSignsAndTwosIsExact) {
  Values values(1031, -1);
  for (size_t i = 0; i < 40; ++i) values[25 * i + 3] = 2;
  for (const DType dtype : {DType::kInt64, DType::kFloat32, DType::kFloat64})
    EXPECT_THAT(ReduceProd(Make({1031}, values, dtype)), Gives({}, {-0x1p40}, dtype));
}

// The instructions for a maximum treat NaNs differently on x86 and on Arm.
TEST_P(ReductionLayoutsTest, ANanReachesItsOwnResultAndNoOther) {
  for (const DType dtype : {DType::kFloat16, DType::kFloat32, DType::kFloat64}) {
    for (const Extents extents : kExtents) {
      ReductionInput input(extents, dtype);
      input.SetNan(101);
      const Tensor x = input.On(device());
      SCOPED_TRACE(x);
      EXPECT_THAT(ReduceMax(x, {1}), input.Expect(MaxOfLine, dtype));
      EXPECT_THAT(ReduceMin(x, {1}), input.Expect(MinOfLine, dtype));
      EXPECT_THAT(LogSumExp(x, {1}), input.Expect(LogSumExpOfLine, dtype, 1e-3));
    }
  }
}

}  // namespace
}  // namespace oneflow::functional
