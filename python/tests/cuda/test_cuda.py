import threading

import numpy as np
import oneflow as flow
import pytest

from ranks import clean_environment
from support import assert_same, needs_cuda, needs_emulator, needs_two_gpus, run_python


@pytest.mark.skipif(flow.cuda.is_available(), reason="needs a machine without CUDA")
def test_without_cuda_the_error_says_why():
    assert flow.cuda.device_count() == 0
    for call in (
        flow.ones(1).cuda, flow.cuda.synchronize, lambda: flow.empty(0, device="cuda"),
        flow.ones(1).pin_memory, flow.cuda.Stream, flow.cuda.Event().record,
        flow.cuda.current_device, lambda: flow.cuda.set_device(0),
    ):  # fmt: skip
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


@needs_two_gpus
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


@needs_two_gpus
def test_using_one_gpu_takes_no_memory_on_another():
    code = """
import oneflow as flow, cuda_driver
flow.cuda.set_device(1)
x = flow.ones(3).pin_memory().cuda(non_blocking=True)
with flow.cuda.Stream() as stream:
    stream.wait_stream(flow.cuda.default_stream())
    assert x.sum().item() == 3
print(*map(cuda_driver.has_context, [0, 1]))
"""
    assert run_python(code, env=clean_environment()) == "False True"


@needs_cuda
def test_another_librarys_context_on_the_same_gpu_is_left_as_it_was():
    code = """
import oneflow as flow, cuda_driver
x = flow.ones(3, device="cuda")
theirs = cuda_driver.enter_new_context(0)
print(x.sum().item(), cuda_driver.current_context() == theirs)
"""
    assert run_python(code, env=clean_environment()) == "3.0 True"


@needs_two_gpus
def test_plain_cuda_is_the_threads_current_gpu():
    def where():
        return flow.cuda.current_device(), flow.ones(1, device="cuda").device.index

    with flow.cuda.device(1):
        assert where() == (1, 1) and flow.ones(1).cuda().device.index == 1
        assert flow.cuda.current_stream().device == flow.device("cuda:1")
        assert flow.ones(1, device="cuda:0").cuda().device.index == 0
        with flow.cuda.device(-1), flow.cuda.device(None):
            assert where() == (1, 1)
        seen = []
        thread = threading.Thread(target=lambda: seen.append(where()))
        thread.start()
        thread.join()
        assert seen == [(0, 0)]
        flow.cuda.set_device("cuda:0")
        assert where() == (0, 0)
        flow.cuda.set_device(1)
    assert where() == (0, 0)


@needs_cuda
def test_a_refused_device_leaves_the_current_one():
    with pytest.raises(RuntimeError, match="there is no device"):
        flow.cuda.set_device(flow.cuda.device_count())
    with pytest.raises(ValueError, match="expected a CUDA device"):
        flow.cuda.set_device("cpu")
    with pytest.raises(TypeError):
        flow.cuda.set_device(0.0)
    assert flow.cuda.current_device() == 0


@needs_emulator
@pytest.mark.parametrize(
    "setting, call, message",
    [
        ("GPUS=1", "flow.ones(1).cuda(1)", "the index must be in [0, 0]"),
        ("POOLS=0", "flow.ones(1).cuda()", "no stream-ordered memory pools"),
        ("KERNELS=0", "flow.ones(1).cuda().sum()", "Build it again with CUDAARCHS=90"),
    ],
)
def test_what_another_machine_lacks_is_named(setting, call, message):
    code = f"""
import oneflow as flow
try:
    {call}
except RuntimeError as error:
    print(error)
"""
    name, value = setting.split("=")
    assert message in run_python(code, env=clean_environment(**{f"ONEFLOW_EMULATED_{name}": value}))


@needs_cuda
@pytest.mark.parametrize("stream", [3, 4096, 2**62])
def test_a_stream_that_is_no_address_is_refused(stream):
    with pytest.raises(ValueError, match="stream must be"):
        flow.ones(1, device="cuda").__dlpack__(stream=stream)


@needs_cuda
def test_a_request_that_is_too_large_leaves_the_memory_to_other_libraries():
    code = """
import oneflow as flow, cuda_driver, pytest
flow.ones(1, device="cuda")
_, total = cuda_driver.free_and_total_bytes()
with pytest.raises(flow.OutOfMemoryError):
    flow.empty(total + 1, dtype=flow.uint8, device="cuda")
print(cuda_driver.free_and_total_bytes()[0] > total / 4)
"""
    assert run_python(code, env=clean_environment()) == "True"
