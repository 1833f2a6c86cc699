import zlib

import oneflow as flow
import pytest
from hypothesis import HealthCheck, settings

from ranks import Job

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--device", default="cpu", help="where the tests put their tensors")
    parser.addoption(
        "--slice", type=int, default=1, metavar="N", help="runs a fixed choice of one test in N"
    )


def pytest_collection_modifyitems(config, items):
    share = config.getoption("--slice")
    items[:] = [item for item in items if zlib.crc32(item.nodeid.encode()) % share == 0]


def pytest_ignore_collect(collection_path):
    """These need PyTorch. `ci/peers` and `ci/parity/pretrained` have it, and name their folder."""
    return True if collection_path.name in ("parity", "pretrained") else None


@pytest.fixture(scope="session")
def device(request):
    return request.config.getoption("--device")


@pytest.fixture
def restore_threads():
    count = flow.get_num_threads()
    yield
    flow.set_num_threads(count)


@pytest.fixture(params=flow._C._simd_targets())
def simd_target(request, device):
    best = flow._C._simd_targets()[0]
    if device != "cpu" and request.param != best:
        pytest.skip("SIMD targets matter only on the CPU")
    flow._C._set_simd_target(request.param)
    yield request.param
    flow._C._set_simd_target(best)


@pytest.fixture(params=["shared memory", "sockets"])
def job(request, device, tmp_path):
    """For several ranks. They compare their calls, and move CPU tensors, in either way."""
    return Job(tmp_path, device, request.param == "shared memory")


@pytest.fixture
def plain_job(tmp_path):
    return Job(tmp_path, "cpu", shares_memory=True)


# Two leaves, for the tests of gradients.
@pytest.fixture
def x(device):
    return flow.tensor([1.0, 2.0, 3.0], device=device, requires_grad=True)


@pytest.fixture
def w(device):
    return flow.tensor([4.0, 5.0, 6.0], device=device, requires_grad=True)
