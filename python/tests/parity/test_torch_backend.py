"""PyTorch's own distributed code on the backend "oneflow", against the same code on Gloo."""

import os
import signal
import subprocess
import sys

import pytest
import torch
from oneflow import comm

from rank_support import WORLD, mark, raises, rank, wait_for_mark
from ranks import Job, clean_environment, finish, free_port, write_script


def collectives():
    import oneflow.distributed.torch_backend  # noqa: F401
    import torch
    import torch.distributed as dist

    dist.init_process_group("oneflow")
    gloo = dist.new_group(backend="gloo")

    def calls(x, outputs):
        last, flat = WORLD - 1, x.new_zeros(x.numel())
        yield x, dist.all_reduce, x
        yield x, dist.all_reduce, x, dist.ReduceOp.MAX
        yield x, dist.broadcast, x, last
        yield outputs, dist.all_gather, outputs, x[0]
        yield flat, dist.all_gather_into_tensor, flat, x[0]
        yield outputs[0], dist.reduce_scatter_tensor, outputs[0], x.view(-1)
        yield outputs, dist.gather, x[0], outputs if rank == last else None, last
        yield outputs[0], dist.scatter, outputs[0], [*x] if rank == last else None, last
        yield flat, dist.all_to_all_single, flat, x.view(-1)

    for is_async in (False, True):
        results = []
        for group in (None, gloo):
            x = torch.arange(WORLD * 4.0).view(WORLD, 4) * (rank + 1)
            results.append([])
            for output, call, *arguments in calls(x, [torch.zeros(4) for _ in range(WORLD)]):
                x += rank
                if work := call(*arguments, group=group, async_op=is_async):
                    work.wait()
                results[-1].append([each.tolist() for each in output])
        assert results[0] == results[1]

    world = dist.group.WORLD
    world.allreduce([x := torch.tensor(rank)], dist.ReduceOp.MAX).wait()
    world.broadcast(y := torch.full((2,), rank), 1).wait()
    assert (x.item(), y.tolist(), world._device_types) == (WORLD - 1, [1, 1], [x.device])

    strided = (whole := torch.ones(3, 2, dtype=torch.bfloat16))[:, 0]
    future = dist.all_reduce(strided, async_op=True).get_future()
    assert future.wait()[0].data_ptr() == whole.data_ptr() and whole.tolist() == [[WORLD, 1]] * 3
    dist.all_gather_object(ranks := [None] * WORLD, rank)
    assert ranks == [*range(WORLD)]
    ring = [dist.P2POp(dist.isend, torch.tensor(rank), (rank + 1) % WORLD)]
    ring.append(dist.P2POp(dist.irecv, got := torch.tensor(0), (rank - 1) % WORLD))
    for work in dist.batch_isend_irecv(ring):
        work.wait()
    assert got == (rank - 1) % WORLD

    if rank > 0:
        pair = dist.new_group([1, 2], use_local_synchronization=True)
        dist.reduce(x := torch.tensor(rank), 2, group=pair)
        assert x == (3 if rank == 2 else 1)
        dist.destroy_process_group(pair)

    with raises(comm.MismatchError, r"rank 1: all_reduce\(float32\[2\].*collectives.py:\d+"):
        dist.all_reduce(torch.ones(1 + rank))
    with raises(RuntimeError, "disagree on the shape"):
        dist.all_reduce(torch.ones(1 + rank), async_op=True).get_future().wait()
    with raises(comm.MismatchError if rank else NotImplementedError, "BAND"):
        dist.all_reduce(torch.ones(1), dist.ReduceOp.SUM if rank else dist.ReduceOp.BAND)
    dist.barrier()
    dist.destroy_process_group()


def training():
    import oneflow.distributed.torch_backend  # noqa: F401
    import torch
    import torch.distributed as dist
    from torch import nn
    from torch.distributed.algorithms.ddp_comm_hooks.default_hooks import fp16_compress_hook
    from torch.distributed.device_mesh import DeviceMesh
    from torch.distributed.fsdp import fully_shard

    def make():
        torch.manual_seed(0)
        return nn.Sequential(nn.Linear(5, 9), nn.BatchNorm1d(9), nn.Tanh(), nn.Linear(9, 3))

    def replicated(group, **options):
        return nn.parallel.DistributedDataParallel(make(), process_group=group, **options)

    def compressed(group):
        (model := replicated(group)).register_comm_hook(group, fp16_compress_hook)
        return model

    def sharded(group):
        model, mesh = make(), DeviceMesh.from_group(group, "cpu")
        for part in (model[0], model[3], model):
            fully_shard(part, mesh=mesh)
        return model

    def train(model):
        optimizer = torch.optim.SGD(model.parameters(), 0.1, momentum=0.9)
        torch.manual_seed(rank + 1)
        for _ in range(4):
            optimizer.zero_grad()
            model(torch.randn(6, 5)).square().mean().backward()
            optimizer.step()
        return [getattr(each, "full_tensor", each.detach)() for each in model.parameters()]

    dist.init_process_group("oneflow")
    groups = dist.group.WORLD, dist.new_group(backend="gloo")
    for wrap in (
        replicated,
        lambda group: replicated(group, bucket_cap_mb=1e-5, find_unused_parameters=True),
        compressed,
        sharded,
    ):
        ours, theirs = (train(wrap(group)) for group in groups)
        assert all(map(torch.equal, ours, theirs)) and not torch.equal(ours[0], make()[0].weight)
    train(fully_shard(make()))

    def joined(group):
        model = replicated(group, find_unused_parameters=True)
        with model.join(divide_by_initial_world_size=False):
            for step in range(2 + rank):
                model(torch.arange(30.0).view(6, 5).sin() * step).square().sum().backward()
        return model.module[0].weight.grad

    assert torch.equal(*map(joined, groups))

    model = replicated(None, broadcast_buffers=False)
    train(model)
    with raises(comm.MismatchError, r"rank 0: barrier", r"rank 1: all_reduce.*training.py:\d+"):
        model(torch.randn(6, 5)).sum().backward() if rank else dist.barrier()
    train(model)
    if rank == 0:
        os._exit(0)
    with raises(comm.PeerError, "rank 0 has exited", r"training.py:\d+"):
        model(torch.randn(6, 5)).sum().backward()
    os._exit(0)  # PyTorch's own groups cannot be closed after a death.


def interrupted():
    import oneflow.distributed.torch_backend  # noqa: F401
    import torch

    torch.distributed.init_process_group("oneflow")
    layers = torch.nn.Sequential(*(torch.nn.Linear(2, 2) for _ in range(3)))
    options = {"bucket_cap_mb": 1e-5, "find_unused_parameters": True}
    model = torch.nn.parallel.DistributedDataParallel(layers, **options)
    loss = model(torch.ones(2)).sum()
    if rank == 1:
        return wait_for_mark("exiting", [0])
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 1)
    with raises(KeyboardInterrupt):
        loss.backward()
    torch.distributed.all_reduce(torch.ones(1), async_op=True).get_future()
    mark("exiting")


@pytest.mark.parametrize("function, size", [(collectives, 3), (training, 2), (interrupted, 2)])
def test_under_torchrun(function, size, tmp_path):
    command = [sys.executable, "-m", "torch.distributed.run", "--local-addr", "127.0.0.1"]
    command += ["--master-port", str(free_port()), "--nproc-per-node", str(size)]
    environment = clean_environment(GLOO_SOCKET_IFNAME="lo", TMPDIR=tmp_path)
    script = write_script(tmp_path, function)
    subprocess.run([*command, script], env=environment, check=True, timeout=240)


def on_a_gpu():
    import oneflow.distributed.torch_backend  # noqa: F401
    import torch
    import torch.distributed as dist
    from torch import nn
    from torch.distributed.device_mesh import DeviceMesh
    from torch.distributed.fsdp import fully_shard

    torch.cuda.set_device(0)
    store = f"file://{os.environ['TMPDIR']}/store"
    dist.init_process_group("oneflow", store, rank=rank, world_size=WORLD)
    for is_async in (False, True):
        with torch.cuda.stream(torch.cuda.Stream()):
            torch.cuda._sleep(10**8)  # A call that did not wait for this stream would see no ones.
            x, both = torch.ones(1000, device="cuda") * (rank + 1), torch.empty(2000, device="cuda")
            if work := dist.all_reduce(x, async_op=is_async):
                work.wait()
            if work := dist.all_gather_into_tensor(both, x + rank, async_op=is_async):
                work.wait()
            assert both.tolist() == [3] * 1000 + [4] * 1000
    ring = [dist.P2POp(dist.isend, torch.full((9,), rank, device="cuda"), 1 - rank)]
    ring.append(dist.P2POp(dist.irecv, got := torch.full((9,), 7, device="cuda"), 1 - rank))
    for work in dist.batch_isend_irecv(ring):
        work.wait()
    assert got.tolist() == [1 - rank] * 9

    def train(wrap, rows):
        torch.manual_seed(0)
        model = wrap(nn.Sequential(nn.Linear(5, 9), nn.Tanh(), nn.Linear(9, 3)).cuda())
        optimizer = torch.optim.SGD(model.parameters(), 0.1, momentum=0.9)
        for _ in range(4):
            optimizer.zero_grad()
            model(torch.randn(2, 6, 5)[rows].cuda()).square().mean().backward()
            optimizer.step()
        return [getattr(each, "full_tensor", each.detach)() for each in model.parameters()]

    alone = train(lambda model: model, slice(None))
    mesh = DeviceMesh.from_group(dist.group.WORLD, "cuda")
    torch.testing.assert_close(train(nn.parallel.DistributedDataParallel, rank), alone)
    torch.testing.assert_close(train(lambda model: fully_shard(model, mesh=mesh), rank), alone)
    dist.destroy_process_group()


def test_on_a_gpu(device, tmp_path):
    if device != "cuda" or not torch.cuda.is_available():
        pytest.skip("needs a real GPU")
    script, port = write_script(tmp_path, on_a_gpu), free_port()
    job = Job(tmp_path, device, shares_memory=True)
    with job.started(script, [job.environment(each, 2, port) for each in range(2)]) as processes:
        finish(processes)


_SPAWNED = """
import sys, torch, torch.distributed as dist
import oneflow.distributed.torch_backend

def main(rank, backend, method):
    dist.init_process_group(backend, method, rank=rank, world_size=3)
    if backend == "oneflow" or rank > 0:
        options = {"ranks": [1, 2], "backend": "oneflow", "use_local_synchronization": True}
        group = None if backend == "oneflow" else dist.new_group(**options)
        dist.all_reduce(x := torch.tensor(rank), group=group)
        assert x == 3
    dist.barrier()
    dist.destroy_process_group()

if __name__ == "__main__":
    torch.multiprocessing.start_processes(main, tuple(sys.argv[1:]), 3, start_method="fork")
"""


@pytest.mark.parametrize("backend, scheme", [("oneflow", "tcp"), ("gloo", "file")])
def test_without_a_launcher(backend, scheme, tmp_path):
    method = f"tcp://127.0.0.1:{free_port()}" if scheme == "tcp" else f"file://{tmp_path}/store"
    environment = clean_environment(GLOO_SOCKET_IFNAME="lo")
    command = [sys.executable, "-c", _SPAWNED, backend, method]
    subprocess.run(command, env=environment, check=True, timeout=240)
