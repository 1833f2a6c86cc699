// What the core asks of the language that calls it. A C++ program need install nothing.
#ifndef ONEFLOW_CORE_COMMON_HOST_LANGUAGE_H_
#define ONEFLOW_CORE_COMMON_HOST_LANGUAGE_H_

#include <string>
#include <string_view>
#include <vector>

#include "oneflow/core/common/maybe.h"

namespace oneflow {

struct HostLanguage {
  // The op that this thread is running, and the line that called it: "gather" and "train.py:12".
  // Call them outside any BlockingRegion.
  const char* (*running_op)() = [] { return "an op"; };
  std::string (*calling_line)() = [] { return std::string(); };
  // Fails if the user has asked the program to stop.
  Maybe<void> (*check_interrupt)() = Ok;
  // The files in the language's installed packages that may be the shared library `name`.
  std::vector<std::string> (*find_library)(std::string_view name) = [](std::string_view) {
    return std::vector<std::string>();
  };
};

// Set it once, before any op runs.
HostLanguage& Host();

}  // namespace oneflow

#endif  // ONEFLOW_CORE_COMMON_HOST_LANGUAGE_H_
