"""flow.distributed, which has the names of torch.distributed."""

import subprocess
import sys

import oneflow as flow
import pytest
from oneflow.utils.data import DistributedSampler

from rank_support import WORLD, check, device, raises, rank
from ranks import clean_environment, finish, free_port


def as_in_pytorch():
    import warnings
    from datetime import timedelta

    import oneflow.distributed as dist

    assert dist.is_available() and not dist.is_initialized()
    dist.init_process_group("gloo", timeout=timedelta(seconds=60))
    assert (dist.get_rank(), dist.get_world_size(), dist.get_backend()) == (rank, 3, "gloo")
    x = flow.full((2,), rank + 1.0, device=device)
    dist.all_reduce(x, op=dist.ReduceOp.PRODUCT, group=dist.group.WORLD, async_op=True).wait()
    check(x, [6, 6])
    dist.reduce_scatter_tensor(output=x, input=x.new_ones(6), op=dist.ReduceOp.SUM)
    check(x, [3, 3])

    group = dist.new_group([2, 1])
    x.fill_(rank)
    if rank == 0:
        assert (dist.get_rank(group), dist.get_world_size(group)) == (-1, -1)
        with warnings.catch_warnings(record=True) as caught:
            assert dist.all_reduce(x, group=group, async_op=True) is None
        assert "not a member" in str(caught[0].message)
    else:
        assert dist.get_rank(group) == dist.get_group_rank(group, rank) == rank - 1
        assert dist.get_global_rank(group, 1) == 2
        dist.broadcast(x, group=group, group_src=1)
        check(x, [2, 2])
        own = dist.new_group([1, 2], use_local_synchronization=True)
        if rank == 1:
            dist.send(x + 5, 2, own, tag=3)
        else:
            assert dist.recv(x, group=own, tag=3) == 1
            check(x, [7, 7])
    with raises(NotImplementedError, "give src"):
        dist.recv(x)
    ring = [dist.P2POp(dist.isend, x.new_full((2,), rank), (rank + 1) % WORLD)]
    ring.append(dist.P2POp(dist.irecv, x, (rank - 1) % WORLD))
    for work in dist.batch_isend_irecv(ring):
        work.wait()
    check(x, [(rank - 1) % WORLD] * 2)
    alone, groups = dist.new_subgroups(1)
    assert dist.get_process_group_ranks(alone) == [rank] and len(groups) == 3
    dist.broadcast_object_list(names := [rank])
    assert names == [0]
    dist.monitored_barrier(timeout=timedelta(seconds=60))
    dist.destroy_process_group()
    assert not dist.is_initialized()


def test_a_script_runs_by_changing_its_import(job):
    job.run(as_in_pytorch, 3)


_WITHOUT_A_LAUNCHER = """
import sys, oneflow as flow, oneflow.distributed as dist
dist.init_process_group("nccl", sys.argv[1], rank=int(sys.argv[2]), world_size=2)
dist.all_reduce(x := flow.tensor(flow.env.get_rank() + 1))
print(x.item())
"""


@pytest.mark.parametrize("scheme", ["env", "tcp"])
def test_the_rank_may_be_an_argument(scheme):
    port = free_port()
    method = f"tcp://127.0.0.1:{port}" if scheme == "tcp" else "env://"
    variables = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": port} if scheme == "env" else {}
    processes = [
        subprocess.Popen(
            [sys.executable, "-c", _WITHOUT_A_LAUNCHER, method, str(number)],
            env=clean_environment(**variables),
            stdout=subprocess.PIPE,
            text=True,
        )
        for number in range(2)
    ]
    assert finish(processes) == ["3\n"] * 2


@pytest.mark.parametrize(
    "options, error",
    [
        ({"backend": "glue"}, ValueError),
        ({"init_method": "file:///nowhere"}, NotImplementedError),
        ({"init_method": "tcp://127.0.0.1", "rank": 0, "world_size": 2}, ValueError),
        ({"timeout": 5}, TypeError),
    ],
)
def test_a_bad_start_is_refused(options, error):
    with pytest.raises(error):
        flow.distributed.init_process_group(**options)
    assert not flow.distributed.is_initialized()


@pytest.mark.parametrize(
    "size, drop_last, expected",
    [
        (7, False, [[0, 3, 6], [1, 4, 0], [2, 5, 1]]),
        (7, True, [[0, 3], [1, 4], [2, 5]]),
        (1, False, [[0], [0], [0]]),
        (2, True, [[], [], []]),
        (0, False, [[], [], []]),
    ],
)
def test_the_sampler_gives_each_rank_as_many(size, drop_last, expected):
    samplers = [DistributedSampler(range(size), 3, r, False, drop_last=drop_last) for r in range(3)]
    assert [[*each] for each in samplers] == expected
    assert len(samplers[0]) == len(expected[0])


def test_the_sampler_shuffles_alike_on_all_ranks_and_anew_in_each_epoch():
    samplers = [DistributedSampler(range(60), 3, r, seed=5) for r in range(3)]
    epochs = []
    for epoch in (0, 1, 0):
        for sampler in samplers:
            sampler.set_epoch(epoch)
        epochs.append([index for sampler in samplers for index in sampler])
        assert sorted(epochs[-1]) == [*range(60)]
    assert epochs[0] == epochs[2] != epochs[1]
    with pytest.raises(ValueError, match="rank must be in"):
        DistributedSampler(range(3), 3, 3)
