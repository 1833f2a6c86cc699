// What the core asks of the language that calls it. A C++ program need install nothing.
#ifndef ONEFLOW_CORE_COMMON_HOST_LANGUAGE_H_
#define ONEFLOW_CORE_COMMON_HOST_LANGUAGE_H_

#include <string>
#include <string_view>
#include <vector>

#include "oneflow/core/common/maybe.h"

namespace oneflow {

struct HostLanguage {
  // The op that this thread is running, and the program's line that called it. Either may be null,
  // and both last for good. The frame has an empty expression.
  const char* (*running_op)() = []() -> const char* { return nullptr; };
  const StackFrame* (*calling_site)() = []() -> const StackFrame* { return nullptr; };

  // Fails if the user has asked the program to stop.
  Maybe<void> (*check_interrupt)() = Ok;
  // The files in the language's installed packages that may be the shared library `name`.
  Maybe<std::vector<std::string>> (*find_library)(std::string_view name) =
      [](std::string_view) -> Maybe<std::vector<std::string>> {
    return std::vector<std::string>();
  };
};

// Set it once, before any op runs.
HostLanguage& Host();

// "train.py:12", or nothing. Call it outside any BlockingRegion.
std::string CallingLine();

}  // namespace oneflow

#endif  // ONEFLOW_CORE_COMMON_HOST_LANGUAGE_H_
