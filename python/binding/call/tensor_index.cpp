// Converts the index in `tensor[index]` to a TensorIndex.

#include "functional/create.yaml.h"
#include "python/binding/call/arguments.h"
#include "python/binding/errors/exceptions.h"
#include "python/binding/interop/arrays.h"
#include "python/binding/interop/nested_lists.h"
#include "python/binding/interop/numpy_types.h"
#include "python/binding/types/tensor_object.h"

namespace oneflow::python {
namespace {

// An index can have an item for each dimension, as many new axes, and one ellipsis.
constexpr Py_ssize_t kMaxItems = 2 * kMaxDims + 1;

template <typename T>
Maybe<T> AsIndex(Maybe<T> read) {
  if (read.IsOk() || IsInterruption(read.error())) return read;
  return std::move(read).error().Within(Error::IndexError() << "bad index");
}

Maybe<Tensor> ReadIndexList(PyObject* list) {
  Tensor index = JUST(AsIndex(FromNestedLists(list, std::nullopt)));
  if (index.numel() > 0) return index;
  return Tensor::Empty(index.shape(), DType::kInt64, Device::Cpu());
}

Maybe<IndexItem> ReadItem(PyObject* item) {
  if (PySlice_Check(item)) {
    Py_ssize_t start = 0;
    Py_ssize_t stop = 0;
    Py_ssize_t step = 0;
    JUST(CheckStatus(PySlice_Unpack(item, &start, &stop, &step)));
    return Slice{start, stop, step};
  }
  if (item == Py_Ellipsis) return Ellipsis();
  if (IsTensor(item)) return TensorOf(item);
  switch (KindOf(item)) {
    case kind::kNone: return NewAxis();
    case kind::kInt:
    case kind::kIndex: return JUST(AsIndex(FromPython<int64_t>(item)));
    case kind::kBool: return JUST(functional::Full({}, JUST(FromPython<bool>(item))));
    case kind::kSequence: return JUST(ReadIndexList(item));
    case kind::kIntArray:
    case kind::kIntListArray:
    case kind::kArray: return JUST(ReadArrayLike(item, std::nullopt));
    default: break;
  }
  RETURN_ERROR() << Error::IndexError()
                 << "an index must be an int, a slice, None, ..., or a list, array or tensor of "
                    "integers or bools, but got "
                 << Describe(item);
}

}  // namespace

template <>
Maybe<TensorIndex> FromPython<TensorIndex>(PyObject* object) {
  const bool is_tuple = PyTuple_Check(object);
  const Py_ssize_t count = is_tuple ? PyTuple_GET_SIZE(object) : 1;
  CHECK_LE_OR_RETURN(count, kMaxItems) << Error::IndexError() << "too many indices: got " << count;
  TensorIndex index;
  for (Py_ssize_t i = 0; i < count; ++i)
    index.push_back(JUST(ReadItem(is_tuple ? PyTuple_GET_ITEM(object, i) : object)));
  return index;
}

}  // namespace oneflow::python
