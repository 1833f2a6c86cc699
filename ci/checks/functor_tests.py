"""Fails unless every op's C++ entry point is called by its family's test, ops/FAMILY_test.cpp.

Usage: python -m ci.checks.functor_tests NM TEST_PROGRAM
"""

import re
import subprocess
import sys
from pathlib import Path

from functional.codegen.catalog import load_catalog

ROOT = Path(__file__).resolve().parents[2]
COMMENT_OR_STRING = re.compile(r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\])*"', re.DOTALL)


def main() -> None:
    nm, program = sys.argv[1:]
    # The symbols show that a name is really the op, and the source shows which file uses it.
    symbols = subprocess.check_output([nm, "--demangle", "--undefined-only", program], text=True)
    linked = set(re.findall(r" oneflow::functional::(\w+)[\[(]", symbols))
    faults, count = [], 0
    for family in load_catalog(ROOT.glob("yaml/*.yaml")):
        test = Path(f"functional/ops/{family.name}_test.cpp")
        source = (ROOT / test).read_text() if (ROOT / test).exists() else ""
        called = linked & set(re.findall(r"\w+", COMMENT_OR_STRING.sub("", source)))
        for signature in (s for op in family.ops if not op.binding for s in op.signatures):
            count += 1
            if signature.functor not in called:
                faults.append(f"{signature.location}: error: {test} lacks {signature.functor}")
    if faults:
        sys.exit("\n".join(faults))
    print(f"The C++ tests call all {count} entry points.")


if __name__ == "__main__":
    main()
