"""Feeds damaged input to our own parsers. Each must accept it or raise its documented error.

python fuzzers.py catalog --seconds 600
"""

import argparse
import contextlib
import ctypes
import functools
import itertools
import pickle
import random
import socket
import struct
import sys
import tempfile
import time
import zlib
from pathlib import Path

import oneflow as flow

import checkpoints

ROOT = Path(__file__).parents[3]
PUNCTUATION = "( ) [ ] , * / = ? ... ' \" \\ { } : &a *a <<: ! % None 1e999 grad result"
EXTREMES = [0, 1, -1, 2, 3, 64, 65, 2**31 - 1, -(2**31), 2**31, 2**62, 2**63 - 1, -(2**63)]


def mutate(rng, data, words=()):
    """With a few bytes changed, dropped, repeated or put in."""
    data = bytearray(data)
    for _ in range(rng.choice([0, 1, 1, 1, 2, 5])):
        start, other = (rng.randrange(len(data) + 1) for _ in range(2))
        replacement = rng.choice(
            [
                b"",
                rng.randbytes(1),
                data[other : other + rng.randrange(20)],
                *rng.choices(words or [b"\xff"], k=3),
            ]
        )
        data[start : start + rng.choice([0, 1, 1, 4, 12])] = replacement
    return bytes(data)


def catalog(rng):
    """Entries of the real YAML, with their signatures and formulas."""
    sys.path.insert(0, str(ROOT))
    from functional.codegen import model, render
    from functional.codegen.catalog import load_catalog

    entries = [
        b"- name:" + entry
        for file in sorted(ROOT.glob("yaml/*.yaml"))
        for entry in file.read_bytes().split(b"- name:")[1:]
    ]
    words = [
        *map(
            str.encode,
            PUNCTUATION.split(),
        )
    ]
    words += [b"\n", b"\t", b" ", b"='0'", b"\\U00110000", b"Tensor ", b"[9]", "é".encode()]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "ops.yaml")
        while True:
            file.write_bytes(text := mutate(rng, rng.choice(entries), words))
            yield text
            with contextlib.suppress(model.CatalogError):
                families = load_catalog([file])
                # Rendering takes fifty times as long as reading.
                if rng.random() < 0.05:
                    compile(
                        render.render(families, model.Target())["python/_C.pyi"], "stub", "exec"
                    )


def pickled(rng):
    """The fields of a pickled tensor, half of them with a checksum that fits."""
    load = flow.ones(1).__reduce__()[0]
    while True:
        shape = tuple(rng.choices([0, 1, 2, 3], k=rng.randrange(4)))
        dtype = rng.choice(list(flow._C._dtypes.values()))
        fields = list(flow.zeros(shape, dtype=dtype).__reduce__()[1])
        place = rng.randrange(len(fields))
        fields[place] = rng.choice(
            [
                rng.choice(EXTREMES),
                (*shape, *rng.choices(EXTREMES, k=rng.choice([1, 2, 70]))),
                mutate(rng, str(fields[place]).encode(), [b":", b"9" * 30]).decode("latin-1"),
                rng.choice([None, 2, "cpu:1", "int8", rng.randbytes(8)]),
            ]
        )
        with contextlib.suppress(TypeError):
            version, name, sizes, device, data, _ = fields
            header = f"{name} {','.join(map(str, sizes))} {device} {'grad ' * (version == 2)}"
            fields[-1] = rng.choice([fields[-1], zlib.crc32(header.encode() + data)])
        yield fields
        with contextlib.suppress(pickle.UnpicklingError):
            assert load(*fields).shape == fields[2]


def dlpack(rng):
    """A struct with any numbers. Its pointers are null or valid: no consumer can check those."""
    make_capsule = ctypes.pythonapi.PyCapsule_New
    make_capsule.restype = ctypes.py_object
    make_capsule.argtypes = [ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p]
    memory = ctypes.create_string_buffer(64)

    def usually(value, bits=64):
        if rng.random() < 0.85:
            return value
        return (rng.choice([*EXTREMES, rng.randrange(20)]) + 2 ** (bits - 1)) % 2**bits - 2 ** (
            bits - 1
        )

    def pointer(buffer):
        return ctypes.addressof(buffer) * (rng.random() < 0.95)

    while True:
        ndim = usually(rng.randrange(4), 32)
        shape, strides = ((ctypes.c_int64 * 64)(*(usually(2) for _ in range(5))) for _ in range(2))
        numbers = [
            usually(1, 32),
            usually(0, 32),
            ndim,
            usually(2, 8),
            usually(32, 8),
            usually(1, 16),
        ]
        array = struct.pack(
            "Piiibbh PPq", pointer(memory), *numbers, pointer(shape), pointer(strides), usually(0)
        )
        is_versioned = rng.random() < 0.5
        head = struct.pack("iiPPq", usually(1, 32), usually(0, 32), 0, 0, usually(0))
        managed = ctypes.create_string_buffer(head + array if is_versioned else array + bytes(16))
        yield numbers, shape[:5], strides[:5]
        name = b"dltensor_versioned" if is_versioned else b"dltensor"
        with contextlib.suppress(BufferError, RuntimeError, ValueError):
            assert flow.from_dlpack(make_capsule(managed, name, None)).shape == tuple(shape[:ndim])


def rendezvous(rng):
    """Handshakes and questions, to a rendezvous in this process. It must go on answering."""
    ranks = 2**16

    def text(data):
        return struct.pack("<I", len(data)) + data

    def talk(port, messages):
        with socket.create_connection(("127.0.0.1", port), timeout=20) as connection:
            # Closing by a reset leaves no port waiting.
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            with contextlib.suppress(ConnectionError):
                connection.sendall(messages)
                return connection.recv(13) if messages is sound else b""

    address = struct.pack("<H", socket.AF_INET) + b"\0\1\x7f\0\0\1" + bytes(8)
    for rank in itertools.cycle(range(ranks)):
        if rank == 0:
            port = flow._C._serve_rendezvous("127.0.0.1", 0, ranks, "secret")
        hello = b"\1oneflow!" + struct.pack("<I", 4) + text(b"secret") + text(b"")
        hello += struct.pack("<ii", ranks, rank) + text(address) + struct.pack("<i", 0)
        sound = text(hello)
        if rank % 64 == 0:
            # A welcome; or a refusal, if a damaged handshake has taken this rank.
            assert talk(port, sound)[4:] in [b"\2oneflow!"] + [b"\3oneflow!"] * (rank > 0)
            continue
        questions = [b"\4" + struct.pack("<i", rng.randrange(-2, ranks + 2)) for _ in range(3)]
        messages = mutate(rng, b"".join(text(mutate(rng, each)) for each in [hello, *questions]))
        yield messages
        talk(port, bytes(bytearray(messages)))


FUZZERS = {fuzzer.__name__: fuzzer for fuzzer in (catalog, pickled, dlpack, rendezvous)}
FUZZERS |= {
    fuzzer.__name__: functools.partial(fuzzer, mutate=mutate)
    for fuzzer in (checkpoints.checkpoint, checkpoints.safetensors, checkpoints.torch_file)
}


def fuzz(name, seed, is_done):
    """Returns how many inputs were tried. A failure names its input."""
    last = None
    with contextlib.closing(FUZZERS[name](random.Random(seed))) as inputs:
        for count in itertools.count():
            try:
                last = next(inputs)
            except Exception as error:
                error.add_note(f"the input was {last!r}")
                raise
            if is_done(count):
                return count


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=FUZZERS)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    end = time.monotonic() + options.seconds
    print(fuzz(options.name, options.seed, lambda _: time.monotonic() > end), "inputs")
