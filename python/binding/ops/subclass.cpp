// Implements the functors of yaml/subclass.yaml, which make instances of Tensor's subclasses.

#include <cstdint>
#include <numeric>
#include <utility>

#include "functional/autograd/history.h"
#include "functional/view.yaml.h"
#include "python/binding/call/arguments.h"
#include "python/binding/types/tensor_object.h"

namespace oneflow::python::impl {
namespace {

Maybe<PyTypeObject*> ReadTensorClass(PyObject* cls) {
  auto* const type = reinterpret_cast<PyTypeObject*>(cls);
  CHECK_OR_RETURN(PyType_Check(cls) && IsTensorClass(type))
      << Error::TypeError() << Named("cls") << " must be Tensor or a subclass of it, but got "
      << Describe(cls);
  return type;
}

}  // namespace

Maybe<PyRef> AsSubclass(const Tensor& input, PyObject* cls) {
  PyTypeObject* const type = JUST(ReadTensorClass(cls));
  PerDim<int32_t> same_order(input.ndim());
  std::iota(same_order.begin(), same_order.end(), 0);
  return WrapTensorAs(type, JUST(functional::Permute(input, same_order)));
}

Maybe<PyRef> MakeSubclass(PyObject* cls, const Tensor& data, bool require_grad) {
  PyTypeObject* const type = JUST(ReadTensorClass(cls));
  Tensor leaf = data.Alias();
  JUST(autograd::SetRequiresGrad(leaf, require_grad));
  return WrapTensorAs(type, std::move(leaf));
}

}  // namespace oneflow::python::impl
