"""Datasets, samplers, and DataLoader with its workers."""

import collections
import multiprocessing
import os
import signal
import threading
import time

import numpy as np
import oneflow as flow
import pytest
from oneflow.utils import data

# From Python 3.12 on, fork warns in a process that has threads.
pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
Pair = collections.namedtuple("Pair", "number name")


class Samples:
    def __init__(self, make, count=10):
        self.make, self.count = make, count

    def __getitem__(self, index):
        return self.make(index)

    def __len__(self):
        return self.count


class Shards(data.IterableDataset):
    def __iter__(self):
        info = data.get_worker_info()
        return iter(range(7) if info is None else range(info.id * 5, 5 + info.id * 2))


@pytest.fixture(autouse=True)
def no_worker_is_left():
    yield
    assert not multiprocessing.active_children()


def test_samples_are_collated_in_their_own_form():
    dataset = Samples(
        lambda i: {"x": np.full(2, i, "f4"), "pair": Pair(i / 2, str(i)), "on": True}, 3
    )
    first, last = data.DataLoader(dataset, 2)
    assert first["x"].tolist() == [[0, 0], [1, 1]] and first["x"].dtype == flow.float32
    assert (last["pair"].number.dtype, last["pair"].name, last["on"].dtype) == (
        flow.float64,
        ["2"],
        flow.bool,
    )
    with pytest.raises(RuntimeError, match=r"batch\[1\]\['x'\] has shape \[1\]"):
        data.default_collate([{"x": flow.ones(2)}, {"x": flow.ones(1)}])


@pytest.mark.parametrize(
    "options", [{"num_workers": 2}, {"num_workers": 1, "multiprocessing_context": "spawn"}]
)
def test_workers_change_neither_the_batches_nor_later_draws(options):
    def epochs(**options):
        flow.manual_seed(0)
        loader = data.DataLoader(data.TensorDataset(flow.arange(11)), 3, shuffle=True, **options)
        return [(x.tolist(), flow.rand(()).item()) for _ in range(2) for (x,) in loader]

    alone = epochs()
    assert sorted(number for batch, _ in alone[:4] for number in batch) == [*range(11)]
    assert alone[0][0] != alone[4][0] and epochs(**options) == alone


def test_each_worker_streams_its_own_share():
    loader = data.DataLoader(Shards(), 2, num_workers=2)
    assert [batch.tolist() for batch in loader] == [[0, 1], [5, 6], [2, 3], [4]]
    assert len([*data.DataLoader(Shards(), 2, drop_last=True)]) == 3


def test_persistent_workers_stay_and_draw_anew():
    dataset = Samples(lambda _: (os.getpid(), np.random.rand(), flow.rand(())), 2)
    loader = data.DataLoader(dataset, None, num_workers=2, persistent_workers=True)
    pids, numpys, ours = zip(*loader, *loader, strict=True)
    assert (len(set(pids)), len(set(numpys)), len({each.item() for each in ours})) == (2, 4, 4)


def test_a_workers_exception_arrives_in_its_turn():
    batches = iter(data.DataLoader(Samples(lambda i: flow.ones(2).sum(i // 3)), num_workers=2))
    assert [next(batches).item() for _ in range(3)] == [2] * 3
    with pytest.raises(IndexError, match="Dimension out of range") as caught:
        next(batches)
    assert "in sample 3 of the dataset" in caught.value.__notes__
    assert "worker 1" in caught.value.__notes__[-1] and "test_data.py" in caught.value.__notes__[-1]
    del caught


@pytest.mark.parametrize("workers", [0, 2])
def test_the_epoch_goes_on_after_a_bad_sample(workers):
    batches = iter(data.DataLoader(Samples(lambda i: 6 // i, 4), None, num_workers=workers))
    with pytest.raises(ZeroDivisionError):
        next(batches)
    assert (len(batches), [*batches]) == (4, [6, 3, 2])


def die_while_sending(index):
    threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGKILL)).start() if index == 1 else None
    return flow.zeros(2**22 * index)


@pytest.mark.parametrize(
    "make, message",
    [
        (lambda i: i and os._exit(3), "exited with status 3"),
        (die_while_sending, "killed by signal 9"),
        (lambda i: i and time.sleep(600), "timed out after 2 seconds"),
    ],
)
def test_a_worker_that_dies_or_hangs_is_an_error(make, message):
    batches = iter(
        data.DataLoader(
            Samples(make, 2), None, num_workers=2, timeout=2 if "timed" in message else 0
        )
    )
    next(batches)
    while "killed" in message and len(multiprocessing.active_children()) == 2:
        time.sleep(0.01)
    with pytest.raises(RuntimeError, match=f"worker 1.*{message}|{message}.*worker 1"):
        next(batches)


def test_a_batch_that_cannot_be_sent_is_an_error():
    with pytest.raises(TypeError, match="pickle"):
        next(iter(data.DataLoader(Samples(lambda _: threading.Lock()), None, num_workers=1)))


def test_leaving_an_epoch_stops_its_workers():
    for _ in data.DataLoader(Samples(lambda i: flow.zeros(2**20), 100), num_workers=2):
        assert len(multiprocessing.active_children()) == 2
        break


def test_datasets_split_and_join():
    parts = data.random_split(range(10), [0.55, 0.45], flow.Generator().manual_seed(0))
    joined = parts[0] + parts[1]
    assert [*map(len, parts)] == [6, 4] and sorted(joined[i] for i in range(-10, 0)) == [*range(10)]
    assert set(data.WeightedRandomSampler([0, 1, 0, 3], 50)) == {1, 3}
