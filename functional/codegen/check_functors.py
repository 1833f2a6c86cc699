"""Before linking, says which signatures have no functor, and how each must be declared.

To the compiler, a functor with other parameters is just another overload.
"""

import json
import re
import subprocess
import sys
from pathlib import Path


def main() -> None:
    nm, table, *objects = sys.argv[1:]
    expected = json.loads(Path(table).read_text())
    symbols = subprocess.check_output([nm, "--demangle", "--extern-only", *objects], text=True)
    wanted: dict[str, str] = {}
    defined: dict[str, str] = {}
    for kind, symbol, name in re.findall(
        r"^\w*\s+(\w) ((oneflow::[\w:]*impl::\w+)[\[(].*)$", symbols, re.MULTILINE
    ):
        (wanted if kind == "U" else defined)[symbol] = name

    errors = []
    for symbol, name in wanted.items():
        if symbol in defined or name not in expected:
            continue
        location, declaration = expected[name]
        errors.append(
            f"{location}: error: no functor matches this signature; in namespace "
            f"{name.rpartition('::')[0]}, define\n  {declaration}"
        )
        errors += [f"but found\n  {other}" for other in defined if defined[other] == name]
    if errors:
        sys.exit("\n".join(errors))


if __name__ == "__main__":
    main()
