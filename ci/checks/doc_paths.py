"""Checks that each file of the repository that the docs or a comment name exists."""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
GENERATED = ROOT / "build/lint/generated"
FOLDERS = "benchmarks|ci|cmake|docs|examples|functional|oneflow|python|yaml"
# The docs write a path as code. A placeholder in one is in capitals, and so does not match.
IN_DOCS = re.compile(rf"`((?:{FOLDERS})/[a-z0-9_./-]*)[` ]")
IN_SOURCE = re.compile(r"(?:See |see |# |// )(docs/[a-z/-]+\.md)")


def main() -> None:
    faults = []
    for name in subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True).splitlines():
        if "/released/" in name or name.startswith("python/tests/data/"):
            continue
        pattern = IN_DOCS if name.endswith(".md") else IN_SOURCE
        for path in pattern.findall((ROOT / name).read_text()):
            if not (ROOT / path).exists() and not (GENERATED / path).exists():
                faults.append(f"{name}: error: there is no {path}")
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
