"""PyTorch's own samples of each op (its OpInfo database): values, dtypes, gradients and errors.

CI runs a seeded slice. With ONEFLOW_TEST_ALL_OPINFO=1 it runs every sample, and
`python test_opinfo.py` prints how many of them pass. `--all` lists the documented failures too.
"""

import collections
import operator
import os
import random
import re
import sys
import types
import warnings

import numpy as np
import oneflow as flow
import pytest
import torch
from torch.testing._internal.common_methods_invocations import op_db

from opinfo_differences import DIFFERENCES

pytestmark = pytest.mark.filterwarnings("ignore")

DTYPES = ["float64", "float32", "bfloat16", "complex128", "int64", "uint8", "bool"]
TOLERANCES = {"float16": 4e-3, "bfloat16": 3e-2, "float32": 2e-5, "complex64": 2e-5}
HAS_ARBITRARY_VALUES = (
    "empty|^rand|^(bernoulli|cauchy|exponential|geometric|(log_)?normal|multinomial|uniform)$"
)
# These entries stand for methods that work in place.
METHODS = {
    "cauchy": "cauchy_",
    "exponential": "exponential_",
    "geometric": "geometric_",
    "log_normal": "log_normal_",
    "normal.in_place": "normal_",
    "uniform": "uniform_",
}
# A singular vector or an eigenvector may have any sign. The samples say how to take that out.
HAS_ARBITRARY_SIGNS = {"svd", "linalg.svd", "linalg.eig", "linalg.eigh"}
# These give values and their indices, where PyTorch may pick any of equal elements.
HAS_ARBITRARY_TIES = {"kthvalue", "mode", "sort", "topk"}
SAMPLES_IN_A_SLICE = 6


def ours_for(info):
    if info.full_name in METHODS:
        return getattr(flow.Tensor, METHODS[info.full_name])
    for owner in (flow, flow.Tensor):
        try:
            found = operator.attrgetter(info.name.replace("_segment_", "segment_"))(owner)
        except AttributeError:
            continue
        if not isinstance(found, flow.dtype):
            return found if callable(found) else operator.attrgetter(info.name)
    return None


def translated(value, device, leaves):
    """Our counterpart of an argument. `leaves` collects the pairs that require a gradient."""
    if isinstance(value, torch.Tensor):
        plain = value.detach().resolve_conj().resolve_neg()
        storage = plain.new_empty(0).set_(plain.untyped_storage())
        layout = plain.shape, plain.stride(), plain.storage_offset()
        tensor = flow.from_dlpack(storage).to(device, copy=True).as_strided(*layout).detach()
        if value.requires_grad:
            leaves.append((tensor.requires_grad_(), value))
        return tensor
    if isinstance(value, torch.dtype | torch.memory_format):
        return getattr(flow, str(value).removeprefix("torch."))
    if isinstance(value, torch.device):
        return device
    if isinstance(value, dict):
        each = {k: translated(v, device, leaves) for k, v in value.items()}
        return each | ({"device": device} if each.get("device") == "cpu" else {})
    if isinstance(value, list | tuple):
        items = [translated(item, device, leaves) for item in value]
        return items if isinstance(value, list) else tuple(items)
    return value


def call_ours(info, sample, device, leaves):
    first, rest, keywords = translated((sample.input, sample.args, sample.kwargs), device, leaves)
    # OpInfo wraps these ops, so that the tensor under test comes first and is not changed.
    if info.name == "einsum":
        first, rest = rest[0], [first]
    if info.name == "zero_":
        first = first.clone()
    if (
        info.full_name in ("where", "nn.functional.embedding", "normal.number_mean")
        or "polygamma" in info.name
    ):
        first, rest = rest[0], [first, *rest[1:]]
    if info.full_name in ("linalg.lstsq.grad_oriented", "linalg.pinv.singular"):
        return types.FunctionType(info.op.__code__, {"torch": flow})(first, *rest, **keywords)
    return ours_for(info)(first, *rest, **keywords)


def as_list(result):
    return [*result] if isinstance(result, list | tuple) else [result]


def assert_same(ours, theirs, has_values=True):
    if not isinstance(theirs, torch.Tensor):
        return np.testing.assert_equal(ours, theirs)
    dtype = str(theirs.dtype).removeprefix("torch.")
    assert ours.dtype == getattr(flow, dtype), f"dtype {ours.dtype} for {dtype}"
    assert ours.shape == theirs.shape, f"shape {ours.shape} for {theirs.shape}"
    if has_values:
        actual, expected = torch.from_dlpack(ours.detach().cpu().contiguous()), theirs.detach()
        tolerance = TOLERANCES.get(dtype, 1e-9 if dtype in ("float64", "complex128") else 0)
        # A sum's terms may cancel, and the samples' elements are up to 9.
        torch.testing.assert_close(
            actual, expected, rtol=tolerance, atol=10 * tolerance, equal_nan=True
        )
    return None


def check_ties(info, sample, actual, expected):
    """Our indices must lead to PyTorch's values."""
    assert_same(actual[1], expected[1], has_values=False)
    x = sample.input
    position = 1 if info.name in ("kthvalue", "topk") else 0
    dim = (*sample.args[position:], sample.kwargs.get("dim", -1))[0]
    indices = torch.from_dlpack(actual[1].cpu().contiguous())
    found = x.gather(dim, indices if indices.ndim == x.ndim else indices.unsqueeze(dim))
    assert torch.equal(found.reshape(indices.shape), expected[0]), "an index is wrong"


def check_sample(info, sample, device):
    leaves = []
    # Ours comes first, since PyTorch's call may change the sample's running statistics.
    actual = as_list(call_ours(info, sample, device, leaves))
    expected = as_list(info(sample.input, *sample.args, **sample.kwargs))
    if info.name in HAS_ARBITRARY_SIGNS:
        for ours, theirs in zip(actual, expected, strict=True):
            assert_same(ours, theirs, has_values=False)
        without_signs = sample.output_process_fn_grad
        actual, expected = (as_list(without_signs(tuple(each))) for each in (actual, expected))
    if info.name in HAS_ARBITRARY_TIES:
        check_ties(info, sample, actual, expected)
        actual, expected = actual[:1], expected[:1]
    drops = "dropout" in info.name or sample.kwargs.get("dropout_p", 0) > 0
    for ours, theirs in zip(actual, expected, strict=True):
        assert_same(ours, theirs, not (drops or re.search(HAS_ARBITRARY_VALUES, info.name)))
    pairs = [
        (ours, theirs)
        for ours, theirs in zip(actual, expected, strict=True)
        if getattr(theirs, "requires_grad", False) and (theirs.numel() > 0 or len(expected) == 1)
    ]
    if drops or not pairs or not leaves or not info.supports_autograd:
        return
    starts = [torch.rand_like(theirs) for _, theirs in pairs]
    (our_outputs, outputs), (our_inputs, inputs) = (
        zip(*each, strict=True) for each in (pairs, leaves)
    )
    wanted = torch.autograd.grad(outputs, inputs, starts, allow_unused=True)
    found = flow.autograd.grad(
        our_outputs, our_inputs, translated(starts, device, []), allow_unused=True
    )
    for ours, theirs, (leaf, _) in zip(found, wanted, leaves, strict=True):
        if theirs is not None:
            try:
                assert_same(flow.zeros_like(leaf) if ours is None else ours, theirs)
            except AssertionError as error:
                raise AssertionError(f"gradient: {error}") from None


def check_error(info, case, device):
    """The class may differ from PyTorch's, which varies from op to op."""
    try:
        call_ours(info, case.sample_input, device, [])
    except (BufferError, IndexError, RuntimeError, TypeError, ValueError):
        return
    raise AssertionError(f"no error, where PyTorch says {case.error_regex!r}")


def cases_of(info):
    """Each is a label, a check, and the sample to give it."""
    torch.manual_seed(0)
    for name in DTYPES:
        dtype = getattr(torch, name)
        if info.supports_dtype(dtype, "cpu"):
            has_gradient = name in ("float64", "complex128") and info.supports_autograd
            for sample in info.sample_inputs("cpu", dtype, requires_grad=has_gradient):
                yield name, check_sample, sample
    if info.error_inputs_func is not None:
        for case in info.error_inputs("cpu"):
            yield "error", check_error, case


def failures_of(info, cases, device):
    for label, check, sample in cases:
        try:
            check(info, sample, device)
        except (AssertionError, IndexError, RuntimeError, TypeError, ValueError) as error:
            shown = getattr(sample, "sample_input", sample).summary()
            yield " ".join(f"{info.full_name} {label}: {error} in {shown}".split())


def is_documented(failure):
    return any(re.search(pattern, failure) for pattern in DIFFERENCES)


INFOS = [info for info in op_db if ours_for(info) is not None]


@pytest.mark.parametrize("info", INFOS, ids=lambda info: info.full_name)
def test_an_op_passes_pytorchs_samples(info, device):
    cases = [*cases_of(info)]
    if not os.environ.get("ONEFLOW_TEST_ALL_OPINFO"):
        cases = random.Random(info.full_name).sample(cases, min(len(cases), SAMPLES_IN_A_SLICE))
    assert not [each for each in failures_of(info, cases, device) if not is_documented(each)]


def main():
    warnings.simplefilter("ignore")
    counts = collections.Counter()
    for info in INFOS:
        cases = [*cases_of(info)]
        counts["samples"] += len(cases)
        for failure in failures_of(info, cases, "cpu"):
            counts["documented" if is_documented(failure) else "unexplained"] += 1
            if not is_documented(failure) or "--all" in sys.argv:
                print(failure)
    share = 1 - (counts["documented"] + counts["unexplained"]) / counts["samples"]
    print(f"{len(INFOS)} of {len(op_db)} entries, {dict(counts)}; {share:.2%} pass.")


if __name__ == "__main__":
    main()
