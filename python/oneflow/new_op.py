"""Writes a package with one new op into ./NAME, to build and then to change."""

import argparse
import importlib.util
import keyword
import re
import shutil
from pathlib import Path

_STARTER = Path(__file__).with_name("_starter")
# These name folders of the library's headers, or targets of CMake's own.
_TAKEN = {"absl", "all", "clean", "functional", "help", "hwy", "install", "python", "src", "test"}


def _fault_in(name: str) -> str | None:
    if not re.fullmatch("[A-Za-z][A-Za-z0-9_]*(?<!_)", name) or keyword.iskeyword(name):
        return f"NAME must suit a Python package, as my_ops does, but got {name!r}"
    if Path(name).exists():
        return f"./{name} exists already"
    if name in _TAKEN or importlib.util.find_spec(name) is not None:
        return f"the name {name!r} is taken by another module"
    return None


def _write_starter(name: str) -> None:
    for template in _STARTER.rglob("*.in"):
        path = Path(name, str(template.relative_to(_STARTER).with_suffix("")).replace("NAME", name))
        path.parent.mkdir(parents=True, exist_ok=True)
        text = template.read_text(encoding="utf-8").replace("@NAME@", name)
        path.write_text(text, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m oneflow.new_op", description=__doc__)
    parser.add_argument("name", metavar="NAME")
    name = parser.parse_args().name
    if fault := _fault_in(name):
        parser.error(fault)
    try:
        _write_starter(name)
    except OSError as error:
        parser.error(f"cannot write ./{name}: {error}")

    print(f"Wrote ./{name}. Its README.md says what each file is for. To build and test it:\n")
    if missing := [tool for tool in ("cmake", "ninja") if shutil.which(tool) is None]:
        print(f"  pip install {' '.join(missing)}")
    print(f"  pip install --no-build-isolation ./{name}\n  pytest {name}/tests")


if __name__ == "__main__":
    main()
