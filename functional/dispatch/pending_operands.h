// Keeps an op from reading a tensor while an asynchronous collective writes to it.
#ifndef FUNCTIONAL_DISPATCH_PENDING_OPERANDS_H_
#define FUNCTIONAL_DISPATCH_PENDING_OPERANDS_H_

#include "functional/types/for_each_tensor.h"
#include "oneflow/core/tensor/pending_access.h"

namespace oneflow::functional {

template <typename... Operands>
[[gnu::cold, gnu::noinline]] Maybe<void> AwaitWritersOfEach(const Operands&... operands) {
  Maybe<void> outcome;
  const auto await = [&](const Tensor& tensor) {
    if (outcome.IsOk()) outcome = PendingAccess::AwaitWriters(tensor);
  };
  (ForEachTensor(operands, await), ...);
  return outcome;
}

template <typename... Operands>
Maybe<void> AwaitWriters(const Operands&... operands) {
  return PendingAccess::AnyExists() ? AwaitWritersOfEach(operands...) : Ok();
}

// A view of a global tensor may communicate, so it must not be made twice. It waits first instead.
inline bool HasPendingWriter(const Tensor& input) {
  return PendingAccess::AnyExists() && !input.is_global() && PendingAccess::HasWriter(input);
}

// Making a view need not wait, but an op such as reshape may have made a copy instead. If so, this
// waits for the writers of `input`, and returns that the copy must be made again.
template <typename Result>
[[gnu::cold, gnu::noinline]] Maybe<bool> IsStaleCopy(const Result& result, const Tensor& input) {
  if (!AnyTensor([&](const Tensor& each) { return !each.SharesStorageWith(input); }, result))
    return false;
  JUST(PendingAccess::AwaitWriters(input));
  return true;
}

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_DISPATCH_PENDING_OPERANDS_H_
