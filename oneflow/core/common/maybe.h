// Maybe<T>, and the macros that create and propagate its errors. See docs/guides/errors.md.
// This header is public: see docs/reference/cpp-api.md.

#ifndef ONEFLOW_CORE_COMMON_MAYBE_H_
#define ONEFLOW_CORE_COMMON_MAYBE_H_

#include <concepts>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include "absl/base/optimization.h"
#include "oneflow/core/common/error.h"

namespace oneflow {

// Holds either a T or an Error, like absl::StatusOr. Success needs no allocation.
template <typename T>
class [[nodiscard]] Maybe {
 public:
  Maybe()
    requires std::is_void_v<T>
  {}

  template <typename U = T>
    requires std::convertible_to<U, T> && (!std::same_as<std::remove_cvref_t<U>, Error>)
  Maybe(U&& value) : value_(std::in_place, std::forward<U>(value)) {}

  Maybe(Error error) : error_(std::move(error)) {}

  bool IsOk() const { return error_.record_ == nullptr; }

  // Requires IsOk().
  decltype(auto) value() const& {
    if constexpr (!std::is_void_v<T>) return *value_;
  }
  T value() && {
    if constexpr (!std::is_void_v<T>) return *std::move(value_);
  }

  // Requires !IsOk().
  const Error& error() const& { return error_; }
  Error error() && { return std::move(error_); }

 private:
  struct Nothing {};

  [[no_unique_address]] std::conditional_t<std::is_void_v<T>, Nothing, std::optional<T>> value_;
  Error error_;
};

inline Maybe<void> Ok() { return {}; }

namespace detail {

// The integer types that std::cmp_less accepts.
template <typename T>
concept Number = std::integral<T> && !std::same_as<T, bool> && !std::same_as<T, char>;

// Defines a function that returns std::nullopt if the comparison holds, and otherwise the operands
// as text.
#define OF_DEFINE_COMPARISON(Name, op, integer_comparison)         \
  template <typename A, typename B>                                \
  std::optional<std::string> Name(const A& a, const B& b) {        \
    bool holds;                                                    \
    if constexpr (Number<A> && Number<B>) {                        \
      holds = integer_comparison(a, b);                            \
    } else {                                                       \
      holds = a op b;                                              \
    }                                                              \
    if (ABSL_PREDICT_TRUE(holds)) return std::nullopt;             \
    return absl::StrCat(" (", ToText(a), " vs. ", ToText(b), ")"); \
  }
OF_DEFINE_COMPARISON(UnlessEqual, ==, std::cmp_equal)
OF_DEFINE_COMPARISON(UnlessNotEqual, !=, std::cmp_not_equal)
OF_DEFINE_COMPARISON(UnlessLess, <, std::cmp_less)
OF_DEFINE_COMPARISON(UnlessLessEqual, <=, std::cmp_less_equal)
OF_DEFINE_COMPARISON(UnlessGreater, >, std::cmp_greater)
OF_DEFINE_COMPARISON(UnlessGreaterEqual, >=, std::cmp_greater_equal)
#undef OF_DEFINE_COMPARISON

}  // namespace detail
}  // namespace oneflow

#define OF_JUST_IMPL(maybe, text, amendment)                                      \
  __extension__({                                                                 \
    auto&& of_maybe = maybe;                                                      \
    if (ABSL_PREDICT_FALSE(!of_maybe.IsOk())) {                                   \
      return ::oneflow::Error(std::forward<decltype(of_maybe)>(of_maybe).error()) \
          .At(OF_STACK_FRAME(text)) amendment;                                    \
    }                                                                             \
    std::forward<decltype(of_maybe)>(of_maybe).value();                           \
  })

// Evaluates to the value of a Maybe. If the Maybe holds an error, adds this line to the error's
// stack trace and returns it from the enclosing function.
#define JUST(...) OF_JUST_IMPL((__VA_ARGS__), #__VA_ARGS__, )

// Like JUST, but also prepends context to the message: JUST_MSG(Parse(text), "line " << line).
#define JUST_MSG(maybe, ...) \
  OF_JUST_IMPL((maybe), #maybe, .Within(::oneflow::Error::RuntimeError() << __VA_ARGS__))

// Returns an error whose first frame is here: RETURN_ERROR() << Error::TypeError() << "text".
#define RETURN_ERROR() return ::oneflow::Error::CheckFailed(OF_STACK_FRAME("RETURN_ERROR()"))

// Each check returns a RuntimeError from the enclosing function if its condition is false. Values
// streamed into a check are evaluated only on failure, and set the kind and the message:
//
//   CHECK_GT_OR_RETURN(n, 0) << Error::ValueError() << "n must be positive";
//
// The checks are `while` statements so that a following `else` cannot attach to them.
#define CHECK_OR_RETURN(...)                 \
  while (ABSL_PREDICT_FALSE(!(__VA_ARGS__))) \
  return ::oneflow::Error::CheckFailed(OF_STACK_FRAME(#__VA_ARGS__))

#define OF_CHECK_OP_OR_RETURN(Unless, a, b, text)                  \
  while (const auto of_operands = ::oneflow::detail::Unless(a, b)) \
  return ::oneflow::Error::CheckFailed(OF_STACK_FRAME(text), *of_operands)

#define CHECK_EQ_OR_RETURN(a, b) OF_CHECK_OP_OR_RETURN(UnlessEqual, a, b, #a " == " #b)
#define CHECK_NE_OR_RETURN(a, b) OF_CHECK_OP_OR_RETURN(UnlessNotEqual, a, b, #a " != " #b)
#define CHECK_LT_OR_RETURN(a, b) OF_CHECK_OP_OR_RETURN(UnlessLess, a, b, #a " < " #b)
#define CHECK_LE_OR_RETURN(a, b) OF_CHECK_OP_OR_RETURN(UnlessLessEqual, a, b, #a " <= " #b)
#define CHECK_GT_OR_RETURN(a, b) OF_CHECK_OP_OR_RETURN(UnlessGreater, a, b, #a " > " #b)
#define CHECK_GE_OR_RETURN(a, b) OF_CHECK_OP_OR_RETURN(UnlessGreaterEqual, a, b, #a " >= " #b)
#define CHECK_NOTNULL_OR_RETURN(pointer) CHECK_OR_RETURN((pointer) != nullptr)

#endif  // ONEFLOW_CORE_COMMON_MAYBE_H_
