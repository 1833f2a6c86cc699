"""A seeded slice of each fuzzer, in a process of its own."""

import pytest

from ranks import clean_environment
from support import run_python


@pytest.mark.parametrize(
    "name",
    ["catalog", "pickled", "dlpack", "rendezvous", "checkpoint", "safetensors", "torch_file"],
)
def test_damaged_input_is_refused_cleanly(name, device):
    if device != "cpu":
        pytest.skip("no parser depends on the device")
    pytest.importorskip("jinja2")
    code = f"import fuzzers; print(fuzzers.fuzz({name!r}, 0, lambda count: count == 1000))"
    assert run_python(code, env=clean_environment()) == "1000"
