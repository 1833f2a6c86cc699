"""flow.save and flow.load. stress/test_fuzzers.py damages the files."""

import errno
import io
import json
import os
import pickle
import signal
import subprocess
import sys
import zipfile

import numpy as np
import oneflow as flow
import pytest
from oneflow.serialization import LoadError

from checkpoints import DATA, contents, described


def write_plain(path, header, body, padding=0):
    text = json.dumps(header).encode()
    text += b" " * (-len(text) % 8 + padding)
    path.write_bytes(len(text).to_bytes(8, "little") + text + body)
    return path


def torch_zip(data):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("archive/data.pkl", data)
    return io.BytesIO(file.getvalue())


@pytest.mark.parametrize("name", ["checkpoint_v1.safetensors", "torch_v2.10.pt"])
def test_a_stored_file_opens_whole(name):
    loaded = flow.load(DATA / name, weights_only=True)
    assert described(loaded) == described(contents(flow))
    assert loaded["model"]["weight"] is loaded["model"]["tied"]


def test_a_round_trip_keeps_arrays_and_devices(tmp_path, device):
    saved = contents(flow) | {
        "far": flow.ones(2, device=device),
        "a.b": flow.ones(1),
        "a": {"b": flow.zeros(1)},
    }
    flow.save([saved, np.eye(2, dtype=">i4")], tmp_path / "x")
    loaded, array = flow.load(tmp_path / "x")
    assert described(loaded) == described(saved) and array.tolist() == [[1, 0], [0, 1]]
    assert loaded["far"].device.type == device
    for place in ("cpu", {str(saved["far"].device): "cpu"}, lambda tensor, _: tensor):
        assert flow.load(tmp_path / "x", place)[0]["far"].is_cpu
    with pytest.raises(LoadError, match="cuda:99; try map_location"):
        flow.load(tmp_path / "x", "cuda:99")


@pytest.mark.parametrize("padding", [0, 1], ids=["aligned", "unaligned"])
def test_plain_safetensors_are_mapped_and_never_written(padding, tmp_path):
    header = {"w": {"dtype": "BF16", "shape": [2], "data_offsets": [0, 4]}}
    path = write_plain(tmp_path / "w.safetensors", header, b"\x80\x3f\x00\xc0", padding)
    weight = flow.load(path)["w"]
    with open("/proc/self/maps") as maps:
        assert (str(path) in maps.read()) == (padding == 0)
    assert (weight.dtype, weight.mul_(2).tolist()) == (flow.bfloat16, [2, -4])
    assert flow.load(path)["w"].tolist() == [1, -2]


def test_what_would_need_code_is_refused_before_anything_is_written(tmp_path):
    with pytest.raises(TypeError, match=r"obj\['net'\]\[0\] is a ReLU.*state_dict"):
        flow.save({"net": [flow.nn.ReLU()]}, tmp_path / "x")
    endless = []
    endless.append(endless)
    with pytest.raises(ValueError, match="holds itself"):
        flow.save(endless, tmp_path / "x")
    assert not [*tmp_path.iterdir()]


def test_a_pickles_code_does_not_run(tmp_path):
    class MakesFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    data = pickle.dumps(MakesFolder(), 2)
    for file, message in (torch_zip(data), "needs posix.mkdir"), (io.BytesIO(data), "is a pickle"):
        with pytest.raises(LoadError, match=message):
            flow.load(file, weights_only=False)
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize(
    "file, message",
    [
        (io.BytesIO(), "not a file of"),
        (io.BytesIO(b"version https://git-lfs"), "Git LFS"),
        (io.BytesIO((DATA / "checkpoint_v1.safetensors").read_bytes()[:-1]), "should have"),
        (io.BytesIO((DATA / "torch_v2.10.pt").read_bytes()[:-30]), "damaged"),
        (torch_zip(b"\x80\x02})" + b"\x85" * 10**6 + b"Ns."), "nested too much"),
        (torch_zip(b"\x80\x02Nr\0\0\0\x7f."), "memo index"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_wrong_file_gets_its_cause(file, message):
    with pytest.raises(LoadError, match=message):
        flow.load(file)


def test_a_newer_format_asks_for_an_upgrade(tmp_path):
    with pytest.raises(LoadError, match="version 2.*upgrade"):
        flow.load(write_plain(tmp_path / "x", {"__metadata__": {"oneflow.version": "2"}}, b""))


@pytest.mark.parametrize("is_killed", [False, True], ids=["no room", "killed"])
def test_a_save_that_stops_halfway_leaves_the_old_file(is_killed, tmp_path):
    flow.save("old", path := tmp_path / "x")
    code = f"""
import resource, signal, sys, oneflow as flow
save = flow.save
signal.signal(signal.SIGXFSZ, signal.{"SIG_DFL" if is_killed else "SIG_IGN"})
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (2**16, 2**16))
try:
    save(flow.ones(2**16), sys.argv[1])
except OSError as error:
    sys.exit(error.errno)
"""
    status = subprocess.run([sys.executable, "-c", code, path], check=False).returncode
    assert status == (-signal.SIGXFSZ if is_killed else errno.EFBIG)
    assert flow.load(path) == "old" and len([*tmp_path.iterdir()]) == 1 + is_killed


def test_saving_keeps_a_link_and_the_permissions(tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "link").symlink_to("real")
    flow.save(1, tmp_path / "link")
    assert flow.load(tmp_path / "real") == 1 and (tmp_path / "real").stat().st_mode & 0o777 == 0o600


def test_a_value_with_a_field_too_many_is_damage():
    flow.serialization._checkpoint.write(file := io.BytesIO(), ["bytes", "AA==", "AA=="], {})
    with pytest.raises(LoadError, match="damaged"):
        flow.load(io.BytesIO(file.getvalue()))
