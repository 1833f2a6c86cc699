// Dispatches a Python call to the overload of an op that its arguments match. The generated
// bindings describe each op with the structs in this file.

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

// Describes one parameter of an overload. `exact` holds the kinds of argument that match it
// directly, and `converted` those that need a conversion. `expected` describes them in errors.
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

// A signature may declare 32 parameters, and the code generator may add a few more.
inline constexpr size_t kMaxParameters = 40;

class Arguments;

// Describes one signature of an op.
struct Overload {
  const char* usage;  // For example, "(input, dim=None)".
  absl::Span<const Parameter> parameters;
  size_t positional;  // This many parameters may be passed by position.
  Maybe<PyRef> (*call)(const Arguments&);
};

// Describes an op and all its overloads.
struct Function {
  // Returns the name to show in errors. It drops the underscore of a private function, because
  // users call that function through a public wrapper.
  const char* label() const { return name[0] == '_' && name[1] != '_' ? name + 1 : name; }

  const char* name;
  absl::Span<const Overload> overloads;
  // For a collective, this tells which ranks wait for the call and must be notified if it fails. It
  // is "world", or the name of the parameter that identifies them. It is empty for other ops.
  std::string_view waiting_ranks = {};
  // See result_options.h.
  bool takes_out = false;
  bool takes_memory_format = false;
};

// Holds borrowed references to the arguments of a call, indexed by the parameters of one overload.
class Arguments {
 public:
  Arguments(const Function& function, const Overload& overload)
      : function_(function), overload_(overload) {
    // Clearing a constant number of entries avoids a call to memset in the common case.
    constexpr size_t kUsual = 8;
    std::fill_n(values_.begin(), kUsual, nullptr);
    if (overload.parameters.size() > kUsual) values_.fill(nullptr);
  }

  // Converts the argument at `index`. An error names the op and the parameter.
  template <typename T>
  Maybe<T> Read(size_t index) const {
    Maybe<T> value = Convert(index, static_cast<T*>(nullptr));
    if (value.IsOk()) return value;
    return NameArgument(std::move(value).error(), index);
  }

  // Does the same, but returns `fallback` if the argument was omitted.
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

  Maybe<TensorTuple> Convert(size_t index, TensorTuple* /*type*/) const {
    if (overload_.parameters[index].is_variadic && !variadic_.empty())
      return TensorsFromPython(variadic_);
    return FromPython<TensorTuple>(values_[index]);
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
  std::array<PyObject*, kMaxParameters> values_;  // An omitted argument is null.
  absl::Span<PyObject* const> variadic_;          // This is set for calls like view(2, 3).
};

// Declares the Maybe `name`, and returns from the caller if it holds an error. Unlike JUST, it adds
// no stack frame, because the generated source is not installed for tracebacks to show.
#define OF_READ_ARGUMENT(name, ...) \
  auto name = __VA_ARGS__;          \
  if (!(name).IsOk()) return std::move(name).error()

// Calls the overload that best matches the arguments, which follow CPython's METH_FASTCALL |
// METH_KEYWORDS convention. `self` is null unless this is a method call.
PyObject* Dispatch(const Function& function, PyObject* self, PyObject* const* arguments,
                   Py_ssize_t count, PyObject* keywords);

class NamedTuple;

// Lists the functions, Tensor methods, Tensor attributes and result types that the YAML defines.
struct Catalog {
  // The key is the name of a submodule, or "" for oneflow itself.
  std::map<std::string, std::vector<PyMethodDef>> functions;
  std::vector<PyMethodDef> methods;
  std::vector<PyGetSetDef> attributes;
  std::vector<NamedTuple*> named_tuples;
};

// Adds the ops of every file in yaml/ to the catalog. Its definition is generated.
void AddAllFamilies(Catalog& catalog);

// Adds the catalog's functions and result types to `module`. The catalog must never be destroyed.
Maybe<void> AddCatalog(PyObject* module, Catalog& catalog);
// Creates an extension's module and adds its methods to Tensor. The extension's PyInit function
// calls it, and `name` must be a string literal.
PyObject* CreateExtensionModule(const char* name, void (*add_families)(Catalog&));

using FastCall = PyObject* (*)(PyObject*, PyObject* const*, Py_ssize_t, PyObject*);

// The Define functions build the entries of CPython's method and attribute tables.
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
