// Callbacks from the core into the host language, the language that calls the library (Python).
// Each has a default, so a C++ program does not need to install any.
#ifndef ONEFLOW_CORE_COMMON_HOST_LANGUAGE_H_
#define ONEFLOW_CORE_COMMON_HOST_LANGUAGE_H_

#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

#include "oneflow/core/common/maybe.h"

namespace oneflow {

struct HostLanguage {
  // Return the name of the op that this thread is running, and the line of the user's program that
  // called it. Either result may be null; both have static lifetime. The frame's expression is "".
  const char* (*running_op)() = []() -> const char* { return nullptr; };
  const StackFrame* (*calling_site)() = []() -> const StackFrame* { return nullptr; };

  // Fails if the user has interrupted the program, as with Ctrl-C.
  Maybe<void> (*check_interrupt)() = Ok;
  // Returns the candidate paths of the shared library `name` in the language's installed packages.
  Maybe<std::vector<std::string>> (*find_library)(std::string_view name) =
      [](std::string_view) -> Maybe<std::vector<std::string>> {
    return std::vector<std::string>();
  };
  // Shows a warning at the user's calling line. It fails if the user has made warnings errors.
  Maybe<void> (*warn)(const std::string& message) = [](const std::string& message) {
    std::fprintf(stderr, "warning: %s\n", message.c_str());
    return Ok();
  };
  // Returns how many threads the program has.
  int (*count_threads)() = [] { return 1; };
};

// Returns the process's callbacks. Assign to them once, before any op runs.
HostLanguage& Host();

// Returns the user's calling line, such as "train.py:12", or "" if it is unknown. Do not call it
// inside a BlockingRegion.
std::string CallingLine();

}  // namespace oneflow

#endif  // ONEFLOW_CORE_COMMON_HOST_LANGUAGE_H_
