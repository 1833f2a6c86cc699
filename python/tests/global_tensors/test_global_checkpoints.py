"""comm.save_checkpoint and comm.load_checkpoint."""

import json
import os
import shutil
import signal
import sys
from pathlib import Path

import numpy as np
import oneflow as flow
import pytest
from oneflow import comm
from oneflow.serialization import LoadError

from rank_support import DTYPES, WORLD, check, device, raises, rank, values

SAMPLE = Path(__file__).parents[1] / "data/sharded_checkpoint_v1"


def every_layout(folder, saves):
    layouts = [*map(flow.sbp.split, range(3)), flow.sbp.broadcast, flow.sbp.partial_sum, None]
    state, expected = {}, {}
    for number in range(36):
        shape = [(5, 1, 7), (0, 2, 3), (2, 4, 3), (3, 3, 3)][number % 7 % 4]
        expected[number] = values(number, shape, DTYPES[number % len(DTYPES)])
        data = expected[number] if saves else np.ones_like(expected[number])
        layout = layouts[number // 6 if saves else number % 6]
        ranks = [WORLD - 1] if number % 5 == 0 else range(WORLD)
        place = {"placement": flow.placement(device, [*ranks]), "sbp": layout}
        state[number] = flow.tensor(data, **(place if layout else {"device": device}))
    if saves:
        return comm.save_checkpoint(state, folder)
    before = dict(state)
    comm.load_checkpoint(state, folder)
    comm.load_checkpoint(rebuilt := {}, folder)
    for number, array in expected.items():
        assert state[number] is before[number]
        for loaded in (state[number], rebuilt[number]):
            assert loaded.dtype == flow.tensor(array).dtype
            check(loaded, array)


@pytest.mark.parametrize("writers, readers", [(3, 2), (1, 4), (2, 1)])
def test_any_ranks_and_sbp_can_load(writers, readers, plain_job, device, tmp_path):
    plain_job.device = device
    plain_job.run(every_layout, writers, str(tmp_path / "new/folder"), True)
    plain_job.run(every_layout, readers, str(tmp_path / "new/folder"), False)


def training_resumes(folder):
    place = flow.placement.all(device)

    def make(seed, dim):
        flow.manual_seed(seed)
        model = flow.nn.Linear(4, 6).double().to_global(place, flow.sbp.split(dim))
        return model, flow.optim.Adam(model.parameters(), lr=0.1 * (seed + 1))

    def step(model, optimizer):
        optimizer.zero_grad()
        x = flow.ones(3, 4, dtype=flow.double, placement=place, sbp=flow.sbp.broadcast)
        model(x).square().sum().backward()
        optimizer.step()

    def state_of(model, optimizer, **others):
        return {"model": model.state_dict(), "optimizer": optimizer.state_dict(), **others}

    step(*(old := make(0, 0)))
    comm.save_checkpoint(state_of(*old, step=7 + rank, losses=np.arange(2), extra=0), folder)
    state = state_of(*(new := make(1, 1)), step=None, losses=None)
    comm.load_checkpoint(state, folder)
    new[1].load_state_dict(state["optimizer"])
    assert (state["step"], state["losses"].tolist(), "extra" in state) == (7, [0, 1], False)
    step(*old), step(*new)
    np.testing.assert_allclose(new[0].weight.numpy(force=True), old[0].weight.numpy(force=True))


def test_training_resumes_with_another_sbp(plain_job, device, tmp_path):
    plain_job.device = device
    plain_job.run(training_resumes, 2, str(tmp_path / "checkpoint"))


def holds_only_its_piece(folder):
    import resource

    def peak():
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss << 10

    comm.save_checkpoint({}, folder)
    before, place, whole = peak(), flow.placement.all("cpu"), 4 * 2**25
    x = flow.rand(2, 2**12, 2**12, placement=place, sbp=flow.sbp.split(2))
    comm.save_checkpoint({"x": x}, folder)
    total = x.sum().item()
    del x
    y = flow.empty(2, 2**12, 2**12, placement=place, sbp=flow.sbp.split(1))
    comm.load_checkpoint({"x": y}, folder)
    assert abs(y.sum().item() / total - 1) < 1e-6
    assert peak() - before < whole / 2


def test_no_rank_holds_the_whole(plain_job, tmp_path):
    plain_job.run(holds_only_its_piece, 4, str(tmp_path / "checkpoint"))


def killed_while_saving(folder, victim, events):
    """The victim is killed just before its `events`-th operation on a file."""
    place = {"placement": flow.placement.all("cpu"), "sbp": flow.sbp.split(0)}
    comm.save_checkpoint({"x": flow.zeros(4, **place), "n": 0}, folder)
    seen = []

    def count(event, arguments):
        if event in ("open", "os.rename", "os.remove", "os.mkdir", "os.rmdir"):
            seen.append(event)
            if len(seen) == events:
                os.kill(os.getpid(), signal.SIGKILL)

    if rank == victim:
        sys.addaudithook(count)
    try:
        comm.save_checkpoint({"x": flow.ones(4, **place), "n": 1}, folder)
    except comm.PeerError:
        return
    if rank == victim:
        os.kill(os.getpid(), signal.SIGKILL)


@pytest.mark.parametrize("victim, last", [(0, 16), (1, 5)])
def test_a_kill_leaves_the_old_checkpoint_or_the_new(victim, last, plain_job, tmp_path):
    found, folder = [], str(tmp_path / "checkpoint")
    for events in range(1, last + 1):
        statuses = {victim: -signal.SIGKILL}
        plain_job.run(killed_while_saving, 2, folder, victim, events, statuses=statuses)
        comm.load_checkpoint(state := {}, folder)
        assert state["x"].tolist() == [state["n"]] * 4
        found.append(state["n"])
    assert found == sorted(found) and (found[0], found[-1]) == (0, 1)
    comm.save_checkpoint(state, folder)
    assert len([*Path(folder).glob("pieces-*")]) == 1


def failures_change_nothing(folder):
    import pathlib

    place = {"placement": flow.placement.all("cpu"), "sbp": flow.sbp.split(0)}
    comm.save_checkpoint({"n": 1, "x": flow.ones(4, **place)}, folder)
    with raises(TypeError if rank else comm.MismatchError, "is a range"):
        comm.save_checkpoint({"n": range(2) if rank else 2}, folder)
    with raises(comm.MismatchError, r"rank 1: 'x': float32\[2\]"):
        comm.save_checkpoint({"x": flow.ones(1 + rank)}, folder)
    with raises(FileNotFoundError if rank else comm.MismatchError, "file system"):
        comm.save_checkpoint({"n": 2}, folder + "2" * rank)
    parted = flow.ones(4, **place)
    if rank == 0:
        parted.mul_(0.5)
    with raises(comm.MismatchError, "different ways", "mul_"):
        comm.save_checkpoint({"n": 2, "x": parted}, folder)
    comm.load_checkpoint({"x": parted}, folder)
    assert parted.sum().item() == 4
    with raises(FileNotFoundError):
        comm.load_checkpoint({}, folder + "2")
    if rank == 0:
        (pieces,) = pathlib.Path(folder).glob("pieces-*")
        path = pieces / "rank-1.safetensors"
        path.write_bytes(path.read_bytes()[:-1] + b"x")
    comm.barrier()
    state = {"n": 0, "x": flow.zeros(4, **place)}
    with raises(RuntimeError, "rank-1.safetensors", "checksum of 'x'"):
        comm.load_checkpoint(state, folder)
    assert (state["n"], state["x"].tolist()) == (0, [0] * 4)


def test_a_failure_on_one_rank_changes_nothing(plain_job, tmp_path):
    plain_job.run(failures_change_nothing, 2, str(tmp_path / "checkpoint"))


def test_the_stored_sample_of_version_1_loads():
    state = {"weight": flow.empty(3, 5, dtype=flow.float64), "others": (flow.empty(2).cdouble(), 0)}
    comm.load_checkpoint(state, SAMPLE)
    assert state["weight"].tolist() == np.arange(15).reshape(3, 5).tolist()
    assert state["others"][0].tolist() == [1j, 2] and state["others"][1] == {"step": 7}


@pytest.mark.parametrize(
    "state, error, message",
    [
        ({"weight": flow.zeros(5, 3)}, LoadError, r"state\['weight'\] is float32\[5, 3\]"),
        ({"weight": flow.zeros(3, 5).int()}, LoadError, "was saved as float32"),
        ({"bias": flow.zeros(3)}, LoadError, r"has no state\['bias'\]"),
        ({"others": flow.zeros(3)}, LoadError, "not a tensor"),
        ({"others": [flow.zeros(2)]}, LoadError, "list of that size"),
        ({"weight": flow.zeros(5).expand(3, 5)}, RuntimeError, "memory"),
        ({"weight": flow.nn.ReLU()}, TypeError, "state_dict"),
        ([], TypeError, "must be a dict"),
    ],
)
def test_a_state_that_does_not_fit_is_refused(state, error, message):
    with pytest.raises(error, match=message):
        comm.load_checkpoint(state, SAMPLE)


def test_damage_to_any_byte_is_found_or_harmless(tmp_path):
    folder = shutil.copytree(SAMPLE, tmp_path / "copy")
    comm.load_checkpoint(expected := {}, folder)
    for path in [each for each in folder.rglob("*") if each.is_file()]:
        data = path.read_bytes()
        for place in range(len(data)):
            path.write_bytes(data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :])
            try:
                comm.load_checkpoint(state := {}, folder)
            except LoadError:
                continue
            assert repr(state) == repr(expected)
        path.write_bytes(data)
    index = json.loads((folder / "index.json").read_text())
    (folder / "index.json").write_text(json.dumps(index | {"version": 2}))
    with pytest.raises(LoadError, match="upgrade"):
        comm.load_checkpoint({}, folder)


def random_pieces():
    makers = [
        flow.rand,
        flow.randn,
        lambda shape, **place: flow.randint(-5, 2**40, shape, **place),
        lambda shape, **place: flow.randn(shape, dtype=flow.cdouble, **place),
        lambda shape, **place: flow.rand(shape, dtype=flow.half, **place),
        lambda shape, **place: flow.randn_like(flow.empty(shape, **place)),
        lambda shape, **place: flow.empty(shape, **place).uniform_(-2, 3),
        lambda shape, **place: flow.empty(shape, **place).normal_(1, 2),
    ]
    for make in makers:
        for shape in ((7, 2, 5), (1, 300, 301), (4, 0, 3)):
            flow.manual_seed(3)
            expected = [make(shape, device=device).numpy(force=True) for _ in range(2)]
            for sbp in (*map(flow.sbp.split, range(3)), flow.sbp.broadcast, flow.sbp.partial_sum):
                flow.manual_seed(3)
                for array in expected:
                    check(make(shape, placement=flow.placement.all(device), sbp=sbp), array)


def test_random_pieces_have_the_values_of_one_process(plain_job, device):
    plain_job.device = device
    plain_job.run(random_pieces, 3)
