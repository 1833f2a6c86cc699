#include "functional/testing/functor_test.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_join.h"

namespace oneflow::functional {
namespace {

DType DoublesLike(DType dtype) { return IsComplex(dtype) ? DType::kComplex128 : DType::kFloat64; }

size_t ValueCount(const Tensor& tensor) {
  return tensor.numel() * (IsComplex(tensor.dtype()) ? 2 : 1);
}

}  // namespace

Tensor MakeTensor(const Shape& shape, const Values& values, DType dtype, Device device) {
  const Tensor doubles = Tensor::Empty(shape, DoublesLike(dtype), Device::Cpu()).value();
  EXPECT_EQ(values.size(), ValueCount(doubles)) << "values for the shape " << ToString(shape);
  std::copy_n(values.begin(), std::min(values.size(), ValueCount(doubles)), doubles.data<double>());
  return To(doubles, device, dtype).value();
}

bool TensorMatcher::MatchAndExplain(const Tensor& tensor, std::ostream* out) const {
  const Tensor whole =
      tensor.is_global() ? ToLocal(ToGlobal(tensor, std::nullopt, Sbp::Broadcast()).value()).value()
                         : tensor;
  const Tensor doubles =
      Contiguous(To(whole, Device::Cpu(), DoublesLike(tensor.dtype())).value()).value();
  const Values found(doubles.data<double>(), doubles.data<double>() + ValueCount(doubles));
  if (out != nullptr) *out << "which is " << tensor << " with " << absl::StrJoin(found, ", ");
  const auto is_close = [this](double actual, double expected) {
    if (std::isnan(expected)) return std::isnan(actual);
    if (std::isinf(expected)) return actual == expected;
    return std::abs(actual - expected) <= tolerance_ * std::max(1.0, std::abs(expected));
  };
  return tensor.shape() == shape_ && tensor.dtype() == dtype_ &&
         std::ranges::equal(found, values_, is_close);
}

void TensorMatcher::DescribeTo(std::ostream* out) const {
  *out << dtype_ << ToString(shape_) << " with " << absl::StrJoin(values_, ", ");
}

Raises Raises::From(std::initializer_list<const char*> functions) const {
  Raises matcher = *this;
  matcher.functions_.emplace(functions.begin(), functions.end());
  return matcher;
}

Raises Raises::Blaming(std::initializer_list<const char*> parameters) const {
  Raises matcher = *this;
  matcher.parameters_.emplace(parameters.begin(), parameters.end());
  return matcher;
}

bool Raises::Matches(const Error& error, std::ostream* out) const {
  std::vector<std::string> functions;
  for (const StackFrame& frame : error.frames()) functions.emplace_back(frame.function);
  if (out != nullptr) {
    *out << "from {" << absl::StrJoin(functions, ", ") << "}, blaming {"
         << absl::StrJoin(error.parameters(), ", ") << "}";
  }
  return error.kind() == kind_ && error.message().find(text_) != std::string::npos &&
         functions_.value_or(functions) == functions &&
         parameters_.value_or(error.parameters()) == error.parameters();
}

void Raises::DescribeTo(std::ostream* out) const {
  *out << Name(kind_) << " with \"" << text_ << "\"";
  if (functions_.has_value()) *out << " from {" << absl::StrJoin(*functions_, ", ") << "}";
  if (parameters_.has_value()) *out << " blaming {" << absl::StrJoin(*parameters_, ", ") << "}";
}

}  // namespace oneflow::functional
