// Binds flow.Generator.

#include "oneflow/core/device/generator.h"

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "functional/convert.yaml.h"
#include "python/binding/call/arguments.h"
#include "python/binding/call/results.h"
#include "python/binding/pybind/class_support.h"
#include "python/binding/pybind/classes.h"
#include "python/binding/types/device_object.h"
#include "python/binding/types/tensor_object.h"

namespace oneflow::python {
namespace {

Maybe<PyRef> MakeGenerator(PyObject* device) {
  if (device == Py_None) return NewInstance(Generator());
  CHECK_NE_OR_RETURN(KindOf(device) & (kind::kDevice | kind::kString | kind::kInt), 0)
      << Error::TypeError() << "Generator(): argument 'device' must be a device, but got "
      << Describe(device);
  return NewInstance(Generator(JUST(FromPython<Device>(device))));
}

PyObject* NewGenerator(PyTypeObject* /*type*/, PyObject* arguments, PyObject* keywords) {
  static const char* names[] = {"device", nullptr};
  PyObject* device = Py_None;
  if (PyArg_ParseTupleAndKeywords(arguments, keywords, "|O:Generator", const_cast<char**>(names),
                                  &device) == 0)
    return nullptr;
  return ReturnToPython([device] { return MakeGenerator(device); });
}

Maybe<PyRef> SeedGenerator(PyObject* self, PyObject* seed) {
  CHECK_NE_OR_RETURN(
      KindOf(seed) & (kind::kInt | kind::kIndex | kind::kIntTensor | kind::kIntArray), 0)
      << Error::TypeError() << "manual_seed(): argument 'seed' must be an int, but got "
      << Describe(seed);
  ValueOf<Generator>(self).Seed(
      JUST_MSG(FromPython<uint64_t>(seed), "manual_seed(): argument 'seed'"));
  return PyRef::Borrow(self);
}

Maybe<PyRef> SeedGeneratorUnpredictably(PyObject* self, PyObject* /*none*/) {
  const uint64_t seed = Generator::UnpredictableSeed();
  PyRef result = JUST(Own(PyLong_FromUnsignedLongLong(seed)));
  ValueOf<Generator>(self).Seed(seed);
  return result;
}

Maybe<PyRef> InitialSeedOf(PyObject* self, PyObject* /*none*/) {
  return Own(PyLong_FromUnsignedLongLong(ValueOf<Generator>(self).position().seed));
}

Maybe<PyRef> GetGeneratorState(PyObject* self, PyObject* /*none*/) {
  const std::string bytes = ValueOf<Generator>(self).SaveState();
  const Tensor state = JUST(Tensor::Empty({std::ssize(bytes)}, DType::kUInt8, Device::Cpu()));
  std::memcpy(state.data(), bytes.data(), bytes.size());
  return ToPython(state);
}

Maybe<PyRef> SetGeneratorState(PyObject* self, PyObject* state) {
  CHECK_OR_RETURN(IsTensor(state) && !TensorOf(state).is_global() &&
                  TensorOf(state).dtype() == DType::kUInt8 && TensorOf(state).ndim() == 1)
      << Error::TypeError() << "a generator's state is a local 1-D tensor of uint8, but got "
      << Describe(state);
  const Tensor bytes =
      JUST(functional::Contiguous(JUST(functional::ToCpu(Tensor(TensorOf(state))))));
  JUST(
      ValueOf<Generator>(self).LoadState({bytes.data<char>(), static_cast<size_t>(bytes.numel())}));
  return PyRef::Borrow(self);
}

Maybe<PyRef> CloneGenerator(PyObject* self, PyObject* /*none*/) {
  return NewInstance(ValueOf<Generator>(self).Clone());
}

Maybe<PyRef> ReduceGenerator(PyObject* self, PyObject* /*none*/) {
  const Generator& generator = ValueOf<Generator>(self);
  const std::string bytes = generator.SaveState();
  const PyRef state = JUST(Own(PyBytes_FromStringAndSize(bytes.data(), std::ssize(bytes))));
  return Own(Py_BuildValue("O(s)O", bound_type<Generator>,
                           oneflow::detail::ToText(generator.device()).c_str(), state.get()));
}

Maybe<PyRef> UnpickleGenerator(PyObject* self, PyObject* state) {
  const Maybe<void> loaded = ValueOf<Generator>(self).LoadState(
      PyBytes_Check(state) ? std::string_view(PyBytes_AS_STRING(state), PyBytes_GET_SIZE(state))
                           : std::string_view());
  if (loaded.IsOk()) return PyRef::Borrow(Py_None);
  const PyRef pickle = JUST(ImportAtFirstUse("pickle"));
  const PyRef error_class = JUST(Own(PyObject_GetAttrString(pickle.get(), "UnpicklingError")));
  PyErr_SetString(error_class.get(), loaded.error().message().c_str());
  return TakePythonError();
}

template <Maybe<PyRef> (*kMethod)(PyObject*, PyObject*)>
PyObject* GeneratorMethod(PyObject* self, PyObject* argument) {
  return ReturnToPython([=] { return kMethod(self, argument); });
}

// Some of the methods return `self`, so they take it as an object, whose type CPython checks.
void SetGeneratorSlots(PyTypeObject& type) {
  static PyMethodDef methods[] = {
      {"manual_seed", GeneratorMethod<SeedGenerator>, METH_O,
       "manual_seed($self, seed, /)\n--\n\nStarts again from `seed`, an int from -2**63 to "
       "2**64 - 1, and returns the generator."},
      {"seed", GeneratorMethod<SeedGeneratorUnpredictably>, METH_NOARGS,
       "seed($self, /)\n--\n\nStarts again from an unpredictable seed, and returns that seed."},
      {"initial_seed", GeneratorMethod<InitialSeedOf>, METH_NOARGS,
       "initial_seed($self, /)\n--\n\nReturns the seed, as an int from 0 to 2**64 - 1."},
      {"get_state", GeneratorMethod<GetGeneratorState>, METH_NOARGS,
       "get_state($self, /)\n--\n\nReturns the state, as a tensor of uint8 on the CPU."},
      {"set_state", GeneratorMethod<SetGeneratorState>, METH_O,
       "set_state($self, new_state, /)\n--\n\nRestores a state from `get_state`, and returns the "
       "generator. A damaged state raises RuntimeError."},
      {"clone_state", GeneratorMethod<CloneGenerator>, METH_NOARGS,
       "clone_state($self, /)\n--\n\nReturns an independent generator with the same state."},
      {"__reduce__", GeneratorMethod<ReduceGenerator>, METH_NOARGS, nullptr},
      {"__setstate__", GeneratorMethod<UnpickleGenerator>, METH_O, nullptr},
      {},
  };
  type.tp_new = NewGenerator;
  type.tp_methods = methods;
}

Maybe<PyRef> GeneratorDevice(const Generator& generator) { return WrapDevice(generator.device()); }

Maybe<PyRef> GeneratorRepr(const Generator& generator) {
  return ToPython(absl::StrCat("<oneflow.Generator on ",
                               oneflow::detail::ToText(generator.device()), " with seed ",
                               generator.position().seed, ">"));
}

void DefineGeneratorMembers(py::class_<Generator>& type) {
  type.def_property_readonly("device", Raising(GeneratorDevice), "The device it was made for.")
      .def("__repr__", Raising(GeneratorRepr))
      .def("__hash__", [](const Generator& self) {
        return static_cast<Py_hash_t>(reinterpret_cast<uintptr_t>(self.identity()) >> 4);
      });
}

}  // namespace

void BindGenerator(py::module_& module) {
  BindValueClass<Generator>(
      module, "oneflow.Generator",
      "Generator(device='cpu')\n--\n\nA source of random numbers, for the argument `generator` of "
      "the random ops.\n\nIt serves tensors on any device. Every new generator starts from the "
      "same seed.",
      DefineGeneratorMembers, SetGeneratorSlots);
  module.add_object("default_generator", ValueOrRaise(NewInstance(Generator::Default())).get());
}

template <>
Maybe<Generator> FromPython<Generator>(PyObject* object) {
  return ValueOf<Generator>(object);
}

}  // namespace oneflow::python
