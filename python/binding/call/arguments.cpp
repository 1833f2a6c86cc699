#include "python/binding/call/arguments.h"

#include <algorithm>
#include <utility>

#include "functional/autograd/history.h"
#include "functional/inspect.yaml.h"
#include "oneflow/core/autograd/mode.h"
#include "python/binding/interop/arrays.h"
#include "python/binding/interop/nested_lists.h"
#include "python/binding/interop/numpy_types.h"
#include "python/binding/types/bound_classes.h"
#include "python/binding/types/device_object.h"
#include "python/binding/types/dtype_object.h"
#include "python/binding/types/tensor_object.h"

namespace oneflow::python {
namespace {

constexpr Kinds kIntKinds = kind::kInt | kind::kIndex | kind::kIntTensor | kind::kIntArray;
// No op takes a list of ints this long. The limit keeps us from copying a huge range.
constexpr Py_ssize_t kMaxListLength = Py_ssize_t{1} << 24;

Kinds KindOfTensor(const Tensor& tensor) {
  const bool is_integer = CategoryOf(tensor.dtype()) == DTypeCategory::kInteger;
  if (tensor.ndim() == 0) return is_integer ? kind::kIntTensor : kind::kScalarTensor;
  return tensor.ndim() == 1 && is_integer ? kind::kIntListTensor : kind::kTensor;
}

Kinds KindOfArray(PyObject* array) {
  const Maybe<ArrayDescription> description = DescribeArray(array);
  if (!description.IsOk()) return kind::kArray;
  const ArrayInterface& interface = *description.value().interface;
  if ((interface.kind != 'i' && interface.kind != 'u') || interface.ndim > 1) return kind::kArray;
  return interface.ndim == 0 ? kind::kIntArray : kind::kIntListArray;
}

Kinds KindOfUncommonObject(PyObject* object) {
  if (PyFloat_Check(object)) return kind::kFloat;
  if (PyComplex_Check(object)) return kind::kComplex;
  if (IsGenerator(object)) return kind::kGenerator;
  if (IsPlacement(object)) return kind::kPlacement;
  if (IsSbp(object)) return kind::kSbp;
  if (const NumpyTypes* const numpy = FindNumpyTypes()) {
    if (PyObject_TypeCheck(object, numpy->ndarray)) return KindOfArray(object);
    if (PyObject_TypeCheck(object, numpy->boolean)) return kind::kBool;
    if (PyObject_TypeCheck(object, numpy->integer) && PyIndex_Check(object) != 0) return kind::kInt;
    if (PyObject_TypeCheck(object, numpy->floating)) return kind::kFloat;
    if (PyObject_TypeCheck(object, numpy->complex)) return kind::kComplex;
  }
  return PyIndex_Check(object) != 0 ? kind::kIndex : kind::kOther;
}

// An Int32 is always a dimension, so one that is too large is an IndexError.
template <typename Int>
Maybe<Int> IntFromPython(PyObject* object) {
  if (!PyLong_CheckExact(object)) JUST(CheckNotMasked(object));
  const PyRef integer =
      PyLong_CheckExact(object) ? PyRef::Borrow(object) : JUST(Own(PyNumber_Index(object)));
  int overflow = 0;
  const int64_t value = PyLong_AsLongLongAndOverflow(integer.get(), &overflow);
  CHECK_OR_RETURN(overflow == 0 && std::in_range<Int>(value))
      << (std::same_as<Int, int32_t> ? Error::IndexError() : Error::ValueError())
      << Describe(integer.get()) << " is out of range: it must fit in int" << 8 * sizeof(Int);
  return static_cast<Int>(value);
}

template <typename Int>
Maybe<PerDim<Int>> ListFromPython(PyObject* object) {
  if (PyLong_CheckExact(object) || (KindOf(object) & kIntKinds) != 0)
    return PerDim<Int>(1, JUST(IntFromPython<Int>(object)));
  const Py_ssize_t length = PyObject_Length(object);
  JUST(CheckStatus(length));
  CHECK_LE_OR_RETURN(length, kMaxListLength)
      << Error::ValueError() << "a sequence of " << length << " ints is too long";
  const PyRef sequence =
      IsTensor(object) ? JUST(ToNestedLists(Tensor(TensorOf(object)))) : PyRef::Borrow(object);
  // Copy the items to a tuple, because an item's __index__ could modify a list while we read it.
  const PyRef items = JUST(Own(PySequence_Tuple(sequence.get())));
  return IntsFromPython<Int>(
      {PySequence_Fast_ITEMS(items.get()), static_cast<size_t>(PyTuple_GET_SIZE(items.get()))});
}

// Rejects a tensor that requires grad, because converting it to a number would drop its gradient.
Maybe<void> CheckNoGradRequired(PyObject* object) {
  CHECK_OR_RETURN(!IsTensor(object) || !autograd::RequiresGrad(TensorOf(object)) ||
                  !autograd::IsRecording())
      << Error::TypeError()
      << "a number has no gradient, but this tensor requires one; pass its item()";
  return Ok();
}

// Returns "module.Name". The tp_name of a class defined in Python does not include its module.
std::string FullName(PyTypeObject* type) {
  std::string name = type->tp_name;
  if (PyType_HasFeature(type, Py_TPFLAGS_HEAPTYPE) == 0 || name.find('.') != std::string::npos)
    return name;
  PyObject* const module = PyDict_GetItemString(type->tp_dict, "__module__");
  const char* const text =
      module != nullptr && PyUnicode_Check(module) ? PyUnicode_AsUTF8(module) : nullptr;
  PyErr_Clear();
  return text != nullptr ? absl::StrCat(text, ".", name) : name;
}

std::string DescribeAtDepth(PyObject* object, int depth) {
  constexpr Py_ssize_t kMaxItems = 8;
  constexpr size_t kMaxLength = 64;
  if (IsTensor(object)) return oneflow::detail::ToText(TensorOf(object));
  if ((PyList_Check(object) || PyTuple_Check(object)) && depth < 2) {
    std::string text;
    for (Py_ssize_t i = 0; i < std::min(PySequence_Fast_GET_SIZE(object), kMaxItems); ++i) {
      absl::StrAppend(
          &text, i == 0 ? "" : ", ",
          DescribeAtDepth(PyRef::Borrow(PySequence_Fast_GET_ITEM(object, i)).get(), depth + 1));
    }
    return absl::StrCat("[", text, PySequence_Fast_GET_SIZE(object) > kMaxItems ? ", ...]" : "]");
  }
  if (object == Py_Ellipsis) return "...";
  if (PySlice_Check(object) && depth < 2) {
    const auto* const slice = reinterpret_cast<PySliceObject*>(object);
    const auto part = [](PyObject* bound) {
      return bound == Py_None ? "" : DescribeAtDepth(bound, 2);
    };
    return absl::StrCat(part(slice->start), ":", part(slice->stop),
                        slice->step == Py_None ? "" : ":", part(slice->step));
  }
  if (PyLong_CheckExact(object) || PyFloat_CheckExact(object) || PyComplex_CheckExact(object) ||
      PyUnicode_CheckExact(object) || PyBool_Check(object) || object == Py_None ||
      IsDType(object) || IsDevice(object) || IsGroup(object) || IsPlacement(object) ||
      IsSbp(object) || IsNumpyScalar(object)) {
    const PyRef repr = PyRef::Steal(PyObject_Repr(object));
    if (const char* const text = repr ? PyUnicode_AsUTF8(repr.get()) : nullptr) {
      const std::string whole = text;
      return whole.size() <= kMaxLength ? whole : whole.substr(0, kMaxLength) + "...";
    }
    PyErr_Clear();
  }
  if (PyType_Check(object))
    return absl::StrCat("<class ", FullName(reinterpret_cast<PyTypeObject*>(object)), ">");
  return absl::StrCat("<", FullName(Py_TYPE(object)), ">");
}

}  // namespace

Kinds KindOf(PyObject* object) {
  if (IsTensor(object)) return KindOfTensor(TensorOf(object));
  if (PyBool_Check(object)) return kind::kBool;
  if (PyLong_Check(object)) return kind::kInt;
  if (object == Py_None) return kind::kNone;
  if (PyTuple_Check(object) || PyList_Check(object) || PyRange_Check(object))
    return kind::kSequence;
  if (PyUnicode_Check(object)) return kind::kString;
  if (IsDType(object)) return kind::kDtype;
  if (IsDevice(object)) return kind::kDevice;
  if (IsGroup(object)) return kind::kGroup;
  return KindOfUncommonObject(object);
}

std::string Describe(PyObject* object) { return DescribeAtDepth(object, 0); }

template <typename Int>
Maybe<PerDim<Int>> IntsFromPython(absl::Span<PyObject* const> objects) {
  PerDim<Int> values;
  for (PyObject* const object : objects) {
    CHECK_NE_OR_RETURN(KindOf(object) & kIntKinds, 0)
        << Error::TypeError() << "expected ints, but item " << values.size() << " is "
        << Describe(object);
    values.push_back(JUST(IntFromPython<Int>(object)));
  }
  return values;
}

template Maybe<PerDim<int32_t>> IntsFromPython(absl::Span<PyObject* const>);
template Maybe<PerDim<int64_t>> IntsFromPython(absl::Span<PyObject* const>);

template <>
Maybe<PyObject*> FromPython<PyObject*>(PyObject* object) {
  return object;
}

template <>
Maybe<Tensor> FromPython<Tensor>(PyObject* object) {
  return TensorOf(object);
}

template <>
Maybe<Operand> FromPython<Operand>(PyObject* object) {
  if (IsTensor(object)) return TensorOf(object);
  if (IsNumpyArray(object)) return JUST(ReadArrayLike(object, std::nullopt));
  return JUST(FromPython<Scalar>(object));
}

template <>
Maybe<TensorTuple> FromPython<TensorTuple>(PyObject* object) {
  CHECK_OR_RETURN(!PyRange_Check(object))
      << Error::TypeError() << "expected Tensors, but got a range";
  return TensorsFromPython(
      absl::MakeSpan(PySequence_Fast_ITEMS(object), PySequence_Fast_GET_SIZE(object)));
}

Maybe<TensorTuple> TensorsFromPython(absl::Span<PyObject* const> objects) {
  TensorTuple tensors;
  for (PyObject* const item : objects) {
    CHECK_OR_RETURN(IsTensor(item)) << Error::TypeError() << "expected Tensors, but item "
                                    << tensors.size() << " is " << Describe(item);
    tensors.push_back(TensorOf(item));
  }
  return tensors;
}

template <>
Maybe<bool> FromPython<bool>(PyObject* object) {
  const int truth = PyObject_IsTrue(object);
  JUST(CheckStatus(truth));
  return truth != 0;
}

template <>
Maybe<int32_t> FromPython<int32_t>(PyObject* object) {
  return IntFromPython<int32_t>(object);
}

template <>
Maybe<int64_t> FromPython<int64_t>(PyObject* object) {
  return IntFromPython<int64_t>(object);
}

// A seed may be any 64-bit value, signed or unsigned.
template <>
Maybe<uint64_t> FromPython<uint64_t>(PyObject* object) {
  const PyRef integer = JUST(Own(PyNumber_Index(object)));
  const uint64_t value = PyLong_AsUnsignedLongLong(integer.get());
  if (PyErr_Occurred() == nullptr) return value;
  PyErr_Clear();
  return static_cast<uint64_t>(JUST(IntFromPython<int64_t>(integer.get())));
}

template <>
Maybe<double> FromPython<double>(PyObject* object) {
  JUST(CheckNoGradRequired(object));
  if (!PyFloat_CheckExact(object)) JUST(CheckNotMasked(object));
  const double value = PyFloat_AsDouble(object);
  if (PyErr_Occurred() != nullptr) return TakePythonError();
  return value;
}

template <>
Maybe<Scalar> FromPython<Scalar>(PyObject* object) {
  if (IsTensor(object)) {
    JUST(CheckNoGradRequired(object));
    return functional::Item(Tensor(TensorOf(object)));
  }
  switch (KindOf(object)) {
    case kind::kBool: return JUST(FromPython<bool>(object));
    case kind::kFloat: return JUST(FromPython<double>(object));
    case kind::kComplex: {
      const Py_complex value = PyComplex_AsCComplex(object);
      if (PyErr_Occurred() != nullptr) return TakePythonError();
      return Complex<double>{value.real, value.imag};
    }
    default: break;
  }
  Maybe<int64_t> integer = IntFromPython<int64_t>(object);
  if (integer.IsOk()) return integer.value();
  if (integer.error().kind() != ErrorKind::kValue) return std::move(integer).error();
  const uint64_t large = PyLong_AsUnsignedLongLong(JUST(Own(PyNumber_Index(object))).get());
  if (PyErr_Occurred() == nullptr) return Scalar(large);
  PyErr_Clear();
  return std::move(integer).error();
}

template <>
Maybe<PerDim<int32_t>> FromPython<PerDim<int32_t>>(PyObject* object) {
  return ListFromPython<int32_t>(object);
}

template <>
Maybe<PerDim<int64_t>> FromPython<PerDim<int64_t>>(PyObject* object) {
  return ListFromPython<int64_t>(object);
}

template <>
Maybe<std::string_view> FromPython<std::string_view>(PyObject* object) {
  Py_ssize_t size = 0;
  const char* const text = PyUnicode_AsUTF8AndSize(object, &size);
  if (text == nullptr) return TakePythonError();
  return std::string_view(text, size);
}

template <>
Maybe<DType> FromPython<DType>(PyObject* object) {
  return DTypeOf(object);
}

template <>
Maybe<Device> FromPython<Device>(PyObject* object) {
  if (IsDevice(object)) return DeviceOf(object);
  if (PyUnicode_Check(object)) return Device::Parse(JUST(FromPython<std::string_view>(object)));
  return Device::Cuda(JUST(IntFromPython<int64_t>(object)));
}

}  // namespace oneflow::python
