"""Finds a `JUST` after the first member of a braced initializer.

If it returns, GCC does not destroy the members that are already made, so their tensors leak.
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TOKENS = re.compile(r"""//[^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'|\bJUST(?:_MSG)?\b|[{}(),;]""")


@dataclass
class Bracket:
    tokens: list[str]  # Those directly inside it, starting with the bracket itself.
    justs: list[int] = field(default_factory=list)  # Their offsets, in this statement at any depth.
    late_justs: list[int] = field(default_factory=list)  # Those of them that follow a comma.


def offsets_of_faults(code: str) -> Iterator[int]:
    stack = [Bracket([""])]
    for match in TOKENS.finditer(code):
        justs = [match.start()] if match[0].startswith("JUST") else []
        if match[0] in "{(":
            stack.append(Bracket([]))
        elif match[0] in "})" and len(stack) > 1:
            closed = stack.pop()
            if ";" not in closed.tokens:  # Otherwise it is a block of statements.
                justs = closed.justs
                yield from closed.late_justs if closed.tokens[0] == "{" else []
        stack[-1].tokens.append(match[0])
        stack[-1].justs += justs
        stack[-1].late_justs += justs if "," in stack[-1].tokens else []


def main() -> int:
    files = subprocess.check_output(["git", "ls-files", "functional/*.cpp"], cwd=ROOT, text=True)
    faults = []
    for file in files.split():
        code = (ROOT / file).read_text()
        lines = {code.count("\n", 0, offset) + 1 for offset in offsets_of_faults(code)}
        faults += [
            f"{file}:{line}: error: name this JUST's value first\n" for line in sorted(lines)
        ]
    sys.stderr.writelines(faults)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
