#include "python/binding/interop/nested_lists.h"

#include "absl/functional/function_ref.h"
#include "functional/autograd/history.h"
#include "functional/convert.yaml.h"
#include "functional/global.yaml.h"
#include "oneflow/core/autograd/mode.h"
#include "oneflow/core/tensor/pending_access.h"
#include "oneflow/user/kernels/copy/copy.h"
#include "python/binding/call/arguments.h"
#include "python/binding/call/results.h"
#include "python/binding/errors/exceptions.h"
#include "python/binding/interop/arrays.h"
#include "python/binding/interop/numpy_types.h"

namespace oneflow::python {
namespace {

enum class Node { kNumber, kArray, kSequence };

Maybe<Node> Classify(PyObject* object) {
  if (PyFloat_CheckExact(object) || PyLong_Check(object)) return Node::kNumber;
  if (JUST(IsArrayLike(object))) return Node::kArray;
  if (PyFloat_Check(object) || PyComplex_Check(object)) return Node::kNumber;
  CHECK_OR_RETURN(PySequence_Check(object) != 0 && !PyUnicode_Check(object) &&
                  !PyBytes_Check(object))
      << Error::TypeError() << "the data must be numbers, arrays or sequences of them, but has "
      << Describe(object);
  return Node::kSequence;
}

// Infers the shape from the first item at each depth.
Maybe<Shape> GuessShape(PyObject* data, std::optional<DType> dtype) {
  Shape shape;
  PyRef object = PyRef::Borrow(data);
  while (JUST(Classify(object.get())) == Node::kSequence) {
    CHECK_LT_OR_RETURN(shape.size(), kMaxDims)
        << Error::ValueError() << "the data is nested more than " << kMaxDims << " deep";
    shape.push_back(PySequence_Length(object.get()));
    JUST(CheckStatus(shape.back()));
    if (shape.back() == 0) return shape;
    object = JUST(Own(PySequence_GetItem(object.get(), 0)));
  }
  if (JUST(Classify(object.get())) == Node::kArray) {
    const Tensor array = JUST(ReadArrayLike(object.get(), dtype));
    shape.insert(shape.end(), array.shape().begin(), array.shape().end());
  }
  return shape;
}

// Returns whether `object` is one of NumPy's own scalars, and needs none of the checks of an array.
bool IsPlainNumpyNumber(PyObject* object, DType read_as) {
  if (read_as == DType::kUInt64) return false;
  if (!IsNumpyScalar(object) || PyType_HasFeature(Py_TYPE(object), Py_TPFLAGS_HEAPTYPE) != 0)
    return false;
  const Maybe<ArrayDescription> description = DescribeArray(object);
  return description.IsOk() && description.value().interface->kind == KindLetter(read_as);
}

// Visits the leaves in row-major order, and checks that all the data matches the shape. Converting
// a leaf can run Python code that modifies the lists, so every pass repeats the checks.
struct Walk {
  Maybe<void> Visit(PyObject* object, size_t depth) {
    const Int64List rest = shape.subspan(depth);
    if (rest.empty() && Py_TYPE(object) == scalar_type)
      return on_numpy_scalar(JUST(FromPython<Scalar>(object)), scalar_dtype);
    const Node node = JUST(Classify(object));
    if (node == Node::kArray) {
      const Tensor array = JUST(ReadArrayLike(object, dtype));
      if (IsPlainNumpyNumber(object, array.dtype())) {
        scalar_type = Py_TYPE(object);
        scalar_dtype = array.dtype();
      }
      CHECK_OR_RETURN(Int64List(array.shape()) == rest)
          << Error::ValueError() << "expected shape " << ToString(rest) << " at dim " << depth
          << " (got " << ToString(array.shape()) << ")";
      return on_array(array);
    }
    CHECK_EQ_OR_RETURN(node == Node::kNumber, rest.empty())
        << Error::TypeError() << "expected a " << (rest.empty() ? "number" : "sequence")
        << " at dim " << depth << " (got " << Describe(object) << ")";
    if (node == Node::kNumber) return on_number(object);
    JUST(CheckStatus(PyErr_CheckSignals()));
    const Py_ssize_t length = PySequence_Length(object);
    JUST(CheckStatus(length));
    CHECK_EQ_OR_RETURN(length, rest[0])
        << Error::ValueError() << "expected sequence of length " << rest[0] << " at dim " << depth
        << " (got " << length << ")";
    for (Py_ssize_t i = 0; i < length; ++i) {
      const PyRef item = JUST(Own(PySequence_GetItem(object, i)));
      JUST(Visit(item.get(), depth + 1));
    }
    return Ok();
  }

  Int64List shape;
  std::optional<DType> dtype;
  absl::FunctionRef<Maybe<void>(PyObject*)> on_number;
  absl::FunctionRef<Maybe<void>(const Tensor&)> on_array;
  // Reading a NumPy scalar as an array is slow. So once one has shown its dtype, those of its type
  // that follow are read as numbers.
  absl::FunctionRef<Maybe<void>(const Scalar&, DType)> on_numpy_scalar;
  PyTypeObject* scalar_type = nullptr;
  DType scalar_dtype = kDefaultFloat;
};

Maybe<DType> InferDType(PyObject* data, const Shape& shape) {
  // Fail before the traversal if the tensor is too large to allocate.
  JUST(Tensor::Empty(shape, DType::kBool, Device::Cpu()));
  std::optional<DType> dtype;
  const auto include = [&](DType other) {
    dtype = PromoteTypes(dtype.value_or(other), other);
    return Ok();
  };
  const auto on_number = [&](PyObject* number) {
    if (PyLong_Check(number)) return include(PyBool_Check(number) ? DType::kBool : DType::kInt64);
    return include(PyFloat_Check(number) ? DefaultFloat() : DefaultComplex());
  };
  const auto on_array = [&](const Tensor& array) { return include(array.dtype()); };
  const auto on_numpy_scalar = [&](const Scalar& /*value*/, DType own) { return include(own); };
  JUST((Walk{shape, std::nullopt, on_number, on_array, on_numpy_scalar}).Visit(data, 0));
  return dtype.value_or(DefaultFloat());
}

Maybe<void> StoreNumber(PyObject* number, std::byte* address, DType dtype) {
  Maybe<Scalar> read = FromPython<Scalar>(number);
  // An int beyond int64 may still fit a float.
  if (!read.IsOk() && !IsIntegerOrBool(dtype)) read = JUST(FromPython<double>(number));
  const Scalar value = JUST(std::move(read));
  // A float that is too large rounds to infinity, as it does in PyTorch and NumPy.
  if (IsIntegerOrBool(dtype)) JUST(value.CheckFits(dtype));
  CHECK_OR_RETURN(!IsFloat(dtype) || value.category() != DTypeCategory::kComplex)
      << Error::TypeError() << dtype << " cannot hold the complex number " << value;
  value.Store(address, dtype);
  return Ok();
}

Maybe<PyRef> ListAt(const Tensor& tensor, const std::byte* address, int depth) {
  if (depth == tensor.ndim()) return ToPython(Scalar::Load(address, tensor.dtype()));
  JUST(CheckStatus(PyErr_CheckSignals()));
  PyRef list = JUST(Own(PyList_New(tensor.shape()[depth])));
  // Hide the list from the garbage collector until it is filled, so that no signal handler or
  // finalizer can reach its null items.
  PyObject_GC_UnTrack(list.get());
  const int64_t stride = tensor.numel() == 0 ? 0 : tensor.strides()[depth] * SizeOf(tensor.dtype());
  for (int64_t i = 0; i < tensor.shape()[depth]; ++i) {
    PyObject* const item = JUST(ListAt(tensor, address + i * stride, depth + 1)).release();
    PyList_SET_ITEM(list.get(), i, item);
  }
  PyObject_GC_Track(list.get());
  return list;
}

}  // namespace

Maybe<Tensor> FromNestedLists(PyObject* data, std::optional<DType> dtype) {
  const Shape shape = JUST(GuessShape(data, dtype));
  const DType result_dtype = dtype.has_value() ? *dtype : JUST(InferDType(data, shape));
  Tensor result = JUST(Tensor::Empty(shape, result_dtype, Device::Cpu()));
  int64_t filled = 0;
  const auto on_number = [&](PyObject* number) {
    return StoreNumber(number, result.data() + filled++ * SizeOf(result_dtype), result_dtype);
  };
  const auto on_array = [&](const Tensor& array) -> Maybe<void> {
    CHECK_OR_RETURN(!autograd::RequiresGrad(array) || !autograd::IsRecording())
        << Error::TypeError()
        << "a tensor in a list would lose its gradient; use flow.stack(), or detach() it";
    const Tensor place = JUST(result.View(array.shape(), ContiguousStrides(array.shape()), filled));
    filled += array.numel();
    return kernels::Copy(JUST(functional::Whole(array)), place);
  };
  const auto on_numpy_scalar = [&](const Scalar& value, DType /*own*/) {
    value.Store(result.data() + filled++ * SizeOf(result_dtype), result_dtype);
    return Ok();
  };
  JUST((Walk{shape, dtype, on_number, on_array, on_numpy_scalar}).Visit(data, 0));
  return result;
}

Maybe<PyRef> ToNestedLists(const Tensor& tensor) {
  JUST(PendingAccess::AwaitWriters(tensor));
  const Tensor on_host = JUST(functional::ToCpu(JUST(functional::Whole(tensor))));
  Maybe<PyRef> lists = ListAt(on_host, on_host.data(), 0);
  CHECK_OR_RETURN(lists.IsOk() || !WrapsException(lists.error(), PyExc_MemoryError))
      << Error::OutOfMemoryError() << "out of host memory for the lists of " << tensor;
  return lists;
}

}  // namespace oneflow::python
