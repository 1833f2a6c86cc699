"""How Python values become arguments, and how overloads are chosen."""

import inspect
import sys

import numpy as np
import oneflow as flow
import pytest


class Index:
    def __init__(self, action):
        self.action = action

    def __index__(self):
        return self.action()


@pytest.fixture
def x(device):
    return flow.arange(6, device=device).reshape(2, 3)


@pytest.mark.parametrize(
    "dim",
    [
        1,
        -1,
        [1],
        (1,),
        range(1, 2),
        np.int8(1),
        np.uint64(1),
        np.array(1),
        np.array([1]),
        [np.int32(1)],
        flow.tensor(1),
        flow.tensor([1], dtype=flow.int8),
        [flow.tensor(-1)],
        flow.Size([1]),
        Index(lambda: 1),
    ],
)
def test_what_counts_as_a_dimension(x, dim):
    assert x.sum(dim).tolist() == flow.sum(input=x, dim=dim).tolist() == [3, 12]


@pytest.mark.parametrize(
    "dim",
    [
        1.0,
        True,
        np.True_,
        np.float32(1),
        "1",
        b"\x01",
        [[1]],
        [0, 1.5],
        [True],
        [None],
        {1},
        (d for d in [1]),
        flow.tensor([[1]]),
        flow.tensor(1.0),
        flow.tensor(True),
        flow.tensor([1.0]),
        [flow.tensor([1])],
        np.array([[1]]),
        np.array(1.0),
        np.array([True]),
        np.timedelta64(1, "s"),
        Index(lambda: 1.5),
    ],
)
def test_what_does_not(x, dim):
    with pytest.raises(TypeError, match="argument 'dim'"):
        x.sum(dim)


@pytest.mark.parametrize(
    "dim",
    [2**32 + 1, 2**70, [-(2**70)], 10**5000, np.uint64(2**63), flow.tensor(2**32)],
    ids=range(6),
)
def test_a_large_dimension_is_not_truncated(x, dim):
    with pytest.raises(IndexError, match="argument 'dim'.* out of range"):
        x.sum(dim)


def test_a_huge_range_is_refused_without_being_copied(x):
    with pytest.raises(ValueError, match="argument 'dim'.*too long"):
        x.sum(range(2**60))


def test_a_failing_index_is_the_cause(x):
    with pytest.raises(TypeError, match="argument 'dim'") as caught:
        x.sum(Index(lambda: 1 // 0))
    assert isinstance(caught.value.__cause__, ZeroDivisionError)


def test_an_exit_passes_through_a_conversion(x):
    with pytest.raises(SystemExit):
        x.sum(Index(sys.exit))


def test_a_list_that_changes_while_it_is_read(x):
    dims = [Index(lambda: dims.clear() or 0), 1]
    assert x.sum(dims).item() == 15


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda x: flow.sum(), "argument 'input' is missing"),
        (lambda x: flow.sum([1, 2]), r"argument 'input' must be a Tensor, but got \[1, 2\]"),
        (lambda x: x.sum(0, 1), "argument 'keepdim' must be a bool, but got 1"),
        (lambda x: x.sum(0, False, flow.int8), "at most 2 positional arguments, but got 3"),
        (lambda x: x.sum(0, axis=0), "argument 'dim' was given twice"),
        (lambda x: x.sum(dims=0), "unexpected keyword argument 'dims'"),
        (lambda x: x.sum(**{"": 0}), "unexpected keyword argument ''"),
        (lambda x: x.sum(dtype=np.float32), "argument 'dtype' must be a dtype.*numpy.float32"),
        (lambda x: flow.sum(Index(None)), "but got <test_arguments.Index>"),
        (lambda x: flow.linalg.vector_norm(x, "fro"), r"^vector_norm\(\): argument 'ord'"),
        (lambda x: x.max(1.5), "argument 'dim' must be an int or a sequence"),
        (lambda x: x.max(0, keepdim=None), "argument 'keepdim' must be a bool"),
        (lambda x: x.max(other=1), "argument 'other' must be a Tensor"),
        (lambda x: x.reshape(2, 3.0), "argument 'shape'"),
        (lambda x: x.reshape([2], 3), "argument 'shape'"),
    ],
)
def test_a_mismatch_names_the_argument_at_fault(x, call, message):
    with pytest.raises(TypeError, match=message):
        call(x)


def test_a_mismatch_lists_the_signatures(x):
    with pytest.raises(TypeError) as caught:
        x.max("a")
    assert str(caught.value).splitlines()[1:] == [
        "  max(input)",
        "  max(input, dim, keepdim=False)",
        "  max(input, other)",
    ]


def test_an_exact_match_beats_a_conversion(x):
    assert x.max(flow.tensor(1)).tolist() == [[1, 1, 2], [3, 4, 5]]
    assert x.max(flow.tensor(1), False).values.tolist() == [2, 5]
    assert x.max(dim=flow.tensor(1)).values.tolist() == [2, 5]


def test_an_array_is_no_list_where_a_tensor_may_stand(x):
    with pytest.raises(TypeError):
        x.max(np.array([1]))


def test_functions_and_methods_describe_themselves(x):
    assert str(inspect.signature(flow.sum)) == "(input, dim=None, keepdim=False, *, dtype=None)"
    assert str(inspect.signature(x.amax)) == "(dim=None, keepdim=False)"
    assert flow.max.__doc__.startswith("max(input)\nmax(input, dim, keepdim=False)\n")


def test_calls_leak_no_references(x):
    dims = [0, Index(lambda: 1)]
    before = [sys.getrefcount(value) for value in (x, dims, dims[1])]
    for _ in range(10):
        x.max(dims)
        with pytest.raises(IndexError):
            flow.ones(2).sum(dims)
    assert [sys.getrefcount(value) for value in (x, dims, dims[1])] == before
