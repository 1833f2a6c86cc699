"""The package as a whole."""

import ast
import inspect
import os
import pydoc
import re
import subprocess
import sys
from pathlib import Path

import oneflow as flow
import pytest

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


def run_module(*arguments, **options):
    command = [sys.executable, "-m", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def test_the_doctor_says_what_is_usable():
    lines = run_module("oneflow", "--doctor").stdout.splitlines()
    findings = {name: text.strip() for name, _, text in (line.partition(":") for line in lines)}
    assert findings["oneflow-functional"].startswith(flow.__version__)
    assert findings["SIMD target"].startswith(flow._C._simd_targets()[0])
    assert findings["threads"].startswith(str(flow.get_num_threads()))
    assert re.match("usable" if flow.cuda.is_available() else "not usable: .+", findings["CUDA"])
    assert re.match("usable|found, but|not usable: .+", findings["NCCL"])


def test_the_version_is_that_of_the_build():
    assert Path(flow.__file__).with_name("_build_id").read_text().split()[0] == flow.__version__


@pytest.mark.parametrize("name", ["my-ops", "class", "json", "functional", "../up", "there"])
def test_new_op_refuses_a_name_that_cannot_work(name, tmp_path):
    (tmp_path / "there").mkdir()
    environment = {**os.environ, "PYTHONPATH": str(Path(flow.__file__).parents[1])}
    result = run_module("oneflow.new_op", name, cwd=tmp_path, env=environment)
    assert result.returncode == 2 and name in result.stderr
    assert [path.name for path in tmp_path.rglob("*")] == ["there"]


@pytest.mark.parametrize("owner", [flow, flow.nn, flow.nn.functional, flow.comm, flow.ones(1)])
def test_a_missing_name_points_to_the_differences(owner):
    with pytest.raises(AttributeError, match="no attribute 'to_sparse'") as caught:
        _ = owner.to_sparse
    assert "to_sparse" not in dir(owner)
    assert "torch.distributed" in Path(str(caught.value).rpartition(" see ")[2]).read_text()


def test_help_and_signatures_work():
    assert str(inspect.signature(flow.sum)) == "(input, dim=None, keepdim=False, *, dtype=None)"
    assert str(inspect.signature(flow.ones(1).softmax)) == "(dim, dtype=None)"
    assert "Returns the sum of the elements" in pydoc.render_doc(flow.Tensor) and pydoc.render_doc(
        flow
    )
    for owner in (flow._C, flow.Tensor, flow.comm, flow.nn.functional):
        for function in vars(owner).values():
            if getattr(function, "__text_signature__", None):
                assert inspect.signature(function) is not None
