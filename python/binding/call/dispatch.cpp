#include "python/binding/call/dispatch.h"

#include <algorithm>
#include <string>
#include <tuple>

#include "oneflow/core/comm/control/skip_guard.h"
#include "oneflow/core/device/generator.h"
#include "python/binding/call/nan_watch.h"
#include "python/binding/call/result_options.h"
#include "python/binding/cpython/host_language.h"
#include "python/binding/errors/argument_errors.h"
#include "python/binding/errors/exceptions.h"
#include "python/binding/types/tensor_object.h"

namespace oneflow::python {

struct PythonCall {
  // The positional arguments come first, followed by one value for each keyword.
  absl::Span<PyObject* const> values;
  absl::InlinedVector<PyObject*, 8> own_values;  // This backs `values` if they are not Python's.
  absl::InlinedVector<Kinds, 8> kinds;
  absl::InlinedVector<std::string_view, 8> keywords;
  size_t positional = 0;
  bool is_method = false;
};

// Records the first reason why a call does not match an overload.
struct Mismatch {
  enum Reason { kNone, kWrongKind, kRepeated, kMissing, kUnknownKeyword, kTooMany };

  Reason reason = kNone;
  size_t parameter = 0;
  size_t value = 0;
};

// Matches one call to one overload. functional/codegen/overloads.py has the same rules.
class Matcher {
 public:
  Matcher(const Function& function, const Overload& overload, const PythonCall& call)
      : call_(call), arguments_(function, overload) {
    const auto parameters = overload.parameters;
    for (size_t i = 0; i < std::min(call.positional, overload.positional); ++i) {
      if (parameters[i].is_variadic &&
          (call.positional > i + 1 || (SpreadsTensors(i) && IsTensor(call.values[i])))) {
        TakeVariadic(i);
      } else {
        Take(i, i);
      }
    }
    if (call.positional > overload.positional && arguments_.variadic_.empty())
      RecordMismatch({Mismatch::kTooMany});
    for (size_t k = 0; k < call.keywords.size(); ++k)
      TakeKeyword(call.keywords[k], call.positional + k);
    for (size_t i = std::min(call.positional, overload.positional); i < parameters.size(); ++i) {
      if (parameters[i].is_required && arguments_.values_[i] == nullptr)
        RecordMismatch({Mismatch::kMissing, i});
    }
  }

  bool matches() const { return mismatches_ == 0; }
  // Ranks the overloads for a call, whether they match or not. Lower is better.
  auto distance() const {
    return std::tuple(mismatches_, mismatch_.reason, -static_cast<int>(mismatch_.value),
                      conversions_);
  }

  Maybe<PyRef> Run() const {
    if (matches()) return arguments_.overload_.call(arguments_);
    const Function& function = arguments_.function_;
    std::string message = absl::StrCat(
        function.label(), "(): ", Explain(),
        function.overloads.size() > 1 ? ". Its signatures are:" : ". Its signature is:");
    for (const Overload& overload : function.overloads)
      absl::StrAppend(&message, "\n  ", function.label(), overload.usage);
    return Error::TypeError() << message;
  }

  // Returns the ranks that wait for this collective, if the arguments identify them. An invalid
  // group argument is treated as the world group.
  std::optional<comm::WaitingRanks> FindWaitingRanks() const {
    const std::string_view name = arguments_.function_.waiting_ranks;
    PyObject* value = Py_None;
    for (size_t i = 0; i < arguments_.overload_.parameters.size(); ++i) {
      if (parameter(i).name == name && arguments_.values_[i] != nullptr)
        value = arguments_.values_[i];
    }
    if (name == "world" || name == "group")
      return KindOf(value) == kind::kGroup
                 ? comm::WaitingRanks::OfGroup(FromPython<comm::Group>(value).value())
                 : comm::WaitingRanks();
    const Maybe<int64_t> rank = FromPython<int64_t>(value);
    if (!rank.IsOk()) return std::nullopt;
    return name == "dst" ? comm::WaitingRanks::OfDst(rank.value())
                         : comm::WaitingRanks::OfSrc(rank.value());
  }

  std::vector<std::string_view> GivenParameters() const {
    std::vector<std::string_view> given;
    for (size_t i = 0; i < arguments_.overload_.parameters.size(); ++i) {
      if (arguments_.values_[i] != nullptr) given.push_back(parameter(i).name);
    }
    return given;
  }

  // Returns a note for an exception, such as "in sum(input=float32[2, 3] on cpu, dim=3)".
  std::string DescribeCall() const {
    std::string text;
    for (size_t i = 0; i < call_.values.size(); ++i) {
      std::string_view name;
      if (i >= call_.positional) {
        name = call_.keywords[i - call_.positional];
      } else if (matches() && i < arguments_.overload_.positional && !parameter(i).is_variadic) {
        name = parameter(i).name;
      }
      absl::StrAppend(&text, i == 0 ? "" : ", ", std::string(name), name.empty() ? "" : "=",
                      Describe(call_.values[i]));
    }
    return absl::StrCat("in ", arguments_.function_.label(), "(", text, ")");
  }

 private:
  const Parameter& parameter(size_t index) const { return arguments_.overload_.parameters[index]; }

  void RecordMismatch(const Mismatch& mismatch) {
    if (mismatches_++ == 0) mismatch_ = mismatch;
  }

  void CheckKind(size_t index, size_t value, Kinds exact, Kinds converted) {
    if ((call_.kinds[value] & exact) != 0) return;
    if ((call_.kinds[value] & converted) == 0) RecordMismatch({Mismatch::kWrongKind, index, value});
    ++conversions_;
  }

  void Take(size_t index, size_t value) {
    if (arguments_.values_[index] != nullptr) RecordMismatch({Mismatch::kRepeated, index, value});
    arguments_.values_[index] = call_.values[value];
    CheckKind(index, value, parameter(index).exact, parameter(index).converted);
  }

  // Requires a variadic parameter. The others take ints.
  bool SpreadsTensors(size_t index) const { return (parameter(index).exact & kind::kInt) == 0; }

  void TakeVariadic(size_t index) {
    arguments_.values_[index] = call_.values[index];
    arguments_.variadic_ = call_.values.subspan(index, call_.positional - index);
    for (size_t value = index; value < call_.positional; ++value) {
      // A lone tensor counts as converted, so that an overload for one tensor is preferred.
      if (SpreadsTensors(index)) {
        CheckKind(index, value, 0, IsTensor(call_.values[value]) ? call_.kinds[value] : 0);
        continue;
      }
      CheckKind(index, value, kind::kInt,
                parameter(index).converted & ~(kind::kIntListTensor | kind::kIntListArray));
    }
  }

  void TakeKeyword(std::string_view keyword, size_t value) {
    for (size_t i = 0; i < arguments_.overload_.parameters.size() && !keyword.empty(); ++i) {
      if (!parameter(i).is_positional_only &&
          (keyword == parameter(i).name || keyword == parameter(i).alias)) {
        Take(i, value);
        return;
      }
    }
    RecordMismatch({Mismatch::kUnknownKeyword, 0, value});
  }

  std::string Explain() const {
    const auto argument = [this] {
      return absl::StrCat("argument '", std::string(parameter(mismatch_.parameter).name), "'");
    };
    const int self = call_.is_method ? 1 : 0;
    switch (mismatch_.reason) {
      case Mismatch::kWrongKind:
        return absl::StrCat(argument(), " must be ", parameter(mismatch_.parameter).expected,
                            ", but got ", Describe(call_.values[mismatch_.value]));
      case Mismatch::kRepeated: return absl::StrCat(argument(), " was given twice");
      case Mismatch::kMissing: return absl::StrCat(argument(), " is missing");
      case Mismatch::kUnknownKeyword:
        return absl::StrCat("unexpected keyword argument '",
                            std::string(call_.keywords[mismatch_.value - call_.positional]), "'");
      case Mismatch::kTooMany:
      case Mismatch::kNone: break;
    }
    return absl::StrCat("expected at most ", arguments_.overload_.positional - self,
                        " positional arguments, but got ", call_.positional - self);
  }

  const PythonCall& call_;
  Arguments arguments_;
  int conversions_ = 0;
  int mismatches_ = 0;
  Mismatch mismatch_;
};

Error Arguments::NameArgument(Error error, size_t index) const {
  const std::string argument = absl::StrCat(function_.label(), "(): argument '",
                                            std::string(overload_.parameters[index].name), "'");
  if (error.kind() != ErrorKind::kForeign)
    return std::move(error).Within(Error::RuntimeError() << argument);
  if (IsInterruption(error)) return error;
  return std::move(error).Within(Error::TypeError() << argument << " could not be converted");
}

namespace {

const Overload& BestOverload(const Function& function, const PythonCall& call) {
  const Overload* best = function.overloads.data();
  if (function.overloads.size() == 1) return *best;
  auto least = Matcher(function, *best, call).distance();
  for (const Overload& overload : function.overloads.subspan(1)) {
    if (least == decltype(least)()) break;  // Nothing beats an exact match.
    if (const auto distance = Matcher(function, overload, call).distance(); distance < least) {
      least = distance;
      best = &overload;
    }
  }
  return *best;
}

// Adds the `dtype` and the `device` that `out` implies, unless the call gives them. The result owns
// the new arguments.
Maybe<std::vector<PyRef>> AddImpliedArguments(const Function& function, const Overload& overload,
                                              const ResultOptions& options, PythonCall& call) {
  std::vector<PyRef> added;
  const Matcher matcher(function, overload, call);
  if (!matcher.matches()) return added;
  const std::vector<std::string_view> given = matcher.GivenParameters();
  const auto found = std::ranges::find_if(call.values, IsTensor);
  PyObject* const input = found != call.values.end() ? *found : nullptr;
  for (const Parameter& parameter : overload.parameters) {
    const std::string_view name = parameter.name;
    if ((name != "dtype" && name != "device") || std::ranges::count(given, name) > 0) continue;
    PyObject* const value = added.emplace_back(JUST(options.Implied(name, input))).get();
    if (value == nullptr) continue;
    call.keywords.push_back(name);
    call.kinds.push_back(KindOf(value));
    call.own_values.push_back(value);
    call.values = call.own_values;
  }
  return added;
}

}  // namespace

PyObject* Dispatch(const Function& function, PyObject* self, PyObject* const* arguments,
                   Py_ssize_t count, PyObject* keywords) {
  return ReturnToPython([&]() -> Maybe<PyRef> {
    PythonCall call;
    const Py_ssize_t keyword_count = keywords != nullptr ? PyTuple_GET_SIZE(keywords) : 0;
    call.is_method = self != nullptr;
    call.positional = count + (call.is_method ? 1 : 0);
    call.values = {arguments, static_cast<size_t>(count + keyword_count)};
    ResultOptions options;
    if (call.is_method || keyword_count > 0) {
      if (call.is_method) call.own_values.push_back(self);
      for (PyObject* const value : call.values.first(count)) call.own_values.push_back(value);
      for (Py_ssize_t k = 0; k < keyword_count; ++k) {
        const auto keyword = JUST(FromPython<std::string_view>(PyTuple_GET_ITEM(keywords, k)));
        if (options.Take(function, call.is_method, keyword, arguments[count + k])) continue;
        call.keywords.push_back(keyword);
        call.own_values.push_back(arguments[count + k]);
      }
      call.values = call.own_values;
    }
    for (PyObject* const value : call.values) call.kinds.push_back(KindOf(value));

    const Overload& overload = BestOverload(function, call);
    std::vector<PyRef> implied;
    if (options.out != nullptr)
      implied = JUST(AddImpliedArguments(function, overload, options, call));
    const Matcher matcher(function, overload, call);
    const RunningOp running(function.label());
    std::optional<comm::SkipGuard> skip_guard;
    if (!function.waiting_ranks.empty()) skip_guard.emplace();
    // An option can fail after a random op has succeeded.
    std::optional<DrawTransaction> draws;
    if (options.out != nullptr || options.memory_format != nullptr) draws.emplace();
    Maybe<PyRef> result = RunWatched(function.label(), call.values, [&] { return matcher.Run(); });
    if (keyword_count > 0 && result.IsOk()) result = options.Apply(std::move(result).value());
    if (result.IsOk() && draws.has_value()) draws->Commit();
    if (result.IsOk()) return result;
    if (const auto waiting = skip_guard.has_value() ? matcher.FindWaitingRanks() : std::nullopt)
      skip_guard->NotifySkipped(*waiting, function.label(), result.error());
    const std::string hint = ArgumentHint(result.error(), matcher.GivenParameters());
    Raise(std::move(result).error() << hint, matcher.DescribeCall());
    return PyRef();
  });
}

}  // namespace oneflow::python
