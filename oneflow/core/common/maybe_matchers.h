// GoogleMock matchers for a Maybe.

#ifndef ONEFLOW_CORE_COMMON_MAYBE_MATCHERS_H_
#define ONEFLOW_CORE_COMMON_MAYBE_MATCHERS_H_

#include <gmock/gmock.h>

#include <ostream>

#include "oneflow/core/common/maybe.h"

namespace oneflow {

template <typename T>
void PrintTo(const Maybe<T>& maybe, std::ostream* out) {
  if (maybe.IsOk()) {
    *out << "ok";
  } else {
    *out << "\n" << maybe.error();
  }
}

MATCHER(Succeeds, "") { return arg.IsOk(); }

MATCHER_P(Holds, value, "") {
  return arg.IsOk() && ::testing::ExplainMatchResult(value, arg.value(), result_listener);
}

MATCHER_P2(FailsWith, kind, message, "") {
  return !arg.IsOk() && arg.error().kind() == kind &&
         ::testing::ExplainMatchResult(message, arg.error().message(), result_listener);
}

}  // namespace oneflow

#endif  // ONEFLOW_CORE_COMMON_MAYBE_MATCHERS_H_
