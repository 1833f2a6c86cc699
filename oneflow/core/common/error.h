// Error, the value that a failed Maybe holds: a kind, a message, a stack trace and the parameters
// at fault. See docs/guides/errors.md.
// This header is public: see docs/reference/cpp-api.md.

#ifndef ONEFLOW_CORE_COMMON_ERROR_H_
#define ONEFLOW_CORE_COMMON_ERROR_H_

#include <any>
#include <concepts>
#include <cstdint>
#include <memory>
#include <ostream>
#include <sstream>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "absl/base/attributes.h"
#include "absl/strings/str_cat.h"

namespace oneflow {

// Determines which exception class Python raises.
enum class ErrorKind {
  kRuntime,
  kIndex,
  kType,
  kValue,
  kOverflow,
  kBuffer,
  kNotImplemented,
  kOutOfMemory,
  kDivisionByZero,
  kKernelAssertion,
  kRecursion,
  kMismatch,  // The ranks of a group made different calls.
  kPeer,      // Another rank has failed.
  kTimeout,
  kForeign,        // A Python exception that is passing through C++, held in Error::cause().
  kLinAlg,         // A matrix is singular, or is otherwise unfit for a decomposition.
  kFloatingPoint,  // An op has made a NaN or an infinity, and the thread detects those.
};

std::string_view Name(ErrorKind kind);

// One frame of an error's stack trace. The strings must have static lifetime.
struct StackFrame {
  const char* file;
  int line;
  const char* function;
  const char* expression;
};

#define OF_STACK_FRAME(expression) (::oneflow::StackFrame{__FILE__, __LINE__, __func__, expression})

// Returns the shortest text that parses back to `value`.
std::string ShortestText(double value);

namespace detail {

template <typename T>
concept Printable = requires(std::ostream& out, const T& value) { out << value; };

// Formats a value for an error message, independently of the locale. int8_t prints as a number.
template <typename T>
ABSL_ATTRIBUTE_COLD ABSL_ATTRIBUTE_NOINLINE std::string ToText(const T& value) {
  if constexpr (std::same_as<T, bool>) {
    return value ? "true" : "false";
  } else if constexpr (std::integral<T> && !std::same_as<T, char>) {
    return absl::StrCat(+value);
  } else if constexpr (std::floating_point<T>) {
    return ShortestText(value);
  } else if constexpr (Printable<T>) {
    std::ostringstream out;
    out << value;
    return std::move(out).str();
  } else if constexpr (std::is_enum_v<T>) {
    return ToText(static_cast<std::underlying_type_t<T>>(value));
  } else {
    return "?";
  }
}

}  // namespace detail

// The value that made a check fail: a tensor, a number, a Shape, a dtype or a device. A helper such
// as WrapDim does not know which parameter the value came from, so it streams the value into the
// error. The op's generated entry point then finds the parameters that hold it: see
// Error::parameters().
struct FaultyValue {
  std::any value;
  std::string text;  // The text to append to the message.
};

// Marks `value` as the one at fault, and prints nothing.
template <typename T>
FaultyValue About(const T& value) {
  if constexpr (std::integral<T> && !std::same_as<T, bool>) {
    return {static_cast<int64_t>(value), ""};
  } else if constexpr (std::floating_point<T>) {
    return {static_cast<double>(value), ""};
  } else if constexpr (std::copy_constructible<T>) {
    return {value, ""};
  } else {
    return {};
  }
}

// Marks `value` as the one at fault, and prints it.
template <typename T>
FaultyValue Given(const T& value) {
  return {About(value).value, detail::ToText(value)};
}

// Marks the parameter `name` as the one at fault, and prints nothing. Python then points to that
// argument at the end of the message.
struct ParameterName {
  std::string name;
};
inline FaultyValue AboutParameter(std::string_view name) {
  return {ParameterName{std::string(name)}, ""};
}

// Marks the parameter `name` as the one at fault, in a message that names it, so Python adds
// nothing. It prints `text`, which by default is the name. `text` is empty where another part of
// the message has the name already.
struct Named {
  explicit Named(std::string_view name) : name(name), text(name) {}
  Named(std::string_view name, std::string_view text) : name(name), text(text) {}

  std::string_view name;
  std::string_view text;
};

// An error's kind, message and stack trace, in an object the size of one pointer. Build the message
// by streaming:
//
//   Error::IndexError() << "index " << i << " is out of range"
class [[nodiscard]] Error {
 public:
  ABSL_ATTRIBUTE_COLD explicit Error(ErrorKind kind);
  Error(const Error& other);
  Error(Error&&) noexcept = default;
  Error& operator=(const Error& other) { return *this = Error(other); }
  Error& operator=(Error&&) noexcept = default;
  ~Error() = default;

  static Error RuntimeError() { return Error(ErrorKind::kRuntime); }
  static Error IndexError() { return Error(ErrorKind::kIndex); }
  static Error TypeError() { return Error(ErrorKind::kType); }
  static Error ValueError() { return Error(ErrorKind::kValue); }
  static Error OverflowError() { return Error(ErrorKind::kOverflow); }
  static Error BufferError() { return Error(ErrorKind::kBuffer); }
  static Error NotImplementedError() { return Error(ErrorKind::kNotImplemented); }
  static Error OutOfMemoryError() { return Error(ErrorKind::kOutOfMemory); }

  // Returns a RuntimeError whose first frame is `frame`. Unless text is streamed in, the message
  // quotes the failed check, followed by `operands`, the text of the compared values.
  ABSL_ATTRIBUTE_COLD static Error CheckFailed(const StackFrame& frame,
                                               std::string_view operands = {});

  ErrorKind kind() const;
  const std::string& message() const;
  // The innermost frame comes first.
  const std::vector<StackFrame>& frames() const;
  // The host language's (Python's) exception that caused this error, or null. It is opaque to C++.
  const std::shared_ptr<void>& cause() const;
  // The names of the parameters at fault, in the outermost op that the error has passed through.
  // The list is empty if no argument is at fault, as when memory runs out.
  const std::vector<std::string>& parameters() const;
  // The values streamed in with Given or About, and the names streamed in with Named.
  const std::vector<std::any>& faulty_values() const;
  const std::vector<std::string>& named_parameters() const;

  Error&& At(const StackFrame& frame) &&;
  Error&& WithParameters(std::vector<std::string> parameters) &&;
  Error&& CausedBy(std::shared_ptr<void> cause) &&;
  // Prepends `context`'s message to this one. Also adopts `context`'s kind, unless it is kRuntime.
  Error&& Within(const Error& context) &&;

  // Adopts the kind and the cause of `other`, and appends its message.
  Error&& operator<<(Error&& other) &&;
  Error&& operator<<(FaultyValue&& faulty) &&;
  Error&& operator<<(Named&& parameter) &&;
  Error&& operator<<(const char* text) && { return std::move(*this).Append(text); }
  template <typename T>
  Error&& operator<<(const T& value) && {
    return std::move(*this).Append(detail::ToText(value));
  }

 private:
  template <typename T>
  friend class Maybe;

  struct Record;
  struct RecordDeleter {
    void operator()(Record* record) const;
  };

  // Creates the empty state, which Maybe uses to mean success.
  Error() = default;
  Error&& Append(std::string_view text) &&;
  void TakeBlameFrom(const Error& other);

  std::unique_ptr<Record, RecordDeleter> record_;
};

// Prints the frames, outermost first, and then the kind and the message.
std::ostream& operator<<(std::ostream& out, const Error& error);

}  // namespace oneflow

#endif  // ONEFLOW_CORE_COMMON_ERROR_H_
