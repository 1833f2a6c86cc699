"""The package as a whole."""

import ast
from pathlib import Path

import oneflow as flow

from support import run_python


def test_importing_loads_no_numpy_no_driver_and_no_thread():
    assert (
        run_python("""
import os, sys, oneflow
has_driver = "libcuda" in open("/proc/self/maps").read()
print("numpy" in sys.modules, has_driver, len(os.listdir("/proc/self/task")))
""")
        == "False False 1"
    )


def test_the_stub_declares_every_function_and_method():
    stub = ast.parse(Path(flow.__file__).with_name("_C.pyi").read_text())
    tensor = next(node for node in stub.body if getattr(node, "name", "") == "Tensor")
    for body, subject in ((stub.body, flow._C), (tensor.body, flow.Tensor)):
        declared = {node.name for node in body if isinstance(node, ast.FunctionDef | ast.ClassDef)}
        declared |= {node.target.id for node in body if isinstance(node, ast.AnnAssign)}
        assert {name for name in vars(subject) if not name.startswith("_")} <= declared
