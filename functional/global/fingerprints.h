// Mixes an op's arguments into the fingerprint of its results' lineage.
#ifndef FUNCTIONAL_GLOBAL_FINGERPRINTS_H_
#define FUNCTIONAL_GLOBAL_FINGERPRINTS_H_

#include <bit>
#include <concepts>

#include "functional/types/signature_types.h"
#include "oneflow/core/global/state.h"

namespace oneflow::global {

// Equal numbers give the same fingerprint, whatever their kinds.
void MixNumber(Fingerprint& fingerprint, const Scalar& number);
// Mixes in the dtype, the shape and the elements of a local tensor.
Maybe<void> MixElements(Fingerprint& fingerprint, const Tensor& local);

// A tensor counts only by its place among the arguments. Its lineage is a parent of the step.
template <typename T>
void MixArgument(Fingerprint& fingerprint, const T& argument) {
  if constexpr (std::same_as<T, Tensor>) {
    fingerprint.Mix('T');
  } else if constexpr (std::same_as<T, Operand>) {
    argument.number() != nullptr ? MixNumber(fingerprint, *argument.number())
                                 : fingerprint.Mix('T');
  } else if constexpr (std::same_as<T, Scalar> || std::floating_point<T>) {
    MixNumber(fingerprint, argument);
  } else if constexpr (std::integral<T> || std::is_enum_v<T>) {
    fingerprint.Mix(static_cast<uint64_t>(argument));
  } else if constexpr (std::same_as<T, Device>) {
    fingerprint.Mix(argument.is_cuda());  // Each rank has a GPU of its own.
  } else if constexpr (std::same_as<T, comm::Group>) {
    fingerprint.Mix(argument.state().channel);
  } else if constexpr (std::same_as<T, Placement>) {
    fingerprint.Mix(argument.group().state().channel + argument.is_cuda());
  } else if constexpr (std::same_as<T, Sbp>) {
    fingerprint.Mix(argument.code());
  } else if constexpr (std::same_as<T, Slice>) {
    MixArgument(fingerprint,
                std::array{argument.start, argument.stop, std::optional(argument.step)});
  } else if constexpr (std::same_as<T, IndexItem>) {
    fingerprint.Mix(argument.index());
    std::visit([&](const auto& item) { MixArgument(fingerprint, item); }, argument);
  } else if constexpr (requires { argument.has_value(); }) {
    fingerprint.Mix(argument.has_value());
    if (argument.has_value()) MixArgument(fingerprint, *argument);
  } else if constexpr (!std::is_empty_v<T>) {
    fingerprint.Mix(argument.size());
    for (const auto& item : argument) MixArgument(fingerprint, item);
  }
}

template <typename... Arguments>
Fingerprint FingerprintOf(std::string_view op, const Arguments&... arguments) {
  Fingerprint fingerprint(op);
  (MixArgument(fingerprint, arguments), ...);
  return fingerprint;
}

// Returns the step in which `op` reads a global tensor.
template <typename... Arguments>
Lineage ReadOf(const Tensor& tensor, const char* op, const Arguments&... arguments) {
  return Lineage::Derive(op, FingerprintOf(op, arguments...),
                         {tensor.global().contents->lineage, tensor.global().view});
}

}  // namespace oneflow::global

#endif  // FUNCTIONAL_GLOBAL_FINGERPRINTS_H_
