"""nn.parallel.DistributedDataParallel."""

import copy
import gc

import numpy as np
import oneflow as flow
import pytest
from oneflow import comm, nn
from oneflow.nn.parallel import DistributedDataParallel

from rank_support import WORLD, check, device, raises, rank


def matches_one_process(bucket_cap_mb):
    from oneflow import nn

    def make(seed):
        flow.manual_seed(seed)
        layers = [nn.Linear(5, 8), nn.Tanh(), nn.Linear(8, 8), nn.Tanh(), nn.Linear(8, 8)]
        layers[4].weight = layers[2].weight
        return nn.Sequential(*layers).to(device, flow.float64)

    alone = make(0)
    model = nn.parallel.DistributedDataParallel(make(rank), bucket_cap_mb=bucket_cap_mb)
    optimizers = [flow.optim.SGD(each.parameters(), 0.1, momentum=0.9) for each in (alone, model)]
    for step in range(5):
        data = np.random.default_rng(step).standard_normal((3, WORLD, 4, 5))
        batches = flow.tensor(data, device=device)
        if step == 3:
            for each in (alone, model.module):
                each[0].requires_grad_(False)
        for optimizer in optimizers:
            optimizer.zero_grad(set_to_none=step != 2)
        for batch in batches:
            alone(batch).square().mean().backward()
        with model.no_sync():
            model(batches[0, rank]).square().mean().backward()
        for batch in batches[1:]:
            model(batch[rank]).square().mean().backward()
        for optimizer in optimizers:
            optimizer.step()
    for ours, expected in zip(model.parameters(), alone.parameters(), strict=True):
        np.testing.assert_allclose(ours.numpy(force=True), expected.numpy(force=True), atol=1e-13)
        comm.broadcast(first := ours.detach().clone(), 0)
        assert first.equal(ours)


@pytest.mark.parametrize("size, bucket_cap_mb", [(2, None), (3, 0), (5, 3e-4)])
def test_training_equals_that_of_one_process(size, bucket_cap_mb, job):
    job.run(matches_one_process, size, bucket_cap_mb)


def branches():
    class Branches(flow.nn.Module):
        def __init__(self):
            super().__init__()
            for name in "abc":
                setattr(self, name, flow.nn.Parameter(flow.ones(2, device=device)))

        def forward(self, names):
            return sum(getattr(self, name).sum() for name in names) * (rank + 1)

    wrap = flow.nn.parallel.DistributedDataParallel
    model = wrap(Branches(), bucket_cap_mb=0)
    with raises(RuntimeError, "'b' on rank 1\n", "'c' on ranks 0, 1\n", "find_unused_parameters"):
        model("a" if rank else "ab").backward()
    assert [each.grad for each in model.parameters()] == [None] * 3

    def fail(grad):
        raise ZeroDivisionError

    for _ in range(2):
        hook = model.module.a.register_hook(fail if rank == 1 else lambda grad: None)
        with raises(ZeroDivisionError if rank == 1 else comm.MismatchError):
            model("abc").backward()
        hook.remove()
        assert [each.grad for each in model.parameters()] == [None] * 3
    if rank == 0:
        check(flow.autograd.grad(model("a"), model.module.a)[0], [1, 1])
    model("cba" if rank else "abc").backward()
    check(model.module.c.grad, [1.5, 1.5])

    model = wrap(Branches(), bucket_cap_mb=0, find_unused_parameters=True)
    model("a" if rank else "ab").backward()
    check(model.module.a.grad, [1.5, 1.5])
    check(model.module.b.grad, [0.5, 0.5])
    assert model.module.c.grad is None

    first, second = (wrap(Branches(), bucket_cap_mb=0) for _ in range(2))
    (first("abc") + 3 * second("abc")).backward()
    check(second.module.a.grad, [4.5, 4.5])
    with raises(comm.MismatchError):
        sum(each("abc") for each in (first, second)[:: 1 if rank else -1]).backward()
    check(second.module.a.grad, [4.5, 4.5])


def uneven_data():
    model = flow.nn.parallel.DistributedDataParallel(flow.nn.Linear(2, 2).to(device))
    x = flow.ones(2, device=device)
    with raises(comm.MismatchError, "rank 0: barrier", "'(weight|bias)'.*batches" * rank):
        for _ in range(2 + rank):
            model(x).sum().backward()
        comm.barrier()
    check(model.module.bias.grad, [2, 2])
    model(x).sum().backward()
    check(model.module.bias.grad, [3, 3])
    x.sum().item()
    if rank == 1:
        with raises(comm.PeerError, "rank 0 has exited", "gradient of '(weight|bias)'"):
            model(x).sum().backward()


def different_models():
    from oneflow import nn

    wrap = nn.parallel.DistributedDataParallel
    cases = [
        (nn.Linear(2, 3 + rank), r"rank 0: parameter 'weight', float32\[3, 2\]", r"1: .*\[4, 2\]"),
        (nn.Linear(2, 3, bias=rank == 0), "rank 0: parameter 'bias'", "rank 1: nothing more"),
        (nn.Linear(2, 3).to(flow.half if rank else flow.float), "rank 1: .*'weight', float16"),
    ]
    for module, *patterns in cases:
        with raises(comm.MismatchError, *patterns):
            wrap(module.to(device))
    with raises(comm.MismatchError if rank else TypeError, "must be a Module"):
        wrap(nn.Linear(2, 3) if rank else None)
    comm.barrier()


def buffers():
    class Scaled(flow.nn.BatchNorm1d):
        def forward(self, x):
            return super().forward(x) * self.scale

    module = Scaled(2, momentum=1.0)
    module.register_buffer("scale", flow.full((2,), 2.0 + rank))
    model = flow.nn.parallel.DistributedDataParallel(module.to(device))
    check(module.scale, [2, 2])
    x = flow.tensor([[0.0, 0.0], [2.0, 2.0]], device=device) + rank
    (model(x) + model(x)).sum().backward()
    check(module.running_mean, [1 + rank] * 2)
    with flow.no_grad():
        model.eval()(x)
    check(module.running_mean, [1, 1])


def wrapped_twice():
    import copy

    wrap, x = flow.nn.parallel.DistributedDataParallel, flow.full((1,), rank + 1.0, device=device)
    module, group = flow.nn.Linear(1, 1).to(device), comm.new_group([0, 1])
    old = wrap(module, process_group=group)
    assert copy.deepcopy(old).process_group == group
    module(x).backward()
    check(module.weight.grad, [[1.5]])
    comm.destroy_group(group)
    model = wrap(module)
    model.zero_grad()
    first = model(x)
    with model.no_sync():
        second = model(x)
    (first + second).backward()
    check(module.weight.grad, [[3]])


@pytest.mark.parametrize(
    "function", [wrapped_twice, branches, uneven_data, different_models, buffers]
)
def test_on_two_ranks(function, job):
    job.run(function, 2)


def test_a_copy_works_and_a_freed_wrapper_leaves_no_hook():
    module = nn.Linear(2, 1)
    model = DistributedDataParallel(module)
    model(flow.ones(2)).backward()
    twin = copy.deepcopy(model)
    twin.zero_grad()
    twin(flow.full((2,), 3.0)).backward()
    assert twin.module.weight.grad.tolist() == [[3, 3]] and module.weight.grad.tolist() == [[1, 1]]
    assert [*model.state_dict()] == ["module.weight", "module.bias"]
    del model
    gc.collect()
    module.bias.sum().backward()
    assert module.bias.grad.tolist() == [2]


def test_a_model_may_be_converted_after_it_is_wrapped():
    model = DistributedDataParallel(nn.Linear(2, 1))
    model(flow.ones(2)).backward()
    model.double()(flow.ones(2).double()).backward()
    assert model.module.bias.grad.tolist() == [2]
    with pytest.raises(RuntimeError, match="'weight' on rank 0"):
        model.module.bias.sum().backward()
