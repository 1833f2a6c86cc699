#include "python/binding/call/nan_watch.h"

#include "functional/autograd/nan_detection.h"
#include "functional/convert.yaml.h"
#include "oneflow/core/common/host_language.h"
#include "python/binding/call/arguments.h"
#include "python/binding/types/tensor_object.h"

namespace oneflow::python {
namespace {

using autograd::LabeledOperand;

// These return uninitialized memory, or values that their tensor argument does not give.
bool HasForeignValues(std::string_view op) {
  return op.find("empty") != std::string_view::npos || op == "get_grad" || op == "grad" ||
         op == "new_tensor" || op == "set_" || op.starts_with("resize") ||
         op.starts_with("as_strided");
}

bool WritesFirstArgument(std::string_view op) {
  return op == "__setitem__" ||
         (op.ends_with('_') && !op.ends_with("__") && op != "requires_grad_" && op != "detach_");
}

// Appends the tensors and the floats in `object`. Returns false if it may hold other numbers: an
// array, or a sequence of sequences.
bool CollectOperands(PyObject* object, const std::string& label,
                     std::vector<LabeledOperand>& operands, bool is_nested = false) {
  if (IsTensor(object)) {
    operands.push_back({label, TensorOf(object)});
  } else if (PyFloat_Check(object)) {
    operands.push_back({label, PyFloat_AS_DOUBLE(object)});
  } else if (!is_nested && (KindOf(object) & (kind::kFloat | kind::kComplex)) != 0) {
    // The op itself reports a number that cannot be read.
    const Maybe<Scalar> number = FromPython<Scalar>(object);
    if (number.IsOk()) operands.push_back({label, number.value()});
  } else if (PyList_Check(object) || PyTuple_Check(object)) {
    for (Py_ssize_t i = 0; i < PySequence_Fast_GET_SIZE(object); ++i) {
      if (is_nested || !CollectOperands(PySequence_Fast_GET_ITEM(object, i),
                                        absl::StrCat(label, ", item ", i), operands, true))
        return false;
    }
  }
  return KindOf(object) != kind::kArray;
}

}  // namespace

Maybe<PyRef> RunDetectingNans(const char* op, absl::Span<PyObject* const> arguments,
                              absl::FunctionRef<Maybe<PyRef>()> call) {
  std::vector<LabeledOperand> inputs;
  bool is_known = !HasForeignValues(op);
  for (size_t i = 0; i < arguments.size(); ++i)
    is_known &= CollectOperands(arguments[i], absl::StrCat("argument ", i + 1), inputs);
  const auto is_tensor = [](const LabeledOperand& input) {
    return input.value.tensor() != nullptr;
  };
  if (!is_known || std::ranges::none_of(inputs, is_tensor)) return call();

  // The old values of a tensor that is written to are an input.
  TensorTuple results;
  if (WritesFirstArgument(op) && IsTensor(arguments[0]) &&
      !IsIntegerOrBool(inputs[0].value.dtype())) {
    const autograd::GradMode paused(false);
    results.push_back(*inputs[0].value.tensor());
    for (LabeledOperand& input : inputs) {
      if (is_tensor(input) && input.value.tensor()->SharesStorageWith(results[0]))
        input.value = JUST(functional::Clone(*input.value.tensor()));
    }
  }
  Maybe<PyRef> outcome = call();
  if (!outcome.IsOk()) return outcome;
  std::vector<LabeledOperand> outputs;
  if (results.empty()) CollectOperands(outcome.value().get(), "", outputs);
  for (const LabeledOperand& output : outputs) {
    const auto is_viewed = [&](const LabeledOperand& input) {
      return is_tensor(input) && input.value.tensor()->SharesStorageWith(*output.value.tensor());
    };
    if (is_tensor(output) && std::ranges::none_of(inputs, is_viewed))
      results.push_back(*output.value.tensor());
  }
  JUST_MSG(autograd::CheckMadeNoNan(op, inputs, results), "at " << CallingLine());
  return outcome;
}

}  // namespace oneflow::python
