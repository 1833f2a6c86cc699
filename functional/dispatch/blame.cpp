#include "functional/dispatch/blame.h"

#include <cmath>
#include <new>

#include "absl/algorithm/container.h"

namespace oneflow::functional {
namespace {

template <typename T>
bool Is(const T& value, const std::any& faulty) {
  const T* const other = std::any_cast<T>(&faulty);
  return other != nullptr && *other == value;
}

std::optional<Scalar> AsNumber(const std::any& faulty) {
  if (const auto* const number = std::any_cast<int64_t>(&faulty)) return *number;
  if (const auto* const number = std::any_cast<double>(&faulty)) return *number;
  if (const auto* const number = std::any_cast<Scalar>(&faulty)) return *number;
  return std::nullopt;
}

bool AreEqualOrNan(double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); }

// Extensions may mark a shape as Given(ToString(shape)), which predates GivenShape.
bool IsShape(const Shape& shape, const std::any& faulty) {
  return Is(shape, faulty) || (faulty.type() == typeid(std::string) && Is(ToString(shape), faulty));
}

template <typename Int>
bool IsOrContains(absl::Span<const Int> ints, const std::any& faulty) {
  return IsShape(Shape(ints.begin(), ints.end()), faulty) ||
         absl::c_any_of(ints, [&](int64_t each) { return Is(each, faulty); });
}

}  // namespace

namespace detail {

bool Holds(const Tensor& tensor, const std::any& faulty) {
  if (const Tensor* const other = std::any_cast<Tensor>(&faulty)) return other->IsSameAs(tensor);
  return IsShape(tensor.shape(), faulty) || Holds(tensor.dtype(), faulty) ||
         Holds(tensor.device(), faulty);
}

bool Holds(const Operand& operand, const std::any& faulty) {
  return operand.tensor() != nullptr ? Holds(*operand.tensor(), faulty)
                                     : Holds(*operand.number(), faulty);
}

bool Holds(const Scalar& scalar, const std::any& faulty) {
  return HoldsNumber(scalar, faulty) || Holds(scalar.default_dtype(), faulty);
}

// A check may see a complex dtype after it has been promoted to the widest one.
bool Holds(DType dtype, const std::any& faulty) {
  return Is(dtype, faulty) || (IsComplex(dtype) && Is(WidestLike(dtype), faulty));
}

bool Holds(Device device, const std::any& faulty) { return Is(device, faulty); }

bool HoldsNumber(const Scalar& number, const std::any& faulty) {
  const std::optional<Scalar> other = AsNumber(faulty);
  if (!other.has_value()) return false;
  const auto a = number.As<Complex<double>>();
  const auto b = other->As<Complex<double>>();
  return AreEqualOrNan(a.real, b.real) && AreEqualOrNan(a.imag, b.imag);
}

bool HoldsInts(Int32List ints, const std::any& faulty) { return IsOrContains(ints, faulty); }
bool HoldsInts(Int64List ints, const std::any& faulty) { return IsOrContains(ints, faulty); }

bool HoldsTensors(TensorSpan tensors, const std::any& faulty) {
  return absl::c_any_of(tensors, [&](const Tensor& tensor) { return Holds(tensor, faulty); });
}

bool HoldsTensors(const TensorIndex& index, const std::any& faulty) {
  return absl::c_any_of(index, [&](const IndexItem& item) {
    const Tensor* const tensor = std::get_if<Tensor>(&item);
    return tensor != nullptr && Holds(*tensor, faulty);
  });
}

}  // namespace detail

Error BlameParameters(Error error, std::initializer_list<NamedArgument> arguments) noexcept {
  std::vector<std::string> by_both;
  std::vector<std::string> by_value;
  std::vector<std::string> by_name;
  try {
    for (const NamedArgument& each : arguments) {
      const bool has_value = absl::c_any_of(error.faulty_values(), [&](const std::any& faulty) {
        const auto* const parameter = std::any_cast<ParameterName>(&faulty);
        return parameter != nullptr ? parameter->name == each.name
                                    : each.holds(each.argument, faulty);
      });
      const bool has_name = absl::c_linear_search(error.named_parameters(), each.name);
      if (has_value || has_name)
        (!has_name ? by_value : has_value ? by_both : by_name).emplace_back(each.name);
    }
  } catch (const std::bad_alloc&) {
    // The error itself matters more than its parameters.
    return std::move(error).WithParameters({});
  }
  // A name alone is the weakest sign, since it may be that of another op, which this one has
  // called.
  return std::move(error).WithParameters(std::move(!by_both.empty()    ? by_both
                                                   : !by_value.empty() ? by_value
                                                                       : by_name));
}

}  // namespace oneflow::functional
