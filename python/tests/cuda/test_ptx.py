"""What nvcc makes of the CUDA kernels: its cost, and the faults that only its own PTX shows."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import oneflow as flow
import pytest

from benchmarks import emulator
from ranks import clean_environment

ROOT = Path(__file__).parents[3]
pytestmark = pytest.mark.skipif(not emulator.interprets_ptx(), reason="needs the ptx build")


def near_one(*shape):
    noise = np.random.default_rng(0).standard_normal(shape, np.float32)
    return flow.tensor(1 + noise / 1024, device="cuda")


@pytest.mark.parametrize("op", [flow.sum, flow.amax])
@pytest.mark.parametrize("offset", [0, 1])
@pytest.mark.parametrize(
    "shape, dim, most",
    [
        ((2**20,), 0, 12), ((256, 4096), 1, 12), ((256, 4099), 1, 12), ((30, 33_333), 1, 12),
        ((1024, 1024), 0, 12), ((1023, 1025), 0, 12), ((2**18, 4), 0, 12), ((200_001, 5), 0, 12),
        ((2**18, 4), 1, 30), ((333_333, 3), 1, 30),
    ],
)  # fmt: skip
def test_instructions_for_each_element(op, offset, shape, dim, most):
    x = near_one(np.prod(shape) + offset)[offset:].view(shape)
    assert emulator.count(lambda: op(x, dim)).instructions <= most * x.numel()


NAMES = ["sum", "nanmean", "prod", "amax", "max", "all", "var", "std_mean", "logsumexp", "softmax"]
FLOAT32_REDUCTIONS = {
    **{name: getattr(flow, name) for name in NAMES},
    **{f"norm {p}": lambda x, dim, p=p: x.norm(p, dim) for p in (1, 2, 3, 1.5, -1, float("inf"))},
}


@pytest.mark.parametrize("name", FLOAT32_REDUCTIONS)
def test_float64_operations_for_each_element(name):
    for length in (2, 3, 5, 16, 17, 33, 57, 130, 1000, 4097, 2**15):
        for dim in (0, 1):
            count = max(2**16 // length, 2)
            x = near_one(length, count) if dim == 0 else near_one(count, length)
            counts = emulator.count(lambda x=x, dim=dim: FLOAT32_REDUCTIONS[name](x, dim))
            assert counts.float64_operations <= 2.5 * x.numel(), (x.shape, dim)


@pytest.mark.parametrize("op", [flow.sum, flow.var])
@pytest.mark.parametrize(
    "shape, dims",
    [
        ((2**22,), 0), ((128, 2**15), 1), ((4191, 1001), 1), ((1_398_102, 3), 1),
        ((2048, 2048), 0), ((4101, 1023), 0), ((250, 16_800), 0), ((838_861, 5), 0),
        ((1338, 64, 7, 7), (0, 2, 3)), ((349_526, 3, 4), (0, 2)), ((55, 70, 1100), 1),
    ],
)  # fmt: skip
def test_a_large_input_fills_the_card_and_uses_what_it_fetches(op, shape, dims):
    x = flow.ones(shape, device="cuda")
    assert x.numel() >= 2**22
    counts = emulator.count(lambda: op(x, dims))
    assert counts.blocks >= 264 and counts.share_used >= 0.9


@pytest.mark.parametrize("length", [3, 100, 5000, 57_344])
def test_softmax_reads_a_row_once(length):
    x = near_one(7, length)
    assert emulator.count(lambda: x.softmax(1)).bytes_loaded == 4 * x.numel()


@pytest.mark.parametrize("shape", [(2**17,), (64, 2048)])
def test_topk_does_a_fraction_of_a_sorts_work(shape):
    x = near_one(*shape)
    selecting, sorting = emulator.count(lambda: x.topk(10)), emulator.count(lambda: x.argsort())
    assert selecting.instructions < sorting.instructions / 2


def test_the_table_of_instructions_shows_that_both_sums_read_each_element_once():
    command = [sys.executable, "-m", "benchmarks.instructions", "^sum float32 .* dim=all"]
    table = subprocess.check_output([*command, "--exponent=16"], cwd=ROOT, text=True)
    cub, ours = (row.split("|") for row in table.splitlines()[2:4])
    assert "CUB" in cub[1]
    assert [float(cub[4]), float(ours[4])] == pytest.approx([4, 4], abs=0.05)


def test_no_thread_adds_up_a_whole_bin():
    values, bins = near_one(2**17), flow.zeros(2, device="cuda")
    index = flow.arange(2**17, device="cuda") % 2
    # A thread that did would take several instructions for each of its elements.
    assert emulator.count(lambda: bins.scatter_add(0, index, values)).longest_warp < 2**16 / 2


# The file, the right text and the wrong one, and what the run then says.
PLANTED_FAULTS = {
    "a missing barrier": (
        "oneflow/user/kernels/reduce/cuda/teams.cuh", "__syncthreads();", "",
        "no barrier between them",
    ),
    "a misaligned vector load": (
        "oneflow/user/kernels/reduce/cuda/kernels.cuh", "if (grid.is_aligned) {", "if (true) {",
        "an access of 16 bytes is misaligned",
    ),
    "a mistake under __CUDA_ARCH__": (
        "oneflow/core/common/element.h", 'asm("cvt.f32.f16', 'asm("cvt.f32.bf16', "AssertionError",
    ),
}  # fmt: skip
HALF_SUM_KERNELS = """
#include "oneflow/user/kernels/reduce/cuda/engine.cuh"
#include "oneflow/user/kernels/reduce/reducers/sum-inl.h"
namespace oneflow::kernels {
using Sum = one_lane::FloatSum<Float16, false>;
template Maybe<void> cuda_reduce::RunReducer<Sum, false>(const ReduceCall&);
}
"""
HALF_SUM = """
import oneflow as flow
assert flow.ones(8001, dtype=flow.float16, device="cuda")[1:].sum().item() == 8000
"""


@pytest.mark.parametrize("fault", PLANTED_FAULTS)
def test_a_planted_fault_is_caught(fault, tmp_path):
    def run(**settings):
        command, environment = [sys.executable, "-c", HALF_SUM], clean_environment(**settings)
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)

    file, right, wrong, symptom = PLANTED_FAULTS[fault]
    text = (ROOT / file).read_text()
    assert text.count(right) == 1
    (tmp_path / file).parent.mkdir(parents=True)
    (tmp_path / file).write_text(text.replace(right, wrong))
    (tmp_path / "sum.cu").write_text(HALF_SUM_KERNELS)
    emulator.run_nvcc("-ptx", tmp_path / "sum.cu", "-I", tmp_path, "-o", tmp_path / "sum.ptx")
    assert run().returncode == 0
    faulty = run(ONEFLOW_EMULATED_PTX=tmp_path / "sum.ptx")
    assert faulty.returncode == 1 and symptom in faulty.stderr
