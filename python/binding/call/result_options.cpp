#include "python/binding/call/result_options.h"

#include "functional/autograd/recording.h"
#include "functional/common/checks.h"
#include "functional/functional.h"
#include "oneflow/core/autograd/mode.h"
#include "python/binding/call/results.h"
#include "python/binding/types/device_object.h"
#include "python/binding/types/dtype_object.h"
#include "python/binding/types/tensor_object.h"

namespace oneflow::python {
namespace {

Maybe<Tensor> InFormat(const Tensor& result, bool is_new, PyObject* format) {
  CHECK_OR_RETURN(PyUnicode_Check(format))
      << Error::TypeError() << Named("memory_format")
      << " must be one such as flow.channels_last, but got " << Describe(format);
  const auto name = JUST(FromPython<std::string_view>(format));
  if (name == "preserve_format") return result;
  const Tensor arranged = JUST(functional::ContiguousAs(result, name));
  // A new tensor that was asked to require a gradient must stay a leaf.
  if (!is_new || !autograd::RequiresGrad(result) || !autograd::IsLeaf(result)) return arranged;
  return functional::SetRequiresGrad(JUST(functional::Detach(arranged)));
}

Maybe<void> CheckOut(const Tensor& result, const Tensor& out) {
  CHECK_OR_RETURN(!autograd::IsRecording() || !autograd::AnyRequiresGrad(result, out))
      << "an op with " << Named("out")
      << " has no gradient, but a tensor requires one; leave it out, or call the op under "
         "flow.no_grad()";
  CHECK_OR_RETURN(CategoryOf(result.dtype()) <= CategoryOf(out.dtype()))
      << "a result of " << result.dtype() << " cannot be written to " << Named("out")
      << ", which has dtype " << out.dtype();
  CHECK_OR_RETURN(out.is_global() == result.is_global())
      << Named("out") << " must be " << (result.is_global() ? "global" : "local")
      << ", as the result is";
  JUST(functional::CheckSameDevice(result, out, "out"));
  CHECK_OR_RETURN(out.shape() == result.shape() ||
                  (out.numel() == 0 && !out.is_global() && !autograd::RequiresGrad(out)))
      << Named("out") << " must have the result's shape, " << ToString(result.shape())
      << ", or no elements, but has shape " << ToString(out.shape());
  // Such a result often holds indices or counts, which must not wrap around.
  if (result.dtype() == DType::kInt64 && CategoryOf(out.dtype()) == DTypeCategory::kInteger &&
      out.dtype() != DType::kInt64) {
    const Tensor narrow = JUST(functional::ToDType(result, out.dtype()));
    CHECK_OR_RETURN(JUST(functional::AllEqual(narrow, result)))
        << "the result has a number that does not fit in " << Named("out") << ", which has dtype "
        << out.dtype();
  }
  if (!out.is_global()) JUST_MSG(out.CheckWritable(), Named("out"));
  return Ok();
}

// A local tensor with no elements takes its result's shape. If any tensor is not suitable, nothing
// is written.
Maybe<void> WriteToOut(TensorSpan results, TensorSpan out) {
  CHECK_EQ_OR_RETURN(out.size(), results.size())
      << Error::TypeError() << Named("out") << " must have a tensor for each of the "
      << results.size() << " results, but has " << out.size();
  TensorTuple values;
  for (size_t i = 0; i < out.size(); ++i) {
    JUST(CheckOut(results[i], out[i]));
    // A tensor that takes the result's memory must not share it with an input.
    const bool takes_memory = out[i].shape() != results[i].shape();
    values.push_back(takes_memory ? JUST(functional::Contiguous(JUST(functional::ToDType(
                                        results[i], out[i].dtype(),
                                        /*non_blocking=*/false, /*copy=*/true))))
                                  : results[i]);
  }
  for (size_t i = 0; i < out.size(); ++i) {
    if (out[i].shape() != values[i].shape()) {
      ReplaceTensor(JUST(WrapTensor(out[i])).get(), values[i]);
    } else {
      JUST(functional::CopyInPlace(out[i], values[i]));
    }
  }
  return Ok();
}

}  // namespace

bool ResultOptions::Take(const Function& function, bool is_method, std::string_view keyword,
                         PyObject* value) {
  PyObject** const option = keyword == "out" && function.takes_out && !is_method ? &out
                            : keyword == "memory_format" && function.takes_memory_format
                                ? &memory_format
                                : nullptr;
  if (option != nullptr && value != Py_None) *option = value;
  return option != nullptr;
}

Maybe<PyRef> ResultOptions::Implied(std::string_view parameter, PyObject* input) const {
  if (!IsTensor(out)) return PyRef();
  const Tensor& target = TensorOf(out);
  if (parameter == "device")
    return input == nullptr && !target.is_global() ? WrapDevice(target.device()) : PyRef();
  if (input == nullptr) return WrapDType(target.dtype());
  // An input is only ever widened.
  const DType given = TensorOf(input).dtype();
  const bool is_wider =
      IsFloat(given) && IsFloat(target.dtype()) && SizeOf(given) < SizeOf(target.dtype());
  return is_wider ? WrapDType(target.dtype()) : PyRef();
}

Maybe<PyRef> ResultOptions::Apply(PyRef result) const {
  if (memory_format != nullptr)
    result = JUST(ToPython(
        JUST(InFormat(TensorOf(result.get()), Py_REFCNT(result.get()) == 1, memory_format))));
  if (out == nullptr) return result;
  if (IsTensor(result.get())) {
    CHECK_OR_RETURN(IsTensor(out))
        << Error::TypeError() << Named("out") << " must be a Tensor, but got " << Describe(out);
    JUST(WriteToOut({TensorOf(result.get())}, {TensorOf(out)}));
    return PyRef::Borrow(out);
  }
  CHECK_OR_RETURN(PyTuple_Check(out) || PyList_Check(out))
      << Error::TypeError() << Named("out") << " must be a tuple of Tensors, but got "
      << Describe(out);
  const PyRef targets = JUST(Own(PySequence_Tuple(out)));
  JUST(WriteToOut(JUST(FromPython<TensorTuple>(result.get())),
                  JUST_MSG(FromPython<TensorTuple>(targets.get()), Named("out"))));
  return Own(
      PyObject_CallOneArg(reinterpret_cast<PyObject*>(Py_TYPE(result.get())), targets.get()));
}

}  // namespace oneflow::python
