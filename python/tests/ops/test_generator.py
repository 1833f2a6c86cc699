"""flow.Generator: its seeds, its saved states, and its place in every random op."""

import copy
import pickle
import struct
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import oneflow as flow
import pytest

from rank_support import device, raises, rank

# Each takes a tensor of 40 positive numbers below 1, and the keyword `generator`.
DRAWS = {
    "rand": lambda x, **g: flow.rand(40, device=x.device, **g),
    "randn": lambda x, **g: flow.randn(40, device=x.device, **g),
    "randint": lambda x, **g: flow.randint(99, (40,), device=x.device, **g),
    "randperm": lambda x, **g: flow.randperm(40, device=x.device, **g),
    "rand_like": flow.rand_like,
    "randn_like": flow.randn_like,
    "randint_like": lambda x, **g: flow.randint_like(x, 1, 99, **g),
    "normal": lambda x, **g: flow.normal(x, x, **g),
    "normal of means": flow.normal,
    "normal of deviations": lambda x, **g: flow.normal(1, x, **g),
    "normal of a size": lambda x, **g: flow.normal(1, 2, (40,), device=x.device, **g),
    "bernoulli": flow.bernoulli,
    "bernoulli of a number": lambda x, **g: x.bernoulli(0.5, **g),
    "bernoulli_ of a tensor": lambda x, **g: x.clone().bernoulli_(x, **g),
    "multinomial": lambda x, **g: x.multinomial(20, **g),
    "multinomial with replacement": lambda x, **g: x.multinomial(20, True, **g),
    "geometric_": lambda x, **g: x.clone().geometric_(0.1, **g),
} | {
    f"{name}_": lambda x, name=name, **g: getattr(x.clone(), f"{name}_")(**g)
    for name in ("normal", "uniform", "bernoulli", "exponential", "cauchy", "log_normal", "random")
}


def state(generator):
    return bytes(generator.get_state().tolist())


def as_state(data):
    return flow.tensor(list(data), dtype=flow.uint8)


def sealed(version, seed, calls):
    fields = struct.pack("<4sIQQ", b"OFRG", version, seed, calls)
    return fields + struct.pack("<I", zlib.crc32(fields))


@pytest.mark.parametrize("name", DRAWS)
def test_an_op_takes_one_step_of_its_own_generator(name, device):
    draw, x = DRAWS[name], flow.linspace(0.3, 0.7, 40, device=device)
    generator = flow.Generator(device).manual_seed(5)
    assert flow.manual_seed(5) is flow.default_generator
    first = draw(x, generator=generator)
    assert (state(generator), state(flow.default_generator)) == (sealed(1, 5, 1), sealed(1, 5, 0))
    assert first.device == x.device and not flow.equal(draw(x, generator=generator), first)
    assert flow.equal(draw(x, generator=None), first)
    on_cpu = draw(x.cpu(), generator=generator.manual_seed(5))
    np.testing.assert_allclose(first.numpy(force=True), on_cpu.numpy(), rtol=1e-4, atol=1e-5)


def test_a_seed_keeps_its_values_from_release_to_release(device):
    flow.manual_seed(2024)
    assert flow.rand(2, device=device).tolist() == [0.6036898493766785, 0.984598696231842]
    assert flow.randint(-5, 1000, (4,), device=device).tolist() == [294, 294, 643, 178]
    assert flow.randperm(6, device=device).tolist() == [3, 1, 5, 2, 4, 0]
    assert flow.randn(2, device=device).tolist() == pytest.approx([0.71373, 0.30928], abs=1e-5)


def test_seeds():
    generator = flow.Generator()
    assert generator.initial_seed() == 67280421310721
    assert generator.manual_seed(np.int8(-1)) is generator
    assert generator.initial_seed() == 2**64 - 1
    assert generator.seed() == generator.initial_seed() != generator.seed()
    assert flow.seed() == flow.initial_seed() == flow.default_generator.initial_seed()
    for seed, error in [(2**64, ValueError), (-(2**63) - 1, ValueError), (1.0, TypeError)]:
        with pytest.raises(error, match="argument 'seed'"):
            generator.manual_seed(seed)


def test_a_generator_has_a_device():
    assert flow.Generator().device == flow.default_generator.device == flow.device("cpu")
    assert flow.Generator(device="cuda:1").device == flow.device("cuda:1")
    with pytest.raises(TypeError, match="must be a device"):
        flow.Generator(1.5)
    with pytest.raises(TypeError, match="'generator' must be a flow.Generator"):
        flow.rand(1, generator=np.random.default_rng())


@pytest.mark.parametrize(
    "duplicate",
    [
        flow.Generator.clone_state,
        copy.copy,
        copy.deepcopy,
        lambda g: pickle.loads(pickle.dumps(g)),
        lambda g: pickle.loads(pickle.dumps(g, 0)),
        lambda g: flow.Generator(g.device).set_state(g.get_state().flip(0)[::-1]),
    ],
)
def test_a_copy_goes_on_from_the_same_place(duplicate):
    generator = flow.Generator("cuda:1").manual_seed(2**64 - 3)
    flow.rand(1, generator=generator)
    twin = duplicate(generator)
    assert twin != generator and twin.device == generator.device
    assert flow.equal(flow.rand(9, generator=twin), flow.rand(9, generator=generator))


def test_the_default_state_is_restored(device):
    saved, first = flow.get_rng_state(), flow.rand(9, device=device)
    flow.seed()
    flow.set_rng_state(saved.to(device))
    assert flow.equal(flow.rand(9, device=device), first)


def test_the_stored_sample_of_version_1_loads():
    sample = pickle.loads((Path(__file__).parents[1] / "data/generator_v1.pickle").read_bytes())
    for generator in (sample["generator"], flow.Generator().set_state(sample["state"])):
        assert generator.initial_seed() == 2**63 + 12345
        assert flow.rand(4, generator=generator).tolist() == sample["next rand(4)"]


def test_a_damaged_state_is_refused():
    good, generator = sealed(1, 9, 4), flow.Generator()
    before, number = state(generator), int.from_bytes(good)
    flipped = [(number ^ 1 << bit).to_bytes(len(good)) for bit in range(8 * len(good))]
    for bad in [*flipped, *(good[:size] for size in range(len(good))), good + b"\0"]:
        with pytest.raises(RuntimeError, match="damaged|not a generator's state"):
            generator.set_state(as_state(bad))
    with pytest.raises(RuntimeError, match="later release: its format version is 2"):
        generator.set_state(as_state(sealed(2, 9, 4)))
    for bad in (good, None, as_state(good).int(), as_state(good)[None]):
        with pytest.raises(TypeError, match="1-D tensor of uint8"):
            generator.set_state(bad)
    assert state(generator) == before
    with pytest.raises(pickle.UnpicklingError, match="checksum"):
        pickle.loads(pickle.dumps(generator).replace(before, flipped[0]))


@pytest.mark.parametrize(
    "call",
    [
        lambda **g: flow.rand(2, out=flow.empty(3), **g),
        lambda **g: flow.randint(3, (2,), requires_grad=True, **g),
        lambda **g: flow.randn_like(flow.ones(2), memory_format=flow.channels_last, **g),
        lambda **g: flow.rand(2, placement=flow.placement("cpu", [0]), sbp=flow.sbp.split(1), **g),
        lambda **g: flow.normal(flow.ones(2), flow.tensor([1, -1]), **g),
        lambda **g: flow.multinomial(flow.zeros(2), 1, **g),
    ],
)
def test_a_failed_call_leaves_the_state(call):
    for generator in (flow.Generator(), flow.default_generator):
        before = state(generator)
        with pytest.raises((RuntimeError, IndexError, ValueError)):
            call(generator=None if generator is flow.default_generator else generator)
        assert state(generator) == before


def test_threads_never_get_the_same_numbers():
    generator = flow.Generator()

    def draw(turn):
        if turn % 2:
            with pytest.raises(RuntimeError):
                flow.rand(20_000, generator=generator, out=flow.empty(1))
        return flow.rand(20_000, dtype=flow.float64, generator=generator)[0].item()

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(draw, range(200)))) == 200


def draw_globally():
    draws = [
        flow.rand_like,
        flow.bernoulli,
        lambda x, **g: flow.normal(x, x, **g),
        lambda x, **g: x.multinomial(20, **g),
        lambda x, **g: x.clone().bernoulli_(x, **g),
        lambda x, **g: x.clone().exponential_(**g),
    ]
    x = flow.linspace(0.3, 0.7, 40, device=device)
    for ranks in ([0, 1, 2], [1, 2]):
        layout = {"placement": flow.placement(device, ranks), "sbp": flow.sbp.split(0)}
        spread = flow.tensor(x.tolist(), **layout)
        for draw in draws:
            drawn = draw(spread, generator=flow.Generator().manual_seed(rank))
            expected = draw(x, generator=flow.Generator().manual_seed(ranks[0]))
            assert drawn.is_global and drawn.tolist() == expected.tolist()
        generator = flow.Generator().manual_seed(rank)
        before = generator.get_state()
        with raises(RuntimeError, "probability"):
            flow.bernoulli(spread * 1.5, generator=generator)
        assert flow.equal(generator.get_state(), before)
        drawn = flow.normal(1, 2, (9,), generator=generator, **layout)
        generator.manual_seed(ranks[0])
        expected = flow.normal(1, 2, (9,), generator=generator, device=device)
        assert drawn.tolist() == expected.tolist()


def test_the_first_rank_decides_a_global_tensor(plain_job, device):
    plain_job.device = device
    plain_job.run(draw_globally, 3)
