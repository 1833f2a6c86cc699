#include "python/binding/call/operators.h"

#include "functional/common/type_promotion.h"
#include "functional/functional.h"
#include "functional/global/redistribute.h"
#include "functional/types/for_each_tensor.h"
#include "python/binding/call/arguments.h"
#include "python/binding/call/nan_watch.h"
#include "python/binding/call/results.h"
#include "python/binding/cpython/host_language.h"
#include "python/binding/cpython/type_spec.h"
#include "python/binding/errors/exceptions.h"
#include "python/binding/interop/arrays.h"
#include "python/binding/interop/nested_lists.h"
#include "python/binding/types/tensor_object.h"

namespace oneflow::python {
namespace {

constexpr Kinds kNumbers = kind::kBool | kind::kInt | kind::kFloat | kind::kComplex;
constexpr Kinds kArrays = kind::kArray | kind::kIntArray | kind::kIntListArray;

bool IsOperand(PyObject* object) {
  return IsTensor(object) || (KindOf(object) & (kNumbers | kArrays)) != 0;
}

// Runs `body` as the op `name`. If it fails, the exception gets a note that shows the arguments.
template <typename Body>
PyObject* Run(const char* name, std::initializer_list<PyObject*> arguments, const Body& body) {
  return ReturnToPython([&]() -> Maybe<PyRef> {
    const RunningOp running(name);
    Maybe<PyRef> result = RunWatched(name, arguments, body);
    if (result.IsOk()) return result;
    std::string shown;
    for (PyObject* const argument : arguments)
      absl::StrAppend(&shown, shown.empty() ? "" : ", ", Describe(argument));
    Raise(result.error(), absl::StrCat("in ", name, "(", shown, ")"));
    return PyRef();
  });
}

// Calls `op` with two Operands. For any other type it returns NotImplemented, so that Python tries
// the other object's reflected operator.
template <typename Op>
PyObject* Binary(const char* name, PyObject* left, PyObject* right, const Op& op) {
  if (!IsOperand(left) || !IsOperand(right)) Py_RETURN_NOTIMPLEMENTED;
  return Run(name, {left, right}, [&]() -> Maybe<PyRef> {
    const Operand a = JUST(FromPython<Operand>(left));
    const Operand b = JUST(FromPython<Operand>(right));
    return ToPython(op(a, b));
  });
}

#define OF_BINARY(name, Entry) \
  Binary(name, left, right,    \
         [](const Operand& a, const Operand& b) { return functional::Entry(a, b); })
#define OF_IN_PLACE(name, Entry)                                         \
  Binary(name "_", left, right, [](const Operand& a, const Operand& b) { \
    return functional::Entry##InPlace(*a.tensor(), b);                   \
  })
#define OF_OPERATOR(slot, name, Entry)                                                        \
  Slot(Py_nb_##slot, [](PyObject* left, PyObject* right) { return OF_BINARY(name, Entry); }), \
      Slot(Py_nb_inplace_##slot,                                                              \
           [](PyObject* left, PyObject* right) { return OF_IN_PLACE(name, Entry); })
#define OF_UNARY(slot, name, Entry)                                                     \
  Slot(Py_nb_##slot, [](PyObject* self) {                                               \
    return Run(name, {self},                                                            \
               [self] { return ToPython(functional::Entry(Tensor(TensorOf(self)))); }); \
  })

PyObject* Power(PyObject* left, PyObject* right, PyObject* modulus) {
  if (modulus != Py_None) Py_RETURN_NOTIMPLEMENTED;
  return OF_BINARY("pow", Pow);
}

PyObject* PowerInPlace(PyObject* left, PyObject* right, PyObject* /*modulus*/) {
  return OF_IN_PLACE("pow", Pow);
}

PyObject* MatMul(PyObject* left, PyObject* right) {
  return Binary("matmul", left, right, [](const Operand& a, const Operand& b) -> Maybe<Tensor> {
    CHECK_OR_RETURN(a.tensor() != nullptr && b.tensor() != nullptr)
        << Error::TypeError() << "@ takes no numbers; use * to scale a tensor";
    return functional::MatMul(*a.tensor(), *b.tensor());
  });
}

PyObject* Compare(PyObject* left, PyObject* right, int relation) {
  switch (relation) {
    case Py_EQ: return OF_BINARY("eq", Equal);
    case Py_NE: return OF_BINARY("ne", NotEqual);
    case Py_LT: return OF_BINARY("lt", Less);
    case Py_LE: return OF_BINARY("le", LessEqual);
    case Py_GT: return OF_BINARY("gt", Greater);
    default: return OF_BINARY("ge", GreaterEqual);
  }
}

// When a global tensor is indexed or assigned to, a list or array argument is assumed to be the
// same on every rank. This converts such arguments to broadcast global tensors.
template <typename T>
Maybe<void> ReplicateLiterals(T& argument, const Tensor& reference) {
  std::vector<Tensor*> literals;
  functional::ForEachTensor(argument, [&](Tensor& tensor) {
    if (tensor.host_object() == nullptr && !tensor.is_global()) literals.push_back(&tensor);
  });
  for (Tensor* const literal : literals)
    *literal = JUST(global::Replicated(*literal, reference.global().layout.placement));
  return Ok();
}

// Returns the position that `index` selects, if it is a valid int and the op has nothing else to
// do.
std::optional<int64_t> PlainPosition(const Tensor& input, PyObject* index) {
  if (!PyLong_CheckExact(index) || !input.is_plain() || input.ndim() == 0 || input.numel() == 0)
    return std::nullopt;
  int overflow = 0;
  const int64_t position = PyLong_AsLongLongAndOverflow(index, &overflow);
  const int64_t size = input.shape()[0];
  if (overflow != 0 || position < -size || position >= size) return std::nullopt;
  return position < 0 ? position + size : position;
}

PyObject* GetItem(PyObject* self, PyObject* index) {
  // x[i] is so common in Python loops that it skips the general op.
  if (const std::optional<int64_t> position = PlainPosition(TensorOf(self), index))
    return ReturnToPython([&] { return WrapTensor(TensorOf(self).SliceAt(*position)); });
  return Run("__getitem__", {self, index}, [&]() -> Maybe<PyRef> {
    TensorIndex items = JUST(FromPython<TensorIndex>(index));
    const Tensor input = TensorOf(self);
    if (input.is_global()) JUST(ReplicateLiterals(items, input));
    return ToPython(functional::GetItem(input, items));
  });
}

// Lists and arrays take the dtype of the tensor that they are written to.
Maybe<Operand> ReadValue(PyObject* value, DType dtype) {
  const Kinds kind = KindOf(value);
  if (IsTensor(value) || (kind & kNumbers) != 0) return FromPython<Operand>(value);
  if (kind == kind::kSequence) return JUST(FromNestedLists(value, dtype));
  CHECK_NE_OR_RETURN(kind & kArrays, 0)
      << Error::TypeError() << "the value must be a number, or a tensor, array or list, but got "
      << Describe(value);
  return JUST(functional::ToDType(JUST(ReadArrayLike(value, dtype)), dtype));
}

int SetItem(PyObject* self, PyObject* index, PyObject* value) {
  if (value == nullptr) {
    PyErr_SetString(PyExc_TypeError, "the elements of a tensor cannot be deleted");
    return -1;
  }
  const auto assign = [&]() -> Maybe<PyRef> {
    const Tensor input = TensorOf(self);
    TensorIndex items = JUST(FromPython<TensorIndex>(index));
    Operand values = JUST(ReadValue(value, input.dtype()));
    if (input.is_global()) {
      JUST(ReplicateLiterals(items, input));
      JUST(ReplicateLiterals(values, input));
    }
    return ToPython(functional::SetItem(input, items, values));
  };
  return PyRef::Steal(Run("__setitem__", {self, index, value}, assign)) ? 0 : -1;
}

}  // namespace

std::vector<PyType_Slot> OperatorSlots() {
  return {
      OF_OPERATOR(add, "add", Add),
      OF_OPERATOR(subtract, "sub", Sub),
      OF_OPERATOR(multiply, "mul", Mul),
      OF_OPERATOR(true_divide, "div", Div),
      OF_OPERATOR(floor_divide, "floor_divide", FloorDivide),
      OF_OPERATOR(remainder, "remainder", Remainder),
      OF_OPERATOR(lshift, "bitwise_left_shift", ShiftLeft),
      OF_OPERATOR(rshift, "bitwise_right_shift", ShiftRight),
      OF_OPERATOR(and, "bitwise_and", BitwiseAnd),
      OF_OPERATOR(or, "bitwise_or", BitwiseOr),
      OF_OPERATOR(xor, "bitwise_xor", BitwiseXor),
      OF_UNARY(negative, "neg", Neg),
      OF_UNARY(absolute, "abs", Abs),
      OF_UNARY(invert, "bitwise_not", BitwiseNot),
      Slot(Py_nb_positive, [](PyObject* self) { return Py_NewRef(self); }),
      Slot(Py_nb_power, Power),
      Slot(Py_nb_inplace_power, PowerInPlace),
      Slot(Py_nb_matrix_multiply, MatMul),
      Slot(Py_tp_richcompare, Compare),
      Slot(Py_mp_subscript, GetItem),
      Slot(Py_mp_ass_subscript, SetItem),
  };
}

}  // namespace oneflow::python
