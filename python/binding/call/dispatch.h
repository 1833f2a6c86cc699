// Takes a Python call to the overload that it matches. The generated bindings are tables for this.

#ifndef PYTHON_BINDING_CALL_DISPATCH_H_
#define PYTHON_BINDING_CALL_DISPATCH_H_

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"
#include "python/binding/call/arguments.h"

namespace oneflow::python {

struct Parameter {
  std::string_view name;
  std::string_view alias;
  const char* expected;
  Kinds exact;
  Kinds converted;
  bool is_required;
  bool is_positional_only;
  bool is_variadic;
};

// The generator allows 32, and may add some of its own.
inline constexpr size_t kMaxParameters = 40;

class Arguments;

struct Overload {
  const char* usage;  // "(input, dim=None)"
  absl::Span<const Parameter> parameters;
  size_t positional;  // How many of them may be given by position.
  Maybe<PyRef> (*call)(const Arguments&);
};

struct Function {
  // For messages. A private function stands behind a public one without the underscore.
  const char* label() const { return name[0] == '_' && name[1] != '_' ? name + 1 : name; }

  const char* name;
  absl::Span<const Overload> overloads;
  // For a collective: "world", or the parameter that says which ranks wait for the call.
  std::string_view waiting_ranks = {};
};

// The arguments of a call, by the parameters of one overload. It owns none of them.
class Arguments {
 public:
  Arguments(const Function& function, const Overload& overload)
      : function_(function), overload_(overload) {
    // A count that is known here needs no call of memset.
    constexpr size_t kUsual = 8;
    std::fill_n(values_.begin(), kUsual, nullptr);
    if (overload.parameters.size() > kUsual) values_.fill(nullptr);
  }

  template <typename T>
  Maybe<T> Read(size_t index) const {
    Maybe<T> value = Convert(index, static_cast<T*>(nullptr));
    if (value.IsOk()) return value;
    return NameArgument(std::move(value).error(), index);
  }

  template <typename T>
  Maybe<T> Read(size_t index, T fallback) const {
    if (values_[index] == nullptr) return fallback;
    return Read<T>(index);
  }

 private:
  friend class Matcher;

  template <typename T>
  Maybe<T> Convert(size_t index, T* /*type*/) const {
    return FromPython<T>(values_[index]);
  }

  template <std::integral Int>
  Maybe<PerDim<Int>> Convert(size_t index, PerDim<Int>* /*type*/) const {
    if (overload_.parameters[index].is_variadic && !variadic_.empty())
      return IntsFromPython<Int>(variadic_);
    return FromPython<PerDim<Int>>(values_[index]);
  }

  template <typename T>
  Maybe<std::optional<T>> Convert(size_t index, std::optional<T>* /*type*/) const {
    if (values_[index] == Py_None) return std::nullopt;
    Maybe<T> value = Convert(index, static_cast<T*>(nullptr));
    if (!value.IsOk()) return std::move(value).error();
    return std::move(value).value();
  }

  Error NameArgument(Error error, size_t index) const;

  const Function& function_;
  const Overload& overload_;
  std::array<PyObject*, kMaxParameters> values_;  // Null where none was given.
  absl::Span<PyObject* const> variadic_;          // Empty unless several were given.
};

// Declares `name`, a Maybe that holds a value. It adds no frame: generated code is not shipped.
#define OF_READ_ARGUMENT(name, ...) \
  auto name = __VA_ARGS__;          \
  if (!(name).IsOk()) return std::move(name).error()

// CPython's METH_FASTCALL | METH_KEYWORDS convention. `self` is null for a function.
PyObject* Dispatch(const Function& function, PyObject* self, PyObject* const* arguments,
                   Py_ssize_t count, PyObject* keywords);

class NamedTuple;

// All that the YAML defines.
struct Catalog {
  std::map<std::string, std::vector<PyMethodDef>> functions;  // By module; "" is oneflow itself.
  std::vector<PyMethodDef> methods;
  std::vector<PyGetSetDef> attributes;
  std::vector<NamedTuple*> named_tuples;
};

void AddAllFamilies(Catalog& catalog);

// A module of its functions. The name and the catalog must last for good.
Maybe<PyRef> CreateModule(const char* name, Catalog& catalog);
// For an extension's PyInit function. Its methods are added to Tensor.
PyObject* CreateExtensionModule(const char* name, void (*add_families)(Catalog&));

using FastCall = PyObject* (*)(PyObject*, PyObject* const*, Py_ssize_t, PyObject*);

inline PyMethodDef DefineFastCall(const char* name, FastCall call, const char* doc) {
  return {name, reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(call)),
          METH_FASTCALL | METH_KEYWORDS, doc};
}

template <const Function& kFunction>
PyMethodDef DefineFunction(const char* doc) {
  const auto call = [](PyObject* /*module*/, PyObject* const* arguments, Py_ssize_t count,
                       PyObject* keywords) {
    return Dispatch(kFunction, nullptr, arguments, count, keywords);
  };
  return DefineFastCall(kFunction.name, call, doc);
}

template <const Function& kFunction>
PyMethodDef DefineMethod(const char* doc) {
  const auto call = [](PyObject* self, PyObject* const* arguments, Py_ssize_t count,
                       PyObject* keywords) {
    return Dispatch(kFunction, self, arguments, count, keywords);
  };
  return DefineFastCall(kFunction.name, call, doc);
}

template <const Function& kFunction>
PyGetSetDef DefineAttribute(const char* doc) {
  const auto get = [](PyObject* self, void* /*closure*/) {
    return Dispatch(kFunction, self, nullptr, 0, nullptr);
  };
  return {kFunction.name, get, nullptr, doc, nullptr};
}

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_CALL_DISPATCH_H_
