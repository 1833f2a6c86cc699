// Converts C++ exceptions to Errors, at the boundary with code that may throw.

#ifndef ONEFLOW_CORE_COMMON_CATCH_EXCEPTIONS_H_
#define ONEFLOW_CORE_COMMON_CATCH_EXCEPTIONS_H_

#include <exception>
#include <new>

#include "oneflow/core/common/maybe.h"

namespace oneflow {

// Calls `body`, which returns a Maybe, and returns any std::exception that it throws as an Error.
template <typename Body>
auto CatchExceptions(const Body& body) -> decltype(body()) {
  try {
    return body();
  } catch (const std::bad_alloc&) {
    return Error::OutOfMemoryError() << "out of host memory";
  } catch (const std::exception& exception) {
    return Error::RuntimeError() << exception.what();
  }
}

}  // namespace oneflow

#endif  // ONEFLOW_CORE_COMMON_CATCH_EXCEPTIONS_H_
