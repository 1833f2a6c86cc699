// Finds the parameters that caused an op's error, and records their names in the Error.
#ifndef FUNCTIONAL_DISPATCH_BLAME_H_
#define FUNCTIONAL_DISPATCH_BLAME_H_

#include <any>
#include <concepts>
#include <initializer_list>

#include "functional/types/signature_types.h"

namespace oneflow::functional {

namespace detail {

// These return whether an argument is, or contains, the value that a failed check marked as faulty.
bool Holds(const Tensor& tensor, const std::any& faulty);
bool Holds(const Operand& operand, const std::any& faulty);
bool Holds(const Scalar& scalar, const std::any& faulty);
bool Holds(DType dtype, const std::any& faulty);
bool Holds(Device device, const std::any& faulty);
bool HoldsNumber(const Scalar& number, const std::any& faulty);
bool HoldsInts(Int32List ints, const std::any& faulty);
bool HoldsInts(Int64List ints, const std::any& faulty);
bool HoldsTensors(TensorSpan tensors, const std::any& faulty);
bool HoldsTensors(const TensorIndex& index, const std::any& faulty);

template <typename T>
bool ArgumentHolds(const T& argument, const std::any& faulty) {
  if constexpr (requires { argument.has_value(); }) {
    return argument.has_value() && ArgumentHolds(*argument, faulty);
  } else if constexpr (std::same_as<T, bool> || std::is_pointer_v<T>) {
    return false;
  } else if constexpr (std::is_arithmetic_v<T>) {
    return HoldsNumber(static_cast<double>(argument), faulty);
  } else if constexpr (requires { HoldsInts(argument, faulty); }) {
    return HoldsInts(argument, faulty);
  } else if constexpr (requires { HoldsTensors(argument, faulty); }) {
    return HoldsTensors(argument, faulty);
  } else if constexpr (requires { Holds(argument, faulty); }) {
    return Holds(argument, faulty);
  } else {
    return false;
  }
}

}  // namespace detail

// A parameter's name, and a type-erased reference to its argument.
struct NamedArgument {
  template <typename T>
  NamedArgument(const char* name, const T& argument)
      : name(name), argument(&argument), holds(HoldsAs<T>) {}

  const char* name;
  const void* argument;
  bool (*holds)(const void* argument, const std::any& faulty);

 private:
  template <typename T>
  static bool HoldsAs(const void* argument, const std::any& faulty) {
    return detail::ArgumentHolds(*static_cast<const T*>(argument), faulty);
  }
};

// Sets error.parameters() to the parameters whose arguments hold a value that the failed check
// marked with Given or About. If there are none, it uses the parameters marked with Named. Every
// generated entry point calls it, so the final names are those of the outermost op.
ABSL_ATTRIBUTE_COLD Error BlameParameters(Error error,
                                          std::initializer_list<NamedArgument> arguments) noexcept;

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_DISPATCH_BLAME_H_
