"""The errors for names that PyTorch has and we lack."""

import importlib
import importlib.util
from pathlib import Path

import oneflow as flow
import pytest
from oneflow._missing_names import NAMES


def page_of(error):
    return Path(str(error).rpartition(" see ")[2])


def owner_of(namespace):
    if namespace == "oneflow.Tensor":
        return flow.ones(1)
    try:
        return importlib.import_module(namespace)
    except ModuleNotFoundError as error:
        assert page_of(error).name == "missing.md"
        return None


@pytest.mark.parametrize("namespace", NAMES)
def test_each_error_points_to_a_page_that_lists_the_name(namespace):
    owner, page = owner_of(namespace), Path(flow.__file__).with_name("missing.md")
    text, known = page.read_text(), dir(owner)
    for name in NAMES[namespace].split() if owner is not None else []:
        with pytest.raises(AttributeError, match="PyTorch has it") as caught:
            getattr(owner, name)
        assert page_of(caught.value) == page
        assert f"`{name}`" in text and name not in known


def test_a_misspelling_is_not_said_to_be_pytorchs():
    for attempt in (lambda: flow.sun, lambda: flow.ones(1).sun, lambda: __import__("oneflow.sun")):
        with pytest.raises((AttributeError, ModuleNotFoundError)) as caught:
            attempt()
        assert "PyTorch has it" not in str(caught.value)


@pytest.mark.parametrize(
    "statement, error, name",
    [
        ("import oneflow.jit", ModuleNotFoundError, "oneflow.jit"),
        ("import oneflow.ao.quantization as q", ModuleNotFoundError, "oneflow.ao"),
        ("import oneflow.distributed.rpc", ModuleNotFoundError, "oneflow.distributed.rpc"),
        ("from oneflow.onnx import export", ModuleNotFoundError, "oneflow.onnx"),
        ("from oneflow import jit", ImportError, "oneflow"),
        ("from oneflow.cuda import CUDAGraph", ImportError, "oneflow.cuda"),
    ],
)
def test_an_import_gives_the_same_advice(statement, error, name):
    with pytest.raises(error, match="PyTorch has it") as caught:
        exec(statement, {})  # noqa: S102
    assert (caught.value.name, page_of(caught.value).name) == (name, "missing.md")


def test_asking_for_a_missing_module_raises_nothing():
    assert importlib.util.find_spec("oneflow.jit") is None
    assert not hasattr(flow, "jit")
