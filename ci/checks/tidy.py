"""Runs clang-tidy on our C++. A file that passed is skipped until it or a header changes."""

import argparse
import hashlib
import itertools
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def compiler_flags(command: str) -> list[str]:
    """The flags that decide what the code means. One SIMD target is enough to check."""
    words = shlex.split(command)
    flags = ["-xc++", "-DHWY_COMPILE_ONLY_STATIC"]
    for before, word in itertools.pairwise(words):
        if before == "-isystem" or word.startswith(("-I", "-D", "-isystem", "-std", "-m")):
            flags.append(word)
    return flags


def fingerprint(file: str, flags: list[str]) -> str:
    rule = subprocess.check_output(["c++", "-MM", *flags, file], text=True)
    sources = rule.replace("\\\n", " ").split()[1:]
    digest = hashlib.sha256(" ".join(flags).replace(str(ROOT), "").encode())
    for path in [ROOT / ".clang-tidy", ROOT / "ci/requirements.txt", *map(Path, sources)]:
        digest.update(path.read_bytes())
    return digest.hexdigest()


def check(entry: dict[str, str], cache: Path) -> bool:
    file, flags = entry["file"], compiler_flags(entry["command"])
    mark = cache / fingerprint(file, flags)
    if mark.exists():
        return True
    command = ["clang-tidy", "--quiet", f"--config-file={ROOT}/.clang-tidy", file, "--", *flags]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
        return False
    mark.touch()
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("cache", type=Path)
    arguments = parser.parse_args()
    arguments.cache.mkdir(parents=True, exist_ok=True)
    entries = json.loads((arguments.build / "compile_commands.json").read_text())
    ours = [
        e
        for e in entries
        if not any(s in e["file"] for s in (".yaml.", "/_deps/", "_compile_test"))
    ]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return 0 if all(list(pool.map(lambda e: check(e, arguments.cache), ours))) else 1


if __name__ == "__main__":
    sys.exit(main())
