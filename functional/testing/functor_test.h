// The fixture, inputs and matchers of the library's own functor tests, ops/FAMILY_test.cpp.
//
//   OF_FUNCTOR_TEST_SUITE(ReduceTest);
//
//   TEST_P(ReduceTest, SumAddsAlongADimension) {
//     const Tensor x = Make({2, 2}, {1, 2, 3, 4});
//     EXPECT_THAT(ReduceSum(x, {1}), Gives({2}, {3, 7}));
//     EXPECT_THAT(ReduceSum(x, {2}), Raises(ErrorKind::kIndex, "[-2, 1], but got 2")
//                                        .From({"WrapDim", "WrapDims", "ReduceSum"})
//                                        .Blaming({"dim"}));
//   }
#ifndef FUNCTIONAL_TESTING_FUNCTOR_TEST_H_
#define FUNCTIONAL_TESTING_FUNCTOR_TEST_H_

#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "functional/testing/tensor_matchers.h"

namespace oneflow::functional {

// The elements of a tensor in row-major order. A complex element is two: its real and imaginary
// parts.
using Values = std::vector<double>;

// A contiguous tensor with these elements.
Tensor MakeTensor(const Shape& shape, const Values& values, DType dtype, Device device);

// Runs each test on the CPU, and on a GPU if there is one.
class FunctorTest : public ::testing::TestWithParam<Device> {
 protected:
  Device device() const { return GetParam(); }

  Tensor Make(const Shape& shape, const Values& values, DType dtype = DType::kFloat32) const {
    return MakeTensor(shape, values, dtype, device());
  }
  // 0, 1, 2, ... as float32.
  Tensor Iota(const Shape& shape) const { return oneflow::Iota(shape, device()); }
};

#define OF_FUNCTOR_TEST_SUITE(Suite) \
  using Suite = FunctorTest;         \
  INSTANTIATE_TEST_SUITE_P(Devices, Suite, ::testing::ValuesIn(TestDevices()))

// Matches a Tensor, or a Maybe that holds one. A NaN matches a NaN.
class TensorMatcher {
 public:
  using is_gtest_matcher = void;

  TensorMatcher(Shape shape, Values values, DType dtype, double tolerance)
      : shape_(std::move(shape)),
        values_(std::move(values)),
        dtype_(dtype),
        tolerance_(tolerance) {}

  bool MatchAndExplain(const Tensor& tensor, std::ostream* out) const;
  bool MatchAndExplain(const Maybe<Tensor>& tensor, std::ostream* out) const {
    return tensor.IsOk() && MatchAndExplain(tensor.value(), out);
  }
  void DescribeTo(std::ostream* out) const;
  void DescribeNegationTo(std::ostream* out) const { DescribeTo(&(*out << "not ")); }

 private:
  Shape shape_;
  Values values_;
  DType dtype_;
  double tolerance_;
};

// Exactly this shape, these elements and this dtype.
inline TensorMatcher Gives(Shape shape, Values values, DType dtype = DType::kFloat32) {
  return {std::move(shape), std::move(values), dtype, 0};
}

// The same, but each element may be off by `tolerance` times the larger of 1 and its expected size.
inline TensorMatcher GivesNear(Shape shape, Values values, DType dtype = DType::kFloat32,
                               double tolerance = 1e-6) {
  return {std::move(shape), std::move(values), dtype, tolerance};
}

// Matches a Maybe that holds an error of this kind, whose message contains `text`.
class Raises {
 public:
  using is_gtest_matcher = void;

  Raises(ErrorKind kind, std::string text) : kind_(kind), text_(std::move(text)) {}

  // The functions of the error's frames, from the failed check outwards, must be exactly these.
  Raises From(std::initializer_list<const char*> functions) const;
  // Error::parameters() must be exactly these.
  Raises Blaming(std::initializer_list<const char*> parameters) const;

  template <typename T>
  bool MatchAndExplain(const Maybe<T>& maybe, std::ostream* out) const {
    return !maybe.IsOk() && Matches(maybe.error(), out);
  }
  void DescribeTo(std::ostream* out) const;
  void DescribeNegationTo(std::ostream* out) const { DescribeTo(&(*out << "not ")); }

 private:
  bool Matches(const Error& error, std::ostream* out) const;

  ErrorKind kind_;
  std::string text_;
  std::optional<std::vector<std::string>> functions_;
  std::optional<std::vector<std::string>> parameters_;
};

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_TESTING_FUNCTOR_TEST_H_
