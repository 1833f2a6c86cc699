import numpy as np
import oneflow as flow
import pytest

from ranks import clean_environment
from support import assert_same, run_python

needs_cuda = pytest.mark.skipif(not flow.cuda.is_available(), reason="needs a GPU or the emulator")


@pytest.mark.skipif(flow.cuda.is_available(), reason="needs a machine without CUDA")
def test_without_cuda_the_error_says_why():
    assert flow.cuda.device_count() == 0
    for call in (flow.ones(1).cuda, flow.cuda.synchronize, lambda: flow.empty(0, device="cuda")):
        with pytest.raises(RuntimeError, match="CUDA is not available"):
            call()


@needs_cuda
def test_a_device_that_does_not_exist():
    with pytest.raises(RuntimeError, match="there is no device"):
        flow.ones(1).cuda(flow.cuda.device_count())


@needs_cuda
def test_numpy_needs_a_copy_on_the_host():
    x = flow.arange(3, device="cuda")
    with pytest.raises(TypeError, match="cpu()"):
        np.asarray(x)
    assert np.from_dlpack(x, device="cpu").tolist() == [0, 1, 2]


@needs_cuda
def test_tensors_on_different_devices_do_not_mix():
    with pytest.raises(RuntimeError, match="cuda:0 and cpu"):
        flow.maximum(flow.ones(2, device="cuda"), flow.ones(2))


@pytest.mark.skipif(flow.cuda.device_count() < 2, reason="needs two GPUs")
def test_a_copy_between_gpus_is_ordered_with_both_streams():
    x = flow.arange(6, device="cuda:0").view(2, 3)
    y = x.T.cuda(1)
    x.zero_()
    flow.cuda.synchronize(0)
    assert y.sum(1).device == flow.device("cuda:1")
    assert_same(y, np.arange(6).reshape(2, 3).T)


@needs_cuda
@pytest.mark.parametrize(
    "shape, dim",
    [((2**22,), 0), ((2**11, 2**11), 0), ((2**20, 4), 0), ((2**6, 2**16), 0), ((2**4, 2**18), 1)],
)
def test_a_reduction_takes_little_memory_and_returns_it(shape, dim):
    x = flow.ones(shape, device="cuda")
    flow.cuda.synchronize()
    before = flow.cuda.memory_allocated()
    flow.cuda.reset_peak_memory_stats()
    output_bytes = 12 * x.max(dim).values.numel()
    flow.cuda.synchronize()
    assert flow.cuda.max_memory_allocated() - before <= output_bytes + 2**20
    flow.cuda.empty_cache()
    assert flow.cuda.memory_allocated() == before


@needs_cuda
def test_a_forked_child_is_told_to_spawn():
    assert "'spawn'" in run_python("""
import os, oneflow as flow
x = flow.ones(1, device="cuda")
if os.fork() == 0:
    try:
        x.sum()
    except RuntimeError as error:
        print(error, flush=True)
    os._exit(0)
os.wait()
""")


@pytest.mark.skipif(not flow._C._cuda_is_emulated(), reason="needs the emulator")
def test_using_one_gpu_takes_no_memory_on_another():
    code = """
import oneflow as flow, rank_support
assert flow.ones(3, device="cuda:1").sum().item() == 3
print(*map(rank_support.emulator().EmulatorHasContext, [0, 1]))
"""
    assert run_python(code, env=clean_environment()) == "0 1"


@needs_cuda
@pytest.mark.parametrize("stream", [3, 4096, 2**62])
def test_a_stream_that_is_no_address_is_refused(stream):
    with pytest.raises(ValueError, match="stream must be"):
        flow.ones(1, device="cuda").__dlpack__(stream=stream)
