// Visits the tensors inside an op's argument or result, whatever its type.
#ifndef FUNCTIONAL_TYPES_FOR_EACH_TENSOR_H_
#define FUNCTIONAL_TYPES_FOR_EACH_TENSOR_H_

#include <concepts>
#include <type_traits>

#include "functional/types/signature_types.h"

namespace oneflow::functional {

// Whether an argument that is held as T can have tensors in it.
template <typename T>
inline constexpr bool kHoldsTensors = std::same_as<T, Tensor> || std::same_as<T, Operand> ||
                                      std::same_as<T, TensorTuple> || std::same_as<T, TensorIndex>;
template <typename T>
inline constexpr bool kHoldsTensors<std::optional<T>> = kHoldsTensors<T>;

// Calls `visit` on each tensor in `value`. If `value` is not const, `visit` may replace them.
template <typename T, typename Visit>
void ForEachTensor(T& value, const Visit& visit) {
  using Plain = std::remove_const_t<T>;
  if constexpr (std::same_as<Plain, Tensor>) {
    visit(value);
  } else if constexpr (std::same_as<Plain, Operand>) {
    if (auto* const tensor = value.tensor()) visit(*tensor);
  } else if constexpr (std::same_as<Plain, IndexItem>) {
    if (auto* const tensor = std::get_if<Tensor>(&value)) visit(*tensor);
  } else if constexpr (requires { value.has_value(); }) {
    if (value.has_value()) ForEachTensor(*value, visit);
  } else {
    for (auto& item : value) ForEachTensor(item, visit);
  }
}

template <typename Test, typename... Values>
bool AnyTensor(const Test& test, const Values&... values) {
  bool holds = false;
  (ForEachTensor(values, [&](const Tensor& tensor) { holds |= test(tensor); }), ...);
  return holds;
}

template <typename... Values>
bool ArePlain(const Values&... values) {
  return !AnyTensor([](const Tensor& tensor) { return !tensor.is_plain(); }, values...);
}

template <typename... Values>
bool AnyIsGlobal(const Values&... values) {
  return AnyTensor([](const Tensor& tensor) { return tensor.is_global(); }, values...);
}

// Copies an argument to the owning type `Holder`, such as a vector for a span.
template <typename Holder, typename T>
Holder Hold(const T& value) {
  if constexpr (requires { value.has_value(); }) {
    if (!value.has_value()) return std::nullopt;
    return Hold<typename Holder::value_type>(*value);
  } else if constexpr (std::constructible_from<Holder, T>) {
    return Holder(value);
  } else {
    return Holder(value.begin(), value.end());
  }
}

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_TYPES_FOR_EACH_TENSOR_H_
