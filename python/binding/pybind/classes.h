// Declares the functions that add each pybind11 class to the module oneflow._C.

#ifndef PYTHON_BINDING_PYBIND_CLASSES_H_
#define PYTHON_BINDING_PYBIND_CLASSES_H_

#include <pybind11/pybind11.h>

namespace oneflow::python {

void BindEvent(pybind11::module_& module);
void BindGenerator(pybind11::module_& module);
void BindGroup(pybind11::module_& module);
void BindNode(pybind11::module_& module);
void BindPlacement(pybind11::module_& module);
void BindSbp(pybind11::module_& module);
void BindStream(pybind11::module_& module);
void BindWork(pybind11::module_& module);

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_PYBIND_CLASSES_H_
