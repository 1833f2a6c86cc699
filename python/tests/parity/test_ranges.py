"""Every float op and its gradients, against a reference of higher precision, on hostile values.

The reference is PyTorch in float64, and for float64 itself NumPy in extended precision.
"""

import re
import warnings

import numpy as np
import oneflow as flow
import pytest
import torch

import extended
import twins
from samples import ROOT, map_arrays, samples
from support import FLOATS, numpy_dtype

pytestmark = pytest.mark.filterwarnings("ignore")

# The allowed error, in units of the dtype's epsilon. An op on 16 bits must round only once.
ALLOWED = {"float16": 0.51, "bfloat16": 0.51, "float32": 4, "float64": 4}

# docs/reference/semantics.md gives the reason for each of these.
# The gradient is computed from the rounded result, so it may be off by what that rounding changes.
FROM_RESULT = {"exp", "sqrt", "rsqrt", "reciprocal", "tanh", "sigmoid", "softmax", "log_softmax"}
# They sum in float32 or in float64, so a partial sum may overflow or cancel.
PRODUCTS = {"matmul", "mm", "bmm", "dot", "linear", "inner", "mv", "vdot", "einsum"}
PRODUCTS |= {"addmm", "addmv", "baddbmm", "addbmm"}
PRODUCTS |= {"conv1d", "conv2d", "conv_transpose1d", "conv_transpose2d"}
# Their terms cancel near a zero, so the error is relative to 1.
CROSSING_ZERO = {("gelu", "gradient"), ("logaddexp", "result"), ("logaddexp2", "result")}
# Their error depends on the matrix's condition number.
LAPACK_FAMILIES = "decompositions", "solvers", "determinants", "matrix_norms"
# By op: a pattern for the sample, the dtype, the scenario and the part that are not checked.
EXEMPT = {
    **dict.fromkeys(PRODUCTS, r"(bfloat16|float32|float64) large(?! mean)"),
    **dict.fromkeys(["sum", "mean"], "float64 largest result"),
    **dict.fromkeys(["var", "std"], "float64 (largest|(large|small)(?! mean).* result)"),
    "vector_norm": "float64 largest gradient",
    "layer_norm": "float64 (largest|large, large gradient) gradient",
    "cross_entropy": r"-3 (bfloat16|float32) large(, small gradient)? gradient",
    "kron": "large, large gradient gradient",
    **dict.fromkeys(["quantile", "nanquantile"], "-1 b?float16 .*gradient$"),
    "nan_to_num": "infinity result",
    **dict.fromkeys(["mse_loss", "dist"], "largest gradient"),
    "index_add": "largest result",
    # PyTorch is no reference for these.
    **dict.fromkeys(["scatter", "index_put", "as_strided_scatter"], "gradient$"),
    **dict.fromkeys(["digamma", "erfcx", "log_ndtr", "i0e", "i1e"], "large.* gradient$"),
    "sinc": " large|small.* gradient$",
    "polygamma": "negative infinity",
    **dict.fromkeys(["clamp", "kthvalue"], "large mean gradient"),
    "pow": "negative infinity gradient",
}


def name_of(sample):
    return sample.op.twin_of or sample.op.name


def is_swept(sample):
    kinds = []
    map_arrays(lambda array: kinds.append(array.kind), sample.arguments)
    op = sample.op
    has_floats = {"real", "positive", "large"} & {*kinds} and "complex" not in kinds
    return (
        has_floats
        and sample.signature.gives_tensors
        and sample.signature.grad != "manual"
        and not (op.creates or op.twin_of or op.name.startswith("_") or sample.signature.is_random)
        and op.location.file.stem not in ("random", "convert", *LAPACK_FAMILIES)
        and sample.signature.functor != "ViewAsDType"
    )


def scenarios(dtype):
    """What is done to the inputs, whose sizes are near 0.75, and the upstream gradient's size."""
    limits = flow.finfo(getattr(flow, dtype))
    high, low = limits.max**0.5 * 4, limits.tiny**0.5 / 4

    def with_infinity(sign):
        def change(array, position):
            is_chosen = np.arange(array.size).reshape(array.shape) == 1
            return np.where(is_chosen & (position == 0), sign * np.inf, array)

        return change

    def scaled(factor):
        return lambda array, _: array * factor

    return {
        "ordinary": (scaled(4), 1),
        "largest": (scaled(limits.max), 1),
        "large": (scaled(high), 1),
        "large, large gradient": (scaled(high), high),
        "large, small gradient": (scaled(high), low),
        "small": (scaled(low), 1),
        "small, large gradient": (scaled(low), high),
        "small, small gradient": (scaled(low), low),
        "smallest": (scaled(limits.tiny * 2), 1),
        "smallest, small gradient": (scaled(limits.tiny * 2), low),
        "large mean": (lambda array, _: (1 / limits.eps + array * 16) / 4, 1),
        "infinity": (with_infinity(1), 1),
        "negative infinity": (with_infinity(-1), 1),
    }


def rounded(array, dtype):
    return np.asarray(array).astype(numpy_dtype(dtype)).astype(np.float64)


def run(library, sample, arrays, dtype, upstream, device="cpu"):
    """The floating-point results, and the gradients."""

    def tensor(array):
        values = library.tensor(array, device=device)
        return values.to(getattr(library, dtype)) if array.dtype.kind == "f" else values

    tensors = [*map(tensor, arrays)]
    leaves = [x.requires_grad_() for x in tensors if x.is_floating_point()]
    results = [y for y in twins.bind(library, sample, tensors)() if y.is_floating_point()]
    outputs = [y for y in results if y.requires_grad]
    starts = [tensor(upstream(y.shape)).to(y.dtype) for y in outputs]
    found = library.autograd.grad(outputs, leaves, starts, allow_unused=True) if outputs else []
    gradients = [
        library.zeros_like(x) if g is None else g for x, g in zip(leaves, found, strict=False)
    ]
    return [[y.double().numpy(force=True) for y in each] for each in (results, gradients)]


def reference(sample, arrays, dtype, upstream):
    # Complex arithmetic, which gives the extended derivatives, loses infinities.
    if dtype != "float64" or not all(np.isfinite(array).all() for array in arrays):
        return run(torch, sample, arrays, "float64", upstream)

    def function(values):
        remaining = iter(values)
        arguments = map_arrays(lambda _: next(remaining), sample.arguments)
        return extended.FUNCTIONS[sample.signature.functor](**arguments)

    return extended.value_and_gradients(function, arrays, upstream)


def misses(actual, exact, dtype, slack):
    """Where an element is further from the exact value than rounding and `slack` allow."""
    limits = flow.finfo(getattr(flow, dtype))
    exact = np.asarray(exact, np.longdouble)
    # The vector exponentials flush subnormal results.
    floor = limits.tiny * (limits.eps if dtype == "float16" else 4)
    allowed = ALLOWED[dtype] * limits.eps * abs(exact) + floor + slack
    overflows = (
        np.isinf(actual) & (actual * np.sign(exact) > 0) & (abs(exact) + allowed >= limits.max)
    )
    is_near = np.isfinite(exact) & (abs(actual - exact) <= allowed)
    return ~(is_near | overflows | (actual == exact) | np.isnan(exact))


def largest(arrays):
    return max((abs(a[np.isfinite(a)]).max(initial=0) for a in map(np.asarray, arrays)), default=0)


def faults_of(sample, dtype, device):
    name, limits = name_of(sample), flow.finfo(getattr(flow, dtype))
    inner_eps = min(limits.eps, 2.0**-23)
    is_elementwise = "Along" not in (rule := getattr(sample.signature.rule, "cpp", "Along"))
    is_elementwise &= any(word in rule for word in ("Elementwise", "Additive", "Dividing"))
    for scenario, (change, size) in scenarios(dtype).items():
        arrays = [
            rounded(change(array, position), dtype) if array.dtype.kind == "f" else array
            for position, array in enumerate(sample.arrays())
        ]

        def upstream(shape, size=size):
            return rounded(np.random.default_rng(0).uniform(0.5, 1, shape) * size, dtype)

        if "infinity" in scenario and not has_reference(sample, "float32"):
            continue
        try:
            exact = reference(sample, arrays, dtype, upstream)
        except RuntimeError:  # Such as for a quantile above 1.
            with pytest.raises(RuntimeError):
                run(flow, sample, arrays, dtype, upstream, device)
            continue
        actual = run(flow, sample, arrays, dtype, upstream, device)
        for part, ours, theirs in zip(("result", "gradient"), actual, exact, strict=True):
            if name in EXEMPT and re.search(EXEMPT[name], f"{sample} {dtype} {scenario} {part}"):
                continue
            for number, (got, wanted) in enumerate(zip(ours, theirs, strict=False)):
                # An element of a sum is held to the size of the others, since its terms may cancel.
                is_sum = not is_elementwise or np.shape(wanted) != np.shape(exact[0][0])
                slack = 8 * inner_eps * largest([wanted]) if is_sum else 0
                if part == "gradient" and name in FROM_RESULT:
                    sizes = abs(np.asarray(exact[0][0]))
                    is_bounded = name in ("tanh", "sigmoid", "softmax", "log_softmax")
                    slack += 2 * limits.eps * (size * 5 if is_bounded else abs(wanted))
                    is_lost = (sizes > limits.max) | ((sizes < limits.tiny) & (not is_bounded))
                    slack = np.where(is_lost, np.inf, slack)
                    got = np.where(is_lost, wanted, got)
                if device == "cuda" and part == "result" and name in ("sum", "mean"):
                    # A lone result has no others. The GPU adds a few terms at a time in float32.
                    slack += inner_eps * largest(arrays) * (np.size(wanted) == 1)
                if (name, part) in CROSSING_ZERO:
                    slack += inner_eps * (size if part == "gradient" else 1)
                if is_sum:  # If the sum overflows, its terms may have done so with both signs.
                    got = np.where(np.isnan(got) & (abs(wanted) > limits.max), wanted, got)
                wrong = misses(got, wanted, dtype, slack)
                if wrong.any():
                    pair = f"{got[wrong][0]}, not {np.asarray(wanted)[wrong][0]}"
                    yield f"{scenario}: {part} {number} is {pair}"


def has_reference(sample, dtype):
    if dtype == "float64":
        is_plain = "rounding_mode" not in sample.arguments
        return extended.IS_WIDER and sample.signature.functor in extended.FUNCTIONS and is_plain
    if sample.op.location.file.stem == "complex" and dtype != "float32":
        return False
    try:
        with warnings.catch_warnings(action="ignore"):
            run(torch, sample, sample.arrays(), "float64", np.ones)
    except (AttributeError, TypeError, RuntimeError, ValueError):
        return False
    return True


SAMPLES = [*filter(is_swept, samples())]


@pytest.mark.parametrize(
    ("sample", "dtype"),
    [(sample, dtype) for sample in SAMPLES for dtype in FLOATS if has_reference(sample, dtype)],
    ids=str,
)
def test_an_op_rounds_once_and_overflows_only_if_its_result_does(sample, dtype, device):
    with np.errstate(all="ignore"):
        assert not (faults := [*faults_of(sample, dtype, device)]), "; ".join(faults)


def test_the_docs_name_every_op_that_is_exempt_or_has_no_reference():
    text = (
        (ROOT / "docs/reference/semantics.md").read_text().partition("## Accuracy at the ends")[2]
    )
    swept = {name_of(sample) for sample in SAMPLES if has_reference(sample, "float32")}
    names = (
        FROM_RESULT
        | PRODUCTS
        | {*EXEMPT}
        | {*dict(CROSSING_ZERO)}
        | {*map(name_of, SAMPLES)} - swept
    )
    assert not {name for name in names if f"`{name}`" not in text}
