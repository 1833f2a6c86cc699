"""What an error looks like from Python."""

import traceback

import oneflow as flow
import pytest


def test_the_message_stands_alone_and_a_note_describes_the_call():
    with pytest.raises(IndexError) as caught:
        flow.sum(flow.ones(2, 3, 4), dim=3)
    assert (
        str(caught.value)
        == "Dimension out of range (expected to be in range of [-3, 2], but got 3)"
    )
    assert caught.value.__notes__ == ["in sum(input=float32[2, 3, 4] on cpu, dim=3)"]


def test_cpp_frames_are_traceback_entries_with_their_source():
    with pytest.raises(IndexError) as caught:
        flow.ones(2).sum(7)
    frames = traceback.extract_tb(caught.value.__traceback__)
    assert [frame.name for frame in frames[1:]] == ["ReduceSum", "WrapDims", "WrapDim"]
    assert frames[1].filename.endswith("functional/ops/reduce.cpp")
    assert "JUST(WrapDims(dim, input.ndim()))" in frames[1].line
    assert frames[-1].line.startswith("CHECK_OR_RETURN(")


def test_a_failed_call_changes_nothing(device):
    x = flow.ones(3, dtype=flow.uint8, device=device)
    with pytest.raises(RuntimeError, match="300 cannot be converted to type uint8"):
        x.fill_(300)
    assert x.sum().item() == 3


def test_a_list_that_changes_as_it_is_read_is_still_named():
    class Grows:
        def __index__(self):
            sizes.append(1)
            return 1

    sizes = [2, Grows()]
    with pytest.raises(RuntimeError, match="see argument 'split_size_or_sections'"):
        flow.ones(9).split(sizes)


def test_out_of_memory_can_be_caught_and_gives_the_size(device):
    with pytest.raises(flow.OutOfMemoryError, match=f"{2**60} bytes") as caught:
        flow.empty(2**60, dtype=flow.int8, device=device)
    assert isinstance(caught.value, MemoryError) and isinstance(caught.value, RuntimeError)
    assert flow.ones(2, device=device).sum().item() == 2


@pytest.mark.parametrize(
    "call, ending",
    [
        (lambda x: x.transpose(0, 5), "but got 5) (see argument 'dim1')"),
        (lambda x: flow.add(x, x.T), "dimension 0 (see arguments 'input' and 'other')"),
        (lambda x: x.long().bitwise_and(0.5), "for float32 (see argument 'other')"),
        (lambda x: x[0].expand(2, 3).copy_(x), "clone() it first (see argument 'input')"),
        (lambda x: x.long().mean(1), "but got int64 (see argument 'input')"),
        (lambda x: x.long().mean(), "but got int64"),
    ],
)
def test_the_message_points_at_the_argument_unless_that_is_plain(call, ending):
    with pytest.raises((IndexError, RuntimeError)) as caught:
        call(flow.ones(2, 3))
    assert str(caught.value).endswith(ending)
